//! Which entity an id, or an alias of one, leads to.

use std::sync::Arc;

use super::{Graph, NodeId};
use crate::format::Document;
use crate::model::Reference;
use crate::schema::{EntityType, Relation, id};

/// What an id leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target<'a> {
    Resolved(NodeId),
    Missing,
    Ambiguous(&'a [NodeId]),
}

impl Graph {
    pub(super) fn index_ids(&mut self) {
        for (index, entity) in self.entities.iter().enumerate() {
            let node = NodeId::new(index);
            self.by_id.entry(entity.id.clone()).or_default().push(node);
            for alias in &entity.aliases {
                self.by_alias.entry(id::loosely(alias)).or_default().push(node);
            }
            if index < self.first_requirement && id::split(&entity.id).is_none() {
                self.named.push(node);
            }
        }
        let is_contested = |nodes: &&Vec<NodeId>| {
            nodes.len() > 1 && nodes.iter().any(|&node| !self[node].is_achieved())
        };
        self.contested = self.by_id.values().filter(is_contested).map(|nodes| nodes[0]).collect();
    }

    /// Gives each reference that uses an alias the id that it stands for.
    pub(super) fn follow_aliases(&mut self) {
        if self.by_alias.is_empty() {
            return;
        }
        for owner in 0..self.entities.len() {
            for index in 0..self.entities[owner].references.len() {
                let reference = &self.entities[owner].references[index];
                let id = self.full_id(&reference.target, Some(reference.relation));
                if id != reference.target {
                    let id = id.to_owned();
                    let reference = &mut Arc::make_mut(&mut self.entities[owner]).references[index];
                    reference.alias = Some(std::mem::replace(&mut reference.target, id));
                }
            }
        }
    }

    /// The id that `typed` is, or is an alias of. One that leads to no single id is given back as it is.
    ///
    /// A milestone is named where `relation` asks for one, and otherwise only if nothing else fits.
    /// What is shelved gives way to what is not.
    pub(crate) fn full_id<'a>(&'a self, typed: &'a str, relation: Option<Relation>) -> &'a str {
        if self.by_alias.is_empty() || self.by_id.contains_key(typed) {
            return typed;
        }
        let wants_milestone = relation == Some(Relation::Milestone);
        let rank = |&node: &NodeId| {
            let is_milestone = self[node].kind == EntityType::Milestone;
            let fits = is_milestone == wants_milestone;
            (fits || relation.is_none()).then_some((!fits, self[node].is_shelved))
        };
        let nodes = self.by_alias.get(&id::loosely(typed)).map_or(&[][..], Vec::as_slice);
        let Some(best) = nodes.iter().filter_map(rank).min() else { return typed };
        let mut ids = nodes
            .iter()
            .filter(|node| rank(node) == Some(best))
            .map(|&node| self[node].id.as_str());
        let first = ids.next().unwrap_or(typed);
        if ids.all(|other| other == first) { first } else { typed }
    }

    /// The ids that `typed` could be short for, if there are several.
    pub(crate) fn rival_ids(&self, typed: &str) -> Option<Vec<&str>> {
        let nodes = self.by_alias.get(&id::loosely(typed))?;
        let mut ids: Vec<_> = nodes.iter().map(|&node| self[node].id.as_str()).collect();
        ids.dedup();
        (ids.len() > 1).then_some(ids)
    }

    /// Every id in use, read or not, in no order.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.by_id.keys().chain(self.unread.keys()).map(String::as_str)
    }

    /// Whether `id` has a prefix that this project's entities have. Others are another tracker's.
    pub(crate) fn has_prefix_of(&self, id: &str) -> bool {
        id::split(id).is_some_and(|(prefix, _)| {
            self.entities.iter().any(|entity| entity.id_prefix() == Some(prefix))
        })
    }

    /// The entities that have exactly this id.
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

    /// The unreadable file that seems to hold `id`.
    pub(crate) fn unread(&self, id: &str) -> Option<&Document> {
        self.unread.get(id)
    }
}
