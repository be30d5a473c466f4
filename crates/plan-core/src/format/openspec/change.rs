//! Reads the files of a change, and puts them together as one entity.

use std::sync::Arc;

use super::checks::{Faults, Kind};
use super::delta::{self, Delta};
use super::place::{self, Folder, METADATA};
use super::settings::{self, Metadata, USUAL_TASK_FILE};
use super::{OpenSpec, scan, tasks, types};
use crate::format::{Document, ParsedFile};
use crate::model::{Entity, Excerpt, FormatData, Problem};
use crate::text::{Source, path};

pub(super) const PROPOSAL: &str = "proposal.md";
const DESIGN: &str = "design.md";

/// The title of an attachment that OpenSpec's own workflow does not have.
pub(super) const OTHER_FILE: &str = "Further file";

/// What may stand before the title of a change, or in its place.
const LABELS: [&str; 5] =
    ["Change Proposal", "Change", "Proposal", "Implementation Tasks", "Tasks"];

/// The files in the folder of one change, each with its path from there.
pub(super) struct Change<'a> {
    pub folder: Folder<'a>,
    pub files: Vec<(&'a str, &'a Document)>,
}

/// Only a task file gives an entity by itself. That is the entity on which an edit works.
pub(super) fn read(
    openspec: &OpenSpec,
    source: &Arc<Source>,
    folder: Folder,
    file: &str,
) -> ParsedFile {
    if file == METADATA {
        return settings::read_metadata(source);
    }
    if openspec.settings.is_task_file(file) {
        let mut parsed = scan::checked(source, || {
            let mut parsed = ParsedFile::default();
            let mut entity = entity_in(openspec, source, folder, &mut parsed.problems);
            entity.criteria = tasks::read(source);
            entity.derived_status = Some(types::status(&entity.criteria, folder.is_archived()));
            parsed.entities.push(Arc::new(entity));
            parsed
        });
        if parsed.entities.is_empty() {
            parsed.unread_ids = vec![folder.id().to_owned()];
        }
        return parsed;
    }
    // An archived delta was merged long ago, and says nothing about today's specs.
    if folder.is_archived() {
        return ParsedFile::default();
    }
    if file.starts_with("specs/") {
        return delta::read(source);
    }
    scan::checked(source, ParsedFile::default)
}

/// A change with `source` as its own file, and no tasks yet.
pub(super) fn entity_in(
    openspec: &OpenSpec,
    source: &Arc<Source>,
    folder: Folder,
    problems: &mut Vec<Problem>,
) -> Entity {
    let id = folder.id().to_owned();
    let mut entity = Entity::new(source, &openspec.types.change, id, 0..0, 0..source.text.len());
    scan::read_sections(&mut entity, problems);
    entity.is_shelved = folder.is_archived();
    // Archiving moves a change one folder down, which breaks its relative links.
    if !folder.is_archived() {
        entity.links = scan::links(source);
    }
    entity
}

/// The heading of a proposal without its label.
pub(super) fn title_in(proposal: &Source) -> Option<String> {
    let (heading, _) = scan::title(&proposal.text)?;
    for label in LABELS {
        let Some(rest) = scan::after_caseless(&heading, label) else { continue };
        if rest.is_empty() {
            return None;
        }
        if let Some(title) = rest.trim_start().strip_prefix([':', '：', '—', '–']) {
            return Some(title.trim().to_owned()).filter(|title| !title.is_empty());
        }
    }
    Some(heading).filter(|heading| heading != "Why")
}

