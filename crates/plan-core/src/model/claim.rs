//! What other worktrees and clones have done with an item, as the host states it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::schema::Stage;

/// How an item stands, beyond what its file here says.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClaimState {
    /// Someone holds it, so it is not offered.
    Held(Claim),
    /// The claim on it ran out. It is offered again, even if its file says `in-progress`.
    Expired(Claim),
    /// Its holder gave it back, with the same effect.
    Released,
    /// It is finished on a branch that is not merged here, so it is not offered.
    Finished(Finish),
}

/// Who took an item, and until when.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Claim {
    /// The name that it was taken under.
    pub holder: String,
    /// The project root that it was taken from, which is empty for another clone.
    pub worktree: String,
    /// The branch that was checked out there, or else the commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// Whether that worktree is the one that is asking.
    pub here: bool,
    /// Whether it was taken in another clone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub other_clone: bool,
    /// When it was taken, in RFC 3339.
    pub since: String,
    /// When it runs out unless it is renewed, in RFC 3339.
    pub expires: String,
}

/// Where an item was finished.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finish {
    /// Its status there.
    pub status: String,
    /// The branch to merge, or the commit if it is on no branch.
    pub branch: String,
    /// The project root in which it was finished, which is empty for another clone.
    pub worktree: String,
    /// Whether the branch has it, and can be merged here. If not, it waits in that worktree to be
    /// committed, or in another clone to be pushed and then fetched.
    pub committed: bool,
    /// Whether it was finished in another clone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub other_clone: bool,
    /// The stash that has it, such as `stash@{0}`, if it was put aside before it was committed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stash: Option<String>,
}

/// How much this clone knows of the claims of the others.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SharedStatus {
    /// The remote that holds the claims.
    pub remote: String,
    /// When they were last fetched, in RFC 3339. It is absent if they never were.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetched: Option<String>,
    /// How many whole minutes ago that was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub age_minutes: Option<usize>,
    /// Why the last contact failed, and the clashes with other clones that `sync` has yet to show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// A work item or a bug, for a host that keeps claims.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its id as its own source writes it, which differs where another source has that id too.
    pub own_id: &'a str,
    /// The file that shows how far along it is, from the project root.
    pub path: &'a str,
    /// Whether that file may list other items too, so that its name does not tell which this is.
    pub shares_file: bool,
    /// Its title, which is empty if it has none.
    pub title: &'a str,
    /// Its status.
    pub status: &'a str,
    /// What that status means.
    pub stage: Stage,
    /// The status that a release sets, such as `ready` or `confirmed`.
    pub ready_status: &'a str,
    /// The status that a claim sets, such as `in-progress`.
    pub started_status: &'a str,
    /// Whether nobody needs to take it again: it is achieved, retired or in review.
    pub is_finished: bool,
    /// Whether it lies in an archive, so that another item may have its id by now.
    pub is_archived: bool,
}

impl Task<'_> {
    /// Whether its status is the one that a claim sets.
    pub fn is_in_progress(&self) -> bool {
        self.status.eq_ignore_ascii_case(self.started_status) && self.stage == Stage::Active
    }

    /// Whether it is being worked on, in any of its type's active statuses.
    pub fn is_under_way(&self) -> bool {
        self.stage == Stage::Active && !self.is_finished
    }

    /// Whether its status says that it can be taken.
    pub fn is_ready(&self) -> bool {
        self.stage == Stage::Ready
    }
}

impl Claim {
    /// Where it was taken, in words for a message.
    #[doc(hidden)]
    pub fn place(&self) -> &str {
        if self.here {
            "this worktree"
        } else if self.other_clone {
            "another clone"
        } else {
            &self.worktree
        }
    }
}

/// Reads as "claimed by ada in /src/app until 2026-03-02T10:00:00Z".
impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "claimed by {} in {} until {}", self.holder, self.place(), self.expires)
    }
}

/// Reads as "done on the unmerged branch timer".
impl fmt::Display for Finish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(stash) = &self.stash {
            return write!(f, "{} in {stash}, put aside in {}", self.status, self.worktree);
        }
        if self.other_clone && !self.committed {
            let Self { status, branch, .. } = self;
            return write!(
                f,
                "{status} on the branch {branch} of another clone, not yet fetched here"
            );
        }
        write!(f, "{} on the unmerged branch {}", self.status, self.branch)?;
        if !self.committed {
            write!(f, ", not yet committed in {}", self.worktree)?;
        }
        Ok(())
    }
}
