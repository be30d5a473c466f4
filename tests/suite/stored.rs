//! What the first release stored still opens, from the places where it was put.

use std::path::PathBuf;

use plan_tests::conformance::{check_pattern, files_under};
use plan_tests::{Sandbox, column, repository};
use serde_json::{Map, Value};

fn stored(name: &str) -> PathBuf {
    repository().join("tests/promise/stored").join(name)
}

fn add(project: &Sandbox, name: &str, folder: &str) {
    for (path, text) in files_under(&stored(name)).unwrap() {
        project.write(&format!("{folder}/{path}"), text);
    }
}

#[test]
fn the_files_read_as_they_did() {
    let project = Sandbox::copy_of(&stored("project"));
    let expected = std::fs::read(stored("expected.json")).unwrap();
    for (command, pattern) in serde_json::from_slice::<Map<String, Value>>(&expected).unwrap() {
        let output = project.json(&command.split(' ').collect::<Vec<_>>());
        check_pattern(&pattern, &output, &command).unwrap();
    }
    project.run(&["research", "validate"]).exits(0);
}

#[test]
fn claims_and_used_ids_still_count() {
    let project = Sandbox::copy_of(&stored("project"));
    project.git(&["init"]);
    add(&project, "git", ".git");
    assert_eq!(project.json(&["next-id", "work"])["nextId"], "WORK-008");
    let claim = &project.json(&["claim", "BUG-001", "--as", "bo"])["previous"];
    assert_eq!([&claim["holder"], &claim["expires"]], ["ada", "2026-03-02T11:00:00Z"]);
}

#[test]
fn an_interrupted_write_is_seen_and_then_completed() {
    let project = Sandbox::copy_of(&stored("project"));
    add(&project, "interrupted", "planning/.plangraph");
    assert_eq!(column(&project.json(&["list", "--type", "bug"])["items"], "id"), ["BUG-002"]);
    project.json(&["update", "WORK-002", "--priority", "low"]);
    let bugs: Vec<_> = project.files().into_keys().filter(|path| path.contains("BUG")).collect();
    assert_eq!(bugs, ["planning/bugs/BUG-002-the-warning-shows-twice.md"]);
}
