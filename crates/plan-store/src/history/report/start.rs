//! The plan as a branch had it when a period began.
//!
//! So work counts from the time that it was merged, whenever it was written.

use std::collections::{BTreeSet, HashMap, HashSet};

use plan_core::internal::Document;
use plan_core::{Result, Workspace};

use super::day_of;
use crate::drift::main_line::is_catching_up;
use crate::git::{Git, moves};
use crate::layout::{join, relative};
use crate::shared::Blobs;
use crate::walk::is_scanned;

#[derive(Default)]
pub(super) struct Start {
    /// The last commit before the period, or else the oldest of a shallow clone.
    commit: Option<String>,
    /// The day of that commit, if it is only the oldest.
    pub cut_on: Option<String>,
    /// The commits that the branch has gained since.
    pub later_commits: HashSet<String>,
}

struct Commit<'a> {
    /// When it was committed, which for a squash or a rebase is when it arrived.
    time: i64,
    parents: Vec<&'a str>,
    subject: &'a str,
}

impl Start {
    /// `since` is in seconds since 1970.
    pub(super) fn find(git: &Git, since: i64) -> Result<Self> {
        let log =
            git.text(["log", "--ignore-missing", "HEAD", "--format=%H %ct %P%x00%s", "--"])?;
        let commits: HashMap<_, _> = log.lines().filter_map(Commit::read).collect();
        let cuts = git.checkout.cuts();

        let mut start = Self::default();
        let mut next = log.split(' ').next();
        while let Some((&hash, commit)) = next.and_then(|hash| commits.get_key_value(hash)) {
            let is_before = commit.time < since;
            if is_before || cuts.iter().any(|cut| cut == hash) {
                start.commit = Some(hash.to_owned());
                start.cut_on = (!is_before).then(|| day_of(commit.time));
                break;
            }
            next = commit.predecessor();
        }
        let excluded = start.commit.iter().map(|commit| format!("^{commit}"));
        let command = ["rev-list", "--ignore-missing", "HEAD"].map(str::to_owned);
        let later = git.text(command.into_iter().chain(excluded).chain(["--".to_owned()]))?;
        start.later_commits = later.lines().map(str::to_owned).collect();
        Ok(start)
    }

    /// The plan's files then, each at the path that it would have now.
    pub(super) fn files(&self, git: &Git, plan: &Workspace) -> Result<Vec<Document>> {
        let Some(commit) = &self.commit else { return Ok(Vec::new()) };
        let config = plan.config();
        let mut blobs = Blobs::new(git, config);
        let mut files = Vec::new();
        let mut seen = HashSet::new();
        for folder in &git.folders {
            let place = place_at(git, plan, commit, folder)?;
            let listing = git.text(["ls-tree", "-r", "-z", commit, "--", Git::pathspec(&place)])?;
            for (words, old_path) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
                let Some(within) = relative(old_path, &place) else { continue };
                let path = git.project_path(&join(folder, within));
                if Git::is_file(words) && is_scanned(config, &path) && seen.insert(path.clone()) {
                    let blob = words.split(' ').nth(2).unwrap_or_default();
                    let absent = || Document::skipped(&path, "this clone lacks it", config);
                    files.push(blobs.named(blob, &path)?.unwrap_or_else(absent));
                }
            }
        }
        Ok(files)
    }
}

impl<'a> Commit<'a> {
    fn read(line: &'a str) -> Option<(&'a str, Self)> {
        let (names, subject) = line.split_once('\0')?;
        let mut names = names.split_whitespace();
        let hash = names.next()?;
        let time = names.next()?.parse().ok()?;
        Some((hash, Self { time, parents: names.collect(), subject }))
    }

    /// The commit before it on the main line. That is its first parent, unless it merges the trunk.
    fn predecessor(&self) -> Option<&'a str> {
        let trunk = self.parents.get(1).filter(|_| is_catching_up(self.subject));
        trunk.or(self.parents.first()).copied()
    }
}

/// The tree path that `folder` had in `commit`.
fn place_at(git: &Git, plan: &Workspace, commit: &str, folder: &str) -> Result<String> {
    let is_there = |place: &str| git.object(&format!("{commit}:{place}")).is_some();
    let in_project = git.project_path(folder);
    let has_files = plan.documents().any(|file| relative(file.path(), &in_project).is_some());
    if !has_files || is_there(folder) {
        return Ok(folder.to_owned());
    }
    let mut places = BTreeSet::from([folder.to_owned()]);
    if in_project == plan.config().dir() {
        places.extend(moves::uncommitted(git, plan)?);
    }
    let committed = moves::in_head(git, plan.config(), places.clone())?;
    let mut earlier = places.into_iter().chain(committed.into_iter().map(|one| one.from));
    Ok(earlier.find(|place| is_there(place)).unwrap_or_else(|| folder.to_owned()))
}

/// The paths of the plan's files that this repository has, or would have once they are committed.
pub(super) fn versioned_paths(git: &Git, plan: &Workspace) -> Result<Vec<String>> {
    let list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard"];
    let ignored = git.text(list.into_iter().chain(git.pathspecs()))?;
    let ignored: HashSet<_> = ignored.split('\0').collect();
    let is_versioned = |path: &&str| {
        git.tree_path(path).is_some_and(|path| {
            let is_held = git.folders.iter().any(|folder| relative(&path, folder).is_some());
            is_held && !ignored.contains(path.as_str())
        })
    };
    Ok(plan.documents().map(Document::path).filter(is_versioned).map(str::to_owned).collect())
}
