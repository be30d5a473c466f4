use super::*;
use crate::ErrorCode;
use crate::testing::try_call;

#[test]
fn a_feature_has_its_tasks_and_takes_its_status_from_them() {
    let mut plan = with_tasks(TASKS);
    assert_eq!(tasks(&mut plan), "T001:done T002:ready T003:ready T004:ready");
    let feature = show(&mut plan, "007");
    assert_eq!([&feature["id"], &feature["title"]], ["007-shelves", "Shelves"]);
    assert_eq!(feature["childProgress"], json!({ "done": 1, "total": 4, "unit": "items" }));
    assert_eq!(feature["criteria"], json!([]));
    assert_eq!(findings(&mut plan), "");

    let status = |mut plan| show(&mut plan, "007")["status"].clone();
    assert_eq!(status(project(&[(SPEC_PATH, SPEC)])), "draft");
    assert_eq!(status(with_tasks("- [ ] T001 a")), "ready");
    assert_eq!(status(plan), "in-progress");
    assert_eq!(status(project(&[(TASKS_PATH, "- [X] T001 a")])), "done");
}

#[test]
fn specs_alone_prove_nothing_and_the_folder_may_be_elsewhere() {
    let count = |files: &[(&str, &str)]| {
        call(&mut Workspace::from_files(files.to_vec()).unwrap(), "list", json!({}))["total"]
            .clone()
    };
    assert_eq!(count(&[(TASKS_PATH, TASKS)]), 0);
    assert_eq!(count(&[(".speckit/features/001-a/tasks.md", TASKS)]), 5);
    let current = (".specify/feature.json", r#"{"feature_directory": "docs/features/001-a"}"#);
    assert_eq!(count(&[current, ("docs/features/001-a/TASKS.MD", TASKS)]), 5);
}

#[test]
fn a_short_id_works_where_it_is_unique() {
    let mut plan = project(&[
        (SPEC_PATH, SPEC),
        (TASKS_PATH, TASKS),
        ("specs/007-loans/tasks.md", "- [ ] T001 a"),
        ("specs/20260105-093000-tags/tasks.md", "- [ ] T001 a"),
    ]);
    for typed in ["007-shelves/T004", "007/T004", "T004", "007-Shelves/t004"] {
        assert_eq!(show(&mut plan, typed)["id"], "007-shelves/T004");
    }
    assert_eq!(show(&mut plan, "20260105-093000/T001")["parent"], "20260105-093000-tags");
    assert_eq!(show(&mut plan, "007/FR-002")["title"], "A book MAY be on several shelves.");
    for typed in ["T001", "007/T001", "007"] {
        let error = try_call(&mut plan, "show", json!({ "id": typed })).unwrap_err();
        assert_eq!(error.code, ErrorCode::AmbiguousId, "{typed}");
    }
    assert_eq!(findings(&mut plan), "");
}

#[test]
fn a_task_is_read_however_it_is_typed() {
    for (line, expected) in [
        ("* [X] **T1.1** [P1] [US1, US2] Title", "T1.1:done"),
        ("+ [ ] T012a: Title", "T012a:ready"),
        ("1. [x] `T012` - Title", "T012:done"),
        ("  -\t[\u{A0}]\u{A0}[T012] [P] Title", "T012:ready"),
        ("- [ ] [P] T-012 Title", "T-012:ready"),
        ("- [x] T001-MIN Title", "T001-MIN:done"),
        ("- [x] T024-T027 Title", "T024:done"),
        ("- [ ] **T012 [US1] Title**", "T012:ready"),
        ("### [x] T012 Title\n\nMore.", "T012:done"),
    ] {
        let mut plan = with_tasks(line);
        assert_eq!(tasks(&mut plan), expected);
        assert_eq!(show(&mut plan, expected.split(':').next().unwrap())["title"], "Title");
        assert_eq!(findings(&mut plan), "", "{line}");
    }
}

#[test]
fn other_boxes_are_no_tasks_and_are_not_passed_over_in_silence() {
    let hidden = "```\n- [ ] T002 a\n```\n\n<!--\n- [ ] T003 a\n-->\n";
    let mut plan = project(&[
        (
            TASKS_PATH,
            &format!("- [ ] T001 a\n  - [x] Part\n- [ ] Tidy up\n- [ ] Tests\n\n{hidden}"),
        ),
        ("specs/007-shelves/checklists/tasks.md", "- [ ] T009 a"),
    ]);
    assert_eq!(tasks(&mut plan), "T001:ready");
    assert_eq!(column(&show(&mut plan, "T001")["criteria"], "text"), "Part");
    assert_eq!(findings(&mut plan), "spec-kit-unnumbered-boxes:3");

    for (list, expected) in [
        ("### T001: A heading\n\n- [ ] It builds", "spec-kit-no-tasks:3"),
        ("- [~] T001 a", "odd-checkbox:1"),
        ("- [ ] T001 a\n- [ ] T001 b", "duplicate-id:2"),
        ("- [ ] T001 a\n\n```\n- [ ] T002 b", "unclosed-fence:3"),
    ] {
        assert_eq!(findings(&mut with_tasks(list)), expected);
    }
}

#[test]
fn a_repeated_id_is_named_by_its_lines() {
    let mut plan = with_tasks("- [ ] T001 a\n### [ ] T001 b");
    let issue = &call(&mut plan, "validate", json!({}))["issues"][0];
    assert_eq!(issue["message"], format!("007-shelves/T001 is also the id of {TASKS_PATH}:1"));
    let refusal = refusal(&mut plan, "update", json!({ "id": "T001", "status": "done" }));
    assert!(refusal.contains(&format!("tasks: {TASKS_PATH}:1, {TASKS_PATH}:2")), "{refusal}");
}

#[test]
fn citations_are_read_in_lists_and_ranges() {
    for (written, expected) in [
        ("[US1-US2] a (FR-001, SC-001)", "US1 US2 FR-001 SC-001"),
        ("a FR-001..FR-003", "FR-001 FR-002 FR-003"),
        ("a FR-001–003", "FR-001 FR-002 FR-003"),
        ("a FR-001-003", "FR-001 FR-002 FR-003 FR-001"),
        ("a FR-001/003", "FR-001 FR-003"),
        ("a FR-001 - 100 books", "FR-001"),
        ("a FR-003b and FR-004", "FR-003 FR-004a"),
        ("a\n  - `b` meets FR-1", "FR-001"),
        ("a (as spec 005 FR-018, FR-019) and spec/006 FR-020", ""),
        ("a\n  ```\n  FR-009\n  ```", ""),
    ] {
        let mut plan = with_tasks(&format!("- [ ] T001 {written}"));
        assert_eq!(targets(&mut plan, "T001", "covers"), expected, "{written}");
        assert_eq!(findings(&mut plan), "", "{written}");
    }
}

#[test]
fn an_id_may_have_two_numbers() {
    let spec = "- **FR-007-001**: a\n- **FR-007-002**: b\n- **FR-007-003**: c";
    let list = "- [ ] T001 a (FR-007-001..003)\n- [ ] T002 b (FR-007-004)";
    let mut plan = project(&[(SPEC_PATH, spec), (TASKS_PATH, list)]);
    assert_eq!(targets(&mut plan, "T001", "covers"), "FR-007-001 FR-007-002 FR-007-003");
    assert_eq!(findings(&mut plan), "broken-ref:2");
}

#[test]
fn a_missing_requirement_is_a_broken_reference_with_its_place_and_a_suggestion() {
    let mut plan = with_tasks("- [ ] T001 [US3] a (SC-011) (depends on T009)");
    let issues = &call(&mut plan, "validate", json!({}))["issues"];
    assert_eq!(column(issues, "code"), ["BROKEN_REFERENCE"; 3].join(" "));
    assert_eq!(column(issues, "column"), "13 21 41");
    assert!(issues[1]["hint"].as_str().unwrap().starts_with("did you mean 007-shelves/SC-001"));
}

#[test]
fn what_a_spec_does_not_define_at_all_gives_one_note() {
    let mut plan = with_tasks("- [ ] T001 a (NFR-001)\n- [ ] T002 b (NFR-002)");
    assert_eq!(findings(&mut plan), "spec-kit-unchecked-citations:1");
    let mut plan = project(&[(SPEC_PATH, "- **FR-001**: a\n- FR-001 is new\n- **FR-001**: b")]);
    assert_eq!(findings(&mut plan), "spec-kit-repeated-requirement:3");
}

#[test]
fn stories_that_only_the_list_introduces_give_one_note() {
    let list = "## Phase 5: User Story 3 - Share\n- [ ] T001 [US3] a\n- [ ] T002 [US3] b\n\
        ### Sorting (US4), status 5\n- [ ] T003 [US4] c\n- [ ] T004 [US5] d";
    assert_eq!(findings(&mut with_tasks(list)), "broken-ref:6 spec-kit-unchecked-citations:2");
}

#[test]
fn a_missing_requirement_is_reported_once_however_often_it_is_cited() {
    let mut plan = with_tasks("- [ ] T001 [US3] a\n- [ ] T002 [US3] b FR-009\n- [ ] T003 [US3] c");
    assert_eq!(findings(&mut plan), "broken-ref:1 broken-ref:2");
    let issues = &call(&mut plan, "validate", json!({}))["issues"];
    assert_eq!(column(issues, "hint").matches("cites it again").count(), 1);
}

#[test]
fn a_task_may_wait_for_one_of_another_feature() {
    let loans = ("specs/001-loans/tasks.md", "- [ ] T011 a\n- [ ] T012 b\n- [ ] T013 c");
    for (written, expected, found) in [
        ("001-loans/T012", "T012", ""),
        ("001/T011-T013", "T011 T012 T013", ""),
        ("001/T012, 001/T019", "T012 T019", "broken-ref:1"),
    ] {
        let list = format!("- [ ] T001 a (depends on {written})");
        let mut plan = project(&[loans, (TASKS_PATH, &list)]);
        assert_eq!(targets(&mut plan, "T001", "blocked-by"), expected, "{written}");
        assert_eq!(findings(&mut plan), found, "{written}");
        assert_eq!(ready(&mut plan), "T011", "{written}");
    }
}

#[test]
fn stories_and_requirements_are_found_in_other_forms() {
    let spec = "### Histoire 1 - Ranger (Priorité : P1)\n\n### 用户故事 2：改名\n\n## user\u{A0}story\u{A0}3\n\n\
        ### Phase 4: Ship (P2)\n\n| FR-001 | In a table |\n\n#### FR-AUTH-002: As a heading\n\n**NFR-1**: A paragraph\n";
    let list = "- [ ] T001 [US1] [US2] [US3] a FR-001 FR-AUTH-002 NFR-1";
    let mut plan = project(&[(SPEC_PATH, spec), (TASKS_PATH, list)]);
    assert_eq!(targets(&mut plan, "T001", "covers"), "US1 US2 US3 FR-001 FR-AUTH-002 NFR-1");
    assert!(!names(&show(&mut plan, "007")["links"]).contains("US4"));
    assert_eq!(findings(&mut plan), "");
}

#[test]
fn only_a_tasks_own_dependencies_count() {
    for (written, expected) in [
        ("(depends on T001, T002 and T003)", "T001 T002 T003"),
        ("[Depends on T001..T003]", "T001 T002 T003"),
        ("\n  - **Blocked by**: T002", "T002"),
        ("since T003 depends on T001", ""),
        ("and no longer depends on T001", ""),
    ] {
        let list = format!("- [ ] T001 a\n- [ ] T002 a\n- [ ] T003 a\n- [ ] T004 a {written}");
        assert_eq!(targets(&mut with_tasks(&list), "T004", "blocked-by"), expected, "{written}");
    }
    let mut plan = with_tasks("- [x] T001-T003 a\n- [ ] T004 b (depends on T002)");
    assert_eq!(ready(&mut plan), "T004");
}

#[test]
fn next_gives_the_first_open_task_or_its_run() {
    assert_eq!(ready(&mut with_tasks(TASKS)), "T002 T003");
    for (list, expected) in [
        ("- [ ] T001 a\n- [ ] T002 [P] b", "T001"),
        ("- [ ] T001 [P] a\n- [x] T002 [P] b\n- [ ] T003 [P] c", "T001 T003"),
        ("- [ ] T001 [P] a\n## Phase 2\n- [ ] T002 [P] b", "T001"),
        ("- [ ] T001 [P] a\n- [ ] T002 [P] b (depends on T001)", "T001"),
        ("- [ ] T001 a (depends on T003)\n- [ ] T002 b\n- [ ] T003 c", "T003"),
    ] {
        assert_eq!(ready(&mut with_tasks(list)), expected, "{list}");
    }
}

#[test]
fn the_current_feature_goes_first_and_an_archived_one_never() {
    let mut plan = project(&[
        (".specify/feature.json", r#"{"feature_directory": "specs/007-shelves"}"#),
        ("specs/001-loans/tasks.md", "- [ ] T011 a"),
        ("specs/archive/002-fax/tasks.md", "- [ ] T021 a"),
        (TASKS_PATH, "- [ ] T071 a"),
    ]);
    assert_eq!(ready(&mut plan), "T071 T011");
}

#[test]
fn the_context_of_a_task_has_what_it_cites_and_not_the_whole_spec() {
    let design = "# Plan\n\n## Summary\n\nOne table.\n\n## Technical Context\n\nLong.\n";
    let mut plan =
        project(&[(SPEC_PATH, SPEC), (TASKS_PATH, TASKS), ("specs/007-shelves/plan.md", design)]);
    let context = call(&mut plan, "context", json!({ "id": "T002", "markdown": true }));
    assert_eq!(names(&context["related"]), "US1 FR-002");
    assert_eq!(column(&context["excerpts"], "title"), "Phase Plan Constitution");
    let text = context["markdown"].as_str().unwrap();
    for wanted in ["puts a book", "A book can be shelved", "One table", "constitution.md"] {
        assert!(text.contains(wanted), "{wanted}");
    }
    for unwanted in ["new name", "FR-001", "Long", "T003"] {
        assert!(!text.contains(unwanted), "{unwanted}");
    }
    assert!(show(&mut plan, "T004")["body"].as_str().unwrap().ends_with("on the cover"));
}

#[test]
fn a_link_to_another_feature_is_an_edge() {
    let list = "- [ ] T001 As in [loans](../001-loans/plan.md) and [ours](missing.md)";
    let mut plan = project(&[(TASKS_PATH, list), ("specs/001-loans/plan.md", "# Plan\n")]);
    assert!(column(&show(&mut plan, "T001")["links"], "id").contains("001-loans"));
    assert_eq!(findings(&mut plan), "");
}

#[test]
fn a_struck_task_has_both_ends_of_its_strike_or_neither() {
    for (line, title) in [
        ("- [ ] ~~T001 Add a table~~", "~~Add a table~~"),
        ("- [ ] ~~T001 [P] Add a table~~ (not needed)", "~~Add a table~~ (not needed)"),
        ("- [ ] T001 ~~Add a table~~", "~~Add a table~~"),
        ("- [ ] ~~T001~~ Add a table", "Add a table"),
    ] {
        assert_eq!(show(&mut with_tasks(line), "T001")["title"], title, "{line}");
    }
}

#[test]
fn what_is_struck_out_no_longer_counts() {
    for line in ["~~T001 Old (FR-099)~~", "~~T001~~ Old", "T001 [P] ~~Old~~.", "~~T001 Old~~ (no)"]
    {
        let mut plan = with_tasks(&format!("- [ ] {line}\n- [ ] T002 New\n"));
        assert_eq!(show(&mut plan, "T001")["status"], "cancelled", "{line}");
        let said = refusal(&mut plan, "update", json!({ "id": "T001", "status": "ready" }));
        assert!(said.contains("is struck out"), "{said}");
        assert_eq!([ready(&mut plan), findings(&mut plan)], ["T002", ""], "{line}");
        set_status(&mut plan, "T002", "done");
        assert_eq!(show(&mut plan, "007")["status"], "done", "{line}");
    }
    for line in [
        "T001 ~~Old~~ New",
        "T001 ~~Old~~\n  New",
        "T001 New ~~old~~",
        "T001 New ~~(depends on T002)~~",
    ] {
        let mut plan = with_tasks(&format!("- [ ] {line}\n- [ ] T002 New\n"));
        assert_eq!(ready(&mut plan), "T001", "{line}");
    }
    let mut plan =
        with_tasks("- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 C (depends on ~~T001~~, T002)");
    assert_eq!(targets(&mut plan, "T003", "blocked-by"), "T002");
}

#[test]
fn a_struck_line_is_no_part_of_the_task_above() {
    let mut plan = with_tasks("- [ ] T001 A\n- [ ] T002 B\n~~- [ ] T003 C~~\n");
    call(&mut plan, "edit", json!({ "id": "T002", "title": "D" }));
    assert_eq!(text(&plan), "- [ ] T001 A\n- [ ] T002 D\n~~- [ ] T003 C~~\n");
    call(&mut plan, "delete", json!({ "id": "T002" }));
    assert_eq!(text(&plan), "- [ ] T001 A\n~~- [ ] T003 C~~\n");
}
