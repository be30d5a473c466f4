//! The worktrees of a clone, from the small files that `gitrepository-layout(5)` describes.
//!
//! Asking git would add a process to every command.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::git::Git;
use crate::layout;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Worktree {
    /// Git's name for it, which is empty for the main one. Unlike its path, this stays when it is
    /// moved, and differs when two containers mount theirs at the same place.
    pub name: String,
    /// The project root in it, as last seen.
    pub root: String,
}

#[derive(Debug)]
pub(crate) struct Repository {
    pub git: Git,
    pub common: PathBuf,
    /// The name of this worktree.
    pub name: String,
    /// The project root, from the top of any worktree.
    pub prefix: PathBuf,
}

impl Repository {
    pub(crate) fn around(root: &Path) -> Option<Self> {
        let git = Git::around(root)?;
        let own = follow(&git.top, ".git").unwrap_or_else(|| git.top.join(".git"));
        if !own.join("HEAD").exists() {
            return None;
        }
        let (common, name) = match follow(&own, "commondir") {
            Some(common) => (common, own.file_name()?.to_string_lossy().into_owned()),
            None => (own, String::new()),
        };
        let prefix = root.strip_prefix(&git.top).ok()?.to_owned();
        Some(Self { git, common, name, prefix })
    }

    /// The project roots in all other worktrees.
    pub(crate) fn other_roots(&self) -> Vec<PathBuf> {
        let linked = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let names = linked.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let others = names.chain([String::new()]).filter(|name| *name != self.name);
        others.filter_map(|name| self.root_of(&name)).collect()
    }

    /// Where the project is in that worktree now, if it can be seen from here.
    pub(crate) fn locate(&self, worktree: &Worktree) -> Option<PathBuf> {
        let is_it = |root: &PathBuf| {
            Self::around(root)
                .is_some_and(|it| it.common == self.common && it.name == worktree.name)
        };
        Some(worktree.root.clone().into())
            .filter(is_it)
            .or_else(|| self.root_of(&worktree.name).filter(is_it))
    }

    /// The branch that a worktree is on, or else its commit. `None` once it has been removed.
    pub(crate) fn branch(&self, name: &str) -> Option<String> {
        let own = self.own(name);
        let head = first_line(&own.join("HEAD"))?;
        let head = head.strip_prefix("ref: refs/heads/").unwrap_or(&head);
        if head != ".invalid" {
            return Some(head.to_owned());
        }
        // The references are in a reftable, which only git can read.
        let ask = |args: &[&str]| {
            let output = self.git.command().env("GIT_DIR", &own).args(args).output().ok()?;
            output
                .status
                .success()
                .then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
        };
        ask(&["symbolic-ref", "--short", "HEAD"]).or_else(|| ask(&["rev-parse", "HEAD"]))
    }

    fn own(&self, name: &str) -> PathBuf {
        if name.is_empty() { self.common.clone() } else { self.common.join("worktrees").join(name) }
    }

    fn root_of(&self, name: &str) -> Option<PathBuf> {
        let marker = match name {
            "" => Some(self.common.clone()).filter(|common| common.ends_with(".git")),
            _ => follow(&self.own(name), "gitdir"),
        };
        Some(marker?.parent()?.components().chain(self.prefix.components()).collect())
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
