//! The branches and stashes of a clone, each with its commit.

use std::collections::HashMap;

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

/// The commits on no branch that a worktree has switched away from, newest first.
pub(super) fn left_behind(git: &Git) -> Result<Vec<Tip>> {
    let log =
        git.text(["log", "--ignore-missing", "--walk-reflogs", "--format=%gs", "HEAD", "--"])?;
    let tip =
        |line: &str| Tip::detached(line.strip_prefix("checkout: moving from ")?.split(' ').next()?);
    Ok(log.lines().filter_map(tip).collect())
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
