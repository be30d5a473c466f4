//! Each test gives a text, an edit, and the very text that results.

mod other_tools;
mod plans;

use serde_json::{Value, json};

use crate::testing::{call, column, item, needs, text_of, try_call, workspace};
use crate::{Error, ErrorCode, Workspace};

fn open(files: &[(&str, &str)]) -> Workspace {
    Workspace::from_files(files.iter().copied()).unwrap()
}

/// The text of the first of `files` after an edit.
#[track_caller]
fn edited(files: &[(&str, &str)], input: Value) -> String {
    let mut plan = open(files);
    call(&mut plan, "edit", input);
    plan.document(files[0].0).unwrap().text().to_owned()
}

#[track_caller]
fn refused(files: &[(&str, &str)], input: Value) -> Error {
    try_call(&mut open(files), "edit", input).unwrap_err()
}

/// The body of a work item after an edit, and the output.
fn edit_work(body: &str, mut input: Value) -> Result<(String, Value), Error> {
    let mut plan = workspace(&[item("WORK-001", "", body), item("WORK-002", "", "")]);
    input["id"] = "WORK-001".into();
    let output = try_call(&mut plan, "edit", input)?;
    let text = text_of(&plan, "WORK-001");
    let body = text.split_once("WORK-001\n\n").unwrap().1.strip_suffix("\n\n{% /work %}\n");
    Ok((body.unwrap().to_owned(), output))
}

#[test]
fn criteria_are_named_as_they_were_before_the_call() {
    let input = json!({
        "rewordCriterion": [{ "old": "One", "new": "Three" }, { "old": "Four", "new": "One" }],
        "removeCriterion": ["Two", "Three"],
        "addCriterion": "Five",
    });
    let body = "## Criteria\n\n1) [x] One\n2) [ ] Two\n   lines\n3) [ ] Three\n4) [ ] Four";
    let (body, output) = edit_work(body, input).unwrap();
    assert_eq!(body, "## Criteria\n\n1) [x] Three\n2) [ ] One\n3) [ ] Five");
    assert_eq!(column(&output["changes"], "new"), "[x] Three [ ] One (removed) (removed) [ ] Five");
    assert!(output["warnings"][0].as_str().unwrap().contains("\"Three\" of WORK-001 was reworded"));
}

#[test]
fn a_text_that_names_no_single_criterion_refuses_all() {
    let input = json!({ "title": "B", "removeCriterion": "Tests" });
    let error = edit_work("- [x] Tests pass\n- [ ] Tests run", input).unwrap_err();
    assert_eq!(
        error.details.unwrap()["unmatched"][0]["candidates"],
        json!(["Tests pass", "Tests run"])
    );
    let error = edit_work("- [ ] A\n  - [x] B", json!({ "removeCriterion": "A" })).unwrap_err();
    assert!(error.message.contains("holds \"B\""), "{error}");
}

#[test]
fn criteria_without_boxes_get_a_warning() {
    let warnings = |text: &str| {
        let input = json!({ "setSection": { "name": "Acceptance Criteria", "text": text } });
        edit_work("Text.", input).unwrap().1["warnings"].to_string()
    };
    assert!(warnings("- One").contains("holds no criterion"));
    assert!(!warnings("- [ ] One").contains("holds no criterion"));
}

#[test]
fn two_changes_to_the_same_words_are_refused() {
    let input = json!({ "removeSection": "Scope", "replace": { "old": "room", "new": "hall" } });
    let error = edit_work("## Scope\n\nOne room.", input).unwrap_err();
    assert!(error.message.starts_with("two changes are to the same text"), "{error}");
}

#[test]
fn a_replacement_keeps_the_wrapping_around_what_differs() {
    let input =
        json!({ "replace": { "old": "after 30 idle minutes", "new": "after 20 idle minutes" } });
    assert_eq!(
        edit_work("> Ends after\n> 30 idle\n> minutes.", input).unwrap().0,
        "> Ends after\n> 20 idle\n> minutes."
    );
}

#[test]
fn words_that_occur_twice_are_refused_with_their_lines() {
    let error =
        edit_work("a b\n\na\nb", json!({ "replace": { "old": "a b", "new": "c" } })).unwrap_err();
    assert_eq!(error.message, "\"a b\" occurs 2 times in WORK-001, at line 5 and line 7");
    assert!(edit_work("x x x", json!({ "replace": { "old": "x x", "new": "c" } })).is_err());
}

