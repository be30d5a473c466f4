//! What can be typed at a place, told from the text before it.
//!
//! Text that is being typed seldom parses, so this looks at quotes and colons and not at the entity.

use super::naming::is_id_character;
use crate::model::Entity;
use crate::schema::SectionRole;
use crate::syntax::tag;
use crate::text::lines::{self, BLANK};

/// How far before the cursor a tag may start.
const TAG_BYTES: usize = 4096;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Expected<'a> {
    /// The name of an attribute in a tag.
    Attribute,
    /// A key of the front matter.
    Key,
    /// The value of a field, or one entry of it.
    Value(&'a str),
    /// The id in a `ref` tag.
    Id,
    /// An id in prose.
    Mention,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Typing<'a> {
    pub expected: Expected<'a>,
    /// What has been typed of it so far. It ends at the cursor.
    pub typed: &'a str,
    /// The tag that the cursor is in, by its name.
    pub tag: Option<&'a str>,
}

/// `entity` is the one around the cursor, if the text gives one.
pub(super) fn at<'a>(text: &'a str, at: usize, entity: Option<&'a Entity>) -> Option<Typing<'a>> {
    let before = &text[..at];
    if is_in_front_matter(before) {
        return in_front_matter(before);
    }
    if entity.is_some_and(|entity| entity.is_hidden(at)) {
        return None;
    }
    if let Some(inside) = open_tag(before) {
        return in_tag(inside);
    }
    let fields = entity.into_iter().flat_map(|entity| &entity.attributes);
    for field in fields.filter(|field| field.name == "status") {
        if field.value_span.start < at && at <= field.value_span.end {
            let typed = before.get(field.value_span.start..)?;
            return Some(Typing { expected: Expected::Value("status"), typed, tag: None });
        }
    }
    in_prose(before, entity)
}

/// What follows the `{%` of a tag that is not closed yet.
fn open_tag(before: &str) -> Option<&str> {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(TAG_BYTES))..];
    let inside = &near[tag::starts(near).last()? + 2..];
    let has_blank_line = lines::split(inside).skip(1).any(str::is_empty);
    (!inside.contains("%}") && !has_blank_line).then_some(inside)
}

fn in_tag(inside: &str) -> Option<Typing<'_>> {
    let (name, mut rest) = inside.trim_start().split_once(char::is_whitespace)?;
    let is_reference = matches!(name, "ref" | "xref");
    let typing = |expected, typed| Some(Typing { expected, typed, tag: Some(name) });
    while let Some(open) = rest.find(['"', '\'']) {
        let value = &rest[open + 1..];
        if let Some(close) = value.find(&rest[open..=open]) {
            rest = &value[close + 1..];
        } else if let Some(field) = rest[..open].strip_suffix('=').filter(|_| !is_reference) {
            return typing(Expected::Value(last_word(field)), last_entry(value));
        } else {
            return typing(Expected::Id, value).filter(|_| is_reference);
        }
    }
    let typed = last_word(rest);
    let follows_space = inside[..inside.len() - typed.len()].ends_with(char::is_whitespace);
    let is_name = follows_space && !typed.contains(['=', '/', '%']);
    typing(Expected::Attribute, typed).filter(|_| is_name && !is_reference)
}

fn is_in_front_matter(before: &str) -> bool {
    let above = &before[..lines::start(before, before.len())];
    let mut lines = lines::split(above.trim_start()).map(str::trim_end);
    lines.next() == Some("---") && lines.all(|line| line != "---")
}

fn in_front_matter(before: &str) -> Option<Typing<'_>> {
    let start = lines::start(before, before.len());
    let line = &before[start..];
    let typing = |expected, typed| Some(Typing { expected, typed, tag: None });
    if let Some(entry) = line.trim_start().strip_prefix("- ") {
        let is_key = |line: &&str| !line.starts_with([' ', '\t', '-']);
        let key = lines::split(&before[..start]).filter(is_key).last()?.split_once(':')?.0;
        return typing(Expected::Value(key), last_entry(entry));
    }
    match line.split_once(':') {
        _ if line.starts_with([' ', '\t', '-', '#']) => None,
        Some((key, value)) if value.starts_with(BLANK) => {
            typing(Expected::Value(key), last_entry(value))
        }
        Some(_) => None,
        None => typing(Expected::Key, line),
    }
}

/// Ordinary words get nothing, so that a list which opens by itself does not disturb writing.
fn in_prose<'a>(before: &'a str, entity: Option<&Entity>) -> Option<Typing<'a>> {
    let word = &before[before.trim_end_matches(is_id_character).len()..];
    let typed = word.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    let role = entity.and_then(|entity| entity.section_at(before.len().saturating_sub(1))?.role);
    let lead = before[lines::start(before, before.len())..before.len() - typed.len()].trim_start();
    let starts_dependency = matches!(role, Some(SectionRole::BlockedBy | SectionRole::Blocks))
        && matches!(lead, "- " | "* " | "+ ");
    let looks_like_an_id =
        typed.contains('-') || typed.len() > 1 && !typed.contains(|c: char| c.is_ascii_lowercase());
    let typing = Typing { expected: Expected::Mention, typed, tag: None };
    (starts_dependency || looks_like_an_id).then_some(typing)
}

fn last_word(text: &str) -> &str {
    text.rsplit(char::is_whitespace).next().unwrap_or_default()
}

fn last_entry(value: &str) -> &str {
    let entry = value.rsplit(',').next().unwrap_or_default();
    entry.trim_start_matches([' ', '\t', '[', '"', '\''])
}
