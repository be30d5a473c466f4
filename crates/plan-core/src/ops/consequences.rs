//! What a call means for the plan as a whole. It is judged once, after the last step.

use std::collections::HashSet;

use serde_json::json;

use super::FieldChange;
use crate::edit::{Batch, Change};
use crate::graph::{NodeId, Target, Workspace};
use crate::model::Entity;
use crate::research::protocol;
use crate::schema::{Condition, Stage};
use crate::{Error, ErrorCode, Result, rules};

/// What one step of a call has done.
pub(super) struct Staged {
    /// The entity that the step names.
    pub id: String,
    pub path: String,
    pub changes: Vec<FieldChange>,
    pub warnings: Vec<String>,
    /// Whether it gave a status, be that a new one or not.
    pub sets_status: bool,
    /// How it ends its entity, if it does. That is carried through after the last step.
    pub ending: Option<Ending>,
}

pub(super) enum Ending {
    Deleted {
        unlink: bool,
    },
    Superseded {
        /// The ids of its successors.
        by: Vec<String>,
        /// How far along it was until then.
        stage: Stage,
    },
}

impl Staged {
    pub(super) fn new(entity: &Entity) -> Self {
        Self {
            id: entity.id.clone(),
            path: entity.path().to_owned(),
            changes: Vec::new(),
            warnings: Vec::new(),
            sets_status: false,
            ending: None,
        }
    }
}

pub(super) struct Consequences {
    /// The open items that waited for something before, and now wait for nothing.
    pub unblocked: Vec<String>,
    /// Those of the whole call, of its steps and of the host, each once.
    pub warnings: Vec<String>,
}

impl Consequences {
    /// Checks the batch that `steps` made, and gives its changes. It refuses to finish an item that
    /// lacks what the project requires.
    pub(super) fn finish(batch: Batch, steps: &[Staged]) -> Result<(Vec<Change>, Self)> {
        let before = batch.before();
        let checked = batch.finish()?;
        let after = &checked.after;
        let changed: HashSet<_> = checked.changes.iter().map(Change::path).collect();
        let given_status: HashSet<_> =
            steps.iter().filter(|step| step.sets_status).map(|step| step.id.as_str()).collect();

        let mut unblocked = Vec::new();
        let mut warnings = Vec::new();
        let graph = after.entity_graph();
        // Each check below looks no further than an entity's neighbours, or along a line of successors.
        let mut is_concerned = graph.near_a_change(before.entity_graph());
        for id in &given_status {
            graph.with_id(id).iter().for_each(|node| is_concerned[node.index()] = true);
        }
        for (node, entity) in graph.entities() {
            if !is_concerned[node.index()] && graph.direct_successors(node).is_empty() {
                debug_assert!(is_unaffected(before, after, node), "{} is affected", entity.id);
                continue;
            }
            let id = entity.id.as_str();
            let is_given_status = given_status.contains(id);
            if entity.is_achieved() && (is_given_status || changed.contains(entity.path())) {
                warnings.extend(judge_finished(before, after, node, is_given_status)?);
            } else if entity.is_achieved() {
                warnings.extend(newly_undercut(before, after, node));
            }
            if entity.is_open_task() && is_freed(before, after, node) {
                unblocked.push(id.to_owned());
                warnings.extend(still_marked_blocked(entity));
            }
            for finding in rules::upset_by_change(before, earlier(before, entity), after, node) {
                warnings.push(format!("{}; {}", finding.message, finding.hint));
            }
        }
        warnings.extend(steps.iter().flat_map(|step| &step.warnings).cloned());
        warnings.extend_from_slice(&before.env().warnings);
        let mut seen = HashSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok((checked.changes, Self { unblocked, warnings }))
    }
}

/// What is taken to hold for an entity that is far from every change. Tests check that it does.
fn is_unaffected(before: &Workspace, after: &Workspace, node: NodeId) -> bool {
    let old = earlier(before, &after.entity_graph()[node]);
    !is_freed(before, after, node)
        && newly_undercut(before, after, node).is_empty()
        && rules::upset_by_change(before, old, after, node).is_empty()
}

