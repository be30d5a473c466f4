//! No text in a Backlog.md task, and no edit of one, breaks the reader, the editor or the merge.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::checks::{self, SEPARATOR};
use crate::generate::{line_ending, soup};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 a\n- [ ] #2 b\n<!-- AC:END -->\n",
    "\n## Implementation Notes\n\n<!-- SECTION:NOTES:BEGIN -->\n", "\n<!-- SECTION:NOTES:END -->\n",
    "\n## Description\n<!-- SECTION:DESCRIPTION:BEGIN -->", "<!-- SECTION:DESCRIPTION:END -->\n",
    "\n## Definition of Done\n", "\n## Final Summary\n", "<!-- DOD:BEGIN -->", "<!-- DOD:END -->",
    "\n- [ ] #3 ", "\n- [X] ",
];

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "title: >-\n  a\n  b\n", "status: Done\n", "labels: []\n", "labels: [a, 'b']\n", "# why\n",
    "dependencies:\n  - task-2\n", "dependencies: TASK-9\n", "reporter: @ada\n", "type: bug\n",
    "assignee: [@ada]\n", "updated_date: '2026-01-01 10:00'\n", "ordinal: 1e99\n", "a: [\n",
];

/// Markers and headings among other syntax.
fn text(most: usize) -> impl Strategy<Value = String> {
    let piece = prop_oneof![select(PIECES).prop_map(str::to_owned), soup(3)];
    vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

fn edit() -> impl Strategy<Value = String> {
    let with_text =
        select(&["note ", "resolve ", "tags ", "reporter ", "create a|b|", "create "][..]);
    let whole = select(&["check 1", "check 2", "status done", "blockedBy 2", "note c"][..]);
    prop_oneof![
        (with_text, text(4)).prop_map(|(verb, text)| format!("{verb}{text}")),
        whole.prop_map(str::to_owned),
    ]
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn any_task_is_read_edited_and_merged(
        fields in vec(select(FIELDS), 0..4), body in text(10), edits in vec(edit(), 2),
        ending in line_ending(),
    ) {
        let file = format!("---\nid: TASK-1\n{}---\n{body}", fields.concat()).replace('\n', ending);
        checks::run("backlog", format!("{file}{SEPARATOR}{}", edits.join(SEPARATOR)).as_bytes());
    }
}
