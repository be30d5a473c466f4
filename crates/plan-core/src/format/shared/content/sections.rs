//! Fills, starts and removes sections. Each text here is escaped already.

use super::items;
use crate::format::Document;
use crate::format::shared::edits;
use crate::model::{Entity, ProblemKind, Section};
use crate::schema::{EntityType, SectionRole};
use crate::syntax::inline::escape_heading;
use crate::text::{Span, Splice, lines};
use crate::{Error, ErrorCode, Result};

/// Puts `new` in the place of all that stands under the heading.
pub(in crate::format) fn fill(
    document: &Document,
    entity: &Entity,
    section: &Section,
    new: &str,
) -> Result<Splice> {
    let text = &entity.source.text;
    let old = content(document, entity, section)?;
    if new.is_empty() {
        return Ok(Splice::delete(section.heading.end..old.end));
    }
    if old.is_empty() {
        let end = lines::next(text, section.heading.end).min(section.span.end);
        return edits::after(document, entity, section.heading.start..end, new);
    }
    Ok(Splice::replace(lines::start(text, old.start).max(section.heading.end)..old.end, new))
}

pub(in crate::format) fn remove(
    document: &Document,
    entity: &Entity,
    section: &Section,
) -> Result<Splice> {
    let text = &entity.source.text;
    let end = lines::end(text, content(document, entity, section)?.end).min(section.span.end);
    Ok(items::delete_lines(text, lines::start(text, section.span.start)..end))
}

/// What a section says, without a rule that only sets it off from the next one.
pub(in crate::format) fn content(
    document: &Document,
    entity: &Entity,
    section: &Section,
) -> Result<Span> {
    let mut problems = document.problems().iter();
    let open_fence = problems.find(|problem| {
        problem.kind == ProblemKind::UnclosedFence && section.span.contains(&problem.span.start)
    });
    if let Some(fence) = open_fence {
        let message = format!(
            "{} was not changed: the code fence at {} never closes, so the end of the section cannot be told",
            entity.path(),
            entity.source.place(fence.span.start)
        );
        return Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint(&fence.hint));
    }
    let text = &entity.source.text;
    let mut content = lines::trim(text, section.content());
    if let Some(above) = text[section.heading.end..content.end].strip_suffix("---")
        && items::line_breaks(&above[above.trim_end().len()..]) > 1
    {
        content = lines::trim(text, section.heading.end..section.heading.end + above.len());
    }
    Ok(content)
}

/// Adds a block to the last section with this role, or starts that section.
pub(in crate::format) fn append(
    document: &Document,
    entity: &Entity,
    role: SectionRole,
    block: &str,
) -> Result<Splice> {
    let Some(section) = entity.sections_of(role).next_back() else {
        return start(document, entity, role.name(), block);
    };
    let end = content(document, entity, section)?.end;
    let end = lines::next(&entity.source.text, end).min(section.span.end);
    edits::after(document, entity, section.span.start..end, block)
}

/// A plan has its sections in a usual order. Anywhere else, only notes and the resolution stay last.
pub(in crate::format) fn start(
    document: &Document,
    entity: &Entity,
    name: &str,
    text: &str,
) -> Result<Splice> {
    let order = entity.schema.sections;
    let later = match entity.schema.section_role(name) {
        Some(role) if entity.kind == EntityType::Plan => {
            let place = order.iter().position(|other| *other == role);
            &order[place.map_or(0, |place| place + 1)..]
        }
        Some(SectionRole::Resolution) => &[],
        _ => &[SectionRole::Notes, SectionRole::Resolution],
    };
    let comes_later = |section: &&Section| section.role.is_some_and(|role| later.contains(&role));
    let end =
        entity.sections.iter().find(comes_later).map_or(entity.body.end, |next| next.span.start);
    insert_before(
        document,
        entity,
        end,
        format!("## {}\n\n{text}", escape_heading(name)).trim_end(),
    )
}

/// Puts a whole section before the one that starts at `end`, or at the end of the body.
pub(in crate::format) fn insert_before(
    document: &Document,
    entity: &Entity,
    end: usize,
    section: &str,
) -> Result<Splice> {
    if entity.text(0..end).trim().is_empty() {
        let gap = if end < entity.source.text.len() { "\n\n" } else { "\n" };
        return Ok(Splice::insert(end, format!("{section}{gap}")));
    }
    edits::after(document, entity, 0..end, section)
}
