//! Finds the other places that a plan folder has had. All paths here are tree paths.
//!
//! A folder has moved when its files turn up, under the same names, in a folder that is new.

use std::collections::{BTreeSet, HashMap};

use plan_core::internal::Document;
use plan_core::{Result, Workspace};

use super::{Git, raw};
use crate::layout::{file_name, relative};

const LOG: &str = "log --ignore-missing --all --reflog --stdin --no-merges --full-history \
    --full-diff --diff-filter=AD --format=%x01%H";

/// The `known` folders, with those that any commit moved them to or from.
///
/// The commits that `searched` leads to are known to move none of the `known` folders.
pub(crate) fn committed(
    git: &Git,
    mut known: BTreeSet<String>,
    searched: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let mut skipped: String = searched.iter().map(|tip| format!("^{tip}\n")).collect();
    let mut todo = known.clone();
    while !todo.is_empty() {
        let folders = todo.iter().map(|folder| Git::pathspec(folder));
        let args = LOG.split(' ').chain(raw::OPTIONS).chain(["--"]).chain(folders);
        let mut found = BTreeSet::new();
        for commit in raw::commits(&git.text_with(args, &skipped)?, 1) {
            let [deleted, added] = [&commit.before, &commit.after]
                .map(|files| files.iter().map(|file| file.path.as_str()).collect::<Vec<_>>());
            let parent = format!("{}^", commit.fields.concat());
            let is_new = |folder: &str| git.object(&format!("{parent}:{folder}")).is_none();
            for folder in &todo {
                let sources = counterparts(folder, &added, &deleted);
                if !sources.is_empty() && is_new(folder) {
                    found.extend(sources);
                }
                let targets = counterparts(folder, &deleted, &added);
                found.extend(targets.into_iter().filter(|target| is_new(target)));
            }
        }
        todo = &found - &known;
        known.extend(found);
        skipped.clear();
    }
    Ok(known)
}

/// The folders that `HEAD` has in the place of the plan folder, whose move is not committed yet.
pub(crate) fn uncommitted(git: &Git, plan: &Workspace) -> Result<BTreeSet<String>> {
    let Some(dir) = git.tree_path(plan.config().dir()) else { return Ok(BTreeSet::new()) };
    if git.object(&format!("HEAD:{dir}")).is_some() || git.object("HEAD").is_none() {
        return Ok(BTreeSet::new());
    }
    let deleted = git.text(["diff-index", "-z", "--name-only", "--diff-filter=D", "HEAD", "--"])?;
    let paths = plan.documents().map(Document::path);
    let present: Vec<_> = paths.filter_map(|path| git.tree_path(path)).collect();
    let present: Vec<_> = present.iter().map(String::as_str).collect();
    Ok(counterparts(&dir, &present, &Vec::from_iter(deleted.split('\0'))))
}

/// The folders that stand for `folder` in `others`, going by the `files` that lie in it.
fn counterparts(folder: &str, files: &[&str], others: &[&str]) -> BTreeSet<String> {
    let own: HashMap<_, _> = (files.iter())
        .filter_map(|path| Some((file_name(path), relative(path, folder)?)))
        .collect();
    let mut found = BTreeSet::new();
    for other in others.iter().filter(|other| relative(other, folder).is_none()) {
        let Some(file) = own.get(file_name(other)) else { continue };
        let mut parts: Vec<_> = other.split('/').collect();
        for part in file.rsplit('/') {
            if parts.pop_if(|last| *last == part).is_none() {
                break;
            }
        }
        // The top of the repository would take in every other plan.
        if !parts.is_empty() {
            found.insert(parts.join("/"));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counterpart_is_what_is_left_of_a_path_without_the_common_end() {
        let files = ["plan/work/a.md", "src/b.md"];
        let found = |other| Vec::from_iter(counterparts("plan", &files, &[other]));
        assert_eq!(found("docs/plan/work/a.md"), ["docs/plan"]);
        assert_eq!(found("flat/a.md"), ["flat"]);
        for other in ["plan/done/a.md", "docs/b.md", "work/a.md"] {
            assert_eq!(found(other), [""; 0], "{other}");
        }
    }
}
