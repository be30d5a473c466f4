//! Items and specs that are called finished before what they rest on.

use super::{Finding, Rule, Severity, update_command};
use crate::graph::{BlockerState, EdgeKind, NodeId, Workspace};
use crate::model::Entity;
use crate::schema::{EntityType, Stage};
use crate::text::words::{argument, several};

pub(super) const BLOCKER: Rule = Rule::new(
    "done-with-open-blocker",
    Severity::Warning,
    "A finished item waits for something that is still open.",
    |plan| finished(plan).filter_map(|node| open_blocker(plan, node)).collect(),
);

pub(super) const SUBTASK: Rule = Rule::new(
    "done-with-open-subtask",
    Severity::Warning,
    "A finished item is the parent of one that is still open.",
    |plan| finished(plan).filter_map(|node| open_subtask(plan, node)).collect(),
);

pub(super) const SPEC: Rule = Rule::new(
    "implemented-spec-open-work",
    Severity::Warning,
    "An implemented or shipped spec is the source or the parent of open work. Bugs do not count.",
    |plan| plan.entities_to_check().filter_map(|(node, _)| open_work(plan, node)).collect(),
);

fn finished(plan: &Workspace) -> impl Iterator<Item = NodeId> {
    let is_finished = |entity: &Entity| {
        (entity.kind.is_task() || entity.kind == EntityType::Plan) && entity.is_achieved()
    };
    plan.entities_to_check().filter(move |(_, e)| is_finished(e)).map(|(node, _)| node)
}

fn reopen_command(entity: &Entity) -> String {
    let status = entity.task().map_or("in-progress", |task| task.started_status);
    update_command(entity, "--status", status)
}

fn open_blocker(plan: &Workspace, node: NodeId) -> Option<Finding> {
    let graph = plan.entity_graph();
    let entity = &graph[node];
    let shortfall = plan.open_blockers(node)?;
    let mut open = graph.blockers(node);
    open.retain(|blocker| blocker.state == BlockerState::Open);
    let ids: Vec<_> = open.iter().map(|blocker| blocker.id.as_str()).collect();
    let hint = format!(
        "run {}, or {} if it did not need that",
        reopen_command(entity),
        update_command(entity, "--unblock", &ids.join(","))
    );
    Some(Finding::at(entity, "status", &format!("is {}{shortfall}", entity.status()), hint))
}

fn open_subtask(plan: &Workspace, node: NodeId) -> Option<Finding> {
    let entity = &plan.entity_graph()[node];
    // A list of tasks has a check of its own for this.
    if entity.is_part_of_file() {
        return None;
    }
    let shortfall = plan.open_children(node)?;
    let hint = format!("finish that first, and until then run {}", reopen_command(entity));
    Some(Finding::at(entity, "status", &format!("is {}{shortfall}", entity.status()), hint))
}

pub(super) fn open_work(plan: &Workspace, node: NodeId) -> Option<Finding> {
    let graph = plan.entity_graph();
    let spec = &graph[node];
    if !spec.is_delivered_spec() {
        return None;
    }
    let mut open = Vec::new();
    for link in graph.incoming(node) {
        let item = &graph[link.node];
        let implements_it = matches!(link.kind, EdgeKind::Source | EdgeKind::Parent);
        if implements_it && item.kind == EntityType::Work && item.is_open_task() {
            open.push(item.id.as_str());
        }
    }
    // An item may name the spec as its source and as its parent.
    open.dedup();
    let first = open.first()?;
    let verb = if open.len() == 1 { "is" } else { "are" };
    let says = format!("is {}, but {} {verb} still open", spec.status(), several(&open));
    let hint = format!(
        "run {}, or `plan update {} --status cancelled` if that is no longer wanted",
        update_command(spec, "--status", spec.schema.first_status_in(Stage::Achieved)?),
        argument(first)
    );
    Some(Finding::at(spec, "status", &says, hint))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::{item, needs};

    #[test]
    fn one_finding_names_all_the_open_blockers() {
        let files = [
            item("WORK-001", "status='draft'", ""),
            item("WORK-002", "status='cancelled'", ""),
            item("WORK-003", "status='ready'", "## Blocks\n- {% ref 'WORK-004' /%}"),
            item("WORK-004", "status='done'", &needs(&["WORK-001", "WORK-002", "WORK-404"])),
            item("WORK-005", "status='cancelled'", &needs(&["WORK-001"])),
        ];
        assert_eq!(
            found(BLOCKER, &files),
            ["1:23 WORK-004 is done, but its blockers WORK-003 and WORK-001 are open \
              (run `plan update WORK-004 --status in-progress`, or \
              `plan update WORK-004 --unblock WORK-003,WORK-001` if it did not need that)"]
        );
    }

    #[test]
    fn only_a_child_that_is_still_to_do_counts() {
        let mut files = vec![
            item("WORK-001", "status='done'", ""),
            item("WORK-002", "status='cancelled' parent='WORK-001'", ""),
        ];
        assert!(found(SUBTASK, &files).is_empty());
        files.push(item("BUG-001", "parent='WORK-001'", ""));
        assert!(found(SUBTASK, &files)[0].contains("is done, but its subtask BUG-001 is open"));
    }

    #[test]
    fn a_bug_in_a_shipped_spec_is_no_open_work() {
        let files = [
            item("SPEC-001", "status='shipped'", ""),
            item("SPEC-002", "status='implemented'", ""),
            item("SPEC-003", "status='accepted'", ""),
            item("BUG-001", "source='SPEC-001'", ""),
            item("WORK-001", "source='SPEC-002, SPEC-003' parent='SPEC-002'", ""),
        ];
        let found = found(SPEC, &files);
        let says = "SPEC-002 is implemented, but WORK-001 is still open (run `plan update SPEC-002 --status accepted`";
        assert!(matches!(&found[..], [one] if one.contains(says)), "{found:?}");
    }
}
