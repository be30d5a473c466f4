use std::cell::LazyCell;
use std::collections::HashMap;

use super::{Finding, Rule, Severity};
use crate::graph::{BlockerState, NodeId, Target, Workspace};
use crate::schema::Relation;

pub(super) const RULE: Rule = Rule::new(
    "retired-blocker",
    Severity::Warning,
    "An open item waits for something that was cancelled, rejected or superseded.",
    check,
);

fn check(plan: &Workspace) -> Vec<Finding> {
    let open = plan.entity_graph().entities().filter(|(_, entity)| entity.is_open_task());
    open.flat_map(|(node, _)| findings(plan, node)).collect()
}

fn findings(plan: &Workspace, node: NodeId) -> impl Iterator<Item = Finding> {
    let graph = plan.entity_graph();
    let entity = &plan.entity_graph()[node];
    let retired =
        graph.blockers(node).into_iter().filter(|blocker| blocker.state == BlockerState::Retired);
    let declared: LazyCell<HashMap<_, _>, _> = LazyCell::new(move || {
        let own = entity.dependencies().filter(|r| r.relation == Relation::BlockedBy);
        own.map(|reference| (&reference.target, &reference.span)).collect()
    });
    retired.filter_map(move |blocker| {
        let Target::Resolved(_) = graph.lookup(&blocker.id) else { return None };
        let span = declared.get(&blocker.id).map_or(entity.head.clone(), |&span| span.clone());
        let says = format!(
            "waits for {}, which is {}, so it can never start",
            blocker.id, blocker.status?
        );
        let hint = format!("run `plan update {} --unblock {}`", entity.id, blocker.id);
        Some(Finding::new(entity, span, &says, hint).target(&blocker.id))
    })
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
              (run `plan update WORK-002 --unblock WORK-001`)"]
        );
    }
}
