//! Backlog.md's own 661 items, against what its parser and its `task list` report for them.

use std::collections::BTreeSet;

use plan_tests::{Sandbox, column, corpus};
use serde_json::{Value, json};

/// Backlog.md finds no criteria in these two files, though each has so many, all ticked.
const MISREAD_BY_THE_PEER: [(&str, usize); 2] = [("BACK-334", 7), ("BACK-4.12", 2)];

fn backlog() -> (Sandbox, Value) {
    let project = Sandbox::copy_of(&corpus("backlog-md"));
    let expected = serde_json::from_str(&project.read("expected.json")).unwrap();
    (project, expected)
}

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// One of our items, in the shape that `expected.json` has.
fn as_the_peer_tells_it(item: &Value) -> Value {
    let fields = &item["attributes"];
    let count = |section: &str, only_ticked: bool| {
        let boxes = rows(&item["criteria"]).iter().filter(|one| one["section"] == section);
        boxes.filter(|one| !only_ticked || one["checked"] == true).count()
    };
    let dependencies = fields["dependencies"].as_str().unwrap_or_default().split(", ");
    json!({
        "id": item["id"].as_str().unwrap().trim_start_matches("archive/"),
        "title": item["title"],
        "status": item["status"],
        "priority": fields["priority"],
        "type": fields["type"],
        "milestone": fields["milestone"],
        "parent": fields["parent_task_id"],
        "dependencies": Vec::from_iter(dependencies.filter(|id| !id.is_empty())),
        "criteria": count("Acceptance Criteria", false),
        "criteriaTicked": count("Acceptance Criteria", true),
        "definitionOfDone": count("Definition of Done", false),
        "definitionOfDoneTicked": count("Definition of Done", true),
    })
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_item_reads_as_expected() {
    let (project, expected) = backlog();
    let list = project.json(&["list", "--full"]);
    let at = |file: &Value| rows(&list["items"]).iter().find(|item| item["path"] == *file).unwrap();
    let is_task = |item: &&Value| item["type"] == "work" || item["type"] == "bug";
    assert_eq!(rows(&list["items"]).iter().filter(is_task).count(), 661);
    assert_eq!(rows(&expected["items"]).len(), 661);
    for mut wanted in rows(&expected["items"]).iter().cloned() {
        if let Some((_, count)) = MISREAD_BY_THE_PEER.iter().find(|(id, _)| wanted["id"] == *id) {
            wanted["criteria"] = json!(count);
            wanted["criteriaTicked"] = json!(count);
        }
        // A status is given in its configured spelling.
        if wanted["status"] == "To do" {
            wanted["status"] = json!("To Do");
        }
        let item = at(&wanted["file"]);
        for (key, found) in as_the_peer_tells_it(item).as_object().unwrap() {
            assert_eq!(found, &wanted[key], "{key} of {}", wanted["file"]);
        }
        assert_eq!(item["type"] == "bug", wanted["type"] == "bug");
    }
    for wanted in rows(&expected["milestones"]) {
        let milestone = at(&wanted["file"]);
        assert_eq!((&milestone["id"], &milestone["title"]), (&wanted["id"], &wanted["title"]));
    }
    let qualified =
        column(&list["items"], "id").into_iter().filter(|id| id.starts_with("archive/"));
    assert_eq!(qualified.count(), expected["derived"]["sharedIds"].as_object().unwrap().len());
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn next_offers_the_ready_items_that_are_not_started() {
    let (project, expected) = backlog();
    let is_offered = |item: &&Value| item["ready"] == true && item["status"] != "In Progress";
    let wanted = json!(Vec::from_iter(rows(&expected["items"]).iter().filter(is_offered)));
    let next = project.json(&["next", "--count", "999"]);
    assert_eq!(rows(&wanted).len(), 33);
    assert_eq!(
        BTreeSet::from_iter(column(&next["items"], "id")),
        BTreeSet::from_iter(column(&wanted, "id"))
    );
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn validate_notes_the_real_broken_references_and_little_else() {
    let (project, expected) = backlog();
    let report = project.json(&["validate", "--strict"]);
    let (own, broken): (Vec<_>, Vec<_>) = rows(&report["issues"])
        .iter()
        .partition(|issue| issue["type"].as_str().unwrap().starts_with("backlog-"));
    let link = |from: &Value, to: &Value| format!("{from} {to}");
    let found = broken.iter().map(|issue| link(&issue["source"], &issue["target"]));

    let derived = &expected["derived"];
    let missing = rows(&derived["notExact"]).iter().filter(|one| one["how"] == "missing");
    let milestones = rows(&derived["unknownMilestones"]).iter();
    let wanted = missing
        .map(|one| link(&one["from"], &one["target"]))
        .chain(milestones.map(|one| link(&one["from"], &one["milestone"])));
    assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(wanted));
    assert_eq!(broken.len(), 15);
    assert_eq!(column(&json!(own), "source"), ["BACK-334", "BACK-4.12", "BACK-200"]);
    assert!(own[2]["message"].as_str().unwrap().contains("160 links"));
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn context_brings_the_blocker_and_the_milestone() {
    let (project, _) = backlog();
    assert_eq!(column(&project.json(&["context", "544"])["related"], "id"), ["BACK-543", "m-8"]);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_live_task_takes_two_notes_that_merge_and_renders_without_its_markers() {
    let (project, expected) = backlog();
    let call = |plan: &mut plan_core::Workspace, operation: &str, input: Value| -> Value {
        serde_json::from_str(&plan.call(operation, &input.to_string()).unwrap()).unwrap()
    };
    for item in rows(&expected["items"]).iter().filter(|item| item["folder"] == "tasks") {
        let (id, path) = (&item["id"], item["file"].as_str().unwrap());
        let files = ["backlog/config.yml", path].map(|path| (path, project.read(path)));
        let mut plan = plan_core::Workspace::from_files(files).unwrap();
        plan.set_today("2026-12-01").unwrap();
        let html = call(&mut plan, "render", json!({ "id": id, "fragment": true }))["html"].take();
        assert!(!html.as_str().unwrap().contains(":END --&gt;</p>"), "{path}");
        let [ours, theirs, both] =
            [&["Ours."][..], &["Theirs."], &["Ours.", "Theirs."]].map(|notes| {
                let mut branch = plan.clone();
                for note in notes {
                    call(&mut branch, "update", json!({ "id": id, "note": note }));
                }
                branch.document(path).unwrap().text().to_owned()
            });
        let input =
            json!({ "base": project.read(path), "ours": ours, "theirs": theirs, "path": path });
        assert_eq!(call(&mut plan, "merge", input), json!({ "text": both, "conflicts": 0 }));
    }
}
