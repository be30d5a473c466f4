//! The files of OpenSpec: a spec for each capability, and a folder for each change to them.
//!
//! A change is one entity. Its own file is its task file, whose boxes are its criteria. Its proposal,
//! design and deltas are attachments. Archiving merges the deltas into the specs, and is left to that tool.

mod change;
mod checks;
mod content;
mod create;
mod delta;
mod layout;
mod link;
mod place;
mod scan;
mod settings;
mod spec;
mod targets;
mod tasks;
#[cfg(test)]
mod tests;
mod types;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

use self::place::Place;
use self::settings::Settings;
use self::types::Types;
use super::{
    ContentFiles, Document, Format, Intent, Linked, NewEntity, NewText, ParsedFile, Removal, Root,
    Row,
};
use crate::Result;
use crate::model::{Entity, Excerpt};
use crate::schema::{Schema, TypeSchema};
use crate::text::{Source, Splice, path};

pub(super) static ROW: Row = Row {
    name: "openspec",
    how_to_start: "put each spec in specs/NAME/spec.md, and each change in changes/NAME/",
    find: |root| Vec::from_iter(settings::find(root)),
    open,
    checks: checks::ALL,
};

#[derive(Debug)]
struct OpenSpec {
    /// From the project root.
    dir: String,
    settings: Settings,
    types: Types,
}

fn open(dir: &str, root: &dyn Root, schema: &Arc<Schema>) -> Result<Arc<dyn Format>> {
    let settings = Settings::read(dir, root);
    Ok(Arc::new(OpenSpec { dir: dir.to_owned(), settings, types: Types::new(schema) }))
}

impl OpenSpec {
    fn place<'a>(&self, path: &'a str) -> Option<Place<'a>> {
        match path::relative(path, &self.dir) {
            Some(file) => Place::of(file),
            None => Place::anywhere(path),
        }
    }
}

impl Format for OpenSpec {
    fn types(&self) -> Vec<Arc<TypeSchema>> {
        vec![self.types.change.clone(), self.types.spec.clone()]
    }

    fn reads(&self, file: &str) -> bool {
        Place::anywhere(file).is_some()
    }

    fn reads_hidden(&self, name: &str) -> bool {
        name == place::METADATA
    }

    fn read(&self, source: &Arc<Source>) -> ParsedFile {
        match self.place(&source.path) {
            Some(Place::Config) => self.settings.read_config(source),
            Some(Place::Schema { .. }) => settings::read_schema(source),
            Some(Place::Spec { id }) => spec::read(&self.types, source, id),
            Some(Place::Change { folder, file }) => change::read(self, source, folder, file),
            Some(Place::Other) | None => ParsedFile::default(),
        }
    }

    fn id_in_name(&self, _name: &str) -> Option<String> {
        None
    }

    fn link(&self, files: &[&Document], linked: &mut Linked) {
        link::link(self, files, linked);
    }

    fn excerpts(&self, entity: &Entity, _files: &BTreeMap<String, Document>) -> Vec<Excerpt> {
        let mut excerpts = entity.attachments.clone();
        for other in excerpts.iter_mut().filter(|excerpt| excerpt.title == change::OTHER_FILE) {
            other.span = 0..0;
        }
        if entity.kind.is_task() {
            excerpts.extend(self.settings.context.clone());
        }
        excerpts
    }

    fn content_files(&self, entity: &Entity) -> Result<ContentFiles> {
        content::files(self, entity)
    }

    fn as_entity(&self, document: Document) -> Document {
        content::as_entity(self, document)
    }

    fn check_editable(&self, entity: &Entity) -> Result<()> {
        write::check_editable(self, entity)
    }

    fn splices(
        &self,
        document: &Document,
        entity: &Entity,
        intent: &Intent,
    ) -> Result<Vec<Splice>> {
        write::splices(document, entity, intent)
    }

    /// The folder of a spec may hold other specs, and that of a change holds only its own files.
    fn removal(&self, entity: &Entity, files: &BTreeMap<String, Document>) -> Result<Removal> {
        let own = entity.path();
        let Some(Place::Change { file, .. }) = self.place(own) else {
            let folder = Some(path::parent(own).to_owned());
            return Ok(Removal { folder, ..Removal::of_files(entity) });
        };
        let folder = own[..own.len() - file.len()].trim_end_matches('/');
        Ok(Removal::of_folder(folder, files, &|path| self.place(path).is_some()))
    }

    fn escape_note(&self, text: &str) -> String {
        write::escape_note(text)
    }

    fn check_creatable(&self, schema: &TypeSchema) -> Result<()> {
        create::check_type(schema)
    }

    fn new_file(&self, new: &NewEntity) -> Result<NewText> {
        create::proposal(self, new)
    }

    fn further_new_files(&self, new: &NewEntity) -> Vec<NewText> {
        create::further_files(self, new)
    }
}
