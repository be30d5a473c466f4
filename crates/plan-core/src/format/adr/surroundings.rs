//! What stands around a status, and may keep it from being read surely or replaced alone.

use super::fields::Shape;
use super::status::{self, Stated, TICKED, first_day, has_arrow};
use crate::model::Entity;
use crate::text::{Span, lines};

/// Why another word in the place of a status would make the record untrue, if it would.
pub(super) fn obstacle(entity: &Entity, stated: &Stated) -> Option<&'static str> {
    let text = &entity.source.text;
    let (before, after) = beside(text, stated);
    let wrapped = wrapped_line(text, stated);
    let shown_after = after.split("<!--").next().unwrap_or(after);
    if stated.says_by(text) || wrapped.starts_with("by ") {
        Some("goes on with \"by\"")
    } else if [before, after, wrapped].into_iter().any(has_date) {
        Some("has a date")
    } else if has_arrow(before) && !before.contains("<!--") {
        Some("follows an earlier one")
    } else if before.contains("[x]") || before.contains("[X]") || before.contains(TICKED) {
        Some("is ticked in a list")
    } else if after.split('[').next().is_some_and(|label| label.contains("](")) {
        Some("is part of a link or a badge")
    } else if goes_on(shown_after) {
        Some("goes on with other words")
    } else if other_status(entity, stated).is_some() {
        Some("is one of several")
    } else {
        None
    }
}

/// Another status in the same place, if neither a date nor a successor says which of the two counts.
pub(super) fn rival(entity: &Entity, stated: &Stated) -> Option<Span> {
    let text = &entity.source.text;
    let line = &text[lines::start(text, stated.words.start)..lines::end(text, stated.words.end)];
    let is_settled = first_day(line).is_some() || stated.says_by(text) || has_arrow(line);
    // A merge conflict has a finding of its own.
    let is_conflict = text[stated.place.value.clone()].contains("<<<<<<<");
    if is_settled || is_conflict { None } else { other_status(entity, stated) }
}

/// Another known status that has a line or a cell to itself, in the same place.
fn other_status(entity: &Entity, stated: &Stated) -> Option<Span> {
    let text = &entity.source.text;
    let own = stated.name(text);
    let value = &stated.place.value;
    let mut start = value.start;
    for part in text[value.clone()].split(['|', '/', '\n', '\r']) {
        let end = start + part.len();
        // A slash without a space may be in an address.
        let is_in_word = text[..start].ends_with('/') && !part.starts_with(' ');
        if let Some(words) = status::leading_words(entity, start..end)
            && !is_in_word
            && !text[words.end..end].contains(|c: char| c.is_alphabetic() || c == '~')
            && !text[words.clone()].eq_ignore_ascii_case(&own)
            && status::is_settable(&text[words.clone()])
        {
            return Some(words);
        }
        start = end + 1;
    }
    None
}

/// Whether the words `after` a status make a sentence with it, or say what became of it.
fn goes_on(after: &str) -> bool {
    let rest = after.trim_start_matches([' ', '*', '_', '`']);
    let past_word = rest.trim_start_matches(char::is_alphabetic);
    let is_label = past_word.trim_start_matches('*').starts_with(':');
    past_word.len() < rest.len() && !is_label || has_arrow(rest) || status::implies_successor(rest)
}

/// What its line says before the status and after it.
fn beside<'a>(text: &'a str, stated: &Stated) -> (&'a str, &'a str) {
    let Stated { words, place } = stated;
    let start = lines::start(text, words.start).max(place.value.start);
    let end = lines::end(text, words.end).min(place.value.end).max(words.end);
    let (before, after) = (&text[start..words.start], &text[words.end..end]);
    // A row of a history is all about its status. On any other line, other fields may stand beside it.
    if place.shape == Shape::Section && before.trim_start().starts_with('|') {
        return (before, after);
    }
    let signs = ['|', '·'];
    (before.rsplit(signs).next().unwrap_or(before), after.split(signs).next().unwrap_or(after))
}

/// The next line, if it goes on with the sentence of the status, and otherwise nothing.
fn wrapped_line<'a>(text: &'a str, stated: &Stated) -> &'a str {
    let start = lines::next(text, stated.words.end);
    let line = text[start..lines::end(text, start)].trim_start();
    let is_prose = matches!(stated.place.shape, Shape::Section | Shape::Label);
    let goes_on = line.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit() || c == '(');
    if is_prose && goes_on && !line.contains(": ") { line } else { "" }
}

/// Whether `text` has a year, or numbers as in `2/1/24`.
fn has_date(text: &str) -> bool {
    let is_year = |number: &str| number.len() == 4 && ["19", "20"].contains(&&number[..2]);
    let is_slashed = |word: &str| {
        word.split('/').count() == 3 && word.split('/').all(|part| part.parse::<u8>().is_ok())
    };
    text.split(|c: char| !c.is_ascii_digit()).any(is_year)
        || text.split([' ', '(', ')', ',', '.']).any(is_slashed)
}
