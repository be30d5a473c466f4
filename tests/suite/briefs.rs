//! Research briefs and the protocol, with real processes, real git and a real manifest.

use std::collections::BTreeSet;
use std::process::Stdio;

use plan_tests::{Run, Sandbox, column, corpus, repository, work};
use serde_json::{Value, json};

const MANIFEST: &str = "claudedocs/agent-outputs/MANIFEST.jsonl";
const RECORD: [&str; 7] =
    ["research", "record", "Tokens", "--task", "WORK-001", "--from", "../reports.json"];

/// A repository with one commit, and reports beside it that cite `sources`.
fn project(sources: &[&str]) -> Sandbox {
    let project = Sandbox::new(&[
        ("plan/WORK-001-a.md", work("WORK-001", "", "").as_str()),
        ("src/auth.rs", "one\ntwo"),
        (".gitignore", "target\n"),
    ]);
    let findings =
        ["One", "Two", "Three"].map(|claim| json!({ "claim": claim, "sources": sources }));
    let report =
        json!({ "role": "codebase-analyst", "report": { "summary": "", "findings": findings } });
    project.write("../reports.json", json!([report]).to_string());
    project.git(&["init", "-b", "main"]);
    commit(&project);
    project
}

fn commit(project: &Sandbox) {
    project.git(&["add", "."]);
    project.git(&["commit", "-m", "Change"]);
}

/// The messages of the errors that `research validate --task WORK-001` finds.
fn errors(project: &Sandbox, flags: &[&str]) -> Vec<String> {
    let run = project.run(
        &[&["research", "validate", "--task", "WORK-001", "--format", "json"], flags].concat(),
    );
    let mut report = run.json();
    let violations = report["violations"].as_array_mut().unwrap();
    violations.retain(|violation| violation["severity"] == "error");
    run.exits(if violations.is_empty() { 0 } else { 60 });
    column(&report["violations"], "message")
}

#[test]
fn rsch_001_sees_every_kind_of_change_but_not_the_research_itself() {
    let project = project(&["src/auth.rs"]);
    project.json(&RECORD);
    project.json(&["update", "WORK-001", "--status", "done"]);
    project.write("target/ignored", "");
    assert_eq!(errors(&project, &[]), [""; 0]);

    project.write("new folder/né.rs", "");
    assert_eq!(errors(&project, &[]), ["1 file of the codebase changed: new folder/né.rs"]);
    project.git(&["mv", "src/auth.rs", "plan/auth.rs"]);
    let both = ["2 files of the codebase changed: new folder/né.rs, src/auth.rs"];
    assert_eq!(errors(&project, &[]), both);
    commit(&project);
    assert_eq!(errors(&project, &[]), [""; 0]);
    assert_eq!(errors(&project, &["--base", "HEAD~1"]), both);
    for base in ["--base=nowhere", "--base=--output=x"] {
        assert!(
            project
                .run(&["research", "validate", base])
                .exits(2)
                .stderr
                .contains("not a git revision")
        );
    }
}

#[test]
fn rsch_001_sees_code_beside_the_project_root() {
    let project = project(&["https://example.com"]);
    project.write("docs/plan/WORK-001-a.md", work("WORK-001", "", ""));
    project.json(&[&RECORD[..], &["--dir", "docs/plan"]].concat());
    project.write("src/auth.rs", "changed");
    assert_eq!(
        errors(&project, &["--dir", "docs/plan"]),
        ["1 file of the codebase changed: ../src/auth.rs"]
    );
}

#[test]
fn sources_are_checked_on_disk() {
    let (good, bad) = (
        ["src", "src/auth.rs:2", "big.log:9000"],
        ["src/auth.rs:3", "src/gone.rs", "../reports.json"],
    );
    let project = project(&[good, bad].concat());
    project.write("big.log", format!("{}\n", "x".repeat(1000)).repeat(9000));
    assert_eq!(project.json(&RECORD)["unverified"], json!(bad));
}

#[test]
fn sixteen_processes_append_sixteen_lines_after_one_with_no_newline() {
    let project = project(&["src/auth.rs"]);
    let other = r#"{"id":"built","agent_type":"implementation"}"#;
    project.write(MANIFEST, other);
    let start =
        |_| project.command(&RECORD).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for child in (0..16).map(start).collect::<Vec<_>>() {
        Run::from(child.wait_with_output().unwrap()).exits(0);
    }
    let manifest = project.read(MANIFEST);
    let added = manifest.strip_prefix(&format!("{other}\n")).unwrap();
    let entries: Value =
        added.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
    for key in ["id", "file"] {
        assert_eq!(BTreeSet::from_iter(column(&entries, key)).len(), 16, "{manifest}");
    }
    assert_eq!(project.json(&["research", "validate", "--task", "WORK-001"])["checked"], 16);
}

#[test]
fn the_example_brief_is_what_its_reports_give() {
    const BRIEF: &str = "claudedocs/agent-outputs/2026-03-02_example-how-to-index-articles.md";
    let project = Sandbox::copy_of(&repository().join("examples"));
    let committed = [BRIEF, MANIFEST].map(|path| project.read(path));
    std::fs::remove_dir_all(project.root().join("claudedocs")).unwrap();
    project.json(&["research", "record", "--task", "WORK-006", "--from", "reports.json"]);
    assert_eq!([BRIEF, MANIFEST].map(|path| project.read(path)), committed);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn a_real_manifest_is_audited() {
    let corpus = corpus("cleo-research");
    let project = Sandbox::copy_of(&corpus);
    let report = project.run(&["research", "validate", "--format", "json"]).exits(60).json();
    let violations = report["violations"].as_array().unwrap();
    let of = |requirement: &str| -> Value {
        violations.iter().filter(|v| v["requirement"] == requirement).cloned().collect()
    };
    assert_eq!(column(&of("RSCH-006"), "line"), ["168"]);

    let manifest = project.read(MANIFEST);
    let entries = manifest.lines().zip(1..).filter(|(line, _)| !line.is_empty());
    let entries =
        entries.map(|(line, number)| (serde_json::from_str::<Value>(line).unwrap(), number));
    let (research, others): (Vec<(_, u64)>, Vec<_>) =
        entries.partition(|(entry, _)| entry["agent_type"] == "research");
    assert_eq!((research.len(), others.len(), &report["checked"]), (44, 185, &json!(44)));
    assert!(violations.iter().all(|v| research.iter().any(|(_, line)| v["line"] == *line)));
    let missing = column(&of("RSCH-003"), "message");
    assert_eq!(missing.len(), 44);
    for ((entry, _), message) in research.iter().zip(missing) {
        assert!(message.contains(entry["file"].as_str().unwrap()), "{message}");
    }

    assert_eq!(project.json(&["validate"])["scanned"], 46);
    for id in ["research-brief", "research-node-sqlite"] {
        let shown = project.json(&["research", "show", id]);
        assert_eq!(
            shown["body"],
            project.read(&format!("claudedocs/agent-outputs/{id}.md")).trim()
        );
        assert_eq!((&shown["status"], &shown["entry"]), (&json!("complete"), &Value::Null));
    }
}
