//! Finds the other places that a plan folder has had. All paths here are tree paths.
//!
//! A folder has moved when one commit, or the change that is not committed yet, takes all its
//! items away, and its files turn up under the same names in a folder that is new. So a
//! copy is no move, even if the original is deleted later.

use std::collections::{BTreeSet, HashMap, HashSet};

use plan_core::internal::{Config, Document};
use plan_core::{Result, Workspace};

use super::{Git, raw};
use crate::layout::{file_name, relative};

const LOG: &str = "log --ignore-missing --stdin --no-merges --full-history --full-diff \
    --date-order --diff-filter=AD --format=%x01%H";

pub(crate) struct Move {
    pub from: String,
    pub to: String,
}

/// The `known` folders, with those that any commit moved them to or from.
///
/// The commits that `searched` leads to are known to move none of the `known` folders.
pub(crate) fn committed(
    git: &Git,
    config: &Config,
    mut known: BTreeSet<String>,
    searched: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let moves = follow(git, config, &["--all", "--reflog"], known.clone(), searched)?;
    known.extend(moves.into_iter().flat_map(|one| [one.from, one.to]));
    Ok(known)
}

/// The same moves in the history of `HEAD` alone. Those of `known` itself lead, newest first.
pub(crate) fn in_head(git: &Git, config: &Config, known: BTreeSet<String>) -> Result<Vec<Move>> {
    follow(git, config, &["HEAD"], known, &BTreeSet::new())
}

/// The folders that `HEAD` has in the place of the plan folder, whose move is not committed yet.
pub(crate) fn uncommitted(git: &Git, plan: &Workspace) -> Result<BTreeSet<String>> {
    let Some(dir) = git.tree_path(plan.config().dir()) else { return Ok(BTreeSet::new()) };
    if git.object(&format!("HEAD:{dir}")).is_some() || git.object("HEAD").is_none() {
        return Ok(BTreeSet::new());
    }
    let deleted = git.text(["diff-index", "-z", "--name-only", "--diff-filter=D", "HEAD", "--"])?;
    let paths = plan.documents().map(Document::path);
    let added: Vec<_> = paths.filter_map(|path| git.tree_path(path)).collect();
    let change = Change {
        config: plan.config(),
        parent: "HEAD".to_owned(),
        deleted: deleted.split('\0').collect(),
        added: added.iter().map(String::as_str).collect(),
    };
    Ok(change.moves(git, &dir)?.into_iter().map(|one| one.from).collect())
}

/// The moves of the `known` folders, and then those of each folder that turns up in one.
fn follow(
    git: &Git,
    config: &Config,
    tips: &[&str],
    mut known: BTreeSet<String>,
    searched: &BTreeSet<String>,
) -> Result<Vec<Move>> {
    let mut skipped: String = searched.iter().map(|tip| format!("^{tip}\n")).collect();
    let mut todo = known.clone();
    let mut moves = Vec::new();
    while !todo.is_empty() {
        moves.extend(involving(git, config, tips, &todo, &skipped)?);
        let found = moves.iter().flat_map(|one| [one.from.clone(), one.to.clone()]);
        todo = found.filter(|folder| known.insert(folder.clone())).collect();
        skipped.clear();
    }
    Ok(moves)
}

/// The committed moves to or from any of `folders`, newest first.
fn involving(
    git: &Git,
    config: &Config,
    tips: &[&str],
    folders: &BTreeSet<String>,
    skipped: &str,
) -> Result<Vec<Move>> {
    let pathspecs = folders.iter().map(|folder| Git::pathspec(folder));
    let args = LOG.split(' ').chain(tips.iter().copied()).chain(raw::OPTIONS);
    let args = args.chain(["--"]).chain(pathspecs);
    let mut moves = Vec::new();
    for commit in raw::commits(&git.text_with(args, skipped)?, 1) {
        let [deleted, added] = [&commit.before, &commit.after]
            .map(|files| files.iter().map(|file| file.path.as_str()).collect());
        let change =
            Change { config, parent: format!("{}^", commit.fields.concat()), deleted, added };
        for folder in folders {
            moves.extend(change.moves(git, folder)?);
        }
    }
    Ok(moves)
}

/// The files that were deleted and added since the commit `parent`.
struct Change<'a> {
    config: &'a Config,
    parent: String,
    deleted: Vec<&'a str>,
    added: Vec<&'a str>,
}

impl Change<'_> {
    fn moves(&self, git: &Git, folder: &str) -> Result<Vec<Move>> {
        let [deleted, added] = [&self.deleted, &self.added].map(|paths| with_unique_names(paths));
        let sources = counterparts(folder, &added, &deleted).into_iter();
        let targets = counterparts(folder, &deleted, &added).into_iter();
        let arrivals = sources.map(|from| Move { from, to: folder.to_owned() });
        let departures = targets.map(|to| Move { from: folder.to_owned(), to });
        let mut moves = Vec::new();
        for one in arrivals.chain(departures) {
            let is_new = git.object(&format!("{}:{}", self.parent, one.to)).is_none();
            if is_new && self.takes_whole_folder(git, &one)? {
                moves.push(one);
            }
        }
        Ok(moves)
    }

    fn takes_whole_folder(&self, git: &Git, Move { from, to }: &Move) -> Result<bool> {
        let listing = git.text(["ls-tree", "-r", "-z", &self.parent, "--", Git::pathspec(from)])?;
        let files = raw::tree(&listing);
        let deleted: HashSet<_> = self.deleted.iter().copied().collect();
        let (gone, kept): (Vec<_>, Vec<_>) =
            files.iter().map(|file| file.path.as_str()).partition(|path| deleted.contains(path));
        let within = self.added.iter().filter(|path| relative(path, to).is_some());
        let names: HashSet<_> = within.map(|path| file_name(path)).collect();
        let arrived = gone.iter().filter(|path| names.contains(file_name(path))).count();
        Ok(arrived * 2 >= files.len()
            && kept.into_iter().all(|path| self.config.id_in_name(file_name(path)).is_none()))
    }
}

/// A name that several of `paths` have does not say which folder went where.
fn with_unique_names<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let mut counts: HashMap<_, usize> = HashMap::new();
    for path in paths {
        *counts.entry(file_name(path)).or_default() += 1;
    }
    paths.iter().copied().filter(|path| counts[file_name(path)] == 1).collect()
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
