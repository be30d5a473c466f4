//! The sections and checklists of a task.

use super::markers::{self, Block, Part};
use crate::format::shared::body;
use crate::model::{Entity, Problem, ProblemKind};
use crate::schema::SectionRole;
use crate::syntax::Outline;
use crate::text::{Span, covers, lines};

/// Fills in the sections and criteria. `whole` is the outline of the file as plain Markdown.
pub(super) fn read(entity: &mut Entity, whole: &Outline, problems: &mut Vec<Problem>) {
    let source = entity.source.clone();
    let text = &source.text;
    let blocks = section_blocks(text, entity.body.clone(), whole);
    let prose = blocks.iter().filter(|block| !block.part.is_checklist()).map(|b| b.span.clone());
    let front_matter = 0..entity.body.start;
    let mut free_text = vec![front_matter];
    free_text.extend(prose);
    let mut found = Vec::new();
    body::read(entity, &Outline::skim_without(text, &free_text), &mut found);
    entity.hidden = whole.hidden(text);
    let has_own_lines = |block: &&Block| {
        [block.span.start, block.inside.end].iter().all(|&at| lines::is_first(text, at))
            && [block.inside.start, block.span.end].iter().all(|&at| lines::is_last(text, at))
    };
    entity.enclosures = blocks.iter().filter(has_own_lines).map(|b| b.span.clone()).collect();
    found.extend(body::unclosed_fences(text, whole, |at| covers(&free_text[1..], at)));

    if entity.kind.is_task() {
        for section in &mut entity.sections {
            if let Some(part) = Part::called(&section.title) {
                section.title = part.title.to_owned();
                section.role = part.role;
            }
        }
    }
    let checklists: Vec<_> =
        entity.sections_of(SectionRole::AcceptanceCriteria).map(|list| list.span.clone()).collect();
    entity.criteria.retain(|criterion| covers(&checklists, criterion.mark.start));
    for criterion in &mut entity.criteria {
        criterion.text = without_number(&criterion.text).to_owned();
    }
    found.retain(|problem| {
        problem.kind != ProblemKind::OddCheckbox || covers(&checklists, problem.span.start)
    });
    problems.extend(found);
}

/// The blocks that are a section's text. In those that are no checklist, a heading starts no section
/// and a box is no criterion.
///
/// A description that has swallowed the task's only checklist, markers and all, is read as if it had
/// no markers of its own.
fn section_blocks(text: &str, body: Span, whole: &Outline) -> Vec<Block> {
    let mut blocks = markers::blocks(text, body);
    if !blocks.outermost().any(|block| block.part.is_checklist()) {
        let fences: Vec<_> = whole.fences.iter().map(|fence| fence.span.clone()).collect();
        let mut checklists = blocks.pairs.iter().filter(|block| block.part.is_checklist());
        if let Some(list) = checklists.find(|block| !covers(&fences, block.span.start)) {
            let at = list.span.start;
            blocks.pairs.retain(|b| *b.part != markers::DESCRIPTION || !b.inside.contains(&at));
        }
    }
    blocks.outermost().cloned().collect()
}

/// The digits of each `#1`, with the place of its criterion in its section.
pub(super) fn counters(entity: &Entity) -> Vec<(Span, usize)> {
    let mut counters = Vec::new();
    let mut section = None;
    let mut place = 0;
    for criterion in &entity.criteria {
        let own = entity.section_at(criterion.mark.start).map(|section| section.span.start);
        place = if own == section { place + 1 } else { 1 };
        section = own;
        let start = criterion.mark.end + "] ".len();
        if let Some(digits) = entity.source.text.get(start..).and_then(leading_number) {
            counters.push((start + 1..start + 1 + digits.len(), place));
        }
    }
    counters
}

/// Backlog.md numbers criteria by their place whenever it writes, so `#1` is no part of the text.
pub(super) fn without_number(text: &str) -> &str {
    leading_number(text).map_or(text, |digits| text[1 + digits.len()..].trim_start())
}

/// The `12` of a text that starts with `#12` and a space.
fn leading_number(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('#')?;
    let end = rest.find(|c: char| !c.is_ascii_digit())?;
    (end > 0 && rest[end..].starts_with(' ')).then(|| &rest[..end])
}
