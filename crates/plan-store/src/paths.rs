//! Turns the place at which an editor knows a file into the path that the project has for it.
//!
//! Links make the two differ: one may lead to the project, or from the project to its plan.

use std::path::{Path, PathBuf};

use plan_core::internal::file_path;
use plan_core::{Error, ErrorCode, Result};

use crate::layout::{self, Layout};
use crate::locate::Location;
use crate::portable::shown_path;
use crate::walk::{is_scanned, walk};

/// `place` is absolute, or already from the root.
pub(crate) fn from_root(location: &Location, place: &Path) -> Result<String> {
    let root = &location.root;
    let outside = || {
        let message = format!("{} is not inside {}", shown_path(place), shown_path(root));
        Error::new(ErrorCode::InvalidInput, message)
    };
    if place.to_string_lossy().contains("://") {
        return Err(outside().with_hint("give a path, and not a URL"));
    }
    let plain = if place.is_absolute() { below(root, place) } else { Some(place.to_owned()) };
    let plain = plain.as_deref().and_then(layout::portable).map(|path| file_path(&path));
    let is_markdown = place.extension().is_some_and(|it| it.eq_ignore_ascii_case("md"));
    if is_markdown
        && let Ok(layout) = Layout::read(root, location.dir.as_deref())
        && !matches!(&plain, Some(Ok(path)) if is_scanned(&layout.config, path))
        && let Some(linked) = through_a_link(&layout, &layout::resolve(&root.join(place)))
    {
        return Ok(linked);
    }
    plain.ok_or_else(outside)?
}

/// The rest of `place` after the folder on its way that is the root.
fn below(root: &Path, place: &Path) -> Option<PathBuf> {
    let mut folders = place.ancestors().skip(1);
    let known_as = folders.find(|folder| *folder == root || layout::resolve(folder) == root)?;
    Some(place.strip_prefix(known_as).ok()?.to_owned())
}

/// The path at which a scan reads the file whose real place is `real`, or would once that is saved.
fn through_a_link(layout: &Layout, real: &Path) -> Option<String> {
    let name = real.file_name()?.to_str()?;
    let mut beside = None;
    for (path, found) in walk(layout).ok()? {
        let Ok(found) = found else { continue };
        if found == real {
            return Some(path);
        }
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        if found.parent() == real.parent() && !layout.root.join(&path).is_symlink() {
            beside = Some(layout::join(folder, name));
        }
    }
    beside.or_else(|| {
        let rest = layout::portable(real.strip_prefix(layout.dir()).ok()?)?;
        Some(layout::join(layout.config.dir(), &rest))
    })
}
