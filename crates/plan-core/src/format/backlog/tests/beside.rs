//! A backlog beside our own folders and vocabulary, and what people carry over from them.

use serde_json::json;

use super::*;
use crate::testing::{column, item, plan_file};

#[test]
fn a_project_of_plans_alone_keeps_passing_and_creating() {
    let broken = file("tasks", "TASK-1", "status: To Do\ndependencies: [TASK-9]");
    assert_eq!(findings(&mut backlog(std::slice::from_ref(&broken))), ["error broken-ref 4"]);
    let mut plan = backlog(&[broken, plan_file("cache", "", "")]);
    assert_eq!(findings(&mut plan), ["warning broken-ref 4"]);
    assert_eq!(call(&mut plan, "create", json!({ "type": "work", "title": "A" }))["id"], "TASK-2");
    let spec = call(&mut plan, "create", json!({ "type": "spec", "title": "A" }));
    assert_eq!(spec["path"], "plan/specs/SPEC-001-a.md");
    assert!(spec["warnings"][0].as_str().unwrap().contains("`plan init` adds them again"));
}

#[test]
fn an_empty_plan_beside_an_unread_backlog_says_so_in_every_answer() {
    let mut plan = backlog(&[file("tasks", "TASK-1", ""), ("plan/README.md".into(), "# A".into())]);
    assert_eq!(findings(&mut plan), ["warning nothing-recognised 1"]);
    assert_eq!(column(&call(&mut plan, "next", json!({}))["unreadable"], "path"), "backlog");
    let (path, text) = item("SPEC-001", "", "");
    plan.set_file(&path, text).unwrap();
    assert!(findings(&mut plan).is_empty());
}

#[test]
fn documents_alone_are_no_sign_of_another_format() {
    assert!(
        findings(&mut backlog(&[config("project_name: A"), file("docs", "doc-1", "")])).is_empty()
    );
}

#[test]
fn a_declared_status_that_the_backlog_lacks_has_a_meaning_but_is_never_written() {
    let toml =
        ("plan.toml".to_owned(), "[types.work]\nstatuses = { Skipped = 'retired' }".to_owned());
    let mut plan = backlog(&[
        toml,
        file("tasks", "TASK-1", "status: Skipped"),
        file("tasks", "TASK-2", "status: To Do"),
    ]);
    assert_eq!(show(&mut plan, "1")["stage"], "retired");
    assert!(
        refusal(&mut plan, "update", json!({ "id": "2", "status": "Skipped" }))
            .contains("not a valid status")
    );
}

#[test]
fn a_claim_never_sets_the_status_that_would_end_it() {
    let plan = backlog(&[
        config("statuses: [To Do, Review, Done]"),
        file("tasks", "TASK-1", "status: To Do"),
    ]);
    let started: Vec<_> =
        plan.documents().flat_map(|file| file.tasks()).map(|task| task.started_status).collect();
    assert_eq!(started, ["To Do"]);
}

#[test]
fn a_dependency_in_another_tools_form_is_named() {
    for (old, new, line) in [
        ("ordinal", "blocked-by: [TASK-2]\nordinal", 9),
        ("## Description", "## Blocked by\n- task-2\n\n## Description", 12),
    ] {
        assert_eq!(
            findings(&mut with_task(&TASK.replace(old, new))),
            [format!("warning backlog-unseen {line}")]
        );
    }
}

#[test]
fn what_the_tool_would_refuse_or_an_edit_would_lose_is_refused() {
    let commented = file("tasks", "TASK-1", "status: To Do\nlabels:\n  - a # why");
    let numbered = file("tasks", "TASK-2", "status: To Do\nlabels:\n  - '#7'");
    let mut plan =
        backlog(&[config("types: [feature]"), commented, numbered, file("drafts", "DRAFT-1", "")]);
    assert!(
        refusal(&mut plan, "update", json!({ "id": "1", "tags": "a, b" })).contains("a comment")
    );
    assert!(
        refusal(&mut plan, "update", json!({ "id": "2", "parent": "DRAFT-1" }))
            .contains("it is a draft")
    );
    assert!(
        refusal(&mut plan, "create", json!({ "type": "bug", "title": "A" }))
            .contains("no type `bug`")
    );
    let updated =
        call(&mut plan, "update", json!({ "id": "2", "tags": "b", "milestone": "TASK-1" }));
    assert!(updated["warnings"][0].as_str().unwrap().starts_with("there is no milestone TASK-1"));
    let created = call(
        &mut plan,
        "create",
        json!({ "type": "decision", "title": "A", "body": "Why.\n\n## Decision\n\nSo." }),
    );
    assert_eq!(
        plan.document(created["path"].as_str().unwrap())
            .unwrap()
            .text()
            .matches("## Decision")
            .count(),
        1
    );
}

#[test]
fn the_recently_finished_go_by_their_last_change() {
    let done = |id, day| file("tasks", id, &format!("status: Done\nupdated_date: '{day}'"));
    let mut plan = backlog(&[done("TASK-1", "2026-01-05"), done("TASK-2", "2026-02-01 10:00")]);
    assert_eq!(column(&call(&mut plan, "status", json!({}))["done"], "id"), "TASK-2 TASK-1");
}
