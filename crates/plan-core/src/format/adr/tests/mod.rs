mod reading;
mod ties;
mod writing;

use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::{call, try_call, workspace};

/// A record as adr-tools writes it, with this under its Status.
fn nygard(number: usize, status: &str) -> (String, String) {
    let text = format!(
        "# {number}. Choice\n\nDate: 2026-01-05\n\n## Status\n\n{status}\n\n## Context\n\nWhy.\n"
    );
    (format!("doc/adr/{number:04}-choice.md"), text)
}

/// A file in `doc/adr`.
fn file(name: &str, text: &str) -> (String, String) {
    (format!("doc/adr/{name}"), text.to_owned())
}

/// A project whose only record is `ADR-0001`.
fn with_record(text: &str) -> Workspace {
    workspace(&[file("0001-choice.md", text)])
}

fn show(plan: &mut Workspace, id: &str) -> Value {
    call(plan, "show", json!({ "id": id }))
}

/// The status and the stage of an entity.
fn state(plan: &mut Workspace, id: &str) -> String {
    let shown = show(plan, id);
    format!("{} {}", shown["status"], shown["stage"]).replace('"', "")
}

/// Each finding as `severity code entity line`.
fn findings(plan: &mut Workspace) -> Vec<String> {
    let report = call(plan, "validate", json!({}));
    let describe = |issue: &Value| {
        let line = format!(
            "{} {} {} {}",
            issue["severity"], issue["code"], issue["source"], issue["line"]
        );
        line.replace('"', "")
    };
    report["issues"].as_array().unwrap().iter().map(describe).collect()
}

/// The message and the hint of a call that must be refused.
#[track_caller]
fn refusal(plan: &mut Workspace, operation: &str, input: Value) -> String {
    let error = try_call(plan, operation, input).unwrap_err();
    format!("{} ({})", error.message, error.hint.unwrap_or_default())
}
