//! The files of Backlog.md, read and written in place: tasks, drafts, decisions and milestones, each
//! as Markdown with front matter.
//!
//! That tool keeps working on the same files. So nothing is written that it would drop or misread.

mod body;
mod checks;
mod content;
mod create;
mod ending;
mod fields;
mod folder;
mod ids;
mod link;
mod markers;
mod notes;
mod read;
mod settings;
#[cfg(test)]
mod tests;
mod types;
mod unseen;

use std::sync::Arc;

use self::folder::Folder;
use self::settings::Settings;
use self::types::Types;
use super::shared::edits;
use super::{
    Document, Format, Intent, Linked, NewEntity, NewText, ParsedFile, Record, Retirement, Root, Row,
};
use crate::Result;
use crate::model::Entity;
use crate::schema::{Relation, Schema, TypeSchema};
use crate::text::{Source, Span, Splice, path};

pub(super) static ROW: Row = Row {
    name: "backlog",
    how_to_start: "put each task in tasks/, with front matter that has its `id`",
    find: |root| Vec::from_iter(settings::find(root)),
    open,
    checks: checks::ALL,
};

#[derive(Debug)]
struct Backlog {
    /// From the project root.
    dir: String,
    settings: Settings,
    types: Types,
}

fn open(dir: &str, root: &dyn Root, schema: &Arc<Schema>) -> Result<Arc<dyn Format>> {
    let settings = Settings::read(dir, root)?;
    let types = Types::new(&settings, schema);
    Ok(Arc::new(Backlog { dir: dir.to_owned(), settings, types }))
}

impl Format for Backlog {
    fn types(&self) -> Vec<Arc<TypeSchema>> {
        self.types.all()
    }

    fn may_hold_entity(&self, path: &str) -> bool {
        path::relative(path, &path::join(&self.dir, "docs")).is_none()
    }

    fn merges_by_entity(&self) -> bool {
        true
    }

    fn read(&self, source: &Arc<Source>) -> ParsedFile {
        match Folder::at(&source.path, &self.dir) {
            Some(folder) => read::read(self, source, folder),
            None => ParsedFile::default(),
        }
    }

    fn id_in_name(&self, name: &str) -> Option<String> {
        ids::in_name(name, &self.settings.prefix)
    }

    fn link(&self, files: &[&Document], linked: &mut Linked) {
        linked.entities.extend(link::entities(files));
    }

    fn counters(&self, entity: &Entity) -> Vec<(Span, usize)> {
        body::counters(entity)
    }

    fn check_reference(&self, entity: &Entity, relation: Relation, target: &Entity) -> Result<()> {
        link::check_reference(entity, relation, target)
    }

    fn splices(
        &self,
        document: &Document,
        entity: &Entity,
        intent: &Intent,
    ) -> Result<Vec<Splice>> {
        match *intent {
            Intent::SetField { name, value } => fields::set(entity, name, value),
            Intent::Append { role, text } => Ok(vec![notes::append(document, entity, role, text)?]),
            Intent::Content(ref change) => content::splices(document, entity, change),
            _ => edits::in_prose(document, entity, intent),
        }
    }

    fn retirement(&self, entity: &Entity) -> Result<Retirement> {
        ending::retirement(&self.dir, entity)
    }

    fn succession(
        &self,
        document: &Document,
        entity: &Entity,
        relation: Relation,
        others: &[&Entity],
    ) -> Result<Vec<Record>> {
        ending::succession(document, entity, relation, others)
    }

    fn escape_note(&self, text: &str) -> String {
        notes::escape(text)
    }

    fn new_file(&self, new: &NewEntity) -> Result<NewText> {
        create::new_file(self, new)
    }
}
