//! Finds out whether an item is finished somewhere that is not merged here.
//!
//! The ledger only says where to look. Branches are deleted, reset and merged without our knowing,
//! so the files decide.

use std::collections::HashMap;

use plan_core::Result;
use plan_core::internal::{Config, Document};
use plan_core::ops::Finish;

use super::ledger::Finished;
use crate::layout;
use crate::shared::{Blobs, Repository, Worktree};

pub(super) struct Search<'a> {
    repository: &'a Repository,
    config: &'a Config,
    blobs: Blobs<'a>,
    /// The branches with commits that are not here, once they have been asked for.
    unmerged: Option<Vec<String>>,
    /// Where each branch parted from this one.
    bases: HashMap<String, Option<String>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(repository: &'a Repository, config: &'a Config) -> Self {
        let blobs = Blobs::new(&repository.git, config);
        Self { repository, config, blobs, unmerged: None, bases: HashMap::new() }
    }

    /// Its status in the files of that worktree, if that is a finished one. This starts no process.
    pub(super) fn in_worktree(&self, id: &str, worktree: &Worktree, path: &str) -> Option<String> {
        let bytes = layout::read(&self.repository.locate(worktree)?.join(path)).ok()?;
        finished(id, &Document::parse(path, bytes, self.config))
    }

    /// Looks where `lead` points, and with `anywhere` on all other branches too.
    pub(super) fn find(
        &mut self,
        id: &str,
        lead: &Finished,
        anywhere: bool,
    ) -> Result<Option<Finish>> {
        // In the order in which work travels, so that a commit or a merge meanwhile hides nothing.
        let uncommitted = self.in_worktree(id, &lead.worktree, &lead.path);
        let head = self.repository.branch(&lead.worktree.name);
        let found = |status, branch: &str, committed| {
            Some(Finished { status, branch: branch.to_owned(), ..lead.clone() }.finish(committed))
        };
        let is_commit =
            |name: &str| name.len() >= 40 && name.bytes().all(|b| b.is_ascii_hexdigit());
        let recorded =
            Some(lead.branch.clone()).filter(|name| !name.is_empty() && !is_commit(name));
        for branch in recorded.iter().chain(&head) {
            if let Some(status) = self.in_commit(id, branch, &lead.path)? {
                if !self.was_merged(id, branch, &lead.path)? {
                    return Ok(found(status, branch, true));
                }
                if Some(branch) == head.as_ref() {
                    // It came here finished, so someone has opened it again.
                    return Ok(None);
                }
            }
        }
        if let (Some(status), Some(head)) = (uncommitted, &head) {
            return Ok(found(status, head, false));
        }
        // Its branch may have been renamed, pushed and deleted, or merged into another.
        for branch in if anywhere { self.unmerged()? } else { Vec::new() } {
            if let Some(status) = self.in_commit(id, &branch, &lead.path)?
                && !self.was_merged(id, &branch, &lead.path)?
            {
                return Ok(found(status, &branch, true));
            }
        }
        // A worktree that git knows but that is out of sight may hold it uncommitted.
        let is_hidden = anywhere && self.repository.locate(&lead.worktree).is_none();
        Ok(head.filter(|_| is_hidden).and_then(|head| found(lead.status.clone(), &head, false)))
    }

    fn in_commit(&mut self, id: &str, commit: &str, path: &str) -> Result<Option<String>> {
        Ok(self.blobs.at(commit, path)?.and_then(|document| finished(id, &document)))
    }

    fn was_merged(&mut self, id: &str, branch: &str, path: &str) -> Result<bool> {
        let base = self.bases.entry(branch.to_owned()).or_insert_with(|| {
            let base = self.repository.git.run(["merge-base", "--", "HEAD", branch]).ok()?;
            Some(String::from_utf8_lossy(&base).trim().to_owned())
        });
        let Some(base) = base.clone() else { return Ok(false) };
        Ok(self.in_commit(id, &base, path)?.is_some())
    }

    fn unmerged(&mut self) -> Result<Vec<String>> {
        const LIST: &str =
            "for-each-ref --no-merged=HEAD --format=%(refname:short) refs/heads refs/remotes";
        if self.unmerged.is_none() {
            let names = self.repository.git.run(LIST.split(' '))?;
            self.unmerged =
                Some(String::from_utf8_lossy(&names).lines().map(str::to_owned).collect());
        }
        Ok(self.unmerged.clone().unwrap_or_default())
    }
}

fn finished(id: &str, document: &Document) -> Option<String> {
    document
        .task()
        .filter(|task| task.id == id && task.is_finished)
        .map(|task| task.status.to_owned())
}
