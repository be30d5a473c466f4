//! The files that one operation changes, and the check that they leave the graph no worse.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde_json::json;

use super::{Change, Editor};
use crate::format::{Document, Lists, NewEntity, NewText};
use crate::graph::{EdgeKind, Graph, NodeId, Target, Workspace};
use crate::model::{Entity, Meaning, Severity};
use crate::schema::Relation;
use crate::{Error, ErrorCode, Result, limits};

pub(crate) struct Batch<'a> {
    before: &'a Workspace,
    /// Each changed file by its path, or `None` for one that is removed.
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

    /// Refuses an entity that takes no edit at all.
    pub(crate) fn check_editable(&self, entity: &Entity) -> Result<()> {
        let path = entity.path();
        if let Some(owner) = entity.owner() {
            let message = format!("{} is a requirement of {owner}, and has no state", entity.id);
            return Err(Error::invalid(message).with_hint(format!("change its text in {path}")));
        }
        self.before.config().format_of(path).map_or(Ok(()), |format| format.check_editable(entity))
    }

    /// Edits an entity, on top of what this batch has done to its file so far.
    pub(crate) fn edit<T>(
        &mut self,
        entity: &Entity,
        edit: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<T> {
        let config = self.before.config();
        let path = entity.path();
        let gone = || Error::new(ErrorCode::Internal, format!("{path} is not in the workspace"));
        let format = config.format_of(path).ok_or_else(gone)?;
        self.check_editable(entity)?;
        let document = self.current(path).ok_or_else(gone)?.clone();
        document.doubt().map_or(Ok(()), Err)?;
        // Linking may have given it another id, so it is known by its place.
        let original = self.before.document(path).ok_or_else(gone)?.entities();
        let index = original.iter().position(|other| other.head == entity.head).ok_or_else(gone)?;

        let mut editor =
            Editor { config, format, document, index, now: self.before.env().moment() };
        let result = edit(&mut editor)?;
        self.staged.insert(path.to_owned(), Some(editor.document));
        Ok(result)
    }

    /// Adds a file that holds the entity `id`, and returns that entity as it reads back.
    pub(crate) fn create(&mut self, path: &str, text: String, id: &str) -> Result<Arc<Entity>> {
        let document = self.new_document(path, text)?;
        let entity = document.entities().iter().find(|entity| entity.id == id).cloned();
        let why = || not_created(&document, &format!("{id} would not be found in it"));
        let entity = entity.ok_or_else(why)?;
        self.put(document);
        Ok(entity)
    }

    /// Adds the files that together hold the entity `id`, and returns that entity as it reads back.
    pub(crate) fn create_folder(&mut self, files: Vec<NewText>, id: &str) -> Result<Arc<Entity>> {
        let mut documents = Vec::new();
        for NewText { path, text } in files {
            documents.push(self.new_document(&path, text)?);
        }
        let folder = Workspace::new(self.before.config().clone(), documents.clone());
        let entity = folder.entity_graph()[folder.find(id)?].clone();
        documents.into_iter().for_each(|document| self.put(document));
        Ok(Arc::new(entity))
    }

    fn new_document(&self, path: &str, text: String) -> Result<Document> {
        if self.current(path).is_some() {
            return Err(Error::new(ErrorCode::FileExists, format!("{path} is already there"))
                .with_hint("choose another title"));
        }
        let document = Document::parse(path, text, self.before.config());
        match document.doubt() {
            Some(doubt) => Err(not_created(&document, &doubt.message)),
            None => Ok(document),
        }
    }

    /// Adds `new` to the list at `path`, which is started if it is not there, and returns it as it reads back.
    pub(crate) fn add(
        &mut self,
        lists: &dyn Lists,
        path: &str,
        parent: &str,
        new: &NewEntity,
    ) -> Result<Arc<Entity>> {
        let config = self.before.config();
        let unread = || Error::new(ErrorCode::Internal, format!("{path} is in no source"));
        let format = config.format_of(path).ok_or_else(unread)?;
        let old = self.current(path).cloned().unwrap_or_else(|| Document::parse(path, "", config));
        old.doubt().map_or(Ok(()), Err)?;
        let document = old.spliced(path, vec![lists.addition(&old, parent, new)?], config);

        let Some(index) = index_of_addition(&old, &document, new.id, parent) else {
            let message =
                format!("{path} was not changed: {} would not read back as given", new.id);
            return Err(Error::new(document.refusal_code(), message)
                .with_hint("reword it without boxes or open fences, or edit the file by hand"));
        };
        let mut editor =
            Editor { config, format, document, index, now: self.before.env().moment() };
        editor.set_implied_statuses()?;
        let entity = editor.document.entities()[index].clone();
        self.put(editor.document);
        Ok(entity)
    }

    /// Adds or replaces a file that its caller has checked.
    pub(crate) fn put(&mut self, document: Document) {
        self.staged.insert(document.path().to_owned(), Some(document));
    }

    /// Refuses a new broken reference or a new cycle. Those that were there before block nothing.
    pub(crate) fn finish(self) -> Result<Checked> {
        let mut after = self.before.clone();
        let mut changes = Vec::new();
        let mut relinked = false;
        for (path, new) in self.staged {
            let old = self.before.document(&path);
            changes.extend(Change::between(&path, old, new.as_ref()));
            relinked |= links(old) != links(new.as_ref());
            after.put(&path, new);
        }
        limits::check(after.documents().count(), "files", limits::FILES)?;
        if relinked {
            refuse_broken_references(self.before.entity_graph(), &after)?;
            refuse_what_formats_cannot_follow(self.before.entity_graph(), &after)?;
            for kind in [EdgeKind::BlockedBy, EdgeKind::Parent] {
                refuse_cycles(self.before.entity_graph(), after.entity_graph(), kind)?;
            }
        }
        Ok(Checked { changes, after })
    }

    fn current(&self, path: &str) -> Option<&Document> {
        self.staged.get(path).map_or_else(|| self.before.document(path), Option::as_ref)
    }
}

