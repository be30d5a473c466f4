//! Merges a node's own text: a heading, an item's box and words, or an attribute.

use super::tree::{Kind, Node, Parts};
use super::{OURS, THEIRS, by_lines, lists, markers, pick};
use crate::schema::{Field, FieldKind};
use crate::text::lines;

/// The own text with the changes of both sides, unless they disagree. There is no `base` for a node
/// that both added.
pub(super) fn merge(base: Option<&Node>, ours: &Node, theirs: &Node) -> Option<String> {
    let old = match base {
        Some(base) => base.own,
        None if ours.kind == Kind::Attribute => Parts { value: "", ..theirs.own },
        None => Parts::default(),
    };
    let parts = [old, ours.own, theirs.own];
    if ours.field.is_some_and(Field::is_list) && parts.iter().any(lists::is_block) {
        let whole = parts.map(Parts::text);
        let unopposed = pick(whole.each_ref().map(String::as_str)).map(str::to_owned);
        return unopposed.or_else(|| lists::merge_with_block(parts));
    }
    let prefix = pick(parts.map(|parts| parts.prefix))?;
    let values = parts.map(|parts| parts.value);
    let rests = parts.map(|parts| parts.rest);

    let value = match pick(values) {
        Some(value) => value.to_owned(),
        None if ours.is_ticked() && theirs.is_ticked() => ours.own.value.to_owned(),
        None if ours.kind == Kind::Attribute => merge_attribute(ours.field, values)?,
        None => return None,
    };
    let rest = match pick(rests) {
        Some(rest) => rest.to_owned(),
        None if ours.is_prose() && theirs.is_prose() => {
            markers::clean_text(&by_lines::merge(rests))?
        }
        None => return None,
    };
    // A tick vouches for the words as they were.
    let ticks_other_words = |side: &Node, other: &Node| {
        base.is_some_and(|base| side.is_ticked() != base.is_ticked() && other.name != base.name)
            && side.is_ticked() != other.is_ticked()
            && side.name != other.name
    };
    if ticks_other_words(ours, theirs) || ticks_other_words(theirs, ours) {
        return None;
    }
    Some([prefix, &value, &rest].concat())
}

fn merge_attribute(field: Option<&Field>, values: [&str; 3]) -> Option<String> {
    if field.is_some_and(|field| field.kind == FieldKind::LastChange) {
        return Some(values[OURS].max(values[THEIRS]).to_owned());
    }
    if field.is_some_and(Field::is_list)
        && let Some(merged) = lists::merge(values)
    {
        return Some(merged);
    }
    if values.iter().all(|value| value.contains(lines::BREAK)) {
        return markers::clean_text(&by_lines::merge(values));
    }
    None
}
