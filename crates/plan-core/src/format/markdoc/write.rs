//! Writes Markdoc tags.

use crate::model::{Attribute, Entity};
use crate::schema::value;
use crate::syntax::tag::{array_entries, escape};
use crate::text::{Splice, lines};

/// Sets an attribute, or removes it for `None`.
pub(in crate::format) fn set_field(
    entity: &Entity,
    name: &str,
    value: Option<&str>,
) -> Vec<Splice> {
    let splice = match (entity.attribute(name), value) {
        (Some(old), Some(value)) => Some(replace(entity, old, value)),
        (None, Some(value)) => Some(append(entity, name, value)),
        // No space need follow a primary value, and then the one before it must stay.
        (Some(old), None) if entity.attributes.iter().any(|a| a.span.start == old.span.end) => {
            Some(Splice::delete(old.span.clone()))
        }
        (Some(old), None) => {
            let before = entity.text(0..old.span.start).trim_end();
            Some(Splice::delete(before.len()..old.span.end))
        }
        (None, None) => None,
    };
    splice.into_iter().collect()
}

fn quote_of(entity: &Entity, attribute: &Attribute) -> Option<char> {
    entity.text(attribute.value_span.end..attribute.span.end).chars().next()
}

fn replace(entity: &Entity, old: &Attribute, value: &str) -> Splice {
    let quoted = |value: &str| format!("\"{}\"", escape(value, '"'));
    let entries: Vec<_> = value::entries(value).collect();
    let was_array = || array_entries(entity.text(old.value_span.clone())).is_some();
    let text = match quote_of(entity, old) {
        Some(quote) => escape(value, quote),
        // An array stays one if the value reads back from it unchanged.
        None if was_array()
            && entity.schema.choices(&old.name).is_none()
            && entries.join(", ") == value =>
        {
            format!("[{}]", Vec::from_iter(entries.into_iter().map(quoted)).join(", "))
        }
        None => quoted(value),
    };
    Splice::replace(old.value_span.clone(), text)
}

/// Adds an attribute after the last one, in its style: on a line of its own if that one is.
fn append(entity: &Entity, name: &str, value: &str) -> Splice {
    let text = &entity.source.text;
    let last = entity.attributes.last();
    let quote = last.and_then(|last| quote_of(entity, last)).unwrap_or('"');
    let span = last.map_or(entity.head.clone(), |last| last.span.clone());
    let gap = if lines::is_first(text, span.start) {
        format!("\n{}", &text[lines::start(text, span.start)..span.start])
    } else {
        " ".to_owned()
    };
    Splice::insert(span.end, format!("{gap}{name}={quote}{}{quote}", escape(value, quote)))
}
