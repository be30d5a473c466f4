//! Puts the commits of a branch in one line, in which a merge stands for all that it brought.

use std::collections::HashMap;

use plan_core::Result;

use crate::git::Git;

const LOG: &str =
    "log --ignore-missing -z --topo-order --no-patch --format=%H%x01%P%x01%cs%x01%s HEAD --";

/// The branches that others start from, and are brought up to date with.
const TRUNKS: &[&str] = &["main", "master", "trunk", "develop"];

pub(super) struct Commit {
    pub hash: String,
    pub date: String,
    /// The indices of its parents.
    parents: Vec<usize>,
    /// Whether it merges the trunk into a branch, so that its second parent is the older line.
    is_catching_up: bool,
}

/// A commit of the main line.
pub(super) struct Stop {
    pub commit: usize,
    /// The commits that it merged, oldest first and without other merges.
    pub merged: Vec<usize>,
}

/// The commits of `HEAD`, each before its parents.
pub(super) fn commits(git: &Git) -> Result<Vec<Commit>> {
    let output = git.text(LOG.split(' '))?;
    let fields =
        |record| <[&str; 4]>::try_from(Vec::from_iter(str::splitn(record, 4, '\u{1}'))).ok();
    let records: Vec<_> = output.split('\0').filter_map(fields).collect();
    let indices: HashMap<_, _> =
        records.iter().enumerate().map(|(at, [hash, ..])| (*hash, at)).collect();
    let commit = |[hash, parents, date, subject]: &[&str; 4]| Commit {
        hash: (*hash).to_owned(),
        date: (*date).to_owned(),
        parents: parents.split(' ').filter_map(|parent| indices.get(parent).copied()).collect(),
        is_catching_up: is_catching_up(subject),
    };
    Ok(records.iter().map(commit).collect())
}

/// Goes by the subject that git gives to a pull, or to a merge of the trunk into another branch.
pub(crate) fn is_catching_up(subject: &str) -> bool {
    let quoted = subject.strip_prefix("Merge branch '");
    let quoted = quoted.or_else(|| subject.strip_prefix("Merge remote-tracking branch '"));
    let Some((branch, rest)) = quoted.and_then(|quoted| quoted.split_once('\'')) else {
        return false;
    };
    let name = branch.rsplit('/').next().unwrap_or_default();
    let into = rest.rsplit_once(" into ").map(|(_, into)| into.trim_matches('\''));
    let is_pull = rest.starts_with(" of ") || name != branch;
    TRUNKS.contains(&name) && into.map_or(is_pull, |into| into == name || !TRUNKS.contains(&into))
}

/// The line from the first commit to `HEAD`. It passes through the commit `base`, if one is given.
pub(super) fn stops(commits: &[Commit], base: Option<usize>) -> Vec<Stop> {
    let mut leads_to_base = vec![false; commits.len()];
    for (index, commit) in commits.iter().enumerate().rev() {
        leads_to_base[index] =
            Some(index) == base || commit.parents.iter().any(|&parent| leads_to_base[parent]);
    }
    let mut line = Vec::new();
    let mut next = (!commits.is_empty()).then_some(0);
    while let Some(index) = next {
        line.push(index);
        let mut parents = commits[index].parents.clone();
        if commits[index].is_catching_up {
            parents.reverse();
        }
        next = parents.iter().find(|&&parent| leads_to_base[parent]).or(parents.first()).copied();
    }

    let mut has_landed = vec![false; commits.len()];
    let mut stops = Vec::new();
    for commit in line.into_iter().rev() {
        has_landed[commit] = true;
        let mut merged = Vec::new();
        let mut todo = commits[commit].parents.clone();
        while let Some(index) = todo.pop() {
            if !std::mem::replace(&mut has_landed[index], true) {
                merged.push(index);
                todo.extend(&commits[index].parents);
            }
        }
        merged.retain(|&index| commits[index].parents.len() < 2);
        merged.sort_unstable_by(|a, b| b.cmp(a));
        stops.push(Stop { commit, merged });
    }
    stops
}

#[test]
fn only_a_merge_of_the_trunk_is_catching_up() {
    for subject in [
        "Merge branch 'main' into export",
        "Merge remote-tracking branch 'origin/main' into fix/export",
        "Merge branch 'main' of example.com:a/b",
    ] {
        assert!(is_catching_up(subject), "{subject}");
    }
    for subject in
        ["Merge branch 'export'", "Merge branch 'develop'", "Merge branch 'develop' into main"]
    {
        assert!(!is_catching_up(subject), "{subject}");
    }
}
