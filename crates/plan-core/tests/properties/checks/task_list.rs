//! A feature of Spec Kit or of Kiro passes the checks of reading and rendering. A status changes only
//! marks, a new task changes no other text, and two edits merge with nothing lost.
//!
//! The input is a task list, a spec, then edits. Each is a status or `create`, the place of a task in
//! the list, and for `create` a title and a body with `|` between them.

use plan_core::Workspace;
use plan_core::internal::merge_file_in;
use serde_json::{Value, json};

use super::{SEPARATOR, call, content, merge, read, render, split};

pub(super) fn spec_kit(input: &[u8]) {
    check("specs/001-a/tasks.md", "specs/001-a/spec.md", input);
}

pub(super) fn kiro(input: &[u8]) {
    check(".kiro/specs/001-a/tasks.md", ".kiro/specs/001-a/requirements.md", input);
}

fn check(path: &str, spec_path: &str, input: &[u8]) {
    let (list, rest) = split(input);
    let (spec, edits) = split(rest);
    let files = [(path, list), (spec_path, spec), (".specify/init-options.json", b"{}")];
    let mut plan = Workspace::from_files(files).unwrap();
    read::places_are_real(&mut plan);
    let feature = call(&mut plan, "show", &json!({ "id": "001-a" })).unwrap();
    render::is_sound(&mut plan, &feature, input);
    let before = tasks(&mut plan);
    for entity in before.first().into_iter().chain([&feature]) {
        content::check(&plan, &entity["id"], edits);
    }
    if let Some(last) = before.last() {
        read::every_operation(&plan, &last["id"]);
        if call(&mut plan, "show", &json!({ "id": last["id"] })).is_ok() {
            render::is_sound(&mut plan, last, input);
        }
    }

    let mut branches = Vec::new();
    for edit in String::from_utf8_lossy(edits).split(SEPARATOR).take(2) {
        let mut words = edit.splitn(3, ' ');
        let verb = words.next().unwrap_or_default();
        let place = words.next().and_then(|place| place.parse::<usize>().ok());
        let id = &place.and_then(|place| before.get(place)).unwrap_or(&feature)["id"];
        let mut branch = plan.clone();
        let is_done = if verb == "create" {
            create(&mut branch, &before, id, words.next().unwrap_or_default())
        } else {
            set_status(&mut branch, &before, id, verb)
        };
        let after = text_at(&branch, path);
        assert!(is_done || after == text_at(&plan, path), "a refusal changes nothing");
        branches.push(after);
    }
    if let [ours, theirs] = &branches[..] {
        let base = text_at(&plan, path);
        let files = [&base, ours, theirs].map(String::as_bytes);
        merge::loses_nothing(files, &merge_file_in(plan.config(), path, files, 7));
    }
}

fn text_at(plan: &Workspace, path: &str) -> String {
    plan.document(path).unwrap().text().to_owned()
}

fn tasks(plan: &mut Workspace) -> Vec<Value> {
    let list = call(plan, "list", &json!({ "type": "work", "full": true })).unwrap();
    list["items"].as_array().unwrap().clone()
}

/// What each task says after its box. Its status counts too, unless it is `changed` or a parent.
fn unchanging(tasks: &[Value], changed: &Value) -> Vec<Value> {
    let view = |task: &Value| {
        let may_change = task["id"] == *changed || tasks.iter().any(|t| t["parent"] == task["id"]);
        let (_, words) = task["body"].as_str().unwrap().split_once(']').unwrap();
        json!([task["id"], task["parent"], words, (!may_change).then_some(&task["status"])])
    };
    tasks.iter().map(view).collect()
}

fn set_status(plan: &mut Workspace, before: &[Value], id: &Value, status: &str) -> bool {
    if status.is_empty() || call(plan, "update", &json!({ "id": id, "status": status })).is_err() {
        return false;
    }
    let after = tasks(plan);
    assert_eq!(unchanging(&after, id), unchanging(before, id));
    let task = after.iter().find(|task| task["id"] == *id).unwrap();
    assert_eq!(task["status"], status.trim().to_lowercase());
    true
}

fn create(plan: &mut Workspace, before: &[Value], parent: &Value, text: &str) -> bool {
    let (title, body) = text.split_once('|').unwrap_or((text, ""));
    let input = json!({ "type": "work", "parent": parent, "title": title, "body": body });
    let Ok(created) = call(plan, "create", &input) else { return false };
    let (new, others): (Vec<_>, Vec<_>) =
        tasks(plan).into_iter().partition(|task| task["id"] == created["id"]);
    assert_eq!(unchanging(&others, parent), unchanging(before, parent));
    assert_eq!((new.len(), &new[0]["parent"], &new[0]["status"]), (1, parent, &json!("ready")));
    true
}
