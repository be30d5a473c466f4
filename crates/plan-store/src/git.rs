//! The git working tree around a project, and running git there.

use std::ffi::OsStr;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use plan_core::{Error, ErrorCode, Result};

use crate::error::Describe;

#[derive(Debug, Clone)]
pub(crate) struct Git {
    /// The top of the working tree.
    pub top: PathBuf,
    /// The project root. Commands run here, so their paths are those of the project.
    root: PathBuf,
}

impl Git {
    /// Finds the working tree without starting a process.
    pub(crate) fn around(root: &Path) -> Option<Self> {
        let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
        Some(Self { top: top.to_owned(), root: root.to_owned() })
    }

    /// The same, for what cannot be done without one.
    pub(crate) fn required(root: &Path) -> Result<Self> {
        let message = || format!("{} is not in a git repository", root.display());
        Self::around(root).ok_or_else(|| Error::new(ErrorCode::InvalidInput, message()))
    }

    /// A folder of the project, as git takes it.
    pub(crate) fn pathspec(folder: &str) -> &str {
        if folder.is_empty() { "." } else { folder }
    }

    /// A path from the top of the working tree as one from the project root, if it lies there.
    pub(crate) fn in_project<'a>(&self, path: &'a str) -> Option<&'a str> {
        Path::new(path).strip_prefix(self.root.strip_prefix(&self.top).ok()?).ok()?.to_str()
    }

    /// Whether a mode is that of a file, and not of a link or a submodule.
    pub(crate) fn is_file(mode: &str) -> bool {
        mode.starts_with("100")
    }

    /// The error for a file whose content a partial clone has not fetched.
    pub(crate) fn lacks(path: &str) -> Error {
        Error::new(ErrorCode::Io, format!("this clone lacks a version of {path}"))
            .with_hint("if it is a partial clone, run `git fetch --refetch --no-filter`")
    }

    /// A git command that takes no optional lock, since reading writes nothing.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).stdin(Stdio::null());
        // A hook has this set, and git would then take the project root for the top of the tree.
        command.env_remove("GIT_DIR");
        command.args(["--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false"]);
        command
    }

    /// What git prints, or its complaint as an error.
    pub(crate) fn run<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
    ) -> Result<Vec<u8>> {
        self.printed(self.command().args(args).output())
    }

    /// The same, with `input` on its stdin.
    pub(crate) fn run_with<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
        input: &str,
    ) -> Result<Vec<u8>> {
        // From a pipe, git could wait for us to read while we wait for it to.
        let run = || {
            let mut file = tempfile::tempfile()?;
            file.write_all(input.as_bytes())?;
            file.rewind()?;
            self.command().args(args).stdin(file).output()
        };
        self.printed(run())
    }

    fn printed(&self, output: io::Result<Output>) -> Result<Vec<u8>> {
        let output = output.or_cannot("run git in", &self.root)?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(ErrorCode::Io, format!("git failed: {}", complaint.trim())));
        }
        Ok(output.stdout)
    }
}
