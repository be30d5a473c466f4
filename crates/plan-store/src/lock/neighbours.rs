//! Finds the other projects that can write some of a project's files.
//!
//! Two plan folders under one root share its implementation plans, its research and the files that
//! `init` writes. One project's folders can also lie within another's. Only a project that has a lock
//! file is found, and nothing is made in its folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::layout::{self, Layout};
use crate::walk::is_ignored;

/// The real places of the folders that hold those projects' locks, and the project's own.
pub(super) fn find(layout: &Layout) -> BTreeSet<PathBuf> {
    let ours: Vec<PathBuf> = layout.real_folders().filter(|folder| layout.holds(folder)).collect();
    let mut above: BTreeSet<&Path> = ours.iter().flat_map(|folder| folder.ancestors()).collect();
    above.insert(&layout.root);

    let mut candidates: Vec<PathBuf> = ours.iter().flat_map(|ours| folders_within(ours)).collect();
    for folder in above {
        candidates.push(folder.to_owned());
        // This is the project that has `folder` for its root, if there is one.
        let Ok(other) = Layout::read(folder, None) else { continue };
        // Any plan folder under that root goes with the same plans and research, which come second.
        let shares_files = other.real_folders().skip(1).any(|theirs| {
            ours.iter().any(|ours| ours.starts_with(&theirs) || theirs.starts_with(ours))
        });
        if shares_files || folder == layout.root {
            candidates.push(other.dir().to_owned());
            // A plan folder that only `--dir` names has its parent for a root.
            candidates.extend(entries(folder).map(|entry| entry.path()));
        }
    }
    let with_lock = candidates.iter().filter(|folder| has_lock(folder));
    with_lock
        .map(|folder| layout::resolve(folder))
        .chain([layout.state_holder().to_owned()])
        .collect()
}

fn has_lock(plan_folder: &Path) -> bool {
    let state = plan_folder.join(layout::STATE);
    let lock = fs::symlink_metadata(state.join(super::FILE_NAME));
    lock.is_ok_and(|lock| lock.is_file()) && !state.is_symlink()
}

/// The folders below `top` that a scan looks into, without following links.
fn folders_within(top: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut todo = vec![top.to_owned()];
    while let Some(folder) = todo.pop() {
        for entry in entries(&folder) {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder && !is_ignored(&entry.file_name().to_string_lossy()) {
                found.push(entry.path());
                todo.push(entry.path());
            }
        }
    }
    found
}

/// A folder that cannot be listed counts as empty.
fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
