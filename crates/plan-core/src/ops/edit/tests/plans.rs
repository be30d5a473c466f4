use serde_json::{Value, json};

use super::{edited, open, refused};
use crate::testing::{call, column};

#[track_caller]
fn plan(text: &str, mut input: Value) -> String {
    input["id"] = "a".into();
    edited(&[("docs/plans/a.md", text)], input)
}

#[test]
fn steps_are_numbered_as_before_the_call_and_stay_in_sequence() {
    let input = json!({
        "removeStep": 1,
        "rewordStep": { "step": 2, "text": "Two. Verify: new." },
        "addStep": "D.\nMore.",
        "moveStep": [{ "from": 4, "to": 2 }, { "from": 2, "to": 3 }],
    });
    assert_eq!(
        plan("# Plan: A\n## Steps\n1. [ ] A.\n2. [x] B. Why: w. Verify: v.\n3. [ ] C.\n", input),
        "# Plan: A\n## Steps\n1. [ ] D.\n   More.\n2. [ ] C.\n3. [x] Two. Why: w. Verify: new.\n"
    );
}

#[test]
fn a_wider_number_indents_what_its_step_holds() {
    let text = "# Plan: A\n## Steps\n9. [ ] A\n   - [x] Holds\n10. [ ] B\n";
    assert_eq!(
        plan(text, json!({ "moveStep": { "from": 1, "to": 2 } })),
        "# Plan: A\n## Steps\n9. [ ] B\n10. [ ] A\n    - [x] Holds\n"
    );
}

#[test]
fn missing_sections_are_started_in_their_usual_order() {
    let input = json!({ "addStep": "S", "addFile": "a.rs (new) — why", "addCriterion": "C" });
    assert_eq!(
        plan("# Plan: A\n\n## Verification\n\nV.\n", input),
        "# Plan: A\n\n## Files\n\n- `a.rs` (new) — why\n\n## Steps\n\n1. [ ] S\n\n\
         ## Acceptance Criteria\n\n- [ ] C\n\n## Verification\n\nV.\n"
    );
}

#[test]
fn a_heading_takes_its_details_along() {
    let text = "# A Implementation Plan\n\n## Task 1: A ✅\n\n### Why\n\n---\n\n## Task 2: B\n\nb\n\n---\n\n## Task 3: C\n";
    let input = json!({ "title": "Z", "removeStep": 2, "addStep": "D. Why: d.", "moveStep": { "from": 1, "to": 3 } });
    assert_eq!(
        plan(text, input),
        "# Z Implementation Plan\n\n---\n\n## Task 1: C\n\n---\n\n## Task 2: A ✅\n\n### Why\n\n---\n\n## Task 3: D.\n\nWhy: d.\n"
    );
}

#[test]
fn each_task_counts_its_own_steps() {
    let task = |n: u8, steps: &str| format!("### Task {n}: T\n\n{steps}\n");
    let step = |n: u8, words: &str| format!("- [ ] **Step {n}: {words}**\n\nRun {words}.\n");
    let before = [task(1, &[step(1, "a"), step(2, "b")].join("\n")), task(2, &step(1, "c"))];
    let after = [task(1, &step(1, "b")), task(2, &[step(1, "c"), step(2, "a")].join("\n"))];
    assert_eq!(
        plan(&before.concat(), json!({ "moveStep": { "from": 1, "to": 3 } })),
        after.concat()
    );
}

#[test]
fn a_unit_keeps_its_name_and_its_bold() {
    let text = "# A\n\n## Implementation Units\n\n- U1. **A**\n- U3. **B**\n- U2. **C**\n";
    let input =
        json!({ "removeStep": 1, "rewordStep": { "step": 2, "text": "U3. Z" }, "addStep": "D" });
    assert_eq!(
        plan(text, input),
        "# A\n\n## Implementation Units\n\n- U3. **Z**\n- U2. **C**\n- U4. **D**\n"
    );
}

