//! No text in a folder of plans, and no tick in it, breaks the reader, the editor or the merge.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::checks::{self, SEPARATOR};
use crate::generate::{line_ending, soup};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n# Plan: A\n", "\n# A\n", "\n## Steps\n", "\n## Progress\n", "\n## Implementation\n", "\n## Status\n",
    "\n## Phase 1", "\n### Task 1: ", "\n### U1. é", "\n### 2. Add", "\n#### Step 2.1 ", "\n**Step 1: ",
    "\n- [ ] **Step 2:** ", "\n- U2. **", "\n- [ ] (2026-01-05) ", "\n1. ", "**", " ✅", " (done)", "[x] ",
    "\n**Files:**", "\n- Modify: ", " `a/b.rs:1-2`", " (new), ", "[a.rs](b)", "\n## Critical Files\n",
    "\n| `a.rs` | New | é |", "\nRun: ", "\nExpected:", "\n- **Verification:** ", "\n**Status:** ", "Done",
    "\n```markdown\n", "\n```sh\n", "\n```\n", "\n## Definition of Done\n- a", "\n\n",
];

#[rustfmt::skip]
const FRONT_MATTER: &[&str] = &[
    "todos:\n", "todos:\n  - content: a\n", "  - id: é\n", "    content: 'b: c\n", "    status: pending\n",
    "    status:\n", "- id: a\n", "content: \"\n", "status: done\n", "      - a\n", "name: é\n", "  -\n",
];

const EDITS: &[&str] =
    &["step 1", "step 2", "step 3", "undoStep 1", "status completed", "note ### Task 5"];

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn any_plan_is_read_ticked_and_merged(
        front in vec(select(FRONT_MATTER), 0..5),
        body in vec(prop_oneof![4 => select(PIECES).prop_map(str::to_owned), 1 => soup(2)], 0..20),
        edits in vec(select(EDITS), 2), ending in line_ending(),
    ) {
        let front = if front.is_empty() { String::new() } else { format!("---\n{}---\n", front.concat()) };
        let file = (front + &body.concat()).replace('\n', ending);
        checks::run("dialects", format!("{file}{SEPARATOR}{}", edits.join(SEPARATOR)).as_bytes());
    }
}
