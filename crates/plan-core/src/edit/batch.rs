//! The files that one call changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde_json::json;

use super::added::AddedEdges;
use super::{Change, DeletedEntity, Editor, check_new_names, links};
use crate::format::{Document, Lists, NewEntity, NewText};
use crate::graph::Workspace;
use crate::model::{Entity, Meaning};
use crate::{Error, ErrorCode, Result, limits};

/// The graph is not rebuilt while a batch grows, so that a step costs only as much as its own files.
pub(crate) struct Batch<'a> {
    /// The workspace as the call found it.
    before: &'a Workspace,
    /// Where ids are looked up. It is `before`, unless [`Batch::continued_in`] gave a later one.
    plan: &'a Workspace,
    /// Each changed file by its path, or `None` for one that is removed.
    pub(super) staged: BTreeMap<String, Option<Document>>,
    /// The new path of each file of `plan` that has moved, by its old one.
    pub(super) moved: HashMap<String, String>,
    pub(super) added: AddedEdges,
    /// The entities, and the files, that are to go once the last step is done.
    pub(super) deleted_ids: HashSet<String>,
    pub(super) deleted_files: HashSet<String>,
    /// The entities that have gone, by the path of their file.
    pub(super) reports: HashMap<String, Vec<DeletedEntity>>,
    /// Whether it has changed a file whose references only linking finds.
    pub(super) has_unlinked_change: bool,
}

/// A batch that passed its checks.
pub(crate) struct Checked {
    pub changes: Vec<Change>,
    /// The workspace as it will be.
    pub after: Workspace,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(before: &'a Workspace) -> Self {
        Self {
            before,
            plan: before,
            staged: BTreeMap::new(),
            moved: HashMap::new(),
            added: AddedEdges::new(),
            deleted_ids: HashSet::new(),
            deleted_files: HashSet::new(),
            reports: HashMap::new(),
            has_unlinked_change: false,
        }
    }

