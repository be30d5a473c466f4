//! The sentences `Superseded by A, B.` and `Supersedes A.`, for where no field can say that.

use crate::model::Entity;
use crate::schema::Relation;
use crate::text::{Span, lines};

const SUPERSEDED_BY: &str = "Superseded by ";

/// The sentence that gives `entity` this relation to the `names`, unless it has that already.
pub(in crate::format) fn new_sentence(
    entity: &Entity,
    relation: Relation,
    names: &[String],
) -> Option<String> {
    let start = if relation == Relation::SupersededBy { SUPERSEDED_BY } else { "Supersedes " };
    let sentence = format!("{start}{}.", names.join(", "));
    let is_there = lines::split(entity.body_text()).any(|line| line == sentence);
    (!is_there).then_some(sentence)
}

/// The names in each line of an entity that starts with `Superseded by`, in order.
pub(in crate::format) fn successors(entity: &Entity) -> Vec<Span> {
    let mut found = Vec::new();
    let text = &entity.source.text;
    for line in lines::spans(text, entity.body.clone()) {
        if let Some(list) = text[line.clone()].strip_prefix(SUPERSEDED_BY)
            && !entity.is_hidden(line.start)
        {
            let start = line.end - list.len();
            found.extend(names(text, start..start + list.trim_end_matches(['.', ' ']).len()));
        }
    }
    found
}

/// The entries of a list such as `A, B and C`.
pub(in crate::format) fn names(text: &str, list: Span) -> Vec<Span> {
    let mut names = Vec::new();
    let mut start = list.start;
    for entry in text[list].split(',') {
        let end = start + entry.len();
        if let Some((first, second)) = entry.split_once(" and ") {
            names.push(lines::trim(text, start..start + first.len()));
            start = end - second.len();
        }
        names.push(lines::trim(text, start..end));
        start = end + 1;
    }
    names.retain(|name| !name.is_empty());
    names
}
