//! Reads one file into its record.

use std::sync::Arc;

use super::fields::{self, Place, Shape};
use super::status::{self, Stated};
use super::{Adr, Record, names, ties};
use crate::format::shared::body;
use crate::format::shared::front_matter::FrontMatter;
use crate::format::{ParsedFile, markdoc};
use crate::model::{Attribute, Entity, FormatData, Problem, ProblemKind};
use crate::syntax::Outline;
use crate::syntax::inline::heading_text;
use crate::text::date::is_date;
use crate::text::words::squeeze;
use crate::text::{Source, lines, path};

pub(super) fn read(adr: &Adr, source: &Arc<Source>) -> ParsedFile {
    if names::is_guide(&source.path) {
        return ParsedFile::default();
    }
    // The links are needed, and skimming leaves them out.
    let outline = Outline::of(&source.text);
    let mut parsed = ParsedFile::of_markdown(source, &outline, || {
        let mut problems = Vec::new();
        if is_markdoc(adr, &source.text, &outline) {
            return ParsedFile::default();
        }
        let entity = entity(adr, source, &outline, &mut problems);
        if !is_record(adr, &entity) {
            return ParsedFile::default();
        }
        // Without this, a file that lost its text would be an accepted decision.
        if source.text.trim().is_empty() {
            let hint = "write the decision in it, or remove it";
            let problems = vec![ProblemKind::NoEntity.at(0..0, "the record is empty", hint)];
            return ParsedFile { problems, ..ParsedFile::default() };
        }
        ParsedFile { entities: vec![Arc::new(entity)], problems, ..ParsedFile::default() }
    });
    if !parsed.problems.is_empty() && parsed.entities.is_empty() && parsed.unread_ids.is_empty() {
        parsed.unread_ids.extend(names::numbered_id(&source.path));
    }
    parsed
}

/// Whether an entity's tag stands above the first heading, as it does in a decision of our own.
fn is_markdoc(adr: &Adr, text: &str, outline: &Outline) -> bool {
    let top = outline.headings.first().map_or(text.len(), |heading| heading.span.start);
    outline.tags(&text[..top]).iter().any(|tag| markdoc::entity_type(tag, &adr.project).is_some())
}

/// A number or a date in its name makes a record of a file in the folder itself. Any other must show it.
fn is_record(adr: &Adr, entity: &Entity) -> bool {
    let name = path::file_name(entity.path());
    let has_status = entity.get("status").is_some();
    let decides = entity.sections.iter().any(|section| section.title.contains("Decision"));
    if names::number_in(name).is_none() && !names::is_dated(name) {
        return has_status && (decides || name.contains(names::PREFIX));
    }
    let is_in_subfolder = path::relative(entity.path(), &adr.dir).is_some_and(|f| f.contains('/'));
    !is_in_subfolder || has_status || decides
}

fn entity(adr: &Adr, source: &Arc<Source>, outline: &Outline, found: &mut Vec<Problem>) -> Entity {
    let text = &source.text;
    let front = FrontMatter::find(text);
    let start = front.as_ref().map_or(0, |front| front.span.end);
    let id = names::numbered_id(&source.path).unwrap_or_else(|| path::stem(&source.path).into());
    let mut entity = Entity::new(source, &adr.schema, id, 0..0, start..text.len());
    entity.aliases = vec![entity.id.clone()];
    entity.derived_status = Some(status::ACCEPTED);
    if let Some(front) = &front {
        front.read(&mut entity, found);
    }
    body::read(&mut entity, outline, found);
    // The boxes of a record are no criteria that anyone works through.
    entity.criteria.clear();
    found.retain(|problem| problem.kind != ProblemKind::OddCheckbox);

    let mut record = Record { title_lead: read_title(&mut entity), ..Record::default() };
    entity.head = entity.title_span.clone();
    // The section `## Status: Accepted` stays the same section with another status.
    for section in entity.sections.iter_mut().filter(|one| fields::names_status(&one.title)) {
        section.title.truncate(section.title.find([':', '：']).unwrap_or(section.title.len()));
    }
    let places = status_places(&entity, outline);
    record.statuses = places.iter().filter_map(|place| Stated::at(&entity, place)).collect();
    record.ties = ties::find(&entity, outline, &places);
    record.empty_status = places.into_iter().next().filter(|_| record.statuses.is_empty());
    if record.empty_status.as_ref().is_some_and(|place| place.has_open_box(text)) {
        entity.derived_status = Some(status::PROPOSED);
    }
    entity.attributes.retain(|attribute| attribute.name != "status");
    if let Some(stated) = record.statuses.first() {
        let span = stated.words.clone();
        let value = stated.name(text);
        let name = "status".to_owned();
        entity.attributes.push(Attribute { name, value, value_span: span.clone(), span });
    }
    if entity.attribute("date").is_none() {
        record.date = fields::find(&entity, outline, fields::DATE).into_iter().next();
        let date = record.date.as_ref().and_then(|place| date(text, place));
        entity.attributes.extend(date);
    }
    entity.format_data = Some(FormatData::new(record));
    entity
}

