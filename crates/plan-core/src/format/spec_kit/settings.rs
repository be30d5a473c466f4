//! Where a project of Spec Kit keeps its features and its rules.

use serde_json::Value;

use crate::format::{Found, Root};
use crate::text::path;

/// A folder `specs/` proves nothing without one of these.
const OWN_DIRS: [&str; 2] = [".specify", ".speckit"];

const USUAL_DIRS: [&str; 5] =
    ["specs", ".specify/specs", ".specify/features", ".speckit/specs", ".speckit/features"];

const CURRENT_FEATURE: &str = ".specify/feature.json";

const CONSTITUTIONS: [&str; 2] = [".specify/memory/constitution.md", "memory/constitution.md"];

pub(super) fn find(root: &dyn Root) -> Option<Found> {
    OWN_DIRS.iter().find(|dir| root.has_folder(dir))?;
    let current = current_folder(root).unwrap_or_default();
    let above_current = current.rsplit_once('/').map(|(dir, _)| dir);
    // The current feature shows which folder is in use, and may lie in a group there.
    let holds_current = USUAL_DIRS.into_iter().find(|dir| path::relative(&current, dir).is_some());
    let mut likely = holds_current.or(above_current).into_iter().chain(USUAL_DIRS);
    let dir = likely.find(|dir| root.has_folder(dir)).unwrap_or(USUAL_DIRS[0]);
    Some(Found { dir: dir.to_owned(), is_certain: true })
}

/// The folder of the feature that is being worked on, from the project root.
pub(super) fn current_folder(root: &dyn Root) -> Option<String> {
    let file = root.read_text(CURRENT_FEATURE).ok()??;
    let settings: Value = serde_json::from_str(&file.text).ok()?;
    path::normalize(settings["feature_directory"].as_str()?).ok()
}

pub(super) fn constitution(root: &dyn Root) -> Option<&'static str> {
    CONSTITUTIONS.into_iter().find(|path| matches!(root.read(path), Ok(Some(_))))
}
