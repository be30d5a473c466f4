//! Code fences inside a fence of the same length.
//!
//! Agents quote whole Markdown files that way. To CommonMark the first inner fence ends the outer
//! one, and from there on prose is code and code is prose.

use std::borrow::Cow;

use super::numbered::Numbered;
use super::spelling::Unit;
use crate::text::{Span, covers, lines};

/// How many fences may turn out never to close. Each costs one more look at the rest of the text.
const RETRIES: usize = 4;

/// A line that opens or closes a fence.
struct Marker<'a> {
    at: usize,
    column: usize,
    signs: &'a str,
    language: &'a str,
    /// Whether it stands after a blank line or a colon, and right above more text.
    introduces: bool,
    has_text_below: bool,
    /// Whether a step or a task starts between the marker before it and itself.
    follows_step: bool,
}

/// `text` with the same length, in which no fence that nests in another is a fence.
///
/// Where the fences do not pair up that way, they are left as they are. Those in `hidden` do not count.
pub(in crate::format) fn unnest<'a>(text: &'a str, hidden: &[Span]) -> Cow<'a, str> {
    let markers = markers(text, hidden);
    let mut repaired = Cow::Borrowed(text);
    let mut retries = RETRIES;
    let mut rest = &markers[..];
    while let [outer, after @ ..] = rest {
        let length = match nested_length(outer, after) {
            Some(length) => {
                for inner in after[..length].iter().filter(|inner| could_close(outer, inner)) {
                    repaired.to_mut().replace_range(inner.at..=inner.at, "'");
                }
                length
            }
            None => {
                let closes = |next: &Marker| could_close(outer, next) && next.language.is_empty();
                let Some(length) = after.iter().position(closes).filter(|_| retries > 0) else {
                    break;
                };
                retries -= 1;
                length
            }
        };
        rest = &after[length + 1..];
    }
    repaired
}

fn could_close(outer: &Marker, next: &Marker) -> bool {
    next.signs.starts_with(outer.signs) && next.column < outer.column + 4
}

/// How many of the markers after `outer` stand inside it, if it closes at all.
fn nested_length(outer: &Marker, after: &[Marker]) -> Option<usize> {
    let quotes_markdown = matches!(outer.language, "markdown" | "md" | "mdx");
    let quotes_plan = after.first()?.follows_step;
    let mut depth = 0;
    let mut last_closing = None;
    for (index, next) in after.iter().enumerate() {
        // The writer took the end of an inner fence for that of both, and went on with the plan.
        let can_open = !next.language.is_empty() || next.has_text_below;
        if next.follows_step && can_open && depth == 0 && !quotes_plan && last_closing.is_some() {
            return last_closing;
        }
        if !could_close(outer, next) {
            continue;
        }
        if !next.language.is_empty() || quotes_markdown && depth == 0 && next.introduces {
            depth += 1;
        } else if depth == 0 {
            return Some(index);
        } else {
            depth -= 1;
            last_closing = Some(index);
        }
    }
    None
}

fn markers<'a>(text: &'a str, hidden: &[Span]) -> Vec<Marker<'a>> {
    let mut found = Vec::new();
    let mut above = "";
    let mut last_words = "";
    let mut follows_step = false;
    for line in lines::spans(text, 0..text.len()) {
        let written = &text[line.clone()];
        // A fence may open on the line of a bullet.
        let start =
            written.trim_start_matches(|c: char| " \t-*+.".contains(c) || c.is_ascii_digit());
        let sign = if start.starts_with('~') { '~' } else { '`' };
        let language = start.trim_start_matches(sign);
        let signs = &start[..start.len() - language.len()];
        let at = line.end - start.len();
        let is_fence = signs.len() >= 3 && !language.contains('`');
        let can_stand_here = !language.trim().is_empty() || lines::is_first(text, at);
        if is_fence && can_stand_here && !covers(hidden, at) {
            let has_text_below = !lines::is_last(text, lines::next(text, line.end));
            found.push(Marker {
                at,
                column: at - line.start,
                signs,
                language: language.trim(),
                introduces: has_text_below && (above.is_empty() || above.ends_with(':')),
                has_text_below,
                follows_step,
            });
            follows_step = false;
        } else if !follows_step {
            follows_step = starts_step(text, line, last_words == "---");
        }
        if !written.trim().is_empty() {
            last_words = written.trim_end();
        }
        above = written.trim_end().trim_end_matches('*');
    }
    found
}

/// Whether `line` is a bold step, the heading of a task, or any numbered heading under a rule.
fn starts_step(text: &str, line: Span, follows_rule: bool) -> bool {
    let written = &text[line.clone()];
    let is_heading = written.starts_with("##");
    let rest = written.trim_start_matches('#').trim_start_matches("- ");
    let is_bold = ["**", "[ ] **", "[x] **"].iter().any(|start| rest.starts_with(start));
    if !is_heading && !is_bold {
        return false;
    }
    Numbered::read(text, line.end - rest.len()..line.end).is_some_and(|title| match title.unit {
        Unit::Task | Unit::Whole => true,
        Unit::Step => is_bold || follows_rule,
        Unit::Phase | Unit::Bare => is_heading && follows_rule,
    })
}
