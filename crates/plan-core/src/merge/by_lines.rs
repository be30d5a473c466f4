//! Merges text as git does, in which changes to the same or neighbouring lines conflict.

use super::diff::{self, ChangedBy};
use super::markers::Chunk;
use super::{BASE, OURS, THEIRS};
use crate::text::lines;

pub(super) fn merge(texts: [&str; 3]) -> Vec<Chunk> {
    let versions = texts.map(split);
    let changes = [OURS, THEIRS].map(|side| diff::changes(&versions[BASE], &versions[side]));
    let stretches =
        diff::stretches(versions[BASE].len(), [&changes[0], &changes[1]], &|_, _, _| true);

    let mut chunks = Vec::new();
    for stretch in stretches {
        let of = |side: usize| &versions[side][stretch.ranges[side].clone()];
        match stretch.changed_by {
            ChangedBy::Neither => chunks.push(Chunk::Clean(of(BASE).concat())),
            ChangedBy::One(side) => chunks.push(Chunk::Clean(of(side).concat())),
            ChangedBy::Both => chunks.extend(conflict(of(OURS), of(THEIRS))),
        }
    }
    chunks
}

/// Shows every difference between the two sides as a conflict, for a merge that cannot be trusted.
pub(super) fn all_differences(ours: &str, theirs: &str) -> Vec<Chunk> {
    let ours = split(ours);
    let theirs = split(theirs);
    let mut chunks = Vec::new();
    let mut done = 0;
    for change in diff::changes(&ours, &theirs) {
        chunks.push(Chunk::Clean(ours[done..change.old.start].concat()));
        done = change.old.end;
        chunks.push(Chunk::Conflict(ours[change.old].concat(), theirs[change.new].concat()));
    }
    chunks.push(Chunk::Clean(ours[done..].concat()));
    chunks
}

/// One conflict between two whole files, so that nothing of one is taken for part of the other.
pub(super) fn whole_conflict(ours: &str, theirs: &str) -> Vec<Chunk> {
    let [our_lines, their_lines] = [ours, theirs].map(|text| text.trim_end_matches(lines::BREAK));
    let ending = &ours[our_lines.len()..];
    vec![Chunk::Conflict(our_lines.into(), their_lines.into()), Chunk::Clean(ending.into())]
}

/// The lines that both sides start or end with stand outside the conflict.
fn conflict(ours: &[&str], theirs: &[&str]) -> Vec<Chunk> {
    if ours == theirs {
        return vec![Chunk::Clean(ours.concat())];
    }
    let head = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    let ends = ours[head..].iter().rev().zip(theirs[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let [left, right] = [ours, theirs].map(|side| side[head..side.len() - tail].concat());
    vec![
        Chunk::Clean(ours[..head].concat()),
        Chunk::Conflict(left, right),
        Chunk::Clean(ours[ours.len() - tail..].concat()),
    ]
}

/// The lines of `text`, each with the line break before it.
fn split(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let start = if text[at..].starts_with(lines::BREAK) { lines::next(text, at) } else { at };
        let end = lines::end(text, start);
        found.push(&text[at..end]);
        at = end;
    }
    found
}
