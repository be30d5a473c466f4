//! No text in the files of OpenSpec, and no edit of a change, breaks the reader or the editor.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::checks::{self, SEPARATOR};
use crate::generate::{line_ending, soup};

const TASKS: &[&str] = &[
    "\n## 1. A\n",
    "\n## Notes\n",
    "\n- [ ] 1.1 ",
    "\n  * [x] ",
    "\n2) []",
    "\n- [é] ",
    "\n```\n",
];

#[rustfmt::skip]
const REQUIREMENTS: &[&str] = &[
    "\n## Purpose\n", "\n## Requirements\n", "\n## ADDED Requirements\n",
    "\n## MODIFIED Requirements\n", "\n## REMOVED Requirements\n", "\n## RENAMED Requirements\n",
    "\n### Requirement: A\n", "\n### Requirement: a\nIt SHALL.\n", "\n###Requirement:", "\n### ",
    "\n#### Scenario: S\n- a\n", "\n#### ", "\n- FROM: `### Requirement: A`\n",
    "\n- TO: `### Requirement: a`\n", "\n- `### Requirement: A`\n",
];

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "\nschema: spec-driven\n", "\nschema: ", "\ncontext: |\n  ", "\ncontext: ", "\nskip_specs: true\n",
    "\napply:\n  tracks: ", "\napply: {tracks: '**/*.md'}\n", "proposal.md", "\nstore: ",
    "\nartifacts:\n  - id: tasks\n    generates: ",
];

/// Mostly these pieces, among other syntax.
fn text(pieces: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![3 => select(pieces).prop_map(str::to_owned), 1 => soup(3)];
    vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn any_change_is_read_and_edited(
        tasks in text(TASKS, 10), delta in text(REQUIREMENTS, 12), spec in text(REQUIREMENTS, 12),
        schema in text(KEYS, 4), note in text(TASKS, 4), ending in line_ending(),
    ) {
        let parts = [tasks, delta, spec, schema, note].map(|part| part.replace('\n', ending));
        checks::run("openspec", parts.join(SEPARATOR).as_bytes());
    }
}
