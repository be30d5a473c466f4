//! What an entity must say once its content is edited.
//!
//! A format escapes a new text and numbers it as it sees fit. So the new wording is taken from the
//! result, provided that it keeps what the caller wrote. All else must be as it was.

use std::collections::HashSet;

use crate::format::Content;
use crate::model::{Entity, Meaning, Section};
use crate::schema::Relation;
use crate::text::Span;

type Part = (String, bool);

/// The meaning of `before` with `content` applied.
pub(super) fn meaning(before: &Entity, content: &Content, after: &Entity) -> Meaning {
    let mut meaning = Meaning::of(before);
    let found = Meaning::of(after);
    match *content {
        Content::Title(title) => retitle(&mut meaning, found, title, after),
        Content::Replace { .. } => {
            reword_all(&mut meaning.criteria, &found.criteria);
            reword_all(&mut meaning.steps, &found.steps);
            if meaning.sections.len() == found.sections.len() {
                meaning.sections = found.sections;
            }
            meaning.title = found.title.or(meaning.title);
            meaning.dependencies = found.dependencies;
        }
        Content::Rewrite { ref span, .. } => rewrite(&mut meaning, found, span, before, after),
        Content::SetSection { old, .. } => set_section(&mut meaning, found, old, before, after),
        Content::RemoveSection(section) => {
            let kept = before.sections.iter().filter(|other| other.heading != section.heading);
            meaning.sections = kept.map(|other| other.title.clone()).collect();
            exchange_parts(&mut meaning, found, (before, &section.span), (after, &(0..0)));
        }
        Content::AddCriterion(text) => {
            let index = first_difference(&meaning.criteria, &found.criteria);
            meaning.criteria.insert(index, (wording(text, found.criteria.get(index)), false));
            allow_new_section(&mut meaning, &found);
            meaning
                .dependencies
                .extend(found.dependencies.into_iter().filter(|_| before.is_part_of_file()));
        }
        Content::RewordCriterion { index, text } => {
            meaning.criteria[index].0 = wording(text, found.criteria.get(index));
            // A step's text has that of the criteria in it, and a criterion may name what it waits for.
            reword_all(&mut meaning.steps, &found.steps);
            meaning.dependencies = found.dependencies;
        }
        Content::RemoveCriterion(index) => {
            meaning.criteria.remove(index);
            reword_all(&mut meaning.steps, &found.steps);
            meaning.dependencies.retain(|dependency| found.dependencies.contains(dependency));
        }
        Content::AddFile(_) | Content::RewordFile { .. } | Content::RemoveFile(_) => {
            allow_new_section(&mut meaning, &found);
            reword_all(&mut meaning.steps, &found.steps);
        }
        _ => change_steps(&mut meaning, &found, content, before, after),
    }
    meaning
}

/// Which kind of part is not as it should be, if any. A [`Meaning`] lacks some that an edit must keep.
pub(super) fn fault(before: &Entity, content: &Content, after: &Entity) -> Option<&'static str> {
    let expected = meaning(before, content, after);
    let found = Meaning::of(after);
    let faults = [
        (expected.id != found.id, "its id"),
        (expected.title != found.title, "its title"),
        (expected.sections != found.sections, "its sections"),
        (expected.steps != found.steps, "its steps"),
        (expected.criteria != found.criteria, "its criteria"),
        (expected.attributes != found.attributes, "its status or another attribute"),
        (expected.dependencies != found.dependencies, "its dependencies"),
        (!has_meant_files(before, content, after), "its files"),
        (!keeps_references(before, content, after), "its parent or its citations"),
    ];
    faults.into_iter().find(|(is_wrong, _)| *is_wrong).map(|(_, what)| what)
}

fn retitle(meaning: &mut Meaning, found: Meaning, title: &str, after: &Entity) {
    meaning.title = Some(title.to_owned());
    for name in ["title", "name"] {
        if let Some(value) = found.attributes.get(name).filter(|value| value.contains(title)) {
            meaning.attributes.insert(name.to_owned(), value.clone());
        }
    }
    // The title of a listed task goes on with its citations, and is cut short if it is long.
    if after.is_part_of_file() && keeps(title, after.text(after.title_span.clone())) {
        meaning.title = found.title;
        meaning.dependencies.extend(found.dependencies);
    }
}

