//! The git working tree around a project, and running git there.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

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

    /// A git command that takes no optional lock, since reading writes nothing.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).stdin(Stdio::null());
        command.args(["--no-optional-locks", "--literal-pathspecs", "-c", "core.quotePath=false"]);
        command
    }

    /// What git prints, or its complaint as an error.
    pub(crate) fn run<S: AsRef<OsStr>>(
        &self,
        args: impl IntoIterator<Item = S>,
    ) -> Result<Vec<u8>> {
        let output = self.command().args(args).output().or_cannot("run git in", &self.root)?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(Error::new(ErrorCode::Io, format!("git failed: {}", complaint.trim())));
        }
        Ok(output.stdout)
    }
}