#[test]
fn a_replacement_adds_no_structure_and_changes_no_tick() {
    let body = "Words.\n\n- [ ] A\n\n<!-- c -->";
    for new in ["\n## B\n", "\n- [ ] b", "\n{% /work %}\n", "\n```\n", "<!-- ", "b\n---\n"] {
        let error =
            edit_work(body, json!({ "replace": { "old": "Words", "new": new } })).unwrap_err();
        assert_eq!(error.code, ErrorCode::UnsafeEdit, "{new}");
    }
    assert!(edit_work(body, json!({ "replace": { "old": "[ ]", "new": "[x]" } })).is_err());
    let input = json!({ "replace": { "old": "Words", "new": "{% ref \"WORK-404\" /%}" } });
    assert_eq!(edit_work(body, input).unwrap_err().code, ErrorCode::BrokenReference);
}

#[test]
fn a_section_of_prose_keeps_structure_as_text() {
    let text = "## Approach\nA\n---\n## B\n- [ ] c\n{% /work %}\n```";
    let input = json!({ "setSection": { "name": "approach", "text": text } });
    assert_eq!(
        edit_work("## Approach\n\nOld.\n\n---\n\n## Notes\n\nN.", input).unwrap().0,
        "## Approach\n\nA\n\\---\n\\## B\n- \\[ ] c\n\\{% /work %}\n```\n```\n\n---\n\n## Notes\n\nN."
    );
}

#[test]
fn a_section_is_started_before_the_notes_and_found_without_its_remark() {
    let sections = json!([{ "name": "Risks", "text": "R." }, { "name": "Scope", "text": "S." }, { "name": "Deep", "text": "D." }]);
    let body = "## Scope *(needed)*\n\n## Rest\n\n### Deep\n\nOld.\n\n### Other\n\n## Notes";
    assert_eq!(
        edit_work(body, json!({ "setSection": sections })).unwrap().0,
        "## Scope *(needed)*\n\nS.\n\n## Rest\n\n### Deep\n\nD.\n\n### Other\n\n## Risks\n\nR.\n\n## Notes"
    );
}

#[test]
fn a_section_loses_no_tick_or_dependency_unsaid() {
    let body = format!("## Criteria\n\n- [x] A\n- [x] B\n\n{}", needs(&["WORK-002"]));
    let input = json!({ "setSection": { "name": "Criteria", "text": "- [ ] C\n- [ ] A" }, "removeSection": "Blocked by" });
    let (body, output) = edit_work(&body, input).unwrap();
    assert_eq!(body, "## Criteria\n\n- [ ] C\n- [x] A");
    let warnings = [
        "WORK-001 no longer says that it waits for WORK-002",
        "the criterion \"B\" of WORK-001 was ticked, and is gone",
    ];
    assert_eq!(
        (&output["warnings"], &output["unblocked"]),
        (&json!(warnings), &json!(["WORK-001"]))
    );
}

#[test]
fn a_section_with_an_open_fence_is_not_replaced() {
    let input = json!({ "setSection": { "name": "A", "text": "B" } });
    let error = edit_work("## A\n\n```\n\n## Lost", input).unwrap_err();
    assert!(error.message.contains("never closes"), "{error}");
}

#[test]
fn a_batch_edits_what_it_creates() {
    let mut plan = workspace(&[item("WORK-001", "", "Alone.")]);
    let steps = json!([
        { "op": "create", "key": "a", "type": "work", "title": "A" },
        { "op": "edit", "id": "@a", "addCriterion": "First" },
        { "op": "update", "id": "@a", "check": "First" },
        { "op": "edit", "id": "WORK-001", "replace": { "old": "Alone", "new": "With {% ref \"@a\" /%}" } },
    ]);
    call(&mut plan, "batch", json!({ "steps": steps }));
    assert!(text_of(&plan, "WORK-002").contains("## Acceptance Criteria\n\n- [x] First\n"));
    assert!(text_of(&plan, "WORK-001").contains("With {% ref \"WORK-002\" /%}."));
}

#[test]
fn update_points_here() {
    let mut plan = workspace(&[item("WORK-001", "", "")]);
    let error =
        try_call(&mut plan, "update", json!({ "id": "WORK-001", "body": "B" })).unwrap_err();
    assert!(error.message.ends_with("`edit` has `setSection`"), "{error}");
    let steps = json!([{ "op": "update", "id": "WORK-001", "title": "B" }]);
    let error = try_call(&mut plan, "batch", json!({ "steps": steps })).unwrap_err();
    assert!(error.message.contains("`edit` has `title`"), "{error}");
}
