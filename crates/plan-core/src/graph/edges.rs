//! Makes the petgraph from the entities' references, criteria and steps.

use std::collections::HashMap;
use std::sync::Arc;

use petgraph::graph::{DiGraph, Edge};

use super::{EdgeKind, Graph, Link, NodeId, Part, Target};
use crate::model::Entity;

struct Edges<'a> {
    links: DiGraph<Part, Link>,
    broken: Vec<Link>,
    missing: HashMap<&'a str, NodeId>,
}

/// The petgraph, and those of its edges that lead to a missing id.
///
/// `earlier` has the same ids as `graph`. The edges of an entity that both share are copied from it,
/// which is far quicker than looking each target up.
pub(super) fn of(graph: &Graph, earlier: Option<&Graph>) -> (Arc<DiGraph<Part, Link>>, Vec<Link>) {
    let mut old_edges = earlier.map_or(&[][..], |earlier| earlier.links.raw_edges());
    let parts: usize = graph.entities.iter().map(|it| it.criteria.len() + it.steps.len()).sum();
    let references: usize = graph.entities.iter().map(|it| it.references.len()).sum();
    let links = DiGraph::with_capacity(graph.entities.len() + parts, references + parts);
    let mut edges = Edges { links, broken: Vec::new(), missing: HashMap::new() };
    for _ in &graph.entities {
        edges.links.add_node(Part::Entity);
    }
    for (index, entity) in graph.entities.iter().enumerate() {
        let owner = NodeId::new(index);
        // Edges are added owner by owner.
        let own;
        (own, old_edges) =
            old_edges.split_at(old_edges.iter().take_while(|it| it.weight.owner == owner).count());
        match earlier.filter(|earlier| Arc::ptr_eq(&earlier.entities[index], entity)) {
            Some(earlier) => own.iter().for_each(|edge| edges.copy(earlier, edge)),
            None => edges.add_those_of(graph, owner, entity),
        }
    }
    (Arc::new(edges.links), edges.broken)
}

impl<'a> Edges<'a> {
    fn add_those_of(&mut self, graph: &Graph, owner: NodeId, entity: &'a Entity) {
        for (index, reference) in entity.references.iter().enumerate() {
            let link = Link { kind: EdgeKind::of(reference.relation), owner, index };
            let target = match graph.resolve(reference) {
                Target::Resolved(target) => target,
                // Ambiguity is an error of its own. Until it is mended, the first file stands in.
                Target::Ambiguous(targets) => targets[0],
                Target::Missing => self.missing(&reference.target, link),
            };
            if reference.relation.is_reversed() {
                self.links.add_edge(target, owner, link);
            } else {
                self.links.add_edge(owner, target, link);
            }
        }
        for index in 0..entity.criteria.len() {
            let criterion = self.links.add_node(Part::Criterion { owner, index });
            self.links.add_edge(owner, criterion, Link { kind: EdgeKind::Criterion, owner, index });
        }
        for index in 0..entity.steps.len() {
            let step = self.links.add_node(Part::Step { owner, index });
            self.links.add_edge(owner, step, Link { kind: EdgeKind::Step, owner, index });
        }
    }

    fn copy(&mut self, earlier: &'a Graph, edge: &Edge<Link>) {
        let [from, to] = [edge.source(), edge.target()].map(|node| match &earlier.links[node] {
            Part::Entity => node,
            Part::Missing(id) => self.missing(id, edge.weight),
            part => self.links.add_node(part.clone()),
        });
        self.links.add_edge(from, to, edge.weight);
    }

    /// The node of an id that nothing has, which `link` leads to.
    fn missing(&mut self, id: &'a str, link: Link) -> NodeId {
        self.broken.push(link);
        *self.missing.entry(id).or_insert_with(|| self.links.add_node(Part::Missing(id.to_owned())))
    }
}
