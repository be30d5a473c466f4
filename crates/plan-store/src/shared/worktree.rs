//! The plan as each worktree of a clone has it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::git::Git;
use crate::layout::{self, Layout, join};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Worktree {
    /// Git's name for it, which is empty for the main one. Unlike its path, this stays when it is
    /// moved, and differs when two containers mount theirs at the same place.
    pub name: String,
    /// The project root in it, as last seen.
    pub root: String,
}

impl Worktree {
    /// No worktree can have this name, so even the first release takes it for one that is not its own.
    const OTHER_CLONE: &str = "/";

    /// Stands for every worktree of every other clone.
    pub(crate) fn other_clone() -> Self {
        Self { name: Self::OTHER_CLONE.to_owned(), root: String::new() }
    }

    pub(crate) fn is_other_clone(&self) -> bool {
        self.name == Self::OTHER_CLONE
    }
}

/// A plan folder in one worktree.
#[derive(Debug)]
pub(crate) struct Repository {
    pub root: PathBuf,
    /// The plan folder, from the root.
    pub dir: String,
    /// The repository that holds the plan folder.
    pub git: Git,
    /// The repository of the root. It is the same one, unless the plan folder has its own.
    pub outer: Option<Git>,
}

impl Repository {
    pub(crate) fn around(root: &Path, dir: &str) -> Option<Self> {
        let outer = Git::around(root).filter(|git| git.checkout.is_real());
        let git = Git::holding(root, dir).filter(|git| git.checkout.is_real())?;
        Some(Self { root: root.to_owned(), dir: dir.to_owned(), git, outer })
    }

    /// The tree path of the plan folder.
    pub(crate) fn tree_dir(&self) -> String {
        self.git.tree_path(&self.dir).unwrap_or_default()
    }

    /// Whether the plan folder belongs to another clone than the root.
    pub(crate) fn is_nested(&self) -> bool {
        self.outer.as_ref().is_none_or(|outer| outer.checkout.common != self.git.checkout.common)
    }

    /// The name of this worktree. Each worktree of a project has a clone of its own of a submodule,
    /// so there it is the project's worktree that tells them apart.
    pub(crate) fn name(&self) -> &str {
        let outer = self.outer.as_ref().map_or("", |outer| &outer.checkout.name);
        if outer.is_empty() && self.is_nested() { &self.git.checkout.name } else { outer }
    }

    /// The branch that the plan folder is on, or else its commit.
    pub(crate) fn branch(&self) -> Option<String> {
        self.git.branch_in(&self.git.checkout.name)
    }

    /// The plan in all other worktrees.
    pub(crate) fn others(&self) -> Vec<Self> {
        let outer_tops = self.outer.iter().flat_map(|outer| outer.checkout.other_tops());
        let mut others: Vec<_> = outer_tops.filter_map(|top| self.in_outer_top(&top)).collect();
        if self.is_nested() {
            let tops = self.git.checkout.other_tops();
            others.extend(tops.iter().filter_map(|top| self.in_own_top(top)));
        }
        others
    }

    /// The plan in that worktree, if it can be seen from here.
    pub(crate) fn locate(&self, worktree: &Worktree) -> Option<Self> {
        if worktree.is_other_clone() {
            return None;
        }
        let root = Path::new(&worktree.root);
        let name = &worktree.name;
        let is_it = |found: &Self| found.name() == name && self.is_related_to(found);
        let by_name = || self.in_outer_top(&self.outer.as_ref()?.checkout.top_of(name)?);
        let as_recorded = || Self::around(root, &self.dir);
        if !self.is_nested() {
            return as_recorded().filter(is_it).or_else(|| by_name().filter(is_it));
        }
        // A worktree of the plan's own repository can have any name and place.
        let as_configured = || Self::around(root, Layout::read(root, None).ok()?.config.dir());
        let own = self.git.checkout.top_of(name).and_then(|top| self.in_own_top(&top));
        [as_recorded(), by_name(), own, as_configured()].into_iter().flatten().find(is_it)
    }

    fn is_related_to(&self, other: &Self) -> bool {
        let is_one_clone = |a: &Git, b: &Git| a.checkout.common == b.checkout.common;
        let outers = self.outer.as_ref().zip(other.outer.as_ref());
        is_one_clone(&self.git, &other.git)
            || other.is_nested() && outers.is_some_and(|(a, b)| is_one_clone(a, b))
    }

    /// The plan in another worktree of the root's repository.
    fn in_outer_top(&self, top: &Path) -> Option<Self> {
        let root = layout::resolve(&top.join(self.outer.as_ref()?.tree_path("")?));
        Self::around(&root, &self.dir)
    }

    /// The plan in another worktree of its own repository.
    fn in_own_top(&self, top: &Path) -> Option<Self> {
        Self::around(top.parent()?, &join(top.file_name()?.to_str()?, &self.tree_dir()))
    }
}
