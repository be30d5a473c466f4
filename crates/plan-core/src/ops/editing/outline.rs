//! `outline`.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::located::{self, BoxOf, LocatedCheckbox, LocatedEntity, LocatedReference};
use crate::Result;
use crate::graph::Workspace;
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::text::{ColumnUnit, path};

/// Asks for all that is written in one file.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct OutlineInput {
    /// The file, from the project root. One that is no part of the plan has nothing.
    pub path: String,
    /// What the columns of the output count.
    #[serde(default)]
    pub column_unit: ColumnUnit,
}

/// What is written in one file, by entity.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct OutlineOutput {
    /// The entities that it declares, and after them the requirements.
    pub entities: Vec<LocatedEntity>,
    /// The criteria.
    pub criteria: Vec<LocatedCheckbox>,
    /// The steps.
    pub steps: Vec<LocatedCheckbox>,
    /// The references, broken ones included.
    pub references: Vec<LocatedReference>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl OutlineInput {
    /// Asks about the file at this path from the project root.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), column_unit: ColumnUnit::default() }
    }
}

impl Query for OutlineInput {
    type Output = OutlineOutput;

    fn run(&self, plan: &Workspace) -> Result<OutlineOutput> {
        let unit = self.column_unit;
        let path = path::normalize(&self.path)?;
        let graph = plan.entity_graph();
        let mut output =
            OutlineOutput { unreadable: plan.unreadable_files(), ..Default::default() };
        // A story that is cited stands for its criteria too, which are then references at one place.
        let mut starts = HashSet::new();
        for entity in located::written_in(graph, &path) {
            if entity.path() == path {
                output.entities.push(LocatedEntity::of(entity, unit));
            }
            for (found, span) in BoxOf::all_in(entity, &path) {
                let list = match found {
                    BoxOf::Criterion(_) => &mut output.criteria,
                    BoxOf::Step(_) => &mut output.steps,
                };
                list.push(found.located(entity, &span, unit));
            }
            for reference in located::written_references(entity) {
                if reference.source.path == path && starts.insert(reference.span.start) {
                    output.references.push(LocatedReference::of(graph, entity, reference, unit));
                }
            }
        }
        Ok(output)
    }
}

impl Workspace {
    /// The entities, criteria, steps and references of one file, each with its range.
    pub fn outline(&self, input: &OutlineInput) -> Result<OutlineOutput> {
        input.run(self)
    }
}
