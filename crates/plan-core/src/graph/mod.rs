//! The graph that the references imply. It is derived, and rebuilt whenever a file changes.

mod cycles;
mod links;
mod nearest;
mod ready;
mod research;
mod schedule;

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::sync::{Arc, OnceLock};

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use ready::Readiness;
pub use ready::{Blocker, BlockerState};

use crate::Document;
use crate::format::research::Entry;
use crate::model::{Entity, EntityType, Reference, Relation, id};

/// An entity in one particular graph. Their order is that of their files.
pub(crate) type Node = NodeIndex;

/// What an edge says about the node that it starts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EdgeKind {
    /// It waits for the other, whichever of the two says so.
    BlockedBy,
    /// It implements the other, or follows from it.
    Source,
    /// It replaces the other.
    Supersedes,
    /// It belongs to that milestone.
    Milestone,
    /// Its prose refers to the other.
    Ref,
    /// It rests on that research brief.
    Research,
    /// It owns that criterion.
    Criterion,
    /// It owns that step.
    Step,
}

impl EdgeKind {
    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BlockedBy => "blocked-by",
            Self::Source => "source",
            Self::Supersedes => "supersedes",
            Self::Milestone => "milestone",
            Self::Ref => "ref",
            Self::Research => "research",
            Self::Criterion => "criterion",
            Self::Step => "step",
        }
    }

    pub(crate) fn of(relation: Relation) -> Self {
        match relation {
            Relation::BlockedBy | Relation::Blocks => Self::BlockedBy,
            Relation::Source => Self::Source,
            Relation::Supersedes => Self::Supersedes,
            Relation::Milestone => Self::Milestone,
            Relation::Mention | Relation::Cites => Self::Ref,
            Relation::Research => Self::Research,
        }
    }
}

/// What a node of the petgraph is. Entities come first, at the index that they have in the list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Entity,
    /// By its index in the entity that owns it.
    Criterion(usize),
    Step(usize),
}

/// The state of a reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target<'a> {
    Resolved(Node),
    Missing,
    Ambiguous(&'a [Node]),
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    entities: Vec<Arc<Entity>>,
    by_id: HashMap<String, Vec<Node>>,
    /// Built on first use, since few operations ask.
    by_path: OnceLock<HashMap<String, Node>>,
    /// Files that seem to hold an id but could not be read.
    unread: HashMap<String, Document>,
    /// The first entity of each id that several have, unless all of them are achieved.
    contested: HashSet<Node>,
    /// Entities whose id is a name and not a number.
    named: Vec<Node>,
    /// The references that lead nowhere: their entity, and their index in it.
    missing: Vec<(Node, usize)>,
    /// The manifest entries of research, by the id of its entity.
    entries: HashMap<String, Arc<Entry>>,
    links: DiGraph<Part, EdgeKind>,
}

