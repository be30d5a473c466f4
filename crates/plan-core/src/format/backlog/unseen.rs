//! What we read as it was meant, while Backlog.md passes over it. The two tools then disagree.

use super::markers::{self, Block, Blocks, PARTS, Part};
use super::{Folder, ids};
use crate::model::{Attribute, Entity, Finding};
use crate::schema::SectionRole;
use crate::text::{Encoding, covers, lines, path};

pub(super) fn findings(entity: &Entity) -> Vec<Finding> {
    let mut findings = Vec::from_iter(of_file(entity));
    findings.extend(entity.attributes.iter().filter_map(|field| of_field(entity, field)));
    if !entity.kind.is_task() {
        return findings;
    }
    findings.extend(of_blocked_by(entity));
    let blocks = markers::blocks(&entity.source.text, entity.body.clone());
    findings.extend(of_markers(entity, &blocks));
    let outermost = Vec::from_iter(blocks.outermost());
    findings.extend(outermost.iter().find_map(|block| of_stray_checklist(entity, block)));
    let checklists = PARTS.iter().filter(|part| part.is_checklist());
    findings.extend(checklists.filter_map(|list| of_checklist(entity, list, &outermost)));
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
    let is_unknown = entity.schema.field(name).is_none() && !field.value.is_empty();
    let letters = name.to_ascii_lowercase();
    if is_unknown
        && ["depend", "block", "requir", "prereq"].iter().any(|stem| letters.starts_with(stem))
    {
        let says = format!("has `{name}`, which has no effect");
        return Some(Finding::new(
            entity,
            field.span.clone(),
            &says,
            "list the tasks that it waits for under `dependencies`",
        ));
    }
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

/// A section such as "Blocked by" declares nothing here, as it would in our own format.
fn of_blocked_by(entity: &Entity) -> Option<Finding> {
    if !entity.is_open_task() || entity.dependencies().next().is_some() {
        return None;
    }
    let prefix = format!("{}-", entity.schema.prefix.as_ref()?.to_lowercase());
    let section = entity.sections.iter().find(|section| {
        SectionRole::BlockedBy.is_called(&section.title)
            && entity.text(section.content()).to_lowercase().contains(&prefix)
    })?;
    let says = format!("names a task under \"{}\", which blocks nothing", section.title);
    Some(Finding::new(entity, section.heading.clone(), &says, "list it under `dependencies` too"))
}

/// One marker without its other half can hide a whole section, so only the first is reported.
fn of_markers(entity: &Entity, blocks: &Blocks) -> Option<Finding> {
    let prose = blocks.outermost().filter(|block| !block.part.is_checklist());
    let prose: Vec<_> = prose.map(|block| block.inside.clone()).collect();
    let marker = blocks.unpaired.iter().find(|marker| !covers(&prose, marker.span.start))?;
    let missing = if marker.is_begin { "END" } else { "BEGIN" };
    let says = "has a marker without its other half, so Backlog.md may misread the section";
    let hint = format!("add `<!-- {}:{missing} -->`, or remove this one", marker.part.marker);
    Some(Finding::new(entity, marker.span.clone(), says, hint))
}

/// The markers of a checklist mean nothing under another heading.
fn of_stray_checklist(entity: &Entity, block: &Block) -> Option<Finding> {
    let at = block.span.start;
    let title = block.part.title;
    let has_heading = entity.section_at(at).is_some_and(|section| section.title == title);
    if !block.part.is_checklist() || has_heading || entity.is_hidden(block.inside.start) {
        return None;
    }
    let says = "has a checklist without its heading, which Backlog.md does not count";
    Some(Finding::new(entity, at..block.inside.start, says, format!("put `## {title}` above it")))
}

/// The first criterion of this checklist that Backlog.md does not count. `blocks` are the outermost.
fn of_checklist(entity: &Entity, list: &Part, blocks: &[&Block]) -> Option<Finding> {
    let text = &entity.source.text;
    let heading = format!("## {}", list.title);
    let has_markers = blocks.iter().any(|block| block.part == list);
    let advice = |at: usize| {
        let section = entity.section_at(at).filter(|section| section.title == list.title)?;
        let whole_heading = lines::start(text, section.heading.start)..section.heading.end;
        if !text[whole_heading].eq_ignore_ascii_case(&heading) {
            return Some(format!("write the heading as `{heading}`"));
        }
        let line = &text[lines::start(text, at)..];
        if !line.starts_with("- [ ] ") && !line.starts_with("- [x] ") {
            return Some("start the line with `- [ ] ` or `- [x] `, with no indent".to_owned());
        }
        let next = blocks.get(blocks.partition_point(|block| block.span.end <= at));
        match next.filter(|block| block.span.start <= at) {
            Some(block) if block.part != list => {
                Some(format!("move `<!-- {}:END -->` above this section", block.part.marker))
            }
            None if has_markers => Some(format!("move it between the markers of {}", list.title)),
            _ => None,
        }
    };
    let mut marks = entity.criteria.iter().map(|criterion| &criterion.mark);
    let (mark, hint) = marks.find_map(|mark| Some((mark, advice(mark.start)?)))?;
    let says = "has a criterion that Backlog.md does not count";
    Some(Finding::new(entity, mark.start - 1..mark.end + 1, says, hint))
}
