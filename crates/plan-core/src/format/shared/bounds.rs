//! The limits on what one file may hold.
//!
//! Answers repeat an id or a title once for every reference and finding. Without a bound on both
//! their size and their number, one file could ask for an answer of its own size squared.

use crate::limits;
use crate::model::{Entity, Problem, ProblemKind};
use crate::syntax::{Excess, Outline, tag};

/// Checked before any tag is read, since a tag takes far more memory than its two bytes.
pub(in crate::format) fn of_tags(text: &str) -> Option<Problem> {
    if text.len() <= limits::PARTS {
        return None;
    }
    let at = tag::starts(text).nth(limits::PARTS)?;
    Some(over(at, "the file has more tags", limits::PARTS, "split it"))
}

pub(in crate::format) fn of_outline(outline: &Outline) -> Option<Problem> {
    Some(match outline.excess? {
        Excess::Depth(at) => {
            over(at, "lists and quotes nest deeper", limits::NESTING, "flatten them")
        }
        Excess::Parts(at) => {
            let what = "the file has more list items, headings, fences and links";
            over(at, what, limits::PARTS, "split it")
        }
    })
}

pub(in crate::format) fn of_entity(entity: &Entity) -> Option<Problem> {
    if let Some(extra) = entity.attributes.get(limits::ATTRIBUTES) {
        let what = "the entity has more attributes";
        return Some(over(extra.span.start, what, limits::ATTRIBUTES, "move some into its body"));
    }
    let place = |name| entity.span_of(name).start;
    let own = [
        (place(entity.kind.id_attribute()), &*entity.id, "the id", limits::NAME_BYTES),
        (place("status"), entity.status(), "the status", limits::NAME_BYTES),
        (entity.head.start, entity.label(), "the title", limits::TITLE_BYTES),
    ];
    let attributes = entity.attributes.iter().flat_map(|attribute| {
        [
            (attribute.span.start, &*attribute.name, "this name", limits::NAME_BYTES),
            (attribute.value_span.start, &*attribute.value, "this value", limits::VALUE_BYTES),
        ]
    });
    let mut all = own.into_iter().chain(attributes);
    let (at, _, what, limit) = all.find(|(_, text, _, limit)| text.len() > *limit)?;
    Some(over(at, &format!("{what} has more bytes"), limit, "shorten it"))
}

pub(in crate::format) fn over(at: usize, what: &str, limit: usize, hint: &str) -> Problem {
    ProblemKind::LimitExceeded.at(at..at, format!("{what} than the limit of {limit}"), hint)
}
