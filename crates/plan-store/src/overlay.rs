//! Unsaved text that lies over the files of a project.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, PoisonError};

use plan_core::internal::{Config, Document};
use plan_core::{Change, Error, ErrorCode, Result, Workspace, limits, revision};

use crate::Project;
use crate::layout::{self, Layout};
use crate::walk::is_scanned;

/// Each unsaved text by its path from the root. A clone is a snapshot, which later texts do not change.
pub(crate) type Overlays = Arc<BTreeMap<String, Arc<[u8]>>>;

impl Project {
    /// Has every query and dry run read `content` in place of the file at `path`, which need not exist. Nothing is saved.
    ///
    /// `path` is from the project root, or absolute. A write goes by the saved files, and is refused with
    /// [`ErrorCode::UnsavedText`] if it would change this one. [`text_edits`](Self::text_edits) gives such
    /// changes for the editor to apply.
    pub fn set_overlay(&self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) -> Result<()> {
        let path = self.path_of(path)?;
        if self.root().join(&path).is_dir() {
            return Err(Error::new(ErrorCode::InvalidInput, format!("{path} is a folder")));
        }
        let mut content = content.into();
        // As from the disk, just enough is kept to see that the file is too large.
        content.truncate(limits::FILE_BYTES + 1);
        let mut overlays = self.overlays.lock().unwrap_or_else(PoisonError::into_inner);
        if overlays.len() >= limits::FILES && !overlays.contains_key(&path) {
            let message =
                format!("there are more unsaved files than the limit of {}", limits::FILES);
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
        Arc::make_mut(&mut overlays).insert(path.clone(), content.into());
        self.watchers.overlay_changed(&self.root().join(path));
        Ok(())
    }

    /// Goes back to what the disk has at `path`, and returns whether there was an overlay.
    pub fn remove_overlay(&self, path: impl AsRef<Path>) -> Result<bool> {
        let path = self.path_of(path)?;
        let mut overlays = self.overlays.lock().unwrap_or_else(PoisonError::into_inner);
        let was_there = Arc::make_mut(&mut overlays).remove(&path).is_some();
        self.watchers.overlay_changed(&self.root().join(path));
        Ok(was_there)
    }

    pub(crate) fn overlays(&self) -> Overlays {
        self.overlays.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// The last plan that had overlays, kept so that an unchanged one is neither parsed nor linked again.
#[derive(Debug, Default)]
pub(crate) struct Overlaid {
    saved: Workspace,
    overlays: Overlays,
    plan: Workspace,
}

impl Overlaid {
    /// The plan that `saved` would be if the overlays of `layout` were written.
    pub(crate) fn over(&mut self, saved: Workspace, layout: &Layout) -> Workspace {
        if self.saved.shares_files_with(&saved) && Arc::ptr_eq(&self.overlays, &layout.overlays) {
            return self.plan.clone();
        }
        let config = &layout.config;
        let mut plan = saved.clone();
        for (path, bytes) in layout.overlays.iter().filter(|(path, _)| is_scanned(config, path)) {
            let wanted = revision(bytes);
            // An empty text may stand for a file that was skipped, so it proves nothing.
            let is_it = |known: &&Document| known.revision() == wanted && !bytes.is_empty();
            if saved.document(path).filter(is_it).is_none() {
                let known = self.plan.document(path).filter(is_it).cloned();
                plan.put(path, known.or_else(|| Some(Document::parse(path, &bytes[..], config))));
            }
        }
        *self = Self { saved, overlays: layout.overlays.clone(), plan: plan.clone() };
        plan
    }
}

/// Refuses changes that would save someone's buffer, or change the file under it.
pub(crate) fn refuse_unsaved_files(overlays: &Overlays, changes: &[Change]) -> Result<()> {
    let all = changes.iter().map(Change::path);
    let paths: Vec<_> = all.filter(|path| overlays.contains_key(*path)).collect();
    let Some(first) = paths.first() else { return Ok(()) };
    let message = format!("nothing was written: {first} has unsaved text");
    Err(Error::new(ErrorCode::UnsavedText, message)
        .with_hint("save it and remove its overlay, or apply what `text_edits` gives to the buffer")
        .with_details(serde_json::json!({ "paths": paths })))
}

/// The numbered ids that the overlays use.
pub(crate) fn ids_in(overlays: &Overlays, config: &Config) -> Vec<String> {
    let read = overlays.iter().filter(|(path, _)| is_scanned(config, path));
    read.flat_map(|(path, bytes)| Document::parse(path, &bytes[..], config).numbered_ids(config))
        .collect()
}

/// The paths of the overlays within `folder`, each with the rest of it from there.
pub(crate) fn within<'a>(
    overlays: &'a Overlays,
    folder: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str)> {
    overlays.keys().filter_map(move |path| Some((path.as_str(), layout::relative(path, folder)?)))
}
