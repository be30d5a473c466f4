//! The dependencies and parents that a batch has written, which the graph of its plan does not have.

use std::collections::{HashMap, HashSet};

use super::Batch;
use crate::graph::{EdgeKind, NodeId, Target};
use crate::model::Entity;
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Copy)]
pub(super) struct AddedEdge {
    kind: EdgeKind,
    from: NodeId,
    to: NodeId,
}

/// Each edge is listed under both its ends.
pub(super) type AddedEdges = HashMap<NodeId, Vec<AddedEdge>>;

impl Batch<'_> {
    /// The entities that have had an edge of this kind to `node`. A step may have removed it since.
    pub(crate) fn possible_referrers(&self, node: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        let added = self.added_at(node, kind).filter(|edge| edge.to == node);
        let old = self.plan().entity_graph().referrers(node, kind);
        distinct(&mut old.chain(added.map(|edge| edge.from)))
    }

    /// The same for the edges from `node`.
    pub(crate) fn possible_targets(&self, node: NodeId, kind: EdgeKind) -> Vec<NodeId> {
        let added = self.added_at(node, kind).filter(|edge| edge.from == node);
        let old = self.plan().entity_graph().targets(node, kind);
        distinct(&mut old.chain(added.map(|edge| edge.to)))
    }

    fn added_at(&self, node: NodeId, kind: EdgeKind) -> impl Iterator<Item = &AddedEdge> {
        self.added.get(&node).into_iter().flatten().filter(move |edge| edge.kind == kind)
    }

    /// Notes the references that an edit has given the entity `id`. One to a deleted entity is refused.
    pub(super) fn note_references(&mut self, id: &str, old: &Entity, new: &Entity) -> Result<()> {
        let plan = self.plan();
        let graph = plan.entity_graph();
        let known: HashSet<_> = old.references.iter().map(|r| (r.relation, &r.target)).collect();
        for reference in &new.references {
            let relation = reference.relation;
            if known.contains(&(relation, &reference.target)) {
                continue;
            }
            let target = plan.id_meant_at(new.path(), &reference.target);
            let (Target::Resolved(mut from), Target::Resolved(mut to)) =
                (graph.lookup(id), graph.lookup(target))
            else {
                continue;
            };
            // An edit may only have changed what an old reference says about its target.
            let is_first = || old.references.iter().all(|other| other.target != reference.target);
            if self.is_deleted(&graph[to]) && is_first() {
                let message =
                    format!("{id} would refer to {target}, which an earlier step deletes");
                return Err(Error::new(ErrorCode::BrokenReference, message));
            }
            if relation.is_reversed() {
                std::mem::swap(&mut from, &mut to);
            }
            let edge = AddedEdge { kind: EdgeKind::of(relation), from, to };
            self.added.entry(from).or_default().push(edge);
            self.added.entry(to).or_default().push(edge);
        }
        Ok(())
    }
}

fn distinct(nodes: &mut dyn Iterator<Item = NodeId>) -> Vec<NodeId> {
    let mut seen = HashSet::new();
    nodes.filter(|&node| seen.insert(node)).collect()
}
