//! Finds the HTML pages in a folder of plans that have no Markdown file of the same name.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use plan_core::internal::HostFile;

use crate::layout::{self, Layout};
use crate::walk::is_ignored;

/// Adds each such page under `folder` to `files`. The scan reports a folder that cannot be listed.
pub(crate) fn without_twins(layout: &Layout, folder: &str, files: &mut BTreeMap<String, HostFile>) {
    let Ok(top) = layout.place(folder) else { return };
    let mut todo = vec![(folder.to_owned(), top)];
    while let Some((folder, place)) = todo.pop() {
        for entry in fs::read_dir(place).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let Some(name) = name.to_str().filter(|name| !is_ignored(name)) else { continue };
            // Links are not followed, so nothing loops or leads out of the project.
            let Ok(kind) = entry.file_type() else { continue };
            if kind.is_dir() {
                todo.push((layout::join(&folder, name), entry.path()));
            } else if kind.is_file()
                && is_page(name)
                && !entry.path().with_extension("md").exists()
                && let Ok(bytes) = layout::read(&entry.path())
            {
                files.insert(layout::join(&folder, name), HostFile::Content(bytes));
            }
        }
    }
}

/// Whether there is a page right in `folder`.
pub(crate) fn has_any(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| is_page(&entry.file_name().to_string_lossy()))
}

fn is_page(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm")
}
