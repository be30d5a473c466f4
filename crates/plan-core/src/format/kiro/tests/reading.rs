use super::*;

#[test]
fn a_spec_has_tasks_and_subtasks() {
    let mut plan = with_tasks(TASKS);
    assert_eq!(tasks(&mut plan), "1:done 2:ready 2.1:ready 2.2:ready 2.3:ready 3:ready");
    assert_eq!(show(&mut plan, "2.1")["parent"], "login/2");
    let spec = show(&mut plan, "login");
    assert_eq!([&spec["title"], &spec["status"]], ["Login", "in-progress"]);
    assert_eq!(spec["childProgress"], json!({ "done": 1, "total": 5, "unit": "items" }));
    assert_eq!(
        show(&mut plan, "login/R1.3")["title"],
        "WHEN five tries fail THEN the account rests"
    );
    assert_eq!(findings(&mut plan), "");
}

#[test]
fn every_mark_and_star_is_read() {
    let list = "- [-] 1. a\n- [~] 2. b\n- [X] 3. c\n- [ ]* 4. d\n- [x]\\* 5. e\n* [ ] **6. f**\n\
        - [ ] Task 7: g\n- [ ] 1.10 h\n- [ ] 3 tries are enough";
    let mut plan = with_tasks(list);
    let expected = "1:in-progress 2:ready 3:done 4:ready 5:done 6:ready 7:ready 1.10:ready";
    assert_eq!(tasks(&mut plan), expected);
    let optional = ["3", "4", "5"].map(|id| show(&mut plan, id)["attributes"]["optional"].clone());
    assert_eq!(optional, [json!(null), json!("true"), json!("true")]);
    assert_eq!(
        [&show(&mut plan, "6")["title"], &show(&mut plan, "1.10")["parent"]],
        ["f", "login/1"]
    );
    assert_eq!(findings(&mut plan), "kiro-unnumbered-boxes:9");
    assert_eq!(findings(&mut with_tasks("### Task 1: a\n\nDone.")), "kiro-no-tasks:1");
}

#[test]
fn open_optional_tasks_leave_a_spec_done_and_can_still_be_taken() {
    let mut plan =
        with_tasks("- [x] 1. a\n  - [x] 1.1 b\n  - [ ]* 1.2 c\n- [ ]* 2. d\n  - [ ] 2.1 e");
    let spec = show(&mut plan, "login");
    assert_eq!(spec["status"], "done");
    assert_eq!(spec["childProgress"], json!({ "done": 2, "total": 2, "unit": "items" }));
    assert_eq!(ready(&mut plan), "");
    assert_eq!(plan.offer("1.2").unwrap().id, "login/1.2");
}

#[test]
fn citations_are_read_in_every_spelling() {
    for (written, expected) in [
        ("_Requirements: 1.1–1.3, 2.1_", "R1.1 R1.2 R1.3 R2.1"),
        ("_Requirements:_ 1.1-3", "R1.1 R1.2 R1.3"),
        ("**Validates: Requirements 1.2 and 2.1**", "R1.2 R2.1"),
        ("_requirements: FR-1.1, NFR-3, Property 4, 5, 2.1 (all, 9.9)_", "R1.1 R2.1"),
        ("_Requirements: 1.1,\n    2.1_", "R1.1 R2.1"),
        ("_Requirements: 2_", "R2 R2.1"),
        ("_Requisitos: 1.1_", "R1.1"),
        ("_需求：1.1、2.1_", "R1.1 R2.1"),
        ("**验证需求: 1.3**", "R1.3"),
        ("_Requirements: all of them_", ""),
        ("Pin requirements.txt to 9.9", ""),
    ] {
        let mut plan = with_tasks(&format!("- [ ] 1. a\n  - {written}"));
        assert_eq!(targets(&mut plan, "1", "covers"), expected, "{written}");
        assert_eq!(findings(&mut plan), "", "{written}");
    }
}

#[test]
fn a_task_and_a_criterion_with_one_number_are_unrelated() {
    let mut plan = with_tasks("- [ ] 2. a\n  - [ ] 2.3 b\n    - _Requirements: 1.1, 2.3_");
    let issues = &call(&mut plan, "validate", json!({}))["issues"];
    assert_eq!(column(issues, "code"), "BROKEN_REFERENCE");
    assert_eq!([&issues[0]["line"], &issues[0]["column"]], [3, 27]);
    assert!(issues[0]["hint"].as_str().unwrap().contains("login/R2.1"));
}

#[test]
fn criteria_are_found_in_other_forms() {
    for spec in [
        "### Anforderung 2: a\n\n1. x\n2. Wanted",
        "### 要件2\n\n#### 受け入れ基準\n\n1. x\n1. Wanted",
        "### FR-2 a\n\n2.1 x\n2.2 Wanted",
        "## Requirement 2\n\n1. Why\n\n**Acceptance criteria:**\n\n- x\n- Wanted",
        "### Requirement 2\n\n1. x\n\nFor tools: 2. Wanted 3. y",
        "### 2. a\n\n1. x\n2. Wanted\n\n## Screens\n\n### 2. b\n",
        "### Requirement 2\n\n1. x\n2. Wanted\n\n### NFR-2\n\n1. y\n2. z",
    ] {
        let list = "- [ ] 1. a\n  - _Requirements: 2.2_";
        let mut plan = project(&[(SPEC_PATH, spec), (TASKS_PATH, list)]);
        assert_eq!(findings(&mut plan), "", "{spec}");
        let criterion = show(&mut plan, "login/R2.2");
        assert_eq!([&criterion["title"], &criterion["parent"]], ["Wanted", "login/R2"], "{spec}");
    }
}

