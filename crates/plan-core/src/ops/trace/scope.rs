//! Which entities and requirements a trace is about.

use super::coverage;
use crate::graph::{EdgeKind, Evidence, Graph, NodeId, Workspace};
use crate::model::Entity;
use crate::schema::EntityType;

pub(super) struct Scope<'a> {
    graph: &'a Graph,
    /// By the index of each node.
    is_within: Vec<bool>,
}

/// Whether it is something that gets done.
pub(super) fn is_work(entity: &Entity) -> bool {
    entity.kind.is_task() || entity.kind == EntityType::Plan
}

/// What an entity follows from, is a part of, or covers.
pub(super) fn above(graph: &Graph, node: NodeId) -> Vec<NodeId> {
    let mut above = Vec::new();
    for kind in [EdgeKind::Source, EdgeKind::Parent, EdgeKind::Covers] {
        above.extend(graph.targets(node, kind));
    }
    above
}

impl<'a> Scope<'a> {
    pub(super) fn empty(graph: &'a Graph) -> Self {
        Self {
            graph,
            is_within: vec![false; graph.entities().len() + graph.requirements().count()],
        }
    }

    /// All work, all else that is named somewhere, and the requirements of the specs in force.
    pub(super) fn whole(plan: &'a Workspace) -> Self {
        let graph = plan.entity_graph();
        let mut scope = Self::empty(graph);
        for (node, entity) in graph.entities() {
            if is_work(entity) || plan.mentions_of(node) != Evidence::default() {
                scope.add(node);
            }
            if !entity.is_retired() && !entity.is_shelved {
                scope.add_requirements_in(node);
            }
        }
        scope
    }

    /// `root` with all that is under it, and what these cover or are covered by.
    pub(super) fn around(graph: &'a Graph, root: NodeId) -> Self {
        let mut scope = Self::empty(graph);
        let mut is_seen = scope.is_within.clone();
        let mut todo = vec![root];
        while let Some(node) = todo.pop() {
            if std::mem::replace(&mut is_seen[node.index()], true) {
                continue;
            }
            scope.add_with_covered(node);
            todo.extend(graph.targets(node, EdgeKind::Requirement));
            todo.extend(graph.referrers(node, EdgeKind::Parent));
            todo.extend(graph.referrers(node, EdgeKind::Milestone));
            if node == root {
                let following = graph.referrers(node, EdgeKind::Source);
                todo.extend(following.filter(|&other| is_work(&graph[other])));
            }
            if graph.is_requirement(node) {
                coverage::work_on(graph, node).into_iter().for_each(|item| scope.add(item));
            }
        }
        // Work on a spec may cover requirements of others too, which were not asked about.
        if graph[root].kind == EntityType::Spec {
            for (node, _) in graph.requirements() {
                scope.is_within[node.index()] = is_seen[node.index()];
            }
        }
        scope
    }

    pub(super) fn has(&self, node: NodeId) -> bool {
        self.is_within[node.index()]
    }

    pub(super) fn add_with_covered(&mut self, node: NodeId) {
        self.add(node);
        self.graph.targets(node, EdgeKind::Covers).for_each(|covered| self.add(covered));
    }

    fn add(&mut self, node: NodeId) {
        self.is_within[node.index()] = true;
    }

    fn add_requirements_in(&mut self, spec: NodeId) {
        let graph = self.graph;
        for outer in graph.targets(spec, EdgeKind::Requirement) {
            self.add(outer);
            graph.targets(outer, EdgeKind::Requirement).for_each(|inner| self.add(inner));
        }
    }
}
