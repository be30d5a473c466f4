//! Builds the graph from the parsed files.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use super::{Graph, IdIndex, NodeId, edges, file_links};
use crate::format::{Config, Document, Linked};
use crate::model::Entity;

impl Graph {
    /// `earlier` is a graph of other files under the same settings. Its index of ids and its edges are
    /// taken over where they would come out the same, as they do after most edits.
    pub(super) fn new<'a>(
        config: &Config,
        documents: impl Iterator<Item = &'a Document>,
        earlier: Option<&Self>,
    ) -> Self {
        let Linked { mut entities, requirements, unread, .. } = Linked::of(config, documents);
        file_links::resolve(config, &mut entities);
        let first_requirement = entities.len();
        entities.extend(requirements);
        let earlier = earlier.filter(|earlier| earlier.has_ids_of(&entities, first_requirement));
        let (ids, fresh): (_, Vec<_>) = match earlier {
            Some(earlier) => (earlier.ids.clone(), earlier.differing(&entities).collect()),
            None => {
                let ids = IdIndex::of(config, &entities, first_requirement);
                (Arc::new(ids), (0..entities.len()).collect())
            }
        };
        let mut graph = Self {
            source_names: config.source_folders().collect(),
            schema: config.schema.clone(),
            entities,
            first_requirement,
            ids,
            by_path: OnceLock::new(),
            formats: OnceLock::new(),
            unread,
            contested: HashSet::new(),
            broken: Vec::new(),
            rollups: OnceLock::new(),
            successors: OnceLock::new(),
            links: Arc::default(),
        };
        graph.contested = graph.contested_ids();
        fresh.iter().for_each(|&index| graph.follow_aliases(index));
        let has_same_edges = |earlier: &&Self| {
            fresh
                .iter()
                .all(|&index| gives_same_edges(&earlier.entities[index], &graph.entities[index]))
        };
        (graph.links, graph.broken) = match earlier.filter(has_same_edges) {
            Some(earlier) => (earlier.links.clone(), earlier.broken.clone()),
            None => edges::of(&graph, earlier),
        };
        graph
    }

    fn has_ids_of(&self, entities: &[Arc<Entity>], first_requirement: usize) -> bool {
        let fits = |index: usize| IdIndex::fits_both(&self.entities[index], &entities[index]);
        (self.entities.len(), self.first_requirement) == (entities.len(), first_requirement)
            && self.differing(entities).all(fits)
    }

    /// The indexes at which `entities` does not have the very entity that this graph has.
    fn differing<'a>(&'a self, entities: &'a [Arc<Entity>]) -> impl Iterator<Item = usize> + 'a {
        (0..entities.len()).filter(|&index| !Arc::ptr_eq(&self.entities[index], &entities[index]))
    }

    /// For each entity, whether it or one that an edge joins it to may be different from `earlier`.
    pub(crate) fn near_a_change(&self, earlier: &Self) -> Vec<bool> {
        if !Arc::ptr_eq(&self.ids, &earlier.ids) {
            return vec![true; self.entities.len()];
        }
        let mut is_near = vec![false; self.entities.len()];
        // An edge to an id that several have leads to the first, and yet depends on all.
        for node in earlier.differing(&self.entities).map(NodeId::new).chain(self.twins()) {
            is_near[node.index()] = true;
            for graph in [self, earlier] {
                let neighbours = graph.links.neighbors_undirected(node);
                for other in neighbours.filter(|&other| graph.is_entity(other)) {
                    is_near[other.index()] = true;
                }
            }
        }
        is_near
    }
}

fn gives_same_edges(old: &Entity, new: &Entity) -> bool {
    let counts = |it: &Entity| (it.references.len(), it.criteria.len(), it.steps.len());
    let mut pairs = old.references.iter().zip(&new.references);
    counts(old) == counts(new)
        && pairs.all(|(old, new)| (old.relation, &old.target) == (new.relation, &new.target))
}
