//! The warnings of drift in a context. Git is asked once, and only if a named file is missing.

use std::collections::HashSet;

use plan_core::Workspace;
use plan_core::internal::drift::{files_counted_on, warnings_of};

use crate::git::{Git, PER_COMMAND};
use crate::layout::Layout;

const LOG: &str = "log --ignore-missing -z --format= --name-only HEAD --";

/// This is only a hint, so it says nothing where git cannot tell.
pub(crate) fn warnings(layout: &Layout, plan: &Workspace, ids: &[String]) -> Vec<String> {
    // In a sparse checkout, a file can be missing and still be there.
    let Some(git) = Git::around(&layout.root).filter(|git| !git.checkout.may_be_sparse()) else {
        return Vec::new();
    };
    let mut files = files_counted_on(plan, ids, &super::accepted(layout).unwrap_or_default());
    files.retain(|(_, path)| layout.place(path).is_ok_and(|place| !place.exists()));
    files.truncate(PER_COMMAND);
    if files.is_empty() {
        return Vec::new();
    }
    let paths = files.iter().filter_map(|(_, path)| git.tree_path(path));
    let output =
        git.text_offline(LOG.split(' ').map(str::to_owned).chain(paths), "").unwrap_or_default();
    let once_had: HashSet<_> = output.split('\0').map(|path| git.project_path(path)).collect();
    files.retain(|(_, path)| once_had.contains(path));
    warnings_of(&files)
}
