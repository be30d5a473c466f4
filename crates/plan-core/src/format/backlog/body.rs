//! The sections and checklists of a task.

use super::markers::{self, Block, Blocks, Part};
use crate::format::shared::body;
use crate::model::{Entity, Problem, ProblemKind};
use crate::schema::SectionRole;
use crate::schema::value::is_number;
use crate::syntax::Outline;
use crate::text::{Span, covers};

/// Fills in the sections and criteria. `whole` is the outline of the file as plain Markdown.
pub(super) fn read(entity: &mut Entity, whole: &Outline, problems: &mut Vec<Problem>) {
    let source = entity.source.clone();
    let text = &source.text;
    let code_and_comments = whole.hidden(text);

    let mut free_text = vec![0..entity.body.start];
    free_text.extend(prose_blocks(&markers::blocks(text, entity.body.clone()), whole));
    let mut found = Vec::new();
    body::read(entity, &Outline::without(text, &free_text), &mut found);
    entity.hidden = code_and_comments;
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

/// The text between markers, whose headings start no section and whose boxes are no criteria.
///
/// A description that has swallowed the task's only checklist, markers and all, is read as if it had
/// no markers of its own.
fn prose_blocks(blocks: &Blocks, whole: &Outline) -> Vec<Span> {
    let fences: Vec<_> = whole.fences.iter().map(|fence| fence.span.clone()).collect();
    let has_checklist = blocks.outermost().any(|block| block.part.is_checklist());
    let swallowed = blocks.pairs.iter().find(|block| {
        !has_checklist && block.part.is_checklist() && !covers(&fences, block.span.start)
    });
    let has_swallowed = |block: &Block| {
        *block.part == markers::DESCRIPTION
            && swallowed.is_some_and(|list| block.inside.contains(&list.span.start))
    };
    let prose = blocks.outermost().filter(|b| !b.part.is_checklist() && !has_swallowed(b));
    prose.map(|block| block.span.clone()).collect()
}

/// Backlog.md numbers criteria by their place whenever it writes, so `#1` is no part of the text.
fn without_number(text: &str) -> &str {
    match text.strip_prefix('#').and_then(|rest| rest.split_once(' ')) {
        Some((number, rest)) if is_number(number) => rest.trim_start(),
        _ => text,
    }
}
