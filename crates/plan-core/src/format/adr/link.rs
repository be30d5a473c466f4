//! What takes all the files to know: which record a number or a link means, and which are superseded.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::ties::{Named, Tie};
use super::{MisnamedLink, Record, names, status};
use crate::format::Document;
use crate::model::{Entity, FileLink, FormatData, Reference};
use crate::schema::{Relation, Stage};
use crate::text::path;

/// The records in `dir`, with their references.
pub(super) fn entities(dir: &str, files: &[&Document]) -> Vec<Arc<Entity>> {
    let mut entities = Vec::new();
    for file in files {
        entities.extend_from_slice(file.entities());
    }
    qualify_ids(dir, &mut entities);
    let index = Index::new(dir, files, &entities);
    for entity in &mut entities {
        index.resolve(Arc::make_mut(entity));
    }
    mark_superseded(&mut entities);
    entities
}

/// Each folder may number its records anew. Where that makes ids collide, those in a subfolder
/// get its name before them. Within one folder they stay duplicates.
fn qualify_ids(dir: &str, entities: &mut [Arc<Entity>]) {
    let mut first_folders: HashMap<String, String> = HashMap::new();
    let mut shared = HashSet::new();
    for entity in entities.iter() {
        let folder = path::parent(entity.path());
        if first_folders.entry(entity.id.clone()).or_insert_with(|| folder.to_owned()) != folder {
            shared.insert(entity.id.clone());
        }
    }
    for entity in entities {
        let folder = path::parent(entity.path());
        let subfolder = path::relative(folder, dir).filter(|subfolder| !subfolder.is_empty());
        let Some(subfolder) = subfolder.filter(|_| shared.contains(&entity.id)) else { continue };
        let id = path::join(subfolder, &entity.id);
        let entity = Arc::make_mut(entity);
        entity.aliases.push(id.clone());
        entity.id = id;
    }
}

/// The records of one source, by all that may name them.
struct Index<'a> {
    dir: &'a str,
    /// Every file, with the id of its record if it has one.
    ids: HashMap<String, Option<String>>,
    /// The path of each record, by its folder and the id that its name gives, joined by a slash.
    in_folder: HashMap<String, String>,
    /// The same by that id alone. Where several have it, it is `None`.
    anywhere: HashMap<String, Option<String>>,
    /// The path of each record, by the words after the number in its name.
    by_words: HashMap<String, String>,
}

impl<'a> Index<'a> {
    fn new(dir: &'a str, files: &[&Document], entities: &[Arc<Entity>]) -> Self {
        let mut ids: HashMap<_, _> = files.iter().map(|f| (f.path().to_owned(), None)).collect();
        let mut in_folder = HashMap::new();
        let mut anywhere = HashMap::new();
        let mut by_words = HashMap::new();
        for entity in entities {
            let file = entity.path();
            ids.insert(file.to_owned(), Some(entity.id.clone()));
            let Some(id) = names::numbered_id(file) else { continue };
            in_folder.insert(path::join(path::parent(file), &id), file.to_owned());
            by_words.extend(names::words(file).map(|words| (words.to_owned(), file.to_owned())));
            let is_first = !anywhere.contains_key(&id);
            anywhere.insert(id, is_first.then(|| file.to_owned()));
        }
        Self { dir, ids, in_folder, anywhere, by_words }
    }

    /// The path of the record that a number means in `folder`: its own, the top folder's, or the only one.
    fn numbered(&self, folder: &str, id: &str) -> Option<&String> {
        let near = |folder| self.in_folder.get(&path::join(folder, id));
        near(folder).or_else(|| near(self.dir)).or_else(|| self.anywhere.get(id)?.as_ref())
    }

    fn id_at(&self, file: &str) -> Option<&String> {
        self.ids.get(file)?.as_ref()
    }

    /// Turns the ties of a record into references and links.
    fn resolve(&self, entity: &mut Entity) {
        let Some(mut record) = Record::of(entity).cloned() else { return };
        for tie in &record.ties {
            match &tie.target {
                Named::Id(id) => self.add_number(entity, tie, id),
                Named::Path(file) => record.misnamed_links.extend(self.add_link(entity, tie, file)),
            }
        }
        if !record.misnamed_links.is_empty() {
            entity.format_data = Some(FormatData::new(record));
        }
    }

