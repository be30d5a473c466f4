use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::{Finding, Rule, Severity};
use crate::graph::{EdgeKind, Graph, NodeId, Workspace};
use crate::model::{Entity, Reference};
use crate::schema::Relation;

pub(super) const RULE: Rule =
    Rule::new("circular-dependency", Severity::Error, "Items wait for each other.", check);

/// An attribute of this name used to mean nothing, so a plan that has one must not come to fail.
pub(super) const PARENTS: Rule = Rule::new(
    "circular-parent",
    Severity::Warning,
    "An item is under itself, by way of its parents.",
    check_parents,
);

fn check(plan: &Workspace) -> Vec<Finding> {
    let graph = plan.entity_graph();
    graph.cycles(EdgeKind::BlockedBy).iter().filter_map(|group| finding(graph, group)).collect()
}

fn check_parents(plan: &Workspace) -> Vec<Finding> {
    let graph = plan.entity_graph();
    let finding = |group: &Vec<NodeId>| {
        let child = *group.first()?;
        let parent = graph.targets(child, EdgeKind::Parent).next()?;
        let way = graph.way_round(group, EdgeKind::Parent, child, parent);
        let says = format!("is under itself: {}", graph.describe_way(&way));
        let (entity, reference) = graph.declaration(child, parent, EdgeKind::Parent)?;
        let hint = format!("break the cycle, as with `plan update {} --unset parent`", entity.id);
        Some(Finding::at_reference(entity, reference, &says, hint))
    };
    graph.cycles(EdgeKind::Parent).iter().filter_map(finding).collect()
}

fn finding(graph: &Graph, group: &[NodeId]) -> Option<Finding> {
    let from = *group.first()?;
    let to = graph.targets(from, EdgeKind::BlockedBy).find(|to| group.binary_search(to).is_ok())?;
    let way = graph.way_round(group, EdgeKind::BlockedBy, from, to);
    let says = format!("is in a cycle: {}", graph.describe_way(&way));
    let (entity, reference) = graph.declaration(from, to, EdgeKind::BlockedBy)?;
    let hint =
        format!("break it, as with `plan update {} --unblock {}`", graph[from].id, graph[to].id);
    let finding = Finding::at_reference(entity, reference, &says, hint);
    Some(Finding {
        is_lenient: needs_lenient_part(graph, group),
        is_shelved: group.iter().all(|&node| graph[node].is_shelved),
        ..finding
    })
}

/// Whether the group has no cycle without the dependencies that earlier releases passed over.
fn needs_lenient_part(graph: &Graph, group: &[NodeId]) -> bool {
    let mut waits = Vec::new();
    for (own, &node) in group.iter().enumerate() {
        let entity = &graph[node];
        let declared = entity.references.iter().filter(|r| r.relation.is_dependency());
        for reference in declared.filter(|reference| !is_lenient(entity, reference)) {
            let Some(target) = graph.resolve(reference).first() else {
                continue;
            };
            let Ok(other) = group.binary_search(&target) else { continue };
            let own = NodeId::new(own);
            let other = NodeId::new(other);
            waits.push(if reference.relation == Relation::Blocks {
                (other, own)
            } else {
                (own, other)
            });
        }
    }
    toposort(&DiGraph::<(), ()>::from_edges(waits), None).is_ok()
}

/// Under a heading with an annotation, a tag was read as a mention and as no dependency.
fn is_lenient(entity: &Entity, dependency: &Reference) -> bool {
    let section = entity.section_at(dependency.span.start);
    entity.is_lenient(dependency.span.start)
        || section.is_some_and(|section| entity.text(section.heading.clone()).ends_with("%}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn one_cycle_is_one_issue() {
        let files = [
            item("WORK-001", "", "## Blocks\n- {% ref 'WORK-003' /%}"),
            item(
                "WORK-002",
                "",
                "## Blocks\n- {% ref 'WORK-001' /%}\n## Needs\n- {% ref 'WORK-003' /%}",
            ),
            item("WORK-003", "", ""),
            item("WORK-004", "", "## Needs\n- {% ref 'WORK-001' /%}"),
        ];
        assert_eq!(
            found(RULE, &files),
            ["6:3 WORK-002 is in a cycle: WORK-001 → WORK-002 → WORK-003 → WORK-001 \
              (break it, as with `plan update WORK-001 --unblock WORK-002`)"]
        );
    }

    #[test]
    fn an_item_can_wait_for_itself() {
        for section in ["Needs", "Blocks"] {
            let files = [item("WORK-001", "", &format!("## {section}\n- {{% ref 'WORK-001' /%}}"))];
            assert!(found(RULE, &files)[0].contains("cycle: WORK-001 → WORK-001 ("));
        }
    }
}