    /// The workspace as the call found it.
    pub(crate) fn before(&self) -> &'a Workspace {
        self.before
    }

    /// The workspace in which ids are looked up. It lacks what this batch has staged since.
    pub(crate) fn plan(&self) -> &'a Workspace {
        self.plan
    }

    /// The workspace with what is staged so far, and not checked.
    pub(crate) fn preview(&self) -> Workspace {
        // If nothing has changed since, the preview shares the graph that `plan` has built.
        let mut preview = self.plan.clone();
        for (path, document) in &self.staged {
            if document.as_ref() != self.plan.document(path) {
                preview.put(path, document.clone());
            }
        }
        preview
    }

    /// The same batch, with ids looked up in its [`Batch::preview`], so that new entities are found.
    pub(crate) fn continued_in(self, preview: &'a Workspace) -> Self {
        Self { plan: preview, added: AddedEdges::new(), ..self }
    }

    /// An entity of [`Batch::plan`] with the edits made so far. After the first edit of its file, it
    /// is as that file alone has it, so its references are not linked.
    pub(crate) fn latest<'e>(&'e self, entity: &'e Entity) -> Result<&'e Entity> {
        let original = self.plan.document(entity.path());
        // Where only linking gives the entity, its file alone has no later version of it.
        let is_only_linked = original.is_some_and(|file| file.entities().is_empty());
        let is_unchanged = is_only_linked || self.current(entity.path()) == original;
        if is_unchanged && !self.is_deleted(entity) {
            return Ok(entity);
        }
        let (document, index) = self.locate(entity)?;
        Ok(&document.entities()[index])
    }

    /// The file that holds an entity of [`Batch::plan`] now, and which of its entities that is.
    pub(super) fn locate(&self, entity: &Entity) -> Result<(&Document, usize)> {
        let path = entity.path();
        let gone = || {
            let message = format!("{} is deleted by an earlier step", entity.id);
            Error::new(ErrorCode::NotFound, message)
        };
        let unread = || Error::new(ErrorCode::Internal, format!("{path} is not in the workspace"));
        let document = self.current(self.moved.get(path).map_or(path, String::as_str));
        let document = document.filter(|_| !self.is_deleted(entity)).ok_or_else(gone)?;
        // Linking may have given it another id, so it is known by its place.
        let original = self.plan.document(path).ok_or_else(unread)?.entities();
        let index = original.iter().position(|other| other.head == entity.head);
        let index = index.ok_or_else(unread)?;
        if document.entities().len() == original.len() {
            return Ok((document, index));
        }
        let moved = document.entities().iter().position(|other| other.id == original[index].id);
        Ok((document, moved.ok_or_else(gone)?))
    }

    /// Refuses unless the entity's file had the `expected` revision when the call began.
    pub(crate) fn check_revision(&self, entity: &Entity, expected: Option<&str>) -> Result<()> {
        let revision = self.before.document(entity.path()).map(Document::revision);
        let Some(stale) = expected.filter(|&expected| Some(expected) != revision) else {
            return Ok(());
        };
        let message = format!("{} has changed since revision {stale}", entity.id);
        Err(Error::new(ErrorCode::StaleRevision, message)
            .with_hint("read it again, then repeat the change")
            .with_details(json!({ "revision": revision })))
    }

    /// Refuses an entity that takes no edit at all.
    pub(crate) fn check_editable(&self, entity: &Entity) -> Result<()> {
        let path = entity.path();
        if let Some(owner) = entity.owner() {
            let message = format!("{} is a requirement of {owner}, and has no state", entity.id);
            return Err(Error::invalid(message).with_hint(self.how_to_reword(entity)));
        }
        self.before.config().format_of(path).map_or(Ok(()), |format| format.check_editable(entity))
    }

    /// Edits an entity, on top of what this batch has done to its file so far.
    pub(crate) fn edit<T>(
        &mut self,
        entity: &Entity,
        edit: impl FnOnce(&mut Editor) -> Result<T>,
    ) -> Result<T> {
        let mut editor = self.editor(entity)?;
        let old = editor.document.entities()[editor.index].clone();
        let result = edit(&mut editor)?;
        self.note_references(&entity.id, &old, editor.entity())?;
        self.put(editor.document);
        Ok(result)
    }

    /// An editor of the entity's state, whose changes are not staged.
    pub(crate) fn editor(&self, entity: &Entity) -> Result<Editor<'a>> {
        let config = self.before.config();
        let path = entity.path();
        let format = config.known_format(path)?;
        self.check_editable(entity)?;
        let (document, index) = self.locate(entity)?;
        document.doubt().map_or(Ok(()), Err)?;
        let document = document.clone();
        Ok(Editor { config, format, document, index, now: self.before.env().moment() })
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
        let folder = self.before.with_files(documents.clone());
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
        let format = config.known_format(path)?;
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
        let after = self.preview();
        let mut changes = Vec::new();
        let mut is_relinked = self.has_unlinked_change;
        for (path, new) in &self.staged {
            let old = self.before.document(path);
            changes.extend(Change::between(path, old, new.as_ref()));
            is_relinked |= links::differ(old, new.as_ref());
        }
        let old_paths: HashMap<_, _> =
            self.moved.iter().map(|(old, new)| (new.clone(), old.clone())).collect();
        for change in &mut changes {
            let old_path = old_paths.get(change.path());
            change.moved_from = old_path.filter(|old| self.before.document(old).is_some()).cloned();
            // A file that was moved and then removed has changed only at its old path.
            let last_path = self.moved.get(change.path()).map_or(change.path(), String::as_str);
            change.deleted = self.reports.get(last_path).cloned().unwrap_or_default();
        }
        limits::check(after.files().len(), "files", limits::FILES)?;
        check_new_names(self.before, &changes)?;
        if is_relinked {
            links::check(self.before, &after)?;
        }
        Ok(Checked { changes, after })
    }

    /// The file at `path` with the edits made so far.
    pub(crate) fn current(&self, path: &str) -> Option<&Document> {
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
