//! The types of OpenSpec. No file stores a status, so every one here is derived.

use std::sync::Arc;

use super::ROW;
use crate::model::Criterion;
use crate::schema::{EntityType, Relation, Schema, SectionRole, Stage, Status, TypeSchema};

pub(super) const NO_TASKS: &str = "draft";
pub(super) const NONE_TICKED: &str = "ready";
pub(super) const SOME_TICKED: &str = "in-progress";
pub(super) const ALL_TICKED: &str = "review";
pub(super) const ARCHIVED: &str = "done";

#[derive(Debug)]
pub(super) struct Types {
    pub change: Arc<TypeSchema>,
    pub spec: Arc<TypeSchema>,
    pub requirement: Arc<TypeSchema>,
}

impl Types {
    pub(super) fn new(project: &Schema) -> Self {
        let mut change = TypeSchema {
            statuses: statuses(&[NO_TASKS, NONE_TICKED, SOME_TICKED, ALL_TICKED, ARCHIVED]),
            sections: &[SectionRole::Notes, SectionRole::Resolution],
            context: &[Relation::Covers],
            is_checklist: true,
            missing_requirement_hint: Some(
                "use the name that the spec has; a new one goes under `## ADDED Requirements`",
            ),
            ..TypeSchema::new("change", EntityType::Work, ROW.name)
        };
        project.add_declared_statuses(&mut change);
        let spec = TypeSchema {
            statuses: statuses(&["accepted"]),
            context: &[],
            ..TypeSchema::new("spec", EntityType::Spec, ROW.name)
        };
        let requirement =
            Arc::new(TypeSchema { says_what_is_built: true, ..TypeSchema::requirement(ROW.name) });
        Self { change: Arc::new(change), spec: Arc::new(spec), requirement }
    }
}

fn statuses(names: &[&str]) -> Vec<Status> {
    names.iter().map(|&name| Status { name: name.to_owned(), stage: Stage::of(name) }).collect()
}

/// The status of a change that has these tasks.
pub(super) fn status(tasks: &[Criterion], is_archived: bool) -> &'static str {
    let ticked = tasks.iter().filter(|task| task.checked).count();
    if is_archived {
        ARCHIVED
    } else if tasks.is_empty() {
        NO_TASKS
    } else if ticked == 0 {
        NONE_TICKED
    } else if ticked < tasks.len() {
        SOME_TICKED
    } else {
        ALL_TICKED
    }
}
