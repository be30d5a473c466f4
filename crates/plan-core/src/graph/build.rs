//! Builds the graph from the parsed files.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use petgraph::graph::DiGraph;

use super::{EdgeKind, Graph, Link, NodeId, Part, Target, file_links};
use crate::format::{Config, Document, Linked};
use crate::model::Entity;

impl Graph {
    pub(super) fn new<'a>(config: &Config, documents: impl Iterator<Item = &'a Document>) -> Self {
        let Linked { mut entities, requirements, unread, .. } = Linked::of(config, documents);
        file_links::resolve(config, &mut entities);
        let first_requirement = entities.len();
        entities.extend(requirements);
        let source_of =
            |entity: &Arc<Entity>| config.source_index(entity.path()).unwrap_or_default();
        let mut graph = Self {
            sources: entities.iter().map(source_of).collect(),
            source_names: config.source_folders().collect(),
            schema: config.schema.clone(),
            by_id: HashMap::with_capacity(entities.len()),
            entities,
            first_requirement,
            by_alias: HashMap::new(),
            by_path: OnceLock::new(),
            unread,
            contested: HashSet::new(),
            named: Vec::new(),
            broken: Vec::new(),
            rollups: OnceLock::new(),
            successors: OnceLock::new(),
            links: DiGraph::new(),
        };
        graph.index_ids();
        graph.follow_aliases();
        (graph.links, graph.broken) = graph.links();
        graph
    }

    /// The petgraph, and those of its edges that lead to a missing id.
    fn links(&self) -> (DiGraph<Part, Link>, Vec<Link>) {
        let mut links = DiGraph::new();
        for _ in &self.entities {
            links.add_node(Part::Entity);
        }
        let mut broken = Vec::new();
        let mut missing: HashMap<&str, NodeId> = HashMap::new();
        for (owner, entity) in self.entities().chain(self.requirements()) {
            for (index, reference) in entity.references.iter().enumerate() {
                let link = Link { kind: EdgeKind::of(reference.relation), owner, index };
                let target = match self.resolve(reference) {
                    Target::Resolved(target) => target,
                    // Ambiguity is an error of its own. Until it is mended, the first file stands in.
                    Target::Ambiguous(targets) => targets[0],
                    Target::Missing => {
                        broken.push(link);
                        let add = || links.add_node(Part::Missing(reference.target.clone()));
                        *missing.entry(&reference.target).or_insert_with(add)
                    }
                };
                if reference.relation.is_reversed() {
                    links.add_edge(target, owner, link);
                } else {
                    links.add_edge(owner, target, link);
                }
            }
            for index in 0..entity.criteria.len() {
                let criterion = links.add_node(Part::Criterion { owner, index });
                links.add_edge(owner, criterion, Link { kind: EdgeKind::Criterion, owner, index });
            }
            for index in 0..entity.steps.len() {
                let step = links.add_node(Part::Step { owner, index });
                links.add_edge(owner, step, Link { kind: EdgeKind::Step, owner, index });
            }
        }
        (links, broken)
    }
}
