//! The kinds of edge.

use schemars::JsonSchema;
use serde::Serialize;

use crate::schema::Relation;

/// What an edge says about the node that it starts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EdgeKind {
    /// It waits for the other, whichever of the two says so.
    BlockedBy,
    /// It implements the other, or follows from it.
    Source,
    /// It replaces the other.
    Supersedes,
    /// It belongs to that milestone.
    Milestone,
    /// Its prose refers to the other.
    Ref,
    /// It rests on that research brief.
    Research,
    /// It owns that criterion.
    Criterion,
    /// It owns that step.
    Step,
    /// It is a child of the other.
    Parent,
    /// A field that the project has declared to hold ids names the other.
    Related,
    /// It owns that requirement.
    Requirement,
    /// It meets that requirement, or changes it.
    Covers,
    /// It changes a part of the other, which stays in force.
    Amends,
}

impl EdgeKind {
    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BlockedBy => "blocked-by",
            Self::Source => "source",
            Self::Supersedes => "supersedes",
            Self::Milestone => "milestone",
            Self::Ref => "ref",
            Self::Research => "research",
            Self::Criterion => "criterion",
            Self::Step => "step",
            Self::Parent => "parent",
            Self::Related => "related",
            Self::Requirement => "requirement",
            Self::Covers => "covers",
            Self::Amends => "amends",
        }
    }

    pub(crate) fn of(relation: Relation) -> Self {
        match relation {
            Relation::BlockedBy | Relation::Blocks => Self::BlockedBy,
            Relation::Source => Self::Source,
            Relation::Supersedes | Relation::SupersededBy => Self::Supersedes,
            Relation::Amends | Relation::AmendedBy => Self::Amends,
            Relation::Milestone => Self::Milestone,
            Relation::Mention | Relation::Cites => Self::Ref,
            Relation::Research => Self::Research,
            Relation::Parent => Self::Parent,
            Relation::Related => Self::Related,
            Relation::PartOf => Self::Requirement,
            Relation::Covers => Self::Covers,
        }
    }
}
