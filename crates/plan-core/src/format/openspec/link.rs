//! What takes more than one file to know: which files make a change, and which id each entity gets.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::change::{Change, OTHER_FILE};
use super::checks::{Faults, Kind};
use super::place::{Folder, Place};
use super::settings::{TaskPattern, USUAL_SCHEMA, USUAL_TASK_FILE};
use super::spec::{self, Stated};
use super::targets::Specs;
use super::{OpenSpec, tasks};
use crate::format::{Document, Linked};
use crate::model::{Entity, Excerpt, FormatData};
use crate::text::words::excerpt;

/// The files of the folder, by what they are.
#[derive(Default)]
struct Sorted<'a> {
    specs: Vec<(&'a str, &'a Document)>,
    changes: Vec<Change<'a>>,
    /// Each custom schema, with where it keeps the tasks.
    schemas: Vec<(&'a str, &'a str)>,
    others: Vec<&'a Document>,
}

pub(super) fn link(openspec: &OpenSpec, files: &[&Document], linked: &mut Linked) {
    let sorted = Sorted::of(openspec, files);
    let names = Names::of(&sorted);
    let mut specs = Specs::new(&sorted.changes);
    for &(name, document) in &sorted.specs {
        let id = names.of_spec(name);
        add_spec(openspec, document, &id, &sorted.others, linked);
        specs.add(name, id, document);
    }
    for change in &sorted.changes {
        let schema = change.metadata().and_then(|metadata| metadata.schema.as_deref());
        let schema = schema.unwrap_or(&openspec.settings.schema);
        let pattern = sorted.schemas.iter().find(|(name, _)| *name == schema).map(|&(_, at)| at);
        let is_projects = schema == openspec.settings.schema;
        let usual = if is_projects { &openspec.settings.task_file } else { USUAL_TASK_FILE };
        let task_files = change.task_files(pattern.unwrap_or(usual));
        let Some(mut entity) = change.entity(openspec, &task_files) else { continue };
        entity.id = names.of_change(change.folder);
        let mut faults = Faults::default();
        if change.folder.is_archived() {
            let Folder(path) = change.folder;
            entity.aliases =
                [change.folder.id(), change.folder.name(), path].map(Into::into).into();
        } else {
            change.check(&entity, &mut faults);
            task_files.iter().for_each(|file| tasks::check(&file.source, &mut faults));
            if pattern.is_none() && schema != USUAL_SCHEMA && task_files.is_empty() {
                report_unknown_schema(&entity, schema, &mut faults);
            }
        }
        specs.follow_deltas(change, &mut entity, &mut faults);
        entity.format_data = Some(FormatData::new(faults));
        linked.entities.push(Arc::new(entity));
    }
}

fn report_unknown_schema(entity: &Entity, schema: &str, faults: &mut Faults) {
    let says = format!(
        "follows the schema `{}`, which is not in the project, so any tasks cannot be found",
        excerpt(schema)
    );
    let hint = "copy that schema into the folder schemas/, beside changes/";
    faults.add(Kind::Unseen, &entity.source, &(0..0), &says, hint);
}

/// Adds a spec and its requirements under `id`. Any other file in its very folder belongs to it.
fn add_spec(
    openspec: &OpenSpec,
    document: &Document,
    id: &str,
    others: &[&Document],
    linked: &mut Linked,
) {
    let [read] = document.entities() else { return };
    let mut entity = read.clone();
    let folder = &document.path()[..document.path().len() - "spec.md".len()];
    let later = &others[others.partition_point(|other| other.path() < folder)..];
    let within = later.iter().take_while(|other| other.path().starts_with(folder));
    for other in within.filter(|other| !other.path()[folder.len()..].contains('/')) {
        Arc::make_mut(&mut entity).attachments.push(Excerpt::whole(OTHER_FILE, &other.source));
    }
    if read.id == id {
        linked.requirements.extend_from_slice(&document.parsed.requirements);
    } else {
        Arc::make_mut(&mut entity).id = id.to_owned();
        let stated = document.parsed.format_data.as_ref().and_then(FormatData::get::<Stated>);
        for one in stated.iter().flat_map(|stated| &stated.requirements) {
            let mut requirement = spec::entity_of(&openspec.types, &document.source, id, one);
            requirement.aliases = vec![spec::requirement_id(&read.id, &one.name)];
            linked.requirements.push(Arc::new(requirement));
        }
    }
    linked.entities.push(entity);
}

impl<'a> Sorted<'a> {
    /// `files` are in the order of their paths, so those of one change come together.
    fn of(openspec: &OpenSpec, files: &[&'a Document]) -> Self {
        let mut sorted = Self::default();
        for &document in files {
            match openspec.place(document.path()) {
                Some(Place::Spec { id }) => sorted.specs.push((id, document)),
                Some(Place::Change { folder, file }) => match sorted.changes.last_mut() {
                    Some(last) if last.folder == folder => last.files.push((file, document)),
                    _ => sorted.changes.push(Change { folder, files: vec![(file, document)] }),
                },
                Some(Place::Schema { name }) => {
                    let pattern = document.parsed.format_data.as_ref().and_then(FormatData::get);
                    sorted.schemas.extend(pattern.map(|TaskPattern(at)| (name, at.as_str())));
                }
                Some(Place::Other) => sorted.others.push(document),
                Some(Place::Config) | None => {}
            }
        }
        sorted
    }
}

/// Who would like which id. An open change always gets its name, since claims are kept under that.
/// A spec comes next, and an archived change last.
struct Names {
    of_open_changes: HashSet<String>,
    of_all: HashMap<String, usize>,
}

impl Names {
    fn of(sorted: &Sorted) -> Self {
        let mut names = Self { of_open_changes: HashSet::new(), of_all: HashMap::new() };
        let folders = sorted.changes.iter().map(|change| change.folder);
        for open in folders.clone().filter(|folder| !folder.is_archived()) {
            names.of_open_changes.insert(open.id().to_owned());
        }
        for name in folders.map(Folder::id).chain(sorted.specs.iter().map(|&(name, _)| name)) {
            *names.of_all.entry(name.to_owned()).or_default() += 1;
        }
        names
    }

    fn of_spec(&self, name: &str) -> String {
        if self.of_open_changes.contains(name) { spec::qualified(name) } else { name.into() }
    }

    fn of_change(&self, folder: Folder) -> String {
        let id = if !folder.is_archived() || self.of_all.get(folder.id()) == Some(&1) {
            folder.id()
        } else if self.of_all.contains_key(folder.name()) {
            // It has no date to tell it apart.
            folder.0
        } else {
            folder.name()
        };
        id.to_owned()
    }
}
