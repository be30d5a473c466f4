use std::cell::LazyCell;
use std::collections::HashMap;

use super::{Finding, Rule, Severity};
use crate::graph::{BlockerState, Graph, NodeId, Target, Workspace};
use crate::schema::Relation;

pub(super) const RULE: Rule = Rule::new(
    "retired-blocker",
    Severity::Warning,
    "An open item waits for something that was cancelled, rejected or superseded.",
    check,
);

fn check(plan: &Workspace) -> Vec<Finding> {
    let mut all = Vec::new();
    for (node, _) in plan.entities_to_check() {
        all.extend(findings(plan, node));
    }
    all
}

pub(super) fn findings(plan: &Workspace, node: NodeId) -> Vec<Finding> {
    let graph = plan.entity_graph();
    let entity = &graph[node];
    if !entity.is_open_task() {
        return Vec::new();
    }
    let retired =
        graph.blockers(node).into_iter().filter(|blocker| blocker.state == BlockerState::Retired);
    let declared: LazyCell<HashMap<_, _>, _> = LazyCell::new(move || {
        let own = entity.dependencies().filter(|r| r.relation == Relation::BlockedBy);
        own.map(|reference| (&reference.target, &reference.span)).collect()
    });
    let findings = retired.filter_map(move |blocker| {
        let Target::Resolved(retired) = graph.lookup(&blocker.id) else { return None };
        let span = declared.get(&blocker.id).map_or(entity.head.clone(), |&span| span.clone());
        let says = format!(
            "waits for {}, which is {}, so it can never start",
            blocker.id, blocker.status?
        );
        let hint = hint(graph, &entity.id, retired);
        Some(Finding::new(entity, span, &says, hint).target(&blocker.id))
    });
    findings.collect()
}

/// Merely to unblock an item whose blocker was replaced would start it too early.
fn hint(graph: &Graph, waiter: &str, retired: NodeId) -> String {
    let id = &graph[retired].id;
    let live = graph.replacement_ids(retired);
    if !live.is_empty() {
        return format!("run `plan supersede {id} --by {}`, which moves the wait", live.join(","));
    }
    if graph[retired].status().eq_ignore_ascii_case("superseded") {
        return format!(
            "run `plan supersede {id} --by ID` with its successor, which moves the wait"
        );
    }
    format!(
        "if something takes its place, run `plan supersede {id} --by ID`; \
         if not, `plan update {waiter} --unblock {id}`"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn only_open_items_are_stuck() {
        let needs = "## Needs\n- {% ref 'WORK-001' /%}";
        let files = [
            item("WORK-001", "status='cancelled'", ""),
            item("WORK-002", "status='ready'", needs),
            item("WORK-003", "status='done'", needs),
        ];
        assert_eq!(
            found(RULE, &files),
            ["6:3 WORK-002 waits for WORK-001, which is cancelled, so it can never start \
              (if something takes its place, run `plan supersede WORK-001 --by ID`; \
              if not, `plan update WORK-002 --unblock WORK-001`)"]
        );
        let replaced = [&files[..], &[item("WORK-004", "supersedes='WORK-001'", "")]].concat();
        assert!(found(RULE, &replaced)[0].contains("(run `plan supersede WORK-001 --by WORK-004`"));
    }
}
