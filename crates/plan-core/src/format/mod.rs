//! File formats. Each reads its own syntax into the one entity, and turns an intent into splices.
//!
//! A format is one folder here, and one row of [`FORMATS`]. What several have in common is in `shared`.

mod adr;
mod backlog;
mod check;
mod config;
mod content;
mod document;
mod ending;
mod intent;
mod kiro;
mod link;
mod lists;
mod markdoc;
mod native;
mod new_entity;
mod openspec;
mod parsed;
pub(crate) mod plan;
mod qualify;
pub(crate) mod research;
mod shared;
mod spec_kit;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub(crate) use check::{Check, Checked};
pub(crate) use config::Standing;
pub use config::{Config, Root, SharedRef, SourceFolder};
pub(crate) use content::{Content, ContentFiles};
pub use document::Document;
pub(crate) use ending::{FilePart, Record, Removal, Retirement};
pub(crate) use intent::{Boxes, Intent};
pub(crate) use link::Linked;
pub(crate) use lists::Lists;
pub(crate) use new_entity::{NewEntity, NewText};
pub(crate) use parsed::ParsedFile;

use crate::Result;
use crate::model::{Entity, Excerpt, Reference};
use crate::schema::{Relation, Schema, TypeSchema};
use crate::text::{Source, Span, Splice, path};

/// Every format. Their entities are linked in this order, and research gives way to all others.
pub(crate) static FORMATS: &[&Row] = &[
    &markdoc::ROW,
    &plan::ROW,
    &backlog::ROW,
    &openspec::ROW,
    &spec_kit::ROW,
    &kiro::ROW,
    &adr::ROW,
    &research::ROW,
];

/// What is known about a format before any of its folders is opened.
#[derive(Debug)]
pub(crate) struct Row {
    /// Its name in `plan.toml` and in JSON.
    pub name: &'static str,
    /// What a file needs to be recognised, as advice that starts with a verb.
    pub how_to_start: &'static str,
    /// Looks for its folders at the usual places.
    pub find: fn(&dyn Root) -> Vec<Found>,
    pub open: Open,
    /// The checks that only its entities need.
    pub checks: &'static [Check],
}

/// Opens the format in a folder, which is given from the project root.
pub(crate) type Open = fn(dir: &str, &dyn Root, &Arc<Schema>) -> Result<Arc<dyn Format>>;

/// A folder that a format has recognised.
#[derive(Debug)]
pub(crate) struct Found {
    pub dir: String,
    /// Whether a file of its tool says so. Without one, a folder that is named as the plan folder is ours.
    pub is_certain: bool,
}

/// One folder of files in some format.
pub(crate) trait Format: Send + Sync {
    /// The types of entity that `create` can make here.
    fn types(&self) -> Vec<Arc<TypeSchema>>;

    /// Whether to read a file, given by its path from the folder.
    fn reads(&self, file: &str) -> bool {
        path::is_markdown(file)
    }

    /// Whether it has a hidden file of this name. No other hidden file is looked at.
    fn reads_hidden(&self, _name: &str) -> bool {
        false
    }

    /// Whether a file at this path from the project root can be meant as an entity at all.
    fn may_hold_entity(&self, _path: &str) -> bool {
        true
    }