impl Graph {
    pub(crate) fn new<'a>(documents: impl Iterator<Item = &'a Document>) -> Self {
        let (mut graph, mut research) = (Self::default(), Vec::new());
        for document in documents {
            if document.reading.evidence.is_some() || !document.reading.entries.is_empty() {
                research.push(document);
                continue;
            }
            graph.entities.extend(document.entities().iter().cloned());
            let unread = document.reading.unread_ids.iter();
            graph.unread.extend(unread.map(|id| (id.clone(), document.clone())));
        }
        graph.join_research(&research);
        links::resolve(&mut graph.entities);
        graph.by_id.reserve(graph.entities.len());
        for entity in &graph.entities {
            let node = graph.links.add_node(Part::Entity);
            graph.by_id.entry(entity.id.clone()).or_default().push(node);
            if id::split(&entity.id).is_none() {
                graph.named.push(node);
            }
        }
        let is_contested = |nodes: &&Vec<Node>| {
            nodes.len() > 1 && nodes.iter().any(|&node| !graph[node].is_achieved())
        };
        graph.contested = graph.by_id.values().filter(is_contested).map(|nodes| nodes[0]).collect();
        let (mut links, mut missing) = (std::mem::take(&mut graph.links), Vec::new());
        for (node, entity) in graph.entities() {
            for (index, reference) in entity.references.iter().enumerate() {
                let target = match graph.resolve(reference) {
                    Target::Resolved(target) => target,
                    // Ambiguity is an error of its own. Until it is mended, the first file stands in.
                    Target::Ambiguous(targets) => targets[0],
                    Target::Missing => {
                        missing.push((node, index));
                        continue;
                    }
                };
                let reversed = reference.relation == Relation::Blocks;
                let (from, to) = if reversed { (target, node) } else { (node, target) };
                links.add_edge(from, to, EdgeKind::of(reference.relation));
            }
            for index in 0..entity.criteria.len() {
                let criterion = links.add_node(Part::Criterion(index));
                links.add_edge(node, criterion, EdgeKind::Criterion);
            }
            for index in 0..entity.steps.len() {
                let step = links.add_node(Part::Step(index));
                links.add_edge(node, step, EdgeKind::Step);
            }
        }
        Self { links, missing, ..graph }
    }

    pub(crate) fn entities(&self) -> impl ExactSizeIterator<Item = (Node, &Entity)> {
        self.entities.iter().enumerate().map(|(index, entity)| (Node::new(index), &**entity))
    }

    /// The entity that the file at `path` holds.
    pub(crate) fn entity_in(&self, path: &str) -> Option<&Entity> {
        let by_path = || self.entities().map(|(node, e)| (e.path().to_owned(), node)).collect();
        self.by_path.get_or_init(by_path).get(path).map(|&node| &self[node])
    }

    /// Every id in use, read or not, in no order.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.by_id.keys().chain(self.unread.keys()).map(String::as_str)
    }

    pub(crate) fn lookup(&self, id: &str) -> Target<'_> {
        match self.by_id.get(id).map(Vec::as_slice) {
            None => Target::Missing,
            Some(&[node]) => Target::Resolved(node),
            Some(nodes) => Target::Ambiguous(nodes),
        }
    }

    pub(crate) fn resolve(&self, reference: &Reference) -> Target<'_> {
        match self.lookup(&reference.target) {
            Target::Resolved(node)
                if reference.relation == Relation::Milestone
                    && self[node].kind != EntityType::Milestone =>
            {
                Target::Missing
            }
            target => target,
        }
    }

    /// The references that lead nowhere, in the order of the files.
    pub(crate) fn missing(&self) -> impl Iterator<Item = (&Entity, &Reference)> {
        self.missing.iter().map(|&(node, index)| (&self[node], &self[node].references[index]))
    }

    /// The unreadable file that seems to hold `id`.
    pub(crate) fn unread(&self, id: &str) -> Option<&Document> {
        self.unread.get(id)
    }

    /// The distinct edges from an entity to entities, in the order in which they were written.
    pub(crate) fn outgoing(&self, node: Node) -> Vec<(EdgeKind, Node)> {
        self.edges(node, Outgoing, |_| true)
    }

    /// The distinct edges to an entity, in the order in which they were written.
    pub(crate) fn incoming(&self, node: Node) -> Vec<(EdgeKind, Node)> {
        self.edges(node, Incoming, |_| true)
    }

    /// Where the edges of one kind lead from `node`.
    pub(crate) fn targets(&self, node: Node, kind: EdgeKind) -> impl Iterator<Item = Node> + use<> {
        self.edges(node, Outgoing, |other| other == kind).into_iter().map(|(_, node)| node)
    }

    /// Where the edges of one kind to `node` come from.
    pub(crate) fn referrers(
        &self,
        node: Node,
        kind: EdgeKind,
    ) -> impl Iterator<Item = Node> + use<> {
        self.edges(node, Incoming, |other| other == kind).into_iter().map(|(_, node)| node)
    }

    /// Where it is written that `waiter` waits for `blocker`: either of the two may say so.
    pub(crate) fn declaration(&self, waiter: Node, blocker: Node) -> Option<(&Entity, &Reference)> {
        let declared = |by: Node, relation, other: Node| {
            let says = |r: &&Reference| r.relation == relation && r.target == self[other].id;
            Some((&self[by], self[by].references.iter().find(says)?))
        };
        declared(waiter, Relation::BlockedBy, blocker)
            .or_else(|| declared(blocker, Relation::Blocks, waiter))
    }

    /// The parts that an entity owns, in order.
    pub(crate) fn parts(&self, node: Node) -> Vec<Part> {
        let parts = self.links.neighbors(node).map(|other| self.links[other]);
        let mut parts: Vec<_> = parts.filter(|part| *part != Part::Entity).collect();
        parts.reverse();
        parts
    }

    fn edges(
        &self,
        node: Node,
        direction: Direction,
        keep: impl Fn(EdgeKind) -> bool,
    ) -> Vec<(EdgeKind, Node)> {
        let mut edges: Vec<_> = self
            .links
            .edges_directed(node, direction)
            .map(|edge| {
                (*edge.weight(), if direction == Outgoing { edge.target() } else { edge.source() })
            })
            .filter(|&(kind, other)| keep(kind) && self.links[other] == Part::Entity)
            .collect();
        // petgraph lists the newest edge first.
        edges.reverse();
        if edges.len() > 1 {
            let mut seen = HashSet::new();
            edges.retain(|edge| seen.insert(*edge));
        }
        edges
    }
}

impl Index<Node> for Graph {
    type Output = Entity;

    fn index(&self, node: Node) -> &Entity {
        &self.entities[node.index()]
    }
}
