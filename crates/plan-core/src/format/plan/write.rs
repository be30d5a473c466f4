//! The edits that depend on a plan's dialect.

use super::{edit_files, edit_steps};
use crate::Result;
use crate::format::shared::{content, edits, front_matter};
use crate::format::{Boxes, Content, Document, Intent};
use crate::model::{Entity, Step, StepForm};
use crate::schema::Schema;
use crate::text::{Splice, lines};

pub(in crate::format) fn splices(
    document: &Document,
    entity: &Entity,
    intent: &Intent,
) -> Result<Vec<Splice>> {
    match *intent {
        Intent::SetField { name, value } => match entity.attribute(name) {
            Some(line) if entity.body.contains(&line.span.start) => {
                let text = &entity.source.text;
                let at = line.span.start;
                Ok(vec![match value {
                    Some(value) => Splice::replace(line.value_span.clone(), value),
                    None => Splice::delete(lines::start(text, at)..lines::next(text, at)),
                }])
            }
            _ => front_matter::set_field(entity, name, value),
        },
        Intent::Tick { boxes: Boxes::Steps, marks } => {
            Ok(marks.iter().map(|(&index, &is_done)| tick(&entity.steps[index], is_done)).collect())
        }
        _ => edits::in_prose(document, entity, intent),
    }
}

pub(in crate::format) fn content_splices(
    document: &Document,
    plan: &Entity,
    change: &Content,
    schema: &Schema,
) -> Result<Vec<Splice>> {
    Ok(match *change {
        Content::AddStep(text) => vec![edit_steps::add(document, plan, text, schema)?],
        Content::RewordStep { index, text } => edit_steps::reword(plan, index, text, schema),
        Content::RemoveStep(index) => edit_steps::remove(plan, index),
        Content::MoveStep { from, to } => edit_steps::shift(plan, from, to),
        Content::AddFile(text) => vec![edit_files::add(document, plan, text, schema)?],
        Content::RewordFile { index, text } => vec![edit_files::reword(plan, index, text, schema)?],
        Content::RemoveFile(index) => edit_files::remove(plan, index),
        _ => content::splices(document, plan, change, schema)?,
    })
}

fn tick(step: &Step, is_done: bool) -> Splice {
    let text = &step.source.text;
    let mark = step.mark.clone();
    let sign = if is_done { "x" } else { " " };
    let word = if is_done { "completed" } else { "pending" };
    let follows_space = text[..mark.start].ends_with(char::is_whitespace);
    let new = match step.form {
        StepForm::Todo if !step.boxed => {
            let key = text[..step.action.start].rfind("content:").unwrap_or(step.span.start);
            format!("\n{}status: {word}", " ".repeat(key - lines::start(text, key)))
        }
        StepForm::Todo if mark.is_empty() && !follows_space => format!(" {word}"),
        StepForm::Todo => word.to_owned(),
        _ if step.boxed => sign.to_owned(),
        // A sign such as ✅ is taken away.
        _ if !mark.is_empty() => String::new(),
        StepForm::Title if step.action.is_empty() => format!(" [{sign}]"),
        _ => format!("[{sign}] "),
    };
    Splice::replace(mark, new)
}
