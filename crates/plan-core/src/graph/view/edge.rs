//! An edge of the view.

use std::fmt;

use petgraph::graph::EdgeIndex;

use super::{Node, NodeKind};
use crate::graph::{EdgeKind, Graph, Link, Location};
use crate::model::{Finding, Reference};

/// A reference, or the tie of an entity to one of its parts. It displays as its kind.
#[derive(Clone, Copy)]
pub struct Edge<'a> {
    graph: &'a Graph,
    index: EdgeIndex,
}

impl<'a> Edge<'a> {
    pub(super) fn new(graph: &'a Graph, index: EdgeIndex) -> Self {
        Self { graph, index }
    }

    fn link(self) -> &'a Link {
        &self.graph.links[self.index]
    }

    fn reference(self) -> Option<&'a Reference> {
        let is_part = matches!(self.kind(), EdgeKind::Criterion | EdgeKind::Step);
        (!is_part).then(|| self.graph.reference(self.link()))
    }

    /// What it says about the node that it starts from.
    pub fn kind(self) -> EdgeKind {
        self.link().kind
    }

    /// The node that refers, waits or owns.
    pub fn from(self) -> Node<'a> {
        Node::new(self.graph, self.graph.links.raw_edges()[self.index.index()].source())
    }

    /// The other node.
    pub fn to(self) -> Node<'a> {
        Node::new(self.graph, self.graph.links.raw_edges()[self.index.index()].target())
    }

    /// Whether one of its ends is a missing id.
    pub fn is_broken(self) -> bool {
        self.from().kind() == NodeKind::Missing || self.to().kind() == NodeKind::Missing
    }

    /// Where it is written. For a reference under Blocks, that is in the entity that it leads to.
    pub fn location(self) -> Location {
        self.reference().map_or_else(|| self.to().location(), Location::of)
    }

    /// A finding at its location.
    pub fn finding(self, message: impl Into<String>) -> Finding {
        let Some(reference) = self.reference() else { return self.to().finding(message) };
        let finding = Finding::at_reference(&self.graph[self.link().owner], reference, "", "");
        Finding { message: message.into(), ..finding }
    }
}

impl fmt::Display for Edge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.kind().as_str())
    }
}

impl fmt::Debug for Edge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Edge")
            .field(&self.from().id())
            .field(&self.kind())
            .field(&self.to().id())
            .finish()
    }
}
