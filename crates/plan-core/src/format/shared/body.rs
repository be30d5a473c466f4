//! The Markdown that all formats share: title, sections, criteria and references in attributes.

use crate::limits;
use crate::model::{Attribute, Criterion, Entity, Problem, ProblemKind, Reference, Section};
use crate::schema::{SectionRole, TypeSchema};
use crate::syntax::Outline;
use crate::syntax::inline::heading_text;
use crate::syntax::tag::without_annotation;
use crate::text::{Span, lines, words};

/// Fills in the title, sections and criteria of an entity whose body span is known.
pub(in crate::format) fn read(entity: &mut Entity, outline: &Outline, problems: &mut Vec<Problem>) {
    let text = &entity.source.text;
    let body = &entity.body;
    entity.hidden = outline.hidden(text);
    let headings: Vec<_> = outline
        .headings
        .iter()
        .filter(|heading| {
            heading.level <= 2 && !heading.nested && body.contains(&heading.span.start)
        })
        .collect();
    entity.sections.reserve(headings.len());
    for (index, heading) in headings.iter().enumerate() {
        let span = heading.span.start..heading.span.end.min(body.end);
        let title = heading_text(without_annotation(&text[span.clone()]));
        if heading.level == 2 {
            let end = headings.get(index + 1).map_or(body.end, |next| next.span.start);
            entity.sections.push(section(&entity.schema, title, span, end));
        } else if entity.title.is_none() && !title.is_empty() {
            entity.title = Some(title);
            entity.title_span = span;
        }
    }

    if let Some(review) = entity.review() {
        entity.hidden.retain(|span| !review.contains(&span.start));
        let index = entity.hidden.partition_point(|span| span.start < review.start);
        entity.hidden.insert(index, review);
    }

    for item in outline.items.iter().filter(|item| body.contains(&item.span.start)) {
        let Some(mark) = item.mark(text).filter(|mark| mark.end < body.end) else { continue };
        let sign = &text[mark.clone()];
        let checked = sign.trim().eq_ignore_ascii_case("x");
        if !matches!(sign, " " | "x" | "X") {
            let state = if checked { "ticked" } else { "open" };
            problems.push(ProblemKind::OddCheckbox.at(
                mark.start - 1..mark.end + 1,
                format!("`[{sign}]` is not a checkbox, so the criterion counts as {state}"),
                "write `[ ]` or `[x]`",
            ));
        }
        entity.criteria.push(Criterion {
            source: entity.source.clone(),
            text: item.unwrapped(text, mark.end + 1..item.lead.end.min(body.end)),
            checked,
            mark,
            boxed: true,
        });
    }

    problems.extend(unclosed_fences(text, outline, |at| body.contains(&at)));
}

/// The problem of each fence that never closes, among those that start at a place that `counts`.
pub(in crate::format) fn unclosed_fences(
    text: &str,
    outline: &Outline,
    counts: impl Fn(usize) -> bool,
) -> impl Iterator<Item = Problem> {
    let unclosed = outline.fences.iter().filter(move |f| !f.closed && counts(f.span.start));
    unclosed.map(|fence| {
        ProblemKind::UnclosedFence.at(
            fence.marker.start..lines::end(text, fence.marker.start),
            "this code fence never closes, so all after it is read as code",
            format!("close it with {}", &text[fence.marker.clone()]),
        )
    })
}

fn section(schema: &TypeSchema, title: String, heading: Span, end: usize) -> Section {
    let role = schema.section_role(&title);
    let usual = role.map(SectionRole::name);
    let usual = usual.filter(|name| name.eq_ignore_ascii_case(title.trim_end_matches([':', ' '])));
    // Every criterion of a section repeats its title.
    let title = usual.map_or_else(|| words::clip(title, limits::NAME_BYTES), str::to_owned);
    Section { title, role, span: heading.start..end, heading }
}

/// An attribute, with a listed value such as `Ready` read as meant.
pub(in crate::format) fn attribute(
    schema: &TypeSchema,
    name: &str,
    value: String,
    span: Span,
    value_span: Span,
) -> Attribute {
    let name = name.to_owned();
    let value = schema.choice(&name, &value).filter(|&c| c != value).map_or(value, str::to_owned);
    Attribute { name, value, span, value_span }
}

/// The references that the fields with ids make.
pub(in crate::format) fn attribute_references(entity: &Entity) -> Vec<Reference> {
    let mut references = Vec::new();
    // The file of a longer one is about to be refused.
    for attribute in entity.attributes.iter().filter(|a| a.value.len() <= limits::VALUE_BYTES) {
        let Some(field) = entity.schema.field(&attribute.name) else { continue };
        let Some(relation) = field.relation() else { continue };
        let mut rest = attribute.value_span.clone();
        let targets = attribute.value.split(|c| field.is_list() && c == ',').map(str::trim);
        for target in targets.filter(|target| !target.is_empty()) {
            // An id written with escapes is not found as it reads; then the whole value stands for it.
            let written = entity.text(rest.clone());
            let found = if written.starts_with(target) { Some(0) } else { written.find(target) };
            let found = found.map(|at| rest.start + at);
            let span = found.map_or(attribute.value_span.clone(), |at| at..at + target.len());
            rest.start = span.end;
            references.push(Reference::new(relation, target, &entity.source, span));
        }
    }
    references
}
