//! Where things are in a text: Markdown blocks, Markdoc tags and conflict markers, as byte spans.

pub(crate) mod conflict;
pub(crate) mod grammar;
pub(crate) mod inline;
mod mask;
mod outline;
pub(crate) mod review;
mod skim;
pub(crate) mod tag;

pub(crate) use outline::{Excess, Fence, Item, Outline};
