use super::{Finding, Rule, Severity};
use crate::graph::{EdgeKind, NodeId, Workspace};
use crate::schema::EntityType;

pub(super) const RULE: Rule = Rule::new(
    "complete-milestone-open-item",
    Severity::Warning,
    "A complete milestone still has an open item.",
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
    let milestone = &graph[node];
    let mut findings = Vec::new();
    if milestone.kind != EntityType::Milestone || !milestone.is_achieved() {
        return findings;
    }
    let items = graph.referrers(node, EdgeKind::Milestone).map(|item| &graph[item]);
    for item in items.filter(|item| item.is_open_task()) {
        let says = format!("is complete, but {} is still {}", item.id, item.status());
        let hint = "finish the item, or move it to another milestone";
        findings.push(Finding::at(milestone, "status", &says, hint).target(&item.id));
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn retired_items_are_not_open() {
        let files = [
            item("v1", "status='complete'", ""),
            item("WORK-001", "status='ready' milestone='v1'", ""),
            item("WORK-002", "status='cancelled' milestone='v1'", ""),
        ];
        let found = found(RULE, &files);
        assert!(
            matches!(&found[..], [one] if one.contains("but WORK-001 is still ready")),
            "{found:?}"
        );
    }
}
