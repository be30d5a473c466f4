//! Whether a call has to ask git for evidence. That takes time, so it does only if it may finish something.

use super::{Attributes, UpdateInput};
use crate::graph::{Need, Workspace};
use crate::model::Entity;
use crate::schema::{Condition, Stage};

fn requires_evidence(plan: &Workspace) -> bool {
    plan.config().finish_requires.contains(&Condition::Evidence)
}

/// For a call that sets these attributes on entities of any type.
pub(super) fn need_of_setting(plan: &Workspace, set: &Attributes) -> Option<Need> {
    let finishes = |status: &String| {
        plan.config().types().any(|schema| schema.stage_of(status) == Stage::Achieved)
    };
    let mut statuses = set.status.iter().chain(set.attrs.get("status"));
    (requires_evidence(plan) && statuses.any(finishes)).then_some(Need::Evidence)
}

/// For a call whose statuses are in a file that is not read yet.
pub(super) fn need_of_unknown(plan: &Workspace) -> Option<Need> {
    requires_evidence(plan).then_some(Need::Evidence)
}

pub(super) fn need_of_update(plan: &Workspace, update: &UpdateInput) -> Option<Need> {
    if !requires_evidence(plan) {
        return None;
    }
    let ticks = update.check.len() + update.check_at.len() + update.step.len();
    let found = plan.find(&update.id).ok();
    let may_end_by_ticks = found.is_some_and(|node| ends_by_ticks(&plan.entity_graph()[node]));
    if ticks > 0 && may_end_by_ticks || update.unset.iter().any(|name| name == "status") {
        return Some(Need::Evidence);
    }
    need_of_setting(plan, &update.set)
}

/// For a call that takes a box away: one in the entity `id`, or the subtask that it is. That may have
/// been the last open one.
pub(super) fn need_of_removal(plan: &Workspace, id: &str) -> Option<Need> {
    if !requires_evidence(plan) {
        return None;
    }
    let entity = &plan.entity_graph()[plan.find(id).ok()?];
    let may_finish = ends_by_ticks(entity) || entity.schema.has_only_marks;
    may_finish.then_some(Need::Evidence)
}

/// Whether the status of `entity` follows from its boxes, and can be a finished one.
fn ends_by_ticks(entity: &Entity) -> bool {
    let is_derived = entity.derived_status.is_some() && entity.get("status").is_none();
    // A checklist has one finished status that only its own tool gives. A project may declare more.
    let finished = entity.schema.statuses.iter().filter(|status| status.stage == Stage::Achieved);
    is_derived && finished.count() > usize::from(entity.schema.is_checklist)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::ErrorCode;
    use crate::graph::{Need, Workspace};
    use crate::ops::table::{Edit, Request};
    use crate::testing::*;

    fn plan(required: &str) -> Workspace {
        workspace(&[
            ("plan.toml".to_owned(), format!("[finish]\nrequire = ['{required}']")),
            item("WORK-001", "status='ready'", "- [ ] Rings"),
            item("WORK-002", "status='done' pr='o/r#1'", ""),
            plan_file("bell", "type: fix", "## Steps\n1. [x] Cast\n2. [ ] Ring"),
        ])
    }

    fn finishing_calls() -> [(&'static str, Value); 5] {
        let new = json!({ "op": "create", "type": "work", "title": "A", "status": "done" });
        [
            ("update", json!({ "id": "WORK-001", "attrs": { "status": "Done" } })),
            ("update", json!({ "id": "bell", "step": 2, "status": "completed" })),
            ("bulk_update", json!({ "ids": "WORK-001", "status": "done" })),
            ("create", json!({ "type": "bug", "title": "A", "status": "fixed" })),
            ("batch", json!({ "steps": [new] })),
        ]
    }

    fn asks_git(plan: &Workspace, operation: &str, input: &Value) -> bool {
        Request::parse(operation, &input.to_string()).unwrap().needs(plan).contains(&Need::Evidence)
    }

    #[test]
    fn git_is_asked_only_where_evidence_is_required_and_something_may_finish() {
        let strict = plan("evidence");
        for (operation, input) in finishing_calls() {
            assert!(asks_git(&strict, operation, &input), "{input}");
            assert!(!asks_git(&plan("criteria"), operation, &input), "{input}");
        }
        let goes_on = json!({ "id": "WORK-001", "check": "Rings", "status": "in-progress" });
        assert!(!asks_git(&strict, "update", &goes_on));
    }

    #[test]
    fn without_git_only_the_files_count_and_the_refusal_says_so() {
        let mut plan = plan("evidence");
        for (operation, input) in finishing_calls() {
            let error = try_call(&mut plan, operation, input).unwrap_err();
            assert_eq!(error.code, ErrorCode::Unfinished);
            assert!(error.message.contains("commits and code were not searched"), "{error}");
        }
        call(&mut plan, "update", json!({ "id": "WORK-001", "status": "done", "pr": "o/r#2" }));
        // Git is not asked for this, so it cannot be told that nothing is left.
        call(&mut plan, "update", json!({ "id": "WORK-002", "unset": "pr" }));
    }
}