/// Where `new` has the entity `id`, if that is under `parent` and all else reads as it does in `old`.
fn index_of_addition(old: &Document, new: &Document, id: &str, parent: &str) -> Option<usize> {
    let index = new.entities().iter().position(|entity| entity.id == id)?;
    let added = &new.entities()[index];
    let mut others = new.entities().to_vec();
    others.remove(index);
    let is_same = |(before, after): (&Arc<Entity>, &Arc<Entity>)| {
        let mut meanings = [before, after].map(|entity| Meaning::of(entity));
        if before.id == parent {
            // With its first child, a parent's status may come to be derived.
            meanings.iter_mut().for_each(|meaning| drop(meaning.attributes.remove("status")));
        }
        meanings[0] == meanings[1] && before.body_text() == after.body_text()
    };
    let is_sound = added.parent() == Some(parent)
        && added.criteria.is_empty()
        && new.problems().len() <= old.problems().len()
        && others.len() == old.entities().len()
        && old.entities().iter().zip(&others).all(is_same);
    is_sound.then_some(index)
}

fn not_created(document: &Document, why: &str) -> Error {
    Error::new(document.refusal_code(), format!("{} was not created: {why}", document.path()))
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
    let graph = after.entity_graph();
    for (entity, reference) in graph.missing() {
        let relation = reference.relation;
        let target = &reference.target;
        if refuses_missing(after, relation) && !known.contains(&(&entity.id, relation, target)) {
            let message = format!("{} would refer to {target}, which does not exist", entity.id);
            let candidates = graph.nearest_target(relation, target);
            return Err(Error::new(ErrorCode::BrokenReference, message)
                .with_hint(graph.missing_hint(relation, target))
                .with_details(json!({ "target": target, "candidates": candidates })));
        }
    }
    Ok(())
}

/// Asks its format about each reference that a file did not have before.
fn refuse_what_formats_cannot_follow(before: &Graph, after: &Workspace) -> Result<()> {
    let mut known = HashSet::new();
    for (_, entity) in before.entities() {
        known.extend(entity.references.iter().map(|r| (entity.path(), r.relation, r.as_written())));
    }
    let graph = after.entity_graph();
    for (_, entity) in graph.entities() {
        for reference in &entity.references {
            if !known.contains(&(entity.path(), reference.relation, reference.as_written()))
                && let Target::Resolved(target) = graph.resolve(reference)
                && let Some(format) = after.config().format_of(entity.path())
            {
                format.check_reference(entity, reference.relation, &graph[target])?;
            }
        }
    }
    Ok(())
}

/// Whether an edit is refused for adding such a reference to nothing. People name a milestone before
/// they write its file, so that only warns, unless the project has made it an error.
fn refuses_missing(plan: &Workspace, relation: Relation) -> bool {
    match plan.config().rules.get(relation.rule_name()).map(|setting| setting.severity) {
        Some(Some(Severity::Error)) => true,
        Some(None) => false,
        _ => relation != Relation::Milestone,
    }
}

fn refuse_cycles(before: &Graph, after: &Graph, kind: EdgeKind) -> Result<()> {
    let old = LazyCell::new(|| edges(before, kind));
    for group in after.cycles(kind) {
        for &from in &group {
            let is_new = |to: &NodeId| {
                group.binary_search(to).is_ok() && !old.contains(&(&after[from].id, &after[*to].id))
            };
            if let Some(to) = after.targets(from, kind).find(is_new) {
                let way = after.way_round(&group, kind, from, to);
                let ids: Vec<_> = way.iter().map(|&node| &after[node].id).collect();
                let message = format!("that would close a cycle: {}", after.describe_way(&way));
                let hint = match kind {
                    EdgeKind::Parent => {
                        "an item cannot be under itself; change one of the other parents first"
                    }
                    _ => "remove one of the other dependencies first",
                };
                return Err(Error::new(ErrorCode::CircularDependency, message)
                    .with_hint(hint)
                    .with_details(json!({ "cycle": ids })));
            }
        }
    }
    Ok(())
}

/// The ids at the two ends of each edge of this kind.
fn edges(graph: &Graph, kind: EdgeKind) -> HashSet<(&String, &String)> {
    let edges = graph
        .entities()
        .flat_map(|(from, entity)| graph.targets(from, kind).map(|to| (&entity.id, &graph[to].id)));
    edges.collect()
}
