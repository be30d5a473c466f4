//! Makes a CommonMark parser see a text as Markdoc does, without moving any byte.

use super::tag::{self, Form, Tag};
use crate::text::lines;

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
    for at in tag::starts(text).filter(|&at| lines::is_first(text, at)) {
        let tag = Tag::read(text, at);
        // An indented `{% ref … /%}` alone on its line is wrapped text.
        let wrapped = tag.form == Form::SelfClosing && text[..at].ends_with(lines::BLANK);
        if tag.fault.is_none() && !wrapped && lines::is_last(text, tag.span.end) {
            bytes[tag.span].fill(b'_');
        }
    }
    bytes
}
