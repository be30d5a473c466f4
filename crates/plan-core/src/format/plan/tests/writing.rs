use super::*;
use crate::internal::merge_file_in;

fn step_count(text: &str) -> usize {
    show(text)["steps"].as_array().unwrap().len()
}

#[test]
fn a_tick_is_written_in_the_form_of_its_step() {
    for (text, input, old, new) in [
        (SUPERPOWERS, json!({ "step": 1 }), "[ ] **Step 1", "[x] **Step 1"),
        (SUPERPOWERS, json!({ "step": 4 }), "2: Commit", "2: [x] Commit"),
        (COMPOUND, json!({ "step": 2 }), "U2. Key", "U2. [x] Key"),
        (CODEX, json!({ "undoStep": 1 }), "[x] (2026", "[ ] (2026"),
        (CURSOR, json!({ "step": 2 }), "pending # later", "completed # later"),
        (CURSOR, json!({ "undoStep": 1 }), "status: completed", "status: pending"),
        (CURSOR, json!({ "step": 3 }), "blades\n", "blades\n    status: completed\n"),
        (CLAUDE, json!({ "undoStep": 3 }), "Ring it ✅", "Ring it"),
        ("## Task 1\n", json!({ "step": 1 }), "Task 1", "Task 1 [x]"),
        ("## Task 1: A ✅\n**Step 1: B**", json!({ "undoStep": 1 }), "1: B", "1: [ ] B"),
        (CLAUDE, json!({ "status": "completed" }), "In progress", "completed"),
        (CURSOR, json!({ "status": "todo" }), "false\n", "false\nstatus: todo\n"),
    ] {
        let expected = text.replace(old, new);
        assert_eq!(updated(text, input.clone()), expected);
        assert_eq!(updated(&text.replace('\n', "\r\n"), input), expected.replace('\n', "\r\n"));
    }
}

#[test]
fn every_step_can_be_ticked_and_cleared_and_the_status_follows() {
    for text in [SUPERPOWERS, COMPOUND, CODEX, CURSOR] {
        let all = Vec::from_iter(1..=step_count(text));
        let ticked = updated(text, json!({ "step": all }));
        assert_eq!(show(&ticked)["status"], "completed");
        let cleared = show(&updated(&ticked, json!({ "undoStep": all })));
        assert_eq!(cleared["status"], "todo");
        assert_eq!(column(&cleared["steps"], "text"), column(&show(text)["steps"], "text"));
    }
}

#[test]
fn the_ticks_of_any_two_branches_merge() {
    let bare = "# A\n## Step 1: Go\n## Step 2: Go\n## Step 3\n";
    let twins = "# A\n## Task 1\n**Step 1: Go**\n**Step 2: Go**\n\n**Step 3: Go**\n";
    for text in DIALECTS.into_iter().chain([bare, twins]) {
        let count = step_count(text);
        for (ours, theirs) in (1..=count).flat_map(|a| (1..=count).map(move |b| (a, b))) {
            let sides = [ours, theirs].map(|step| updated(text, json!({ "step": step })));
            let files = [text, &sides[0], &sides[1]].map(str::as_bytes);
            let merged = merge_file_in(open(text).config(), PATH, files, 7);
            let both = updated(text, json!({ "step": [ours, theirs] }));
            assert_eq!(String::from_utf8_lossy(&merged.bytes), both);
        }
    }
}

#[test]
fn a_tick_does_not_merge_into_a_step_that_was_reworded() {
    for (text, old) in [(COMPOUND, "Key"), (CURSOR, "Stop")] {
        let ticked = updated(text, json!({ "step": 2 }));
        let reworded = text.replace(old, "Sell");
        let files = [text, &ticked, &reworded].map(str::as_bytes);
        assert_eq!(merge_file_in(open(text).config(), PATH, files, 7).conflicts, 1, "{text}");
    }
}

#[test]
fn a_note_adds_no_step() {
    for note in ["### U3. Bolt", "- [ ] Oil it", "## Progress"] {
        assert_eq!(steps(&updated(COMPOUND, json!({ "note": note }))), steps(COMPOUND));
    }
}

#[test]
fn an_indented_heading_between_nested_fences_is_stored_as_given() {
    let file = |text: &str| format!("# Plan: A\n\n## Prompt\n\n{text}\n\n## Steps\n\n1. Do it.\n");
    let quoted = "```md\nA\n\n```\nB\n\n    ## What\n```\n\nC\n```";
    let path = "docs/plans/a.md";
    let mut plan = crate::Workspace::from_files([(path, file("Old."))]).unwrap();
    let input = json!({ "id": "a", "setSection": { "name": "Prompt", "text": quoted } });
    plan.call("edit", &input.to_string()).unwrap();
    assert_eq!(plan.document(path).unwrap().text(), file(quoted));
}
