use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::{Finding, Rule, Severity};
use crate::Workspace;
use crate::graph::{EdgeKind, Graph, Node, Target};
use crate::model::{Entity, Reference, Relation};

pub(super) const RULE: Rule =
    Rule::new("circular-dependency", Severity::Error, "Items wait for each other.", check);

fn check(plan: &Workspace) -> Vec<Finding> {
    let graph = plan.linked();
    graph.cycles().iter().filter_map(|group| finding(graph, group)).collect()
}

fn finding(graph: &Graph, group: &[Node]) -> Option<Finding> {
    let from = *group.first()?;
    let to = graph.targets(from, EdgeKind::BlockedBy).find(|to| group.binary_search(to).is_ok())?;
    let says = format!("is in a cycle: {}", graph.describe_way(&graph.way_round(group, from, to)));
    let (entity, reference) = graph.declaration(from, to)?;
    let hint =
        format!("break it, as with `plan update {} --unblock {}`", graph[from].id, graph[to].id);
    let finding = Finding::new(entity, reference.span.clone(), &says, hint);
    Some(Finding {
        is_lenient: needs_lenient_part(graph, group),
        ..finding.target(&reference.target)
    })
}

/// Whether the group has no cycle without the dependencies that earlier releases passed over.
fn needs_lenient_part(graph: &Graph, group: &[Node]) -> bool {
    let mut waits = Vec::new();
    for (own, &node) in group.iter().enumerate() {
        let entity = &graph[node];
        let declared = entity.references.iter().filter(|r| r.relation.is_dependency());
        for reference in declared.filter(|reference| !is_lenient(entity, reference)) {
            let (Target::Resolved(target) | Target::Ambiguous(&[target, ..])) =
                graph.resolve(reference)
            else {
                continue;
            };
            let Ok(other) = group.binary_search(&target) else { continue };
            let (own, other) = (Node::new(own), Node::new(other));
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
