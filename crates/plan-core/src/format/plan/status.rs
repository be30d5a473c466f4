//! A plan's status: from its front matter, from a line such as `**Status:** Done`, or from its steps.

use super::landmarks::Landmark;
use super::spelling::{PARTS, STATUSES, Topic, is_among};
use crate::model::{Attribute, Entity, Step, StepForm};
use crate::schema::{Conventions, Stage};
use crate::text::words::excerpt;
use crate::text::{Span, lines};

/// The stage of a status in free words, such as "✅ Shipped in March".
pub(super) fn stage_at_start(words: &str) -> Option<Stage> {
    let words = words.trim_start_matches(|c: char| !c.is_alphanumeric());
    known_phrase(words).map(|(stage, _)| stage)
}

/// A status that is a whole sentence, cut down to the known words that it starts with.
pub(super) fn shortened(status: &str) -> String {
    const LONGEST: usize = 24;
    let words = status.trim_start_matches(|c: char| !c.is_alphanumeric());
    match known_phrase(words).filter(|_| status.len() > LONGEST) {
        Some((_, phrase)) => words[..phrase.len()].to_owned(),
        None => excerpt(status),
    }
}

/// The stage and the spelling of the status in the table that `words` start with.
fn known_phrase(words: &str) -> Option<(Stage, &'static str)> {
    STATUSES.iter().find_map(|(stage, spellings)| {
        let phrase = spellings.split('|').find(|phrase| starts_with_phrase(words, phrase))?;
        Some((*stage, phrase))
    })
}

/// Case means nothing, and a hyphen or an underscore is as good as a space.
fn starts_with_phrase(words: &str, phrase: &str) -> bool {
    let plain = |byte: u8| if b"-_".contains(&byte) { b' ' } else { byte.to_ascii_lowercase() };
    words.split_at_checked(phrase.len()).is_some_and(|(start, rest)| {
        start.bytes().map(plain).eq(phrase.bytes().map(plain))
            && !rest.starts_with(char::is_alphanumeric)
    })
}

/// What a label above the first heading, or a section of its own, gives as the plan's status.
pub(super) fn line(entity: &Entity, landmarks: &[Landmark]) -> Option<Span> {
    let text = &entity.source.text;
    let is_status = |landmark: &&Landmark| landmark.topic == Some(Topic::Status);
    let mut top = landmarks.iter().take_while(|landmark| landmark.level().is_none());
    let start = match top.find(is_status) {
        Some(label) => label.value.as_ref()?.start,
        None => {
            let is_its_section = |heading: &&Landmark| {
                heading.level() == Some(2) && text[heading.line.clone()].ends_with("# Status")
            };
            let heading = landmarks.iter().find(is_its_section)?;
            lines::trim(text, heading.line.end..text.len()).start
        }
    };
    let line = start..lines::end(text, start);
    // A list or a table there is about the parts of the plan.
    let is_plain = !text[line.clone()].starts_with(['-', '|', '#']) && !line.is_empty();
    is_plain.then_some(line)
}

/// The status that `line` starts with, if the project or the table knows it.
pub(super) fn attribute(entity: &Entity, line: Span) -> Option<Attribute> {
    let words = entity.text(line.clone()).trim_start_matches(|c: char| !c.is_alphanumeric());
    let mut own = entity.schema.statuses.iter().map(|status| status.name.as_str());
    let value = match own.find(|name| starts_with_phrase(words, name)) {
        Some(name) => name.to_owned(),
        None => known_phrase(words)?.1.replace(' ', "-"),
    };
    // "Completed phase 1" is about a part of the plan.
    let next = words[value.len()..].trim_start().split(' ').next().unwrap_or_default();
    if stage_at_start(words) == Some(Stage::Achieved) && is_among(next, PARTS) {
        return None;
    }
    let start = line.end - words.len();
    let value_span = start..start + value.len();
    Some(Attribute { name: "status".to_owned(), value, span: value_span.clone(), value_span })
}

/// Gives a status of another tool its stage, and derives one where none is written.
pub(super) fn settle(entity: &mut Entity, uncounted: Option<&Span>) {
    let Some(word) = entity.get("status") else {
        entity.derived_status = of_steps(entity, uncounted);
        return;
    };
    let is_free_text = entity.schema.conventions == Conventions::Foreign
        || entity.body.contains(&entity.span_of("status").start);
    if is_free_text && entity.schema.meaning_of(word).is_none() {
        entity.fixed_stage = stage_at_start(word);
    }
}

fn of_steps(entity: &Entity, uncounted: Option<&Span>) -> Option<&'static str> {
    let stage = |step: &Step| match entity.text(step.mark.clone()) {
        _ if step.done => Stage::Achieved,
        word if step.form == StepForm::Todo => stage_at_start(word).unwrap_or(Stage::Ready),
        _ => Stage::Ready,
    };
    let has = |wanted: Stage| entity.steps.iter().any(|step| stage(step) == wanted);
    let is_over = |step: &Step| matches!(stage(step), Stage::Achieved | Stage::Retired);
    // What follows the last step in another form may be the rest of the work.
    let is_end = |last: &Step| uncounted.is_none_or(|line| line.start < last.span.start);
    if entity.steps.last().is_some_and(is_end) && entity.steps.iter().all(is_over) {
        return Some(if has(Stage::Achieved) { "completed" } else { "cancelled" });
    }
    (has(Stage::Achieved) || has(Stage::Active)).then_some("in-progress")
}