    fn add_number(&self, entity: &mut Entity, tie: &Tie, id: &str) {
        let file = self.numbered(path::parent(entity.path()), id);
        if let Some(target) = file.and_then(|file| self.id_at(file)) {
            add(entity, tie.relation, target, tie);
        } else if !self.anywhere.contains_key(id) {
            // A number in prose may be another project's, or one that is yet to come.
            if tie.relation == Relation::Mention {
                entity.lenient.push(tie.span.clone());
            }
            add_missing(entity, id, tie);
        }
    }

    /// Gives the link back if it leads to no file, though it is like that of a record.
    fn add_link(&self, entity: &mut Entity, tie: &Tie, written: &str) -> Option<MisnamedLink> {
        let file = self.markdown_path(entity, written);
        let id = names::numbered_id(&file).filter(|_| path::is_markdown(&file));
        let is_missing = path::relative(&file, self.dir).is_some() && !self.ids.contains_key(&file);
        if let Some(id) = id.filter(|_| is_missing) {
            // A record that was renumbered has kept its words, and one that was renamed its number.
            let renumbered = names::words(&file).and_then(|words| self.by_words.get(words));
            let renamed = || self.numbered(path::parent(&file), &id);
            let Some(likely) = renumbered.or_else(renamed) else {
                add_missing(entity, &id, tie);
                return None;
            };
            let path = written.to_owned();
            return Some(MisnamedLink { span: tie.span.clone(), path, likely: likely.clone() });
        }
        if is_missing && path::is_markdown(&file) && names::is_dated(path::file_name(&file)) {
            add_missing(entity, path::stem(&file), tie);
            return None;
        }
        if let Some(target) = self.id_at(&file).filter(|_| tie.relation != Relation::Mention) {
            add(entity, tie.relation, target, tie);
        }
        // The graph makes a mention of each link that leads to an entity, in any format.
        if tie.span.start >= entity.body.start {
            entity.links.push(FileLink { path: file, span: tie.span.clone() });
        }
        None
    }

    /// Records that are published as a site link to each other's pages, with `.html` or no extension.
    fn markdown_path(&self, from: &Entity, written: &str) -> String {
        let page = written.strip_suffix(".html");
        let source = format!("{}.md", page.unwrap_or(written));
        let is_beside = path::parent(written) == path::parent(from.path());
        let is_a_records_page =
            page.is_some() && is_beside && names::numbered_id(written).is_some();
        if is_a_records_page || self.ids.contains_key(&source) {
            source
        } else {
            written.to_owned()
        }
    }
}

fn add(entity: &mut Entity, relation: Relation, target: &str, tie: &Tie) {
    if target != entity.id {
        entity.references.push(Reference::new(relation, target, &entity.source, tie.span.clone()));
    }
}

/// A missing predecessor is broken like any other target, where a `supersedes` field only warns.
fn add_missing(entity: &mut Entity, id: &str, tie: &Tie) {
    let is_predecessor = tie.relation == Relation::Supersedes;
    add(entity, if is_predecessor { Relation::Mention } else { tie.relation }, id, tie);
}

/// Whether what a record says about others holds. A proposal supersedes nothing yet.
pub(super) fn has_had_effect(entity: &Entity) -> bool {
    entity.stage() == Stage::Achieved || status::implies_successor(entity.status())
}

/// A record that states no status is superseded if it or its successor says so.
fn mark_superseded(entities: &mut [Arc<Entity>]) {
    let mut superseded = HashSet::new();
    for entity in entities.iter().filter(|entity| has_had_effect(entity)) {
        superseded.extend(entity.targets(Relation::Supersedes).map(str::to_owned));
    }
    for entity in entities {
        let names_successor = entity.targets(Relation::SupersededBy).next().is_some();
        if names_successor || superseded.contains(&entity.id) {
            Arc::make_mut(entity).derived_status = Some(status::SUPERSEDED);
        }
    }
}
