//! What is left of a passage without its markup, and without what changes when things are renumbered or moved.

use super::blocks::{Block, Form};
use super::inquiry::{Inquiry, prefix_of};
use super::named_files::named_files;
use crate::text::words::leading_number;
use crate::text::{Source, lines};

/// The words that only say how far along something is, where they stand alone in a cell or in brackets.
const PROGRESS: &[&str] = &[
    "todo",
    "open",
    "planned",
    "pending",
    "draft",
    "ready",
    "inprogress",
    "done",
    "complete",
    "completed",
    "implemented",
    "shipped",
];

pub(super) fn gist(inquiry: &Inquiry, source: &Source, block: &Block) -> String {
    let text = &source.text;
    let written = &text[block.span.clone()];
    let mut start = block.span.start;
    if matches!(block.form, Form::Heading(_)) {
        start += leading_number(written)
            .filter(|number| written.starts_with(number))
            .map_or(0, str::len);
    }
    let mut kept = String::new();
    for file in named_files(source, block.span.clone()) {
        if file.is_link || inquiry.history.ending_with(&file.path).next().is_some() {
            kept += &text[start.min(file.span.start)..file.span.start];
            start = file.lines.end.min(block.span.end);
        }
    }
    kept += &text[start..block.span.end];
    essence(&without_ids(&unquoted(&kept), inquiry))
}

/// `text` on one line, without the signs that carry a quotation on.
pub(super) fn unquoted(text: &str) -> String {
    Vec::from_iter(lines::split(text).map(|line| line.trim_start_matches([' ', '>']))).join(" ")
}

/// `text` without its ids and labels, such as `WORK-012` and `FR-003`, or the tags that hold them.
fn without_ids(text: &str, inquiry: &Inquiry) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '-' && c != '.';
    let mut kept = String::new();
    for piece in text.replace("{% ref ", "").split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        let is_id = prefix_of(word).is_some_and(|prefix| inquiry.prefixes.contains(prefix));
        kept += if is_id { &piece[word.len()..] } else { piece };
    }
    kept.replace("/%}", "")
}

/// The letters, digits and operators of `text`, in lower case.
pub(super) fn essence(text: &str) -> String {
    let mut all = String::new();
    for part in text.split(['|', '(', ')', '[', ']']) {
        let mut own = String::new();
        for word in part.split_whitespace() {
            // A point or a minus sign counts within a number, and nowhere else.
            let mut chars = word.chars().peekable();
            while let Some(c) = chars.next() {
                let is_in_number =
                    ".-".contains(c) && chars.peek().is_some_and(char::is_ascii_digit);
                if c.is_alphanumeric() || "<>=≤≥≠%$€£+".contains(c) || is_in_number {
                    own.extend(c.to_lowercase());
                }
            }
        }
        if !PROGRESS.contains(&own.as_str()) {
            all += &own;
        }
    }
    all
}
