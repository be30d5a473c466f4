//! The commits that touched the plan, and the files in each, from one `git log`.

use std::collections::BTreeSet;

use plan_core::{Result, Workspace};

use crate::git::raw::{self, File};
use crate::git::{Git, moves};
use crate::layout::relative;

/// Moves of files are found by id, not by git.
const LOG: &str = "log --ignore-missing HEAD --date-order \
    --format=%x01%H%x00%P%x00%at%x00%aI%x00%aN%x00%aE%x00%s";
const FIELDS: usize = 7;

/// How many moves of the whole plan folder are followed.
const MOVES: usize = 8;

#[derive(Debug)]
pub(super) struct Commit {
    pub hash: String,
    pub parents: Vec<String>,
    /// In seconds since 1970.
    pub time: i64,
    pub date: String,
    pub author: String,
    pub email: String,
    pub subject: String,
    /// With paths from the project root. Empty for a merge, as is `after`.
    pub before: Vec<File>,
    pub after: Vec<File>,
}

/// Newest first, and never a commit after its parent.
pub(super) fn commits(git: &Git, plan: &Workspace) -> Result<Vec<Commit>> {
    let config = plan.config();
    let mut folders = BTreeSet::from_iter(git.folders.iter().cloned());
    folders.extend(moves::uncommitted(git, plan)?);
    let mut commits = log(git, &folders)?;
    for _ in 0..MOVES {
        let is_in_dir =
            |file: &File| file.path.starts_with(config.dir()) || !config.reads(&file.path);
        let Some(first) = commits.iter().rfind(|commit| commit.after.iter().any(is_in_dir)) else {
            break;
        };
        let known = folders.len();
        folders.extend(moved_from(git, first, &folders)?);
        if folders.len() == known {
            break;
        }
        commits = log(git, &folders)?;
    }
    Ok(commits)
}

fn log(git: &Git, folders: &BTreeSet<String>) -> Result<Vec<Commit>> {
    let folders = folders.iter().map(|folder| Git::pathspec(folder));
    let output = git.text(LOG.split(' ').chain(raw::OPTIONS).chain(["--"]).chain(folders))?;
    let in_project = |files: Vec<File>| {
        files.into_iter().map(|file| File { path: git.project_path(&file.path), ..file }).collect()
    };
    let commit = |raw: raw::Commit| {
        let fields: [String; FIELDS] = raw.fields.try_into().ok()?;
        let [hash, parents, time, date, author, email, subject] = fields;
        Some(Commit {
            hash,
            parents: parents.split_whitespace().map(str::to_owned).collect(),
            time: time.parse().unwrap_or_default(),
            date,
            author,
            email,
            subject,
            before: in_project(raw.before),
            after: in_project(raw.after),
        })
    };
    Ok(raw::commits(&output, FIELDS).into_iter().filter_map(commit).collect())
}

/// The folders outside the `known` ones from which `commit` took files of the plan, as tree paths.
fn moved_from(git: &Git, commit: &Commit, known: &BTreeSet<String>) -> Result<Vec<String>> {
    const RENAMES: &str = "diff-tree -r -z -M -l1000 --diff-filter=R --name-status --no-commit-id";
    let output = git.text(RENAMES.split(' ').chain([&*commit.hash]))?;
    let fields: Vec<_> = output.split('\0').collect();
    let arrived: BTreeSet<_> = commit.after.iter().map(|file| &*file.path).collect();
    let mut sources = Vec::new();
    for [_, from, to] in fields.as_chunks().0 {
        let is_known = known.iter().any(|folder| relative(from, folder).is_some());
        if !is_known && arrived.contains(&*git.project_path(to)) {
            // For a file from the project root, its folder would be the whole project.
            let folder = from.rsplit_once('/').map(|(folder, _)| folder);
            let folder = folder.filter(|folder| !git.project_path(folder).is_empty());
            sources.push(folder.unwrap_or(from).to_owned());
        }
    }
    Ok(sources)
}
