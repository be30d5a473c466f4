//! A plan's title.

use super::PREFIX;
use crate::format::markdoc;
use crate::limits;
use crate::model::Entity;
use crate::schema::Schema;
use crate::syntax::Outline;
use crate::syntax::inline::heading_text;
use crate::syntax::tag::without_annotation;
use crate::text::Span;
use crate::text::words::{clip, squeeze};

/// What titles have around them that only says that the file is a plan.
const PREFIXES: [&str; 3] = [PREFIX, "Implementation Plan:", "ExecPlan:"];
const SUFFIXES: [&str; 4] = [" Implementation Plan", " - Plan", " — Plan", " ExecPlan"];

/// The first heading and the title in it, if that heading makes the file a plan in any folder.
pub(super) fn declared(text: &str, outline: &Outline, schema: &Schema) -> Option<(Span, String)> {
    let heading = outline.headings.first().filter(|h| h.level == 1 && !h.nested)?;
    let written = &text[heading.span.clone()];
    // This spares most files the reading of their title. The colon could be written as `&#58;`.
    memchr::memchr2(b':', b'&', written.as_bytes())?;
    let words = heading_text(without_annotation(written));
    let title = without_prefix(&words, PREFIX)?;
    // A spec may well be titled "Plan: …".
    let above = outline.tags(&text[..heading.span.start]);
    if above.iter().any(|tag| markdoc::entity_type(tag, schema).is_some()) {
        return None;
    }
    Some((heading.span.clone(), title.trim().to_owned()))
}

/// Titles any other plan by its front matter, or else by the top heading that it has already.
pub(super) fn settle(entity: &mut Entity) {
    // Cursor calls a plan "Plan" until it has a name.
    let gives_title = |key: &&str| entity.get(key).is_some_and(|title| title != "Plan");
    if let Some(key) = ["title", "name"].into_iter().find(gives_title) {
        entity.title = entity.get(key).map(squeeze);
        entity.title_span = entity.span_of(key);
    }
    let longest = limits::TITLE_BYTES - '…'.len_utf8();
    entity.title = entity.title.as_deref().map(|title| clip(subject(title).to_owned(), longest));
}

fn subject(title: &str) -> &str {
    let without_suffix = |suffix: &str| {
        let (start, end) = title.split_at_checked(title.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then(|| start.trim_end_matches([' ', '-', '—', '–', ':']))
    };
    let subject = PREFIXES.into_iter().find_map(|prefix| without_prefix(title, prefix));
    let subject = subject.or_else(|| SUFFIXES.into_iter().find_map(without_suffix));
    subject.map(str::trim).filter(|subject| !subject.is_empty()).unwrap_or(title)
}

fn without_prefix<'a>(title: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = title.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
