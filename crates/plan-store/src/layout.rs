//! Where a project's files are, and which paths belong to it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use plan_core::internal::{Config, Root};
use plan_core::{Error, ErrorCode, Result, limits};

use crate::contents::Contents;
use crate::error::{Describe, if_present};
use crate::overlay::{self, Overlays};
use crate::portable::real_path;

/// In [`Layout::state_holder`]. It ignores itself, so it never shows in `git status`.
pub(crate) const STATE: &str = ".plangraph";

/// Why a pipe or a device is not read. Opening a pipe would wait for a writer for ever.
pub(crate) const NOT_REGULAR: &str = "it is not a regular file";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Layout {
    /// Canonical.
    pub root: PathBuf,
    pub config: Config,
    /// The real place of the plan folder, which the user may have linked in from outside the root.
    dir: PathBuf,
    /// Whether the caller stands in a repository of the plan's own, and so means its revisions.
    pub is_inside: bool,
    /// The unsaved texts that this call reads.
    pub overlays: Overlays,
}

impl Layout {
    /// Reads the configuration in `root`. `dir`, a path from there, wins over what that says.
    pub(crate) fn read(root: &Path, dir: Option<&str>) -> Result<Self> {
        Self::read_with(root, dir, Overlays::default())
    }

    /// The same, as it would be if `overlays` were saved.
    pub(crate) fn read_with(root: &Path, dir: Option<&str>, overlays: Overlays) -> Result<Self> {
        let config = Config::load(&Disk { root, overlays: &overlays }, dir)?;
        let dir = resolve(&root.join(config.dir()));
        Ok(Self { dir, root: root.to_owned(), config, is_inside: false, overlays })
    }

    /// The layout that the project at `root` would have with this text in its `plan.toml`.
    pub(crate) fn with_settings(root: &Path, settings: &str) -> Result<Self> {
        let overlays = [(Config::FILE.to_owned(), settings.as_bytes().into())];
        let layout = Self::read_with(root, None, Overlays::new(overlays.into()))?;
        Ok(Self { overlays: Overlays::default(), ..layout })
    }

    /// As much of the settings as can be read. In the middle of a merge, they may be in conflict too.
    pub(crate) fn settings_for_merging(root: &Path) -> Config {
        let layout = Self::read(root, None).or_else(|_| Self::with_settings(root, ""));
        layout.map(|layout| layout.config).unwrap_or_default()
    }

    pub(crate) fn dir(&self) -> &Path {
        &self.dir
    }

    /// The folder that has our own hidden one in it: the plan folder, or else the root. Another tool
    /// could take anything in its folder for a spec or a task.
    pub(crate) fn state_holder(&self) -> &Path {
        if self.config.has_plan_folder() { &self.dir } else { &self.root }
    }

    /// Where the lock and the journal are.
    pub(crate) fn state(&self) -> PathBuf {
        self.state_holder().join(STATE)
    }

    /// The real places of the folders whose files are read, the plan folder first.
    pub(crate) fn real_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.config.folders().map(|folder| resolve(&self.root.join(folder)))
    }

    /// Whether a canonical path is part of the project.
    pub(crate) fn holds(&self, real: &Path) -> bool {
        real.starts_with(&self.root) || real.starts_with(&self.dir)
    }

    /// The real place of a path from the root, unless that is outside the project.
    pub(crate) fn place(&self, path: &str) -> Result<PathBuf> {
        let real = resolve(&self.root.join(path));
        if !self.holds(&real) || path.split(['/', '\\']).any(|part| part == "..") {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{path} leads out of the project"),
            ));
        }
        Ok(real)
    }
}

/// A project root on disk.
struct Disk<'a> {
    root: &'a Path,
    overlays: &'a Overlays,
}

impl Root for Disk<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if let Some(unsaved) = self.overlays.get(path) {
            return Ok(Some(unsaved.to_vec()));
        }
        let path = self.root.join(path);
        if_present(read(&path)).or_cannot("read", &path)
    }

    fn has_folder(&self, path: &str) -> bool {
        let folder = self.root.join(path);
        let mut unsaved = overlay::within(self.overlays, path).map(|(_, rest)| rest);
        if path == Config::USUAL_DIR {
            // Only plans there take a project away from the other tool whose folder it has.
            return Contents::of(&folder) == Contents::Plans || unsaved.any(Contents::shows_a_plan);
        }
        folder.is_dir() || unsaved.next().is_some()
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let names = entries.filter(|entry| entry.path().is_file()).map(|entry| entry.file_name());
        let mut files: Vec<_> =
            names.filter_map(|name| Some(format!("{folder}/{}", name.to_str()?))).collect();
        let unsaved =
            overlay::within(self.overlays, folder).filter(|(_, rest)| !rest.contains('/'));
        files.extend(unsaved.map(|(path, _)| path.to_owned()));
        files.sort();
        files.dedup();
        files
    }
}

/// An absolute path with its links followed, as far as it exists.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let real = path.ancestors().find_map(|known| {
        let rest = path.strip_prefix(known).ok()?;
        let real = real_path(known).ok()?;
        Some(real.components().chain(rest.components()).collect())
    });
    real.unwrap_or_else(|| path.to_owned())
}

/// Reads a regular file, and no more of it than it takes to see that it is over the limit.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other(NOT_REGULAR));
    }
    read_open(File::open(path)?, metadata.len())
}

/// The same for a file that is open already, and is expected to have `size` bytes.
pub(crate) fn read_open(file: File, size: u64) -> io::Result<Vec<u8>> {
    let most = limits::FILE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(size.min(most) as usize);
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A relative path with `/` between its parts, if it is Unicode.
pub(crate) fn portable(path: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// `rest` within `folder`. Either may be empty, which is the folder that paths start from.
pub(crate) fn join(folder: &str, rest: &str) -> String {
    let separator = if folder.is_empty() || rest.is_empty() { "" } else { "/" };
    format!("{folder}{separator}{rest}")
}

/// `path` from `folder`, if it is that folder or lies within it.
pub(crate) fn relative<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
