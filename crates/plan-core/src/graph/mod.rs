//! The plan as one graph: entities, their criteria and steps, and the references between them.
//!
//! [`Workspace::graph_view`](crate::Workspace::graph_view) gives a read-only [`GraphView`]. A reference
//! to an id that nothing has is an edge like any other, and leads to a node of the kind
//! [`NodeKind::Missing`]. With the feature `petgraph-0_8`, petgraph's algorithms run on the view.
//!
//! ```
//! use plan_core::Workspace;
//! use plan_core::graph::EdgeKind;
//!
//! let work = r#"{% work id="WORK-001" source="SPEC-404" /%}"#;
//! let plan = Workspace::from_files([("plan/work.md", work)])?;
//!
//! let edge = plan.graph_view().edges().find(|edge| edge.is_broken()).unwrap();
//! assert_eq!((edge.kind(), edge.to().id()), (EdgeKind::Source, "SPEC-404".into()));
//! assert_eq!(edge.location().to_string(), "plan/work.md:1:31");
//! # Ok::<(), plan_core::Error>(())
//! ```

mod build;
mod custom_rule;
mod cycles;
mod edge_kind;
mod edges;
pub(crate) mod env;
pub(crate) mod evidence;
mod file_links;
mod focus;
mod ids;
mod location;
mod nearest;
mod parents;
pub(crate) mod ready;
mod replaced;
mod schedule;
pub(crate) mod threads;
mod unfinished;
pub(crate) mod unreadable;
mod view;
pub(crate) mod workspace;

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use ::petgraph::Direction::{self, Incoming, Outgoing};
use ::petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use ::petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Reversed, Walker};

pub use custom_rule::CustomRule;
pub use edge_kind::EdgeKind;
pub(crate) use env::{HostFile, Need};
pub(crate) use evidence::Evidence;
use focus::Focus;
use ids::IdIndex;
pub(crate) use ids::Target;
pub use location::Location;
pub(crate) use ready::{BlockerState, Readiness};
pub(crate) use unreadable::{UnreadableFile, unreadable_notice};
pub use view::{Edge, EntityView, GraphView, Node, NodeKind};
pub(crate) use workspace::Workspace;

pub use crate::model::Finding;
/// The version of petgraph that [`GraphView::petgraph`] is for.
#[cfg(feature = "petgraph-0_8")]
pub use ::petgraph;

use crate::format::{Document, SourceFolder};
use crate::model::{Entity, Reference};
use crate::schema::Schema;

/// A node in one particular graph. Entities come first, in the order of their files.
pub(crate) type NodeId = NodeIndex;

/// What a node of the petgraph stands for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    /// The entity or the requirement that has the node's index in the list of them.
    Entity,
    Criterion {
        owner: NodeId,
        index: usize,
    },
    Step {
        owner: NodeId,
        index: usize,
    },
    /// An id that is referred to, but that nothing has.
    Missing(String),
}

/// What an edge of the petgraph stands for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub kind: EdgeKind,
    /// The entity that says so. For a reference under Blocks, that is the one that the edge leads to.
    pub owner: NodeId,
    /// Which of the owner's references, criteria or steps it is.
    pub index: usize,
}

/// An edge between two entities, seen from one of them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Neighbour<'a> {
    pub kind: EdgeKind,
    pub node: NodeId,
    /// The first reference that makes the edge.
    pub reference: &'a Reference,
}

/// The graph that the references imply. It is derived, and built again whenever a file changes.
#[derive(Debug)]
pub(crate) struct Graph {
    schema: Arc<Schema>,
    /// The entities, and after them the requirements.
    entities: Vec<Arc<Entity>>,
    first_requirement: usize,
    /// A graph whose entities have the same ids as the one before it shares this with that.
    ids: Arc<IdIndex>,
    /// For each source, the name of its format and its folder. Either may stand before an id.
    source_names: Vec<SourceFolder>,
    /// Built on first use, since few operations ask.
    by_path: OnceLock<HashMap<String, NodeId>>,
    /// The names of the formats that its entities are in. Built on first use.
    formats: OnceLock<Vec<&'static str>>,
    /// Files that seem to hold an id but could not be read.
    unread: HashMap<String, Document>,
    /// The first entity of each id that several have, unless all of them are achieved.
    contested: HashSet<NodeId>,
    /// The edges to missing ids, in the order of the files.
    broken: Vec<Link>,
    /// For each entity, how many of its descendants are achieved and how many count. Built on first use.
    rollups: OnceLock<Vec<(usize, usize)>>,
    /// For each entity, those that replace it. Built on first use.
    successors: OnceLock<Vec<Vec<NodeId>>>,
    links: Arc<DiGraph<Part, Link>>,
}

impl Graph {
    pub(crate) fn schema(&self) -> &Schema {
        &self.schema
    }

    pub(crate) fn entities(&self) -> impl ExactSizeIterator<Item = (NodeId, &Entity)> {
        (0..self.first_requirement).map(NodeId::new).map(|node| (node, &self[node]))
    }

