//! The files of a working tree that have changed since a revision.

use std::collections::BTreeSet;
use std::path::Path;

use plan_core::{Error, ErrorCode, Result};

use crate::git::Git;

/// Committed, staged, unstaged and untracked changes, by path from `root`, or `None` outside git.
///
/// The whole working tree counts, since the code may lie beside the project root and not under it.
pub(crate) fn since(root: &Path, base: Option<&str>) -> Result<Option<Vec<String>>> {
    let Some(git) = Git::around(root) else {
        return base.map_or(Ok(None), |base| Err(no_revision(base)));
    };
    let status =
        git.run(["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames"])?;
    // Each record starts with two letters and a space.
    let mut changed: BTreeSet<_> =
        records(&status).filter_map(|r| Some(r.get(3..)?.to_owned())).collect();
    if let Some(base) = base {
        let tree =
            git.run(["rev-parse", "--verify", "--end-of-options", &format!("{base}^{{tree}}")]);
        let tree = String::from_utf8_lossy(&tree.map_err(|_| no_revision(base))?).trim().to_owned();
        changed.extend(records(&git.run([
            "diff-tree",
            "-r",
            "-z",
            "--name-only",
            &tree,
            "HEAD",
        ])?));
    }
    Ok(Some(changed.iter().map(|path| git.project_path(path)).collect()))
}

fn records(output: &[u8]) -> impl Iterator<Item = String> {
    let records = output.split(|&byte| byte == 0).filter(|record| !record.is_empty());
    records.map(|record| String::from_utf8_lossy(record).into_owned())
}

fn no_revision(base: &str) -> Error {
    Error::new(ErrorCode::InvalidInput, format!("`{base}` is not a git revision here"))
}
