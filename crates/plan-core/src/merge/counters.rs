//! Numbers that only count the items of a list, as in `- [ ] #2 Text` or `Step 2: Text`.
//!
//! Adding or removing one item changes the numbers of all that follow. So the numbers are set to 1
//! for the merge, which leaves those items unchanged, and the result is numbered afresh.

use super::version::Version;
use crate::text::{Splice, lines};

/// The way of counting that gives every version the numbers that it has, if there are any.
pub(super) fn way(versions: &[Version; 3]) -> Option<usize> {
    let is_in_order = |version: &Version, way: usize| {
        let mut counters = version.counters.iter();
        counters.all(|(span, places)| version.entity.text(span.clone()) == places[way].to_string())
    };
    if versions.iter().all(|version| version.counters.is_empty()) {
        return None;
    }
    (0..2).find(|&way| versions.iter().all(|version| is_in_order(version, way)))
}

/// The text with its numbers counted in this `way`, or all set to 1.
pub(super) fn written(version: &Version, way: Option<usize>) -> String {
    let splices = version.counters.iter().map(|(span, places)| {
        Splice::replace(span.clone(), way.map_or(1, |way| places[way]).to_string())
    });
    Splice::apply(&version.entity.source.text, splices.collect())
}

/// How many lines each step has. Under a wider number, some may no longer be indented far enough.
pub(super) fn step_lengths(version: &Version) -> impl Iterator<Item = usize> {
    let plan = &version.entity;
    plan.steps.iter().map(|step| lines::split(plan.text(step.span.clone())).count())
}
