//! The edits that are the same wherever sections and boxes are plain Markdown.

use super::{content, dependencies};
use crate::format::{Boxes, Document, Intent};
use crate::model::{Entity, ProblemKind};
use crate::schema::{Schema, SectionRole};
use crate::syntax::Outline;
use crate::text::{Span, Splice, lines};
use crate::{Error, ErrorCode, Result};

/// The splices for any intent but setting a field, which each format writes in its own way.
pub(in crate::format) fn in_prose(
    document: &Document,
    entity: &Entity,
    intent: &Intent,
) -> Result<Vec<Splice>> {
    Ok(match *intent {
        Intent::SetField { name, .. } => {
            return Err(Error::new(
                ErrorCode::Internal,
                format!("`{name}` is not written in prose"),
            ));
        }
        Intent::Tick { boxes, marks } => {
            marks.iter().map(|(&index, &is_done)| tick(entity, boxes, index, is_done)).collect()
        }
        Intent::Append { role, text } => vec![append(document, entity, role, text)?],
        Intent::AddBlocker { id } => vec![dependencies::add_blocker(document, entity, id)?],
        Intent::ReplaceBlocker { old, new } => dependencies::replace(entity, old, new),
        Intent::RemoveDependency { relation, id } => dependencies::remove(entity, relation, id),
        Intent::RetitleSection { index, role } => {
            vec![Splice::replace(
                entity.sections[index].heading.clone(),
                format!("## {}", role.name()),
            )]
        }
        Intent::RemoveSection { index } => {
            vec![Splice::delete(entity.sections[index].span.clone())]
        }
        Intent::Reword(ref splice) => vec![splice.clone()],
        Intent::Content(ref change) => {
            content::splices(document, entity, change, Schema::built_in())?
        }
    })
}

/// Sets the mark of an item, and gives it a box if it has none.
fn tick(entity: &Entity, boxes: Boxes, index: usize, is_done: bool) -> Splice {
    let (mark, has_box) = match boxes {
        Boxes::Criteria => (&entity.criteria[index].mark, entity.criteria[index].boxed),
        Boxes::Steps => (&entity.steps[index].mark, entity.steps[index].boxed),
    };
    let sign = if is_done { "x" } else { " " };
    Splice::replace(mark.clone(), if has_box { sign.to_owned() } else { format!("[{sign}] ") })
}

/// Adds a block to the last section with this role, or starts that section.
pub(super) fn append(
    document: &Document,
    entity: &Entity,
    role: SectionRole,
    block: &str,
) -> Result<Splice> {
    if let Some(section) = entity.sections_of(role).next_back() {
        return after(document, entity, section.span.clone(), block);
    }
    // A resolution stays last.
    let resolution = entity.sections_of(SectionRole::Resolution).next();
    let end = resolution.map_or(entity.body.end, |section| section.span.start);
    after(document, entity, entity.body.start..end, &format!("## {}\n\n{block}", role.name()))
}

/// Puts `block` after the last line of `span` that is not blank.
pub(in crate::format) fn after(
    document: &Document,
    entity: &Entity,
    span: Span,
    block: &str,
) -> Result<Splice> {
    let text = &entity.source.text;
    let last = span.start + text[span.clone()].trim_end().len();
    let open_fence =
        document.problems().iter().find(|problem| problem.kind == ProblemKind::UnclosedFence);
    if let Some(fence) = open_fence
        && span.end == entity.body.end
        && Outline::of(text).is_inert(last.saturating_sub(1))
    {
        let message = format!(
            "{} was not changed: the code fence at {} never closes, and would swallow the new text",
            entity.path(),
            entity.source.place(fence.span.start)
        );
        return Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint(&fence.hint));
    }
    let at = lines::end(text, last).min(span.end);
    let is_followed_on_its_line = at == span.end && at < text.len();
    let gap = if is_followed_on_its_line { "\n\n" } else { "" };
    Ok(Splice::insert(at, format!("\n\n{block}{gap}")))
}
