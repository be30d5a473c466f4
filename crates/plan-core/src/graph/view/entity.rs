//! What the view tells about an entity.

use std::fmt;

use super::Node;
use crate::graph::{EdgeKind, Graph, Location, NodeId};
use crate::model::{Entity, Finding};
use crate::schema::{EntityType, Stage};

/// A spec, a work item, a research brief or any other entity in a [`GraphView`](super::GraphView).
#[derive(Clone, Copy)]
pub struct EntityView<'a> {
    graph: &'a Graph,
    node: NodeId,
}

impl<'a> EntityView<'a> {
    pub(super) fn new(graph: &'a Graph, node: NodeId) -> Self {
        Self { graph, node }
    }

    fn entity(self) -> &'a Entity {
        &self.graph[self.node]
    }

    /// Its node, which has its edges and its location.
    pub fn node(self) -> Node<'a> {
        Node::new(self.graph, self.node)
    }

    /// Its id.
    pub fn id(self) -> &'a str {
        &self.entity().id
    }

    /// Its title as plain text, or else its id.
    pub fn title(self) -> &'a str {
        self.entity().label()
    }

    /// The built-in type that it has, or that its own is like.
    pub fn kind(self) -> EntityType {
        self.entity().kind
    }

    /// The name of its own type.
    pub fn type_name(self) -> &'a str {
        &self.entity().schema.name
    }

    /// The name of the format that it is written in.
    pub fn format(self) -> &'a str {
        self.entity().schema.format
    }

    /// Its status in the file's own word, or the default of its type.
    pub fn status(self) -> &'a str {
        self.entity().status()
    }

    /// What that status means.
    pub fn stage(self) -> Stage {
        self.entity().stage()
    }

    /// The value of an attribute or a key of its front matter. An empty one counts as absent.
    pub fn field(self, name: &str) -> Option<&'a str> {
        self.entity().get(name)
    }

    /// Where that field is written.
    pub fn field_location(self, name: &str) -> Option<Location> {
        let entity = self.entity();
        Some(Location::new(&entity.source, entity.attribute(name)?.span.start))
    }

    /// The source text of its prose.
    pub fn body(self) -> &'a str {
        self.entity().body_text()
    }

    /// Its parent, if it names one that exists.
    pub fn parent(self) -> Option<Self> {
        Some(Self::new(self.graph, self.graph.targets(self.node, EdgeKind::Parent).next()?))
    }

    /// The entities that name it as their parent, in the order of their files.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.graph
            .referrers(self.node, EdgeKind::Parent)
            .map(move |child| Self::new(self.graph, child))
    }

    /// A finding that points at one of its fields, or at its opening if it lacks that field.
    pub fn finding_at(self, field: &str, message: impl Into<String>) -> Finding {
        Finding { message: message.into(), ..Finding::at(self.entity(), field, "", "") }
    }
}

impl fmt::Debug for EntityView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("EntityView").field(&self.id()).finish()
    }
}
