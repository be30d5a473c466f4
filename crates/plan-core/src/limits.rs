//! Bounds on input, far above real use. Past one, that input is refused and the rest stays usable.

use crate::{Error, ErrorCode, Result};

/// The size of one file.
pub const FILE_BYTES: usize = 8 << 20;

/// How deep lists and quotes may nest.
pub const NESTING: usize = 100;

/// How many tags one file may have, and how many list items, headings, fences and links together.
pub const PARTS: usize = 200_000;

/// How many attributes one entity may have.
pub const ATTRIBUTES: usize = 200;

/// The size of an attribute's value.
pub const VALUE_BYTES: usize = 8 << 10;

/// The size of a title.
pub const TITLE_BYTES: usize = 2 << 10;

/// The size of an id, a status or an attribute's name.
pub const NAME_BYTES: usize = 256;

/// How many types and sources `plan.toml` may declare, and how many statuses and fields for each type.
pub const DECLARATIONS: usize = 100;

/// The number of files in one workspace.
pub const FILES: usize = 200_000;

/// The size of the JSON input of one call.
pub const REQUEST_BYTES: usize = 16 << 20;

/// How many criteria one call may name.
pub const REQUEST_CRITERIA: usize = 1000;

/// How many steps one batch may have.
pub const BATCH_STEPS: usize = 10_000;

/// How many open blockers an entity that is superseded may have, and how many entries under Blocks.
/// Each costs one more pass over a file that holds them all.
pub(crate) const MOVED_DEPENDENCIES: usize = 500;

/// How many attributes, dependencies or filter values one call may name, of each.
pub const REQUEST_NAMES: usize = 100;

/// How many lines a merge compares one by one. Changes that span more count as a single change.
#[doc(hidden)]
pub const MERGED_LINES: usize = 5000;

/// Refuses a `count` of `what` that is over `limit`.
pub(crate) fn check(count: usize, what: &str, limit: usize) -> Result<()> {
    if count > limit {
        let message = format!("{count} {what} are over the limit of {limit}");
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    Ok(())
}

/// How many successors of one entity are followed in search of the last.
pub(crate) const SUCCESSORS: usize = 100;

/// How many table cells of one section `render` formats. A section with more is shown as plain text.
pub(crate) const RENDERED_CELLS: usize = 200_000;
