//! Answers the core's questions about single files.

use std::cell::RefCell;
use std::collections::HashSet;

use plan_core::Result;
use plan_core::internal::drift::{Content, Repository};
use plan_core::ops::CodeLine;

use crate::git::Git;
use crate::layout::{self, Layout};
use crate::mentions::{self, Searched};
use crate::shared::Blobs;

pub(super) struct Files<'a> {
    layout: &'a Layout,
    git: Option<&'a Git>,
    blobs: Option<RefCell<Blobs<'a>>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(layout: &'a Layout, git: Option<&'a Git>) -> Self {
        Self { layout, git, blobs: git.map(|git| RefCell::new(Blobs::new(git, &layout.config))) }
    }
}

impl Repository for Files<'_> {
    fn read(&self, path: &str, content: &Content) -> Option<Vec<u8>> {
        match content {
            Content::Blob(name) => self.blobs.as_ref()?.borrow_mut().ask(name).ok()?,
            Content::OnDisk => layout::read(&self.layout.place(path).ok()?).ok(),
        }
    }

    fn lines(&self, pattern: &str) -> Result<Vec<CodeLine>> {
        self.git.map_or(Ok(Vec::new()), |git| {
            mentions::lines(git, self.layout, pattern, Searched::WorkingTree)
        })
    }

    fn missing(&self, paths: &[&str]) -> HashSet<String> {
        let is_absent = |path: &&&str| self.layout.place(path).is_ok_and(|place| !place.exists());
        let mut missing: HashSet<_> =
            paths.iter().filter(is_absent).map(|&path| path.to_owned()).collect();
        let Some(git) = self.git.filter(|_| !missing.is_empty()) else { return missing };
        // After `./`, git takes no name for a pattern of its own.
        let tree_paths = missing.iter().filter_map(|path| git.tree_path(path));
        let questions: String = tree_paths.map(|path| format!("./{path}\0")).collect();
        let command = ["--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z"];
        // Git fails if it ignores none of them.
        let ignored = git.text_with(command, &questions).unwrap_or_default();
        for path in ignored.split_terminator('\0') {
            missing.remove(&git.project_path(path.trim_start_matches("./")));
        }
        missing
    }
}
