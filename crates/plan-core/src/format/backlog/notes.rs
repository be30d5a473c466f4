//! Adds a caller's text to Implementation Notes or Final Summary, so that both tools read it as prose.

use super::markers::{self, PARTS, Part};
use crate::format::Document;
use crate::format::shared::{edits, prose};
use crate::model::{Entity, Section};
use crate::schema::{Schema, SectionRole};
use crate::text::{Splice, lines};
use crate::{Error, ErrorCode, Result};

pub(super) fn escape(text: &str) -> String {
    indent_headings(&prose::note(&without_markers(text), Schema::built_in()))
}

/// The same for a description, which may keep its own headings and boxes.
pub(super) fn escape_description(text: &str) -> String {
    indent_headings(&prose::body(&without_markers(text), Schema::built_in()))
}

/// The same for what an edit puts under a heading.
pub(super) fn escape_section(text: &str, keeps_boxes: bool) -> String {
    indent_headings(&prose::section(&without_markers(text), Schema::built_in(), keeps_boxes))
}

/// Backlog.md finds a marker after a backslash, in code and in any case, so its first sign must go.
pub(super) fn without_markers(text: &str) -> String {
    let capitals = text.to_ascii_uppercase();
    let starts = markers::all(&capitals, 0..text.len()).map(|marker| marker.span.start);
    Splice::apply(text, starts.map(|at| Splice::replace(at..at + 1, "&lt;")).collect())
}

/// Backlog.md would take one of its own headings for a section even in a code block.
fn indent_headings(text: &str) -> String {
    let is_heading = |line: &str| line.strip_prefix("## ").and_then(Part::called).is_some();
    let headings = lines::spans(text, 0..text.len()).filter(|line| is_heading(&text[line.clone()]));
    Splice::apply(text, headings.map(|line| Splice::insert(line.start, " ")).collect())
}

pub(super) fn append(
    document: &Document,
    entity: &Entity,
    role: SectionRole,
    block: &str,
) -> Result<Splice> {
    let index = PARTS.iter().position(|part| part.role == Some(role));
    let Some(index) = index.filter(|_| entity.kind.is_task()) else {
        let message = format!("Backlog.md keeps no notes on a {}", entity.schema.name);
        return Err(Error::invalid(message).with_hint("put it in a section, with `edit`"));
    };
    let part = &PARTS[index];
    let later_parts = &PARTS[index + 1..];
    let text = &entity.source.text;
    let blocks = markers::blocks(text, entity.body.clone());
    if let Some(marker) = blocks.unpaired.iter().find(|marker| marker.part == part) {
        return Err(damaged(entity, marker.span.start, "lacks its other half"));
    }

    // Of two such sections, Backlog.md reads the first that has markers.
    let marked = blocks.outermost().find(|marked| {
        let section = entity.section_at(marked.span.start);
        marked.part == part && section.is_some_and(|section| section.role == Some(role))
    });
    if let Some(marked) = marked {
        let old = text[marked.inside.clone()].trim_end();
        let end = marked.inside.start + old.len();
        let before = if old.is_empty() { "\n" } else { "\n\n" };
        let after = if text[end..marked.inside.end].contains(lines::BREAK) { "" } else { "\n" };
        let at = lines::end(text, end).min(marked.inside.end);
        return Ok(Splice::insert(at, format!("{before}{block}{after}")));
    }
    if let Some(section) = entity.sections_of(role).next() {
        if let Some(outer) = blocks.outermost().find(|b| b.inside.contains(&section.span.start)) {
            return Err(damaged(entity, outer.span.start, &format!("encloses {}", part.title)));
        }
        return edits::after(document, entity, section.span.clone(), block);
    }
    let comes_later = |section: &&Section| later_parts.iter().any(|p| p.title == section.title);
    let end = entity.sections.iter().find(comes_later).map_or(entity.body.end, |s| s.span.start);
    edits::after(document, entity, 0..end, &part.with(block))
}

fn damaged(entity: &Entity, at: usize, fault: &str) -> Error {
    let place = entity.source.place(at);
    let message = format!("{} was not changed: the marker at {place} {fault}", entity.path());
    Error::new(ErrorCode::UnsafeEdit, message)
        .with_hint("put BEGIN just below the heading, and END before the next section")
}
