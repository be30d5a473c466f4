//! Numbers that only count the items of a list, as in `- [ ] #2 Text`.
//!
//! Adding or removing one item changes the numbers of all that follow. So the numbers are set to 0
//! for the merge, which leaves those items unchanged, and the result is numbered afresh.

use super::version::Version;
use crate::text::Splice;

/// Whether the versions have such numbers, and each is what its place makes it.
pub(super) fn are_in_order(versions: &[Version; 3]) -> bool {
    let is_in_order = |version: &Version| {
        let mut counters = version.counters.iter();
        counters.all(|(span, number)| version.entity.text(span.clone()) == number.to_string())
    };
    versions.iter().any(|version| !version.counters.is_empty()) && versions.iter().all(is_in_order)
}

pub(super) fn zeroed(version: &Version) -> String {
    with_numbers(version, |_| 0)
}

pub(super) fn counted(version: &Version) -> String {
    with_numbers(version, |number| number)
}

fn with_numbers(version: &Version, write: fn(usize) -> usize) -> String {
    let counters = version.counters.iter();
    let splices = counters.map(|(span, n)| Splice::replace(span.clone(), write(*n).to_string()));
    Splice::apply(&version.entity.source.text, splices.collect())
}
