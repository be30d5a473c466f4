//! A merge loses nothing that either side added, and shows each conflict that it counts.
//!
//! The input is the base, ours and theirs.

use plan_core::internal::decode;
use plan_core::{MergedFile, merge_file};

use super::split;

pub(super) fn check(input: &[u8]) {
    let (base, rest) = split(input);
    let (ours, theirs) = split(rest);
    loses_nothing([base, ours, theirs], &merge_file("", base, ours, theirs));
}

pub(super) fn loses_nothing([base, ours, theirs]: [&[u8]; 3], merged: &MergedFile) {
    let texts = [base, ours, theirs, &merged.bytes].map(|bytes| decode(bytes.to_vec()));
    let [Some(base), Some(ours), Some(theirs), result] = texts else { return };
    // `[X]` and `[x]` are the same tick.
    let [base, ours, theirs, result] =
        [base, ours, theirs, result.expect("text merges to text")].map(|t| t.to_ascii_lowercase());

    let words = [&ours, &theirs].into_iter().flat_map(|t| t.split(|c: char| !c.is_alphanumeric()));
    for word in words.filter(|word| !base.contains(word)) {
        assert!(result.contains(word), "{word:?} was lost from {result:?}");
    }
    for marker in ["<<<<<<< ours", ">>>>>>> theirs"] {
        let is_ours = [&base, &ours, &theirs].iter().all(|text| !text.contains(&marker[..3]));
        let count = result.split(['\n', '\r']).filter(|line| *line == marker).count();
        assert!(!is_ours || count == merged.conflicts, "{} in {result:?}", merged.conflicts);
    }
}