/// Parts may come and go within `span`. Those around it must stay, and so must every tick.
fn rewrite(meaning: &mut Meaning, found: Meaning, span: &Span, before: &Entity, after: &Entity) {
    let new_end = (span.end + after.source.text.len()).saturating_sub(before.source.text.len());
    let keeps_others = |starts: fn(&Entity) -> Vec<usize>| {
        let around = |entity, end| {
            let starts = starts(entity);
            let above = starts.iter().filter(|&&at| at < span.start).count();
            (above, starts.iter().filter(|&&at| at >= end).count())
        };
        around(before, span.end) == around(after, new_end)
    };
    if keeps_others(|entity| entity.criteria.iter().map(|one| one.mark.start).collect())
        && keeps_ticks(&meaning.criteria, &found.criteria)
    {
        meaning.criteria = found.criteria;
    }
    if keeps_others(|entity| entity.steps.iter().map(|one| one.span.start).collect())
        && keeps_ticks(&meaning.steps, &found.steps)
        && keeps_details(before, after)
    {
        meaning.steps = found.steps;
    }
    if keeps_others(|entity| entity.sections.iter().map(|one| one.span.start).collect()) {
        meaning.sections = found.sections;
    }
    meaning.title = found.title.or(meaning.title.take());
    meaning.dependencies = found.dependencies;
}

/// Whether the same parts are ticked. One may be reworded only if no part has come or gone.
fn keeps_ticks(old: &[Part], new: &[Part]) -> bool {
    let [old_ticked, new_ticked] =
        [old, new].map(|parts| parts.iter().filter(|(_, is_ticked)| *is_ticked));
    if old_ticked.eq(new_ticked) {
        return true;
    }
    let old_texts: HashSet<_> = old.iter().map(|(text, _)| text.as_str()).collect();
    let stays =
        |(was, is): (&Part, &Part)| was.1 == is.1 && (was.0 == is.0 || !old_texts.contains(&*is.0));
    old.len() == new.len() && old.iter().zip(new).all(stays)
}

/// Whether each step has words, and those that stay keep their own details. A new step can cut the
/// one above it off from its Verify, and a removed one can leave its Why to that one.
fn keeps_details(before: &Entity, after: &Entity) -> bool {
    let blank = |plan: &Entity| {
        plan.steps.iter().filter(|step| !step.text().contains(char::is_alphanumeric)).count()
    };
    if blank(after) > blank(before) {
        return false;
    }
    if before.steps.len() == after.steps.len() {
        return true;
    }
    let has_lost_steps = after.steps.len() < before.steps.len();
    let length = |plan: &Entity, index| plan.text(plan.step_block(index)).trim().len();
    let pairs = (0..before.steps.len()).zip(0..after.steps.len());
    let mut above =
        pairs.take_while(|&(old, new)| before.steps[old].text() == after.steps[new].text());
    above.all(|(index, _)| {
        let (old, new) = (&before.steps[index], &after.steps[index]);
        let keeps_labels = (old.why.is_none() || new.why.is_some())
            && (old.verify.is_none() || new.verify.is_some());
        keeps_labels && !(has_lost_steps && length(after, index) > length(before, index))
    })
}

fn set_section(
    meaning: &mut Meaning,
    found: Meaning,
    old: Option<&Section>,
    before: &Entity,
    after: &Entity,
) {
    let Some(old) = old else {
        let index = first_difference(&meaning.sections, &found.sections);
        let new = after.sections.get(index);
        meaning.sections.insert(index, new.map(|new| new.title.clone()).unwrap_or_default());
        let is_for_parts =
            |new: &&Section| new.role.map_or(after.schema.is_checklist, |role| role.is_for_parts());
        if let Some(new) = new.filter(is_for_parts) {
            let start = before.sections.get(index).map_or(before.body.end, |next| next.span.start);
            exchange_parts(meaning, found, (before, &(start..start)), (after, &new.span));
        }
        return;
    };
    if before.holds_parts(old) || before.schema.is_checklist && old.role.is_none() {
        let end = (old.span.end + after.source.text.len()).saturating_sub(before.source.text.len());
        exchange_parts(meaning, found, (before, &old.span), (after, &(old.span.start..end)));
    }
}

/// Expects the parts in a stretch of the result for those in a stretch of the original.
fn exchange_parts(
    meaning: &mut Meaning,
    found: Meaning,
    old: (&Entity, &Span),
    new: (&Entity, &Span),
) {
    let [old_criteria, new_criteria] = [old, new].map(|(entity, span)| criteria_in(entity, span));
    meaning.criteria.splice(old_criteria, found.criteria[new_criteria].iter().cloned());
    let [old_steps, new_steps] = [old, new].map(|(entity, span)| {
        let before = |at: usize| entity.steps.partition_point(|step| step.span.start < at);
        before(span.start)..before(span.end).max(before(span.start))
    });
    meaning.steps.splice(old_steps, found.steps[new_steps].iter().cloned());
    let (before, span) = old;
    let outside = before
        .prose_references()
        .filter(|r| r.relation.is_dependency() && !span.contains(&r.span.start));
    meaning.dependencies = found.dependencies;
    meaning.dependencies.extend(outside.map(|r| (r.relation, r.target.clone())));
}

fn criteria_in(entity: &Entity, span: &Span) -> Span {
    let before = |at: usize| entity.criteria.partition_point(|criterion| criterion.mark.start < at);
    before(span.start)..before(span.end).max(before(span.start))
}

