//! No text in a feature of Spec Kit or of Kiro, and no edit of one, breaks the reader, the editor or the merge.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::checks::{self, SEPARATOR};
use crate::generate::{line_ending, soup};

#[rustfmt::skip]
const SPEC_KIT: &[&str] = &[
    "\n- [ ] T001 a", "\n- [X] T002 [P] [US1] b", "\n  * [ ] **T003a** ", "\n- [ ] T004-T006 c", "\n- [ ] ",
    "\n### [x] T007 é", "\n## Phase 2\n", " (depends on T001..T003)", " FR-001–003/004", " spec 005 FR-9",
    "\n- **FR-001**: a", "\n### User Story 1 - é (Priority: P1)\n", "\n| SC-001-a |", "[US1-US3]",
];

#[rustfmt::skip]
const KIRO: &[&str] = &[
    "\n- [ ] 1. a", "\n  - [-] 1.1 b", "\n  - [ ]\\* 1.2 é", "\n- [x] 2. (P) c", "\n- [~] 1.1.1 ", "\n- [ ] ",
    "\n  - _Requirements: 1.1–1.3, 2,", "\n  - _Depends: 2_", "\n### 需求 1：é\n", "\n1. a", "\n1.2 b",
    "\nFor é: 2. a 3. b", "\n```json\n{\"waves\": [[\"1.1\"], {\"tasks\": [2, \"é\"]}]}\n```\n", "\n### 2. a\n",
];

/// The format's own lines, with some other syntax among them.
fn text(pieces: &'static [&str], most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![3 => select(pieces).prop_map(str::to_owned), 1 => soup(3)];
    vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

fn input(pieces: &'static [&str]) -> impl Strategy<Value = String> {
    let verbs = select(&["done", "ready", "in-progress", "create"][..]);
    let edit = (verbs, 0..4, soup(2), text(pieces, 2))
        .prop_map(|(verb, place, title, body)| format!("{verb} {place} a{title}|{body}"));
    (vec(text(pieces, 12), 2), vec(edit, 2), line_ending()).prop_map(|(files, edits, ending)| {
        let files = files.iter().map(|file| file.replace('\n', ending));
        Vec::from_iter(files.chain(edits)).join(SEPARATOR)
    })
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn any_feature_of_spec_kit_is_read_edited_and_merged(input in input(SPEC_KIT)) {
        checks::run("spec_kit", input.as_bytes());
    }

    #[test]
    fn any_spec_of_kiro_is_read_edited_and_merged(input in input(KIRO)) {
        checks::run("kiro", input.as_bytes());
    }
}
