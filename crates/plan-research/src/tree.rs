//! The files of a working tree, and a fingerprint that shows which of them changed.
//!
//! Git itself lists the files. A walk that only reads ignore rules would miss a tracked file that
//! matches one, and so would miss a change to it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

/// These are passed over outside git, where there are no ignore rules to go by.
const BUILD_FOLDERS: &[&str] = &[".git", ".venv", "__pycache__", "node_modules", "target"];
/// Larger files are compared by size and time.
const MAX_HASHED: u64 = 4 << 20;

/// Lists the files below `root` that git does not ignore, relative to `root` and sorted.
pub(crate) fn files(root: &Path) -> Vec<PathBuf> {
    let mut files = BTreeSet::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        let full = root.join(&folder);
        for path in git_files(&full).unwrap_or_else(|| walk(&full)) {
            let Ok(entry) = fs::symlink_metadata(full.join(&path)) else { continue };
            if !entry.is_dir() {
                files.insert(folder.join(path));
            } else if path.file_name().is_some() {
                // Git lists a submodule or a nested repository as one entry.
                folders.push(folder.join(path));
            }
        }
    }
    files.into_iter().collect()
}

/// Gives `None` if git fails or lists nothing, as it does for a folder that a repository above ignores.
fn git_files(folder: &Path) -> Option<Vec<PathBuf>> {
    let mut git = Command::new("git");
    plan_store::internal::shield_git(&mut git);
    // A hook has these set, and they would point git at other files than those of `folder`.
    for name in ["GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
        git.env_remove(name);
    }
    git.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others"]);
    let output = git.arg("--exclude-standard").current_dir(folder).output().ok()?;
    if !output.status.success() || output.stdout.is_empty() {
        return None;
    }
    let names = output.stdout.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    Some(names.map(to_path).collect())
}

fn to_path(name: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(name).into_owned().into();
}

fn walk(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    let entries =
        entries.filter_entry(|entry| !BUILD_FOLDERS.iter().any(|name| entry.file_name() == *name));
    let files = entries.flatten().filter(|entry| !entry.file_type().is_dir());
    files.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned())).collect()
}

/// A relative path as the rest of the product writes it.
pub(crate) fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// The state of every file at one moment.
pub(crate) struct Fingerprint(BTreeMap<PathBuf, (fs::Permissions, Content)>);

#[derive(PartialEq)]
enum Content {
    Hash(u64),
    Link(PathBuf),
    Unread(u64, Option<SystemTime>),
}

impl Fingerprint {
    pub(crate) fn take(root: &Path) -> Self {
        let state = |path: PathBuf| {
            let full = root.join(&path);
            let entry = fs::symlink_metadata(&full).ok()?;
            let content = if entry.is_file() && entry.len() <= MAX_HASHED {
                fs::read(&full).ok().map(|bytes| Content::Hash(xxh3_64(&bytes)))
            } else {
                fs::read_link(&full).ok().map(Content::Link)
            };
            let content = content.unwrap_or(Content::Unread(entry.len(), entry.modified().ok()));
            Some((path, (entry.permissions(), content)))
        };
        Fingerprint(files(root).into_iter().filter_map(state).collect())
    }

    /// The files added, changed or removed between `self` and `later`.
    pub(crate) fn changes(&self, later: &Fingerprint) -> Vec<String> {
        let paths: BTreeSet<_> = self.0.keys().chain(later.0.keys()).collect();
        let changed = paths.into_iter().filter(|&path| self.0.get(path) != later.0.get(path));
        changed.map(|path| slashed(path)).collect()
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn write(root: &Path, files: &[(&str, &str)]) {
        for (path, text) in files {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        }
    }

    fn git_init(folder: &Path) {
        assert!(Command::new("git").args(["init", "-q"]).arg(folder).status().unwrap().success());
    }

    #[test]
    fn added_edited_and_removed_files_are_named_with_or_without_git() {
        for git in [true, false] {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            write(
                root,
                &[(".gitignore", "target"), ("same", "1"), ("gone", "1"), ("lib/edited", "1")],
            );
            if git {
                git_init(root);
                git_init(&root.join("lib"));
            }
            let before = Fingerprint::take(root);
            write(
                root,
                &[("same", "1"), ("lib/edited", "2"), ("src/né w", ""), ("target/out", "")],
            );
            fs::remove_file(root.join("gone")).unwrap();
            assert_eq!(
                before.changes(&Fingerprint::take(root)),
                ["gone", "lib/edited", "src/né w"]
            );
        }
    }

    #[test]
    fn a_tracked_file_counts_though_an_ignore_rule_matches_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        write(root, &[(".gitignore", "*.lock"), ("tracked.lock", "1"), ("ignored.lock", "1")]);
        git_init(root);
        let mut add = Command::new("git");
        add.args(["add", "--force", "tracked.lock"]).current_dir(root);
        assert!(add.status().unwrap().success());
        let before = Fingerprint::take(root);
        write(root, &[("tracked.lock", "2"), ("ignored.lock", "2")]);
        assert_eq!(before.changes(&Fingerprint::take(root)), ["tracked.lock"]);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_pipes_are_not_followed_and_a_new_mode_is_a_change() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        write(root, &[("script", "")]);
        symlink(".", root.join("loop")).unwrap();
        assert!(Command::new("mkfifo").arg(root.join("pipe")).status().unwrap().success());
        let before = Fingerprint::take(root);
        fs::set_permissions(root.join("script"), PermissionsExt::from_mode(0o755)).unwrap();
        assert_eq!(before.changes(&Fingerprint::take(root)), ["script"]);
    }
}
