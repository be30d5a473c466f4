use serde_json::{Value, json};

use super::edited;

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
