//! A node of the view.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::visit::EdgeRef;

use super::{Edge, EntityView};
use crate::graph::{Graph, Location, NodeId, Part};
use crate::model::Finding;
use crate::text::{Source, Span};

/// An entity, a part of one, or an id that is referred to in vain. It displays as its id.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    graph: &'a Graph,
    index: NodeId,
}

/// What a [`Node`] stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    /// An entity.
    Entity,
    /// A criterion of an entity.
    Criterion,
    /// A step of a plan.
    Step,
    /// An id that something refers to, but that nothing has.
    Missing,
    /// A requirement or a story in a spec.
    Requirement,
}

impl<'a> Node<'a> {
    pub(crate) fn new(graph: &'a Graph, index: NodeId) -> Self {
        Self { graph, index }
    }

    fn part(self) -> &'a Part {
        &self.graph.links[self.index]
    }

    /// What it stands for.
    pub fn kind(self) -> NodeKind {
        match self.part() {
            Part::Entity if self.graph.is_requirement(self.index) => NodeKind::Requirement,
            Part::Entity => NodeKind::Entity,
            Part::Criterion { .. } => NodeKind::Criterion,
            Part::Step { .. } => NodeKind::Step,
            Part::Missing(_) => NodeKind::Missing,
        }
    }

    /// The entity, if it is one.
    pub fn entity(self) -> Option<EntityView<'a>> {
        (self.kind() == NodeKind::Entity).then(|| EntityView::new(self.graph, self.index))
    }

    /// An entity's id, or one such as `WORK-001#c2` for its second criterion and `cache#s1` for a first step.
    pub fn id(self) -> Cow<'a, str> {
        match *self.part() {
            Part::Entity => Cow::from(&self.graph[self.index].id),
            Part::Criterion { owner, index } => {
                format!("{}#c{}", self.graph[owner].id, index + 1).into()
            }
            Part::Step { owner, index } => {
                format!("{}#s{}", self.graph[owner].id, index + 1).into()
            }
            Part::Missing(ref id) => Cow::from(id),
        }
    }

    /// An entity's title, the Markdown of a criterion or a step, or the missing id.
    pub fn text(self) -> Cow<'a, str> {
        match *self.part() {
            Part::Entity => self.graph[self.index].label().into(),
            Part::Criterion { owner, index } => Cow::from(&self.graph[owner].criteria[index].text),
            Part::Step { owner, index } => self.graph[owner].steps[index].text().into(),
            Part::Missing(ref id) => Cow::from(id),
        }
    }

    /// Whether it is an achieved entity, or a criterion or a step that is ticked.
    pub fn is_done(self) -> bool {
        match *self.part() {
            Part::Entity => self.graph[self.index].is_achieved(),
            Part::Criterion { owner, index } => self.graph[owner].criteria[index].checked,
            Part::Step { owner, index } => self.graph[owner].steps[index].done,
            Part::Missing(_) => false,
        }
    }

    /// Where an entity's title or a part's box is written. A missing id is where it is first referred to.
    pub fn location(self) -> Location {
        let (_, source, span) = self.place();
        Location::new(source, span.start)
    }

    /// The edges that start here, in the order in which they were written.
    pub fn outgoing(self) -> impl Iterator<Item = Edge<'a>> {
        self.edges(Outgoing)
    }

    /// The edges that lead here, in the order in which they were written.
    pub fn incoming(self) -> impl Iterator<Item = Edge<'a>> {
        self.edges(Incoming)
    }

    /// A finding at its location.
    pub fn finding(self, message: impl Into<String>) -> Finding {
        let (owner, source, span) = self.place();
        let finding = Finding::new(&self.graph[owner], span, "", "");
        Finding { source: source.clone(), message: message.into(), ..finding }
    }

    /// Its index in [`GraphView::petgraph`](super::GraphView::petgraph). It changes when a file does.
    #[cfg(feature = "petgraph-0_8")]
    pub fn index(self) -> petgraph::graph::NodeIndex {
        self.index
    }

    fn edges(self, direction: Direction) -> impl Iterator<Item = Edge<'a>> {
        let newest_first: Vec<_> = self.graph.links.edges_directed(self.index, direction).collect();
        newest_first.into_iter().rev().map(move |edge| Edge::new(self.graph, edge.id()))
    }

    /// The entity in which it is written, the file, and the span there.
    fn place(self) -> (NodeId, &'a Arc<Source>, Span) {
        let graph = self.graph;
        match *self.part() {
            Part::Entity => {
                (self.index, &graph[self.index].source, graph[self.index].title_span.clone())
            }
            Part::Criterion { owner, index } => {
                let criterion = &graph[owner].criteria[index];
                (owner, &criterion.source, criterion.mark.clone())
            }
            Part::Step { owner, index } => {
                let step = &graph[owner].steps[index];
                (owner, &step.source, step.mark.clone())
            }
            Part::Missing(_) => {
                let edges = [Incoming, Outgoing]
                    .into_iter()
                    .flat_map(|way| graph.links.edges_directed(self.index, way));
                let first =
                    edges.min_by_key(EdgeRef::id).expect("a reference made the node").weight();
                let reference = graph.reference(first);
                (first.owner, &reference.source, reference.span.clone())
            }
        }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.graph, other.graph) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.id())
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.id()).finish()
    }
}
