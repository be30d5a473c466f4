//! Adding and removing the `ref` tags under Blocked by and Blocks.

use super::edits;
use crate::Result;
use crate::format::Document;
use crate::model::Entity;
use crate::schema::{Relation, SectionRole};
use crate::syntax::{Item, Outline, tag};
use crate::text::{Span, Splice, lines};

/// Lists `id` under Blocked by, with the bullet that the list there has.
pub(super) fn add_blocker(document: &Document, entity: &Entity, id: &str) -> Result<Splice> {
    let text = &entity.source.text;
    let reference = tag::reference(id);
    let outline = Outline::of(text);
    let section = entity.sections_of(SectionRole::BlockedBy).next_back();
    let is_bullet = |item: &&Item| {
        section.is_some_and(|section| section.span.contains(&item.span.start))
            && lines::start(text, item.span.start) == item.span.start
            && text[item.span.clone()].starts_with(['-', '*', '+'])
    };
    let Some(last) = outline.items.iter().rfind(is_bullet) else {
        return edits::append(document, entity, SectionRole::BlockedBy, &format!("- {reference}"));
    };
    let end = lines::trim(text, last.span.start..last.span.end.min(entity.body.end)).end;
    let bullet = &text[last.span.start..=last.span.start];
    Ok(Splice::insert(
        lines::end(text, end).min(entity.body.end),
        format!("\n{bullet} {reference}"),
    ))
}

pub(super) fn replace(entity: &Entity, old: &str, new: &str) -> Vec<Splice> {
    let tags =
        entity.prose_references().filter(|r| r.relation == Relation::BlockedBy && r.target == old);
    tags.map(|reference| Splice::replace(reference.span.clone(), tag::reference(new))).collect()
}

/// Removes every reference to `id` that has this relation.
pub(super) fn remove(entity: &Entity, relation: Relation, id: &str) -> Vec<Splice> {
    let outline = Outline::of(&entity.source.text);
    let doomed = entity.references.iter().filter(|r| r.relation == relation && r.target == id);
    doomed.map(|reference| removal(entity, &outline, reference.span.clone(), id)).collect()
}

/// Takes out the list item if it is about this reference alone, and otherwise as little as it can.
fn removal(entity: &Entity, outline: &Outline, tag: Span, id: &str) -> Splice {
    let text = &entity.source.text;
    let is_only_reference = |item: &Item| {
        let before = |at: usize| entity.references.partition_point(|r| r.span.start < at);
        before(item.span.end) - before(item.span.start) == 1
    };
    let items = &outline.items[..outline.items.partition_point(|i| i.span.start < tag.start)];
    let item = items.last().filter(|item| item.lead.start == tag.start);
    if let Some(item) =
        item.filter(|item| is_only_reference(item) && item.lead.end <= entity.body.end)
        && text[item.lead.end..item.span.end].trim().is_empty()
    {
        return Splice::delete(
            lines::start(text, item.span.start)..lines::next(text, item.lead.end),
        );
    }
    if lines::is_first(text, tag.start) && lines::is_last(text, tag.end) {
        return Splice::delete(lines::start(text, tag.start)..lines::next(text, tag.end));
    }
    match (text[..tag.start].ends_with("%}, "), text[tag.end..].starts_with(", {%")) {
        (true, _) => Splice::delete(tag.start - 2..tag.end),
        (_, true) => Splice::delete(tag.start..tag.end + 2),
        // In a sentence the bare id keeps the sense, and blocks nothing.
        _ => Splice::replace(tag, id),
    }
}
