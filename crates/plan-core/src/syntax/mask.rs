//! Makes a CommonMark parser see a text as Markdoc does, without moving any byte.

use super::tag::{self, Form, Tag};
use crate::limits;
use crate::text::{Span, lines};

pub(super) const NO_BREAK_SPACE: &str = "\u{A0}";

/// A copy of `text`, of the same length, in which block tags are rules and nothing opens HTML.
pub(super) fn mask(text: &str) -> Vec<u8> {
    let source = text.as_bytes();
    let mut bytes = source.to_vec();
    let last_comment_end = memchr::memmem::find_iter(source, b"-->").last();
    for at in memchr::memchr2_iter(b'<', b'\r', source) {
        if source[at] == b'\r' {
            if source.get(at + 1) != Some(&b'\n') {
                bytes[at] = b'\n';
            }
            continue;
        }
        let comment =
            text[at..].starts_with("<!--") && last_comment_end.is_some_and(|end| at < end);
        let link_target = text[..at].ends_with("](");
        if !comment && !link_target {
            bytes[at] = b'?';
        }
    }
    // Some keyboards give a no-break space after `#`, and text copied from a page is full of them.
    for at in memchr::memmem::find_iter(source, NO_BREAK_SPACE) {
        let marker =
            text[..at].trim_end_matches(|c: char| c.is_ascii_digit() || "#-*+.)".contains(c));
        if marker.len() < at && lines::is_first(text, marker.len()) {
            bytes[at..at + NO_BREAK_SPACE.len()].fill(b' ');
        }
    }
    for line in lines::spans(text, 0..text.len()).filter(|line| line.len() > limits::NESTING) {
        if let Some(at) = surplus_marker(&bytes[line.clone()]) {
            bytes[line.start + at] = b'?';
        }
    }
    for at in tag::starts(text).filter(|&at| lines::is_first(text, at)) {
        if let Some(span) = block_tag(text, at) {
            bytes[span].fill(b'_');
        }
    }
    bytes
}

/// The tag at `at`, which is first on its line, if it is a block of its own.
pub(super) fn block_tag(text: &str, at: usize) -> Option<Span> {
    let tag = Tag::read(text, at);
    // An indented `{% ref … /%}` alone on its line is wrapped text.
    let wrapped = tag.form == Form::SelfClosing && text[..at].ends_with(lines::BLANK);
    (tag.fault.is_none() && !wrapped && lines::is_last(text, tag.span.end)).then_some(tag.span)
}

/// The first list or quote marker of a line that is beyond what it takes to pass the limit on nesting.
///
/// The parser reads the whole text before it tells us any depth, in time that is depth times lines.
/// Whether the line is code is not known yet, so it cannot be refused here, only be made less deep.
fn surplus_marker(line: &[u8]) -> Option<usize> {
    const LAST_COLUMN: usize = 8 * limits::NESTING;
    let is_blank = |byte: &u8| matches!(byte, b' ' | b'\t');
    let is_rule = |sign: u8| line.iter().all(|byte| *byte == sign || is_blank(byte));
    let mut markers = 0;
    let mut column = 0;
    for (at, &byte) in line.iter().enumerate() {
        column += if byte == b'\t' { 4 } else { 1 };
        match byte {
            b' ' | b'\t' | b'0'..=b'9' => continue,
            b'>' => markers += 1,
            b'-' | b'*' | b'+' | b'.' | b')' if line.get(at + 1).is_none_or(is_blank) => {
                markers += 1
            }
            _ => return None,
        }
        if markers > limits::NESTING + 1 || column > LAST_COLUMN {
            return (!is_rule(b'-') && !is_rule(b'*')).then_some(at);
        }
    }
    None
}
