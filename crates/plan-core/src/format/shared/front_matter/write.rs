//! Writes front matter.

use saphyr_parser::ScalarStyle;

use super::FrontMatter;
use super::yaml::{self, Entry, Mapping, Value};
use crate::model::Entity;
use crate::schema::value;
use crate::text::{Splice, lines};
use crate::{Error, ErrorCode, Result};

/// Sets a key, or removes it for `None`.
pub(in crate::format) fn set_field(
    entity: &Entity,
    name: &str,
    value: Option<&str>,
) -> Result<Vec<Splice>> {
    let text = &entity.source.text;
    let Some(front) = FrontMatter::find(text) else {
        let new = value.map(|value| format!("---\n{name}: {}\n---\n", scalar(value)));
        return Ok(Vec::from_iter(new.map(|new| Splice::insert(0, new))));
    };
    let mapping = front.mapping(text, &mut Vec::new());
    let start = entity.attribute(name).map(|old| old.span.start);
    let index = mapping.entries.iter().position(|entry| Some(entry.span.start) == start);
    let splice = match (index, value) {
        (Some(index), Some(value)) => replace(text, &mapping, &mapping.entries[index], value),
        (None, Some(value)) => append(text, &front, &mapping, name, value),
        (Some(index), None) => remove(text, &mapping, index),
        (None, None) => return Ok(Vec::new()),
    };
    // Lines that are no YAML can be edited one by one, but what stands between braces cannot.
    let has_braces = text[front.inside].trim_start().starts_with('{');
    if (has_braces || is_yaml(text)) && !is_yaml(&Splice::apply(text, vec![splice.clone()])) {
        let message =
            format!("{} was not changed: its front matter would not be YAML", entity.path());
        return Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint("edit the file by hand"));
    }
    Ok(vec![splice])
}

fn is_yaml(text: &str) -> bool {
    FrontMatter::find(text).is_some_and(|front| yaml::mapping(text, front.inside).is_ok())
}

/// Keeps the quotes, the comment and the form of a list where it can.
fn replace(text: &str, mapping: &Mapping, old: &Entry, value: &str) -> Splice {
    let entries: Vec<_> = value::entries(value).collect();
    let new = match old.value {
        Value::Scalar(_, ScalarStyle::SingleQuoted) => single_quoted(value),
        Value::Scalar(_, ScalarStyle::DoubleQuoted) => quoted(value),
        Value::List(_) if entries.join(", ") == value => {
            let entries = entries.iter().map(|entry| in_brackets(text, mapping, entry));
            format!("[{}]", Vec::from_iter(entries).join(", "))
        }
        _ if mapping.braces.is_some() => in_brackets(text, mapping, value),
        _ => scalar(value),
    };
    let gap = &text[old.colon..old.written.start];
    let is_tight_json = mapping.braces.is_some() && new.starts_with(['"', '[']);
    if gap.is_empty() && !is_tight_json || gap.contains(lines::BREAK) {
        Splice::replace(old.colon..old.span.end, format!(" {new}"))
    } else {
        Splice::replace(old.written.clone(), new)
    }
}

fn append(text: &str, front: &FrontMatter, mapping: &Mapping, name: &str, value: &str) -> Splice {
    let margin = |entry: &Entry| {
        let before = &text[lines::start(text, entry.span.start)..entry.span.start];
        &before[..before.len() - before.trim_start().len()]
    };
    let Some(braces) = &mapping.braces else {
        let margin = mapping.entries.first().map_or("", margin);
        return Splice::insert(front.inside.end, format!("{margin}{name}: {}\n", scalar(value)));
    };
    let entry =
        format!("{}: {}", in_brackets(text, mapping, name), in_brackets(text, mapping, value));
    match mapping.entries.last() {
        Some(last) if lines::is_first(text, last.span.start) => {
            Splice::insert(last.span.end, format!(",\n{}{entry}", margin(last)))
        }
        Some(last) => Splice::insert(last.span.end, format!(", {entry}")),
        None => Splice::insert(braces.start + 1, entry),
    }
}

fn remove(text: &str, mapping: &Mapping, index: usize) -> Splice {
    let old = mapping.entries[index].span.clone();
    if mapping.braces.is_none() {
        return Splice::delete(lines::start(text, old.start)..lines::next(text, old.end));
    }
    // The entry takes one comma with it: the one after it, or else the one before.
    if let Some(rest) = text[old.end..].trim_start().strip_prefix(',') {
        return Splice::delete(old.start..text.len() - rest.trim_start().len());
    }
    let before = text[..old.start].trim_end().strip_suffix(',');
    Splice::delete(before.map_or(old.start, str::len)..old.end)
}

/// `value` as it can stand between brackets or braces. Front matter that is JSON stays JSON.
fn in_brackets(text: &str, mapping: &Mapping, value: &str) -> String {
    let is_json = mapping.braces.is_some()
        && mapping.entries.iter().all(|entry| text[entry.span.clone()].starts_with('"'));
    if is_json || value.contains([',', '[', ']', '{', '}']) { quoted(value) } else { scalar(value) }
}

/// `value` bare if every YAML reader takes it for that text, and otherwise quoted.
pub(in crate::format) fn scalar(value: &str) -> String {
    let typed =
        ["true", "false", "yes", "no", "on", "off", "y", "n", "null", "inf", "infinity", "nan"];
    let is_bare = value.starts_with(char::is_alphanumeric)
        && !value.contains(needs_escape)
        && !is_number(value)
        && !typed.iter().any(|word| word.eq_ignore_ascii_case(value))
        && reads_back_bare(value);
    if is_bare { value.to_owned() } else { quoted(value) }
}

fn reads_back_bare(value: &str) -> bool {
    let line = format!("key: {value}");
    let bare = Value::Scalar(value.to_owned(), ScalarStyle::Plain);
    yaml::mapping(&line, 0..line.len())
        .is_ok_and(|mapping| mapping.entries.first().is_some_and(|entry| entry.value == bare))
}

/// Such as `12`, `1.5`, `2e-3`, `0x1F` or `0o17`, and YAML 1.1's `0b1`, `1_000` and `12:30`.
fn is_number(value: &str) -> bool {
    if let Some(digits) = ["0x", "0o", "0b"].iter().find_map(|radix| value.strip_prefix(radix)) {
        return digits.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'_');
    }
    let is_digits = |text: &str| text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'_' | b':'));
    let (amount, power) = value.split_once(['e', 'E']).unwrap_or((value, "0"));
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let power = power.strip_prefix(['+', '-']).unwrap_or(power);
    !whole.is_empty() && !power.is_empty() && [whole, fraction, power].into_iter().all(is_digits)
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// `value` in single quotes, or in double ones if it needs an escape.
pub(in crate::format) fn single_quoted(value: &str) -> String {
    if value.contains(needs_escape) {
        quoted(value)
    } else {
        format!("'{}'", value.replace('\'', "''"))
    }
}

pub(in crate::format) fn quoted(value: &str) -> String {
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
