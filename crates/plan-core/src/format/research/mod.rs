//! The research folder: briefs in plain Markdown, and the manifest that indexes them.
//!
//! Each file is read alone. The graph joins a manifest entry and its brief into one entity.

pub(super) mod brief;
mod evidence;
pub(crate) mod manifest;

use std::sync::Arc;

pub(crate) use evidence::{Evidence, NOTHING, UNVERIFIED};
pub(crate) use manifest::Entry;

use super::Format;
use crate::edit::Splice;
use crate::model::{Entity, EntityType, Reference, Relation};
use crate::text::{Source, Span};
use crate::{Error, Result};

#[derive(Debug)]
struct Research;

impl Format for Research {
    fn set_attribute(&self, entity: &Entity, _: &str, _: Option<&str>) -> Result<Vec<Splice>> {
        Err(not_editable(entity))
    }

    fn reference(&self, id: &str) -> String {
        id.to_owned()
    }
}

/// The manifest only grows, and a brief says what was found on its day.
pub(crate) fn not_editable(entity: &Entity) -> Error {
    Error::invalid(format!("{} is research, which is recorded and not updated", entity.id))
        .with_hint("record a new brief, or edit the file by hand")
}

pub(crate) fn cites(target: &str, span: &Span) -> Reference {
    Reference { relation: Relation::Cites, target: target.to_owned(), span: span.clone() }
}

/// A research entity with nothing filled in yet.
pub(crate) fn entity(source: &Arc<Source>, id: String, head: Span, body: Span) -> Entity {
    Entity::new(source, &Research, EntityType::Research, id, head, body)
}
