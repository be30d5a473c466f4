//! What deleting an entity asks of the disk besides removing its files.

use std::collections::BTreeMap;
use std::fs;

use plan_core::internal::HostFile;
use plan_core::{Change, Error, ErrorCode, Result, limits};

use crate::layout::{self, Layout};

/// Adds each file under `folder` to `files`. A link counts as a file, and is not followed.
pub(crate) fn list(layout: &Layout, folder: &str, files: &mut BTreeMap<String, HostFile>) {
    let Ok(top) = layout.place(folder) else { return };
    let mut todo = vec![(folder.to_owned(), top)];
    while let Some((folder, place)) = todo.pop().filter(|_| files.len() < limits::FILES) {
        for entry in fs::read_dir(place).into_iter().flatten().flatten() {
            let path = layout::join(&folder, &entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                todo.push((path, entry.path()));
            } else {
                files.entry(path).or_insert(HostFile::Exists);
            }
        }
    }
}

/// Refuses to delete through a link, which would remove what it leads to and leave the link broken.
pub(crate) fn refuse_links(layout: &Layout, changes: &[Change]) -> Result<()> {
    if changes.iter().all(|change| change.deleted().is_empty()) {
        return Ok(());
    }
    let removed = changes.iter().filter(|change| change.bytes().is_none()).map(Change::path);
    let mut paths = removed.chain(of_deleted(changes));
    let Some(link) = paths.find(|path| layout.root.join(path).is_symlink()) else { return Ok(()) };
    let message = format!("nothing was deleted: {link} is a symbolic link");
    Err(Error::new(ErrorCode::UnsafeEdit, message)
        .with_hint("remove the link, or what it leads to, by hand"))
}

/// Removes the folders of deleted entities, as far as no file is left in them.
pub(crate) fn remove_emptied(layout: &Layout, changes: &[Change]) {
    for top in of_deleted(changes).filter_map(|folder| layout.place(folder).ok()) {
        let mut folders = vec![top];
        let mut listed = 0;
        while let Some(folder) = folders.get(listed) {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            folders.extend(inner.map(|entry| entry.path()));
            listed += 1;
        }
        // This fails for a folder that still holds something, which is as it should be.
        for folder in folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn of_deleted(changes: &[Change]) -> impl Iterator<Item = &str> {
    changes.iter().flat_map(Change::deleted).filter_map(|deleted| deleted.folder.as_deref())
}
