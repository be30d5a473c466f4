//! The files that one operation changes, and the check that they leave the graph no worse.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde_json::json;

use super::draft::sound_entity;
use super::{Change, Draft};
use crate::format::research;
use crate::graph::{EdgeKind, Graph, Node};
use crate::model::{Entity, EntityType, Relation};
use crate::{Document, Error, ErrorCode, Result, Workspace, limits, rules};

pub(crate) struct Batch<'a> {
    before: &'a Workspace,
    /// `None` removes the file.
    staged: BTreeMap<String, Option<Document>>,
}

/// A batch that passed its checks.
pub(crate) struct Checked {
    pub changes: Vec<Change>,
    /// The workspace as it will be.
    pub after: Workspace,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(before: &'a Workspace) -> Self {
        Self { before, staged: BTreeMap::new() }
    }

    /// Edits an entity, on top of what this batch has done to its file so far.
    pub(crate) fn edit<T>(
        &mut self,
        entity: &Entity,
        edit: impl FnOnce(&mut Draft) -> Result<T>,
    ) -> Result<T> {
        if entity.kind == EntityType::Research {
            return Err(research::not_editable(entity));
        }
        let path = entity.path();
        let gone = || Error::new(ErrorCode::Internal, format!("{path} is not in the workspace"));
        let mut draft =
            Draft::open(self.before.config(), self.current(path).ok_or_else(gone)?, &entity.id)?;
        let result = edit(&mut draft)?;
        self.staged.insert(path.to_owned(), Some(draft.into_document()));
        Ok(result)
    }

    /// Adds a file that holds the entity `id`, and returns that entity as it reads back.
    pub(crate) fn create(&mut self, path: &str, text: String, id: &str) -> Result<Arc<Entity>> {
        if self.current(path).is_some() {
            return Err(Error::new(ErrorCode::FileExists, format!("{path} is already there"))
                .with_hint("choose another title"));
        }
        let document = Document::parse(path, text, self.before.config());
        let entity = sound_entity(&document, id).map_err(|error| {
            Error::new(document.refusal_code(), format!("{path} was not created: {error}"))
        })?;
        self.staged.insert(path.to_owned(), Some(document));
        Ok(entity)
    }

    /// Adds or replaces a file that its caller has checked.
    pub(crate) fn put(&mut self, document: Document) {
        self.staged.insert(document.path().to_owned(), Some(document));
    }

    /// Refuses a new broken reference or a new cycle. Those that were there before block nothing.
    pub(crate) fn finish(self) -> Result<Checked> {
        let mut after = self.before.clone();
        let (mut changes, mut relinked) = (Vec::new(), false);
        for (path, new) in self.staged {
            let old = self.before.document(&path);
            changes.extend(Change::between(&path, old, new.as_ref()));
            relinked |= links(old) != links(new.as_ref());
            after.put(&path, new);
        }
        limits::check(after.documents().count(), "files", limits::FILES)?;
        if relinked {
            refuse_broken_references(self.before.linked(), &after)?;
            refuse_cycles(self.before.linked(), after.linked())?;
        }
        Ok(Checked { changes, after })
    }

    fn current(&self, path: &str) -> Option<&Document> {
        self.staged.get(path).map_or_else(|| self.before.document(path), Option::as_ref)
    }
}

/// All that a file adds to the graph's edges.
fn links(document: Option<&Document>) -> Vec<(&str, Vec<(Relation, &str)>)> {
    let entities = document.map(Document::entities).unwrap_or_default().iter();
    entities
        .map(|e| (&*e.id, e.references.iter().map(|r| (r.relation, &*r.target)).collect()))
        .collect()
}

fn refuse_broken_references(before: &Graph, after: &Workspace) -> Result<()> {
    let known: HashSet<_> =
        before.missing().map(|(entity, r)| (&entity.id, r.relation, &r.target)).collect();
    let graph = after.linked();
    for (entity, reference) in graph.missing() {
        let (relation, target) = (reference.relation, &reference.target);
        if rules::refuses_missing(after, relation)
            && !known.contains(&(&entity.id, relation, target))
        {
            let message = format!("{} would refer to {target}, which does not exist", entity.id);
            let candidates = graph.nearest_target(relation, target);
            return Err(Error::new(ErrorCode::BrokenReference, message)
                .with_hint(rules::missing_hint(graph, relation, target))
                .with_details(json!({ "target": target, "candidates": candidates })));
        }
    }
    Ok(())
}

fn refuse_cycles(before: &Graph, after: &Graph) -> Result<()> {
    let old = LazyCell::new(|| waits(before));
    for group in after.cycles() {
        for &from in &group {
            let is_new = |to: &Node| {
                group.binary_search(to).is_ok() && !old.contains(&(&after[from].id, &after[*to].id))
            };
            if let Some(to) = after.targets(from, EdgeKind::BlockedBy).find(is_new) {
                let way = after.way_round(&group, from, to);
                let ids: Vec<_> = way.iter().map(|&node| &after[node].id).collect();
                let message = format!("that would close a cycle: {}", after.describe_way(&way));
                return Err(Error::new(ErrorCode::CircularDependency, message)
                    .with_hint("remove one of the other dependencies first")
                    .with_details(json!({ "cycle": ids })));
            }
        }
    }
    Ok(())
}

/// Each id with one that it waits for.
fn waits(graph: &Graph) -> HashSet<(&String, &String)> {
    let edges = graph.entities().flat_map(|(from, entity)| {
        graph.targets(from, EdgeKind::BlockedBy).map(|to| (&entity.id, &graph[to].id))
    });
    edges.collect()
}
