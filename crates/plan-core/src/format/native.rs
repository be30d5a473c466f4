//! Our own two formats, `markdoc` and `plans`. A file of either is read in the folder of the other too.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::shared::{content, edits, prose};
use super::{
    Document, Format, Intent, Linked, NewEntity, NewText, ParsedFile, Record, Removal, markdoc,
    plan,
};
use crate::Result;
use crate::model::{Entity, Excerpt, ProblemKind, StepForm};
use crate::schema::{EntityType, Relation, Schema, TypeSchema};
use crate::syntax::Outline;
use crate::text::{Source, Span, Splice, lines, path};

#[derive(Debug)]
pub(super) struct Native {
    /// Which of the two formats new files here are in.
    pub name: &'static str,
    pub dir: String,
    pub schema: Arc<Schema>,
}

/// Reads a file by what its text says that it is.
pub(super) fn read(source: &Arc<Source>, schema: &Schema) -> ParsedFile {
    read_as(source, schema, false)
}

/// With `is_plan_otherwise`, a file that does not say what it is, nor tries to, is a plan.
fn read_as(source: &Arc<Source>, schema: &Schema, is_plan_otherwise: bool) -> ParsedFile {
    let outline = Outline::skim(&source.text);
    let mut parsed = ParsedFile::of_markdown(source, &outline, || {
        let as_plan = plan::read::declared(source, &outline, schema);
        let mut parsed = as_plan.unwrap_or_else(|| markdoc::read(source, &outline, schema));
        if parsed.entities.is_empty() {
            parsed.problems.extend(plan::near_miss(&source.text));
        }
        if is_plan_otherwise && parsed.entities.is_empty() && parsed.problems.is_empty() {
            markdoc::note_remains(source, &outline, schema, &mut parsed);
            if parsed.problems.is_empty() {
                return plan::read::undeclared(source, &outline, schema);
            }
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

    fn reads(&self, file: &str) -> bool {
        path::is_markdown(file) && plan::folders::reads(&self.dir, file)
    }

    fn step_renumbering(&self, before: &Entity, now: &Entity) -> Option<(Span, String)> {
        plan::renumbering(before, now)
    }

    fn may_hold_entity(&self, path: &str) -> bool {
        let file = path::relative(path, &self.dir).unwrap_or(path);
        self.name != plan::ROW.name || !plan::folders::is_guide(file)
    }

    fn read(&self, source: &Arc<Source>) -> ParsedFile {
        let is_plan_otherwise = self.name == plan::ROW.name && self.may_hold_entity(&source.path);
        read_as(source, &self.schema, is_plan_otherwise)
    }

    fn link(&self, files: &[&Document], linked: &mut Linked) {
        for entity in files.iter().flat_map(|file| file.entities()) {
            if plan::read::is_undeclared(entity) {
                linked.latecomers.push(entity.clone());
            } else {
                linked.entities.push(entity.clone());
            }
        }
        for file in files {
            linked.requirements.extend_from_slice(file.requirements());
        }
    }

    /// The body of a plan lacks the steps that its front matter has.
    fn excerpts(&self, entity: &Entity, _: &BTreeMap<String, Document>) -> Vec<Excerpt> {
        let (Some(first), Some(last)) = (entity.steps.first(), entity.steps.last()) else {
            return Vec::new();
        };
        if first.form != StepForm::Todo {
            return Vec::new();
        }
        let span = lines::start(&entity.source.text, first.span.start)..last.span.end;
        vec![Excerpt { title: "Steps".to_owned(), source: entity.source.clone(), span }]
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
            Intent::Content(ref change) if entity.kind == EntityType::Plan => {
                plan::content_splices(document, entity, change, &self.schema)
            }
            Intent::Content(ref change) => content::splices(document, entity, change, &self.schema),
            _ if entity.kind == EntityType::Plan => plan::splices(document, entity, intent),
            Intent::SetField { name, value } => Ok(markdoc::set_field(entity, name, value)),
            _ => edits::in_prose(document, entity, intent),
        }
    }

    fn succession(
        &self,
        _document: &Document,
        entity: &Entity,
        relation: Relation,
        others: &[&Entity],
    ) -> Result<Vec<Record>> {
        Ok(markdoc::ending::succession(entity, relation, others))
    }

    fn removal(&self, entity: &Entity, _files: &BTreeMap<String, Document>) -> Result<Removal> {
        if entity.kind != EntityType::Plan {
            markdoc::ending::check_alone(entity)?;
        }
        Ok(Removal::of_files(entity))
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
