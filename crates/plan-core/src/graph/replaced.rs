//! What has taken the place of an entity.

use std::collections::HashSet;

use petgraph::visit::EdgeRef;

use super::{EdgeKind, Graph, NodeId};
use crate::limits;
use crate::model::Entity;
use crate::schema::{EntityType, Relation};

impl Graph {
    /// What stands in the place of `node` now: the last of each line of its successors. One that
    /// was cancelled or rejected replaces nothing.
    pub(crate) fn replacements(&self, node: NodeId) -> Vec<NodeId> {
        if self.direct_successors(node).is_empty() {
            return Vec::new();
        }
        let mut seen = HashSet::from([node]);
        let mut line = vec![node];
        let mut last = Vec::new();
        for index in 0.. {
            let Some(&current) = line.get(index) else { break };
            let successors = self.direct_successors(current);
            // Past the limit, a successor is named although it has one of its own.
            let is_cut_short = !successors.is_empty() && line.len() > limits::SUCCESSORS;
            if is_cut_short || successors.is_empty() && !self[current].is_retired() {
                last.push(current);
            } else {
                let within_limit = successors.iter().take(limits::SUCCESSORS);
                line.extend(within_limit.filter(|&&next| seen.insert(next)));
            }
        }
        if last.is_empty() {
            // In a cycle none is the last.
            last.extend(line[1..].iter().filter(|&&other| !self[other].is_retired()));
        }
        last
    }

    pub(crate) fn replacement_ids(&self, node: NodeId) -> Vec<String> {
        self.replacements(node).into_iter().map(|other| self[other].id.clone()).collect()
    }

    /// What replaces `node` itself, be that replaced in turn or not.
    pub(crate) fn direct_successors(&self, node: NodeId) -> &[NodeId] {
        &self.successors.get_or_init(|| self.all_successors())[node.index()]
    }

    fn all_successors(&self) -> Vec<Vec<NodeId>> {
        let mut successors = vec![Vec::new(); self.entities.len()];
        let mut seen = HashSet::new();
        for edge in self.links.edge_references() {
            if !self.joins_entities(edge, EdgeKind::Supersedes) {
                continue;
            }
            let mut new = edge.source();
            let mut old = edge.target();
            let is_attribute = self.reference(edge.weight()).relation == Relation::Supersedes;
            if is_attribute && names_its_successor(&self[new], &self[old]) {
                std::mem::swap(&mut new, &mut old);
            }
            if new != old && has_replaced(&self[new], &self[old]) && seen.insert((new, old)) {
                successors[old.index()].push(new);
            }
        }
        successors
    }
}

/// On superseded work, `supersedes` may name what replaced it, as refrakt asks. Between two
/// superseded items only their numbers tell which came later.
fn names_its_successor(entity: &Entity, named: &Entity) -> bool {
    if entity.kind != EntityType::Work || !is_superseded(entity) {
        return false;
    }
    let is_later = (named.id.len(), &named.id) > (entity.id.len(), &entity.id);
    !named.is_retired() || is_superseded(named) && is_later
}

fn is_superseded(entity: &Entity) -> bool {
    entity.status() == "superseded"
}

/// A spec or a decision that is only proposed does not yet replace one that is in force.
fn has_replaced(new: &Entity, old: &Entity) -> bool {
    if old.is_retired() || new.is_achieved() {
        return true;
    }
    if new.is_retired() { is_superseded(new) } else { new.kind.is_task() || !old.is_achieved() }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    /// The replacements of each entity, given as its id, its status and what it supersedes.
    fn replacements(entities: &[(&str, &str, &str)]) -> Vec<String> {
        let file = |&(id, status, old): &(&str, &str, &str)| {
            item(id, &format!("status='{status}' supersedes='{old}'"), "")
        };
        let plan = workspace(&entities.iter().map(file).collect::<Vec<_>>());
        let of = |id| plan.entity_graph().replacement_ids(plan.find(id).unwrap()).join(" ");
        entities.iter().map(|(id, ..)| of(id)).collect()
    }

    #[test]
    fn a_line_is_followed_to_its_end_and_a_proposal_replaces_nothing() {
        let found = replacements(&[
            ("ADR-001", "superseded", ""),
            ("ADR-002", "superseded", "ADR-001"),
            ("ADR-003", "accepted", "ADR-002"),
            ("ADR-004", "proposed", "ADR-003"),
            ("ADR-005", "rejected", "ADR-001, ADR-003"),
        ]);
        assert_eq!(found, ["ADR-003", "ADR-003", "", "", ""]);
    }

    #[test]
    fn work_may_say_it_on_either_side_or_on_both() {
        for [first, second, third, fourth] in [
            ["", "WORK-001", "WORK-001", "WORK-002"],
            ["WORK-002, WORK-003", "WORK-004", "", ""],
            ["WORK-002, WORK-003", "WORK-001, WORK-004", "WORK-001", "WORK-002"],
        ] {
            let found = replacements(&[
                ("WORK-001", "superseded", first),
                ("WORK-002", "superseded", second),
                ("WORK-003", "ready", third),
                ("WORK-004", "done", fourth),
            ]);
            assert_eq!(found, ["WORK-003 WORK-004", "WORK-004", "", ""]);
        }
    }

    #[test]
    fn a_cycle_ends() {
        let found = replacements(&[
            ("ADR-001", "accepted", "ADR-002"),
            ("ADR-002", "accepted", "ADR-001"),
            ("ADR-003", "superseded", "ADR-003, ADR-004"),
            ("ADR-004", "superseded", "ADR-003"),
        ]);
        assert_eq!(found, ["ADR-002", "ADR-001", "", ""]);
    }

    #[test]
    fn a_line_past_the_limit_still_names_a_successor() {
        let record = |n: usize| {
            let attributes = format!("status='superseded' supersedes='ADR-{:03}'", n - 1);
            item(&format!("ADR-{n:03}"), &attributes, "")
        };
        let plan = workspace(&(1..=150).map(record).collect::<Vec<_>>());
        assert_eq!(plan.entity_graph().replacement_ids(plan.find("ADR-001").unwrap()), ["ADR-101"]);
    }
}
