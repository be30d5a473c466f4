//! The ids that are never handed out again: all that any worktree, branch or commit has had.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::LazyLock;

use plan_core::internal::{Config, Document};
use plan_core::{Change, Result, Workspace};
use serde::{Deserialize, Serialize};

use crate::git::{Git, moves, raw};
use crate::layout::{self, file_name};
use crate::shared::{Blobs, Shared, Stored};

/// The reflog has the commits that a reset, a rebase or an older stash left on no branch.
const LOG: &str = "log --ignore-missing --all --reflog --stdin --full-history -m --format=";

const SHALLOW: &str = "this clone is shallow, so the id of an item that was deleted long ago may \
    be used again; `git fetch --unshallow` gets the whole history";
const PARTIAL: &str = "this partial clone lacks old versions of the plan, so the id of a deleted \
    item may be used again; `git fetch --refetch --no-filter` gets them";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reserved {
    pub ids: BTreeSet<String>,
    /// How far the first release has searched, which did not follow moves. It is only passed on.
    searched: BTreeSet<String>,
    /// How far we have searched, by the tree path of the plan folder.
    #[serde(default)]
    searches: BTreeMap<String, Progress>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Progress {
    /// The tree paths of all places that the plan folder has had.
    folders: BTreeSet<String>,
    /// The commits whose whole history is in `ids` already, as far as those folders go.
    tips: BTreeSet<String>,
}

impl Stored for Reserved {
    const NAME: &str = "ids.json";
    const VERSION: u32 = 1;
    const LOSS: &str = "the ids of deleted items that were never committed";

    fn absorb(&mut self, other: Self) {
        self.ids.extend(other.ids);
        self.searched.retain(|tip| other.searched.contains(tip));
        self.searches.extend(other.searches);
    }
}

/// The numbered id that the name of a file starts with.
pub(crate) fn id_in_name(path: &str) -> Option<String> {
    static USUAL: LazyLock<Config> = LazyLock::new(Config::default);
    USUAL.id_in_name(path)
}

impl Reserved {
    /// Adds the ids in use here, before and after `changes`.
    pub(crate) fn note(&mut self, plan: &Workspace, changes: &[Change]) {
        plan.documents().for_each(|document| self.add(document, plan.config()));
        for (change, bytes) in changes.iter().filter_map(|change| Some((change, change.bytes()?))) {
            if change.expected_revision().is_none() && plan.config().reads(change.path()) {
                self.add(&Document::parse(change.path(), bytes, plan.config()), plan.config());
            }
        }
    }

    /// Adds what was made by hand or in another clone: in other worktrees, and in any commit.
    ///
    /// Gives a warning for each reason why an id may have been missed. A repository that git
    /// refuses to open, as in a container, should not stop a `create`.
    pub(crate) fn search(&mut self, shared: &Shared, plan: &Workspace) -> BTreeSet<String> {
        let mut warnings = BTreeSet::new();
        let Some(repository) = &shared.repository else { return warnings };
        let config = &plan.config().anywhere();
        let others = repository.others();
        for place in others.iter().flat_map(|other| shared.files_in(other)) {
            let name = place.file_name().unwrap_or_default().to_string_lossy();
            if let Some(id) = id_in_name(&name) {
                self.ids.insert(id);
            } else if let Ok(bytes) = layout::read(&place) {
                self.add(&Document::parse(name, bytes, config), config);
            }
        }
        // A plan folder that is a submodule may have begun as a folder of the project.
        let outer = repository.outer.as_ref().filter(|_| repository.is_nested());
        let mut clones: Vec<_> = [&repository.git].into_iter().chain(outer).collect();
        // Each worktree of the project has its own clone of a submodule, with its own branches.
        for other in &others {
            if clones.iter().all(|git| git.checkout.common != other.git.checkout.common) {
                clones.push(&other.git);
            }
        }
        for git in clones {
            let gap = match self.search_history(git, plan, config) {
                Ok(gap) => gap.map(str::to_owned),
                Err(error) => {
                    let warning = "the history was not searched, so an id may be used twice";
                    Some(format!("{warning}: {error}"))
                }
            };
            warnings.extend(gap);
        }
        warnings
    }

    /// Gives a warning if this clone has only part of the history.
    fn search_history(
        &mut self,
        git: &Git,
        plan: &Workspace,
        config: &Config,
    ) -> Result<Option<&'static str>> {
        let dir = git.tree_path(plan.config().dir()).unwrap_or_default();
        let tips = git.text(["rev-parse", "--all"])?;
        let mut progress = self.searches.get(&dir).cloned().unwrap_or_default();
        if progress.folders.is_empty() {
            progress.folders = moves::uncommitted(git, plan)?;
            progress.folders.insert(dir.clone());
        }
        let folders = moves::committed(git, progress.folders.clone(), &progress.tips)?;
        if folders != progress.folders {
            progress = Progress { folders, tips: BTreeSet::new() };
        }
        let has_all_files = self.add_committed(git, config, &progress)?;
        // Such a clone can gain history behind the commits that it has, so it is searched anew.
        if git.checkout.is_shallow() {
            return Ok(Some(SHALLOW));
        }
        if !has_all_files {
            return Ok(Some(PARTIAL));
        }
        progress.tips = tips.lines().map(str::to_owned).collect();
        self.searches.insert(dir, progress);
        Ok(None)
    }

    /// Adds the ids in the commits that are new since `progress`. Returns whether all could be read.
    fn add_committed(&mut self, git: &Git, config: &Config, progress: &Progress) -> Result<bool> {
        let folders = progress.folders.iter().map(|folder| Git::pathspec(folder));
        let args = LOG.split(' ').chain(raw::OPTIONS).chain(["--"]).chain(folders);
        let known: String = progress.tips.iter().map(|tip| format!("^{tip}\n")).collect();
        let commits = raw::commits(&git.text_with(args, &known)?, 0);

        let (mut names, mut unnamed) = (BTreeMap::new(), BTreeMap::new());
        for file in commits.iter().flat_map(|commit| commit.before.iter().chain(&commit.after)) {
            let name = file_name(&file.path);
            if names.entry(name).or_insert_with(|| id_in_name(name)).is_none() {
                unnamed.insert(&file.blob, name);
            }
        }
        self.ids.extend(names.into_values().flatten());
        let (mut blobs, mut has_all) = (Blobs::new(git, config), true);
        for (blob, name) in unnamed {
            match blobs.named(blob, name)? {
                Some(document) => self.add(&document, config),
                None => has_all = false,
            }
        }
        Ok(has_all)
    }

    fn add(&mut self, document: &Document, config: &Config) {
        self.ids.extend(document.numbered_ids(config));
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
