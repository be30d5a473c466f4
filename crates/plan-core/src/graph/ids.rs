//! Which entity an id, or an alias of one, leads to.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use foldhash::fast::RandomState;

use super::{Graph, NodeId};
use crate::format::{Config, Document, SourceFolder};
use crate::model::{Entity, Reference};
use crate::schema::{Conventions, EntityType, Relation, id};

/// What an id leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target<'a> {
    Resolved(NodeId),
    Missing,
    Ambiguous(&'a [NodeId]),
}

impl Target<'_> {
    /// Where several entities have one id, the first stands in.
    pub(crate) fn first(self) -> Option<NodeId> {
        match self {
            Self::Resolved(node) => Some(node),
            Self::Ambiguous(nodes) => nodes.first().copied(),
            Self::Missing => None,
        }
    }
}

/// Where each id and alias leads. Every reference is looked up here, so the maps have a quick hash.
#[derive(Debug, Default)]
pub(super) struct IdIndex {
    /// For each entity, the index of its source.
    sources: Vec<usize>,
    pub by_id: HashMap<String, Vec<NodeId>, RandomState>,
    /// By each alias, in its loose spelling.
    pub by_alias: HashMap<String, Vec<NodeId>, RandomState>,
    /// Entities whose id is a name and not a number.
    pub named: Vec<NodeId>,
    /// The entities of each id that several have.
    twins: Vec<Vec<NodeId>>,
}

impl IdIndex {
    pub(super) fn of(config: &Config, entities: &[Arc<Entity>], first_requirement: usize) -> Self {
        let mut ids = Self::default();
        ids.by_id.reserve(entities.len());
        ids.by_alias.reserve(entities.iter().map(|entity| entity.aliases.len()).sum());
        for (index, entity) in entities.iter().enumerate() {
            let node = NodeId::new(index);
            ids.sources.push(config.source_index(entity.path()).unwrap_or_default());
            ids.by_id.entry(entity.id.clone()).or_default().push(node);
            for alias in &entity.aliases {
                ids.by_alias.entry(id::loosely(alias)).or_default().push(node);
            }
            if index < first_requirement && id::split(&entity.id).is_none() {
                ids.named.push(node);
            }
        }
        ids.contest_aliases(entities);
        ids.twins.extend(ids.by_id.values().filter(|nodes| nodes.len() > 1).cloned());
        ids
    }

    /// Whether all that an index and a lookup read of an entity is the same in both.
    pub(super) fn fits_both(old: &Entity, new: &Entity) -> bool {
        (&old.id, old.qualifier_bytes, &old.aliases) == (&new.id, new.qualifier_bytes, &new.aliases)
            && (old.path(), old.is_shelved) == (new.path(), new.is_shelved)
            && Arc::ptr_eq(&old.schema, &new.schema)
    }

    /// Keeps `ADR-4` from leading to another tool's `ADR-0004` alone, where ours has an `ADR-004`.
    fn contest_aliases(&mut self, entities: &[Arc<Entity>]) {
        if self.by_alias.is_empty() {
            return;
        }
        for (index, entity) in entities.iter().enumerate() {
            if entity.schema.conventions == Conventions::Required
                && let Some(nodes) = self.by_alias.get_mut(&id::loosely(&entity.id))
            {
                nodes.push(NodeId::new(index));
            }
        }
    }
}

impl Graph {
    /// The first entity of each id that several have, unless all of them are achieved.
    pub(super) fn contested_ids(&self) -> HashSet<NodeId> {
        let is_open = |nodes: &&Vec<NodeId>| nodes.iter().any(|&node| !self[node].is_achieved());
        self.ids.twins.iter().filter(is_open).map(|nodes| nodes[0]).collect()
    }

    /// The entities that share their id with another.
    pub(super) fn twins(&self) -> impl Iterator<Item = NodeId> {
        self.ids.twins.iter().flatten().copied()
    }

    /// Gives each reference of the entity at this index that uses an alias the id that it stands for.
    pub(super) fn follow_aliases(&mut self, owner: usize) {
        for index in 0..self.entities[owner].references.len() {
            let Reference { target, relation, .. } = &self.entities[owner].references[index];
            let id = self.id_meant_in(self.ids.sources[owner], target, Some(*relation));
            if id != target {
                let id = id.to_owned();
                let reference = &mut Arc::make_mut(&mut self.entities[owner]).references[index];
                let written = std::mem::replace(&mut reference.target, id);
                reference.alias.get_or_insert(written);
            }
        }
    }

