//! Tells a plan folder from a folder of source code that happens to be called `plan`.

use std::fs;
use std::path::Path;

use crate::error::if_present;
use crate::walk::is_ignored;

/// The usual folders within a plan folder.
pub(crate) const SUBFOLDERS: [&str; 5] = ["specs", "work", "bugs", "decisions", "milestones"];

/// What a folder holds, apart from hidden files such as our own lock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    /// There is no such folder.
    Absent,
    Nothing,
    Plans,
    /// It has files, but none that could be part of a plan.
    OtherFiles,
}

impl Contents {
    pub(crate) fn of(folder: &Path) -> Self {
        if !folder.is_dir() {
            return Self::Absent;
        }
        if SUBFOLDERS.iter().any(|name| folder.join(name).is_dir()) {
            return Self::Plans;
        }
        // What cannot be listed counts as a plan, so that the scan reports it.
        Self::search(folder).unwrap_or(Self::Plans)
    }

    /// Whether a file at this path within a folder is enough to make that a plan.
    pub(crate) fn shows_a_plan(path: &str) -> bool {
        let path = path.to_lowercase();
        let is_readme = crate::layout::file_name(&path) == "readme.md";
        !is_readme && (path.ends_with(".md") || path.ends_with(".jsonl"))
    }

    fn search(top: &Path) -> std::io::Result<Self> {
        let mut has_readme = false;
        let mut has_other_files = false;
        let mut todo = vec![top.to_owned()];
        while let Some(folder) = todo.pop() {
            for entry in if_present(fs::read_dir(folder))?.into_iter().flatten() {
                let entry = entry?;
                let name = entry.file_name().to_string_lossy().to_lowercase();
                if is_ignored(&name) {
                    continue;
                }
                if entry.file_type()?.is_dir() {
                    todo.push(entry.path());
                } else if name == "readme.md" {
                    has_readme = true;
                } else if Self::shows_a_plan(&name) || entry.path().is_dir() {
                    return Ok(Self::Plans);
                } else {
                    has_other_files = true;
                }
            }
        }
        Ok(match (has_other_files, has_readme) {
            (true, _) => Self::OtherFiles,
            (false, true) => Self::Plans,
            (false, false) => Self::Nothing,
        })
    }
}
