//! A throwaway project, and `plan` and git run there with a cleared environment.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// Noon on 2026-03-02, which is "today" for every program that a sandbox runs.
const NOW: &str = "1772452800";

/// Without these, a program on Windows has no network, no temporary folder and no batch files.
const WINDOWS_NEEDS: [&str; 6] = ["ComSpec", "PATHEXT", "SystemDrive", "SystemRoot", "TEMP", "TMP"];

/// A project in a temporary folder, beside an empty home.
pub struct Sandbox {
    folder: tempfile::TempDir,
    root: PathBuf,
}

/// What a program did.
#[derive(Debug)]
pub struct Run {
    /// Its exit code, or -1 if a signal ended it.
    pub code: i32,
    /// What it printed.
    pub stdout: String,
    /// What it complained of.
    pub stderr: String,
}

impl Sandbox {
    /// A project with these files, by path from its root.
    pub fn new<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Self {
        let sandbox = Self::empty();
        files.iter().for_each(|(path, content)| sandbox.write(path, content));
        sandbox
    }

    /// A folder with nothing in it.
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = crate::real_path(folder.path()).unwrap().join("project");
        [root.clone(), folder.path().join("home")]
            .iter()
            .for_each(|path| fs::create_dir(path).unwrap());
        Self { folder, root }
    }

    /// A writable copy of a folder, with the hidden folders that plans are kept in.
    pub fn copy_of(original: &Path) -> Self {
        let sandbox = Self::empty();
        files(original).iter().for_each(|(path, content)| sandbox.write(path, content));
        for hidden in [".kiro", ".specify"].into_iter().filter(|name| original.join(name).is_dir())
        {
            for (path, content) in files(&original.join(hidden)) {
                sandbox.write(&format!("{hidden}/{path}"), content);
            }
        }
        sandbox
    }

    /// The project root. Its parent is free for worktrees and clones.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Writes a file, and makes its folders.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Reads a file.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Every file that is not hidden, with its bytes.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files(&self.root)
    }

    /// Any program, to run in the root. It inherits only what its system needs, and `PATH` with
    /// `plan` put first there.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        self.isolated(Command::new(program))
    }

    fn isolated(&self, mut command: Command) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let ours = crate::plan_binary().parent().map(Path::to_owned);
        let path = std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited)))
            .unwrap();
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear().env("PATH", path);
        command.env("HOME", self.folder.path().join("home")).env("SOURCE_DATE_EPOCH", NOW);
        if cfg!(windows) {
            command.env("USERPROFILE", self.folder.path().join("home"));
            for name in WINDOWS_NEEDS {
                command.envs(std::env::var_os(name).map(|value| (name, value)));
            }
        }
        command.env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "Test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        command
    }

    /// `plan` with these arguments, not yet started.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.isolated(crate::target_program(crate::plan_binary()));
        command.args(args);
        command
    }

    /// Runs `plan`.
    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    /// Runs `plan`, which must succeed, with `--format json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.run(&[args, &["--format", "json"]].concat()).exits(0).json()
    }

    /// Runs git, which must succeed, and gives what it printed.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        Run::from(self.program("git").args(args).output().unwrap()).exits(0).stdout
    }

    /// Commits every change.
    #[track_caller]
    pub fn commit(&self, message: &str) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message", message]);
    }
}

impl Run {
    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// The result, or else the error, as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        let text = if self.stdout.is_empty() { &self.stderr } else { &self.stdout };
        serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}"))
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

fn files(top: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut found, mut todo) = (BTreeMap::new(), vec![top.to_owned()]);
    while let Some(folder) = todo.pop() {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (path, kind) = (entry.path(), entry.file_type().unwrap());
            if entry.file_name().to_string_lossy().starts_with('.') {
                continue;
            } else if kind.is_dir() {
                todo.push(path);
            } else if kind.is_file() {
                found.insert(
                    crate::shown_path(path.strip_prefix(top).unwrap()),
                    fs::read(&path).unwrap(),
                );
            }
        }
    }
    found
}