/// The node that an entity had before the call, if it was there.
fn earlier(before: &Workspace, entity: &Entity) -> Option<NodeId> {
    let graph = before.entity_graph();
    match graph.lookup(&entity.id) {
        Target::Resolved(node) => Some(node),
        Target::Ambiguous(nodes) => {
            nodes.iter().copied().find(|&node| graph[node].path() == entity.path())
        }
        Target::Missing => None,
    }
}

/// The warnings for an entity that is finished after the call. What it lacked as a finished item
/// before is said again only if its status was given.
fn judge_finished(
    before: &Workspace,
    after: &Workspace,
    node: NodeId,
    is_given_status: bool,
) -> Result<Vec<String>> {
    let entity = &after.entity_graph()[node];
    let finished_before =
        earlier(before, entity).filter(|&old| before.entity_graph()[old].is_achieved());
    let required = &after.config().finish_requires;
    let mut warnings = Vec::new();
    let mut unmet = Vec::new();
    let mut reasons = Vec::new();
    for condition in Condition::ALL {
        let is_required = required.contains(&condition);
        if !is_required && !matches!(condition, Condition::Criteria | Condition::Blockers) {
            continue;
        }
        // Git is not asked about an item that only stays finished, so its evidence is not known.
        if condition == Condition::Evidence && finished_before.is_some() && !is_given_status {
            continue;
        }
        let shortfalls = after.shortfalls(node, condition);
        let is_known =
            finished_before.is_some_and(|old| !before.shortfalls(old, condition).is_empty());
        if shortfalls.is_empty() || is_known && !is_given_status {
            continue;
        }
        let sentences = |verb: &str| -> Vec<_> {
            let start = format!("{} {verb} {}", entity.id, entity.status());
            shortfalls.iter().map(|shortfall| format!("{start}{shortfall}")).collect()
        };
        if is_required && !is_known {
            unmet.push(condition.name());
            reasons.extend(sentences("would be"));
        } else {
            warnings.extend(sentences("is"));
        }
    }
    if finished_before.is_none() {
        warnings.extend(protocol::missing_brief(after.entity_graph(), node));
    }
    if unmet.is_empty() {
        return Ok(warnings);
    }
    let mut hint = format!(
        "`[finish] require` in plan.toml asks for {}; see to that first, or leave {} open",
        unmet.join(" and "),
        entity.id
    );
    if unmet.contains(&Condition::Evidence.name()) {
        hint += ". Evidence is a run that `plan verify` recorded, a `pr`, or its id in tracked code \
                 or in the message of a commit that changes more than the plan";
    }
    Err(Error::new(ErrorCode::Unfinished, reasons.join("; "))
        .with_hint(hint)
        .with_details(json!({ "id": entity.id, "unmet": unmet })))
}

fn is_freed(before: &Workspace, after: &Workspace, node: NodeId) -> bool {
    let graph = after.entity_graph();
    let waited = |old| !before.entity_graph().blockers(old).is_empty();
    earlier(before, &graph[node]).is_some_and(waited) && graph.blockers(node).is_empty()
}

/// A finished item can gain an open child or blocker through a change to that one. Reopening is
/// honest, so it is never refused.
fn newly_undercut(before: &Workspace, after: &Workspace, node: NodeId) -> Vec<String> {
    let entity = &after.entity_graph()[node];
    let shortfalls = after.shortfalls(node, Condition::Blockers);
    let was_sound = |old| before.shortfalls(old, Condition::Blockers).is_empty();
    if shortfalls.is_empty() || !earlier(before, entity).is_some_and(was_sound) {
        return Vec::new();
    }
    vec![format!("{} is {}{}", entity.id, entity.status(), shortfalls.concat())]
}