#[test]
fn a_spec_without_criteria_gives_one_note() {
    let list = "- [ ] 1. a\n  - _Requirements: 1.1, 1.2_";
    for spec in ["# Requirements\n\nIt should work.", "### Requirement 1\n\nIt should work."] {
        let mut plan = project(&[(SPEC_PATH, spec), (TASKS_PATH, list)]);
        assert_eq!(findings(&mut plan), "kiro-unchecked-citations:2");
    }
    let twice = "### Requirement 1\n1. a\n### Requirement 1\n1. b";
    assert_eq!(findings(&mut project(&[(SPEC_PATH, twice)])), "kiro-repeated-requirement:3");
}

#[test]
fn the_criterion_of_a_bugfix_comes_with_the_heading_that_says_what_it_is() {
    let bugfix = "### Current Behavior\n\n1.1 It crashes after\n2.5 seconds\n\n### Expected\n\n2.1 It runs\n";
    let list = "- [ ] 1. a\n  - _Requirements: 1.1, 2.5_";
    let mut plan = project(&[(".kiro/specs/login/bugfix.md", bugfix), (TASKS_PATH, list)]);
    let context = call(&mut plan, "context", json!({ "id": "1" }));
    assert_eq!(
        column(&context["related"], "title"),
        "Current Behavior It crashes after 2.5 seconds"
    );
    assert_eq!(findings(&mut plan), "broken-ref:2");
}

#[test]
fn the_context_of_a_task_has_its_parent_and_its_criteria_with_their_story() {
    let mut plan = project(&[
        (SPEC_PATH, SPEC),
        (TASKS_PATH, TASKS),
        (".kiro/specs/login/design.md", "# A long design\n"),
        (".kiro/steering/tech.md", "# Rules\n"),
    ]);
    let context = call(&mut plan, "context", json!({ "id": "2.1", "markdown": true }));
    assert_eq!(names(&context["related"]), "2 R1 R1.1 R1.2");
    let paths = ".kiro/specs/login/design.md .kiro/steering/tech.md";
    assert_eq!(column(&context["excerpts"], "path"), paths);
    let text = context["markdown"].as_str().unwrap();
    assert!(text.contains("I want to sign in") && text.contains("in red"));
    assert!(["five tries", "sign out", "long design"].iter().all(|other| !text.contains(other)));
    assert_eq!(names(&call(&mut plan, "context", json!({ "id": "1" }))["related"]), "R1 R1.1");
}

#[test]
fn without_waves_the_first_required_leaf_is_next() {
    let mut plan = with_tasks(TASKS);
    for expected in ["2.1", "2.3", "3"] {
        assert_eq!(ready(&mut plan), expected);
        set_status(&mut plan, expected, "done");
    }
    assert_eq!(ready(&mut with_tasks("- [-] 1. a\n- [ ] 2. b")), "");
    let parallel = "- [ ] 1. (P) a\n- [ ] 2. (P) b\n- [ ] 3. (P) c\n  - _Depends:_ 1";
    assert_eq!(ready(&mut with_tasks(parallel)), "1 2");
}

fn with_waves(waves: &str) -> Workspace {
    let graph = format!("\n## Task Dependency Graph\n\n```json\n{{\"waves\": {waves}}}\n```\n");
    with_tasks(&format!("{TASKS}- [ ] 4. Log\n- [ ] 5. Ship\n{graph}"))
}

#[test]
fn a_wave_runs_together_and_a_checkpoint_waits_for_what_is_above_it() {
    for waves in [
        r#"[{"id": 0, "tasks": ["1"]}, {"id": 1, "tasks": ["2.1", "2.2", "2.3", "4"]}, {"id": 2, "tasks": ["5"]}]"#,
        r#"[["1"], ["2", 4], ["5"]]"#,
    ] {
        let mut plan = with_waves(waves);
        assert_eq!(findings(&mut plan), "");
        for (expected, finished) in
            [("2.1 2.3 4", "2.1"), ("2.3 4", "2.3"), ("3 4", "4"), ("3 5", "3")]
        {
            assert_eq!(ready(&mut plan), expected);
            set_status(&mut plan, finished, "done");
        }
    }
}

#[test]
fn waves_that_are_wrong_are_reported() {
    let mut plan = with_waves(r#"[["2.1", "2.9"]]"#);
    assert_eq!(findings(&mut plan), "kiro-bad-waves:20");
    let mut plan = with_waves("[oops");
    assert_eq!(findings(&mut plan), "kiro-bad-waves:19");
    assert_eq!(ready(&mut plan), "2.1");
}

#[test]
fn a_struck_task_takes_its_subtasks_and_citations_with_it() {
    let mut plan =
        with_tasks("- [ ] ~~1. A~~\n  - [ ] 1.1 B\n    - _Requirements: 1.9_\n- [ ] 2. C\n");
    assert_eq!(tasks(&mut plan), "1:cancelled 1.1:cancelled 2:ready");
    assert_eq!([ready(&mut plan), findings(&mut plan)], ["2", ""]);
    set_status(&mut plan, "1.1", "done");
    assert_eq!(tasks(&mut plan), "1:cancelled 1.1:done 2:ready");
}
