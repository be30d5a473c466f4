//! The four types of a backlog, with the statuses and choices of its settings.

use std::sync::Arc;

use super::ids::{DECISION_PREFIX, MILESTONE_PREFIX};
use super::{ROW, Settings};
use crate::schema::FieldKind::{Choice, Date, Id, Ids, LastChange, List, Number, Text};
use crate::schema::{
    EntityType, Field, FieldOrigin, Initial, Relation, Schema, SectionRole, Stage, Status,
    TypeSchema,
};

/// The value of `type` that makes a task a bug.
pub(super) const BUG: &str = "bug";

/// A milestone's file has no status. It gets one of these from its tasks and its folder.
pub(super) const OPEN_MILESTONE: &str = "active";
pub(super) const FINISHED_MILESTONE: &str = "complete";
pub(super) const ARCHIVED_MILESTONE: &str = "archived";

#[derive(Debug)]
pub(super) struct Types {
    pub task: Arc<TypeSchema>,
    pub bug: Arc<TypeSchema>,
    pub decision: Arc<TypeSchema>,
    pub milestone: Arc<TypeSchema>,
}

impl Types {
    pub(super) fn new(settings: &Settings, project: &Schema) -> Self {
        let mut task = task(settings);
        project.add_declared_statuses(&mut task);
        let mut bug = bug(&task);
        project.add_declared_statuses(&mut bug);
        let mut decision = decision(settings);
        project.add_declared_statuses(&mut decision);
        Self {
            task: Arc::new(task),
            bug: Arc::new(bug),
            decision: Arc::new(decision),
            milestone: Arc::new(milestone()),
        }
    }

    pub(super) fn all(&self) -> Vec<Arc<TypeSchema>> {
        [&self.task, &self.bug, &self.decision, &self.milestone].map(Arc::clone).to_vec()
    }
}

fn task(settings: &Settings) -> TypeSchema {
    // Backlog.md lets a task name a project only where some are configured.
    let project = if settings.projects.is_empty() {
        Field { origin: FieldOrigin::Tolerated, ..Field::new("project", Text) }
    } else {
        Field::new("project", Choice(settings.projects.clone()))
    };
    // These are all that Backlog.md keeps, in the order in which it writes them.
    let fields = vec![
        Field::new("assignee", List),
        Field::new("reporter", Text),
        Field::new("created_date", Date),
        Field::new("updated_date", LastChange),
        Field::new("due_date", Date),
        Field::new("labels", List),
        Field::new("milestone", Id(Relation::Milestone)),
        Field::new("dependencies", Ids(Relation::BlockedBy)),
        Field::new("references", List),
        Field::new("documentation", List),
        Field::new("modified_files", List),
        Field::new("parent_task_id", Id(Relation::Parent)),
        Field { origin: FieldOrigin::Tolerated, ..Field::new("subtasks", List) },
        Field::new("priority", Choice(settings.priorities.clone())),
        Field::new("type", Choice(settings.types.clone())),
        project,
        Field::new("ordinal", Number),
    ];
    TypeSchema {
        prefix: Some(settings.prefix.clone()),
        digits: settings.digits,
        statuses: task_statuses(settings),
        fields,
        stored_names: &[
            ("tags", "labels"),
            ("parent", "parent_task_id"),
            ("created", "created_date"),
            ("modified", "updated_date"),
        ],
        priorities: settings.priorities.clone(),
        context: &[Relation::Parent, Relation::BlockedBy, Relation::Milestone],
        ..TypeSchema::new("task", EntityType::Work, ROW.name)
    }
}

/// The last status means done, and the one for new tasks means ready. Those between them are under
/// way, and those before have not come up yet.
fn task_statuses(settings: &Settings) -> Vec<Status> {
    let listed = &settings.statuses;
    let is_default = |name: &String| name.eq_ignore_ascii_case(&settings.default_status);
    let default = listed.iter().position(is_default).unwrap_or(0);
    let stage = |index: usize| match index {
        _ if index + 1 == listed.len() => Stage::Achieved,
        _ if index == default => Stage::Ready,
        _ if index < default => Stage::Upcoming,
        _ => Stage::Active,
    };
    let mut statuses: Vec<_> =
        listed.iter().enumerate().map(|(index, name)| status(name, stage(index))).collect();
    // The first status of a type is the one that `create` gives.
    statuses[..=default].rotate_right(1);
    statuses
}

fn bug(task: &TypeSchema) -> TypeSchema {
    let mut bug = TypeSchema { name: BUG.to_owned(), like: EntityType::Bug, ..task.clone() };
    for field in bug.fields.iter_mut().filter(|field| field.name == "type") {
        field.initial = Initial::Value(BUG);
    }
    bug
}

fn decision(settings: &Settings) -> TypeSchema {
    let statuses = ["proposed", "accepted", "rejected", "superseded"];
    TypeSchema {
        prefix: Some(DECISION_PREFIX.to_owned()),
        digits: settings.digits,
        statuses: statuses.iter().map(|name| status(name, Stage::of(name))).collect(),
        fields: vec![Field::new("date", Date).initially(Initial::Today)],
        sections: &[SectionRole::Context, SectionRole::Decision],
        ..TypeSchema::new("decision", EntityType::Decision, ROW.name)
    }
}

fn milestone() -> TypeSchema {
    TypeSchema {
        prefix: Some(MILESTONE_PREFIX.to_owned()),
        statuses: vec![
            status(OPEN_MILESTONE, Stage::Active),
            status(FINISHED_MILESTONE, Stage::Achieved),
            status(ARCHIVED_MILESTONE, Stage::Retired),
        ],
        fields: vec![Field::new("due_date", Date)],
        stored_names: &[("target", "due_date")],
        ..TypeSchema::new("milestone", EntityType::Milestone, ROW.name)
    }
}

fn status(name: &str, stage: Stage) -> Status {
    Status { name: name.to_owned(), stage }
}
