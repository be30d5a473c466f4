//! Any file in a folder of plans passes the checks of reading and rendering. An edit of it reads back
//! and leaves the other steps as they were. Two edits merge with nothing lost.
//!
//! The input is a file, then edits. Each is a verb such as `step`, a space, and its value.

use plan_core::Workspace;
use plan_core::internal::merge_file_in;
use serde_json::{Value, json};

use super::{SEPARATOR, call, content, entity_at, merge, plan_with, read, render, split};

const PATH: &str = "docs/plans/lamp.md";

pub(super) fn check(input: &[u8]) {
    let (file, edits) = split(input);
    let mut plan = plan_with(PATH, file);
    read::places_are_real(&mut plan);
    let Some(before) = entity_at(&mut plan, PATH) else { return };
    read::every_operation(&plan, &before["id"]);
    render::is_sound(&mut plan, &before, file);
    content::check(&plan, &before["id"], edits);

    let mut branches = Vec::new();
    for edit in String::from_utf8_lossy(edits).split(SEPARATOR).take(2) {
        let (verb, value) = edit.split_once(' ').unwrap_or((edit, ""));
        let mut branch = plan.clone();
        update(&mut branch, &before, verb, value);
        branches.push(text_of(&branch));
    }
    if let [ours, theirs] = &branches[..] {
        let base = text_of(&plan);
        let files = [&base, ours, theirs].map(String::as_bytes);
        merge::loses_nothing(files, &merge_file_in(plan.config(), PATH, files, 7));
    }
}

fn text_of(plan: &Workspace) -> String {
    plan.document(PATH).unwrap().text().to_owned()
}

fn ticks(entity: &Value) -> Vec<bool> {
    entity["steps"].as_array().into_iter().flatten().map(|step| step["done"] == true).collect()
}

fn update(plan: &mut Workspace, before: &Value, verb: &str, given: &str) {
    let number = given.parse::<usize>().unwrap_or(1);
    let mut input = match verb {
        "step" | "undoStep" => json!({ verb: number }),
        "note" | "status" => json!({ verb: given }),
        _ => return,
    };
    input["id"] = before["id"].clone();
    let old = text_of(plan);
    if call(plan, "update", &input).is_err() {
        return assert_eq!(text_of(plan), old, "a refusal changes nothing");
    }
    let after = entity_at(plan, PATH).expect("it is still there");
    let mut expected = ticks(before);
    if matches!(verb, "step" | "undoStep") {
        expected[number - 1] = verb == "step";
    }
    assert_eq!((ticks(&after), &after["title"]), (expected, &before["title"]));
}
