//! Edits the title, the sections and the checklists, and keeps the markers that Backlog.md goes by.

use super::markers::{self, CRITERIA, PARTS, Part};
use super::{body, fields, notes};
use crate::format::shared::content::{self, items, sections};
use crate::format::shared::prose;
use crate::format::{Content, Document};
use crate::model::{Entity, Section};
use crate::schema::{EntityType, Schema};
use crate::text::words::either;
use crate::text::{Splice, lines};
use crate::{Error, ErrorCode, Result};

pub(super) fn splices(
    document: &Document,
    entity: &Entity,
    change: &Content,
) -> Result<Vec<Splice>> {
    let line = |text: &str| notes::without_markers(&prose::line(text, Schema::built_in()));
    let splices = match *change {
        Content::Title(title) => return fields::set_title(entity, title),
        Content::SetSection { old, name, text, keeps_boxes } => {
            return Ok(vec![set_section(document, entity, old, name, text, keeps_boxes)?]);
        }
        Content::RemoveSection(section) => {
            check_own_markers(entity, section)?;
            return Ok(vec![sections::remove(document, entity, section)?]);
        }
        Content::AddCriterion(text) if entity.kind.is_task() => {
            return Ok(vec![add_criterion(document, entity, &line(text))?]);
        }
        Content::RewordCriterion { index, text } => {
            vec![Splice::replace(entity.criterion_wording(index), line(text))]
        }
        Content::RemoveCriterion(index) => remove_criterion(entity, index),
        _ => content::splices_without_criteria(document, entity, change)?,
    };
    let text = &entity.source.text;
    if landmarks(&Splice::apply(text, splices.clone())) != landmarks(text) {
        return Err(marker_refusal(
            entity,
            "that would change a marker or a heading of Backlog.md",
        ));
    }
    Ok(splices)
}

/// The markers and the headings that Backlog.md looks for, which it finds in code too.
fn landmarks(text: &str) -> Vec<(&'static str, bool)> {
    let capitals = text.to_ascii_uppercase();
    let markers =
        markers::all(&capitals, 0..text.len()).map(|marker| (marker.part.marker, marker.is_begin));
    let headings = lines::split(text).filter_map(|line| Part::called(line.strip_prefix("## ")?));
    markers.chain(headings.map(|part| (part.title, true))).collect()
}

fn marker_refusal(entity: &Entity, why: &str) -> Error {
    Error::new(ErrorCode::UnsafeEdit, format!("{} was not changed: {why}", entity.path()))
        .with_hint(
            "each section has its BEGIN just below its heading, and its END before the next one",
        )
}

/// Refuses a section that holds the marker of another, or only one of its own two.
fn check_own_markers(entity: &Entity, section: &Section) -> Result<()> {
    let blocks = markers::blocks(&entity.source.text, section.span.clone());
    let is_own = |part: &Part| part.title == section.title;
    if blocks.unpaired.is_empty() && blocks.outermost().all(|block| is_own(block.part)) {
        return Ok(());
    }
    Err(marker_refusal(
        entity,
        &format!("the markers in \"{}\" are not its own pair", section.title),
    ))
}

fn set_section(
    document: &Document,
    entity: &Entity,
    old: Option<&Section>,
    name: &str,
    text: &str,
    keeps_boxes: bool,
) -> Result<Splice> {
    let prose = notes::escape_section(text, keeps_boxes);
    let Some(old) = old else { return start_section(document, entity, name, text, &prose) };
    check_own_markers(entity, old)?;
    let is_subsection = entity.sections.iter().all(|section| section.heading != old.heading);
    let Some(part) = Part::called(&old.title).filter(|_| entity.kind.is_task() && !is_subsection)
    else {
        return sections::fill(document, entity, old, &prose);
    };
    let end = sections::content(document, entity, old)?.end;
    Ok(Splice::replace(old.heading.start..end, whole(part, text)?))
}

