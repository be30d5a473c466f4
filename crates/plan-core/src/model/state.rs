//! How far along an entity is, and how urgent.

use super::{Entity, Task};
use crate::schema::{COMPLEXITIES, EntityType, SEVERITIES, Stage};

/// The one active status in which the work is done, and only waits to be looked at.
const HANDED_IN: &str = "review";

const USUAL_PRIORITY: &str = "medium";

/// The order in which to take entities. A lower one goes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Urgency {
    pub priority: usize,
    pub complexity: usize,
    pub order: i64,
}

impl Entity {
    /// The file's own word, or else the default of its type.
    pub(crate) fn status(&self) -> &str {
        self.get("status").or(self.derived_status).unwrap_or_else(|| self.schema.default_status())
    }

    pub(crate) fn stage(&self) -> Stage {
        self.fixed_stage.unwrap_or_else(|| self.schema.stage_of(self.status()))
    }

    pub(crate) fn is_achieved(&self) -> bool {
        self.stage() == Stage::Achieved
    }

    pub(crate) fn is_retired(&self) -> bool {
        self.stage() == Stage::Retired
    }

    /// Whether it is work or a bug that still has to be done.
    pub(crate) fn is_open_task(&self) -> bool {
        self.kind.is_task() && !matches!(self.stage(), Stage::Achieved | Stage::Retired)
    }

    /// Whether it is a spec that is not only accepted, but built.
    pub(crate) fn is_delivered_spec(&self) -> bool {
        self.kind == EntityType::Spec && matches!(self.status(), "implemented" | "shipped")
    }

    /// Whether someone is working on it, by its status.
    pub(crate) fn is_under_way(&self) -> bool {
        let is_done_by_someone = self.kind.is_task() || self.kind == EntityType::Plan;
        is_done_by_someone && self.stage() == Stage::Active && !self.is_handed_in()
    }

    pub(crate) fn is_handed_in(&self) -> bool {
        self.status().eq_ignore_ascii_case(HANDED_IN)
    }

    pub(crate) fn task(&self) -> Option<Task<'_>> {
        if !self.kind.is_task() {
            return None;
        }
        let schema = &self.schema;
        let ready_status = schema.first_status_in(Stage::Ready).unwrap_or(schema.default_status());
        let mut active = schema.statuses.iter().filter(|status| status.stage == Stage::Active);
        let started = active.find(|status| !status.name.eq_ignore_ascii_case(HANDED_IN));
        let task = Task {
            id: &self.id,
            own_id: self.own_id(),
            path: self.criteria.first().map_or(self.path(), |first| &first.source.path),
            shares_file: self.is_part_of_file(),
            title: self.title.as_deref().unwrap_or_default(),
            status: self.status(),
            stage: self.stage(),
            ready_status,
            started_status: started.map_or(ready_status, |status| &status.name),
            is_finished: !self.is_open_task() || self.is_handed_in(),
            is_archived: self.is_shelved && self.is_retired(),
        };
        if schema.is_checklist {
            return Some(Task { ready_status: task.status, started_status: task.status, ..task });
        }
        Some(task)
    }

    /// Its priority. A bug's severity stands in, and anything unknown is medium.
    pub(crate) fn priority(&self) -> &str {
        self.schema.priorities.get(self.priority_rank()).map_or(USUAL_PRIORITY, String::as_str)
    }

    pub(crate) fn complexity(&self) -> &'static str {
        COMPLEXITIES[self.urgency().complexity]
    }

    pub(crate) fn urgency(&self) -> Urgency {
        Urgency {
            priority: self.priority_rank(),
            complexity: self.rank("complexity", COMPLEXITIES).unwrap_or(COMPLEXITIES.len() - 1),
            order: self.order.unwrap_or(i64::MAX),
        }
    }

    fn priority_rank(&self) -> usize {
        let scale = &self.schema.priorities;
        let place_of = |word: &str| scale.iter().position(|step| step.eq_ignore_ascii_case(word));
        let by_severity =
            self.rank("severity", SEVERITIES).filter(|_| self.kind == EntityType::Bug);
        let given = by_severity.or_else(|| place_of(self.get("priority")?));
        given.or_else(|| place_of(USUAL_PRIORITY)).unwrap_or(scale.len())
    }

    fn rank(&self, name: &str, scale: &[&str]) -> Option<usize> {
        let value = self.get(name)?;
        scale.iter().position(|step| *step == value)
    }
}
