//! The values that the filters of `list` and `search` can take.

use schemars::JsonSchema;
use serde::Serialize;

use super::order::natural;
use crate::model::vocabulary::{ACHIEVED, RETIRED};
use crate::{EntityType, Workspace, sort};

/// What there is to filter by, in the whole plan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Facets {
    /// The types in use.
    pub types: Vec<TypeFacet>,
    /// The milestones that exist or that an item names.
    pub milestones: Vec<String>,
    /// The assignees.
    pub assignees: Vec<String>,
    /// The tags, in lower case.
    pub tags: Vec<String>,
}

/// A type that is in use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TypeFacet {
    /// Which.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// How many entities have it.
    pub count: usize,
    /// The statuses that they have or may have, by stage.
    pub statuses: Vec<StatusFacet>,
}

/// A status of one type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StatusFacet {
    /// Which.
    pub status: String,
    /// What it means, whatever the type.
    pub stage: Stage,
    /// Whether the type may have it. If not, some file has it by mistake.
    pub valid: bool,
    /// How many entities of the type have it.
    pub count: usize,
}

/// How far along a status is, in words that all types share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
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
    /// The stage of a status.
    pub fn of(status: &str) -> Self {
        match status {
            "ready" | "confirmed" | "todo" => Self::Ready,
            "in-progress" | "review" | "active" | "partial" => Self::Active,
            "blocked" => Self::Blocked,
            _ if ACHIEVED.contains(&status) => Self::Achieved,
            _ if RETIRED.contains(&status) => Self::Retired,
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

impl Facets {
    pub(super) fn of(plan: &Workspace) -> Self {
        let all = || plan.linked().entities().map(|(_, entity)| entity);
        let named = |attribute| all().filter_map(move |entity| entity.get(attribute));
        let milestones = all().filter(|entity| entity.kind == EntityType::Milestone);
        Self {
            types: EntityType::ALL.iter().filter_map(|&kind| TypeFacet::of(plan, kind)).collect(),
            milestones: distinct(milestones.map(|entity| &*entity.id).chain(named("milestone"))),
            assignees: distinct(named("assignee")),
            tags: distinct(all().flat_map(|e| e.entries("tags")).map(str::to_ascii_lowercase)),
        }
    }
}

impl TypeFacet {
    fn of(plan: &Workspace, kind: EntityType) -> Option<Self> {
        let of_kind = plan.linked().entities().filter(|(_, entity)| entity.kind == kind);
        let mut used: Vec<_> = of_kind.map(|(_, entity)| entity.status()).collect();
        sort::ascending(&mut used);
        let facet = |status: &str| StatusFacet {
            status: status.to_owned(),
            stage: Stage::of(status),
            valid: kind.statuses().contains(&status),
            count: used.partition_point(|s| *s <= status) - used.partition_point(|s| *s < status),
        };
        let strays = used.chunk_by(PartialEq::eq).map(|run| facet(run[0])).filter(|f| !f.valid);
        let mut statuses: Vec<_> = kind.statuses().iter().map(|s| facet(s)).chain(strays).collect();
        sort::by_key(&mut statuses, |facet| facet.stage);
        (!used.is_empty()).then_some(Self { kind, count: used.len(), statuses })
    }
}

fn distinct<T: Ord + Into<String>>(values: impl Iterator<Item = T>) -> Vec<String> {
    let mut values: Vec<String> = sort::distinct(values).into_iter().map(T::into).collect();
    sort::by_key(&mut values, |value| natural(value));
    values
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn facets_cover_the_whole_plan_whatever_the_filter() {
        let mut plan = workspace(&[
            item("BUG-001", "status='fixed' tags='UI, api' milestone='v0.9' assignee='a'", ""),
            item("BUG-002", "status='odd' tags='ui'", ""),
            item("v0.10", "", ""),
        ]);
        let listed = call(&mut plan, "list", json!({ "facets": true, "tag": "api" }));
        let facets = &listed["facets"];
        assert_eq!(column(&facets["types"], "type"), "bug milestone");
        let bug = |key| column(&facets["types"][0]["statuses"], key);
        assert_eq!(bug("status"), "reported odd confirmed in-progress fixed wontfix duplicate");
        assert_eq!(bug("stage"), "upcoming upcoming ready active achieved retired retired");
        assert_eq!(bug("count"), "0 1 0 0 1 0 0");
        assert_eq!(bug("valid"), "true false true true true true true");
        assert_eq!(facets["milestones"], json!(["v0.9", "v0.10"]));
        assert_eq!((&facets["tags"], &facets["assignees"]), (&json!(["api", "ui"]), &json!(["a"])));
        assert!(call(&mut plan, "list", json!({})).get("facets").is_none());
    }
}
