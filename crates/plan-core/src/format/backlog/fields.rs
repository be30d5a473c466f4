//! Writes front matter as Backlog.md does: lists as lists, dates in quotes, and keys in its order.

use saphyr_parser::ScalarStyle;

use super::Folder;
use crate::format::shared::front_matter::yaml::{Entry, Value};
use crate::format::shared::front_matter::{self, FrontMatter};
use crate::model::Entity;
use crate::schema::{EntityType, FieldKind, TypeSchema, value};
use crate::text::date::{is_date, is_moment};
use crate::text::{Splice, lines};
use crate::{Error, ErrorCode, Result};

/// The lists that every task has, even if they are empty.
pub(super) const CONSTANT_LISTS: [&str; 3] = ["assignee", "labels", "dependencies"];

/// Sets a key, or removes it for `None`.
pub(super) fn set(entity: &Entity, name: &str, value: Option<&str>) -> Result<Vec<Splice>> {
    check_storable(entity, name, value)?;
    write(entity, name, value)
}

pub(super) fn set_title(entity: &Entity, title: &str) -> Result<Vec<Splice>> {
    write(entity, "title", Some(title))
}

fn write(entity: &Entity, name: &str, value: Option<&str>) -> Result<Vec<Splice>> {
    let text = &entity.source.text;
    let mapping = FrontMatter::find(text).map(|front| front.mapping(text, &mut Vec::new()));
    let Some(mapping) = mapping.filter(|mapping| mapping.braces.is_none()) else {
        let message = format!("{} was not changed: its front matter is in braces", entity.path());
        return Err(
            Error::new(ErrorCode::UnsafeEdit, message).with_hint("write it as `key: value` lines")
        );
    };
    let start = entity.attribute(name).map(|old| old.span.start);
    let old = mapping.entries.iter().find(|entry| Some(entry.span.start) == start);
    if old.is_some_and(|old| is_list_with_comment(text, old)) {
        let message = format!(
            "{} was not changed: a comment among its `{name}` would be lost",
            entity.path()
        );
        return Err(Error::new(ErrorCode::UnsafeEdit, message)
            .with_hint("move the comment into the description, or edit the file by hand"));
    }
    Ok(match (old, value) {
        (Some(old), Some(value)) => vec![replace(entity, old, name, value)],
        (Some(old), None) if CONSTANT_LISTS.contains(&name) => vec![replace(entity, old, name, "")],
        (None, Some(value)) => vec![insert(entity, name, value)],
        (_, None) => front_matter::set_field(entity, name, None)?,
    })
}

/// A list of several lines is written afresh, so a comment could not stay with its entry.
fn is_list_with_comment(text: &str, entry: &Entry) -> bool {
    let Value::List(items) = &entry.value else { return false };
    let written = &text[entry.colon..lines::end(text, entry.span.end)];
    written.contains(lines::BREAK)
        && written.matches('#').count() > items.concat().matches('#').count()
}

fn check_storable(entity: &Entity, name: &str, value: Option<&str>) -> Result<()> {
    let id = &entity.id;
    match name {
        "status" => check_status(entity, value),
        "title" => Err(Error::invalid("`title` cannot be set as an attribute")
            .with_hint("use `edit`, which has `title`")),
        _ if value.is_some() && entity.schema.field(name).is_none() => {
            Err(Error::invalid(format!("`{name}` is not a field that can be stored in {id}"))
                .with_hint("Backlog.md drops the keys that it does not know; put it in a note"))
        }
        _ => value.map_or(Ok(()), |value| check_value(&entity.schema, name, value)),
    }
}

fn check_status(entity: &Entity, status: Option<&str>) -> Result<()> {
    let id = &entity.id;
    if entity.kind == EntityType::Milestone {
        return Err(milestone_status());
    }
    if let Some(folder) = Folder::of(entity).filter(|folder| folder.stage().is_some()) {
        let hint = match folder {
            Folder::Drafts => "make it a task with `backlog draft promote` first",
            _ => "move its file to tasks/ first",
        };
        let message = format!("{id} lies in {}/, which decides its status", folder.path());
        return Err(Error::invalid(message).with_hint(hint));
    }
    if status.is_none() {
        return Err(Error::invalid(format!("Backlog.md needs {id} to have a status"))
            .with_hint(format!("set it to `{}` instead", entity.schema.default_status())));
    }
    Ok(())
}

