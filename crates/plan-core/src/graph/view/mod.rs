//! The read-only view of the graph that programs walk.

mod edge;
mod entity;
mod node;
#[cfg(test)]
mod tests;

use std::fmt;

pub use self::edge::Edge;
pub use self::entity::EntityView;
pub use self::node::{Node, NodeKind};
use super::{Graph, Workspace};
use crate::Result;

/// The graph of a [`Workspace`](crate::Workspace). It is as cheap to copy as a reference, and so is all that it gives.
#[derive(Clone, Copy)]
pub struct GraphView<'a> {
    plan: &'a Workspace,
}

impl Workspace {
    /// The graph of the plan as it is now.
    pub fn graph_view(&self) -> GraphView<'_> {
        GraphView { plan: self }
    }
}

impl<'a> GraphView<'a> {
    fn graph(self) -> &'a Graph {
        self.plan.entity_graph()
    }

    /// The one entity or requirement with this id. It fails as `show` does, if none or several have it.
    pub fn entity(self, id: &str) -> Result<EntityView<'a>> {
        Ok(EntityView::new(self.graph(), self.plan.find(id)?))
    }

    /// Every entity, in the order of their files. Research briefs are among them.
    pub fn entities(self) -> impl Iterator<Item = EntityView<'a>> {
        self.graph().entities().map(move |(node, _)| EntityView::new(self.graph(), node))
    }

    /// Every requirement and story of the specs. None of them is among the [`entities`](Self::entities).
    pub fn requirements(self) -> impl Iterator<Item = EntityView<'a>> {
        self.graph().requirements().map(move |(node, _)| EntityView::new(self.graph(), node))
    }

    /// Every node: the entities, and then the requirements, the other parts and the missing ids.
    pub fn nodes(self) -> impl Iterator<Item = Node<'a>> {
        self.graph().links.node_indices().map(move |node| Node::new(self.graph(), node))
    }

    /// Every edge, in the order of the entities that declare them. A reference that is written twice
    /// is two edges.
    pub fn edges(self) -> impl Iterator<Item = Edge<'a>> {
        self.graph().links.edge_indices().map(move |edge| Edge::new(self.graph(), edge))
    }

    /// All nodes and edges as a petgraph, in which a node is at its [`Node::index`].
    ///
    /// This takes linear time and copies no text. Prose may refer in circles, so filter the edges by
    /// their kind before you sort them.
    #[cfg(feature = "petgraph-0_8")]
    pub fn petgraph(self) -> petgraph::graph::DiGraph<Node<'a>, Edge<'a>> {
        let graph = self.graph();
        graph.links.map(|node, _| Node::new(graph, node), |edge, _| Edge::new(graph, edge))
    }
}

impl fmt::Debug for GraphView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let links = &self.graph().links;
        f.debug_struct("GraphView")
            .field("nodes", &links.node_count())
            .field("edges", &links.edge_count())
            .finish()
    }
}
