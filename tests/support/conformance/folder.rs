//! A case's files on disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::{EPOCH, Files};

/// Writes `files` to a new folder, and with `git` commits them on `main`.
pub fn write_project(files: &Files, git: bool) -> Result<TempDir> {
    let project = TempDir::new()?;
    for (path, text) in files {
        let path = project.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(project.path()))?;
        fs::write(path, text)?;
    }
    let commands = [
        "init --quiet --initial-branch=main",
        "add --all",
        "commit --quiet -m Start",
        "remote add itself .",
    ];
    for args in commands.into_iter().filter(|_| git) {
        let mut git = Command::new("git");
        git.args(args.split(' ')).current_dir(project.path());
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.com");
            git.env(format!("GIT_{role}_DATE"), format!("{EPOCH} +0000"));
        }
        ensure!(git.status()?.success(), "git {args} failed");
    }
    Ok(project)
}

/// The files under `root`, apart from git's own.
pub fn files_under(root: &Path) -> Result<Files> {
    let mut files = Files::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(dir) = pending.pop() {
        for entry in fs::read_dir(root.join(&dir))? {
            let entry = entry?;
            let path = dir.join(entry.file_name());
            if entry.file_type()?.is_file() {
                let text = String::from_utf8_lossy(&fs::read(entry.path())?).into_owned();
                files.insert(path.to_string_lossy().replace('\\', "/"), text);
            } else if entry.file_name() != ".git" {
                pending.push(path);
            }
        }
    }
    Ok(files)
}
