//! Keeps an edit from making a file that Windows or macOS could not check out.

use std::collections::{HashMap, HashSet};

use super::Change;
use crate::graph::Workspace;
use crate::text::path::{self, is_portable_name, without_case};
use crate::{Error, ErrorCode, Result};

/// Refuses a new file whose name Windows forbids, or whose path is another's but for case.
pub(crate) fn check_new_names(before: &Workspace, changes: &[Change]) -> Result<()> {
    let new: Vec<_> = changes.iter().filter(|it| it.expected_revision().is_none()).collect();
    if new.is_empty() {
        return Ok(());
    }
    let moved: HashSet<_> = changes.iter().filter_map(Change::moved_from).collect();
    let mut taken = HashMap::new();
    for path in before.files().keys().filter(|path| !moved.contains(path.as_str())) {
        taken.insert(without_case(path), path.as_str());
    }
    for change in new {
        let path = change.path();
        if let Some(name) = new_forbidden_name(before, change) {
            let message = format!("{path} was not made: Windows does not allow the name `{name}`");
            return Err(Error::invalid(message).with_hint("choose another title or id"));
        }
        if let Some(other) = taken.insert(without_case(path), path) {
            let message = format!("{path} was not made: it differs from {other} only in case");
            return Err(
                Error::new(ErrorCode::FileExists, message).with_hint("choose another title or id")
            );
        }
    }
    Ok(())
}

/// A fault that the plan has already does not count, be it in a folder or in a file that moves.
fn new_forbidden_name<'a>(before: &Workspace, change: &'a Change) -> Option<&'a str> {
    let old_name = change.moved_from().map(path::file_name);
    let mut place = change.path();
    if old_name.is_some_and(|name| !is_portable_name(name)) {
        place = path::parent(place);
    }
    while !place.is_empty() {
        let name = path::file_name(place);
        let is_in_use = || before.files().keys().any(|file| path::relative(file, place).is_some());
        if !is_portable_name(name) && !is_in_use() {
            return Some(name);
        }
        place = path::parent(place);
    }
    None
}
