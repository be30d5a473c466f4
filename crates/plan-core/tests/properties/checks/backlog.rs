//! A task of Backlog.md passes the checks of reading and rendering. An edit of it reads back, and
//! leaves its criteria and its markers whole. Two edits merge with nothing lost.
//!
//! The input is a file, then edits. Each is a verb such as `note`, a space, and its text.

use plan_core::Workspace;
use plan_core::internal::merge_file_in;
use serde_json::{Value, json};

use super::{SEPARATOR, call, content, entity_at, merge, read, render, split};

const PATH: &str = "backlog/tasks/task-1 - A.md";

pub(super) fn check(input: &[u8]) {
    let (file, edits) = split(input);
    let neighbour = ("backlog/tasks/task-2 - B.md", &b"---\nid: TASK-2\n---\n"[..]);
    let mut plan = Workspace::from_files([(PATH, file), neighbour]).unwrap();
    plan.set_today("2026-03-02").unwrap();
    read::places_are_real(&mut plan);
    let Some(before) = entity_at(&mut plan, PATH) else { return };
    read::every_operation(&plan, &before["id"]);
    render::is_sound(&mut plan, &before, file);
    content::check(&plan, &before["id"], edits);

    let mut branches = Vec::new();
    for edit in String::from_utf8_lossy(edits).split(SEPARATOR).take(2) {
        let (verb, text) = edit.split_once(' ').unwrap_or((edit, ""));
        let mut branch = plan.clone();
        if verb == "create" {
            create(&mut branch, text);
        } else {
            update(&mut branch, &before, verb, text);
        }
        branches.push(text_at(&branch, PATH));
    }
    if let [ours, theirs] = &branches[..] {
        let base = text_at(&plan, PATH);
        let files = [&base, ours, theirs].map(String::as_bytes);
        merge::loses_nothing(files, &merge_file_in(plan.config(), PATH, files, 7));
    }
}

fn text_at(plan: &Workspace, path: &str) -> String {
    plan.document(path).unwrap().text().to_owned()
}

fn criteria(entity: &Value) -> Vec<Value> {
    let all = entity["criteria"].as_array().unwrap().iter();
    all.map(|one| json!([one["text"], one["section"], one["checked"]])).collect()
}

/// How many more markers `text` has that begin a section than that end one.
fn open_markers(text: &str) -> isize {
    let names = ["AC", "DOD", "SECTION:DESCRIPTION", "SECTION:NOTES", "SECTION:FINAL_SUMMARY"];
    let count = |side: &str| -> isize {
        let of_name = |name: &&str| text.matches(&format!("<!-- {name}:{side} -->")).count();
        names.iter().map(of_name).sum::<usize>().cast_signed()
    };
    count("BEGIN") - count("END")
}

fn update(plan: &mut Workspace, before: &Value, verb: &str, given: &str) {
    let mut input = match verb {
        "note" | "resolve" | "tags" | "status" | "blockedBy" => json!({ verb: given }),
        "reporter" => json!({ "attrs": { verb: given } }),
        "check" => json!({ "checkAt": given.parse::<usize>().unwrap_or(1) }),
        _ => return,
    };
    input["id"] = before["id"].clone();
    let old = text_at(plan, PATH);
    if call(plan, "update", &input).is_err() {
        return assert_eq!(text_at(plan, PATH), old, "a refusal changes nothing");
    }
    let after = entity_at(plan, PATH).expect("it is still there");
    let mut expected = criteria(before);
    match verb {
        "check" => expected[given.parse::<usize>().unwrap_or(1) - 1][2] = true.into(),
        "note" | "resolve" => {
            assert_eq!(open_markers(&text_at(plan, PATH)), open_markers(&old));
            let body = after["body"].as_str().unwrap();
            assert!(given.split(|c: char| !c.is_alphanumeric()).all(|word| body.contains(word)));
        }
        _ => assert_eq!(after["body"], before["body"]),
    }
    if verb == "reporter" {
        assert_eq!(after["attributes"][verb].as_str().unwrap_or_default(), given);
    }
    assert_eq!((criteria(&after), &after["title"]), (expected, &before["title"]));
}

/// The text is a title, a criterion and a body, with `|` between them.
fn create(plan: &mut Workspace, text: &str) {
    let mut parts = text.splitn(3, '|');
    let (title, criterion, body) = (parts.next().unwrap(), parts.next(), parts.next());
    let input = json!({ "type": "task", "title": title, "criteria": criterion, "body": body });
    let Ok(created) = call(plan, "create", &input) else { return };
    let path = created["path"].as_str().unwrap();
    let entity = entity_at(plan, path).expect("it was created");
    assert_eq!(entity["title"], title.split_whitespace().collect::<Vec<_>>().join(" "));
    assert_eq!(criteria(&entity).len(), usize::from(criterion.is_some()));
    assert_eq!(open_markers(entity["body"].as_str().unwrap()), 0);
}
