//! What only the host can know.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::evidence::Mentions;
use crate::format::Document;
use crate::model::{ClaimState, SharedStatus};
use crate::text::path;

/// Facts from outside the plan files. The core has no clock and no disk, so the host states them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Env {
    /// Today, as `YYYY-MM-DD`. Without it, edits leave dates out.
    pub today: Option<String>,
    /// The time in UTC, as `YYYY-MM-DD HH:MM`, for formats that record when an item was changed.
    pub now: Option<String>,
    /// Ids in use elsewhere, such as on another branch. New ids come after them.
    pub reserved_ids: BTreeSet<String>,
    /// By id, the items that are claimed, were given back, or are finished on another branch.
    pub claims: BTreeMap<String, ClaimState>,
    /// How old `claims` is as far as other clones go, if the project shares them.
    pub shared: Option<SharedStatus>,
    /// Whether [`Need::ClaimsIfReadable`] could not be answered.
    pub are_claims_unreadable: bool,
    /// The paths of the items that only share their id with the one that `claims` is about.
    pub unclaimed_twins: BTreeSet<String>,
    /// The ids whose entry in `claims` may be about an item that another clone has given the same id.
    pub claims_on_namesakes: BTreeSet<String>,
    /// The commits that answer [`Need::Past`], in any order.
    pub past: Vec<PastCommit>,
    /// The answers to [`Need::Revision`], by the name that it gave.
    pub revisions: BTreeMap<String, Vec<Document>>,
    /// The answer to [`Need::Staged`].
    pub staged: Option<Vec<Document>>,
    /// The answer to [`Need::PullRequests`].
    pub pull_requests: Option<PullRequests>,
    /// The answer to [`Need::Evidence`] or [`Need::Origins`].
    pub mentions: Option<Arc<Mentions>>,
    /// Other files of the project, by path from its root: the answers to [`Need`]s.
    pub files: BTreeMap<String, HostFile>,
    /// The answer to [`Need::ChangedFiles`], as paths from the project root.
    pub changed_files: Option<Vec<String>>,
    /// The answer to [`Need::Drift`] or [`Need::DriftFindings`], as warnings.
    pub drift: Vec<String>,
    /// What the host could not look up or will not record. An output with `warnings` passes these on.
    pub warnings: Vec<String>,
}

/// Something that an operation wants in the [`Env`] before it runs.
///
/// A host may ignore any of these. The operation then goes by the workspace's own files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Need {
    /// Whether anything is at this path from the project root.
    Exists(String),
    /// The content of the file at this path from the project root.
    Content(String),
    /// The content of each HTML file under this folder that has no Markdown file of the same name.
    Pages(String),
    /// Each file under this folder, hidden or not, as [`HostFile::Exists`].
    Listing(String),
    /// How many lines the file at this path from the project root has.
    Lines(String),
    /// The files that have changed since this git revision, or since `HEAD`, untracked ones included.
    ChangedFiles(Option<String>),
    /// All of [`Env::claims`].
    Claims,
    /// The same, for an operation that still has an answer if they cannot be read.
    ClaimsIfReadable,
    /// Who holds the item that the operation changes, if anyone does.
    Holder(String),
    /// [`Env::reserved_ids`].
    ReservedIds,
    /// That every file with this id in it is among the plan's. The host refuses if one is missing.
    EveryMention(String),
    /// Every commit that added or removed a line with this id, in [`Env::past`].
    Past(String),
    /// The plan's files as this git revision has them.
    Revision(String),
    /// The plan's files as they are staged for the next commit.
    Staged,
    /// Which of the files that the entities with these ids name have moved or gone.
    Drift(Vec<String>),
    /// All that `drift` finds about the entity with this id, in [`Env::drift`].
    DriftFindings(String),
    /// The pull requests that finished items.
    PullRequests,
    /// The commits and the lines of code that name each id, in [`Env::mentions`].
    Evidence,
    /// The same for just the file or the folder at this path from the project root.
    Origins(String),
}

/// What git's history says about pull requests: the answer to [`Need::PullRequests`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PullRequests {
    /// Where they were made, as `org/repo`.
    pub repository: Option<String>,
    /// By id, those that brought a commit that finished the item.
    pub numbers: BTreeMap<String, BTreeSet<u64>>,
    /// Whether the clone lacks the older commits.
    pub is_shallow: bool,
}

/// The plan files that held some id, changed or not, on either side of one commit.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PastCommit {
    /// As its parent has them.
    pub before: Vec<Document>,
    /// As it has them.
    pub after: Vec<Document>,
}

impl Env {
    /// The time, or only the day if that is all that the host has said.
    pub(crate) fn moment(&self) -> Option<&str> {
        self.now.as_deref().or(self.today.as_deref())
    }
}

impl Need {
    /// Asks for a file. It gives `None` for a path outside the project, which the operation itself then refuses.
    pub(crate) fn content(given: &str) -> Option<Self> {
        path::normalize(given).ok().map(Self::Content)
    }
}

/// What the host found at a path.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum HostFile {
    /// Nothing.
    Missing,
    /// A folder, or a file that was not read.
    Exists,
    /// A file, with its bytes.
    Content(Vec<u8>),
    /// A file, with its number of lines.
    Lines(usize),
}
