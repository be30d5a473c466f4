//! Our own two formats, `markdoc` and `plans`. A file of either is read in the folder of the other too.

use std::sync::Arc;

use super::shared::{edits, front_matter, prose};
use super::{Document, Format, Intent, NewEntity, NewText, ParsedFile, markdoc, plan};
use crate::Result;
use crate::model::{Entity, ProblemKind};
use crate::schema::{EntityType, Schema, TypeSchema};
use crate::syntax::Outline;
use crate::text::{Source, Splice, path};

#[derive(Debug)]
pub(super) struct Native {
    /// Which of the two formats new files here are in.
    pub name: &'static str,
    pub dir: String,
    pub schema: Arc<Schema>,
}

pub(super) fn read(source: &Arc<Source>, schema: &Schema) -> ParsedFile {
    let outline = Outline::skim(&source.text);
    let mut parsed = ParsedFile::of_markdown(source, &outline, || {
        let as_plan = plan::read(source, &outline, schema);
        let mut parsed = as_plan.unwrap_or_else(|| markdoc::read(source, &outline, schema));
        if parsed.entities.is_empty() {
            parsed.problems.extend(plan::near_miss(&source.text));
        }
        parsed
    });
    if parsed.entities.is_empty()
        && let Some(id) = schema.leading_id(path::file_name(&source.path))
    {
        if parsed.problems.is_empty() {
            parsed.problems.push(ProblemKind::NoEntity.at(
                0..0,
                format!("the file is named for {id}, but has no opening tag outside code"),
                "start it with a tag such as {% work id=\"…\" %}, or rename it",
            ));
        }
        parsed.unread_ids.push(id.to_owned());
    }
    if parsed.entities.is_empty() && parsed.problems.is_empty() {
        markdoc::note_remains(source, &outline, schema, &mut parsed);
    }
    parsed
}

impl Format for Native {
    fn types(&self) -> Vec<Arc<TypeSchema>> {
        self.schema.types().iter().filter(|schema| schema.format == self.name).cloned().collect()
    }

    fn merges_by_entity(&self) -> bool {
        true
    }

    fn read(&self, source: &Arc<Source>) -> ParsedFile {
        read(source, &self.schema)
    }

    fn id_in_name(&self, name: &str) -> Option<String> {
        self.schema.leading_id(name).map(str::to_owned)
    }

    fn splices(
        &self,
        document: &Document,
        entity: &Entity,
        intent: &Intent,
    ) -> Result<Vec<Splice>> {
        match *intent {
            Intent::SetField { name, value } if entity.kind == EntityType::Plan => {
                front_matter::set_field(entity, name, value)
            }
            Intent::SetField { name, value } => Ok(markdoc::set_field(entity, name, value)),
            _ => edits::in_prose(document, entity, intent),
        }
    }

    fn escape_note(&self, text: &str) -> String {
        prose::note(text, &self.schema)
    }

    fn new_file(&self, new: &NewEntity) -> Result<NewText> {
        let (file, text) = match new.schema.like {
            EntityType::Plan => plan::new_file(new, &self.schema)?,
            _ => markdoc::new_file(new, &self.schema),
        };
        Ok(NewText { path: path::join(&self.dir, &file), text })
    }
}
