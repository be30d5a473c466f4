//! Where two sequences differ.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

use crate::limits;

/// The later sequence has its elements `new` where the earlier has `old`.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// What differs between two sequences, in order. A change that could stand at several places
/// stands at the last.
pub(crate) fn changes<T: Eq + Hash>(before: &[T], after: &[T]) -> Vec<Change> {
    let start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let before = &before[start..];
    let after = &after[start..];
    let end = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a == b).count();
    let old = before.len() - end;
    let new = after.len() - end;
    if old == 0 && new == 0 {
        return Vec::new();
    }
    // A diff of many like elements is quadratic, so a huge stretch counts as one change.
    if old.max(new) > limits::MERGED_LINES {
        return vec![Change { old: start..start + old, new: start..start + new }];
    }
    let mut input =
        InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old + new) };
    input.update_before(before.iter());
    input.update_after(after.iter());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let place = |range: Range<u32>| start + range.start as usize..start + range.end as usize;
    diff.hunks().map(|hunk| Change { old: place(hunk.before), new: place(hunk.after) }).collect()
}
