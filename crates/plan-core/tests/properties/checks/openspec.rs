//! The files of OpenSpec pass the checks of reading and rendering. An edit of a change alters just the
//! tasks that it names, and the status follows them.
//!
//! The input is a change's tasks, its delta, the spec, a schema and a note.

use plan_core::Workspace;
use serde_json::{Value, json};

use super::{call, content, entity_at, read, render, split};

const TASKS: &str = "openspec/changes/share/tasks.md";
const SPEC: &str = "openspec/specs/lists/spec.md";

pub(super) fn check(input: &[u8]) {
    let (tasks, rest) = split(input);
    let (delta, rest) = split(rest);
    let (spec, rest) = split(rest);
    let (schema, note) = split(rest);
    let mut plan = Workspace::from_files([
        (TASKS, tasks),
        (SPEC, spec),
        ("openspec/changes/share/specs/lists/spec.md", delta),
        ("openspec/changes/lend/specs/lists/spec.md", spec),
        ("openspec/changes/lend/proposal.md", delta),
        ("openspec/changes/lend/.openspec.yaml", schema),
        ("openspec/schemas/spec-driven/schema.yaml", schema),
        ("openspec/config.yaml", schema),
    ])
    .unwrap();
    read::places_are_real(&mut plan);
    for id in ["share", "lend", "lists"] {
        content::check(&plan, &json!(id), note);
    }
    if let Some(spec) = entity_at(&mut plan, SPEC) {
        render::is_sound(&mut plan, &spec, input);
        for link in spec["links"].as_array().unwrap() {
            call(&mut plan, "context", &json!({ "id": link["id"] })).unwrap();
        }
    }
    let Some(change) = entity_at(&mut plan, TASKS) else { return };
    read::every_operation(&plan, &change["id"]);
    render::is_sound(&mut plan, &change, input);

    let before = tasks_of(&change);
    let all = Vec::from_iter(1..=before.len());
    if let Some(after) = updated(&plan, json!({ "checkAt": all })) {
        let ticked = Vec::from_iter(before.iter().map(|(text, _)| (text.clone(), true)));
        assert_eq!((tasks_of(&after), &after["status"]), (ticked, &json!("review")));
    }
    let note = String::from_utf8_lossy(note);
    if let Some(after) = updated(&plan, json!({ "note": note })) {
        assert_eq!((tasks_of(&after), &after["status"]), (before, &change["status"]));
        let body = after["body"].as_str().unwrap();
        assert!(note.split(|c: char| !c.is_alphanumeric()).all(|word| body.contains(word)));
    }
}

fn tasks_of(change: &Value) -> Vec<(Value, bool)> {
    let all = change["criteria"].as_array().unwrap().iter();
    all.map(|task| (task["text"].clone(), task["checked"] == true)).collect()
}

/// The change after an update, unless that is refused.
fn updated(plan: &Workspace, mut input: Value) -> Option<Value> {
    let mut branch = plan.clone();
    input["id"] = "share".into();
    if call(&mut branch, "update", &input).is_err() {
        assert_eq!(branch.document(TASKS), plan.document(TASKS), "a refusal changes nothing");
        return None;
    }
    Some(entity_at(&mut branch, TASKS).expect("it is still there"))
}