    /// The id that `written` means in a file of this source, whose own entities come first.
    pub(crate) fn id_meant_in<'a>(
        &'a self,
        source: usize,
        written: &'a str,
        relation: Option<Relation>,
    ) -> &'a str {
        if self.ids.by_alias.is_empty() {
            return self.full_id(written, relation);
        }
        self.id_within(source, written, relation).unwrap_or_else(|| self.full_id(written, relation))
    }

    /// The id that `typed` is, or is an alias of. One that leads to no single id is given back as it is.
    ///
    /// The name of a format or a folder may stand before it, as in `docs/adr:ADR-4`.
    pub(crate) fn full_id<'a>(&'a self, typed: &'a str, relation: Option<Relation>) -> &'a str {
        if self.ids.by_id.contains_key(typed) {
            return typed;
        }
        if let Some(id) = self.only_id(self.with_alias(typed), relation) {
            return id;
        }
        let Some((qualifier, rest)) = typed.split_once(':') else { return typed };
        let named = (0..self.source_names.len()).filter(|&source| {
            let SourceFolder { format, dir } = &self.source_names[source];
            format == qualifier || dir == qualifier
        });
        let mut ids = named.filter_map(|source| self.id_within(source, rest, relation));
        match (ids.next(), ids.next()) {
            (Some(only), None) => only,
            _ => typed,
        }
    }

    /// The id of the entity of this source that `typed` means.
    fn id_within(&self, source: usize, typed: &str, relation: Option<Relation>) -> Option<&str> {
        let is_within = |node: &&NodeId| self.ids.sources[node.index()] == source;
        if let Some(&node) = self.with_id(typed).iter().find(is_within) {
            return Some(&self[node].id);
        }
        let nodes: Vec<_> = self.with_alias(typed).iter().filter(is_within).copied().collect();
        match nodes.iter().find(|&&node| self[node].own_id() == typed) {
            Some(&qualified) => Some(&self[qualified].id),
            None => self.only_id(&nodes, relation),
        }
    }

    pub(super) fn with_alias(&self, typed: &str) -> &[NodeId] {
        self.ids.by_alias.get(&id::loosely(typed)).map_or(&[], Vec::as_slice)
    }

    /// The id of those `nodes` that fit best, if they have just one.
    ///
    /// A milestone is named where `relation` asks for one, and otherwise only if nothing else fits.
    /// What is shelved gives way to what is not.
    fn only_id(&self, nodes: &[NodeId], relation: Option<Relation>) -> Option<&str> {
        let wants_milestone = relation == Some(Relation::Milestone);
        let rank = |&node: &NodeId| {
            let is_milestone = self[node].kind == EntityType::Milestone;
            let fits = is_milestone == wants_milestone;
            (fits || relation.is_none()).then_some((!fits, self[node].is_shelved))
        };
        let best = nodes.iter().filter_map(rank).min()?;
        let fitting = nodes.iter().filter(|node| rank(node) == Some(best));
        let mut ids = fitting.map(|&node| self[node].id.as_str());
        let first = ids.next()?;
        ids.all(|other| other == first).then_some(first)
    }

    /// The ids that `typed` could be short for, if there are several.
    pub(crate) fn rival_ids(&self, typed: &str) -> Option<Vec<&str>> {
        let nodes = self.with_alias(typed);
        let mut ids: Vec<_> = nodes.iter().map(|&node| self[node].id.as_str()).collect();
        ids.dedup();
        (ids.len() > 1).then_some(ids)
    }

    /// Every id in use, read or not, in no order.
    pub(crate) fn ids(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        ids.extend(self.ids.by_id.keys().map(String::as_str));
        ids.extend(self.unread.keys().map(String::as_str));
        let qualified = self.entities.iter().filter(|entity| entity.qualifier_bytes > 0);
        ids.extend(qualified.map(|entity| entity.own_id()));
        ids
    }

    /// Whether `id` has a prefix that this project's entities have. Others are another tracker's.
    pub(crate) fn has_prefix_of(&self, id: &str) -> bool {
        id::split(id).is_some_and(|(prefix, _)| {
            self.entities.iter().any(|entity| entity.id_prefix() == Some(prefix))
        })
    }

    /// The entities that have exactly this id.
    pub(crate) fn with_id(&self, id: &str) -> &[NodeId] {
        self.ids.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn lookup(&self, id: &str) -> Target<'_> {
        match self.with_id(id) {
            [] => Target::Missing,
            &[node] => Target::Resolved(node),
            nodes => Target::Ambiguous(nodes),
        }
    }

    /// The requirement or the listed task that has this label in the spec or feature `owner`.
    pub(crate) fn part_of(&self, owner: &str, label: &str) -> Option<NodeId> {
        ['#', '/'].into_iter().find_map(|sign| {
            match self.lookup(self.full_id(&format!("{owner}{sign}{label}"), None)) {
                Target::Resolved(node) => Some(node),
                _ => None,
            }
        })
    }

    pub(crate) fn resolve(&self, reference: &Reference) -> Target<'_> {
        match self.lookup(&reference.target) {
            Target::Resolved(node)
                if reference.relation == Relation::Milestone
                    && self[node].kind != EntityType::Milestone =>
            {
                Target::Missing
            }
            Target::Resolved(node)
                if reference.relation == Relation::Covers && !self.is_requirement(node) =>
            {
                Target::Missing
            }
            target => target,
        }
    }

    /// The unreadable file that seems to hold `id`.
    pub(crate) fn unread(&self, id: &str) -> Option<&Document> {
        self.unread.get(id)
    }
}
