//! No text in a decision record breaks the reader or the editor.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::checks::{self, SEPARATOR};
use crate::generate::{line_ending, soup};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "---\nstatus: accepted\nsupersedes: [1]\n---\n", "---\nstatus:\n---\n", "# 2. B\n", "# [ADR-2] é\n",
    "\n## Status\n", "\n## Status: ", "\nStatus\n---\n", "\n* Status: ", "\n**Status:** ", "\n| Status | ",
    "\n|---|---|\n", "\n- Date: 2026-01-05\n", "\n## Decision Outcome\n", "Accepted", "Partly ", "状態",
    "Superseded by ", "Supersedes ", "Amends ", "ADR-1", "ADR #9", "0001", "[A](0001-a.md)", "[x](0001-x.html)",
    " and ", "~~", "’s ", "\n", "\n\n",
];

fn text(most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![3 => select(PIECES).prop_map(str::to_owned), 1 => soup(2)];
    vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn any_record_is_read_edited_and_followed(file in text(14), body in text(4), ending in line_ending()) {
        let file = file.replace('\n', ending);
        checks::run("adr", format!("{file}{SEPARATOR}A title|{body}").as_bytes());
    }
}
