//! Merges the value of an attribute that holds a set, in whichever way it is written.

use crate::schema::value;
use crate::text::lines;

/// Past this it is no list that a person keeps, and the search for entries is quadratic.
const MAX_BYTES: usize = 10_000;

/// Keeps each side's additions and removals. `prefix` is the attribute's text before its value.
pub(super) fn merge(prefix: &str, lists: [&str; 3]) -> Option<String> {
    if lists.iter().any(|list| list.len() > MAX_BYTES) {
        return None;
    }
    if lists.iter().all(|list| list.starts_with("- ")) {
        return merge_block_lists(prefix, lists);
    }
    let insides = lists.map(|list| list.strip_prefix('[')?.strip_suffix(']'));
    match insides {
        [Some(base), Some(ours), Some(theirs)] => {
            Some(format!("[{}]", merge_comma_lists([base, ours, theirs])?))
        }
        _ => merge_comma_lists(lists),
    }
}

/// Merges YAML lists that have one entry on each line.
fn merge_block_lists(prefix: &str, lists: [&str; 3]) -> Option<String> {
    let entries = lists.map(|list| Vec::from_iter(lines::split(list).map(str::trim)));
    if !entries.iter().flatten().all(|entry| entry.starts_with("- ")) {
        return None;
    }
    let indent = &prefix[lines::start(prefix, prefix.len())..];
    Some(merge_entries(entries)?.join(&[lines::ending_near(prefix, 0), indent].concat()))
}

fn merge_comma_lists(lists: [&str; 3]) -> Option<String> {
    let entries = lists.map(|list| Vec::from_iter(value::entries(list)));
    let is_plain = |entry: &&str| {
        let quoted = ['"', '\''].iter().find_map(|&q| entry.strip_prefix(q)?.strip_suffix(q));
        !quoted.unwrap_or(entry).contains(['[', '"', '\'', '\\'])
    };
    if lists.iter().any(|list| list.contains(lines::BREAK))
        || !entries.iter().flatten().all(is_plain)
    {
        return None;
    }
    let separator = if lists.iter().any(|list| list.contains(", ")) { ", " } else { "," };
    Some(merge_entries(entries)?.join(separator))
}

/// Two replacements of one entry are a conflict.
fn merge_entries([base, ours, theirs]: [Vec<&str>; 3]) -> Option<Vec<&str>> {
    let adds = |side: &[&str]| side.iter().any(|entry| !base.contains(entry));
    let both_removed = base.iter().any(|entry| !ours.contains(entry) && !theirs.contains(entry));
    if both_removed && adds(&ours) && adds(&theirs) {
        return None;
    }
    let kept = ours.iter().filter(|entry| theirs.contains(entry) || !base.contains(entry));
    let added = theirs.iter().filter(|entry| !ours.contains(entry) && !base.contains(entry));
    Some(kept.chain(added).copied().collect())
}
