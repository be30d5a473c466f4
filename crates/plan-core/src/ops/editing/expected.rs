//! What can be typed at a place, told from the text around it.
//!
//! Text that is being typed seldom parses, so this looks at quotes and colons and not at the entity.

use super::naming::is_id_character;
use crate::model::Entity;
use crate::schema::{Relation, SectionRole};
use crate::syntax::tag;
use crate::text::Span;
use crate::text::lines::{self, BLANK};

/// How far before the cursor a tag may start.
const TAG_BYTES: usize = 4096;

const QUOTES: [char; 2] = ['"', '\''];

/// The words after which a listed task names others, and what it says of those.
const LEADS: [(&str, Relation); 4] = [
    ("requirements:", Relation::Covers),
    ("depends", Relation::BlockedBy),
    ("dependencies:", Relation::BlockedBy),
    ("blocked by", Relation::BlockedBy),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Expected<'a> {
    /// The name of an attribute in this tag.
    Attribute { tag: &'a str },
    /// The value of a field in this tag, or one entry of it.
    AttributeValue { tag: &'a str, field: &'a str },
    /// A key of the front matter.
    Key,
    /// The value of a field anywhere else, or one entry of it.
    Value { field: &'a str, stands: Stands },
    /// The id in a `ref` tag.
    Id(Relation),
    /// An id in prose.
    Mention(Relation),
    /// An id in a code span.
    Code,
    /// A task or a requirement that a listed task names.
    Neighbour(Relation),
}

/// How a value stands in front matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stands {
    /// Right after its key.
    Alone,
    InList,
    /// In quotes, or outside front matter, where it needs none.
    AsItIs,
}

#[derive(Debug)]
pub(super) struct Typing<'a> {
    pub expected: Expected<'a>,
    /// What has been typed of it so far. It ends at the cursor.
    pub typed: &'a str,
    /// The rest of it, after the cursor.
    pub rest: &'a str,
    /// What must follow it and is not there, such as a closing quote.
    pub closing: String,
}

impl<'a> Typing<'a> {
    fn new(expected: Expected<'a>, typed: &'a str, rest: &'a str) -> Self {
        Self { expected, typed, rest, closing: String::new() }
    }
}

/// `entity` is the one around the cursor, if the text gives one.
pub(super) fn at<'a>(text: &'a str, at: usize, entity: Option<&'a Entity>) -> Option<Typing<'a>> {
    let (before, after) = (&text[..at], &text[at..lines::end(text, at)]);
    if is_in_front_matter(before) {
        return in_front_matter(before, after);
    }
    if entity.is_some_and(|entity| entity.is_hidden(at)) {
        return None;
    }
    let role = entity.and_then(|entity| entity.section_at(at.saturating_sub(1))?.role);
    let is_dependency = matches!(role, Some(SectionRole::BlockedBy | SectionRole::Blocks));
    let relation = if is_dependency { Relation::BlockedBy } else { Relation::Mention };
    if let Some(inside) = open_tag(before) {
        return in_tag(inside, after, relation);
    }
    let status = entity.and_then(|entity| entity.attribute("status"));
    let is_around = |value: &&Span| value.start < at && at <= value.end;
    if let Some(value) = status.map(|status| &status.value_span).filter(is_around) {
        let expected = Expected::Value { field: "status", stands: Stands::AsItIs };
        return Some(Typing::new(expected, before.get(value.start..)?, word_at(after)));
    }
    in_prose(&before[lines::start(before, at)..], after, relation, entity)
}

/// What follows the `{%` of a tag that is not closed yet.
fn open_tag(before: &str) -> Option<&str> {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(TAG_BYTES))..];
    let inside = &near[tag::starts(near).last()? + 2..];
    let has_blank_line = lines::split(inside).skip(1).any(str::is_empty);
    (!inside.contains("%}") && !has_blank_line).then_some(inside)
}

fn in_tag<'a>(inside: &'a str, after: &'a str, relation: Relation) -> Option<Typing<'a>> {
    let (tag, mut rest) = inside.trim_start().split_once(char::is_whitespace)?;
    let is_reference = matches!(tag, "ref" | "xref");
    let mut field = "";
    while let Some(open) = rest.find(QUOTES) {
        // The entries of an array all belong to the name before it.
        if let Some((name, _)) = rest[..open].rsplit_once('=') {
            field = last_word(name);
        }
        let (quote, value) = rest[open..].split_at(1);
        let Some(close) = value.find(quote) else {
            let mut typing = if is_reference {
                Typing::new(Expected::Id(relation), value, word_at(after))
            } else {
                Typing::new(
                    Expected::AttributeValue { tag, field },
                    last_entry(value),
                    word_at(after),
                )
            };
            typing.closing = closing(quote, &after[typing.rest.len()..], is_reference);
            return Some(typing);
        };
        rest = &value[close + 1..];
    }
    let typed = last_word(rest);
    let follows_space = inside[..inside.len() - typed.len()].ends_with(char::is_whitespace);
    let is_name = follows_space && !typed.contains(['=', '/', '%']) && !is_reference;
    is_name.then(|| Typing::new(Expected::Attribute { tag }, typed, ""))
}

