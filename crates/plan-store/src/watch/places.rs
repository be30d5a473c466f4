//! The places on disk that a plan depends on, and how the operating system is asked to watch them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::{ErrorKind, EventKindMask, PathOp, RecommendedWatcher, Watcher};
use plan_core::{Error, ErrorCode, Result};

use super::signal::Signal;
use crate::layout::{self, Layout};
use crate::shared::Shared;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Places {
    /// The folders in which any entry matters.
    folders: BTreeSet<PathBuf>,
    /// The files and folders that matter themselves, there or not, and each folder on the way to one.
    ways: BTreeSet<PathBuf>,
    /// The folders that the operating system is to watch. None is watched with all that is under it,
    /// since a root or a plan folder may hold a `node_modules`.
    watched: BTreeSet<PathBuf>,
}

impl Places {
    /// `scanned` are the real places that the plan's files came from.
    pub(super) fn of(shared: &Shared, scanned: BTreeSet<PathBuf>) -> Self {
        let Layout { root, config, .. } = shared.layout;
        let mut folders = scanned;
        folders.extend(shared.folders().map(Path::to_owned));
        let from_root = config.folders().chain(config.folders_looked_for());
        folders.extend(from_root.map(|folder| root.join(folder)));
        // A repository that is started here later will hold the claims.
        let named = config.files().chain([".git"]).map(|file| root.join(file));
        let files: Vec<_> = named.flat_map(|file| [layout::resolve(&file), file]).collect();

        let mut ways = BTreeSet::new();
        let mut watched = BTreeSet::new();
        for target in folders.iter().chain(&files) {
            for place in target.ancestors() {
                if !ways.insert(place.to_owned()) {
                    break;
                }
                if place.is_dir() {
                    watched.insert(place.to_owned());
                    if place == root || !place.starts_with(root) {
                        break;
                    }
                }
            }
        }
        Self { folders, ways, watched }
    }

    /// Whether a file at `place` could be a part of the plan or its settings. Before any look, all could.
    pub(super) fn could_read(&self, place: &Path) -> bool {
        self.ways.is_empty()
            || self.ways.contains(place)
            || place.ancestors().any(|above| self.folders.contains(above))
    }

    fn is_affected_by(&self, place: &Path) -> bool {
        self.ways.contains(place)
            || place.parent().is_some_and(|above| self.folders.contains(above))
    }
}

/// Has the operating system raise `signal` for changes to its places, until the result is dropped.
pub(super) fn watch(signal: &Arc<Signal>) -> Result<RecommendedWatcher> {
    let places = signal.places();
    let mut todo: Vec<_> = places.watched.iter().map(PathOp::watch_non_recursive).collect();
    let signal = signal.clone();
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_harmless = event.is_ok_and(|event| {
            !event.need_rescan() && !event.paths.iter().any(|place| places.is_affected_by(place))
        });
        if !is_harmless {
            signal.disk_changed();
        }
    };
    // Were reading a file an event too, each look would cause the next.
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(on_event, config).map_err(cannot_watch)?;
    while let Err(failed) = watcher.update_paths(todo) {
        // The look that follows finds out that a folder has gone, or may not be read.
        let is_out_of_reach = match &failed.source.kind {
            ErrorKind::PathNotFound => true,
            ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::PermissionDenied => true,
            _ => failed.origin.as_ref().is_some_and(|op| !op.as_path().is_dir()),
        };
        if !is_out_of_reach {
            return Err(cannot_watch(failed.source));
        }
        todo = failed.remaining;
    }
    Ok(watcher)
}

fn cannot_watch(cause: notify::Error) -> Error {
    Error::new(ErrorCode::Io, format!("cannot watch the plan's folders: {cause}"))
        .with_hint("until that works, the plan is looked at once a second")
}