pub(super) fn milestone_status() -> Error {
    Error::invalid("a milestone of Backlog.md has no status of its own").with_hint(
        "it is complete once its tasks are done; `backlog milestone archive` puts it away",
    )
}

/// Refuses a date that Backlog.md would not read.
pub(super) fn check_value(schema: &TypeSchema, name: &str, value: &str) -> Result<()> {
    let is_minute = is_moment(value) && value.len() == "YYYY-MM-DD HH:MM".len();
    match schema.field(name).map(|field| &field.kind) {
        Some(_) if name == "due_date" && !is_date(value) => {
            Err(Error::invalid(format!("`{value}` is not a day, and Backlog.md keeps no more"))
                .with_hint("write it as YYYY-MM-DD"))
        }
        Some(FieldKind::Date | FieldKind::LastChange) if !is_date(value) && !is_minute => {
            Err(Error::invalid(format!("`{value}` is not a valid {name} for Backlog.md"))
                .with_hint("write it as YYYY-MM-DD, or as YYYY-MM-DD HH:MM in UTC"))
        }
        _ => Ok(()),
    }
}

/// Keeps double quotes, brackets and the margin of a list.
fn replace(entity: &Entity, old: &Entry, name: &str, value: &str) -> Splice {
    let text = &entity.source.text;
    let is_list = entity.schema.is_list(name);
    let before_value = &text[old.colon..old.written.start];
    let has_items = matches!(&old.value, Value::List(items) if !items.is_empty());
    let new = if is_list && has_items && text[old.written.clone()].starts_with('[') {
        let items: Vec<_> = value::entries(value).map(in_brackets).collect();
        format!(" [{}]", items.join(", "))
    } else if is_list && has_items && before_value.contains(lines::BREAK) {
        block_list(value, margin_at(text, old.written.start))
    } else if !is_list && matches!(old.value, Value::Scalar(_, ScalarStyle::DoubleQuoted)) {
        format!(" {}", front_matter::quoted(value))
    } else {
        after_colon(&entity.schema, name, value, margin_at(text, old.span.start))
    };
    Splice::replace(old.colon..old.span.end, new)
}

/// Puts a new key after the last of those that Backlog.md writes before it.
fn insert(entity: &Entity, name: &str, value: &str) -> Splice {
    let text = &entity.source.text;
    let earlier = keys_in_order(&entity.schema).take_while(|key| *key != name);
    let previous = earlier.filter_map(|key| entity.attribute(key)).last();
    let previous = previous.map_or(entity.head.clone(), |attribute| attribute.span.clone());
    let margin = margin_at(text, previous.start);
    let value = after_colon(&entity.schema, name, value, margin);
    Splice::insert(lines::end(text, previous.end), format!("\n{margin}{name}:{value}"))
}

pub(super) fn keys_in_order(schema: &TypeSchema) -> impl Iterator<Item = &str> {
    ["id", "title", "status"].into_iter().chain(schema.fields.iter().map(|field| &*field.name))
}

/// What follows the colon of a key that stands at `margin`.
pub(super) fn after_colon(schema: &TypeSchema, name: &str, value: &str, margin: &str) -> String {
    match schema.field(name) {
        Some(field) if field.is_list() => block_list(value, &format!("{margin}  ")),
        Some(field) if field.kind == FieldKind::Number => format!(" {value}"),
        _ => format!(" {}", scalar(value)),
    }
}

fn block_list(list: &str, margin: &str) -> String {
    let items = value::entries(list).map(|item| format!("\n{margin}- {}", scalar(item)));
    let block: String = items.collect();
    if block.is_empty() { " []".to_owned() } else { block }
}

fn in_brackets(item: &str) -> String {
    if item.contains(['[', ']', '{', '}']) { front_matter::quoted(item) } else { scalar(item) }
}

/// `value` as text. What starts with a digit is quoted, since Backlog.md might take it for a date.
fn scalar(value: &str) -> String {
    if !value.starts_with(|c: char| c.is_ascii_digit()) && front_matter::scalar(value) == value {
        value.to_owned()
    } else {
        front_matter::single_quoted(value)
    }
}

fn margin_at(text: &str, at: usize) -> &str {
    let before = &text[lines::start(text, at)..at];
    &before[..before.len() - before.trim_start().len()]
}
