//! Items that wait for nothing, or for what cannot come before them.

use super::{Finding, Rule, Severity, update_command};
use crate::graph::{EdgeKind, NodeId, Workspace};
use crate::schema::Stage;

pub(super) const STALE: Rule = Rule::new(
    "stale-blocked",
    Severity::Warning,
    "An item is `blocked`, though all that it waited for is achieved.",
    |plan| plan.entities_to_check().filter_map(|(node, _)| stale(plan, node)).collect(),
);

pub(super) const OWN_MILESTONE: Rule = Rule::new(
    "blocked-by-own-milestone",
    Severity::Warning,
    "An open item waits for the milestone that it is in.",
    |plan| {
        let all = plan.entities_to_check();
        all.filter_map(|(node, _)| wait_for_own_milestone(plan, node)).collect()
    },
);

fn stale(plan: &Workspace, node: NodeId) -> Option<Finding> {
    let graph = plan.entity_graph();
    let entity = &graph[node];
    if entity.stage() != Stage::Blocked {
        return None;
    }
    let task = entity.task()?;
    // Without a dependency, it is blocked by something that the plan does not know.
    graph.targets(node, EdgeKind::BlockedBy).next()?;
    if !graph.blockers(node).is_empty() {
        return None;
    }
    let says = format!("waits for nothing now, but is still {}", task.status);
    let command = update_command(entity, "--status", task.ready_status);
    Some(Finding::at(entity, "status", &says, format!("run {command} if it can start")))
}

pub(super) fn wait_for_own_milestone(plan: &Workspace, node: NodeId) -> Option<Finding> {
    let graph = plan.entity_graph();
    let entity = &graph[node];
    if !entity.is_open_task() {
        return None;
    }
    let own = graph.targets(node, EdgeKind::Milestone).next()?;
    let milestone = &graph[own];
    // Other rules report an open item in a milestone that is over.
    if milestone.is_achieved() || milestone.is_retired() {
        return None;
    }
    graph.targets(node, EdgeKind::BlockedBy).find(|&blocker| blocker == own)?;
    let says = format!("waits for its own milestone {}, which waits for it", milestone.id);
    let hint = format!("run {}", update_command(entity, "--unblock", &milestone.id));
    Some(Finding::at(entity, "milestone", &says, hint).target(&milestone.id))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::rules::found;
    use crate::testing::*;

    #[test]
    fn blocked_is_stale_only_once_its_dependencies_are_achieved() {
        let files = [
            item("WORK-001", "status='done'", ""),
            item("WORK-002", "status='blocked'", &needs(&["WORK-001"])),
            item("WORK-003", "status='blocked'", ""),
            item("WORK-004", "status='blocked'", &needs(&["WORK-001", "WORK-003"])),
            item("WORK-005", "status='blocked'", &needs(&["WORK-001", "WORK-404"])),
        ];
        assert_eq!(
            found(STALE, &files),
            ["1:23 WORK-002 waits for nothing now, but is still blocked \
              (run `plan update WORK-002 --status ready` if it can start)"]
        );
    }

    #[test]
    fn the_edit_that_makes_a_wait_for_the_own_milestone_warns_once() {
        let files = [
            item("v1", "", ""),
            item("v2", "", ""),
            item("WORK-001", "milestone='v1'", ""),
            item("WORK-002", "milestone='v2'", &needs(&["v1"])),
        ];
        let mut plan = workspace(&files);
        assert!(OWN_MILESTONE.check(&plan).is_empty());
        let mut warnings = |input| call(&mut plan, "update", input)["warnings"].clone();
        let expected = |id| {
            json!([format!(
                "{id} waits for its own milestone v1, which waits for it; run `plan update {id} --unblock v1`"
            )])
        };
        assert_eq!(warnings(json!({ "id": "WORK-001", "blockedBy": "v1" })), expected("WORK-001"));
        assert_eq!(warnings(json!({ "id": "WORK-002", "milestone": "v1" })), expected("WORK-002"));
        assert_eq!(warnings(json!({ "id": "WORK-002", "note": "Later." })), json!([]));
        assert_eq!(OWN_MILESTONE.check(&plan).len(), 2);
    }
}
