mod deltas;
mod reading;
mod schemas;
mod writing;

use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::{call, try_call};

const SPEC_PATH: &str = "specs/lists/spec.md";
const TASKS_PATH: &str = "changes/share/tasks.md";
const DELTA_PATH: &str = "changes/share/specs/lists/spec.md";

const PURPOSE: &str = "## Purpose\nReaders keep the books that they mean to read in named lists.\n";

const TASKS: &str = "\
## 1. Server

- [ ] 1.1 Store the link
- [ ] 1.2 Tests pass

## 2. App

- [ ] 2.1 Tests
";

/// A whole requirement of five lines, and three more for each further scenario.
fn requirement(name: &str, scenarios: &[&str]) -> String {
    let mut text = format!("### Requirement: {name}\nThe app SHALL do it.\n");
    for scenario in scenarios {
        text += &format!("#### Scenario: {scenario}\n- **WHEN** asked\n- **THEN** it does\n");
    }
    text
}

/// The spec `lists`, with the requirements Sorting and Export.
fn spec() -> String {
    let sorting = requirement("Sorting", &["By title", "By year"]);
    format!("# Lists\n{PURPOSE}## Requirements\n{sorting}{}", requirement("Export", &["As text"]))
}

fn adding(name: &str) -> String {
    format!("## ADDED Requirements\n{}", requirement(name, &["Works"]))
}

/// A sound project with the spec `lists` and the change `share`. `files` are given from `openspec/`,
/// and replace any of the same path.
fn project(files: &[(&str, &str)]) -> Workspace {
    let spec = spec();
    let delta = adding("Sharing");
    let usual = [(SPEC_PATH, &*spec), (TASKS_PATH, TASKS), (DELTA_PATH, &*delta)];
    let in_folder = |&(path, text): &(&str, &str)| (format!("openspec/{path}"), text.to_owned());
    crate::testing::workspace(&Vec::from_iter(usual.iter().chain(files).map(in_folder)))
}

fn show(plan: &mut Workspace, id: &str) -> Value {
    call(plan, "show", json!({ "id": id }))
}

fn issues(plan: &mut Workspace) -> Vec<Value> {
    call(plan, "validate", json!({}))["issues"].as_array().unwrap().clone()
}

/// Each finding in a project with these files, as `severity rule line`.
fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let describe = |issue: &Value| {
        let text = format!("{} {} {}", issue["severity"], issue["type"], issue["line"]);
        text.replace('"', "").replace("openspec-", "")
    };
    issues(&mut project(files)).iter().map(describe).collect()
}

/// The message and the hint of a call that must be refused.
#[track_caller]
fn refusal(plan: &mut Workspace, operation: &str, input: Value) -> String {
    let error = try_call(plan, operation, input).unwrap_err();
    format!("{} ({})", error.message, error.hint.unwrap_or_default())
}
