//! The research folder: briefs in plain Markdown, and the manifest that indexes them.
//!
//! Each file is read alone. Linking joins a manifest entry and its brief into one entity.

mod brief;
mod checks;
mod ending;
mod evidence;
mod join;
pub(crate) mod manifest;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use checks::KEY_FINDINGS;
use evidence::Evidence;
pub(crate) use evidence::{NOTHING, UNVERIFIED};
pub(crate) use join::entry_of;
pub(crate) use manifest::Entry;

use super::shared::content;
use super::{
    ContentFiles, Document, Format, Intent, Linked, NewEntity, NewText, ParsedFile, Removal, Row,
};
use crate::model::{Entity, Reference};
use crate::schema::{EntityType, Schema, TypeSchema};
use crate::text::{Source, Span, Splice, path};
use crate::{Error, Result};

/// The file in the research folder that holds the hints from reviews. It is no brief.
pub(super) const HINTS: &str = "review-hints.md";

pub(super) static ROW: Row = Row {
    name: "research",
    how_to_start: "give each brief an entry with the `agent_type` \"research\"",
    find: |_| Vec::new(),
    open: |dir, _, schema| Ok(Arc::new(Research { dir: dir.to_owned(), schema: schema.clone() })),
    checks: checks::ALL,
};

#[derive(Debug)]
struct Research {
    dir: String,
    schema: Arc<Schema>,
}

impl Research {
    /// A research entity with nothing filled in yet.
    fn entity(&self, source: &Arc<Source>, id: String, head: Span, body: Span) -> Entity {
        Entity::new(source, self.schema.of(EntityType::Research), id, head, body)
    }
}

impl Format for Research {
    fn types(&self) -> Vec<Arc<TypeSchema>> {
        Vec::new()
    }

    fn reads(&self, file: &str) -> bool {
        path::is_markdown(file) || file == manifest::NAME
    }

    fn may_hold_entity(&self, path: &str) -> bool {
        path::relative(path, &self.dir) != Some(HINTS)
    }

    fn merged_files(&self) -> &'static str {
        manifest::NAME
    }

    fn merges_by_entity(&self) -> bool {
        true
    }

    fn read(&self, source: &Arc<Source>) -> ParsedFile {
        if !self.may_hold_entity(&source.path) {
            ParsedFile::default()
        } else if path::is_markdown(&source.path) {
            self.read_brief(source)
        } else {
            manifest::read(source, &self.dir)
        }
    }

    fn id_in_name(&self, name: &str) -> Option<String> {
        self.schema.leading_id(name).map(str::to_owned)
    }

    fn link(&self, files: &[&Document], linked: &mut Linked) {
        self.join(files, linked);
    }

    fn places_naming(&self, document: &Document, id: &str) -> Vec<Span> {
        let entries = manifest::entries(document).iter().filter(|entry| entry.is_research());
        let mut links = Vec::new();
        for entry in entries {
            links.extend(entry.links_to(id));
        }
        links
    }

    fn check_editable(&self, entity: &Entity) -> Result<()> {
        Err(not_editable(&entity.id))
    }

    /// A brief can be corrected. What its entry in the manifest says stays.
    fn content_files(&self, entity: &Entity) -> Result<ContentFiles> {
        if !path::is_markdown(entity.path()) {
            let message = format!("{} has no brief, and the manifest only grows", entity.id);
            return Err(Error::invalid(message).with_hint("record a new brief"));
        }
        let has_title = entry_of(entity).is_none_or(|entry| entry.text("title").is_none());
        Ok(ContentFiles { has_title, ..ContentFiles::only(entity.path()) })
    }

    fn splices(
        &self,
        document: &Document,
        entity: &Entity,
        intent: &Intent,
    ) -> Result<Vec<Splice>> {
        match intent {
            Intent::Content(change) => content::splices_without_criteria(document, entity, change),
            _ => Err(not_editable(&entity.id)),
        }
    }

    fn removal(&self, entity: &Entity, files: &BTreeMap<String, Document>) -> Result<Removal> {
        Ok(ending::removal(entity, files))
    }

    fn unlinking(&self, document: &Document, references: &[&Reference]) -> Vec<Splice> {
        ending::unlinking(document, references)
    }

    fn escape_note(&self, text: &str) -> String {
        text.to_owned()
    }

    fn new_file(&self, new: &NewEntity) -> Result<NewText> {
        Err(not_editable(new.id))
    }
}

/// The manifest only grows, and a brief says what was found on its day.
fn not_editable(id: &str) -> Error {
    Error::invalid(format!("{id} is research, which is recorded and not updated"))
        .with_hint("record a new brief, or correct its text with `edit`")
}