impl<'a> Change<'a> {
    fn file(&self, name: &str) -> Option<&'a Document> {
        self.files.iter().find(|(file, _)| file.eq_ignore_ascii_case(name)).map(|&(_, found)| found)
    }

    pub(super) fn metadata(&self) -> Option<&'a Metadata> {
        self.file(METADATA)?.parsed.format_data.as_ref()?.get()
    }

    /// Each file in the place of a delta, with the capability that it is about.
    pub(super) fn delta_files(&self) -> impl Iterator<Item = (&'a str, &'a Document)> {
        self.files.iter().filter_map(|&(file, document)| Some((capability_of(file)?, document)))
    }

    /// The files that `pattern` names. Where there is none, OpenSpec looks for the usual one.
    pub(super) fn task_files(&self, pattern: &str) -> Vec<&'a Document> {
        let named = self.files.iter().filter(|(file, _)| settings::fits(pattern, file));
        let named: Vec<_> = named.map(|&(_, document)| document).collect();
        if named.is_empty() { Vec::from_iter(self.file(USUAL_TASK_FILE)) } else { named }
    }

    /// The whole change, unless its tasks cannot be read. Its status would then be a guess.
    pub(super) fn entity(&self, openspec: &OpenSpec, task_files: &[&Document]) -> Option<Entity> {
        if task_files.iter().any(|file| file.entities().is_empty() && file.doubt().is_some()) {
            return None;
        }
        let proposal = self.file(PROPOSAL);
        let mut markdown = self.files.iter().filter(|(file, _)| path::is_markdown(file));
        let own = task_files.first().copied().or(proposal);
        let own = own.or_else(|| Some(markdown.next().or(self.files.first())?.1))?;
        let mut entity = match own.entities() {
            [read] if task_files.len() == 1 => Entity::clone(read),
            _ => {
                let mut entity = entity_in(openspec, &own.source, self.folder, &mut Vec::new());
                entity.criteria.clear();
                for file in task_files {
                    entity.criteria.extend(tasks::read(&file.source));
                }
                entity
            }
        };
        entity.derived_status = Some(types::status(&entity.criteria, self.folder.is_archived()));
        entity.title = proposal.and_then(|proposal| title_in(&proposal.source));
        entity.attachments = self.attachments(own);
        Some(entity)
    }

    /// Its other Markdown files, in the order in which to read them.
    fn attachments(&self, own: &Document) -> Vec<Excerpt> {
        let mut attachments = Vec::new();
        let mut attach = |title: &str, document: &Document| {
            if document.path() != own.path() {
                attachments.push(Excerpt::whole(title, &document.source));
            }
        };
        let usual = [("Proposal", self.file(PROPOSAL)), ("Design", self.file(DESIGN))];
        for (title, document) in usual {
            document.inspect(|document| attach(title, document));
        }
        for (capability, document) in self.delta_files() {
            attach(&format!("Delta for {capability}"), document);
        }
        for &(file, document) in &self.files {
            let is_usual = usual.iter().any(|(_, other)| *other == Some(document));
            if path::is_markdown(file) && !is_usual && capability_of(file).is_none() {
                attach(OTHER_FILE, document);
            }
        }
        attachments
    }

    /// Notes what is wrong with the files of an open change, whatever the specs say.
    pub(super) fn check(&self, entity: &Entity, faults: &mut Faults) {
        let mut has_delta = false;
        for &(file, document) in &self.files {
            let Some(within) = file.strip_prefix("specs/") else { continue };
            let delta = delta_in(document);
            if capability_of(file).is_some() {
                has_delta = true;
                delta.inspect(|delta| faults.add_all(&delta.faults));
            } else if within == "spec.md" || delta.is_some_and(|delta| delta.has_sections) {
                has_delta = true;
                let says = format!("has a delta at {file}, which archiving would drop");
                let hint = "move it to specs/CAPABILITY/spec.md in the change";
                faults.add(Kind::Misplaced, &document.source, &(0..0), &says, hint);
            }
        }
        let source = self.file(PROPOSAL).map_or(&entity.source, |proposal| &proposal.source);
        let skips_specs = self.metadata().is_some_and(|metadata| metadata.skips_specs);
        let is_wrapper =
            self.files.iter().all(|(file, _)| file.contains('/') && !file.starts_with("specs/"));
        if is_wrapper && entity.criteria.is_empty() {
            let says = "is a folder around other changes, which are not read";
            let hint = "move each of them directly into changes/";
            faults.add(Kind::Misplaced, source, &(0..0), says, hint);
        } else if has_delta && skips_specs {
            let says = "sets `skip_specs`, but has a delta";
            faults.add(Kind::Conflict, source, &(0..0), says, "remove one of the two");
        } else if !has_delta && !skips_specs {
            let hint = "write one in specs/CAPABILITY/spec.md; or, if it changes no behaviour, \
                        set `skip_specs: true` in its .openspec.yaml";
            faults.add(Kind::NoDelta, source, &(0..0), "has no delta", hint);
        }
    }
}

fn capability_of(file: &str) -> Option<&str> {
    place::capability_of(file.strip_prefix("specs/")?)
}

/// What a file of an open change says as a delta, if it could be read.
pub(super) fn delta_in(document: &Document) -> Option<&Delta> {
    document.parsed.format_data.as_ref().and_then(FormatData::get)
}
