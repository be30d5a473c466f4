//! Entities written as a Markdoc tag around Markdown: specs, work, bugs, decisions and milestones.

mod outside;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(super) use read::{add_reference, read};
pub(crate) use write::{close_tag, new_file};

use crate::model::EntityType;
use crate::syntax::tag::Tag;

#[derive(Debug)]
pub(crate) struct Markdoc;

/// Each type with the folder that its new files go to.
const TYPES: [(EntityType, &str); 5] = [
    (EntityType::Spec, "specs"),
    (EntityType::Work, "work"),
    (EntityType::Bug, "bugs"),
    (EntityType::Decision, "decisions"),
    (EntityType::Milestone, "milestones"),
];

/// The type of entity that this tag opens or closes.
pub(crate) fn entity_type(tag: &Tag) -> Option<EntityType> {
    TYPES.iter().map(|(kind, _)| *kind).find(|kind| kind.as_str().eq_ignore_ascii_case(tag.name))
}

/// Where new files of this type go, within the plan folder.
pub(crate) fn folder(kind: EntityType) -> Option<&'static str> {
    TYPES.iter().find(|(other, _)| *other == kind).map(|(_, folder)| *folder)
}
