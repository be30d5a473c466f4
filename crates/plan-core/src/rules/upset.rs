//! The findings that a change to one entity can cause in another. A write warns of those that it causes.

use super::{
    Finding, complete_milestone_open_item, finished_early, needless_wait, outdated, retired_blocker,
};
use crate::graph::{NodeId, Workspace};

const CHECKS: [fn(&Workspace, NodeId) -> Vec<Finding>; 5] = [
    retired_blocker::findings,
    complete_milestone_open_item::findings,
    |plan, node| Vec::from_iter(needless_wait::wait_for_own_milestone(plan, node)),
    |plan, node| Vec::from_iter(finished_early::open_work(plan, node)),
    |plan, node| Vec::from_iter(outdated::still_in_force(plan.entity_graph(), node)),
];

/// What `node` has in `after`, of the kinds that it did not have as `old` in `before`.
pub(crate) fn upset_by_change(
    before: &Workspace,
    old: Option<NodeId>,
    after: &Workspace,
    node: NodeId,
) -> Vec<Finding> {
    let mut caused = Vec::new();
    for check in CHECKS {
        let found = check(after, node);
        if !found.is_empty() && old.is_none_or(|old| check(before, old).is_empty()) {
            caused.extend(found);
        }
    }
    caused
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::testing::*;

    #[test]
    fn a_write_warns_once_of_what_it_upsets_elsewhere() {
        let plan = workspace(&[
            item("v1", "", ""),
            item("SPEC-001", "status='accepted'", ""),
            item("WORK-001", "status='ready' source='SPEC-001' milestone='v1'", ""),
            item("WORK-002", "status='ready'", &needs(&["WORK-001"])),
            item("WORK-003", "status='cancelled'", ""),
            item("WORK-004", "status='done'", ""),
        ]);
        for (id, field, value, says) in [
            ("WORK-001", "status", "cancelled", "WORK-002 waits for WORK-001, which is cancelled"),
            ("WORK-001", "blockedBy", "WORK-003", "so it can never start"),
            ("WORK-002", "supersedes", "WORK-001", "run `plan supersede WORK-001 --by WORK-002`"),
            ("WORK-001", "parent", "WORK-004", "WORK-004 is done, but its subtask WORK-001 is"),
            ("SPEC-001", "status", "implemented", "but WORK-001 is still open"),
            ("v1", "status", "complete", "but WORK-001 is still ready"),
        ] {
            let mut plan = plan.clone();
            let mut warnings = |input: Value| call(&mut plan, "update", input)["warnings"].clone();
            let first = warnings(json!({ "id": id, field: value }));
            assert!(first.to_string().contains(says), "{first}");
            assert_eq!(warnings(json!({ "id": "WORK-001", "note": "Later." })), json!([]));
        }
    }
}
