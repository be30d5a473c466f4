//! Merges the value of an attribute that holds a set, in whichever way it is written.

use super::tree::Parts;
use super::{BASE, OURS, THEIRS};
use crate::schema::value;
use crate::text::lines;

/// Past this it is no list that a person keeps, and the search for entries is quadratic.
const MAX_BYTES: usize = 10_000;

/// Keeps each side's additions and removals.
pub(super) fn merge(lists: [&str; 3]) -> Option<String> {
    if lists.iter().any(|list| list.len() > MAX_BYTES) {
        return None;
    }
    let insides = lists.map(|list| list.strip_prefix('[')?.strip_suffix(']'));
    match insides {
        [Some(base), Some(ours), Some(theirs)] => {
            Some(format!("[{}]", merge_comma_lists([base, ours, theirs])?))
        }
        _ => merge_comma_lists(lists),
    }
}

/// Whether an attribute is a YAML list that has one entry on each line.
pub(super) fn is_block(attribute: &Parts) -> bool {
    attribute.value.starts_with("- ") && attribute.prefix.contains(lines::BREAK)
}

/// The whole attribute, where some version is a block list. The others may be in brackets, as an
/// empty list has to be.
pub(super) fn merge_with_block(versions: [Parts; 3]) -> Option<String> {
    let [base, ours, theirs] = versions.each_ref().map(yaml_entries);
    let entries = merge_entries([base?, ours?, theirs?])?;
    let prefix = [OURS, THEIRS, BASE].map(|at| versions[at]).into_iter().find(is_block)?.prefix;
    if entries.is_empty() {
        return Some(format!("{} []", prefix.split_inclusive(':').next()?));
    }
    let indent = &prefix[lines::start(prefix, prefix.len())..];
    let separator = [lines::ending_near(prefix, 0), indent, "- "].concat();
    Some(format!("{prefix}- {}", entries.join(&separator)))
}

/// The entries of a YAML list as they are written, if each is simple.
fn yaml_entries<'a>(attribute: &Parts<'a>) -> Option<Vec<&'a str>> {
    let list = attribute.value;
    if list.len() > MAX_BYTES {
        None
    } else if is_block(attribute) {
        lines::split(list).map(|line| line.trim().strip_prefix("- ")).collect()
    } else if list.is_empty() {
        Some(Vec::new())
    } else {
        comma_entries(list.strip_prefix('[')?.strip_suffix(']')?)
    }
}

/// The entries between commas, if no quote or bracket leaves in doubt where each ends.
fn comma_entries(list: &str) -> Option<Vec<&str>> {
    let entries = Vec::from_iter(value::entries(list));
    let is_plain = |entry: &&str| !unquoted(entry).contains(['[', '"', '\'', '\\']);
    (!list.contains(lines::BREAK) && entries.iter().all(is_plain)).then_some(entries)
}

fn unquoted(entry: &str) -> &str {
    let inside = ['"', '\''].iter().find_map(|&q| entry.strip_prefix(q)?.strip_suffix(q));
    inside.unwrap_or(entry)
}

fn merge_comma_lists(lists: [&str; 3]) -> Option<String> {
    let [base, ours, theirs] = lists.map(comma_entries);
    let separator = if lists.iter().any(|list| list.contains(", ")) { ", " } else { "," };
    Some(merge_entries([base?, ours?, theirs?])?.join(separator))
}

/// Two replacements of one entry are a conflict. An entry is the same in any quotes.
fn merge_entries([base, ours, theirs]: [Vec<&str>; 3]) -> Option<Vec<&str>> {
    let has = |list: &[&str], entry: &str| list.iter().any(|own| unquoted(own) == unquoted(entry));
    let adds = |side: &[&str]| side.iter().any(|entry| !has(&base, entry));
    let both_removed = base.iter().any(|entry| !has(&ours, entry) && !has(&theirs, entry));
    if both_removed && adds(&ours) && adds(&theirs) {
        return None;
    }
    let kept = ours.iter().filter(|entry| has(&theirs, entry) || !has(&base, entry));
    let added = theirs.iter().filter(|entry| !has(&ours, entry) && !has(&base, entry));
    Some(kept.chain(added).copied().collect())
}
