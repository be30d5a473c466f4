//! The ids of new items, and the `@key`s that stand for them.

use std::collections::{HashMap, HashSet};

use super::{NewItem, Place};
use crate::graph::Workspace;
use crate::ops::next_id;
use crate::schema::{EntityType, id, value};
use crate::syntax::Outline;
use crate::text::words::{is_word_character, suggest};
use crate::text::{Splice, path};
use crate::{Error, ErrorCode, Result};

/// One id for each item. An error comes with the index of its item.
pub(super) fn assign(
    plan: &Workspace,
    items: &[NewItem],
    places: &[Place],
) -> Result<Vec<String>, (usize, Error)> {
    let reserved = plan.env().reserved_ids.iter().map(String::as_str);
    let mut taken: HashSet<_> =
        plan.entity_graph().ids().into_iter().chain(reserved).map(str::to_lowercase).collect();
    let mut last_numbers = HashMap::new();
    let mut ids = Vec::new();
    for (index, (item, Place { schema, slot, .. })) in items.iter().zip(places).enumerate() {
        if let Some(slot) = slot {
            if item.id.is_some() {
                let error = Error::invalid("a task in a list gets the next number there");
                return Err((index, error.with_hint("leave the id out")));
            }
            ids.push(slot.next_id(plan, &ids).map_err(|error| (index, error))?);
            continue;
        }
        let id = match (&item.id, schema.prefix.as_deref()) {
            // Where a format has aliases, `task-07` is the id `TASK-7` too.
            (Some(id), _) => take(plan.full_id(id), &mut taken),
            (None, Some(prefix)) => {
                let last = last_numbers.entry(prefix).or_insert_with(|| {
                    let asked =
                        items.iter().filter_map(|item| id::number(item.id.as_deref()?, prefix));
                    asked
                        .chain(plan.highest_id(prefix).map(|(number, _)| number))
                        .max()
                        .unwrap_or(0)
                });
                next_id::after(*last).map(|number| {
                    *last = number;
                    schema.numbered_id(number).unwrap_or_default()
                })
            }
            (None, None) if schema.like == EntityType::Plan || schema.is_checklist => {
                take(&path::slug(&item.plain_title(schema)), &mut taken)
                    .map_err(|error| error.with_hint("choose another title, or give an id"))
            }
            (None, None) => Err(Error::invalid(format!("a {} needs an id", schema.name))
                .with_hint("give its name, such as v1.0.0")),
        };
        ids.push(id.map_err(|error| (index, error))?);
    }
    Ok(ids)
}

pub(in crate::ops) fn take(id: &str, taken: &mut HashSet<String>) -> Result<String> {
    // An id goes into a file's name, a comma-separated list and a command line.
    let is_plain = |c: char| is_word_character(c) || "-_.+ ".contains(c);
    if id.len() > 100
        || !id.starts_with(char::is_alphanumeric)
        || id.ends_with(' ')
        || !id.chars().all(is_plain)
    {
        return Err(Error::invalid(format!("`{id}` cannot be an id")).with_hint(
            "start with a letter or digit, go on with those and - _ . +, and keep within 100 bytes",
        ));
    }
    if !taken.insert(id.to_lowercase()) {
        return Err(Error::new(ErrorCode::IdTaken, format!("the id {id} is taken")).with_hint(
            "it is or was in use, here or on another branch; leave it out to get a free one",
        ));
    }
    Ok(id.to_owned())
}

pub(in crate::ops) struct Keys<'a>(HashMap<&'a str, &'a str>);

fn is_key_char(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

impl<'a> Keys<'a> {
    pub(in crate::ops) fn new(
        items: &'a [NewItem],
        ids: impl Iterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut keys = HashMap::new();
        for (key, id) in
            items.iter().zip(ids).filter_map(|(item, id)| Some((item.key.as_deref()?, id)))
        {
            if key.is_empty() || !key.chars().all(is_key_char) {
                return Err(Error::invalid(format!("`{key}` cannot be a key"))
                    .with_hint("use letters, digits, - and _"));
            }
            if keys.insert(key, id).is_some() {
                return Err(Error::invalid(format!("two items have the key `{key}`")));
            }
        }
        Ok(Self(keys))
    }

    /// The id that `given` is or stands for.
    pub(in crate::ops) fn resolve<'s>(&'s self, given: &'s str) -> Result<&'s str> {
        let Some(key) = given.strip_prefix('@') else { return Ok(given) };
        self.0.get(key).copied().ok_or_else(|| {
            let mut keys: Vec<_> = self.0.keys().copied().collect();
            keys.sort();
            let error = Error::invalid(format!("no item has the key `{key}`"));
            if keys.is_empty() { error } else { error.with_hint(suggest(key, &keys)) }
        })
    }

    pub(in crate::ops) fn in_list(&self, list: &str) -> Result<String> {
        if !list.contains('@') {
            return Ok(list.to_owned());
        }
        let mut ids = Vec::new();
        for entry in value::entries(list) {
            // The label of a requirement may follow, as in `@spec#R3`.
            let (given, label) = entry.split_at(entry.find('#').unwrap_or(entry.len()));
            ids.push([self.resolve(given)?, label].concat());
        }
        Ok(ids.join(", "))
    }

    /// Replaces each known `@key` that stands as a word. Code, addresses and `@scope/package` stay.
    pub(in crate::ops) fn in_prose(&self, text: &str) -> String {
        if self.0.is_empty() || !text.contains('@') {
            return text.to_owned();
        }
        let outline = Outline::of(text);
        let replace = |(at, _): (usize, &str)| {
            let rest = text[at + 1..].trim_start_matches(is_key_char);
            let end = text.len() - rest.len();
            let alone = !text[..at].ends_with(is_key_char)
                && !rest.starts_with('/')
                && !outline.is_inert(at);
            self.0.get(&text[at + 1..end]).filter(|_| alone).map(|id| Splice::replace(at..end, *id))
        };
        Splice::apply(text, text.match_indices('@').filter_map(replace).collect())
    }
}
