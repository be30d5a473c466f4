//! The types of a feature, its tasks and its requirements.

use std::sync::Arc;

use super::Layout;
use crate::schema::{EntityType, Field, FieldKind, Relation, Stage, Status, TypeSchema};

/// Only a feature has this status, while it has no tasks.
pub(super) const DRAFT: &str = "draft";
pub(super) const READY: &str = "ready";
pub(super) const IN_PROGRESS: &str = "in-progress";
pub(super) const DONE: &str = "done";
/// An open task has this status if it is struck out.
pub(super) const CANCELLED: &str = "cancelled";

#[derive(Debug)]
pub(super) struct Types {
    pub feature: Arc<TypeSchema>,
    /// Its context leaves out its parent, which is the whole spec.
    pub task: Arc<TypeSchema>,
    /// The same type for a task under another, whose context has that parent.
    pub subtask: Arc<TypeSchema>,
    pub requirement: Arc<TypeSchema>,
}

impl Types {
    pub(super) fn new(layout: &Layout) -> Self {
        let feature = TypeSchema {
            statuses: statuses(&[DRAFT, READY, IN_PROGRESS, DONE]),
            context: &[],
            ..TypeSchema::new(layout.feature_type, EntityType::Spec, layout.format)
        };
        let marked: &[&str] =
            if layout.has_subtasks { &[READY, IN_PROGRESS, DONE] } else { &[READY, DONE] };
        let task = TypeSchema {
            statuses: statuses(marked),
            unlisted_statuses: statuses(&[super::superseded::STATUS, CANCELLED]),
            has_only_marks: true,
            fields: vec![Field::new("parent", FieldKind::Id(Relation::Parent))],
            context: &[Relation::BlockedBy, Relation::Covers],
            ..TypeSchema::new("task", EntityType::Work, layout.format)
        };
        let subtask = TypeSchema {
            context: &[Relation::Parent, Relation::BlockedBy, Relation::Covers],
            ..task.clone()
        };
        Self {
            feature: Arc::new(feature),
            task: Arc::new(task),
            subtask: Arc::new(subtask),
            requirement: Arc::new(TypeSchema::requirement(layout.format)),
        }
    }
}

fn statuses(names: &[&str]) -> Vec<Status> {
    names.iter().map(|&name| Status { name: name.to_owned(), stage: Stage::of(name) }).collect()
}
