//! Text and places in it. Nothing here knows about plans.

mod caseless;
pub(crate) mod cut;
pub(crate) mod date;
pub(crate) mod diff;
pub(crate) mod input;
pub(crate) mod lines;
pub(crate) mod path;
pub(crate) mod position;
mod source;
mod splice;
pub(crate) mod words;

pub(crate) use caseless::{Caseless, Haystack};
pub use position::{ColumnUnit, TextPosition, TextRange};
pub(crate) use source::{Encoding, Source};
pub use source::{decode, revision};
pub(crate) use splice::Splice;

/// A range of bytes in a file's decoded text.
pub(crate) type Span = std::ops::Range<usize>;

/// Whether one of `spans`, which are sorted and disjoint, holds `at`.
pub(crate) fn covers(spans: &[Span], at: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.start <= at)
}

/// The values in order, each once.
pub(crate) fn sorted_set<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut values = Vec::from_iter(values);
    values.sort();
    values.dedup();
    values
}
