//! Merges a node's own text: a heading, an item's box and words, or an attribute.

use super::tree::{Kind, Node, Parts};
use super::{by_lines, markers, pick};
use crate::model::vocabulary;
use crate::text::lines;

/// The attributes that hold a comma-separated set.
pub(super) const LISTS: [&str; 5] = ["tags", "source", "pr", "supersedes", "research"];

/// The own text with the changes of both sides, unless they disagree. There is no `base` for a node
/// that both added.
pub(super) fn merge(base: Option<&Node>, ours: &Node, theirs: &Node) -> Option<String> {
    let old = match base {
        Some(base) => base.own,
        None if ours.kind == Kind::Attribute => Parts { value: "", ..theirs.own },
        None => Parts::default(),
    };
    let parts = [old, ours.own, theirs.own];
    let prefix = pick(parts.map(|parts| parts.prefix))?;
    let values = parts.map(|parts| parts.value);
    let rests = parts.map(|parts| parts.rest);

    let value = match pick(values) {
        Some(value) => value.to_owned(),
        None if ours.is_ticked() && theirs.is_ticked() => ours.own.value.to_owned(),
        None if ours.kind == Kind::Attribute => merge_attribute(ours.name, values)?,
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

fn merge_attribute(name: &str, values: [&str; 3]) -> Option<String> {
    if values.iter().all(|value| value.contains(lines::BREAK)) {
        markers::clean_text(&by_lines::merge(values))
    } else if LISTS.contains(&name) {
        merge_lists(values)
    } else {
        None
    }
}

/// Keeps each side's additions and removals. Two replacements of one entry are a conflict.
fn merge_lists(lists: [&str; 3]) -> Option<String> {
    // Past this it is no list that a person keeps, and the search below is quadratic.
    const MAX_BYTES: usize = 10_000;
    let insides = lists.map(|list| list.strip_prefix('[')?.strip_suffix(']'));
    let (lists, [open, close]) = match insides {
        [Some(base), Some(ours), Some(theirs)] => ([base, ours, theirs], ["[", "]"]),
        _ => (lists, ["", ""]),
    };
    let is_plain =
        |list: &&str| list.len() <= MAX_BYTES && !list.contains(['[', '"', '\'', '\n', '\r', '\\']);
    if !lists.iter().all(is_plain) {
        return None;
    }
    let [base, ours, theirs] = lists.map(|list| vocabulary::entries(list).collect::<Vec<_>>());
    let adds = |side: &[&str]| side.iter().any(|entry| !base.contains(entry));
    let both_removed = base.iter().any(|entry| !ours.contains(entry) && !theirs.contains(entry));
    if both_removed && adds(&ours) && adds(&theirs) {
        return None;
    }
    let kept = ours.iter().filter(|entry| theirs.contains(entry) || !base.contains(entry));
    let added = theirs.iter().filter(|entry| !ours.contains(entry) && !base.contains(entry));
    let separator = if lists.iter().any(|list| list.contains(", ")) { ", " } else { "," };
    Some([open, &kept.chain(added).copied().collect::<Vec<_>>().join(separator), close].concat())
}
