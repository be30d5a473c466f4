//! The branches and stashes of a clone, each with its commit.

use std::collections::HashMap;
use std::fs;

use plan_core::Result;

use crate::git::Git;

/// A commit, with the name that a user knows it by.
#[derive(Debug, Clone)]
pub(super) struct Tip {
    pub name: String,
    pub commit: String,
}

impl Tip {
    /// `None` unless `name` is the full name of a commit.
    pub(super) fn detached(name: &str) -> Option<Self> {
        let is_commit = name.len() >= 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_commit.then(|| Self { name: name.to_owned(), commit: name.to_owned() })
    }

    fn list(git: &Git, command: &str) -> Result<Vec<Self>> {
        let tip = |line: &str| {
            let (commit, name) = line.split_once(':')?;
            Some(Self { name: name.to_owned(), commit: commit.to_owned() })
        };
        Ok(git.text(command.split(' '))?.lines().filter_map(tip).collect())
    }
}

const BRANCHES: &str = "for-each-ref --format=%(objectname):%(refname:lstrip=2)";

/// The local branches. A tag of the same name does not hide one.
pub(super) struct Branches(HashMap<String, String>);

impl Branches {
    pub(super) fn of(git: &Git) -> Result<Self> {
        let tips = Tip::list(git, &format!("{BRANCHES} refs/heads"))?;
        Ok(Self(tips.into_iter().map(|tip| (tip.name, tip.commit)).collect()))
    }

    pub(super) fn named(&self, name: &str) -> Option<Tip> {
        Some(Tip { name: name.to_owned(), commit: self.0.get(name)?.clone() })
    }

    /// What a worktree has checked out, which is a commit if it is on no branch.
    pub(super) fn checked_out(&self, name: &str) -> Option<Tip> {
        self.named(name).or_else(|| Tip::detached(name))
    }
}

/// The local and remote branches that have commits which `head` lacks.
pub(super) fn unmerged(git: &Git, head: Option<&str>) -> Result<Vec<Tip>> {
    let filter = head.map(|head| format!(" --no-merged={head}")).unwrap_or_default();
    let mut tips = Tip::list(git, &format!("{BRANCHES}{filter} refs/heads refs/remotes"))?;
    tips.retain(|tip| !tip.name.ends_with("/HEAD"));
    Ok(tips)
}

/// Each branch or commit that a worktree has switched away from, and when it last did, in seconds.
pub(super) fn visits(git: &Git) -> Result<HashMap<String, i64>> {
    const LOG: &str = "log --ignore-missing --walk-reflogs --date=unix --format=%gd%gs HEAD --";
    let visit = |line: &str| {
        let (time, event) = line.strip_prefix("HEAD@{")?.split_once('}')?;
        let branch = event.strip_prefix("checkout: moving from ")?.split(' ').next()?;
        Some((branch.to_owned(), time.parse().ok()?))
    };
    Ok(git.text(LOG.split(' '))?.lines().rev().filter_map(visit).collect())
}

/// What a rebase or a merge in this worktree has put aside until it ends. No stash lists it.
pub(super) fn autostash(git: &Git) -> Option<Tip> {
    let files = ["rebase-merge/autostash", "rebase-apply/autostash"];
    let in_file =
        files.iter().find_map(|file| fs::read_to_string(git.checkout.own.join(file)).ok());
    let commit = in_file.or_else(|| git.object("MERGE_AUTOSTASH"))?;
    Some(Tip { name: "autostash".to_owned(), commit: commit.trim().to_owned() })
}

/// Newest first.
pub(super) fn stashes(git: &Git) -> Result<Vec<Tip>> {
    if git.object("refs/stash").is_none() {
        return Ok(Vec::new());
    }
    let commits = git.text(["rev-list", "--walk-reflogs", "refs/stash", "--"])?;
    let tip = |(index, commit): (usize, &str)| Tip {
        name: format!("stash@{{{index}}}"),
        commit: commit.to_owned(),
    };
    Ok(commits.lines().enumerate().map(tip).collect())
}
