//! Writes front matter.

use saphyr_parser::ScalarStyle;

use super::Plan;
use super::front_matter::{self, FrontMatter, Value};
use crate::Result;
use crate::edit::Splice;
use crate::format::{Format, markdoc};
use crate::model::{Attribute, Entity, vocabulary};
use crate::text::lines;

impl Format for Plan {
    fn set_attribute(
        &self,
        entity: &Entity,
        name: &str,
        value: Option<&str>,
    ) -> Result<Vec<Splice>> {
        let text = &entity.source.text;
        let splice = match (entity.attribute(name), value) {
            (Some(old), Some(value)) => Some(replace(text, old, value)),
            (None, Some(value)) => Some(append(entity, &format!("{name}: {}", scalar(value)))),
            (Some(old), None) => Some(Splice::delete(
                lines::start(text, old.span.start)..lines::next(text, old.span.end),
            )),
            (None, None) => None,
        };
        Ok(splice.into_iter().collect())
    }

    fn reference(&self, id: &str) -> String {
        markdoc::Markdoc.reference(id)
    }
}

/// Keeps the quotes, the comment and the form of a list where it can.
fn replace(text: &str, old: &Attribute, value: &str) -> Splice {
    let colon = front_matter::after_key(text, old.span.start).unwrap_or(old.span.start);
    let entries: Vec<_> = vocabulary::entries(value).collect();
    let was_list = matches!(front_matter::parse(&text[old.span.clone()]), Ok(Value::List(_)));
    let new = match &text[old.value_span.end..old.span.end] {
        "'" if !value.contains(needs_escape) => format!("'{}'", value.replace('\'', "''")),
        "'" | "\"" => quoted(value),
        _ if was_list && entries.join(", ") == value => {
            let entry = |entry: &&str| match entry.contains(['[', ']', '{', '}']) {
                true => quoted(entry),
                false => scalar(entry),
            };
            format!("[{}]", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        _ => scalar(value),
    };
    let written = lines::trim(text, colon..old.span.end);
    let gap = &text[colon..written.start];
    match gap.is_empty() || gap.contains(lines::BREAK) {
        true => Splice::replace(colon..old.span.end, format!(" {new}")),
        false => Splice::replace(written, new),
    }
}

fn append(entity: &Entity, entry: &str) -> Splice {
    let text = &entity.source.text;
    let Some(front) = FrontMatter::find(text) else {
        return Splice::insert(0, format!("---\n{entry}\n---\n"));
    };
    let first = entity.attributes.first().map(|first| first.span.start);
    let margin = first.map_or("", |at| &text[lines::start(text, at)..at]);
    Splice::insert(front.inside.end, format!("{margin}{entry}\n"))
}

/// `value` bare if every YAML reader takes it for that text, and otherwise quoted.
fn scalar(value: &str) -> String {
    let typed = ["true", "false", "yes", "no", "on", "off", "null", "inf", "infinity", "nan"];
    let is_bare = value.starts_with(char::is_alphanumeric)
        && !value.contains(needs_escape)
        && !is_number(value)
        && !typed.iter().any(|word| word.eq_ignore_ascii_case(value))
        && front_matter::parse(&format!("key: {value}"))
            == Ok(Value::Scalar(value.to_owned(), ScalarStyle::Plain));
    if is_bare { value.to_owned() } else { quoted(value) }
}

/// Such as `12`, `1.5` or `2e-3`. Parsing it as a float would add 13 KB to the wasm.
fn is_number(value: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (amount, power) = value.split_once(['e', 'E']).unwrap_or((value, "0"));
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let power = power.strip_prefix(['+', '-']).unwrap_or(power);
    !whole.is_empty() && !power.is_empty() && [whole, fraction, power].into_iter().all(is_digits)
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}')
}

fn quoted(value: &str) -> String {
    let mut quoted = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if needs_escape(c) => quoted.push_str(&format!("\\u{:04X}", u32::from(c))),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// The text of a new file.
pub(crate) fn new_file(attributes: &[(String, String)], body: &str) -> String {
    let entries: String =
        attributes.iter().map(|(name, value)| format!("{name}: {}\n", scalar(value))).collect();
    format!("---\n{entries}---\n\n{body}\n")
}
