//! Edits as splices: change only the bytes meant, parse the result, and confirm what it now says.

mod batch;
mod change;
mod dependency;
mod draft;
pub(crate) mod prose;
mod splice;

pub(crate) use batch::Batch;
pub use change::{Change, Edited};
pub(crate) use draft::Draft;
pub(crate) use splice::Splice;