fn status_places(entity: &Entity, outline: &Outline) -> Vec<Place> {
    let in_front_matter = entity.attribute("status").map(|field| Place {
        shape: Shape::FrontMatter,
        line: field.span.clone(),
        value: field.value_span.clone(),
    });
    let mut places = Vec::from_iter(in_front_matter);
    places.extend(fields::find(entity, outline, fields::STATUS));
    if places.is_empty() { fields::find(entity, outline, fields::HISTORY) } else { places }
}

fn date(text: &str, place: &Place) -> Option<Attribute> {
    let start = lines::trim(text, place.value.clone()).start;
    let day = text.get(start..start + "2026-01-31".len()).filter(|day| is_date(day))?;
    let span = start..start + day.len();
    Some(Attribute { name: "date".into(), value: day.into(), value_span: span.clone(), span })
}

/// Settles the title, and gives back the number that stood before it.
fn read_title(entity: &mut Entity) -> String {
    if entity.title.is_none() {
        if let Some(title) = entity.get("title").map(squeeze) {
            entity.title = Some(title);
            entity.title_span = entity.span_of("title");
        } else if entity.sections.first().is_some_and(|first| is_title(&first.title)) {
            let first = entity.sections.remove(0);
            entity.title = Some(first.title);
            entity.title_span = first.heading;
        } else {
            read_underlined_title(entity);
        }
    }
    let Some(whole) = entity.title.take() else { return String::new() };
    let (lead, title) = whole.split_at(lead_length(&whole, &entity.id));
    entity.title = Some(title.to_owned());
    lead.to_owned()
}

/// Whether a second-level heading is one such as `ADR-0013: Use C`.
fn is_title(heading: &str) -> bool {
    heading.starts_with(names::PREFIX) && names::number_in(heading).is_some()
}

fn read_underlined_title(entity: &mut Entity) {
    let text = &entity.source.text;
    let mut top = lines::spans(text, lines::trim(text, entity.body.clone()));
    let (Some(first), Some(second)) = (top.next(), top.next()) else { return };
    let title = heading_text(&format!("# {}", &text[first.clone()]));
    if text[second].starts_with("===") && !title.is_empty() {
        entity.title = Some(title);
        entity.title_span = first;
    }
}

/// How many bytes of a heading only number it. The `3` of "3 tiers" is part of the title.
fn lead_length(heading: &str, id: &str) -> usize {
    let inside = heading.strip_prefix('[').unwrap_or(heading);
    let Some(number) = names::number_in(inside) else { return 0 };
    let rest = &inside[number.end..];
    let title = rest.trim_start_matches([']', ')', '.', ':', '：', '-', '–', '—', '·', ' ']);
    let gap = &rest[..rest.len() - title.len()];
    let is_set_off = gap.len() > 1 && gap.ends_with(' ') && !inside[number.clone()].contains('.');
    let is_padded_own = inside.starts_with('0') && names::id_of(&inside[number.clone()]) == id;
    let is_labelled = number.start > 0 && !gap.is_empty();
    if title.is_empty() || !(is_set_off || is_padded_own || is_labelled) {
        return 0;
    }
    heading.len() - title.len()
}
