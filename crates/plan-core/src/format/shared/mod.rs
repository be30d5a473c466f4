//! The parts that several formats are built from.

pub(super) mod body;
pub(super) mod bounds;
pub(super) mod content;
mod dependencies;
pub(super) mod edits;
pub(super) mod front_matter;
pub(super) mod prose;
pub(super) mod succession;
pub(super) mod task_list;
pub(super) mod unlink;
