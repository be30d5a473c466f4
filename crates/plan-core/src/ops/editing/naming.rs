//! Ids as people write them in one file: in full, by an alias, or by the short name of a neighbour.

use super::located::first_of;
use crate::graph::{NodeId, Workspace};
use crate::model::Entity;
use crate::text::{Span, path};

/// How far from the cursor an id may start or end.
const REACH: usize = 100;

/// What may stand between the words of an id.
const JOINERS: [char; 6] = ['-', '_', '.', '#', '/', ':'];

pub(super) fn is_id_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || JOINERS.contains(&c)
}

/// The longest id around `at` in any text, with what it leads to.
///
/// A single word or number is not taken for one, although a spec may be called `login`.
pub(super) fn id_around(
    plan: &Workspace,
    path: &str,
    text: &str,
    at: usize,
) -> Option<(Span, NodeId)> {
    let first = text[..at].trim_end_matches(is_id_character).len();
    let last = text.len() - text[at..].trim_start_matches(is_id_character).len();
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_alphanumeric());
    let starts = first.max(at.saturating_sub(REACH))..=at;
    let graph = plan.entity_graph();
    let mut longest: Option<(Span, NodeId)> = None;
    for start in starts.filter(|&start| is_edge(text[..start].chars().next_back())) {
        for end in (at..=last.min(at + REACH)).filter(|&end| is_edge(text[end..].chars().next())) {
            let word = &text[start..end];
            let is_telling =
                word.contains(['-', '#', '/']) && word.contains(|c: char| c.is_ascii_alphabetic());
            let is_longer = longest.as_ref().is_none_or(|(known, _)| word.len() > known.len());
            if is_telling && is_longer {
                let id = plan.full_id(plan.id_meant_at(path, word));
                longest = first_of(graph.lookup(id)).map(|node| (start..end, node)).or(longest);
            }
        }
    }
    longest
}

/// What the file at `path` calls `target`.
pub(super) fn name_in<'a>(plan: &Workspace, path: &str, target: &'a Entity) -> &'a str {
    if target.is_part_of_file()
        && let Some(owner) = plan.entity_graph().entity_in(path)
        && let Some(short) = path::relative(&target.id, &owner.id)
    {
        return short;
    }
    let config = plan.config();
    let is_same_source = config.source_index(path) == config.source_index(target.path());
    if is_same_source { target.own_id() } else { &target.id }
}
