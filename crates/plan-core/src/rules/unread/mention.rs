//! The ids in a line of prose, in a tag or not.

use super::line::Line;
use crate::graph::{Graph, Target};
use crate::model::Entity;
use crate::schema::Schema;
use crate::text::Span;

/// An id in the text, in a tag or not.
pub(super) struct Mention {
    pub id: String,
    pub span: Span,
}

/// The name of a milestone or a plan, if a list item starts with one.
pub(super) fn name_at_start(graph: &Graph, line: &Line) -> Option<Mention> {
    let item = line.item()?.trim_start_matches(['*', '`']);
    let name = item.split_whitespace().next()?.trim_end_matches(['*', '`', ':', ',', '.']);
    let start = line.place_of(item);
    (graph.lookup(name) != Target::Missing)
        .then(|| Mention { id: name.to_owned(), span: start..start + name.len() })
}

/// The `ref` tags and the plain ids of a line, in order. A second id inside a tag is a plain one.
pub(super) fn mentions(schema: &Schema, entity: &Entity, line: &Line) -> Vec<Mention> {
    let first = entity.references.partition_point(|r| r.span.start < line.span.start);
    let references = entity.references[first..].iter().take_while(|r| r.span.start < line.span.end);
    let tags = references.filter(|r| entity.text(r.span.clone()).starts_with("{%"));
    let mut found: Vec<_> =
        tags.map(|tag| Mention { id: tag.target.clone(), span: tag.span.clone() }).collect();

    let mut at = 0;
    while let Some(skipped) = line.text.as_bytes()[at..].iter().position(u8::is_ascii_digit) {
        let start = at + skipped;
        at = start + line.text[start..].bytes().take_while(u8::is_ascii_digit).count();
        if let Some((id, id_start)) = plain_id(schema, line.text, start..at)
            && !entity.is_hidden(line.span.start + id_start)
        {
            found.push(Mention { id, span: line.span.start + id_start..line.span.start + at });
        }
    }
    found.sort_by_cached_key(|mention| mention.span.start);
    found.dedup_by(|inner, tag| inner.id == tag.id && tag.span.contains(&inner.span.start));
    found
}

/// The id that ends with these digits, and where it starts. It may be typed as `work-1` or `WORK 1`.
fn plain_id(schema: &Schema, text: &str, digits: Span) -> Option<(String, usize)> {
    let before = text[..digits.start].strip_suffix(['-', '‐', '‑', '–', ' ', '_'])?;
    if text[digits.end..].starts_with(char::is_alphanumeric) {
        return None;
    }
    // "work 2 days" holds no id.
    let is_spaced = text[..digits.start].ends_with(' ');
    schema.prefixes().find_map(|prefix| {
        let (rest, typed) = before.split_at_checked(before.len().checked_sub(prefix.len())?)?;
        let is_prefix = typed == prefix || !is_spaced && typed.eq_ignore_ascii_case(prefix);
        (is_prefix && !rest.ends_with(char::is_alphanumeric))
            .then(|| (format!("{prefix}-{}", &text[digits.clone()]), rest.len()))
    })
}
