//! Finds the tasks, units and requirements to which both sides gave the same number.
//!
//! Each side takes the next free number of its own copy. The two texts may merge well, but the
//! number would then name two things.

use std::collections::HashSet;

use super::markers::Chunk;
use super::matching::places;
use super::version::Version;
use super::{OURS, THEIRS};
use crate::format::plan;
use crate::syntax::Outline;
use crate::text::lines;

/// The most letters that stand before the digits of a number, as in `NFR-001`.
const PREFIX_LETTERS: usize = 4;

/// The merged text with a conflict at each such item, if there is one.
pub(super) fn conflicts(versions: &[Version; 3], result: &Version) -> Option<Vec<Chunk>> {
    let [ours, theirs, merged] = [&versions[OURS], &versions[THEIRS], result].map(numbered);
    let [our_places, their_places, merged_places] =
        [&ours, &theirs, &merged].map(|all| places(all.iter().map(|(number, _)| *number)));
    let mut starts = Vec::new();
    for (number, indexes) in &merged_places {
        let [in_ours, in_theirs] =
            [&our_places, &their_places].map(|side| side.get(number).map_or(0, Vec::len));
        if indexes.len() > in_ours.max(in_theirs).max(1) {
            starts.extend(indexes.iter().map(|&index| merged[index].1));
        }
    }
    if starts.is_empty() {
        return None;
    }
    starts.sort();
    Some(marked(&result.entity.source.text, &starts, &versions[OURS].entity.source.text))
}

/// Each number or id in a version, with the start of its line.
fn numbered(version: &Version) -> Vec<(&str, usize)> {
    let text = &version.entity.source.text;
    let mut found = Vec::new();
    for part in &version.parts {
        found.push((part.id.as_str(), lines::start(text, part.head.start)));
    }
    for step in &version.entity.steps {
        found.extend(plan::unit_name(step).map(|name| (name, lines::start(text, step.span.start))));
    }
    if !version.is_plain {
        return found;
    }
    // A format may take its tasks for the criteria of something else, and give them no id.
    for criterion in &version.entity.criteria {
        let start = lines::start(text, criterion.mark.start);
        found.extend(leading_number(&criterion.text).map(|number| (number, start)));
    }
    found
}

/// The first word of a task, if that is a number such as `2.1` or `T012`.
fn leading_number(task: &str) -> Option<&str> {
    let word = task.split_whitespace().next()?.trim_matches(['*', '.', ':']);
    let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let has_short_prefix = word.len() - digits.len() <= PREFIX_LETTERS;
    let starts_with_digit =
        digits.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
    (has_short_prefix && starts_with_digit).then_some(word)
}

/// `text` with the item or the line at each of `starts` as a conflict, on the side that wrote it.
fn marked(text: &str, starts: &[usize], ours: &str) -> Vec<Chunk> {
    let items = Outline::of(text).items;
    let our_lines: HashSet<_> = lines::split(ours).collect();
    let mut chunks = Vec::new();
    let mut done = 0;
    for &start in starts {
        if start < done {
            continue;
        }
        let line = start..lines::end(text, start);
        let item = items.get(items.partition_point(|item| item.span.start < start));
        let end = match item.filter(|item| line.contains(&item.span.start)) {
            Some(item) => lines::end(text, lines::trim(text, item.span.clone()).end),
            None => line.end,
        };
        // A chunk starts with the line break before it.
        let from = text[..start].trim_end_matches(lines::BREAK).len().max(done);
        chunks.push(Chunk::Clean(text[done..from].to_owned()));
        let written = text[from..end].to_owned();
        if our_lines.contains(&text[line]) {
            chunks.push(Chunk::Conflict(written, String::new()));
        } else {
            chunks.push(Chunk::Conflict(String::new(), written));
        }
        done = end;
    }
    chunks.push(Chunk::Clean(text[done..].to_owned()));
    chunks
}
