//! What a release stored still opens, from the places where it was put.

use std::path::PathBuf;

use plan_tests::conformance::{check_pattern, files_under};
use plan_tests::{Sandbox, column, repository};
use serde_json::{Map, Value, json};

fn stored(name: &str) -> PathBuf {
    repository().join("tests/promise/stored").join(name)
}

fn add(project: &Sandbox, name: &str, folder: &str) {
    for (path, text) in files_under(&stored(name)).unwrap() {
        project.write(&format!("{folder}/{path}"), text);
    }
}

/// Runs each command that the file `name` has, and holds its output to the pattern there.
fn check_commands(project: &Sandbox, name: &str) {
    let expected = std::fs::read(stored(name)).unwrap();
    for (command, pattern) in serde_json::from_slice::<Map<String, Value>>(&expected).unwrap() {
        let output = project.json(&command.split(' ').collect::<Vec<_>>());
        check_pattern(&pattern, &output, &command).unwrap();
    }
}

#[test]
fn the_files_read_as_they_did() {
    let project = Sandbox::copy_of(&stored("project"));
    check_commands(&project, "expected.json");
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

/// The project that has what was added after the first release, with its clone's state.
fn extended() -> Sandbox {
    let project = Sandbox::copy_of(&stored("extended/project"));
    project.git(&["init"]);
    add(&project, "extended/git", ".git");
    project
}

#[test]
fn the_extended_files_read_as_they_did() {
    check_commands(&extended(), "extended/expected.json");
}

#[test]
fn the_conditions_for_finishing_still_hold() {
    let refused = extended().run(&["update", "WORK-005", "--status", "done", "--format", "json"]);
    let error: Value = serde_json::from_str(&refused.exits(1).stderr).unwrap();
    assert_eq!(error["code"], "UNFINISHED");
    assert!(error["details"]["unmet"].as_array().unwrap().contains(&json!("resolution")));
}

#[test]
fn a_recorded_edit_can_still_be_made() {
    let project = extended();
    let applied = project.json(&["review", "apply", "stream-the-export", "--all"]);
    assert_eq!(applied["applied"], json!([2]));
    let plan = project.read("docs/plans/stream-the-export.md");
    assert!(plan.contains("2. [ ] Write each row as it is read.\n"), "{plan}");
}

#[test]
fn accepted_drift_stays_accepted() {
    let project = Sandbox::copy_of(&stored("extended/project"));
    add(&project, "extended/project/.plan-drift", ".plan-drift");
    project.git(&["init"]);
    project.write("src/export.rs", "pub fn export() {}\n");
    project.commit("Add");
    project.git(&["rm", "src/export.rs"]);
    project.commit("Remove");
    let found = || column(&project.json(&["drift", "--all"])["findings"], "kind");
    assert_eq!(found(), [""; 0]);
    project.write(".plan-drift/accepted.jsonl", "");
    assert_eq!(found(), ["path-gone"]);
}

#[test]
fn an_id_that_is_in_no_file_here_stays_used() {
    let project = extended();
    std::fs::remove_file(project.root().join("plan/work/WORK-007-made-offline.md")).unwrap();
    assert_eq!(project.json(&["next-id", "work"])["nextId"], "WORK-008");
}

#[test]
fn state_of_an_unknown_version_is_refused_and_kept() {
    for (file, command) in [
        ("02c1b8fdc52a313c/claims.json", "claim WORK-001 --as cy --local"),
        ("02c1b8fdc52a313c/ids.json", "create work --title New"),
        ("remotes/c12398b40d649e27/remote.json", "sync --dry-run"),
    ] {
        let project = extended();
        let path = format!(".git/plangraph/{file}");
        let newer = project.read(&path).replacen(r#""version":1"#, r#""version":2"#, 1);
        project.write(&path, &newer);
        let refused = project.run(&command.split(' ').collect::<Vec<_>>()).exits(1);
        assert!(refused.stderr.contains("from a newer plangraph"), "{}", refused.stderr);
        assert_eq!(project.read(&path), newer);
    }
}