fn start_section(
    document: &Document,
    entity: &Entity,
    name: &str,
    text: &str,
    prose: &str,
) -> Result<Splice> {
    let kept: &[&str] = match entity.kind {
        EntityType::Decision => &["Context", "Decision", "Consequences", "Alternatives"],
        EntityType::Milestone => &["Description"],
        _ => {
            let by_role =
                || PARTS.iter().find(|part| part.role.is_some_and(|role| role.is_called(name)));
            return match Part::called(name).or_else(by_role) {
                Some(part) => start_part(document, entity, part, &whole(part, text)?),
                None => sections::start(document, entity, name, prose),
            };
        }
    };
    let Some(usual) = kept.iter().find(|usual| usual.eq_ignore_ascii_case(name)) else {
        let message = format!("Backlog.md keeps no section \"{name}\" in a {}", entity.schema.name);
        return Err(Error::invalid(message).with_hint(format!("put it in {}", either(kept))));
    };
    sections::start(document, entity, usual, prose)
}

/// Puts a section where Backlog.md has it.
fn start_part(document: &Document, entity: &Entity, part: &Part, section: &str) -> Result<Splice> {
    if markers::blocks(&entity.source.text, entity.body.clone())
        .outermost()
        .any(|block| block.part == part)
    {
        return Err(marker_refusal(
            entity,
            &format!("it has the markers of {} under another heading", part.title),
        ));
    }
    let later: Vec<_> = PARTS.iter().skip_while(|other| *other != part).collect();
    let comes_later = |section: &&Section| later.iter().any(|other| other.title == section.title);
    let end =
        entity.sections.iter().find(comes_later).map_or(entity.body.end, |next| next.span.start);
    sections::insert_before(document, entity, end, section)
}

/// One of the tool's own sections, with a caller's text between its markers.
fn whole(part: &Part, text: &str) -> Result<String> {
    if part.marker == "COMMENTS" {
        return Err(Error::invalid(
            "the comments of Backlog.md have authors and dates of their own",
        )
        .with_hint("add a note instead"));
    }
    if !part.is_checklist() {
        return Ok(part.with(&notes::escape_section(text, true)));
    }
    let mut items = Vec::new();
    for line in lines::split(text).map(str::trim).filter(|line| !line.is_empty()) {
        let after_bullet = items::Marker::at(line, 0).map(|marker| &line[marker.end..]);
        let parts = after_bullet.and_then(|item| item.split_at_checked("[ ] ".len()));
        let Some((mark @ ("[ ] " | "[x] " | "[X] "), words)) = parts else {
            let message = format!("Backlog.md keeps only boxes under {}", part.title);
            return Err(Error::invalid(message).with_hint("write each line as `- [ ] Text`"));
        };
        let words = prose::line(body::without_number(words), Schema::built_in());
        let mark = mark.to_ascii_lowercase();
        items.push(format!("- {mark}#{} {}", items.len() + 1, notes::without_markers(&words)));
    }
    Ok(part.with(&items.join("\n")))
}

fn add_criterion(document: &Document, entity: &Entity, words: &str) -> Result<Splice> {
    let text = &entity.source.text;
    let Some(section) = entity.sections.iter().find(|section| section.title == CRITERIA.title)
    else {
        return start_part(
            document,
            entity,
            &CRITERIA,
            &CRITERIA.with(&format!("- [ ] #1 {words}")),
        );
    };
    let blocks = markers::blocks(text, section.span.clone());
    let marked = blocks.outermost().find(|block| *block.part == CRITERIA);
    let list = marked.map_or(section.content(), |block| block.inside.clone());
    let count =
        entity.criteria.iter().filter(|criterion| list.contains(&criterion.mark.start)).count();
    // An old file has neither markers nor numbers.
    let has_numbers = marked.is_some() || count == 0 || text[list.clone()].contains("] #");
    let number = if has_numbers { format!("#{} ", count + 1) } else { String::new() };
    let item = format!("- [ ] {number}{words}");
    let end = match items::last_criterion(entity, &list) {
        Some(last) => entity.criterion_block(last).end,
        None => lines::trim(text, list.clone()).end,
    };
    let end = end.min(list.end);
    let gap = if marked.is_some() && end == list.end { "\n" } else { "" };
    Ok(Splice::insert(end, format!("\n{item}{gap}")))
}

fn remove_criterion(entity: &Entity, index: usize) -> Vec<Splice> {
    let block = entity.criterion_block(index);
    let end = entity.section_at(block.start).map_or(block.end, |section| section.span.end);
    let later = body::counters(entity)
        .into_iter()
        .filter(|(digits, _)| (block.end..end).contains(&digits.start));
    let mut splices = items::remove(entity, block.clone());
    splices.extend(later.map(|(digits, place)| Splice::replace(digits, (place - 1).to_string())));
    splices
}
