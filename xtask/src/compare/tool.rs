//! A program to time, and its own copy of the plan.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::measure::{median, quietly, with_output};
use crate::shell::{command, run, target};

pub(super) struct Tool {
    pub program: PathBuf,
    /// The arguments that come before those of each call.
    prefix: &'static [&'static str],
    pub root: PathBuf,
    /// It stays empty of the user's settings and keys.
    home: TempDir,
}

impl Tool {
    pub(super) fn new(
        program: &Path,
        prefix: &'static [&'static str],
        root: &Path,
    ) -> Result<Self> {
        let program = std::path::absolute(program)?;
        Ok(Self { program, prefix, root: root.to_owned(), home: tempfile::tempdir()? })
    }

    /// The program, to run in its root. It inherits nothing but `PATH`.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.home.path()).env("DO_NOT_TRACK", "1");
        command.args(self.prefix).current_dir(&self.root);
        command
    }

    /// Makes its root a repository, with everything in one commit.
    pub(super) fn commit(&self) -> Result<()> {
        ["init -q --initial-branch main", "add .", "commit -qm Plan"]
            .into_iter()
            .try_for_each(|args| self.git(args))
    }

    /// Runs git in its root. `args` is split at spaces.
    pub(super) fn git(&self, args: &str) -> Result<()> {
        let identity = "-c user.name=Test -c user.email=test@example.com";
        quietly(command(&format!("git {identity} {args}")).current_dir(&self.root))
    }

    /// Exit code 1 is a finding here, and the work was done all the same.
    pub(super) fn time(&self, runs: usize, args: &[&str]) -> Result<f64> {
        median(runs, || Ok(()), || with_output(self.command().args(args)))
    }
}

/// Installs one version of the npm packages that bring `program`, once, and gives their folder.
pub(super) fn install(program: &str, version: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = target().join(format!("{program}-{version}"));
    if !folder.join("node_modules/.bin").join(program).exists() {
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("package.json"), "{}")?;
        let packages = packages.iter().map(|name| format!("{name}@{version}"));
        run(command("npm install --loglevel=error").args(packages).current_dir(&folder))?;
    }
    Ok(folder)
}
