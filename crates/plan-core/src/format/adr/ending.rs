//! How a record says what supersedes it or what it supersedes, and how it stops naming another.

use super::fields::Shape;
use super::ties::Named;
use super::{Record, names, status};
use crate::format::shared::unlink;
use crate::format::{self, Retirement};
use crate::model::{Entity, Reference};
use crate::schema::Relation;
use crate::syntax::inline::escape_heading;
use crate::text::{Splice, lines, path};
use crate::{Error, Result};

/// A word of its own for being superseded, such as "Replaced", stays.
pub(super) fn retirement(entity: &Entity) -> Retirement {
    let is_fitting = entity.is_retired() && status::implies_successor(entity.status());
    Retirement::Status(if is_fitting { entity.status() } else { status::SUPERSEDED }.to_owned())
}

pub(super) fn succession(
    entity: &Entity,
    relation: Relation,
    others: &[&Entity],
) -> Result<Vec<format::Record>> {
    let Some(record) = Record::of(entity) else { return Ok(Vec::new()) };
    let is_successor = relation == Relation::Supersedes;
    if let Some(other) = others.iter().find(|other| !is_successor && Record::of(other).is_none()) {
        let message = format!("{} is an ADR, and {} is no such record", entity.id, other.id);
        return Err(Error::invalid(message).with_hint("make its successor with `create adr`"));
    }
    let is_new = |other: &&Entity| {
        let mut ties = record.ties.iter().filter(|tie| tie.relation == relation);
        !ties.any(|tie| match &tie.target {
            Named::Path(path) => path == other.path(),
            Named::Id(id) => id == other.own_id(),
        })
    };
    let others: Vec<_> = others.iter().copied().filter(is_new).collect();
    if others.is_empty() {
        return Ok(Vec::new());
    }

    let text = &entity.source.text;
    let mut splices = Vec::new();
    let mut named = 0;
    for stated in record.statuses.iter().filter(|one| !is_successor && !one.says_by(text)) {
        let shape = stated.place.shape;
        // adr-tools reads one link in each line of the section.
        named = if shape == Shape::Section { 1 } else { others.len() };
        let name = |other: &&Entity| name_in_status(entity, other, shape);
        let list: Vec<_> = others[..named].iter().map(name).collect();
        // A link would not work inside of code.
        let end = text.len() - text[stated.words.end..].trim_start_matches('`').len();
        splices.push(Splice::insert(end, format!(" by {}", list.join(", "))));
    }
    let verb = if is_successor { "Supersedes" } else { "Superseded by" };
    let line = |other: &&Entity| format!("\n\n{verb} {}", link(entity, other));
    let further: String = others[named..].iter().map(line).collect();
    if !further.is_empty() {
        splices.push(Splice::insert(end_of_status(entity, record), further));
    }
    Ok(splices.into_iter().rev().map(format::Record::Words).collect())
}

/// A value of the front matter is no Markdown, so a number serves there where it is enough.
fn name_in_status(entity: &Entity, other: &Entity, shape: Shape) -> String {
    let is_beside = path::parent(entity.path()) == path::parent(other.path());
    let is_data = matches!(shape, Shape::FrontMatter | Shape::Inline);
    let number = names::numbered_id(other.path()).filter(|_| is_beside && is_data);
    number.unwrap_or_else(|| link(entity, other))
}

fn link(from: &Entity, to: &Entity) -> String {
    format!("[{}]({})", escape_heading(to.own_id()), path::link_to(from.path(), to.path()))
}

/// The end of the section with the status, or else of the text above the next section.
fn end_of_status(entity: &Entity, record: &Record) -> usize {
    let text = &entity.source.text;
    let place = record.statuses.last().map(|stated| &stated.place);
    let mut end = place.map_or(0, |place| place.value.end);
    if place.is_none_or(|place| place.shape != Shape::Section) {
        let next = entity.sections.iter().find(|section| section.span.start >= end);
        end = next.map_or(text.len(), |section| section.span.start);
    }
    lines::end(text, text[..end].trim_end().len())
}

/// A number such as `ADR-0004` is a reference wherever it is no code.
pub(super) fn unlinking(document: &format::Document, reference: &Reference) -> Option<Splice> {
    let span = reference.span.clone();
    let mut fields = document.entities().iter().flat_map(|entity| &entity.attributes);
    if fields.any(|field| field.name != "status" && field.value_span == span) {
        return None;
    }
    let written = &document.text()[span.clone()];
    let label = unlink::link_label(written);
    let words = label.unwrap_or(written);
    let has_number = words.to_ascii_uppercase().contains(names::PREFIX) || words.contains("00");
    let is_definition = label.is_some_and(|label| written[label.len()..].contains("]:"));
    if has_number && !is_definition {
        return Some(Splice::replace(span, unlink::as_code(words)));
    }
    unlink::in_prose(reference)
}
