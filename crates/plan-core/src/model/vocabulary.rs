//! The types of entity, and the attributes and values that each takes.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::text::words::suggest;

/// Most urgent first.
pub(crate) const PRIORITIES: &[&str] = &["critical", "high", "medium", "low"];
/// Worst first. Each stands in for the priority at the same index.
pub(crate) const SEVERITIES: &[&str] = &["critical", "major", "minor", "cosmetic"];
/// Simplest first.
pub(crate) const COMPLEXITIES: &[&str] = &["trivial", "simple", "moderate", "complex", "unknown"];

/// Statuses that let whatever waits for the entity go ahead.
pub(crate) const ACHIEVED: &[&str] =
    &["done", "fixed", "accepted", "implemented", "shipped", "complete", "completed"];
/// Statuses that will never turn into an achieved one.
pub(crate) const RETIRED: &[&str] =
    &["cancelled", "superseded", "wontfix", "duplicate", "rejected", "deprecated"];

/// What an entity is.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EntityType {
    /// What is to be built, and why.
    Spec,
    /// A piece of work with acceptance criteria.
    Work,
    /// A fault to mend.
    Bug,
    /// A choice and its reasons.
    Decision,
    /// A group of items that ship together.
    Milestone,
    /// An implementation plan: files, steps and checks.
    Plan,
    /// A research brief.
    Research,
}

impl EntityType {
    /// Every type.
    pub const ALL: &[Self] = &[
        Self::Spec,
        Self::Work,
        Self::Bug,
        Self::Decision,
        Self::Milestone,
        Self::Plan,
        Self::Research,
    ];

    /// The name used in files, flags and JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Spec => "spec",
            Self::Work => "work",
            Self::Bug => "bug",
            Self::Decision => "decision",
            Self::Milestone => "milestone",
            Self::Plan => "plan",
            Self::Research => "research",
        }
    }

    /// The statuses that this type may have. The first is the default.
    pub fn statuses(self) -> &'static [&'static str] {
        match self {
            Self::Spec => &[
                "draft",
                "review",
                "accepted",
                "implemented",
                "shipped",
                "superseded",
                "deprecated",
            ],
            Self::Work => &[
                "draft",
                "ready",
                "in-progress",
                "review",
                "done",
                "blocked",
                "pending",
                "cancelled",
                "superseded",
            ],
            Self::Bug => &["reported", "confirmed", "in-progress", "fixed", "wontfix", "duplicate"],
            Self::Decision => &["proposed", "accepted", "rejected", "superseded", "deprecated"],
            Self::Milestone => &["planning", "active", "complete"],
            Self::Plan => &["todo", "in-progress", "completed"],
            Self::Research => &["complete", "partial", "blocked"],
        }
    }

    /// The attributes that an edit may add.
    pub(crate) fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Spec => &["status", "version", "supersedes", "released-in", "source", "tags"],
            Self::Work => &[
                "status",
                "priority",
                "complexity",
                "assignee",
                "milestone",
                "source",
                "supersedes",
                "pr",
                "tags",
                "no-milestone-ok",
                "protocol",
            ],
            Self::Bug => &[
                "status",
                "severity",
                "assignee",
                "milestone",
                "source",
                "pr",
                "tags",
                "no-milestone-ok",
            ],
            Self::Decision => &["status", "date", "supersedes", "source", "tags"],
            Self::Milestone => &["status", "target"],
            Self::Plan => &["status", "type", "created", "source", "research"],
            Self::Research => &[],
        }
    }

    /// The values that `attribute` may have, if there is a fixed list.
    pub(crate) fn choices(self, attribute: &str) -> Option<&'static [&'static str]> {
        match (self, attribute) {
            (_, "status") => Some(self.statuses()),
            (Self::Work, "priority") => Some(PRIORITIES),
            (Self::Work, "complexity") => Some(COMPLEXITIES),
            (Self::Plan, "type") => Some(&["feature", "fix", "refactor", "docs", "chore"]),
            (Self::Work, "protocol") => Some(&["research"]),
            (Self::Bug, "severity") => Some(SEVERITIES),
            (Self::Work | Self::Bug, "no-milestone-ok") => Some(&["true", "false"]),
            _ => None,
        }
    }

    /// The listed value that `value` means, whatever its case and surrounding space.
    pub(crate) fn choice(self, attribute: &str, value: &str) -> Option<&'static str> {
        let choices = self.choices(attribute)?;
        choices.iter().copied().find(|choice| choice.eq_ignore_ascii_case(value.trim()))
    }

    /// What its numbered ids start with.
    pub(crate) fn prefix(self) -> Option<&'static str> {
        match self {
            Self::Spec => Some("SPEC"),
            Self::Work => Some("WORK"),
            Self::Bug => Some("BUG"),
            Self::Decision => Some("ADR"),
            Self::Milestone | Self::Plan | Self::Research => None,
        }
    }

    /// The attribute that holds the id.
    pub(crate) fn id_attribute(self) -> &'static str {
        if self == Self::Milestone { "name" } else { "id" }
    }

    /// Whether it is something that a person or an agent picks up and finishes.
    pub(crate) fn is_task(self) -> bool {
        matches!(self, Self::Work | Self::Bug)
    }
}

impl fmt::Display for EntityType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl FromStr for EntityType {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|kind| kind.as_str().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|kind| kind.as_str()).collect();
            Error::invalid(format!("`{name}` is not a type")).with_hint(suggest(name, &names))
        })
    }
}

/// The entries of a comma-separated attribute.
pub(crate) fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// Whether `entry` has the form `org/repo#12`.
pub(crate) fn is_pull_request(entry: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let parts = entry.split_once('/').and_then(|(org, rest)| Some((org, rest.split_once('#')?)));
    parts.is_some_and(|(org, (repo, number))| is_name(org) && is_name(repo) && is_number(number))
}

/// Whether `value` has the form `1.2.3`, with an optional `v` and pre-release or build part.
pub(crate) fn is_version(value: &str) -> bool {
    let value = value.strip_prefix('v').unwrap_or(value);
    let (numbers, rest) = value.split_once(['-', '+']).unwrap_or((value, "0"));
    numbers.split('.').count() == 3
        && numbers.split('.').all(is_number)
        && !rest.is_empty()
        && rest.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
