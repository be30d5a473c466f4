use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::*;

/// The inputs, the fields and the sections of a form.
fn offers(plan: &mut Workspace, input: Value) -> [String; 3] {
    let form = call(plan, "form", input);
    let takes: Vec<_> = form["takes"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    [takes.join(" "), column(&form["fields"], "name"), column(&form["sections"], "name")]
}

fn files(files: &[(&str, &str)]) -> Workspace {
    Workspace::from_files(files.iter().copied()).unwrap()
}

#[test]
fn our_own_item_takes_everything_and_its_parts_are_no_prose() {
    let body = format!(
        "Opening.\n\n## Approach\n\nSo.\n\n---\n\n## Acceptance Criteria\n\n- [ ] It works\n\n{}",
        needs(&["WORK-002"])
    );
    let mut plan = workspace(&[item("WORK-001", "tags='a, b'", &body), item("WORK-002", "", "")]);
    let [takes, ..] = offers(&mut plan, json!({ "id": "WORK-001" }));
    assert_eq!(takes, "title setSection addCriterion rewordCriterion blockedBy resolve delete");
    let form = call(&mut plan, "form", json!({ "id": "WORK-001" }));
    assert_eq!(
        form["sections"],
        json!([
            { "name": "", "text": "Opening.", "needsReplace": true },
            { "name": "Approach", "text": "So.", "needsReplace": false },
        ])
    );
    let tags = json!({ "name": "tags", "kind": "list", "choices": [], "value": "a, b" });
    assert!(form["fields"].as_array().unwrap().contains(&tags));
}

#[test]
fn a_section_that_would_be_escaped_needs_replace() {
    let body = "## Prompt\n\n```md\nA\n\n```\nB\n\n## What\n```\n\nC\n```";
    let mut plan = workspace(&[plan_file("a", "", body)]);
    let form = call(&mut plan, "form", json!({ "id": "a" }));
    assert_eq!(column(&form["sections"], "needsReplace"), "true");
}

#[test]
fn a_task_in_a_list_has_a_title_a_mark_and_dependencies() {
    let mut plan = workspace(&login_spec());
    assert_eq!(
        offers(&mut plan, json!({ "id": "login/2" })),
        ["title blockedBy delete", "status", ""]
    );
    assert_eq!(call(&mut plan, "form", json!({}))["types"], json!(["task", "plan"]));
    assert_eq!(offers(&mut plan, json!({})), ["title body blockedBy", "status parent", ""]);
}

#[test]
fn a_title_that_is_cut_short_gives_way_to_the_words() {
    let words = "Export the list, and ".repeat(12) + "stop";
    let tasks = format!("# Tasks\n\n- [ ] T001 {words}\n");
    let mut plan = files(&[(".specify/feature.json", "{}"), ("specs/001-a/tasks.md", &tasks)]);
    let form = call(&mut plan, "form", json!({ "id": "001-a/T001" }));
    assert_eq!(form["takes"], json!(["blockedBy", "delete"]));
    assert_eq!(form["sections"], json!([{ "name": "", "text": words, "needsReplace": true }]));
}

#[test]
fn a_change_has_prose_and_tasks_but_no_state() {
    let mut plan = files(&[
        ("openspec/changes/codes/proposal.md", "# Change: Codes\n\n## Why\n\nLeaks.\n"),
        ("openspec/changes/codes/tasks.md", "## 1. Codes\n\n- [ ] 1.1 Send one\n"),
    ]);
    assert_eq!(
        offers(&mut plan, json!({ "id": "codes" })),
        ["title setSection addCriterion rewordCriterion resolve delete", "", "Why"]
    );
    assert_eq!(offers(&mut plan, json!({})), ["title body criteria", "", ""]);
}

#[test]
fn a_file_in_conflict_takes_no_edit() {
    let body = "<<<<<<< ours\n- [ ] A\n=======\n- [ ] B\n>>>>>>> theirs";
    let mut plan = workspace(&[item("WORK-001", "", body)]);
    assert_eq!(offers(&mut plan, json!({ "id": "WORK-001" })), ["delete", "", ""]);
}

#[test]
fn a_type_of_the_project_is_offered_before_any_entity_has_it() {
    let settings = "[types.epic]\nlike = 'work'\nfields = { area = ['web', 'api'] }\n";
    let mut plan = files(&[("plan.toml", settings)]);
    let form = call(&mut plan, "form", json!({ "type": "epic" }));
    assert_eq!(form["types"][0], "work");
    assert!(form["types"].as_array().unwrap().contains(&json!("epic")));
    let area = json!({ "name": "area", "kind": "text", "choices": ["web", "api"], "value": "" });
    assert!(form["fields"].as_array().unwrap().contains(&area));
    assert!(try_call(&mut plan, "form", json!({ "type": "epoch" })).is_err());
}

#[test]
fn a_title_is_given_as_written_and_repeated_sections_are_named() {
    let text = "# Plan: Build `audio` *now*\n\n## Notes\n\nA.\n\n## notes\n\nB.\n";
    let mut plan = files(&[("docs/plans/a.md", text)]);
    let form = call(&mut plan, "form", json!({ "id": "a" }));
    assert_eq!(form["heading"], json!({ "prefix": "# Plan: ", "text": "Build `audio` *now*" }));
    assert_eq!(form["repeatedSections"], json!(["Notes"]));
    assert_eq!(form["sections"], json!([]));
}

#[test]
fn only_the_first_sections_of_very_many_are_offered() {
    let body: String = (0..150).map(|number| format!("## Part {number}\n\nWords.\n\n")).collect();
    let mut plan = workspace(&[item("WORK-001", "", &body)]);
    let form = call(&mut plan, "form", json!({ "id": "WORK-001" }));
    assert_eq!(form["sections"].as_array().unwrap().len(), 100);
}
