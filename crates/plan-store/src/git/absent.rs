//! The plan's files that git knows, but has not checked out.

use std::collections::BTreeSet;
use std::fs;

use plan_core::{Error, ErrorCode, Result};

use super::Git;
use crate::layout::{Layout, relative};
use crate::walk::{Entry, is_scanned};

const SPARSE: &str = "this sparse checkout leaves it out";
const SUBMODULE: &str = "its submodule is not checked out; run `git submodule update --init`";

/// What a scan is to report as skipped. Git runs only in a sparse checkout.
pub(crate) fn entries(layout: &Layout) -> Vec<Entry> {
    let mut entries = Vec::new();
    for git in Git::all(layout) {
        let mut skip = |path, reason: &str| entries.push((path, Err(reason.to_owned())));
        for folder in empty_submodules(&git) {
            skip(folder, SUBMODULE);
        }
        // A repository that git refuses to open does not keep the plan from being read.
        for path in left_out(&git, layout).unwrap_or_default() {
            skip(path, SPARSE);
        }
    }
    entries
}

/// Refuses to change `id` everywhere if a file that is not checked out has it.
pub(crate) fn check_none_has(layout: &Layout, id: &str) -> Result<()> {
    for git in Git::all(layout) {
        // A repository that git refuses to open is reported by the search for ids.
        let absent = left_out(&git, layout).unwrap_or_default();
        if absent.is_empty() {
            continue;
        }
        let found = git.grep(["--cached", "-w", "-e", id].into_iter().chain(git.pathspecs()))?;
        let mut paths = found.split('\0').map(|path| git.project_path(path));
        if let Some(path) = paths.find(|path| absent.contains(path)) {
            let message = format!("{path} has {id} in it, but {SPARSE}");
            return Err(Error::new(ErrorCode::UnsafeEdit, message)
                .with_hint("check the whole plan out first, with `git sparse-checkout add`"));
        }
    }
    Ok(())
}

fn left_out(git: &Git, layout: &Layout) -> Result<BTreeSet<String>> {
    if !git.checkout.may_be_sparse() {
        return Ok(BTreeSet::new());
    }
    let listing = git.text(["ls-files", "-t", "-z"].into_iter().chain(git.pathspecs()))?;
    let skipped = listing.split('\0').filter_map(|line| line.strip_prefix("S "));
    let paths = skipped.map(|path| git.project_path(path));
    Ok(paths
        .filter(|path| is_scanned(&layout.config, path) && !layout.root.join(path).exists())
        .collect())
}

/// The project's folders that lie in a submodule of `git` which is still an empty folder.
fn empty_submodules(git: &Git) -> Vec<String> {
    let top = &git.checkout.top;
    let modules = crate::layout::read(&top.join(".gitmodules")).unwrap_or_default();
    let modules = String::from_utf8_lossy(&modules);
    let settings = modules.lines().filter_map(|line| line.split_once('='));
    let paths = settings.filter(|(key, _)| key.trim() == "path").map(|(_, path)| path.trim());
    let is_empty = |path: &str| {
        // Taking the plan's lock leaves a hidden folder there.
        let is_hidden = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
        fs::read_dir(top.join(path)).is_ok_and(|entries| entries.flatten().all(is_hidden))
    };
    let mut found = Vec::new();
    for module in paths {
        let within = git.folders.iter().filter(|folder| relative(folder, module).is_some());
        found.extend(within.filter(|_| is_empty(module)).map(|folder| git.project_path(folder)));
    }
    found
}
