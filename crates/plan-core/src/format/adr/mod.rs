//! Architecture decision records, as adr-tools, MADR 2 to 4 and log4brains keep them: one Markdown file
//! for each decision, with its number in its name.
//!
//! People write these by hand in many shapes. So a status and a new record are written in the shape that
//! is already there.

mod checks;
mod create;
mod ending;
mod fields;
mod folders;
mod link;
mod names;
mod read;
mod status;
mod surroundings;
#[cfg(test)]
mod tests;
mod ties;
mod write;

use std::sync::Arc;

use self::fields::Place;
use self::ties::Tie;
use super::shared::content;
use super::{
    Document, Format, Intent, Linked, NewEntity, NewText, ParsedFile, Retirement, Root, Row,
};
use crate::Result;
use crate::model::{Entity, Reference};
use crate::schema::{EntityType, Field, FieldKind, Initial, Relation, Schema, TypeSchema};
use crate::text::{Source, Span, Splice};

pub(super) static ROW: Row = Row {
    name: "adr",
    how_to_start: "name each record with its number, as in 0001-use-sqlite.md",
    find: folders::find,
    open,
    checks: checks::ALL,
};

#[derive(Debug)]
struct Adr {
    /// From the project root.
    dir: String,
    schema: Arc<TypeSchema>,
    /// The project's own vocabulary, which tells a Markdoc decision from a record.
    project: Arc<Schema>,
}

/// What is kept with each entity.
#[derive(Debug, Clone, Default)]
struct Record {
    /// Each place that states its status. The first is the one that counts.
    statuses: Vec<status::Stated>,
    /// A place for the status that has nothing in it.
    empty_status: Option<Place>,
    date: Option<Place>,
    /// What stands before the title in its heading, such as `4. ` or `ADR-0004: `.
    title_lead: String,
    ties: Vec<Tie>,
    /// The links that lead to no file, though a record has their number or their words. Only linking finds them.
    misnamed_links: Vec<MisnamedLink>,
}

#[derive(Debug, Clone)]
struct MisnamedLink {
    span: Span,
    path: String,
    /// The path of the record that was probably meant.
    likely: String,
}

impl Record {
    fn of(entity: &Entity) -> Option<&Self> {
        entity.format_data.as_ref()?.get()
    }
}

fn open(dir: &str, _root: &dyn Root, project: &Arc<Schema>) -> Result<Arc<dyn Format>> {
    let mut schema = TypeSchema {
        prefix: Some(names::PREFIX.to_owned()),
        digits: names::DIGITS,
        statuses: status::settable(),
        unlisted_statuses: status::others(),
        fields: vec![
            Field::new("date", FieldKind::Date).initially(Initial::Today),
            Field::new("supersedes", FieldKind::Ids(Relation::Supersedes)),
        ],
        context: &[Relation::SupersededBy, Relation::AmendedBy],
        ..TypeSchema::new("adr", EntityType::Decision, ROW.name)
    };
    project.add_declared_statuses(&mut schema);
    Ok(Arc::new(Adr { dir: dir.to_owned(), schema: Arc::new(schema), project: project.clone() }))
}

impl Format for Adr {
    fn types(&self) -> Vec<Arc<TypeSchema>> {
        vec![self.schema.clone()]
    }

    fn may_hold_entity(&self, path: &str) -> bool {
        !names::is_guide(path)
    }

    fn read(&self, source: &Arc<Source>) -> ParsedFile {
        read::read(self, source)
    }

    fn id_in_name(&self, name: &str) -> Option<String> {
        names::numbered_id(name).filter(|_| !names::is_guide(name))
    }

    fn link(&self, files: &[&Document], linked: &mut Linked) {
        linked.entities.extend(link::entities(&self.dir, files));
    }

    fn splices(
        &self,
        document: &Document,
        entity: &Entity,
        intent: &Intent,
    ) -> Result<Vec<Splice>> {
        if let Intent::Content(change) = intent {
            let splices = content::splices_without_criteria(document, entity, change)?;
            write::check_ties_stay(self, entity, &splices)?;
            return Ok(splices);
        }
        write::splices(entity, intent)
    }

    fn retirement(&self, entity: &Entity) -> Result<Retirement> {
        Ok(ending::retirement(entity))
    }

    fn succession(
        &self,
        _document: &Document,
        entity: &Entity,
        relation: Relation,
        others: &[&Entity],
    ) -> Result<Vec<super::Record>> {
        ending::succession(entity, relation, others)
    }

    fn unlinking(&self, document: &Document, references: &[&Reference]) -> Vec<Splice> {
        references.iter().filter_map(|reference| ending::unlinking(document, reference)).collect()
    }

    /// A record takes no note, so none is ever written.
    fn escape_note(&self, text: &str) -> String {
        text.to_owned()
    }

    fn new_file(&self, new: &NewEntity) -> Result<NewText> {
        create::new_file(self, new)
    }
}
