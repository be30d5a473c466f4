use super::*;

#[test]
fn a_tick_changes_one_byte_however_the_files_are_saved() {
    for save in SAVERS {
        let mut plan = with_tasks("");
        plan.set_file(SPEC_PATH, save(SPEC)).unwrap();
        plan.set_file(TASKS_PATH, save(TASKS)).unwrap();
        assert_eq!(targets(&mut plan, "T002", "covers"), "US1 FR-002");
        assert_eq!(findings(&mut plan), "");
        set_status(&mut plan, "T003", "done");
        assert_eq!(bytes_at(&plan, TASKS_PATH), save(&TASKS.replace("[ ] T003", "[x] T003")));
        set_status(&mut plan, "T003", "ready");
        assert_eq!(bytes_at(&plan, TASKS_PATH), save(TASKS));
    }
}

#[test]
fn a_tick_has_the_letter_that_the_file_uses() {
    let mut plan = with_tasks("- [X] T001 a\n- [ ] T002 b\n  - [ ] Part\n");
    call(&mut plan, "update", json!({ "id": "T002", "status": "done", "check": "Part" }));
    assert_eq!(text(&plan), "- [X] T001 a\n- [X] T002 b\n  - [x] Part\n");
}

#[test]
fn a_task_can_be_taken_out_of_turn_and_a_claim_needs_no_mark() {
    let mut plan = with_tasks("- [ ] T001 a\n- [ ] T002 b\n");
    assert_eq!(plan.offer("T002").unwrap().id, "007-shelves/T002");
    let task = plan.document(TASKS_PATH).unwrap().tasks().next().unwrap();
    assert_eq!(task.started_status, "ready");
    assert_eq!(set_status(&mut plan, "T002", "done")["warnings"], json!([]));
    assert_eq!(findings(&mut plan), "");
}

