//! A plan's steps, from whichever of its todos, its Steps list and its headings has them.

use super::landmarks::{Landmark, has_number};
use super::numbered::is_tick;
use super::search::{self, Found};
use super::spelling::{Topic, Unit};
use super::{list_steps, part, status};
use crate::model::{Entity, Step, StepForm};
use crate::schema::{SectionRole, Stage};
use crate::syntax::Outline;
use crate::text::{Span, lines};

/// The items under Steps, unless they are only the detail of numbered headings or bold lines there.
pub(super) fn of_list(
    entity: &Entity,
    outline: &Outline,
    landmarks: &[Landmark],
) -> Option<Vec<Step>> {
    let text = &entity.source.text;
    let mut steps = list_steps::read(entity, outline);
    let is_under_steps = |landmark: &&Landmark| {
        let section = entity.section_at(landmark.line.start);
        section.is_some_and(|section| section.role == Some(SectionRole::Steps))
    };
    let landmarks: Vec<_> = landmarks.iter().filter(is_under_steps).collect();
    let has_labels = steps.iter().any(|step| {
        step.verify.as_ref().or(step.why.as_ref()).is_some_and(|part| step.action.end <= part.start)
    });
    let named = landmarks.iter().filter(|landmark| part::is_named(landmark));
    let has_bold_line = named.clone().any(|landmark| landmark.item().is_none());
    let bold_items = named.count();
    let are_peers =
        steps.iter().all(|step| step.boxed) || part::is_named_among_plain(text, &landmarks);
    let is_all_detail = has_bold_line || (1..steps.len()).contains(&bold_items) && !are_peers;
    // Items that have both a number and a box are written as we write steps.
    let is_our_form = steps.iter().all(|step| {
        step.boxed && text[step.span.start..].starts_with(|c: char| c.is_ascii_digit())
    });
    let is_sure = has_labels || is_our_form;
    let may_be_detail = is_all_detail || !are_groups(text, &landmarks);
    if steps.is_empty() || may_be_detail && !is_sure {
        return None;
    }

    let mut headings = landmarks.iter().filter(|landmark| landmark.level().is_some()).peekable();
    let mut groups: Vec<&Landmark> = Vec::new();
    for step in &mut steps {
        while let Some(heading) = headings.next_if(|heading| heading.line.start < step.span.start) {
            groups.retain(|group| group.level() < heading.level());
            if heading.level() > Some(2) {
                groups.push(heading);
            }
        }
        step.groups = groups.iter().map(|heading| part::name(text, heading)).collect();
    }
    Some(steps)
}

/// Whether every numbered heading only groups a list that has numbers or boxes.
fn are_groups(text: &str, landmarks: &[&Landmark]) -> bool {
    let mut items = landmarks.iter().filter_map(|landmark| landmark.outer_item());
    let has_boxes = items.any(|item| item.mark(text).is_some());
    // The level of the numbered heading that has had no such item yet.
    let mut waiting = None;
    for landmark in landmarks {
        if let Some(item) = landmark.outer_item()
            && (has_boxes || has_number(text, item))
        {
            waiting = None;
        }
        let Some(level) = landmark.level() else { continue };
        if waiting.is_some_and(|waiting| level <= waiting) {
            return false;
        }
        if let Some(numbered) = landmark.numbered.as_ref().filter(|title| !title.lacks_number) {
            if numbered.unit == Unit::Whole || numbered.unit == Unit::Step && !has_boxes {
                return false;
            }
            waiting = Some(level);
        }
    }
    waiting.is_none()
}

