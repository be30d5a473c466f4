//! Which pull request finished each item, going by the commit subjects that GitHub writes.

use std::collections::{BTreeMap, HashMap};

use plan_core::Result;
use plan_core::internal::{Config, PullRequests};

use super::{changes, log, sets_status};
use crate::git::Git;

pub(crate) fn find(git: &Git, config: &Config) -> Result<PullRequests> {
    let graph = git.run([
        "log",
        "--ignore-missing",
        "HEAD",
        "--no-show-signature",
        "--format=%H %P%x00%s",
        "--",
    ])?;
    let graph = String::from_utf8_lossy(&graph);
    let brought_by = brought_by(&graph);

    let commits = log::commits(git, config)?;
    let mut numbers = BTreeMap::new();
    for (commit, change) in changes(git, config, &commits)? {
        if sets_status(&change) && matches!(&*change.status, "done" | "fixed") {
            numbers.entry(change.id).or_insert(brought_by.get(&*commit.hash).copied().flatten());
        }
    }
    let origin = git.run(["config", "--default", "", "--get", "remote.origin.url"])?;
    let mut found = PullRequests::default();
    found.repository = repository(&String::from_utf8_lossy(&origin));
    found.numbers = numbers.into_iter().filter_map(|(id, number)| Some((id, number?))).collect();
    Ok(found)
}

/// For each commit, the innermost pull request that brought it in. The first line is the head.
fn brought_by(log: &str) -> HashMap<&str, Option<u64>> {
    let lines = log.lines().filter_map(|line| {
        let (names, subject) = line.split_once('\0')?;
        let (hash, parents) = names.split_once(' ')?;
        Some((hash, (parents, number(subject))))
    });
    let mut todo: Vec<_> = lines.clone().take(1).map(|(head, _)| (head, None)).collect();
    let commits: HashMap<_, _> = lines.collect();
    let mut found = HashMap::new();
    // First parents first: what a merge's first parent has already was not brought by that merge.
    while let Some((hash, outer)) = todo.pop() {
        let Some(&(parents, own)) = commits.get(hash).filter(|_| !found.contains_key(hash)) else {
            continue;
        };
        found.insert(hash, own.or(outer));
        let mut parents = parents.split_whitespace();
        let first = parents.next();
        todo.extend(
            parents.map(|side| (side, own.or(outer))).chain(first.map(|first| (first, outer))),
        );
    }
    found
}

/// From `Merge pull request #12 from …`, or a squashed `Subject (#12)`.
fn number(subject: &str) -> Option<u64> {
    let merged =
        subject.strip_prefix("Merge pull request #").and_then(|rest| rest.split(' ').next());
    merged.or_else(|| Some(subject.strip_suffix(')')?.rsplit_once("(#")?.1))?.parse().ok()
}

/// `org/repo`, from the address of a remote.
fn repository(url: &str) -> Option<String> {
    let url = url.trim().trim_end_matches('/');
    let path = match url.split_once("://") {
        Some(("file", _)) => return None,
        Some((_, rest)) => rest.split_once('/')?.1,
        None => url.split_once(':')?.1,
    };
    let (rest, name) = path.trim_end_matches(".git").rsplit_once('/')?;
    Some(format!("{}/{name}", rest.rsplit('/').next()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_belongs_to_the_innermost_pull_request() {
        let log = "m2 s m1\0Merge pull request #2 from o/develop\ns root\0Squashed (#3)\n\
                   m1 d f\0Merge pull request #1 from o/feature\nf d\0Work\nd root\0Direct\nroot \0Start";
        let found = brought_by(log);
        assert_eq!(
            ["s", "f", "d", "root"].map(|hash| found[hash]),
            [Some(3), Some(1), Some(2), None]
        );
    }

    #[test]
    fn the_repository_is_the_end_of_the_address() {
        for url in [
            "git@example.com:o/r.git\n",
            "https://u:p@example.com/o/r/",
            "ssh://git@example.com:22/o/r.git",
        ] {
            assert_eq!(repository(url).unwrap(), "o/r");
        }
        assert_eq!(
            ["", "/srv/o/r.git", "https://example.com/r"].map(repository),
            [None, None, None]
        );
    }
}
