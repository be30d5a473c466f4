//! Implementation plans: plain Markdown whose first heading is `# Plan: …`, with optional front matter.

mod brief;
mod create;
mod files;
mod steps;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use brief::{Brief, briefs};
pub(super) use create::new_file;

use super::native::Native;
use super::shared::front_matter::{self, FrontMatter};
use super::shared::{body, bounds};
use super::{ParsedFile, Row, markdoc};
use crate::model::{Criterion, Entity, FileLink, Problem, ProblemKind};
use crate::schema::{EntityType, Schema, SectionRole};
use crate::syntax::inline::heading_text;
use crate::syntax::tag::without_annotation;
use crate::syntax::{Item, Outline};
use crate::text::{Source, Span, lines, path};

/// What the first heading starts with.
const PREFIX: &str = "Plan:";

pub(super) static ROW: Row = Row {
    name: "plans",
    how_to_start: "start each plan with the heading `# Plan: …`",
    find: |_| Vec::new(),
    open: |dir, _, schema| {
        Ok(Arc::new(Native { name: ROW.name, dir: dir.to_owned(), schema: schema.clone() }))
    },
    checks: &[],
};

/// Gives `None` if the file is not a plan.
pub(super) fn read(source: &Arc<Source>, whole: &Outline, schema: &Schema) -> Option<ParsedFile> {
    let front = FrontMatter::find(&source.text);
    // Most files are no plan, and this spares them a second outline.
    if front.is_none() {
        title(&source.text, whole, schema)?;
    }
    let text = &source.text;
    let start = front.as_ref().map_or(0, |front| front.span.end);
    let (outline, _) = own_prose(text, start, whole);
    let (head, title) = title(text, &outline, schema)?;

    let mut parsed = ParsedFile::default();
    let mut entity =
        Entity::new(source, schema.of(EntityType::Plan), String::new(), head, start..text.len());
    match &front {
        Some(front) => front.read(&mut entity, &mut parsed.problems),
        None => parsed.problems.extend(front_matter::unclosed(text, entity.head.start)),
    }
    entity.id = id(&entity, &mut parsed.problems);
    body::read(&mut entity, &outline, &mut parsed.problems);
    entity.title = Some(title).filter(|title| !title.is_empty());
    entity.steps = steps::read(&entity, &outline);
    entity.files = files::read(&entity, &outline);
    settle_criteria(&mut entity, &outline);

    entity.references = body::attribute_references(&entity);
    // Text in a plan that only looks like a tag is some template's, and no mistake.
    for tag in outline.tags(text) {
        let _ = markdoc::add_reference(&mut entity, &tag);
    }
    entity.links = outline
        .links
        .iter()
        .filter_map(|link| {
            let path = path::of_link(&source.path, &link.destination)?;
            Some(FileLink { path, span: link.span.clone() })
        })
        .collect();
    parsed.entities.push(Arc::new(entity));
    if let Some(problem) = bounds::of_outline(&outline) {
        parsed.refuse(problem);
    }
    Some(parsed)
}

/// The `id` of the front matter, or else the file's stem.
fn id(entity: &Entity, problems: &mut Vec<Problem>) -> String {
    let stem = path::stem(entity.path());
    let id = entity.get("id").unwrap_or(stem);
    // Such a plan has always gone by its stem, and other files may refer to it so.
    if id != stem && entity.is_lenient(entity.span_of("id").start) {
        problems.push(ProblemKind::MalformedFrontMatter.at(
            entity.span_of("id"),
            format!("an `id` between braces does not name the plan, which goes by {stem}"),
            "write the front matter as `key: value` lines, or name the file for the id",
        ));
        return stem.to_owned();
    }
    id.to_owned()
}

/// Where the front matter that `text` starts with ends, or 0 if it has none.
pub(super) fn front_matter_end(text: &str) -> usize {
    FrontMatter::find(text).map_or(0, |front| front.span.end)
}

/// A file that is read as nothing, only because its `# Plan:` lacks the plain space that makes a heading.
pub(super) fn near_miss(text: &str) -> Option<Problem> {
    let start = front_matter_end(text);
    let line =
        lines::spans(text, start..text.len()).find(|line| !text[line.clone()].trim().is_empty())?;
    let after = text[line.clone()].strip_prefix('#')?;
    (!after.starts_with(lines::BLANK) && after.trim_start().starts_with(PREFIX)).then(|| {
        ProblemKind::MalformedPlanHeading.at(
            line,
            "this is no heading, so the file is not read as a plan",
            "put a plain space after the `#`",
        )
    })
}

/// The outline of a plan's own prose, which starts at `start`, and the research briefs left out of it.
pub(crate) fn own_prose(text: &str, start: usize, whole: &Outline) -> (Outline, Vec<Brief>) {
    let mut briefs = briefs(text, whole);
    briefs.retain(|brief| brief.span.start >= start);
    let hidden = std::iter::once(0..start).chain(briefs.iter().map(|brief| brief.span.clone()));
    (Outline::without(text, &hidden.collect::<Vec<_>>()), briefs)
}

/// The first heading and the title in it, if that heading makes the file a plan.
fn title(text: &str, outline: &Outline, schema: &Schema) -> Option<(Span, String)> {
    let heading = outline.headings.first().filter(|h| h.level == 1 && !h.nested)?;
    // A spec may well be titled "Plan: …".
    let above = outline.tags(&text[..heading.span.start]);
    if above.iter().any(|tag| markdoc::entity_type(tag, schema).is_some()) {
        return None;
    }
    let words = heading_text(without_annotation(&text[heading.span.clone()]));
    let (_, title) = words
        .split_at_checked(PREFIX.len())
        .filter(|(lead, _)| lead.eq_ignore_ascii_case(PREFIX))?;
    Some((heading.span.clone(), title.trim().to_owned()))
}

/// The items of the sections of one kind that no other item holds.
fn outer_items<'a>(entity: &Entity, outline: &'a Outline, role: SectionRole) -> Vec<&'a Item> {
    let mut end = 0;
    let is_outer = |item: &&Item| {
        let outer = item.span.start >= end;
        end = end.max(item.span.end);
        outer && entity.section_at(item.span.start).is_some_and(|s| s.role == Some(role))
    };
    outline.items.iter().filter(is_outer).collect()
}

/// An item's first paragraph without its box.
fn after_box(text: &str, item: &Item) -> Span {
    lines::trim(text, item.mark(text).map_or(item.lead.start, |mark| mark.end + 1)..item.lead.end)
}

/// Steps are not criteria, and a plain bullet under Acceptance Criteria is one.
fn settle_criteria(entity: &mut Entity, outline: &Outline) {
    let text = &entity.source.text;
    let plain = outer_items(entity, outline, SectionRole::AcceptanceCriteria)
        .into_iter()
        .filter(|item| !item.quoted && item.mark(text).is_none())
        .filter(|item| !matches!(&text[item.lead.clone()], "" | "[ ]" | "[x]" | "[X]" | "[]"))
        .map(|item| Criterion {
            source: entity.source.clone(),
            text: item.unwrapped(text, item.lead.clone()),
            checked: false,
            mark: item.lead.start..item.lead.start,
            boxed: false,
        });
    let is_step = |at| entity.steps.binary_search_by_key(&at, |step| step.mark.start).is_ok();
    entity.criteria.retain(|criterion| !is_step(criterion.mark.start));
    entity.criteria.extend(plain);
    entity.criteria.sort_by_key(|criterion| criterion.mark.start);
}
