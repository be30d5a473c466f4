//! Ids as people write them in one file: in full, by an alias, or by the short name of a neighbour.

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

/// An id in full, without its spec or feature, and as the bare number by which a list cites `R1.2`.
pub(super) fn spellings(id: &str) -> [&str; 3] {
    let short = id.split_once('#').map_or(path::file_name(id), |(_, label)| label);
    let number =
        short.strip_prefix('R').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    [id, short, number.unwrap_or(short)]
}

/// Where `within` has the longest of the spellings of `id`, and which that is.
pub(super) fn find(text: &str, within: &Span, id: &str) -> Option<(Span, usize)> {
    let written = text.get(within.clone())?;
    spellings(id).into_iter().enumerate().find_map(|(index, name)| {
        let start = within.start + written.find(name)?;
        Some((start..start + name.len(), index))
    })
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
            let mut found = None;
            if is_telling && is_longer {
                found = graph.lookup(plan.full_id(plan.id_meant_at(path, word))).first();
            }
            if is_label(word) && is_longer {
                found = found.or_else(|| graph.part_of(&graph.entity_in(path)?.id, word));
            }
            longest = found.map(|node| (start..end, node)).or(longest);
        }
    }
    longest
}

/// Whether it is like `T012` or `FR-001`, which mean something in the files of one feature.
fn is_label(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_uppercase())
        && word.ends_with(|c: char| c.is_ascii_digit())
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