    pub(crate) fn has_entity_in_format(&self, name: &str) -> bool {
        let formats = self.formats.get_or_init(|| {
            let mut formats = Vec::new();
            for (_, entity) in self.entities() {
                if !formats.contains(&entity.schema.format) {
                    formats.push(entity.schema.format);
                }
            }
            formats
        });
        formats.contains(&name)
    }

    pub(crate) fn requirements(&self) -> impl Iterator<Item = (NodeId, &Entity)> {
        let indices = self.first_requirement..self.entities.len();
        indices.map(NodeId::new).map(|node| (node, &self[node]))
    }

    pub(crate) fn is_requirement(&self, node: NodeId) -> bool {
        self.is_entity(node) && node.index() >= self.first_requirement
    }

    /// The entity that a link to the file at `path` means, which is the first in it.
    pub(crate) fn entity_in(&self, path: &str) -> Option<&Entity> {
        self.node_in(path).map(|node| &self[node])
    }

    pub(crate) fn node_in(&self, path: &str) -> Option<NodeId> {
        let entities = &self.entities[..self.first_requirement];
        let by_path = self.by_path.get_or_init(|| file_links::first_in_each_file(entities));
        by_path.get(path).copied()
    }

    /// The references that lead nowhere, in the order of the files.
    pub(crate) fn missing(&self) -> impl Iterator<Item = (&Entity, &Reference)> {
        self.broken.iter().map(|link| (&self[link.owner], self.reference(link)))
    }

    /// The distinct edges from an entity to entities, in the order in which they were written.
    pub(crate) fn outgoing(&self, node: NodeId) -> Vec<Neighbour<'_>> {
        self.neighbours(node, Outgoing, None)
    }

    /// The distinct edges from entities to an entity, in the order in which they were written.
    pub(crate) fn incoming(&self, node: NodeId) -> Vec<Neighbour<'_>> {
        self.neighbours(node, Incoming, None)
    }

    /// The entities that the edges of one kind lead to from `node`.
    pub(crate) fn targets(&self, node: NodeId, kind: EdgeKind) -> impl Iterator<Item = NodeId> {
        nodes(self.neighbours(node, Outgoing, Some(kind)))
    }

    /// The entities that the edges of one kind to `node` come from.
    pub(crate) fn referrers(&self, node: NodeId, kind: EdgeKind) -> impl Iterator<Item = NodeId> {
        nodes(self.neighbours(node, Incoming, Some(kind)))
    }

    /// `node`, all that it waits for however indirectly, and all that wait for it so.
    pub(crate) fn chain_through(&self, node: NodeId) -> Vec<NodeId> {
        let waits = EdgeFiltered::from_fn(&*self.links, |edge| {
            self.joins_entities(edge, EdgeKind::BlockedBy)
        });
        let mut chain = Vec::new();
        chain.extend(Dfs::new(&waits, node).iter(&waits));
        chain.extend(Dfs::new(Reversed(&waits), node).iter(Reversed(&waits)));
        chain
    }

    /// Where the edge of this kind between two entities is written. Either may say that one waits.
    pub(crate) fn declaration(
        &self,
        from: NodeId,
        to: NodeId,
        kind: EdgeKind,
    ) -> Option<(&Entity, &Reference)> {
        let links = self.links.edges_connecting(from, to).map(|edge| edge.weight());
        let link = links
            .filter(|link| link.kind == kind)
            .min_by_key(|link| (link.owner != from, link.index))?;
        Some((&self[link.owner], self.reference(link)))
    }

    fn reference(&self, link: &Link) -> &Reference {
        &self[link.owner].references[link.index]
    }

    fn is_entity(&self, node: NodeId) -> bool {
        node.index() < self.entities.len()
    }

    fn joins_entities(&self, edge: EdgeReference<Link>, kind: EdgeKind) -> bool {
        edge.weight().kind == kind && self.is_entity(edge.source()) && self.is_entity(edge.target())
    }

    fn neighbours(
        &self,
        node: NodeId,
        direction: Direction,
        only: Option<EdgeKind>,
    ) -> Vec<Neighbour<'_>> {
        let mut found = Vec::new();
        for edge in self.links.edges_directed(node, direction) {
            let link = edge.weight();
            let other = if direction == Outgoing { edge.target() } else { edge.source() };
            if only.is_none_or(|kind| kind == link.kind) && self.is_entity(other) {
                found.push(Neighbour {
                    kind: link.kind,
                    node: other,
                    reference: self.reference(link),
                });
            }
        }
        // petgraph lists the newest edge first.
        found.reverse();
        if found.len() > 1 {
            let mut seen = HashSet::with_capacity(found.len());
            found.retain(|neighbour| seen.insert((neighbour.kind, neighbour.node)));
        }
        found
    }
}

fn nodes(neighbours: Vec<Neighbour<'_>>) -> impl Iterator<Item = NodeId> {
    neighbours.into_iter().map(|found| found.node)
}

impl Index<NodeId> for Graph {
    type Output = Entity;

    fn index(&self, node: NodeId) -> &Entity {
        &self.entities[node.index()]
    }
}
