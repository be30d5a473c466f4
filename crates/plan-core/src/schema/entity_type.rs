//! The seven types that every other is like.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::text::words::suggest;

/// What an entity is. A type that a project or a format adds is like one of these.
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