fn still_marked_blocked(entity: &Entity) -> Option<String> {
    let ready = entity.task().filter(|task| task.stage == Stage::Blocked)?.ready_status;
    Some(format!(
        "{} waits for nothing now, but is still {}; set it to {ready} if it can start",
        entity.id,
        entity.status()
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;
    use crate::{ErrorCode, Workspace};

    fn chain(settings: &str) -> Workspace {
        workspace(&[
            ("plan.toml".to_owned(), settings.to_owned()),
            item("WORK-001", "status='ready'", ""),
            item("WORK-002", "status='ready'", &format!("- [ ] Rings\n\n{}", needs(&["WORK-001"]))),
            item("WORK-003", "status='blocked'", &needs(&["WORK-002"])),
            item("WORK-004", "status='ready' parent='WORK-002'", &needs(&["WORK-001"])),
            item("WORK-005", "status='ready'", &needs(&["WORK-001", "WORK-002"])),
        ])
    }

    #[test]
    fn finishing_names_what_is_freed_and_what_is_still_open() {
        let output = call(&mut chain(""), "update", json!({ "id": "WORK-002", "status": "done" }));
        assert_eq!(output["unblocked"], json!(["WORK-003"]));
        let expected = json!([
            "WORK-002 is done with 1 open criterion",
            "WORK-002 is done, but its blocker WORK-001 is open",
            "WORK-002 is done, but its subtask WORK-004 is open",
            "WORK-003 waits for nothing now, but is still blocked; set it to ready if it can start",
        ]);
        assert_eq!(output["warnings"], expected);
    }

    #[test]
    fn what_is_required_is_refused_by_every_operation_that_can_finish() {
        let mut plan = chain("[finish]\nrequire = ['criteria', 'blockers', 'resolution']");
        for (operation, input) in [
            ("update", json!({ "id": "WORK-002", "status": "done" })),
            ("bulk_update", json!({ "ids": ["WORK-002"], "status": "done" })),
            ("batch", json!({ "steps": [{ "op": "update", "id": "WORK-002", "status": "done" }] })),
        ] {
            let error = try_call(&mut plan, operation, input).unwrap_err();
            assert_eq!(error.code, ErrorCode::Unfinished);
            assert_eq!(
                error.details.unwrap()["unmet"],
                json!(["criteria", "blockers", "resolution"])
            );
        }
        let done = json!({ "type": "work", "title": "A", "status": "done" });
        assert_eq!(try_call(&mut plan, "create", done).unwrap_err().code, ErrorCode::Unfinished);
        call(&mut plan, "update", json!({ "id": "WORK-005", "status": "cancelled" }));

        let finish = |id| json!({ "op": "update", "id": id, "status": "done", "resolve": "Done." });
        let tick = json!({ "op": "update", "id": "WORK-002", "check": "Rings" });
        let steps = json!([finish("WORK-002"), tick, finish("WORK-004"), finish("WORK-001")]);
        assert_eq!(
            call(&mut plan, "batch", json!({ "steps": steps }))["unblocked"],
            json!(["WORK-003"])
        );
    }

    #[test]
    fn an_item_that_was_finished_before_can_still_be_changed() {
        let mut plan = workspace(&[
            ("plan.toml".to_owned(), "[finish]\nrequire = ['criteria']".to_owned()),
            item("WORK-001", "status='done'", "- [ ] Rings"),
        ]);
        let output = call(&mut plan, "update", json!({ "id": "WORK-001", "note": "Later." }));
        assert_eq!(output["warnings"], json!([]));
    }

    #[test]
    fn an_unknown_condition_is_named_with_its_place() {
        let error = Workspace::from_files([("plan.toml", "[finish]\nrequire = ['critera']")]);
        let error = error.unwrap_err();
        assert_eq!(error.message, "plan.toml:2:12: `critera` cannot be required");
        assert_eq!(error.hint.unwrap(), "did you mean `criteria`?");
    }
}
