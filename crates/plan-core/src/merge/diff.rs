//! What each side did to a sequence, and where the two sides' changes meet.

use std::ops::Range;

use super::{BASE, OURS, THEIRS, other};
pub(super) use crate::text::diff::{Change, changes};

/// A part of the base, and what stands in its place on each side.
#[derive(Debug, Clone)]
pub(super) struct Stretch {
    pub ranges: [Range<usize>; 3],
    pub changed_by: ChangedBy,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ChangedBy {
    Neither,
    One(usize),
    Both,
}

/// Divides a base of `length` elements into stretches that can be merged one by one.
///
/// Changes of the two sides share a stretch if they overlap or add at the same place. When one
/// starts just where the other ends, `depends(side of the first, first, second)` decides.
pub(super) fn stretches(
    length: usize,
    [ours, theirs]: [&[Change]; 2],
    depends: &dyn Fn(usize, &Change, &Change) -> bool,
) -> Vec<Stretch> {
    let ours = ours.iter().map(|change| (OURS, change));
    let mut all: Vec<_> = ours.chain(theirs.iter().map(|change| (THEIRS, change))).collect();
    all.sort_by_cached_key(|(_, change)| (change.old.start, change.old.end));

    let mut found = Vec::new();
    // This is how far each version has been divided.
    let mut at = [0; 3];
    let mut rest = &all[..];
    loop {
        let start = rest.first().map_or(length, |(_, change)| change.old.start);
        let unchanged = at.map(|from| from..from + start - at[BASE]);
        at = unchanged.clone().map(|range| range.end);
        found.push(Stretch { ranges: unchanged, changed_by: ChangedBy::Neither });
        if rest.is_empty() {
            return found;
        }

        let group;
        (group, rest) = rest.split_at(count_entangled(rest, depends));
        let end = group.iter().map(|(_, change)| change.old.end).max().unwrap_or(start);
        let ranges = [BASE, OURS, THEIRS].map(|version| {
            match group.iter().rfind(|(side, _)| *side == version) {
                Some((_, last)) => at[version]..last.new.end + (end - last.old.end),
                None => at[version]..at[version] + (end - start),
            }
        });
        at = ranges.clone().map(|range| range.end);
        let changed_by = match group {
            [(side, _)] => ChangedBy::One(*side),
            _ => ChangedBy::Both,
        };
        found.push(Stretch { ranges, changed_by });
    }
}

/// How many of the first changes belong to one stretch.
fn count_entangled(
    changes: &[(usize, &Change)],
    depends: &dyn Fn(usize, &Change, &Change) -> bool,
) -> usize {
    let mut last_of_side: [Option<&Change>; 3] = [None; 3];
    let mut count = 0;
    for same_place in changes.chunk_by(|(_, a), (_, b)| a.old == b.old) {
        let is_entangled = |&(side, second): &(usize, &Change)| {
            last_of_side[other(side)].is_some_and(|first| {
                let touches = first.old.end == second.old.start;
                first.old.end > second.old.start || touches && depends(other(side), first, second)
            })
        };
        if count > 0 && !same_place.iter().any(is_entangled) {
            break;
        }
        for &(side, change) in same_place {
            last_of_side[side] = Some(change);
        }
        count += same_place.len();
    }
    count
}
