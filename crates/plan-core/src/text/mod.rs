//! Text and places in it. Nothing here knows about plans.

mod caseless;
pub(crate) mod lines;
pub(crate) mod path;
mod source;
pub(crate) mod words;

pub(crate) use caseless::{Caseless, Haystack};
pub(crate) use source::{Encoding, Source};
pub use source::{decode, revision};

/// A range of bytes in a file's decoded text.
pub(crate) type Span = std::ops::Range<usize>;