#[test]
fn what_cannot_be_stored_is_refused_with_what_to_do() {
    let mut plan = with_tasks(TASKS);
    for (input, expected) in [
        (json!({ "id": "T002", "status": "in-progress" }), "`claim` it instead"),
        (json!({ "id": "T002", "status": "cancelled" }), "use ready or done"),
        (json!({ "id": "T002", "resolve": "a" }), "set only its status"),
        (json!({ "id": "T002", "note": "a" }), "tasks.md:11"),
        (json!({ "id": "T002", "blockedBy": "T099" }), "can only wait for a task of"),
        (json!({ "id": "T002", "unset": "status" }), "set it to ready"),
        (json!({ "id": "T002", "priority": "high" }), "not an attribute"),
        (json!({ "id": "T00", "status": "done" }), "no entity"),
        (json!({ "id": "007", "status": "done" }), "update one of its tasks"),
        (json!({ "id": "007", "status": "shipped" }), "update one of its tasks"),
        (json!({ "id": "FR-001", "status": "done" }), "change its text"),
        (json!({ "id": "FR-001", "note": "a" }), "change its text"),
    ] {
        let refusal = refusal(&mut plan, "update", input);
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn the_usual_call_finishes_a_task_and_says_that_its_resolution_was_not_saved() {
    let mut plan = with_tasks(TASKS);
    let finish = json!({ "id": "T002", "status": "done", "resolve": "Added it." });
    let output = call(&mut plan, "update", finish);
    assert_eq!(text(&plan), TASKS.replace("[ ] T002", "[x] T002"));
    assert_eq!(column(&output["changes"], "field"), "status");
    assert!(output["warnings"][0].as_str().unwrap().starts_with("the resolution was not saved"));
}

#[test]
fn a_file_in_doubt_is_reported_and_never_written() {
    let conflict = "- [ ] T001 a\n<<<<<<< ours\n- [x] T002 b\n=======\n>>>>>>> theirs\n";
    let undecodable = b"- [ ] T001 caf\xE9\n";
    for (bytes, rule) in
        [(conflict.as_bytes(), "conflict-markers:2"), (undecodable, "undecodable-file:1")]
    {
        let mut plan = with_tasks("");
        plan.set_file(TASKS_PATH, bytes).unwrap();
        assert_eq!(findings(&mut plan), rule);
        let tick = json!({ "id": "007-shelves/T001", "status": "done" });
        assert!(refusal(&mut plan, "update", tick).contains(TASKS_PATH));
        let new = json!({ "type": "work", "title": "a" });
        assert!(refusal(&mut plan, "create", new).contains(TASKS_PATH));
    }
}

#[test]
fn a_new_task_follows_the_last_with_the_next_number() {
    for save in SAVERS {
        let mut plan = with_tasks("");
        plan.set_file(TASKS_PATH, save(TASKS)).unwrap();
        let new = json!({
            "type": "work", "title": "[US2] Add `$&` to \"names\"", "blockedBy": "T004", "body": "See\nFR-001",
        });
        assert_eq!(call(&mut plan, "create", new)["id"], "007-shelves/T005");
        let added =
            "cover\n- [ ] T005 [US2] Add `$&` to \"names\" (depends on T004)\n  - See\n    FR-001";
        assert_eq!(bytes_at(&plan, TASKS_PATH), save(&TASKS.replace("cover", added)));
        assert_eq!(targets(&mut plan, "T005", "covers"), "US2 FR-001");
    }
}

#[test]
fn numbers_that_were_used_are_not_given_again() {
    let next = |list: &str, reserved: &str| {
        let mut plan = with_tasks(list);
        plan.env_mut().reserved_ids.insert(reserved.to_owned());
        call(&mut plan, "create", json!({ "type": "task", "title": "a" }))["id"].clone()
    };
    assert_eq!(next("- [x] T009a a\n- [x] T002 b", "001-loans/T050"), "007-shelves/T010");
    assert_eq!(next("- [x] T024-T027 a", ""), "007-shelves/T028");
    assert_eq!(next("- [x] T-01 a", ""), "007-shelves/T-02");
    assert_eq!(next("- [x] T001 a", "007-shelves/T040"), "007-shelves/T041");
}

#[test]
fn the_first_tasks_start_the_list() {
    let mut plan = project(&[(SPEC_PATH, SPEC)]);
    let long = "長".repeat(500);
    let items = json!([
        { "type": "work", "title": long, "key": "a" },
        { "type": "work", "title": "b", "blockedBy": "@a" },
    ]);
    call(&mut plan, "create", json!({ "items": items }));
    assert_eq!(
        text(&plan),
        format!("# Tasks\n\n- [ ] T001 {long}\n- [ ] T002 b (depends on T001)\n")
    );
}

#[test]
fn among_several_features_the_parent_is_named_or_current() {
    let mut plan = project(&[(SPEC_PATH, SPEC), ("specs/001-loans/spec.md", "# Loans\n")]);
    let new = json!({ "type": "work", "title": "a" });
    assert!(refusal(&mut plan, "create", new.clone()).contains("such as 001-loans or 007-shelves"));
    let named = json!({ "type": "work", "title": "a", "parent": "001" });
    assert_eq!(call(&mut plan, "create", named)["id"], "001-loans/T001");
    plan.set_file(".specify/feature.json", r#"{"feature_directory": "specs/007-shelves"}"#)
        .unwrap();
    assert_eq!(call(&mut plan, "create", new)["id"], "007-shelves/T001");
}

#[test]
fn beside_a_plan_folder_only_a_parent_leads_into_the_list() {
    let mut plan = project(&[
        ("plan.toml", "[[sources]]\nformat = 'spec-kit'\ndir = 'specs'\n"),
        ("plan/WORK-001-a.md", "{% work id=\"WORK-001\" /%}"),
        (SPEC_PATH, SPEC),
    ]);
    let mut id = |input| call(&mut plan, "create", input)["id"].clone();
    assert_eq!(id(json!({ "type": "work", "title": "a" })), "WORK-002");
    assert_eq!(id(json!({ "type": "work", "title": "a", "parent": "007" })), "007-shelves/T001");
    assert_eq!(id(json!({ "type": "bug", "title": "a", "parent": "007" })), "BUG-001");
}

#[test]
fn a_new_task_that_would_not_read_back_is_refused() {
    let mut plan = with_tasks(TASKS);
    for (key, value, expected) in [
        ("body", "a\n- [ ] T009 b", "would not read back"),
        ("body", "a\n- [x] b", "would not read back"),
        ("body", "a\n```\nb", "would not read back"),
        ("title", "[US9] a", "US9, which does not exist"),
        ("title", "[P]", "would not read back"),
        ("criteria", "a", "takes no criteria"),
        ("blockedBy", "T099", "can only wait for a task of"),
        ("parent", "T002", "has no subtasks"),
        ("id", "T050", "leave the id out"),
        ("type", "spec", "start it with Spec Kit"),
    ] {
        let mut new = json!({ "type": "work", "title": "a" });
        new[key] = json!(value);
        let refusal = refusal(&mut plan, "create", new);
        assert!(refusal.contains(expected), "{value}: {refusal}");
    }
}
