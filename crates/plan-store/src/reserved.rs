//! The ids that are never handed out again: all that any worktree, branch or commit has had.

use std::collections::BTreeSet;

use plan_core::internal::Document;
use plan_core::{Change, Result, Workspace};
use serde::{Deserialize, Serialize};

use crate::git::Git;
use crate::layout::{self, Layout};
use crate::shared::{Blobs, Repository, Shared, Stored};
use crate::walk::walk;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reserved {
    pub ids: BTreeSet<String>,
    /// Commits whose whole history is in `ids` already.
    searched: BTreeSet<String>,
}

impl Stored for Reserved {
    const NAME: &str = "ids.json";
    const VERSION: u32 = 1;
    const LOSS: &str = "the ids of deleted items that were never committed";
}

impl Reserved {
    /// Adds the ids in use here, before and after `changes`.
    pub(crate) fn note(&mut self, plan: &Workspace, changes: &[Change]) {
        plan.documents().for_each(|document| self.add(document));
        for (change, bytes) in changes.iter().filter_map(|change| Some((change, change.bytes()?))) {
            if change.expected_revision().is_none() && plan.config().reads(change.path()) {
                self.add(&Document::parse(change.path(), bytes, plan.config()));
            }
        }
    }

    /// Adds what was made by hand or in another clone: in other worktrees, and in any commit.
    ///
    /// If git fails, what was found without it stays.
    pub(crate) fn search(&mut self, shared: &Shared) -> Result<()> {
        let Some(repository) = &shared.repository else { return Ok(()) };
        let config = &shared.layout.config;
        // A worktree that cannot be read leaves the other sources.
        for root in repository.other_roots() {
            let files = Layout::read(&root, Some(config.dir())).and_then(|other| walk(&other));
            for (path, place) in files.unwrap_or_default() {
                if !self.add_name(&path)
                    && let Some(bytes) = place.ok().and_then(|place| layout::read(&place).ok())
                {
                    self.add(&Document::parse(path, bytes, config));
                }
            }
        }
        self.search_history(repository, shared.layout)
    }

    fn search_history(&mut self, repository: &Repository, layout: &Layout) -> Result<()> {
        let git = &repository.git;
        let tips = git.run(["rev-parse", "--all"])?;
        let log = self.added_and_deleted(repository, layout)?;
        let (mut blobs, mut seen) = (Blobs::new(git, &layout.config), BTreeSet::new());
        let mut fields = log.split('\0');
        while let (Some(modes), Some(path)) = (fields.next(), fields.next()) {
            if !layout.config.reads(path) || self.add_name(path) {
                continue;
            }
            // `:mode mode old new status`, where the side that has no file is all zeros.
            for blob in modes.split(' ').skip(2).take(2) {
                if blob.contains(|digit| digit != '0') && seen.insert(blob) {
                    blobs.named(blob, path)?.iter().for_each(|document| self.add(document));
                }
            }
        }
        // A shallow clone can gain history behind commits that it already has.
        if !repository.common.join("shallow").exists() {
            self.searched = String::from_utf8_lossy(&tips).lines().map(str::to_owned).collect();
        }
        Ok(())
    }

    fn added_and_deleted(&self, repository: &Repository, layout: &Layout) -> Result<String> {
        const LOG: &str = "log --ignore-missing --all --stdin --full-history --root -m --raw -z \
            --format= --diff-filter=AD --no-renames --no-abbrev --no-follow --no-show-signature \
            --no-color --relative --";
        let dir = Git::pathspec(layout.config.dir());
        let known: String = self.searched.iter().map(|tip| format!("^{tip}\n")).collect();
        let log = repository.git.run_with(LOG.split(' ').chain([dir]), &known)?;
        Ok(String::from_utf8_lossy(&log).into_owned())
    }

    /// Adds the id that a file's name starts with, and returns whether it has one.
    fn add_name(&mut self, path: &str) -> bool {
        let unread = Document::skipped(path, "");
        self.add(&unread);
        unread.numbered_ids().next().is_some()
    }

    fn add(&mut self, document: &Document) {
        for id in document.numbered_ids() {
            if !self.ids.contains(id) {
                self.ids.insert(id.to_owned());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shared::parse;

    #[test]
    fn version_1_opens() {
        let reserved: Reserved = parse(include_bytes!("shared/ids-v1.json"), "a".as_ref()).unwrap();
        assert_eq!((reserved.ids.len(), reserved.searched.len()), (2, 1));
        let newer = br#"{"version": 2, "ids": [], "searched": []}"#;
        assert!(parse::<Reserved>(newer, "a".as_ref()).unwrap_err().message.contains("newer"));
    }
}
