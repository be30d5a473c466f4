//! What the host knows from git. All paths start at the project root.

use std::collections::HashSet;

use super::DriftGap;
use crate::Result;
use crate::ops::CodeLine;

/// The history of the branch as one line of states, of which the working tree is the last.
#[derive(Debug, Default)]
pub struct GitFacts {
    /// Oldest first. It is empty if git could not be asked.
    pub landings: Vec<Landing>,
    /// The index of the landing from which the branch parted, if only what it caused is wanted.
    pub base: Option<usize>,
    /// Whether older commits are missing, so that the first landing only seems to add every file.
    pub is_cut: bool,
    /// What the host could not find out.
    pub not_checked: Vec<DriftGap>,
}

/// A commit of the main line, a merge into it with all that it brought, or the uncommitted changes.
#[derive(Debug, Default)]
pub struct Landing {
    /// The commit, or `None` for the working tree.
    pub commit: Option<String>,
    /// Its day, as `YYYY-MM-DD`.
    pub date: String,
    /// How it differs from the landing before it.
    pub changes: Vec<FileChange>,
    /// What the commits that it merged did, oldest first.
    pub merged: Vec<FileChange>,
}

/// What happened to one file.
#[derive(Debug)]
pub struct FileChange {
    /// Where it is afterwards, or was before it was deleted.
    pub path: String,
    /// What it holds afterwards, or `None` if it was deleted.
    pub content: Option<Content>,
    /// Where it was before, if git takes this for a rename.
    pub moved_from: Option<String>,
    /// For a rename, how much of the file stayed the same, in percent.
    pub similarity: u8,
}

/// Where to get one version of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Content {
    /// From git, under this name.
    Blob(String),
    /// From the working tree.
    OnDisk,
}

/// The questions that depend on what has been found so far.
pub trait Repository {
    /// One version of the file at `path`, unless the clone lacks it.
    fn read(&self, path: &str, content: &Content) -> Option<Vec<u8>>;

    /// Those of `paths` that are not on disk, and that git would track if they were.
    fn missing(&self, paths: &[&str]) -> HashSet<String>;

    /// The lines of code that fit an extended regular expression, whatever their case.
    fn lines(&self, pattern: &str) -> Result<Vec<CodeLine>>;
}
