//! Every commit that leads to `HEAD`, with its message and the files that it changed.

use std::collections::HashMap;

use plan_core::Result;

use crate::git::Git;

const LOG: &str = "log --ignore-missing HEAD --date-order -z --name-status -l5000 \
    --format=%x01%H%x00%P%x00%aI%x00%s%x00%b";

#[derive(Debug, Default)]
pub(super) struct Commit {
    pub hash: String,
    parents: String,
    pub date: String,
    pub subject: String,
    pub body: String,
    pub changes: Vec<Change>,
}

/// What a commit did to one file. Its paths are tree paths.
#[derive(Debug)]
pub(super) struct Change {
    pub path: String,
    pub renamed_from: Option<String>,
    pub is_addition: bool,
}

/// Newest first, and never a commit after its parent. `renames` is git's option for which to find.
pub(super) fn commits(git: &Git, renames: &str) -> Result<Vec<Commit>> {
    let output = git.text_offline(LOG.split(' ').chain([renames, "--"]), "")?;
    let mut commits: Vec<Commit> = Vec::new();
    let mut fields = output.split('\0');
    while let Some(first) = fields.next().map(str::trim_start) {
        let mut next = || fields.next().unwrap_or_default().to_owned();
        if let Some(hash) = first.strip_prefix('\u{1}') {
            commits.push(Commit {
                hash: hash.to_owned(),
                parents: next(),
                date: next(),
                subject: next(),
                body: next(),
                changes: Vec::new(),
            });
        } else if let Some(commit) = commits.last_mut().filter(|_| !first.is_empty()) {
            let renamed_from = first.starts_with('R').then(&mut next);
            commit.changes.push(Change { path: next(), renamed_from, is_addition: first == "A" });
        }
    }
    // Where a shallow clone is cut, one commit seems to have added every file.
    let cuts = git.checkout.cuts();
    for commit in commits.iter_mut().filter(|commit| cuts.contains(&commit.hash)) {
        commit.changes.clear();
    }
    Ok(commits)
}

/// For each commit, the index of the innermost merge that brought it in.
pub(super) fn merged_by(commits: &[Commit]) -> Vec<Option<usize>> {
    let indices: HashMap<_, _> =
        commits.iter().enumerate().map(|(index, commit)| (commit.hash.as_str(), index)).collect();
    let mut merges = vec![None; commits.len()];
    let mut is_seen = vec![false; commits.len()];
    let mut todo = Vec::from_iter(commits.first().map(|_| (0, None)));
    // First parents first: what a merge's first parent has already was not brought by that merge.
    while let Some((index, merge)) = todo.pop() {
        if std::mem::replace(&mut is_seen[index], true) {
            continue;
        }
        merges[index] = merge;
        let mut parents = commits[index].parents.split(' ').map(|hash| indices.get(hash).copied());
        let first = parents.next().flatten();
        todo.extend(parents.flatten().map(|side| (side, Some(index))));
        todo.extend(first.map(|first| (first, merge)));
    }
    merges
}
