//! The operations on research. Unlike all others, they are about one format: briefs and their manifest.

pub(super) mod decide;
pub(super) mod list;
pub(crate) mod record;
pub(super) mod validate;
