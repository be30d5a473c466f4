//! Where a repository has, or had, the folders that hold a project's items.
//!
//! A format can read a file only at its path within its folder: Backlog.md's `archive/tasks` means
//! something else than its `tasks`. So a file of another worktree, or of an old commit, is read as
//! if it lay where this project would have it now.

use std::collections::BTreeMap;

use plan_core::internal::Config;

use super::Git;
use crate::layout::{join, relative};

#[derive(Debug, Clone)]
pub(crate) struct Places<'a> {
    pub config: &'a Config,
    /// For each tree path, the folder of the project that it stands for.
    folders: BTreeMap<String, &'a str>,
}

impl<'a> Places<'a> {
    /// `of_plan_folder` are the tree paths that the plan folder is known to have had.
    pub(crate) fn new(
        git: &Git,
        config: &'a Config,
        of_plan_folder: impl IntoIterator<Item = String>,
    ) -> Self {
        let mut folders = BTreeMap::new();
        folders.extend(of_plan_folder.into_iter().map(|place| (place, config.dir())));
        for folder in config.item_folders().filter(|folder| *folder != config.dir()) {
            folders.extend(git.tree_path(folder).map(|place| (place, folder)));
        }
        Self { config, folders }
    }

    /// One place of the plan folder, and none of any other source.
    pub(crate) fn only(config: &'a Config, place: &str) -> Self {
        Self { config, folders: BTreeMap::from([(place.to_owned(), config.dir())]) }
    }

    pub(crate) fn tree_paths(&self) -> impl Iterator<Item = &str> {
        self.folders.keys().map(String::as_str)
    }

    /// The arguments that limit a git command to these places.
    pub(crate) fn pathspecs(&self) -> impl Iterator<Item = &str> {
        std::iter::once("--").chain(self.tree_paths().map(Git::pathspec))
    }

    pub(crate) fn holds(&self, tree_path: &str) -> bool {
        self.tree_paths().any(|place| relative(tree_path, place).is_some())
    }

    /// The path at which the project would have this file now, unless it would not read it there.
    /// A file outside the places keeps its path.
    pub(crate) fn present_path(&self, tree_path: &str) -> Option<String> {
        // Of the places that hold the file, the innermost sorts last.
        let mut places = self.folders.iter().rev();
        match places.find_map(|(place, folder)| Some(join(folder, relative(tree_path, place)?))) {
            Some(path) => Some(path).filter(|path| self.config.reads(path)),
            None => Some(tree_path.to_owned()),
        }
    }
}
