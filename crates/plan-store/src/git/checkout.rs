//! One working tree of a clone, from the small files that `gitrepository-layout(5)` describes.
//!
//! Asking git would add a process to every command.

use std::fs;
use std::path::{Path, PathBuf};

use super::Git;
use crate::layout;

#[derive(Debug, Clone)]
pub(crate) struct Checkout {
    pub top: PathBuf,
    /// The folder with its `HEAD` and its index.
    pub own: PathBuf,
    /// The folder that all worktrees of the clone share.
    pub common: PathBuf,
    /// Git's name for it, which is empty for the main worktree.
    pub name: String,
}

impl Checkout {
    pub(crate) fn around(place: &Path) -> Option<Self> {
        let top = place.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        let own = follow(&top, ".git").unwrap_or_else(|| layout::resolve(&top.join(".git")));
        let (common, name) = match follow(&own, "commondir") {
            Some(common) => (common, own.file_name()?.to_string_lossy().into_owned()),
            None => (own.clone(), String::new()),
        };
        Some(Self { top, own, common, name })
    }

    /// Whether git's own files are there, and not only something that is called `.git`.
    pub(crate) fn is_real(&self) -> bool {
        self.own.join("HEAD").exists()
    }

    /// The commits at which the history of a shallow clone is cut. Any other clone has none.
    pub(crate) fn cuts(&self) -> Vec<String> {
        let list = fs::read_to_string(self.common.join("shallow")).unwrap_or_default();
        list.lines().map(str::to_owned).collect()
    }

    pub(crate) fn is_shallow(&self) -> bool {
        !self.cuts().is_empty()
    }

    /// Git leaves this file in place when a checkout is made whole again.
    pub(crate) fn may_be_sparse(&self) -> bool {
        self.own.join("info/sparse-checkout").exists()
    }

    /// The tops of the clone's other worktrees.
    pub(crate) fn other_tops(&self) -> Vec<PathBuf> {
        let linked = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let names = linked.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let others = names.chain([String::new()]).filter(|name| *name != self.name);
        others.filter_map(|name| self.top_of(&name)).collect()
    }

    /// Where git last saw the worktree of this name.
    pub(crate) fn top_of(&self, name: &str) -> Option<PathBuf> {
        let marker = match name {
            "" => Some(self.common.clone()).filter(|common| common.ends_with(".git")),
            _ => follow(&self.own_of(name), "gitdir"),
        };
        Some(marker?.parent()?.to_owned())
    }

    fn own_of(&self, name: &str) -> PathBuf {
        if name.is_empty() { self.common.clone() } else { self.common.join("worktrees").join(name) }
    }
}

impl Git {
    /// The branch that a worktree is on, or else its commit. `None` once it has been removed.
    pub(crate) fn branch_in(&self, worktree: &str) -> Option<String> {
        let own = self.checkout.own_of(worktree);
        let head = first_line(&own.join("HEAD"))?;
        let head = head.strip_prefix("ref: refs/heads/").unwrap_or(&head);
        if head != ".invalid" {
            return Some(head.to_owned());
        }
        // The references are in a reftable, which only git can read.
        let ask = |args: [&str; 2]| {
            let output = self.command().env("GIT_DIR", &own).args(args).output().ok()?;
            let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
            Some(answer).filter(|answer| output.status.success() && !answer.is_empty())
        };
        ask(["branch", "--show-current"]).or_else(|| ask(["rev-parse", "HEAD"]))
    }
}

/// The place that a file in `folder` names.
fn follow(folder: &Path, file: &str) -> Option<PathBuf> {
    let line = first_line(&folder.join(file))?;
    Some(layout::resolve(&folder.join(line.strip_prefix("gitdir: ").unwrap_or(&line))))
}

fn first_line(path: &Path) -> Option<String> {
    Some(String::from_utf8(layout::read(path).ok()?).ok()?.lines().next()?.to_owned())
}
