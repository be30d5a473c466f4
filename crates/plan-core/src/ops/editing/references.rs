//! `references`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::located::{self, LocatedEntity, LocatedReference};
use crate::Result;
use crate::graph::{Target, Workspace};
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::text::ColumnUnit;

/// Asks where the plan refers to an id.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReferencesInput {
    /// The id. It may be one that only broken references name.
    pub id: String,
    /// What the columns of the output count.
    #[serde(default)]
    pub column_unit: ColumnUnit,
}

/// Where an id is declared and referred to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReferencesOutput {
    /// The entities that have the id. In a sound plan there is one.
    pub declarations: Vec<LocatedEntity>,
    /// Each reference to it. For its mentions in code, see `trace`.
    pub references: Vec<LocatedReference>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl ReferencesInput {
    /// Asks about this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), column_unit: ColumnUnit::default() }
    }
}

impl Query for ReferencesInput {
    type Output = ReferencesOutput;

    fn run(&self, plan: &Workspace) -> Result<ReferencesOutput> {
        let unit = self.column_unit;
        let graph = plan.entity_graph();
        let id = plan.full_id(&self.id);
        let mut references = Vec::new();
        for (_, entity) in graph.entities().chain(graph.requirements()) {
            for reference in located::written_references(entity).filter(|r| r.target == id) {
                references.push(LocatedReference::of(graph, entity, reference, unit));
            }
        }
        let nodes = match graph.lookup(id) {
            Target::Ambiguous(nodes) => nodes.to_vec(),
            Target::Missing if !references.is_empty() => Vec::new(),
            _ => vec![plan.find(id)?],
        };
        let declarations =
            nodes.iter().map(|&node| LocatedEntity::of(&graph[node], unit)).collect();
        Ok(ReferencesOutput { declarations, references, unreadable: plan.unreadable_files() })
    }
}

impl Workspace {
    /// Where an id is declared, and every reference to it.
    pub fn references(&self, input: &ReferencesInput) -> Result<ReferencesOutput> {
        input.run(self)
    }
}