#[test]
fn a_todo_stays_yaml() {
    let todo = |id: &str, content: &str| {
        format!("  - id: {id}\n    content: {content}\n    status: pending\n")
    };
    let file = |todos: [String; 2]| format!("---\nname: A\ntodos:\n{}---\n", todos.concat());
    let input = json!({ "replace": { "old": "One", "new": "A: #1" }, "removeStep": 2, "addStep": "Ship it" });
    assert_eq!(
        plan(&file([todo("a", "One more"), todo("b", "Two")]), input),
        file([todo("a", "\"A: #1 more\""), todo("ship-it", "Ship it")])
    );
}

#[test]
fn a_file_keeps_its_note_unless_it_gets_a_whole_line() {
    let text = "# Plan: A\n## Files\n* src/\n  * a.rs (new) — one\n  * b.rs — two\n* c.rs\n";
    let reworded = json!([{ "old": "src/a.rs", "new": "src/z.rs" }, { "old": "src/b.rs", "new": "src/b.rs (deleted)" }]);
    assert_eq!(
        plan(text, json!({ "rewordFile": reworded, "removeFile": "c.rs", "addFile": "d.rs" })),
        "# Plan: A\n## Files\n* src/\n  * z.rs (new) — one\n  * `b.rs` (deleted)\n* `d.rs`\n"
    );
}

#[test]
fn a_file_goes_wherever_it_is_named() {
    let text = "# A\n\n### U1. A\n\n**Files:** create `a.rs`; modify `b.rs`\n\n### U2. B\n\n**Files:** `c.rs`, `a.rs`\n";
    assert_eq!(
        plan(text, json!({ "removeFile": "a.rs" })),
        "# A\n\n### U1. A\n\n**Files:** modify `b.rs`\n\n### U2. B\n\n**Files:** `c.rs`\n"
    );
}

const TASKS: &str = "# A Implementation Plan\n\n### Task 1: T\n\n**Files:**\n- Create: `a.rs`\n\n\
    - [ ] **Step 1: Test**\n\nRun: `make`\nExpected: FAIL\n\n### Task 2: U\n\n- [ ] **Step 1: Ship**\n";

#[test]
fn a_bold_step_takes_any_words_and_a_labelled_check() {
    let reworded = |text: &str| plan(TASKS, json!({ "rewordStep": { "step": 1, "text": text } }));
    assert_eq!(reworded("Step 1: Try"), TASKS.replace("Test", "Try"));
    assert_eq!(reworded("Try **/*.rs"), TASKS.replace("Test", "Try \\*\\*/*.rs"));
    assert_eq!(reworded("Verify: ok"), TASKS.replace("Run: `make`\nExpected: FAIL", "Verify: ok"));
}

#[test]
fn a_reason_alone_keeps_the_words_of_its_step() {
    let text = "# Plan: A\n## Steps\n1. [ ] Mix.\n   Why: old\n2. [ ] Verify: old\n";
    let steps = json!([{ "step": 1, "text": "Why: new" }, { "step": 2, "text": "Verify: new" }]);
    assert_eq!(plan(text, json!({ "rewordStep": steps })), text.replace("old", "new"));
}

#[test]
fn a_task_goes_by_its_label_and_its_files_are_named() {
    let files = [("docs/plans/a.md", TASKS)];
    let error = refused(&files, json!({ "id": "a", "removeStep": 2 }));
    assert!(error.hint.unwrap().contains("remove that section"));
    let output = call(&mut open(&files), "edit", json!({ "id": "a", "removeSection": "Task 1" }));
    assert_eq!(column(&output["changes"], "field"), "section step file");
}

#[test]
fn two_files_never_get_one_path() {
    let text = "# Plan: A\n## Files\n- `a.rs` — one\n- `b.rs` — two\n";
    let swap = json!([{ "old": "a.rs", "new": "b.rs" }, { "old": "b.rs", "new": "a.rs" }]);
    let error = refused(&[("docs/plans/a.md", text)], json!({ "id": "a", "rewordFile": swap }));
    assert_eq!(error.message, "a lists b.rs already");
    assert_eq!(
        plan(text, json!({ "rewordFile": swap[0], "removeFile": "b.rs" })),
        "# Plan: A\n## Files\n- `b.rs` — one\n"
    );
}
