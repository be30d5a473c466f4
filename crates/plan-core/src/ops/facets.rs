//! The values that the filters of `list` and `search` can take.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::order::natural;
use crate::graph::Workspace;
use crate::schema::{Conventions, EntityType, Stage, TypeSchema};
use crate::text::sorted_set;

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
    /// The ids that entities name as their parents.
    pub parents: Vec<String>,
}

/// A type that is in use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TypeFacet {
    /// The built-in type that it is, or is like.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own name. Several types can be like one built-in type.
    pub type_name: String,
    /// The format that it is written in.
    pub format: String,
    /// How many entities have it.
    pub count: usize,
    /// Whether their status follows from other things, such as their tasks, so that no `update` can set it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub derived_status: bool,
    /// The statuses that they have or may have, by stage.
    pub statuses: Vec<StatusFacet>,
}

/// A status of one type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StatusFacet {
    /// The status, as files write it.
    pub status: String,
    /// What it means, whatever the type.
    pub stage: Stage,
    /// Whether the type may have it. If not, some file has it by mistake.
    pub valid: bool,
    /// Whether these entities have their stage from something other than the status, such as being
    /// archived. The status is then listed again with the stage that it usually means.
    pub overridden: bool,
    /// How many entities of the type have it, in this stage.
    pub count: usize,
}

impl Facets {
    pub(super) fn of(plan: &Workspace) -> Self {
        let mut milestones = Vec::new();
        let mut assignees = Vec::new();
        let mut tags = Vec::new();
        let mut parents = Vec::new();
        for (_, entity) in plan.entity_graph().entities() {
            if entity.kind == EntityType::Milestone {
                milestones.push(entity.id.as_str());
            }
            milestones.extend(entity.milestone());
            parents.extend(entity.parent());
            assignees.extend(entity.values("assignee"));
            tags.extend(entity.entries("tags").map(str::to_ascii_lowercase));
        }
        let mut types: Vec<_> =
            plan.config().types().filter_map(|schema| TypeFacet::of(plan, schema)).collect();
        types.sort_by_cached_key(|facet| facet.kind as usize);
        Self {
            types,
            milestones: distinct(milestones),
            assignees: distinct(assignees),
            parents: distinct(parents),
            tags: distinct(tags.iter().map(String::as_str).collect()),
        }
    }
}

impl TypeFacet {
    fn of(plan: &Workspace, schema: &TypeSchema) -> Option<Self> {
        let facet = |status: &str, stage: Stage| StatusFacet {
            status: status.to_owned(),
            stage,
            valid: schema.status(status).is_some(),
            overridden: stage != schema.stage_of(status),
            count: 0,
        };
        let mut listed: Vec<_> =
            schema.statuses.iter().map(|status| facet(&status.name, status.stage)).collect();
        // The filters ignore case, so "To do" and "To Do" are one status here too.
        let mut others = HashMap::new();
        let mut count = 0;
        for (_, entity) in plan.entity_graph().entities() {
            if !entity.schema.is_same_as(schema) {
                continue;
            }
            let status = schema.choice("status", entity.status()).unwrap_or(entity.status());
            let stage = entity.stage();
            let is_same = |known: &&mut StatusFacet| known.status == status && known.stage == stage;
            let found = match listed.iter_mut().find(is_same) {
                Some(known) => known,
                None => others
                    .entry((status.to_ascii_lowercase(), stage))
                    .or_insert_with(|| facet(status, stage)),
            };
            found.count += 1;
            count += 1;
        }
        let mut others = Vec::from_iter(others.into_values());
        others.sort_by_cached_key(|facet| facet.status.as_bytes().to_ascii_lowercase());
        let mut statuses = listed;
        statuses.append(&mut others);
        statuses.sort_by_cached_key(|facet| facet.stage as usize);
        (count > 0).then(|| Self {
            kind: schema.like,
            type_name: schema.name.clone(),
            format: schema.format.to_owned(),
            count,
            derived_status: schema.is_checklist
                || schema.conventions == Conventions::Foreign && schema.like == EntityType::Spec,
            statuses,
        })
    }
}

fn distinct(values: Vec<&str>) -> Vec<String> {
    let mut values: Vec<_> = sorted_set(values).into_iter().map(str::to_owned).collect();
    values.sort_by_cached_key(|value| natural(value));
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
            item("BUG-002", "status='odd' tags='ui' parent='BUG-001'", ""),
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
        assert_eq!(facets["parents"], json!(["BUG-001"]));
        assert!(call(&mut plan, "list", json!({})).get("facets").is_none());
    }
}
