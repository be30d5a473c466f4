//! The commits that touched the plan, and the files in each, from one `git log`.

use std::collections::BTreeSet;

use plan_core::Result;
use plan_core::internal::Config;

use crate::git::Git;

/// No setting of the user's may change what this prints. Moves are found by id, not by git.
const LOG: &str = "log --ignore-missing HEAD --date-order --root --raw -z --no-abbrev --no-renames \
    --no-follow --relative --no-show-signature --no-color --encoding=UTF-8 \
    --format=%x01%H%x00%P%x00%at%x00%aI%x00%aN%x00%aE%x00%s --";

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
    /// Empty for a merge, as is `after`.
    pub before: Vec<File>,
    pub after: Vec<File>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct File {
    pub path: String,
    pub blob: String,
}

/// Newest first, and never a commit after its parent.
pub(super) fn commits(git: &Git, config: &Config) -> Result<Vec<Commit>> {
    let mut folders: BTreeSet<_> = config.folders().map(str::to_owned).collect();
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
    let output =
        git.run(LOG.split(' ').chain(folders.iter().map(|folder| Git::pathspec(folder))))?;
    let output = String::from_utf8_lossy(&output);
    let mut fields = output.split('\0');
    let mut commits = Vec::new();
    while let Some(field) = fields.next().map(str::trim_start) {
        let mut next = || fields.next().unwrap_or_default().to_owned();
        if let Some(hash) = field.strip_prefix('\u{1}') {
            let parents = next().split_whitespace().map(str::to_owned).collect();
            let time = next().parse().unwrap_or_default();
            let (date, author, email, subject) = (next(), next(), next(), next());
            commits.push(Commit {
                hash: hash.to_owned(),
                parents,
                time,
                date,
                author,
                email,
                subject,
                before: Vec::new(),
                after: Vec::new(),
            });
        } else if let Some((raw, commit)) = field.strip_prefix(':').zip(commits.last_mut()) {
            let (path, words) = (next(), raw.split(' ').collect::<Vec<_>>());
            let [old_mode, new_mode, old, new, _] = words[..] else { continue };
            let file = |mode: &str, blob: &str| {
                (Git::is_file(mode) && is_markdown(&path))
                    .then(|| File { path: path.clone(), blob: blob.to_owned() })
            };
            commit.before.extend(file(old_mode, old));
            commit.after.extend(file(new_mode, new));
        }
    }
    Ok(commits)
}

pub(super) fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// The folders outside the `known` ones from which `commit` took files of the plan.
fn moved_from(git: &Git, commit: &Commit, known: &BTreeSet<String>) -> Result<Vec<String>> {
    let renames = [
        "diff-tree",
        "-r",
        "-z",
        "-M",
        "--diff-filter=R",
        "--name-status",
        "--no-commit-id",
        "--relative",
    ];
    let output = git.run(renames.into_iter().chain([&*commit.hash]))?;
    let output = String::from_utf8_lossy(&output);
    let fields: Vec<_> = output.split('\0').collect();
    let arrived: BTreeSet<_> = commit.after.iter().map(|file| &*file.path).collect();
    let is_known =
        |path: &str| known.iter().any(|folder| std::path::Path::new(path).starts_with(folder));
    let sources =
        fields.as_chunks().0.iter().filter(|[_, from, to]| arrived.contains(to) && !is_known(from));
    // For a file from the root, its folder would be the whole project.
    Ok(sources
        .map(|[_, from, _]| from.rsplit_once('/').map_or(*from, |(folder, _)| folder).to_owned())
        .collect())
}
