use super::*;

#[test]
fn titles_lose_only_what_says_that_they_are_plans() {
    let titles = DIALECTS.map(|text| show(text)["title"].as_str().unwrap().to_owned());
    assert_eq!(titles, ["Oven Timer", "feat: Door lock", "Add a lamp", "Fan", "Bell"]);
    assert_eq!(show("## Summary\n# Late")["title"], "Late");
    assert_eq!(show("---\nname: Plan\n---\n# Named")["title"], "Named");
    assert_eq!(show("Only prose.")["title"], "a");
}

#[test]
fn the_status_is_written_or_follows_from_the_steps() {
    let todos = |words: &[&str]| {
        let todo = |word: &&str| format!("  - content: a\n    status: {word}\n");
        format!("---\ntodos:\n{}---\n", String::from_iter(words.iter().map(todo)))
    };
    for (text, status, stage) in [
        (SUPERPOWERS, "todo", "ready"),
        (CODEX, "in-progress", "active"),
        (&CODEX.replace("[ ]", "[x]"), "completed", "achieved"),
        (CLAUDE, "in-progress", "active"),
        ("# A\n> **Status**: ✅ Shipped (in May)", "shipped", "achieved"),
        ("# A\n## Status\n\nOn hold.", "on-hold", "blocked"),
        ("# A\n## Phase 1: B\n## Notes\nStatus: Done", "todo", "ready"),
        ("---\nstatus: Done\n---\n**Status:** Draft", "Done", "achieved"),
        ("---\nstatus: complete (two tests are left for later)\n---", "complete", "achieved"),
        ("# Plan: A\n## Steps\n1. [x] a", "completed", "achieved"),
        (&todos(&["in_progress", "pending"]), "in-progress", "active"),
        (&todos(&["completed", "cancelled"]), "completed", "achieved"),
        (&todos(&["cancelled"]), "cancelled", "retired"),
    ] {
        let plan = show(text);
        assert_eq!([&plan["status"], &plan["stage"]], [status, stage], "{text}");
    }
}

#[test]
fn a_status_that_cannot_be_told_is_named() {
    for words in ["Design complete, awaiting work", "Completed phase 1 only"] {
        let text = format!("# A\n**Status:** {words}\n## Step 1: B");
        assert_eq!(show(&text)["status"], "todo");
        assert_eq!(findings(&mut open(&text)), ["info unclear-plan-status"]);
    }
}

#[test]
fn files_are_read_wherever_a_dialect_names_them() {
    assert_eq!(
        show(SUPERPOWERS)["files"],
        json!([
            { "path": "src/timer.py", "badge": "new", "note": null },
            { "path": "src/oven.py", "badge": "modified", "note": "(start it)" },
            { "path": "tests/timer.py", "badge": null, "note": null },
        ])
    );
    assert_eq!(column(&show(COMPOUND)["files"], "path"), "src/latch.rs src/door.rs");
    assert_eq!(column(&show(COMPOUND)["files"], "badge"), "new null");
    assert_eq!(
        show(CLAUDE)["files"],
        json!([{ "path": "src/bell.rs", "badge": "new", "note": "The bell" }])
    );
    let text = "# A\n## Files to Modify\n- [a.rs](../a.rs#L3) — x\n  - `b.run` changes\n- `go()` too\n\
                - and/or more\n## Step 1: B\n**File:** `c/d.rs:1,5-9`\n\n- `e.rs` is only mentioned";
    assert_eq!(column(&show(text)["files"], "path"), "a.rs c/d.rs");
}

#[test]
fn checks_and_criteria_are_told_from_steps() {
    let superpowers = show(SUPERPOWERS);
    assert_eq!(superpowers["steps"][1]["verify"], "Run: `pytest` Expected: FAIL");
    assert_eq!(superpowers["criteria"], json!([]));
    let compound = show(COMPOUND);
    assert_eq!(
        [&compound["steps"][0]["why"], &compound["steps"][0]["verify"]],
        ["Hold the door.", "It holds."]
    );
    assert_eq!(compound["verification"], json!(["`cargo test` passes"]));
    assert_eq!(column(&compound["criteria"], "text"), "The door stays shut");
    assert_eq!(show(CODEX)["verification"], json!(["Open the door and see the light."]));
}

#[test]
fn context_and_the_page_have_the_steps_of_the_front_matter() {
    for operation in ["context", "render"] {
        let output = call(&mut open(CURSOR), operation, json!({ "id": "a" }));
        assert!(output.to_string().contains("Spin it: slowly"), "{operation}");
    }
}

#[test]
fn the_page_loses_nothing_that_a_step_says() {
    let text =
        "# A\n## Progress\n- [ ] (2026-01-05) First\n\n  More, and **Why:** this\n  - nested";
    let page = call(&mut open(text), "render", json!({ "id": "a" }))["html"].to_string();
    assert!(
        ["2026-01-05", "First", "More", "this", "nested"].iter().all(|word| page.contains(word))
    );
}

#[test]
fn sound_plans_of_other_dialects_and_finished_ones_have_no_findings() {
    let boxless = "---\nstatus: completed\n---\n# Plan: A\n## Steps\n1. a *Why:* b";
    let announced = "# Plan: A\n## Files\n- Modify: `docs/plans/gone.md`";
    for text in DIALECTS.into_iter().chain([boxless, announced]) {
        assert_eq!(findings(&mut open(text)), [""; 0], "{text}");
    }
    let unticked = format!("---\nstatus: completed\n---\n{SUPERPOWERS}");
    assert_eq!(findings(&mut open(&unticked)), ["info completed-plan-open-item"]);
}
