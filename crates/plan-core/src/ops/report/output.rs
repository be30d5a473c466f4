//! What a report says.

use schemars::JsonSchema;
use serde::Serialize;

use crate::ops::{Blocker, Classification, UnreadableFile};
use crate::schema::EntityType;

/// What a period has changed, or how a milestone stands. An entity is in one part at most.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReportOutput {
    /// The first day of the period, as `YYYY-MM-DD` in UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// The id of the milestone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub milestone: Option<String>,
    /// What was finished.
    pub finished: Vec<ReportItem>,
    /// The specs and decisions that were accepted.
    pub accepted: Vec<ReportItem>,
    /// What was handed in for review.
    pub in_review: Vec<ReportItem>,
    /// What began, and is still under way.
    pub started: Vec<ReportItem>,
    /// What was finished or dropped when the period began, and is open again.
    pub reopened: Vec<ReportItem>,
    /// What is blocked now, since whenever.
    pub blocked: Vec<ReportItem>,
    /// What is new in the period, or new to the milestone, and has not begun.
    pub added: Vec<ReportItem>,
    /// For a milestone without a period, what has not begun.
    pub to_do: Vec<ReportItem>,
    /// What was cancelled, replaced or deleted, or taken out of the milestone.
    pub dropped: Vec<ReportItem>,
    /// All of that as a text to paste.
    pub markdown: String,
    /// What could not be seen. The Markdown says so too.
    pub warnings: Vec<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An entity in a report, as it is now or as it last was.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReportItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its status.
    pub status: String,
    /// If it is finished or dropped, how its resolution starts: plain text, with code in backticks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// Those that it names, or else those whose merge finished it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pull_requests: Vec<ReportPullRequest>,
    /// What it waits for, if it is open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blockers: Vec<Blocker>,
    /// How it was dropped: its status, `archived`, `deleted` or `moved`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The ids that take its place, if it was dropped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
}

/// A pull request in a report.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReportPullRequest {
    /// Such as `org/repo#12`, or `#12` in the project's own repository.
    pub name: String,
    /// Its address, if the host is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}
