//! Edits of content wherever titles, sections and criteria are plain Markdown.

pub(in crate::format) mod items;
pub(in crate::format) mod sections;
pub(in crate::format) mod title;

use super::prose;
use crate::format::{Content, Document};
use crate::model::Entity;
use crate::schema::{EntityType, Schema, SectionRole};
use crate::syntax::Outline;
use crate::text::{Span, Splice, lines};
use crate::{Error, ErrorCode, Result};

/// `schema` has the types whose tags no new text may hold.
pub(in crate::format) fn splices(
    document: &Document,
    entity: &Entity,
    content: &Content,
    schema: &Schema,
) -> Result<Vec<Splice>> {
    let splice = match *content {
        Content::Title(new) => return title::set(entity, new, entity.schema.title_label),
        Content::Replace { ref span, text } | Content::Rewrite { ref span, text } => {
            replace(entity, span.clone(), text, schema)?
        }
        Content::SetSection { old, name, text, keeps_boxes } => {
            let escape =
                if entity.kind == EntityType::Plan { prose::plan_section } else { prose::section };
            let text = escape(text, schema, keeps_boxes);
            match old {
                Some(old) => sections::fill(document, entity, old, &text)?,
                None => sections::start(document, entity, name, &text)?,
            }
        }
        Content::RemoveSection(old) => sections::remove(document, entity, old)?,
        Content::AddCriterion(text) => add_criterion(document, entity, &prose::line(text, schema))?,
        Content::RewordCriterion { index, text } => {
            Splice::replace(entity.criterion_wording(index), prose::line(text, schema))
        }
        Content::RemoveCriterion(index) => {
            return Ok(items::remove(entity, entity.criterion_block(index)));
        }
        _ => {
            let message = format!("only a plan has steps and files, and {} is none", entity.id);
            return Err(
                Error::invalid(message).with_hint("give it a criterion or a section instead")
            );
        }
    };
    Ok(vec![splice])
}

/// The same for an entity whose boxes are no criteria.
pub(in crate::format) fn splices_without_criteria(
    document: &Document,
    entity: &Entity,
    content: &Content,
) -> Result<Vec<Splice>> {
    if matches!(content, Content::AddCriterion(_)) {
        let message =
            format!("{} is of the type {}, which has no criteria", entity.id, entity.schema.name);
        return Err(
            Error::invalid(message).with_hint("write it in a section, or give it to a task")
        );
    }
    splices(document, entity, content, Schema::built_in())
}

/// Refuses a text that would be markup with an effect beyond itself.
fn replace(entity: &Entity, span: Span, new: &str, schema: &Schema) -> Result<Splice> {
    let text = &entity.source.text;
    let new = lines::normalise(new);
    let result = [&text[..span.start], &new, &text[span.end..]].concat();
    let written = span.start..span.start + new.len();
    let starts_comment = || {
        let outline = Outline::of(&result);
        let mut comments = outline.comments(&result);
        comments.any(|comment| written.contains(&comment.start) && comment.end > written.end)
    };
    let adds_comment = new.matches("<!--").count() > text[span.clone()].matches("<!--").count();
    if prose::hazards(&result, schema) > prose::hazards(text, schema)
        || adds_comment && starts_comment()
    {
        let message = format!(
            "{} was not changed: the new text would be read as an entity's tag, an open comment or an underline",
            entity.path()
        );
        return Err(
            Error::new(ErrorCode::UnsafeEdit, message).with_hint("put that part in backticks")
        );
    }
    Ok(Splice::replace(span, new))
}

/// Adds to the last list under Acceptance Criteria, or starts one. `text` is escaped.
fn add_criterion(document: &Document, entity: &Entity, text: &str) -> Result<Splice> {
    let role = SectionRole::AcceptanceCriteria;
    let box_and_text = format!("[ ] {text}");
    let mut sections = entity.sections_of(role).rev();
    match sections.find_map(|section| items::last_criterion(entity, &section.span)) {
        Some(last) => Ok(items::add_after(entity, entity.criterion_block(last), &box_and_text)),
        None => sections::append(document, entity, role, &format!("- {box_and_text}")),
    }
}
