//! The ids in a line of prose, in a tag or not.

use super::line::{Line, is_among, words};
use crate::graph::{Graph, Target};
use crate::model::Entity;
use crate::schema::Schema;
use crate::text::Span;

/// An id in the text, in a tag or not.
pub(super) struct Mention {
    pub id: String,
    pub span: Span,
    pub is_tag: bool,
}

/// A quick test that spares most lines the search for phrases.
pub(super) fn may_hold_id(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr2_iter(b'-', b'%', bytes)
        .any(|at| bytes[at] == b'%' || bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
}

/// The name of a milestone or a plan, if a list item starts with one.
pub(super) fn name_at_start(graph: &Graph, line: &Line) -> Option<Mention> {
    let item = line.item()?.trim_start_matches(['*', '`']);
    let name = item.split_whitespace().next()?.trim_end_matches(['*', '`', ':', ',', '.']);
    let start = line.place_of(item);
    (start >= line.place_of(line.content()) && graph.lookup(name) != Target::Missing)
        .then(|| Mention { id: name.to_owned(), span: start..start + name.len(), is_tag: false })
}

/// The first of `mentions`, and those that follow it as in "A, B (why) and C".
pub(super) fn series(entity: &Entity, mentions: Vec<Mention>) -> Vec<Mention> {
    let mut series: Vec<Mention> = Vec::new();
    // What stands between the last of the series and here, outside parentheses.
    let (mut gap, mut depth) = (String::new(), 0usize);
    let mut at = mentions.first().map_or(0, |first| first.span.start);
    for mention in mentions {
        for c in entity.text(at..mention.span.start).chars() {
            match c {
                '(' => depth += 1,
                ')' => depth = depth.saturating_sub(1),
                _ if depth == 0 => gap.push(c),
                _ => {}
            }
        }
        at = mention.span.end;
        if depth > 0 {
            continue;
        }
        let is_joined = words(&gap).all(|word| is_among(word, &["and", "or", "plus", "ref"]));
        if !is_joined || gap.contains(['—', '–', '-', ':', '.']) {
            break;
        }
        gap.clear();
        series.push(mention);
    }
    series
}

/// The `ref` tags and the plain ids that start in `within`, in order.
pub(super) fn mentions(entity: &Entity, within: Span) -> Vec<Mention> {
    let first = entity.references.partition_point(|r| r.span.start < within.start);
    let mut tags = entity.references[first..].iter().peekable();
    let (mut found, mut at) = (Vec::new(), within.start);
    while at < within.end {
        let rest = entity.text(at..within.end);
        if let Some(tag) = tags.next_if(|tag| tag.span.start <= at) {
            if tag.span.start == at && rest.starts_with("{%") {
                found.push(Mention {
                    id: tag.target.clone(),
                    span: tag.span.clone(),
                    is_tag: true,
                });
                at = tag.span.end;
            }
            continue;
        }
        let word = rest.len() - rest.trim_start_matches(char::is_alphanumeric).len();
        let length = match plain_id(rest) {
            Some((id, length)) => {
                if !entity.is_hidden(at) {
                    found.push(Mention { id, span: at..at + length, is_tag: false });
                }
                length
            }
            None => word.max(rest.ceil_char_boundary(1)),
        };
        at += length;
    }
    found
}

/// The id that `text` starts with, and its length there. It may be typed as `work-1` or `WORK 1`.
fn plain_id(text: &str) -> Option<(String, usize)> {
    let after_prefix = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let typed = &text[..text.len() - after_prefix.len()];
    let digits = after_prefix.strip_prefix(['-', '‐', '‑', '–', ' ', '_'])?;
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() == digits.len() || rest.starts_with(char::is_alphanumeric) {
        return None;
    }
    // "work 2 days" holds no id.
    let is_spaced = after_prefix.starts_with(' ');
    let is_typed =
        |prefix: &&str| *prefix == typed || prefix.eq_ignore_ascii_case(typed) && !is_spaced;
    let prefix = Schema::built_in().prefixes().find(is_typed)?;
    Some((format!("{prefix}-{}", &digits[..digits.len() - rest.len()]), text.len() - rest.len()))
}
