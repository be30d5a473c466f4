//! What we read as it was meant, while Backlog.md passes over it. The two tools then disagree.

use super::markers::{self, Block, Blocks};
use super::{Folder, ids};
use crate::model::{Attribute, Entity, Finding, Section};
use crate::schema::SectionRole;
use crate::text::{Encoding, Span, lines, path};

pub(super) fn findings(entity: &Entity) -> Vec<Finding> {
    let mut findings = Vec::from_iter(of_file(entity));
    findings.extend(entity.attributes.iter().filter_map(|field| of_field(entity, field)));
    if !entity.kind.is_task() {
        return findings;
    }
    let blocks = markers::blocks(&entity.source.text, entity.body.clone());
    findings.extend(of_markers(entity, &blocks));
    let marked = Vec::from_iter(blocks.outermost());
    let checklists = entity.sections_of(SectionRole::AcceptanceCriteria);
    findings.extend(checklists.filter_map(|section| of_checklist(entity, section, &marked)));
    findings
}

fn of_file(entity: &Entity) -> Option<Finding> {
    let name = path::file_name(entity.path());
    let prefix = if Folder::of(entity)?.has_drafts() {
        ids::DRAFT_PREFIX
    } else {
        entity.schema.prefix.as_deref()?
    };
    let start = format!("{}-", prefix.to_ascii_lowercase());
    let hint = if !name.starts_with(&start) || !name.ends_with(".md") {
        format!("give it a name that starts with `{start}` and ends with `.md`")
    } else if matches!(entity.source.encoding, Encoding::Utf16Le | Encoding::Utf16Be) {
        "save it as UTF-8".to_owned()
    } else if !entity.source.text.starts_with("---") {
        "remove the blank space before the first `---`".to_owned()
    } else {
        return None;
    };
    Some(Finding::at(entity, "id", "is in a file that Backlog.md does not read", hint))
}

fn of_field(entity: &Entity, field: &Attribute) -> Option<Finding> {
    let name = &field.name;
    let written = entity.text(field.span.clone());
    let (_, value) = written.split_once(':')?;
    let is_scalar = !field.value.is_empty()
        && !value.contains(lines::BREAK)
        && !value.trim_start().starts_with(['[', '*', '&']);
    let hint = if !written.trim_start_matches(['"', '\'']).starts_with(name) {
        format!("write the key as `{name}`")
    } else if is_scalar && entity.schema.is_list(name) && name != "assignee" {
        format!("make it a list, as in `{name}: [a, b]`")
    } else {
        return None;
    };
    let says = format!("has `{name}` in a form that Backlog.md does not read");
    Some(Finding::new(entity, field.span.clone(), &says, hint))
}

/// One marker without its other half can hide a whole section, so only the first is reported.
fn of_markers(entity: &Entity, blocks: &Blocks) -> Option<Finding> {
    let is_prose = |at: usize| {
        blocks.pairs.iter().any(|block| !block.part.is_checklist() && block.inside.contains(&at))
    };
    let marker = blocks.unpaired.first().filter(|marker| !is_prose(marker.span.start))?;
    let missing = if marker.is_begin { "END" } else { "BEGIN" };
    let says = "has a marker without its other half, so Backlog.md may misread the section";
    let hint = format!("add `<!-- {}:{missing} -->`, or remove this one", marker.part.marker);
    Some(Finding::new(entity, marker.span.clone(), says, hint))
}

/// The first criterion of a section that Backlog.md does not count. `marked` is in the file's order.
fn of_checklist(entity: &Entity, section: &Section, marked: &[&Block]) -> Option<Finding> {
    let text = &entity.source.text;
    let block_at = |at: usize| {
        let index = marked.partition_point(|block| block.span.end <= at);
        marked.get(index).filter(|block| block.span.start <= at)
    };
    let has_markers = marked.iter().any(|block| block.part.title == section.title);
    let is_plain_heading = entity.text(section.heading.clone()).get(3..).is_some_and(|title| {
        title.eq_ignore_ascii_case(&section.title)
            && lines::start(text, section.span.start) == section.span.start
    });
    let advice = |mark: &Span| {
        let line = &text[lines::start(text, mark.start)..];
        if !is_plain_heading {
            return Some(format!("write the heading as `## {}`", section.title));
        }
        if !line.starts_with("- [ ] ") && !line.starts_with("- [x] ") {
            return Some("start the line with `- [ ] ` or `- [x] `, with no indent".to_owned());
        }
        match block_at(mark.start) {
            Some(block) if block.part.title != section.title => {
                Some(format!("move `<!-- {}:END -->` above this section", block.part.marker))
            }
            None if has_markers => {
                Some(format!("move it between the markers of {}", section.title))
            }
            _ => None,
        }
    };
    let first = entity.criteria.partition_point(|c| c.mark.start < section.span.start);
    let mut own = entity.criteria[first..].iter().take_while(|c| c.mark.start < section.span.end);
    let (mark, hint) = own.find_map(|c| Some((&c.mark, advice(&c.mark)?)))?;
    let says = "has a criterion that Backlog.md does not count";
    Some(Finding::new(entity, mark.start - 1..mark.end + 1, says, hint))
}