    /// The files that git should hand to the merge driver, as a pattern from the folder.
    fn merged_files(&self) -> &'static str {
        "**/*.md"
    }

    /// Whether each file is one entity, whose fields and sections a merge knows. The files of any
    /// other format merge as plain Markdown, by their headings and list items.
    fn merges_by_entity(&self) -> bool {
        false
    }

    /// Reads one file. This never fails, and needs no other file.
    fn read(&self, source: &Arc<Source>) -> ParsedFile;

    /// The id that a file's name uses up, whether or not the file can be read.
    fn id_in_name(&self, name: &str) -> Option<String>;

    /// Adds the entities of all its `files` to those of the earlier sources. A format settles here
    /// whatever takes more than one file to know.
    fn link(&self, files: &[&Document], linked: &mut Linked) {
        linked.add(files);
    }

    /// The texts that `context` brings with a linked entity, beside the entities that it refers to.
    /// `files` are all the project's, by their paths.
    fn excerpts(&self, entity: &Entity, _files: &BTreeMap<String, Document>) -> Vec<Excerpt> {
        entity.attachments.clone()
    }

    /// Where a file that declares no entity itself names `id`, so that `renumber` can follow.
    fn places_naming(&self, _document: &Document, _id: &str) -> Vec<Span> {
        Vec::new()
    }

    /// Each number in the entity that only counts the items of a list, with the value that its place gives it.
    fn counters(&self, _entity: &Entity) -> Vec<(Span, usize)> {
        Vec::new()
    }

    /// The change that puts the numbers of a plan's steps in sequence again, if they were so `before`.
    fn step_renumbering(&self, _before: &Entity, _now: &Entity) -> Option<(Span, String)> {
        None
    }

    /// The files that hold what a linked entity says, or why that cannot be edited.
    fn content_files(&self, entity: &Entity) -> Result<ContentFiles> {
        Ok(ContentFiles::only(entity.path()))
    }

    /// One of those files, with an entity that an edit can work on if it gives none by itself.
    fn as_entity(&self, document: Document) -> Document {
        document
    }

    /// Refuses an entity whose state no edit may change.
    fn check_editable(&self, _entity: &Entity) -> Result<()> {
        Ok(())
    }

    /// Refuses a new reference from one of its entities, if its tool could not follow that.
    fn check_reference(&self, _from: &Entity, _relation: Relation, _to: &Entity) -> Result<()> {
        Ok(())
    }

    /// The changes to `document` that carry out `intent`, or why the format cannot store that.
    fn splices(&self, document: &Document, entity: &Entity, intent: &Intent)
    -> Result<Vec<Splice>>;

    /// The index of another entity in `document` whose status must change now that `changed` has a new
    /// one, and what it must be.
    fn implied_status(&self, _document: &Document, _changed: &Entity) -> Option<(usize, &str)> {
        None
    }

    /// A caller's note or resolution, changed so that it adds no section or criterion and ends nothing.
    fn escape_note(&self, text: &str) -> String;

    /// How an entity that is superseded is retired, or why the format cannot store that.
    fn retirement(&self, entity: &Entity) -> Result<Retirement> {
        Retirement::by_status(entity)
    }

    /// What to write so that `entity` says that it supersedes the `others`, or is superseded by them.
    /// In the second case it is retired already, and the graph must be able to read the result.
    fn succession(
        &self,
        _document: &Document,
        _entity: &Entity,
        _relation: Relation,
        _others: &[&Entity],
    ) -> Result<Vec<Record>> {
        Ok(Vec::new())
    }

    /// What deleting a linked entity removes. `files` are all the project's, by their paths.
    fn removal(&self, entity: &Entity, _files: &BTreeMap<String, Document>) -> Result<Removal> {
        Ok(Removal::of_files(entity))
    }

    /// The changes that end these references of `document`, which are no dependencies and in no field.
    /// It passes over any that it cannot end.
    fn unlinking(&self, _document: &Document, references: &[&Reference]) -> Vec<Splice> {
        references.iter().filter_map(|reference| shared::unlink::in_prose(reference)).collect()
    }

    /// Refuses one of its types if only its own tool makes such entities.
    fn check_creatable(&self, _schema: &TypeSchema) -> Result<()> {
        Ok(())
    }

    /// The path and the text of the file for a new entity of one of its types.
    fn new_file(&self, new: &NewEntity) -> Result<NewText>;

    /// The files that go with that one, where a new entity is a folder.
    fn further_new_files(&self, _new: &NewEntity) -> Vec<NewText> {
        Vec::new()
    }

    /// How to add a task, if tasks are items of a list here. Such a format makes no files of their own.
    fn lists(&self) -> Option<&dyn Lists> {
        None
    }
}

/// `value` as front matter holds it.
pub(crate) fn yaml_scalar(value: &str) -> String {
    shared::front_matter::scalar(value)
}

impl fmt::Debug for dyn Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Format")
    }
}

/// Reads a file that belongs to no source, by what its text says that it is.
pub(crate) fn read_loose(source: &Arc<Source>, config: &Config) -> ParsedFile {
    native::read(source, &config.schema)
}
