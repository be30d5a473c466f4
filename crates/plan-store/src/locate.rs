//! Finds the project root.

use std::fs;
use std::path::{Path, PathBuf};

use plan_core::internal::Config;
use plan_core::{Error, ErrorCode, Result};

use crate::error::Describe;
use crate::layout::{self, Layout};

/// The usual folders within a plan folder.
pub(crate) const SUBFOLDERS: [&str; 5] = ["specs", "work", "bugs", "decisions", "milestones"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub root: PathBuf,
    /// The plan folder from the root, when the caller named it.
    pub dir: Option<String>,
}

/// The nearest project at or above `start`. The search ends at the top of a git working tree.
pub(crate) fn upward(start: &Path) -> Result<Location> {
    let start = absolute(start)?;
    let root = within_repository(&start).find(|folder| is_root(folder)).ok_or_else(|| {
        Error::new(
            ErrorCode::NoProject,
            format!("there is no plan folder in or above {}", start.display()),
        )
        .with_hint("start one with `plan init`, or name one with --dir")
    })?;
    Ok(Location { root: root.to_owned(), dir: None })
}

/// The project whose plan folder, or root, is `dir`. It need not exist yet.
pub(crate) fn at(dir: &Path) -> Result<Location> {
    let dir = absolute(dir)?;
    let has_subfolders = SUBFOLDERS.iter().any(|name| dir.join(name).is_dir());
    if dir.join(Config::FILES[0]).is_file() || !has_subfolders && is_root(&dir) {
        return Ok(Location { root: dir, dir: None });
    }
    let owns = |folder: &&Path| {
        let layout = Layout::read(folder, None);
        layout.is_ok_and(|layout| layout.config.folders().any(|own| folder.join(own) == dir))
    };
    if let Some(root) = within_repository(&dir).find(owns) {
        return Ok(Location { root: root.to_owned(), dir: None });
    }
    let root = dir.parent().unwrap_or(&dir);
    let name = dir.strip_prefix(root).ok().and_then(layout::portable).ok_or_else(|| {
        Error::new(ErrorCode::InvalidInput, format!("the name of {} is not Unicode", dir.display()))
    })?;
    Ok(Location { root: root.to_owned(), dir: Some(name) })
}

pub(crate) fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(layout::resolve(&std::path::absolute(path).or_cannot("find", path)?))
}

fn within_repository(start: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(start), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
}

fn is_root(folder: &Path) -> bool {
    // A configuration that cannot be read marks the root too, so that the user hears what is wrong.
    let Ok(layout) = Layout::read(folder, None) else { return true };
    let has_folder = layout.config.folders().any(|name| holds_plans(&folder.join(name)));
    has_folder || layout.config != Config::default() || folder.join(Config::FILES[0]).is_file()
}

/// Tells a plan folder, even an empty one, from a source folder that happens to be called `plan`.
fn holds_plans(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else { return false };
    let mut visible =
        entries.flatten().map(|entry| entry.path()).filter(|path| !is_hidden(path)).peekable();
    let is_plan = |path: PathBuf| match path.extension() {
        Some(extension) => extension.eq_ignore_ascii_case("md") || extension == "jsonl",
        None => path.is_dir(),
    };
    visible.peek().is_none() || visible.any(is_plan)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes `files` in a new folder, locates from `start` there, and gives `root:plan folder`.
    fn found(
        files: &[(&str, &str)],
        locate: fn(&Path) -> Result<Location>,
        start: &str,
    ) -> Option<String> {
        let top = tempfile::tempdir().unwrap();
        let top = fs::canonicalize(top.path()).unwrap();
        for (path, text) in [(".git/HEAD", "")].iter().chain(files) {
            fs::create_dir_all(top.join(path).parent().unwrap()).unwrap();
            fs::write(top.join(path), text).unwrap();
        }
        let Location { root, dir } = locate(&top.join(start)).ok()?;
        let layout = Layout::read(&root, dir.as_deref()).unwrap();
        Some(format!("{}:{}", root.strip_prefix(&top).unwrap().display(), layout.config.dir()))
    }

    #[test]
    fn the_nearest_project_above_wins() {
        let files = [
            ("plan/a.md", ""),
            ("src/plan/mod.rs", ""),
            ("sub/docs/plans/a.md", ""),
            ("other/.git", ""),
        ];
        assert_eq!(found(&files, upward, "src").unwrap(), ":plan");
        assert_eq!(found(&files, upward, "sub/docs").unwrap(), "sub:plan");
        assert_eq!(found(&files, upward, "other"), None);
        let refrakt = [("refrakt.config.json", r#"{"plan":{"dir":"a/b"}}"#), ("a/b/c.md", "")];
        assert_eq!(found(&refrakt, upward, "a/b").unwrap(), ":a/b");
    }

    #[test]
    fn a_named_folder_keeps_the_root_that_configures_it() {
        let files = [
            ("plan.toml", "dir = 'a/b'"),
            ("a/b/c.md", ""),
            ("x/y/c.md", ""),
            ("sub/plan/c.md", ""),
        ];
        assert_eq!(found(&files, at, "a/b").unwrap(), ":a/b");
        assert_eq!(found(&files, at, "").unwrap(), ":a/b");
        assert_eq!(found(&files, at, "x/y").unwrap(), "x:y");
        assert_eq!(found(&files, at, "sub").unwrap(), "sub:plan");
        assert_eq!(found(&files, at, "new/plan").unwrap(), "new:plan");
    }
}
