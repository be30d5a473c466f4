//! What only the host can know.

use std::collections::{BTreeMap, BTreeSet};

use crate::text::path;
use crate::{ClaimState, Document, PullRequests};

/// Facts from outside the plan files. The core has no clock and no disk, so the host states them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Env {
    /// Today, as `YYYY-MM-DD`. Without it, edits leave dates out.
    pub today: Option<String>,
    /// Ids in use elsewhere, such as on another branch. New ids come after them.
    pub reserved_ids: BTreeSet<String>,
    /// By id, the items that are claimed, were given back, or are finished on another branch.
    pub claims: BTreeMap<String, ClaimState>,
    /// The paths of the items that only share their id with the one that `claims` is about.
    pub unclaimed_twins: BTreeSet<String>,
    /// The commits that answer [`Need::Past`], in any order.
    pub past: Vec<PastCommit>,
    /// The answers to [`Need::Revision`], by the name that it gave.
    pub revisions: BTreeMap<String, Vec<Document>>,
    /// The answer to [`Need::Staged`].
    pub staged: Option<Vec<Document>>,
    /// The answer to [`Need::PullRequests`].
    pub pull_requests: Option<PullRequests>,
    /// Other files of the project, by path from its root: the answers to [`Need`]s.
    pub files: BTreeMap<String, HostFile>,
    /// The answer to [`Need::ChangedFiles`], as paths from the project root.
    pub changed_files: Option<Vec<String>>,
    /// What the host could not look up or will not record. An output with `warnings` passes these on.
    pub warnings: Vec<String>,
}

/// Something that an operation wants in the [`Env`] before it runs.
///
/// A host may ignore any of these. The operation then goes by the workspace's own files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Need {
    /// Whether anything is at this path from the project root.
    Exists(String),
    /// The content of the file at this path from the project root.
    Content(String),
    /// How many lines the file at this path from the project root has.
    Lines(String),
    /// The files that have changed since this git revision, or since `HEAD`, untracked ones included.
    ChangedFiles(Option<String>),
    /// All of [`Env::claims`].
    Claims,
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
    /// The pull requests that finished items.
    PullRequests,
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

impl Need {
    /// `None` for a path outside the project, which the operation itself then refuses.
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

/// Whether `text` is a day of the calendar, as `YYYY-MM-DD`.
pub(crate) fn is_date(text: &str) -> bool {
    let number = |at: usize, digits: usize| {
        let part = text.get(at..at + digits).filter(|part| !part.starts_with('+'))?;
        part.parse::<u16>().ok()
    };
    let (Some(year), Some(month), Some(day)) = (number(0, 4), number(5, 2), number(8, 2)) else {
        return false;
    };
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', _, _]) && (1..=days).contains(&day)
}
