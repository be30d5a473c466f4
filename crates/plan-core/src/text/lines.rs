//! Lines, whichever of LF, CRLF and CR ends them.

use super::Span;

pub(crate) const BLANK: [char; 2] = [' ', '\t'];
pub(crate) const BREAK: [char; 2] = ['\n', '\r'];

const TAB_WIDTH: usize = 4;

/// How many columns the margin of a line takes.
pub(crate) fn width(margin: &str) -> usize {
    margin.chars().map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
}

/// Where the line that holds `at` starts.
pub(crate) fn start(text: &str, at: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..at]).map_or(0, |found| found + 1)
}

/// Where the line that holds `at` ends, before its line ending.
pub(crate) fn end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |found| at + found)
}

/// Where the line after the one that holds `at` starts.
pub(crate) fn next(text: &str, at: usize) -> usize {
    past_ending(text, end(text, at))
}

fn past_ending(text: &str, end: usize) -> usize {
    text.len().min(end + if text[end..].starts_with("\r\n") { 2 } else { 1 })
}

/// The lines of `within`, without their endings.
pub(crate) fn spans(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let text = &text[..within.end];
    let mut at = within.start;
    std::iter::from_fn(move || {
        let line = (at < text.len()).then(|| at..end(text, at))?;
        at = past_ending(text, line.end);
        Some(line)
    })
}

/// The lines of `text`, without their endings.
pub(crate) fn split(text: &str) -> impl Iterator<Item = &str> {
    spans(text, 0..text.len()).map(|line| &text[line])
}

/// `text` with `\n` for each of its line endings, as a splice takes it.
pub(crate) fn normalise(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether only blanks stand before `at` on its line.
pub(crate) fn is_first(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches(BLANK).chars().next_back().is_none_or(|c| BREAK.contains(&c))
}

/// Whether only blanks stand after `at` on its line.
pub(crate) fn is_last(text: &str, at: usize) -> bool {
    text[at..].trim_start_matches(BLANK).chars().next().is_none_or(|c| BREAK.contains(&c))
}

/// The line ending that new text at `at` should use to match its neighbours.
pub(crate) fn ending_near(text: &str, at: usize) -> &'static str {
    let after = &text[end(text, at)..];
    let before = &text[..start(text, at)];
    match after.as_bytes() {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        [] if before.ends_with("\r\n") => "\r\n",
        [] if before.ends_with('\r') => "\r",
        _ => "\n",
    }
}

/// `span` without the white space at either end.
pub(crate) fn trim(text: &str, span: Span) -> Span {
    let kept = text[span.clone()].trim_end();
    let end = span.start + kept.len();
    end - kept.trim_start().len()..end
}

/// The text of `span`, which starts somewhere in a list item, with its later lines moved to the margin.
pub(crate) fn dedent(text: &str, span: Span) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches(BLANK).len();
    let later = split(&text[span.clone()]).skip(1).filter(|line| !line.trim().is_empty());
    let margin = later.map(indent).min().unwrap_or(0);
    let moved: Vec<_> = split(&text[span]).map(|line| &line[indent(line).min(margin)..]).collect();
    moved.join("\n")
}

/// A wrapped paragraph on one line. Text with more blocks than that stays as it is.
pub(crate) fn unwrap(text: &str) -> String {
    let starts_block = |line: &str| {
        let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
        line.is_empty()
            || ["- ", "* ", "+ ", "> ", "|", "```", "~~~"].iter().any(|sign| line.starts_with(sign))
            || after_number.len() < line.len() && after_number.starts_with(". ")
    };
    let lines: Vec<_> = split(text).map(str::trim).collect();
    if lines.iter().copied().any(starts_block) { text.to_owned() } else { lines.join(" ") }
}
