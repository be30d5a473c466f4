//! What a context can be asked to bring.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::format::Config;
use crate::schema::Relation;
use crate::text::words::suggest;
use crate::{Error, ErrorCode, Result};

/// A way in which one entity bears on another.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Include {
    /// What its `source` names.
    Source,
    /// The implementation plans whose `source` is it.
    Plans,
    /// What it waits for, finished or not.
    Deps,
    /// The decisions that it names, and those whose `source` is it or its spec.
    Decisions,
    /// The research behind it.
    Research,
    /// Its milestone, and the other items there.
    Milestone,
    /// Its parent.
    Parent,
    /// The entities whose parent it is.
    Children,
    /// The requirements that it cites, and the stories that hold them.
    Requirements,
    /// What supersedes it, and what supersedes that in turn.
    Successors,
    /// What amends it.
    Amendments,
    /// All of these, and the successors of what they bring. A milestone comes without its other items.
    All,
}

impl Include {
    /// Each with its name, in the order in which they are followed.
    pub(super) const NAMED: [(Self, &str); 12] = [
        (Self::Source, "source"),
        (Self::Plans, "plans"),
        (Self::Deps, "deps"),
        (Self::Decisions, "decisions"),
        (Self::Research, "research"),
        (Self::Milestone, "milestone"),
        (Self::Parent, "parent"),
        (Self::Children, "children"),
        (Self::Requirements, "requirements"),
        (Self::Successors, "successors"),
        (Self::Amendments, "amendments"),
        (Self::All, "all"),
    ];

    /// What `include` under `[context]` in `plan.toml` asks for. An unknown name is refused.
    pub(in crate::ops) fn configured(config: &Config) -> Result<Vec<Self>> {
        let mut includes = Vec::new();
        for (given, place) in &config.context_includes {
            let known = Self::NAMED.iter().find(|(_, name)| name.eq_ignore_ascii_case(given));
            let Some(&(include, _)) = known else {
                let message = format!("{place}: `{given}` cannot be included");
                let hint = suggest(given, &Self::NAMED.map(|(_, name)| name));
                return Err(Error::new(ErrorCode::InvalidConfig, message).with_hint(hint));
            };
            includes.push(include);
        }
        Ok(includes)
    }

    /// The way of following references that have this relation.
    pub(super) fn of(relation: Relation) -> Option<Self> {
        match relation {
            Relation::Source => Some(Self::Source),
            Relation::BlockedBy => Some(Self::Deps),
            Relation::Research => Some(Self::Research),
            Relation::Milestone => Some(Self::Milestone),
            Relation::Parent => Some(Self::Parent),
            Relation::Covers => Some(Self::Requirements),
            Relation::SupersededBy => Some(Self::Successors),
            Relation::AmendedBy => Some(Self::Amendments),
            _ => None,
        }
    }
}
