mod beside;
mod merging;
mod reading;
mod settings;
mod writing;

use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::{call, try_call};

const PATH: &str = "backlog/tasks/task-1 - First.md";

/// A task as Backlog.md writes it.
const TASK: &str = "\
---
id: TASK-1
title: First
status: To Do
assignee: []
created_date: '2026-01-05 09:00'
labels: []
dependencies: []
ordinal: 1000
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Why it matters.
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 Tests pass
- [ ] #2 Tests
<!-- AC:END -->

## Definition of Done
<!-- DOD:BEGIN -->
- [ ] #1 Reviewed
<!-- DOD:END -->
";

/// A file in a folder of `backlog/`, with its id and these further lines of front matter.
fn file(folder: &str, id: &str, front: &str) -> (String, String) {
    let path = format!("backlog/{folder}/{} - A.md", id.to_lowercase());
    (path, format!("---\nid: {id}\n{front}\n---\n"))
}

fn config(text: &str) -> (String, String) {
    ("backlog/config.yml".to_owned(), text.to_owned())
}

fn backlog(files: &[(String, String)]) -> Workspace {
    let mut plan = crate::testing::workspace(files);
    plan.env_mut().now = Some("2026-03-02 12:00".to_owned());
    plan
}

/// A backlog whose only task has this text.
fn with_task(text: &str) -> Workspace {
    backlog(&[(PATH.to_owned(), text.to_owned())])
}

fn show(plan: &mut Workspace, id: &str) -> Value {
    call(plan, "show", json!({ "id": id }))
}

/// Each finding as `severity rule line`.
fn findings(plan: &mut Workspace) -> Vec<String> {
    let report = call(plan, "validate", json!({}));
    let describe = |issue: &Value| {
        format!("{} {} {}", issue["severity"], issue["type"], issue["line"]).replace('"', "")
    };
    report["issues"].as_array().unwrap().iter().map(describe).collect()
}

/// The text of `TASK-1` after an update of `text`.
#[track_caller]
fn updated(text: &str, mut input: Value) -> String {
    let mut plan = with_task(text);
    input["id"] = "1".into();
    call(&mut plan, "update", input);
    plan.document(PATH).unwrap().text().to_owned()
}

/// The message and the hint of a call that must be refused.
#[track_caller]
fn refusal(plan: &mut Workspace, operation: &str, input: Value) -> String {
    let error = try_call(plan, operation, input).unwrap_err();
    format!("{} ({})", error.message, error.hint.unwrap_or_default())
}