/// The steps of a plan in any dialect that writes them in its body.
pub(super) fn of_any_dialect(
    entity: &Entity,
    outline: &Outline,
    landmarks: &[Landmark],
) -> Vec<Step> {
    let mut found = search::steps(entity, landmarks);
    let starts_at = |at: usize| landmarks.partition_point(|landmark| landmark.line.start < at);
    // The search meets the parts of a plan out of their order.
    let mut in_order: Vec<Option<Found>> = landmarks.iter().map(|_| None).collect();
    while let Some(step) = found.pop() {
        let index = starts_at(step.landmark.line.start);
        in_order[index] = Some(step);
    }
    let mut steps = Vec::new();
    for (index, step) in in_order.iter().enumerate() {
        let Some(step) = step else { continue };
        let own_level = step.landmark.level().unwrap_or(usize::MAX);
        let ends_step = |later: &usize| {
            in_order[*later].is_some() || landmarks[*later].level().is_some_and(|l| l <= own_level)
        };
        let end = (index + 1..landmarks.len()).find(ends_step).unwrap_or(landmarks.len());
        steps.push(read(entity, outline, step, &landmarks[index + 1..end]));
    }
    steps
}

/// Reads one step. `details` are the landmarks between it and the next.
fn read(entity: &Entity, outline: &Outline, found: &Found, details: &[Landmark]) -> Step {
    let text = &entity.source.text;
    let landmark = found.landmark;
    let mut step = match landmark.item() {
        Some(item) => {
            let end = lines::trim(text, item.span.clone()).end;
            let mut step = list_steps::step(entity, item, end, outline);
            step.action.end = step.action.end.min(item.lead.end);
            step.action.start += timestamp(&text[step.action.clone()]);
            step.done = is_tick(&text[step.mark.clone()]);
            step
        }
        None => Step::new(&entity.source, landmark.line.clone(), StepForm::Title),
    };
    if let Some(numbered) = &landmark.numbered {
        let runs_on =
            numbered.words.end == landmark.line.end && step.action.end > landmark.line.end;
        let is_cut_short = step.form == StepForm::Item && step.action.end < numbered.words.end;
        if !runs_on && !is_cut_short {
            step.action = numbered.words.clone();
            step.text = Some(numbered.step_text(text));
        }
        if step.form == StepForm::Title {
            let start = numbered.words.start;
            step.boxed = numbered.mark.is_some();
            step.mark = numbered.mark.clone().or(numbered.sign.clone()).unwrap_or(start..start);
        }
        if !step.boxed || step.form == StepForm::Title {
            step.done = numbered.is_done(text) == Some(true);
        }
    }
    let is_own = |label: &&Landmark| !matches!(label.under, Some(Topic::Files(_)));
    let label = |topic| details.iter().filter(is_own).find(|label| label.topic == Some(topic));
    let value = |topic| label(topic)?.value.clone().filter(|value| !value.is_empty());
    if !step.boxed {
        let stated = value(Topic::Status).filter(|_| landmark.level().is_some());
        let stated = stated.and_then(|value| status::stage_at_start(&text[value]));
        let mut titles = found.groups.iter().filter_map(|group| group.numbered.as_ref());
        step.done |= titles.any(|title| title.is_done(text) == Some(true))
            || stated == Some(Stage::Achieved);
    }
    step.why = step.why.or_else(|| value(Topic::Why));
    step.verify = value(Topic::Checks)
        .or(step.verify)
        .or_else(|| command_and_result(label(Topic::Run), label(Topic::Expected)));
    step.groups = found.groups.iter().map(|heading| part::name(text, heading)).collect();
    step
}

/// From "Run:" to the end of "Expected:", with both labels.
fn command_and_result(run: Option<&Landmark>, expected: Option<&Landmark>) -> Option<Span> {
    let start = run.or(expected)?.line.start;
    let end = expected.or(run)?.value.as_ref()?.end;
    (start < end).then_some(start..end)
}

/// The length of the time in brackets that an ExecPlan starts a step with.
fn timestamp(action: &str) -> usize {
    const LONGEST: usize = 40;
    let Some(inside) = action.strip_prefix(['(', '[']) else { return 0 };
    let is_dated = inside.get(..4).is_some_and(|year| year.bytes().all(|b| b.is_ascii_digit()))
        && inside[4..].starts_with('-');
    let Some(length) = inside.find([')', ']']).filter(|&length| is_dated && length < LONGEST)
    else {
        return 0;
    };
    let rest = inside[length + 1..].trim_start();
    if rest.is_empty() { 0 } else { action.len() - rest.len() }
}
