//! `locate`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cursor::Cursor;
use super::located::{self, BoxOf, LocatedCheckbox, LocatedEntity, LocatedReference, touches};
use super::naming;
use crate::Result;
use crate::edit::Batch;
use crate::graph::{Need, Workspace};
use crate::model::Entity;
use crate::ops::table::Query;
use crate::ops::{UnreadableFile, UpdateInput};
use crate::text::{ColumnUnit, TextPosition};

/// Asks what stands at a position.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct LocateInput {
    /// Any file of the project, from its root. Outside the plan, only an id is found.
    pub path: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
    /// What columns count, here and in the output.
    #[serde(default)]
    pub column_unit: ColumnUnit,
}

/// What stands at a position. All of it may be absent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LocateOutput {
    /// The innermost entity or requirement, or else the one that the file belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<LocatedEntity>,
    /// The other statuses that an edit can give that entity.
    pub statuses: Vec<String>,
    /// That entity's revision, for the `ifRevision` of an edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// The criterion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<LocatedCheckbox>,
    /// The step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<LocatedCheckbox>,
    /// The reference, or the id of an entity in plain text or code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<LocatedReference>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl LocateInput {
    /// Asks about this line and column, both from 1.
    pub fn new(path: impl Into<String>, line: usize, column: usize) -> Self {
        Self { path: path.into(), line, column, column_unit: ColumnUnit::default() }
    }
}

impl Query for LocateInput {
    type Output = LocateOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        Cursor::needs(plan, &self.path)
    }

    fn run(&self, plan: &Workspace) -> Result<LocateOutput> {
        let unit = self.column_unit;
        let position = TextPosition { line: self.line, column: self.column };
        let Cursor { source, at } = Cursor::new(plan, &self.path, position, unit)?;
        let path = source.path.as_str();
        let graph = plan.entity_graph();
        let mut output = LocateOutput { unreadable: plan.unreadable_files(), ..Default::default() };
        for entity in located::written_in(graph, path) {
            // Of boxes within each other, the inner one comes later.
            for (found, span) in BoxOf::all_in(entity, path) {
                let place = match found {
                    BoxOf::Criterion(_) => &mut output.criterion,
                    BoxOf::Step(_) => &mut output.step,
                };
                if touches(&span, at) {
                    *place = Some(found.located(entity, &span, unit));
                }
            }
            let mut references = located::written_references(entity);
            let here = references.find(|r| r.source.path == path && touches(&r.span, at));
            if let Some(reference) = here {
                output.reference = Some(LocatedReference::of(graph, entity, reference, unit));
            }
        }
        if let Some(entity) = located::entity_at(graph, path, at) {
            output.entity = Some(LocatedEntity::of(entity, unit));
            output.revision = Some(entity.source.revision().to_owned());
            output.statuses = other_statuses(plan, entity);
        }
        if output.reference.is_none()
            && let Some((span, node)) = naming::id_around(plan, path, &source.text, at)
        {
            let plain = LocatedReference::plain(&graph[node], &source, &span, unit);
            // Where an entity declares its id, it refers to nothing.
            let declares = |own: &LocatedEntity| own.path == path && own.name_range == plain.range;
            if !output.entity.as_ref().is_some_and(declares) {
                output.reference = Some(plain);
            }
        }
        Ok(output)
    }
}

/// Each is tried, since only its format knows that a status follows from tasks or from a folder.
fn other_statuses(plan: &Workspace, entity: &Entity) -> Vec<String> {
    let can_be_set = |status: &&String| {
        let mut update = UpdateInput::new(&entity.id);
        update.set.status = Some((*status).clone());
        !status.eq_ignore_ascii_case(entity.status()) && update.stage(&mut Batch::new(plan)).is_ok()
    };
    entity.schema.statuses.iter().map(|status| &status.name).filter(can_be_set).cloned().collect()
}

impl Workspace {
    /// What stands at a position: an entity, a criterion or a step, and a reference with its target.
    pub fn locate(&self, input: &LocateInput) -> Result<LocateOutput> {
        input.run(self)
    }
}
