//! The input and the output of `drift`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ops::UnreadableFile;
use crate::text::input::{OneOrMany, one_or_many};

/// Asks where the plan and the repository have parted. It needs git, so only a project on disk has it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct DriftInput {
    /// Look for the less sure signs too.
    pub all: bool,
    /// Report only what has happened since this branch parted from that git revision.
    pub since: Option<String>,
    /// Give the exit code 1 if anything is found, or could not be checked.
    pub strict: bool,
    /// Write the new path of each file that has surely moved, and report what is left.
    pub fix: bool,
    /// Record that someone has looked at the findings with these ids or targets. For one that only
    /// `all` reports, give that too.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub accept: Vec<String>,
    /// With `fix` or `accept`: report what would change, and change nothing.
    pub dry_run: bool,
}

/// Where the plan and the repository have parted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DriftOutput {
    /// One for each cause, by kind, then file, then place.
    pub findings: Vec<DriftFinding>,
    /// What could not be checked. Unless this is empty, there may be more to find.
    pub not_checked: Vec<DriftGap>,
    /// The findings that `fix` has repaired.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixed: Vec<DriftFinding>,
    /// The findings that `accept` has recorded in this call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<DriftFinding>,
    /// With `strict`, 1 if there is a finding or something was not checked. Otherwise 0.
    pub exit_code: u8,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A way in which a plan stops being true.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DriftKind {
    /// A requirement in an item's `covers` changed after the item was finished. With `all`, so did its spec.
    SourceChanged,
    /// The plan names a file that has moved.
    PathMoved,
    /// With `all`: the plan names a file that git once had.
    PathGone,
    /// With `all`: the lines that a brief cites have changed since it was recorded.
    CitationChanged,
    /// With `all`: a ticked step or task says that it creates a file, and git never had one.
    NeverMade,
    /// With `all`: a comment in the code names an id with one of the project's prefixes, and there is none.
    UnknownId,
}

impl DriftKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::SourceChanged,
        Self::PathMoved,
        Self::PathGone,
        Self::CitationChanged,
        Self::NeverMade,
        Self::UnknownId,
    ];

    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SourceChanged => "source-changed",
            Self::PathMoved => "path-moved",
            Self::PathGone => "path-gone",
            Self::CitationChanged => "citation-changed",
            Self::NeverMade => "never-made",
            Self::UnknownId => "unknown-id",
        }
    }

    /// What it means, in one sentence.
    #[doc(hidden)]
    pub fn summary(self) -> &'static str {
        match self {
            Self::SourceChanged => "A requirement or a spec changed after its work was finished.",
            Self::PathMoved => "The plan names a file that has moved.",
            Self::PathGone => "The plan names a file that git once had.",
            Self::CitationChanged => "The lines that a brief cites have changed.",
            Self::NeverMade => "A ticked step creates a file that git never had.",
            Self::UnknownId => "Code names an id that the plan does not have.",
        }
    }
}

/// One cause of drift, with every place that it touches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DriftFinding {
    /// What has happened.
    pub kind: DriftKind,
    /// The first place to look at.
    #[serde(flatten)]
    pub place: DriftPlace,
    /// What is no longer true.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// The commit or merge that caused it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// For `source-changed`: the items that were finished before the change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<String>,
    /// For `source-changed` and `citation-changed`: the passages that differ.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<ChangedPassage>,
    /// The further places with the same cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<DriftPlace>,
}

/// A place in a file that is no longer true.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DriftPlace {
    /// The entity in which it stands. For `unknown-id`, it is the id that the code names.
    pub id: String,
    /// Its file, from the project root.
    pub path: String,
    /// Its line, from 1.
    pub line: usize,
    /// Its column, from 1, in Unicode scalar values.
    pub column: usize,
    /// The column just past it, on the same line.
    pub end_column: usize,
    /// The file that it names, or the requirement or the spec that has changed.
    pub target: String,
    /// For `path-moved`: where the file is now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    /// Whether `fix` repairs it.
    pub fixable: bool,
}

/// A passage as it was, and as it is.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedPassage {
    /// The requirement, the spec or the cited lines that it is in.
    pub target: String,
    /// What it said. This is empty if it is new.
    pub before: String,
    /// What it says. This is empty if it was removed.
    pub after: String,
}

/// Something that `drift` could not tell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DriftGap {
    /// The kinds of finding that may be missing.
    pub kinds: Vec<DriftKind>,
    /// Why.
    pub reason: String,
    /// What to do about it.
    pub hint: String,
}

impl DriftGap {
    /// Says that findings of these kinds may be missing.
    #[doc(hidden)]
    pub fn new(kinds: &[DriftKind], reason: impl Into<String>, hint: &str) -> Self {
        Self { kinds: kinds.to_vec(), reason: reason.into(), hint: hint.to_owned() }
    }
}