/// What a value in quotes lacks, if `after` follows it. An editor may have added the tag's last brace.
fn closing(quote: &str, after: &str, is_reference: bool) -> String {
    let own_tag = after.split("{%").next().unwrap_or_default();
    match own_tag.matches(quote).count() % 2 {
        1 => String::new(),
        _ if !is_reference || own_tag.contains("%}") => quote.to_owned(),
        _ if after.starts_with('}') => format!("{quote} /%"),
        _ => format!("{quote} /%}}"),
    }
}

fn is_in_front_matter(before: &str) -> bool {
    let above = &before[..lines::start(before, before.len())];
    let mut lines = lines::split(above.trim_start()).map(str::trim_end);
    lines.next() == Some("---") && lines.all(|line| line != "---")
}

fn in_front_matter<'a>(before: &'a str, after: &'a str) -> Option<Typing<'a>> {
    let (above, line) = before.split_at(lines::start(before, before.len()));
    let (field, value, mut stands) =
        match (line.trim_start().strip_prefix("- "), line.split_once(':')) {
            (Some(entry), _) => {
                let is_key = |line: &&str| !line.starts_with([' ', '\t', '-']);
                (
                    lines::split(above).filter(is_key).last()?.split_once(':')?.0,
                    entry,
                    Stands::InList,
                )
            }
            _ if line.starts_with([' ', '\t', '-', '#']) => return None,
            (_, Some((key, value))) if value.starts_with(BLANK) => {
                (key, value, if value.contains('[') { Stands::InList } else { Stands::Alone })
            }
            (_, None) if after.trim().is_empty() => {
                return Some(Typing::new(Expected::Key, line, ""));
            }
            _ => return None,
        };
    let typed = last_entry(value);
    if value[..value.len() - typed.len()].ends_with(QUOTES) {
        stands = Stands::AsItIs;
    }
    // A value may have several words.
    let rest = after.split([',', ']', '"', '\'', '#']).next().unwrap_or_default().trim_end();
    Some(Typing::new(Expected::Value { field, stands }, typed, rest))
}

/// Ordinary words get nothing, so that a list which opens by itself does not disturb writing.
fn in_prose<'a>(
    line: &'a str,
    after: &'a str,
    relation: Relation,
    entity: Option<&Entity>,
) -> Option<Typing<'a>> {
    let word = &line[line.trim_end_matches(is_id_character).len()..];
    let typed = word.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    let lead = &line[..line.len() - typed.len()];
    let rest = if typed.is_empty() { "" } else { word_at(after) };
    if entity.is_some_and(Entity::is_part_of_file)
        && let Some(relation) = list_of_names(lead)
    {
        return Some(Typing::new(Expected::Neighbour(relation), typed, rest));
    }
    let starts_dependency =
        relation == Relation::BlockedBy && matches!(lead.trim_start(), "- " | "* " | "+ ");
    let looks_like_an_id =
        typed.contains('-') || typed.len() > 1 && !typed.contains(|c: char| c.is_ascii_lowercase());
    let is_code = lead.matches('`').count() % 2 == 1;
    let expected = if is_code { Expected::Code } else { Expected::Mention(relation) };
    (starts_dependency || looks_like_an_id).then(|| Typing::new(expected, typed, rest))
}

/// What the names mean that `lead` has begun to list, as in `depends on T001, `.
fn list_of_names(lead: &str) -> Option<Relation> {
    let lead = lead.to_ascii_lowercase();
    let is_filler =
        |word: &str| matches!(word, "" | "on" | "and") || word.contains(char::is_numeric);
    let opens_list = |(words, _): &(&str, Relation)| {
        let listed = lead.rsplit_once(words).map(|(_, listed)| listed);
        listed.is_some_and(|it| it.ends_with(' ') && it.split([' ', ',', ':', '*']).all(is_filler))
    };
    LEADS.into_iter().find(opens_list).map(|(_, relation)| relation)
}

/// The rest of an id that the cursor stands in.
fn word_at(after: &str) -> &str {
    let word = &after[..after.len() - after.trim_start_matches(is_id_character).len()];
    word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric())
}

fn last_word(text: &str) -> &str {
    text.rsplit(char::is_whitespace).next().unwrap_or_default()
}

fn last_entry(value: &str) -> &str {
    let entry = value.rsplit(',').next().unwrap_or_default();
    entry.trim_start_matches([' ', '\t', '[', '"', '\''])
}
