//! Implementation plans: plain Markdown with optional front matter, in the dialect of any agent.
//!
//! One reader serves all dialects. `spelling` has their words, `landmarks` finds the lines that use
//! them, and `search` decides which of those are steps.

mod brief;
mod checks;
mod create;
mod edit_files;
mod edit_steps;
mod fences;
mod files;
pub(super) mod folders;
mod landmarks;
mod list_steps;
mod named_files;
mod numbered;
mod part;
pub(super) mod read;
mod search;
mod sequence;
mod spelling;
mod status;
mod steps;
#[cfg(test)]
mod tests;
mod title;
mod todos;
mod write;

use std::sync::Arc;

pub(crate) use brief::{Brief, briefs};
pub(super) use create::new_file;
pub(super) use fences::unnest;
pub(super) use sequence::renumbering;
pub(crate) use sequence::{counters, unit_name};
pub(super) use write::{content_splices, splices};

use super::Row;
use super::native::Native;
use super::shared::front_matter::FrontMatter;
use crate::model::{Entity, Problem, ProblemKind};
use crate::schema::SectionRole;
use crate::syntax::{Item, Outline, review};
use crate::text::{Span, lines};

/// What the first heading starts with.
const PREFIX: &str = "Plan:";

pub(super) static ROW: Row = Row {
    name: "plans",
    how_to_start: "start each plan with the heading `# Plan: …`",
    find: folders::find,
    open: |dir, _, schema| {
        Ok(Arc::new(Native { name: ROW.name, dir: dir.to_owned(), schema: schema.clone() }))
    },
    checks: checks::ALL,
};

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
/// A review is left out too.
pub(crate) fn own_prose(text: &str, start: usize, whole: &Outline) -> (Outline, Vec<Brief>) {
    let mut briefs = briefs(text, whole);
    briefs.retain(|brief| brief.span.start >= start);
    let hidden = std::iter::once(0..start).chain(briefs.iter().map(|brief| brief.span.clone()));
    let mut hidden: Vec<_> = hidden.collect();
    let unnested = fences::unnest(text, &hidden);
    let outline = Outline::without(&unnested, &hidden);
    let Some(review) = review::find(text, &outline) else { return (outline, briefs) };
    hidden.retain(|span| !review.contains(&span.start));
    hidden.insert(hidden.partition_point(|span| span.start < review.start), review);
    (Outline::without(&unnested, &hidden), briefs)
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
