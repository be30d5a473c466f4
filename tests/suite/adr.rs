//! The decision records of GOV.UK (adr-tools) and JabRef (MADR), against what an independent script read.

use plan_tests::{Sandbox, column, corpus};
use serde_json::{Value, json};

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// A copy of a corpus, each of whose records has been compared with its `expected.json`.
fn compared(name: &str) -> Sandbox {
    let project = Sandbox::copy_of(&corpus(name));
    let expected: Value = serde_json::from_str(&project.read("expected.json")).unwrap();
    let list = project.json(&["list", "--full"]);
    assert_eq!(json!(rows(&list["items"]).len()), expected["totals"]["decisions"]);
    for wanted in rows(&expected["decisions"]) {
        let file = &wanted["file"];
        let item = rows(&list["items"]).iter().find(|item| item["path"] == *file).unwrap();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        assert_eq!(item["id"], format!("ADR-{:04}", wanted["number"].as_u64().unwrap()));
        let title = text(&wanted["title"]).replace('`', "");
        let number = title.strip_suffix(&text(&item["title"])).unwrap_or_else(|| panic!("{file}"));
        assert!(!number.contains(char::is_alphabetic), "{file}");
        let status = wanted["status"].as_str().unwrap_or("accepted");
        assert_eq!(item["status"], status.split(';').next().unwrap().split(" by ").next().unwrap());
        assert_eq!(item["attributes"]["date"], wanted["date"], "{file}");
        for link in rows(&wanted["links"]) {
            let id = format!("ADR-{}", &text(&link["target"]).trim_start_matches("./")[..4]);
            assert!(rows(&item["refs"]).contains(&json!(id)), "{file} links to {id}");
        }
    }
    project
}

fn brought(project: &Sandbox, id: &str) -> Vec<String> {
    column(&project.json(&["context", id])["related"], "id")
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn the_records_of_adr_tools_read_as_expected() {
    let project = compared("adr-govuk-aws");
    let issues = project.json(&["validate"])["issues"].take();
    assert_eq!(column(&issues, "source"), ["ADR-0003", "ADR-0033", "ADR-0035"]);
    assert_eq!(
        column(&issues, "type"),
        ["adr-no-successor", "adr-heading-number", "adr-heading-number"]
    );
    assert_eq!(column(&project.json(&["list", "--stage", "retired"])["items"], "id"), ["ADR-0004"]);
    assert_eq!(brought(&project, "ADR-4"), ["ADR-0015"]);
    assert_eq!(brought(&project, "ADR-3"), ["ADR-0033"]);
    assert_eq!(brought(&project, "ADR-10"), ["ADR-0017"]);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn the_records_of_madr_read_as_expected() {
    let project = compared("madr-jabref");
    assert_eq!(project.json(&["validate", "--strict"])["issues"], json!([]));
    assert_eq!(brought(&project, "ADR-45"), ["ADR-0057"]);
    assert_eq!(project.json(&["show", "ADR-20"])["refs"], json!([]));
}

#[test]
fn the_project_is_the_same_from_within_its_folders() {
    let project = Sandbox::new(&[("docs/adr/0001-a.md", "# 1. A\n"), (".git/HEAD", "")]);
    for folder in ["docs", "docs/adr"] {
        let mut command = project.command(&["list", "--format", "json"]);
        let output = command.current_dir(project.root().join(folder)).output().unwrap();
        let list: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(column(&list["items"], "path"), ["docs/adr/0001-a.md"], "{folder}");
    }
}

#[test]
fn init_beside_only_records_makes_a_plan_folder_and_keeps_reading_them() {
    let project = Sandbox::new(&[("docs/adr/0001-a.md", "# 1. A\n")]);
    assert_eq!(project.json(&["init", "--no-merge-driver"])["dir"], "plan");
    project.json(&["create", "work", "--title", "B"]);
    assert_eq!(column(&project.json(&["list"])["items"], "id").len(), 2);
}
