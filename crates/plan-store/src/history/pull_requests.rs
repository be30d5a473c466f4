//! Which pull request finished each item, going by the commit subjects that GitHub writes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use plan_core::internal::PullRequests;
use plan_core::ops::Stage;
use plan_core::{EntityType, Result, Workspace};

use super::{Event, changes, log, sets_status};
use crate::git::Git;
use crate::layout::Layout;

pub(crate) fn find(layout: &Layout, plan: &Workspace) -> Result<PullRequests> {
    let mut found = PullRequests::default();
    let Some(git) = &Git::required(layout)?.into_iter().next() else { return Ok(found) };
    let commits = log::commits(git, plan)?;
    found.numbers = numbers(git, &changes(git, plan.config(), &commits)?)?;
    found.repository = git.origin_name()?;
    found.is_shallow = git.checkout.is_shallow();
    Ok(found)
}

/// By id, the pull requests that brought those of the `events` which finished an item.
pub(super) fn numbers(git: &Git, events: &[Event]) -> Result<BTreeMap<String, BTreeSet<u64>>> {
    let graph = git.text(["log", "--ignore-missing", "HEAD", "--format=%H %P%x00%s", "--"])?;
    let brought_by = brought_by(&graph);
    let cuts = git.checkout.cuts();

    // For each item, the pull request of each commit that finished it, newest first.
    let mut finishes: BTreeMap<String, Vec<Option<u64>>> = BTreeMap::new();
    for (commit, change) in events {
        // Where a shallow clone is cut, one commit seems to have finished everything before it.
        let is_cut = cuts.contains(&commit.hash);
        let is_task = matches!(change.entity_type, EntityType::Work | EntityType::Bug);
        if !is_cut && is_task && sets_status(change) && change.stage == Stage::Achieved {
            let number = brought_by.get(&*commit.hash).copied().flatten();
            finishes.entry(change.id.clone()).or_default().push(number);
        }
    }
    let mut found = BTreeMap::new();
    for (id, numbers) in finishes {
        let all: BTreeSet<_> = numbers.iter().flatten().copied().collect();
        let is_last_known = numbers.first().is_some_and(Option::is_some);
        if is_last_known || all.len() > 1 {
            found.insert(id, all);
        }
    }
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
pub(crate) fn number(subject: &str) -> Option<u64> {
    let merged =
        subject.strip_prefix("Merge pull request #").and_then(|rest| rest.split(' ').next());
    merged.or_else(|| Some(subject.strip_suffix(')')?.rsplit_once("(#")?.1))?.parse().ok()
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
}
