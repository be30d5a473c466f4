//! `plan drift`, on real commits, renames, merges and squashes.

mod accepting;
mod all;
mod citations;
mod live_texts;
mod never_made;
mod output;
mod paths;
mod sources;

use plan_tests::{Sandbox, work};
use serde_json::Value;

const SPEC: &str = "plan/specs/SPEC-001-export.md";
const ITEM: &str = "plan/work/WORK-001-a.md";
const CODE: &str = "src/export.rs";

/// A repository with one commit of these files, and of one file of code.
fn project(files: &[(&str, String)]) -> Sandbox {
    let project = Sandbox::new(files);
    project.write(CODE, code("export"));
    git(&project, &["init --initial-branch main"]);
    project.commit("Start");
    project
}

/// Twenty lines that no other file has.
fn code(name: &str) -> String {
    (1..=20).map(|line| format!("let {name}_{line} = {line};\n")).collect()
}

fn spec(body: &str) -> (&'static str, String) {
    let tag = "{% spec id=\"SPEC-001\" status=\"accepted\" %}";
    (SPEC, format!("{tag}\n\n# Export\n\n{body}\n\n{{% /spec %}}\n"))
}

fn item(attributes: &str, body: &str) -> (&'static str, String) {
    (ITEM, work("WORK-001", attributes, body))
}

/// Runs git commands, each given as its words.
#[track_caller]
fn git(project: &Sandbox, commands: &[&str]) {
    for command in commands {
        project.git(&Vec::from_iter(command.split(' ')));
    }
}

/// Replaces some words in a file, without a commit.
#[track_caller]
fn reword(project: &Sandbox, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    project.write(path, text.replace(old, new));
}

/// The same, with one.
#[track_caller]
fn commit(project: &Sandbox, path: &str, old: &str, new: &str) {
    reword(project, path, old, new);
    project.commit("Reword");
}

/// The two ways in which the branch `topic` can land on `main`.
const LANDINGS: [&[&str]; 2] = [
    &["switch main", "merge --no-ff --no-edit topic"],
    &["switch main", "merge --squash topic", "commit --message Squash"],
];

/// The findings of a run with `--all`, in which everything could be checked.
#[track_caller]
fn findings(project: &Sandbox, args: &[&str]) -> Vec<Value> {
    let report = project.json(&[&["drift", "--all"], args].concat());
    assert_eq!(report["notChecked"], serde_json::json!([]));
    report["findings"].as_array().unwrap().clone()
}

/// `kind id target` of each finding.
#[track_caller]
fn found(project: &Sandbox, args: &[&str]) -> Vec<String> {
    let line =
        |one: &Value| ["kind", "id", "target"].map(|key| one[key].as_str().unwrap()).join(" ");
    findings(project, args).iter().map(line).collect()
}

const NOTHING: [&str; 0] = [];