fn change_steps(
    meaning: &mut Meaning,
    found: &Meaning,
    content: &Content,
    before: &Entity,
    after: &Entity,
) {
    // Only the start of a new text is the step's own. The rest may be its Why, its Verify or its details.
    let step_text = |text: &str, index: usize| {
        let line = text.trim().lines().next().unwrap_or_default();
        let start = line
            .split_once(':')
            .map_or(line, |(start, _)| start.trim_end_matches(|c: char| !c.is_whitespace()));
        // The text may start with the step's label, which is not always a part of its words.
        let written = after.steps.get(index).map(|step| step.span.start..step.action.end);
        let is_kept = written.is_some_and(|span| keeps(start, after.text(span)));
        wording(if is_kept { "" } else { start }, found.steps.get(index))
    };
    match *content {
        Content::AddStep(text) => meaning.steps.push((step_text(text, meaning.steps.len()), false)),
        Content::RewordStep { index, text } => meaning.steps[index].0 = step_text(text, index),
        Content::RemoveStep(index) => {
            meaning.steps.remove(index);
            meaning.criteria.drain(criteria_in(before, &before.step_block(index)));
        }
        Content::MoveStep { from, to } => {
            let step = meaning.steps.remove(from);
            meaning.steps.insert(to, step);
            let nested: Vec<_> =
                meaning.criteria.drain(criteria_in(before, &before.step_block(from))).collect();
            let start = after.steps.get(to).map_or(0, |step| step.span.start);
            let index = criteria_in(after, &(start..start)).start.min(meaning.criteria.len());
            meaning.criteria.splice(index..index, nested);
        }
        _ => {}
    }
    // A label such as "Task 3:" is a part of the text, and may have been counted on.
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    for (expected, found) in meaning.steps.iter_mut().zip(&found.steps) {
        if without_digits(&expected.0) == without_digits(&found.0) {
            expected.0.clone_from(&found.0);
        }
    }
    // A step may be a section itself.
    let others = |entity: &Entity| {
        let is_step = |at| entity.steps.binary_search_by_key(&at, |step| step.span.start).is_ok();
        let others = entity.sections.iter().filter(|section| !is_step(section.span.start));
        others.map(|section| section.title.clone()).collect::<Vec<_>>()
    };
    if others(before) == others(after) {
        meaning.sections.clone_from(&found.sections);
    } else if before.steps.is_empty() {
        allow_new_section(meaning, found);
    }
}

fn has_meant_files(before: &Entity, content: &Content, after: &Entity) -> bool {
    let (index, new) = match *content {
        Content::AddFile(text) => (None, Some(text)),
        Content::RewordFile { index, text } => (Some(index), Some(text)),
        Content::RemoveFile(index) => (Some(index), None),
        _ => return true,
    };
    let old = index.map(|index| before.files[index].path.as_str());
    let is_new =
        |path: &str| new.is_some_and(|text| text.trim_start_matches(['`', ' ']).starts_with(path));
    let [had, has] = [before, after]
        .map(|entity| entity.files.iter().map(|file| file.path.as_str()).collect::<HashSet<_>>());
    had.iter().all(|path| Some(*path) == old || has.contains(path))
        && has.iter().all(|path| had.contains(path) || is_new(path))
        && (new.is_none() || has.iter().any(|path| is_new(path)))
}

/// No edit gives an entity another parent, and no title takes a citation away.
fn keeps_references(before: &Entity, content: &Content, after: &Entity) -> bool {
    let is_retitled = matches!(content, Content::Title(_));
    let mut cited =
        before.references.iter().filter(|r| r.relation == Relation::Covers && !r.span.is_empty());
    let kept: HashSet<_> = after.targets(Relation::Covers).collect();
    before.parent() == after.parent() && (!is_retitled || cited.all(|r| kept.contains(&*r.target)))
}

/// The wording that was found if it keeps `given`, and else `given`, which will then not match.
fn wording(given: &str, found: Option<&Part>) -> String {
    found
        .map(|(text, _)| text.as_str())
        .filter(|text| keeps(given, text))
        .unwrap_or(given)
        .to_owned()
}

/// Whether `written` has every letter and digit of `given`, in order.
fn keeps(given: &str, written: &str) -> bool {
    let mut rest = written.chars();
    given.chars().filter(|c| c.is_alphanumeric()).all(|c| rest.any(|other| other == c))
}

/// Allows any wording, and no other number of parts or other ticks.
fn reword_all(expected: &mut [Part], found: &[Part]) {
    for (expected, found) in expected.iter_mut().zip(found) {
        expected.0.clone_from(&found.0);
    }
}

fn allow_new_section(meaning: &mut Meaning, found: &Meaning) {
    if found.sections.len() > meaning.sections.len() {
        let index = first_difference(&meaning.sections, &found.sections);
        meaning.sections.insert(index, found.sections[index].clone());
    }
}

fn first_difference<T: PartialEq>(old: &[T], new: &[T]) -> usize {
    old.iter().zip(new).take_while(|(old, new)| old == new).count()
}
