//! Entities written as a Markdoc tag around Markdown: specs, work, bugs, decisions, milestones, and
//! the project's own types.

mod create;
pub(super) mod ending;
mod grammar_check;
mod outside;
mod read;
mod remains;
mod requirements;
#[cfg(test)]
mod tests;
mod write;

use std::sync::Arc;

pub(super) use create::new_file;
pub(super) use read::{add_reference, read};
pub(super) use remains::note_remains;
pub(super) use write::set_field;

use super::Row;
use super::native::Native;
use crate::schema::{Schema, TypeSchema};
use crate::syntax::tag::Tag;

pub(super) static ROW: Row = Row {
    name: "markdoc",
    how_to_start: "start each file with a tag such as {% work id=\"…\" %}",
    find: |_| Vec::new(),
    open: |dir, _, schema| {
        Ok(Arc::new(Native { name: ROW.name, dir: dir.to_owned(), schema: schema.clone() }))
    },
    checks: &[grammar_check::CHECK],
};

/// The types that are written as tags.
fn tag_types(schema: &Schema) -> impl Iterator<Item = &Arc<TypeSchema>> {
    schema.types().iter().filter(|known| known.format == ROW.name)
}

/// The type of entity that this tag opens or closes.
pub(super) fn entity_type<'s>(tag: &Tag, schema: &'s Schema) -> Option<&'s Arc<TypeSchema>> {
    schema
        .types()
        .iter()
        .find(|known| known.name.eq_ignore_ascii_case(tag.name) && known.format == ROW.name)
}
