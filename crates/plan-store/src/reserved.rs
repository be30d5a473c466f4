//! The ids that are never handed out again: all that any worktree, branch or commit has had.

use std::collections::{BTreeMap, BTreeSet};

use plan_core::internal::{Config, Document};
use plan_core::{Change, Result, Workspace};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::git::places::Places;
use crate::git::{Git, moves, raw};
use crate::layout;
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
    /// The tree paths of the project's other sources.
    #[serde(default)]
    sources: BTreeSet<String>,
    /// The prefixes of the ids that were looked for.
    #[serde(default)]
    prefixes: BTreeSet<String>,
    /// The commits whose whole history is in `ids` already, as far as all of those go.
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

impl Reserved {
    /// Adds the ids in use here, before and after `changes`.
    pub(crate) fn note(&mut self, plan: &Workspace, changes: &[Change]) {
        let documents: Vec<_> = plan.documents().collect();
        let in_use = documents.par_iter().flat_map_iter(|file| file.numbered_ids(plan.config()));
        let new: Vec<_> = in_use.filter(|id| !self.ids.contains(id)).collect();
        self.ids.extend(new);
        for deleted in changes.iter().flat_map(Change::deleted) {
            self.ids.extend(deleted.used_ids.iter().cloned());
        }
        for document in changes.iter().filter_map(|change| change.document(plan.config())) {
            if plan.config().reads(document.path()) {
                self.add(&document, plan.config());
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
        let config = plan.config();
        let others = repository.others();
        for (path, place) in others.iter().flat_map(|other| shared.files_in(other)) {
            if let Some(id) = config.id_in_name(&path) {
                self.ids.insert(id);
            } else if let Ok(bytes) = layout::read(&place) {
                self.add(&Document::parse(path, bytes, config), config);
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
            let gap = match self.search_history(git, plan) {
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
    fn search_history(&mut self, git: &Git, plan: &Workspace) -> Result<Option<&'static str>> {
        let config = plan.config();
        let dir = git.tree_path(config.dir()).unwrap_or_default();
        let tips = git.text(["rev-parse", "--all"])?;
        let mut progress = self.searches.get(&dir).cloned().unwrap_or_default();
        if progress.folders.is_empty() {
            progress.folders = moves::uncommitted(git, plan)?;
            progress.folders.insert(dir.clone());
        }
        let folders = moves::committed(git, config, progress.folders.clone(), &progress.tips)?;
        let places = Places::new(git, config, folders.clone());
        let sources = places.tree_paths().filter(|place| !folders.contains(*place));
        let sources = sources.map(str::to_owned).collect();
        let prefixes = config.id_prefixes().map(str::to_owned).collect();
        let wanted = Progress { folders, sources, prefixes, tips: progress.tips.clone() };
        if wanted != progress {
            progress = Progress { tips: BTreeSet::new(), ..wanted };
        }
        let has_all_files = self.add_committed(git, &places, &progress.tips)?;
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

    /// Adds the ids in the commits that are new since `tips`. Returns whether all could be read.
    fn add_committed(
        &mut self,
        git: &Git,
        places: &Places,
        tips: &BTreeSet<String>,
    ) -> Result<bool> {
        let config = places.config;
        let args = LOG.split(' ').chain(raw::OPTIONS).chain(places.pathspecs());
        let known: String = tips.iter().map(|tip| format!("^{tip}\n")).collect();
        let commits = raw::commits(&git.text_with(args, &known)?, 0);

        let files = commits.iter().flat_map(|commit| commit.before.iter().chain(&commit.after));
        let mut unnamed = BTreeMap::new();
        for file in BTreeSet::from_iter(files) {
            let Some(path) = places.present_path(&file.path) else { continue };
            if let Some(id) = config.id_in_name(&path) {
                self.ids.insert(id);
            } else {
                unnamed.insert(&file.blob, path);
            }
        }
        let mut blobs = Blobs::new(git, config);
        let mut has_all = true;
        for (blob, path) in unnamed {
            match blobs.named(blob, &path)? {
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
