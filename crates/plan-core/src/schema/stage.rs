//! What a status means, whichever type or format has it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far along a status is, in words that all types share.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// Not yet meant to start, or unknown.
    Upcoming,
    /// Meant to start once its blockers allow.
    Ready,
    /// Under way.
    Active,
    /// Stopped by hand.
    Blocked,
    /// Finished, so that whatever waits for it can go ahead.
    Achieved,
    /// Never to be finished.
    Retired,
}

impl Stage {
    pub(crate) const ALL: [Self; 6] =
        [Self::Upcoming, Self::Ready, Self::Active, Self::Blocked, Self::Achieved, Self::Retired];

    /// The stage of a built-in status. For any entity's, look at its `stage`.
    pub fn of(status: &str) -> Self {
        match status {
            "ready" | "confirmed" | "todo" => Self::Ready,
            "in-progress" | "review" | "active" | "partial" => Self::Active,
            "blocked" => Self::Blocked,
            "done" | "fixed" | "accepted" | "implemented" | "shipped" | "complete"
            | "completed" => Self::Achieved,
            "cancelled" | "superseded" | "wontfix" | "duplicate" | "rejected" | "deprecated" => {
                Self::Retired
            }
            _ => Self::Upcoming,
        }
    }

    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Upcoming => "upcoming",
            Self::Ready => "ready",
            Self::Active => "active",
            Self::Blocked => "blocked",
            Self::Achieved => "achieved",
            Self::Retired => "retired",
        }
    }
}
