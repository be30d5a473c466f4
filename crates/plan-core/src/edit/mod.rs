//! Edits as splices: change only the bytes meant, parse the result, and confirm what it now says.

mod added;
mod batch;
mod change;
mod content;
mod diff;
mod editor;
mod expected;
mod expected_content;
mod links;
mod names;
mod removal;
mod rename;

pub(crate) use batch::Batch;
pub use change::{Change, DeletedEntity, Edited};
pub(crate) use diff::unified_diff;
pub(crate) use editor::Editor;
pub(crate) use names::check_new_names;
pub(crate) use rename::rename;
