//! An entity in brief, and its progress.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::graph::{Graph, NodeId, Workspace};
use crate::model;
use crate::ops::{Blocker, Classification, Readiness};
use crate::schema::EntityType;

/// An entity in brief.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// Its id.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its title as plain text, or else its id.
    pub title: String,
    /// Its status, or the default of its type.
    pub status: String,
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on, if it is only a part of that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<usize>,
    /// All of its attributes, unknown ones too.
    pub attributes: BTreeMap<String, String>,
    /// How many of its criteria are ticked.
    pub progress: Progress,
    /// If it has children: how many of the entities under it, at any depth, are achieved. Retired ones do not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub child_progress: Option<Progress>,
    /// If it has steps: how many of them are ticked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_progress: Option<Progress>,
    /// What stands in its place now, if it has been replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
    /// From `list`, `search` and `show`, for open work or an open bug: whether it can be started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readiness: Option<Readiness>,
    /// With `readiness`: what it still waits for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blockers: Vec<Blocker>,
    /// With `readiness`: the name that it is claimed under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
}

/// How much of something is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Progress {
    /// How many are done.
    pub done: usize,
    /// How many there are.
    pub total: usize,
    /// What is counted.
    pub unit: ProgressUnit,
}

/// What a [`Progress`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ProgressUnit {
    /// The entity's criteria.
    Criteria,
    /// The steps of a plan.
    Steps,
    /// The entities under it.
    Items,
}

impl ProgressUnit {
    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Criteria => "criteria",
            Self::Steps => "steps",
            Self::Items => "items",
        }
    }
}

impl Summary {
    pub(crate) fn of(plan: &Workspace, node: NodeId) -> Self {
        let graph = plan.entity_graph();
        let entity = &graph[node];
        Self {
            id: entity.id.clone(),
            kind: entity.kind,
            classification: Classification::of(entity),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            file: plan.file(entity.path()),
            path: entity.path().to_owned(),
            start_line: entity.line_in_file(),
            attributes: entity.attribute_map(),
            progress: Progress::of(entity),
            child_progress: Progress::of_children(graph, node),
            step_progress: Some(Progress::of_steps(entity)).filter(|steps| steps.total > 0),
            superseded_by: graph.replacement_ids(node),
            readiness: None,
            blockers: Vec::new(),
            holder: None,
        }
    }
}

impl Progress {
    pub(crate) fn of(entity: &model::Entity) -> Self {
        let total = entity.criteria.len();
        Self { done: total - entity.open_criteria(), total, unit: ProgressUnit::Criteria }
    }

    pub(crate) fn of_steps(entity: &model::Entity) -> Self {
        let done = entity.steps.iter().filter(|step| step.done).count();
        Self { done, total: entity.steps.len(), unit: ProgressUnit::Steps }
    }

    pub(crate) fn of_children(graph: &Graph, node: NodeId) -> Option<Self> {
        let (done, total) = graph.rollup(node)?;
        Some(Self { done, total, unit: ProgressUnit::Items })
    }
}
