//! The worktrees and clones of a sandbox's repository.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::{Run, Sandbox};

/// A folder in which `plan` and git run as they do in the sandbox's own.
pub struct Tree<'a> {
    sandbox: &'a Sandbox,
    /// Its top.
    pub root: PathBuf,
}

impl<'a> Tree<'a> {
    /// The sandbox's own folder, as it is.
    pub fn of(sandbox: &'a Sandbox) -> Self {
        Self { sandbox, root: sandbox.root().to_owned() }
    }

    /// The sandbox's own folder, made a repository with one commit on `main`.
    pub fn init(sandbox: &'a Sandbox) -> Self {
        let main = Self::of(sandbox);
        main.git(&["init", "--initial-branch", "main"]);
        main.commit();
        main
    }

    /// A new worktree beside this one, on a new branch of the same name.
    pub fn worktree(&self, name: &str) -> Self {
        self.git(&["worktree", "add", "-b", name, &format!("../{name}")]);
        self.beside(name)
    }

    /// A new clone beside this one.
    pub fn cloned(&self, name: &str) -> Self {
        self.git(&["clone", ".", &format!("../{name}")]);
        self.beside(name)
    }

    /// The folder of this name beside this one.
    pub fn beside(&self, name: &str) -> Self {
        Self { sandbox: self.sandbox, root: self.root.with_file_name(name) }
    }

    /// `plan` with these arguments and `--format json`, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sandbox.command(args);
        command.args(["--format", "json"]).current_dir(&self.root);
        command
    }

    /// Runs `plan` with `--format json`.
    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// The same, where it must succeed.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(args).exits(0).json()
    }

    /// Runs git, which must succeed, and gives what it printed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.sandbox.git(&[&["-C", self.root.to_str().unwrap()], args].concat())
    }

    /// Runs git, which may fail, and says whether it did not.
    pub fn git_succeeds(&self, args: &[&str]) -> bool {
        let mut git = self.sandbox.program("git");
        git.current_dir(&self.root).args(args).output().unwrap().status.success()
    }

    /// Commits everything.
    #[track_caller]
    pub fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Work"]);
    }

    /// Writes a file, and makes its folders.
    pub fn write(&self, path: &str, content: &str) {
        self.sandbox.write(self.root.join(path).to_str().unwrap(), content);
    }

    /// Reads a file.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }
}
