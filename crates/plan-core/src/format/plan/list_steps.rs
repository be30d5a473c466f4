//! The items under Steps, each split into what to do, why, and how to verify it.

use super::landmarks::has_number;
use super::{after_box, outer_items};
use crate::model::{Entity, Step, StepForm};
use crate::schema::SectionRole;
use crate::syntax::{Item, Outline};
use crate::text::{Span, Splice, lines};

/// `Why:` or `Verify:`.
struct Label {
    is_why: bool,
    /// With its emphasis, and with the bullet that it may start.
    span: Span,
    colon: usize,
}

pub(super) fn read(entity: &Entity, outline: &Outline) -> Vec<Step> {
    let text = &entity.source.text;
    let is_numbered = |item: &Item| has_number(text, item);
    let mut items = outer_items(entity, outline, SectionRole::Steps);
    items.retain(|item| !item.quoted && !item.lead.is_empty());
    let any_numbered = items.iter().any(|item| is_numbered(item));

    let mut found: Vec<(&Item, usize)> = Vec::new();
    for item in items {
        let end = lines::trim(text, item.span.clone()).end;
        let is_labelled = || {
            let first = labels(text, item.lead.clone(), outline).into_iter().next();
            first.is_some_and(|label| label.span.start <= item.lead.start)
        };
        match found.last_mut() {
            // `- Verify: …` under a step belongs to it, even when it is not indented far enough.
            Some((_, last))
                if !is_numbered(item)
                    && text[*last..item.span.start].trim().is_empty()
                    && is_labelled() =>
            {
                *last = end;
            }
            // Among numbered steps, a plain bullet is a remark.
            _ if any_numbered && !is_numbered(item) && item.mark(text).is_none() => {}
            _ => found.push((item, end)),
        }
    }
    found.into_iter().map(|(item, end)| step(entity, item, end, outline)).collect()
}

pub(super) fn step(entity: &Entity, item: &Item, end: usize, outline: &Outline) -> Step {
    let text = &entity.source.text;
    let start = after_box(text, item).start;
    let end = end.max(start);
    let Parts { action, why, verify } = split(text, start..end, outline);
    let mark = item.mark(text);
    Step {
        done: mark.clone().is_some_and(|mark| text[mark].trim().eq_ignore_ascii_case("x")),
        boxed: mark.is_some(),
        mark: mark.unwrap_or(item.lead.start..item.lead.start),
        action,
        why,
        verify,
        ..Step::new(&entity.source, item.span.start..end, StepForm::Item)
    }
}

/// What to do, why, and how to verify it.
pub(super) struct Parts {
    pub action: Span,
    pub why: Option<Span>,
    pub verify: Option<Span>,
}

/// The parts of a caller's text for a step.
pub(super) fn parts(text: &str) -> Parts {
    split(text, 0..text.len(), &Outline::of(text))
}

fn split(text: &str, whole: Span, outline: &Outline) -> Parts {
    let mut labels = labels(text, whole.clone(), outline);
    // Only the first of each counts; a later one is part of the text.
    let mut seen = [false; 2];
    labels.retain(|label| !std::mem::replace(&mut seen[usize::from(label.is_why)], true));
    let part = |is_why: bool| {
        let index = labels.iter().position(|label| label.is_why == is_why)?;
        let to = labels.get(index + 1).map_or(whole.end, |next| next.span.start);
        Some(lines::trim(text, labels[index].span.end.min(to)..to)).filter(|part| !part.is_empty())
    };
    let end = labels.first().map_or(whole.end, |label| label.span.start);
    let action = lines::trim(text, whole.start..end);
    // A step that is nothing but a check is named by it.
    let action = if action.is_empty() { whole.clone() } else { action };
    Parts { action, why: part(true), verify: part(false) }
}

fn labels(text: &str, within: Span, outline: &Outline) -> Vec<Label> {
    const EMPHASIS: [char; 2] = ['*', '_'];
    let part = &text[within.clone()];
    let label = |(colon, _): (usize, &str)| {
        let word_end = part[..colon].trim_end_matches(EMPHASIS);
        let before_word = word_end.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let word = &word_end[before_word.len()..];
        let is_why = word.eq_ignore_ascii_case("why");
        if !is_why && !word.eq_ignore_ascii_case("verify") || outline.is_inert(within.start + colon)
        {
            return None;
        }
        let before = before_word.trim_end_matches(EMPHASIS);
        let unclosed = (before_word.len() - before.len()).saturating_sub(colon - word_end.len());
        let closing = part[colon + 1..].bytes().take(unclosed).take_while(|b| b"*_".contains(b));
        let end = colon + 1 + closing.count();

        let lead = before.trim_end_matches(lines::BLANK);
        let bullet =
            lead.strip_suffix(['-', '*', '+']).filter(|rest| lines::is_first(part, rest.len()));
        let opens = bullet.is_some() || lines::is_first(part, before.len());
        // In mid-sentence, as in "find out why: …", only a capital makes a label.
        let follows = lead.len() < before.len()
            && (word.starts_with(char::is_uppercase) || lead.ends_with(['.', ';', '!', '?']));
        let start = bullet.map_or_else(|| lead.trim_end_matches(['—', '–']).len(), str::len);
        (opens || follows).then(|| Label {
            is_why,
            span: within.start + start..within.start + end,
            colon: within.start + colon,
        })
    };
    part.match_indices(':').filter_map(label).collect()
}

/// `text` with nothing left in it that would start a step's Why or Verify.
pub(super) fn escape_labels(text: &str) -> String {
    let labels = labels(text, 0..text.len(), &Outline::of(text));
    Splice::apply(text, labels.iter().map(|label| Splice::insert(label.colon, "\\")).collect())
}
