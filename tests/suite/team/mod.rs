//! `research run`, `review run` and `draft`, with shell scripts as agents. `tests/agents` has the real programs.

mod draft;
mod faults;
mod review;
mod run;

use std::process::Command;
use std::time::{Duration, Instant};

use plan_tests::{Run, Sandbox, work};
use serde_json::Value;

const COMPLEX: &str =
    "Add WebSocket real-time notifications across frontend, backend, and database layers";
const VISUAL: &str = "Add React dashboard with charts and filters";
const MANIFEST: &str = "claudedocs/agent-outputs/MANIFEST.jsonl";

/// Keeps its request beside the project, runs the test's own `case` arms, and then answers.
const RUNNER: &str = r#"#!/bin/sh
cat > ../request.$$
role=$(sed 's/.*"role":"\([a-z-]*\)".*/\1/' ../request.$$)
mv ../request.$$ ../$role.json
wait_for() { while [ ! -e "../$1" ]; do sleep 0.02; done; }
case $role in ARMS esac
if [ $role = planner ]; then
  echo '{"steps": [{"text": "Send an event.", "why": "Nobody is told.", "verify": "A client gets it."}],
    "files": [{"path": "src/orders.rs", "badge": "modified"}], "criteria": ["A buyer is told"]}'
elif [ $role = lead ]; then
  echo '{"recommendation": {"text": "Go ahead with care.", "findings": [1]}, "costUsd": 0.25}'
elif [ $role = risk-reviewer ]; then
  echo '{"summary": "Unsafe.", "findings": [{"category": "rollback", "severity": "high", "target": "Step 1",
    "problem": "No step takes the event back.", "fix": {"old": "Send an event.", "new": "Send an event behind a switch."}}]}'
elif [ $role != ${role%-reviewer} ]; then
  echo '{"summary": "Sound.", "costUsd": 0.25, "findings": []}'
else
  echo '{"summary": "Looked.", "costUsd": 0.25, "openQuestions": ["Is <b>mail</b> wanted too?"], "findings":
    [{"claim": "Found by the '$role'.", "confidence": "high", "sources": ["src/orders.rs:1"]}]}'
fi
"#;

/// A committed project, with a runner at `../runner` whose roles behave as `arms` say.
fn project(arms: &str) -> Sandbox {
    let task = work("WORK-001", "status=\"ready\"", "Buyers keep asking where their order is.");
    let project =
        Sandbox::new(&[("plan/WORK-001-a.md", &*task), ("src/orders.rs", "fn place_order() {}\n")]);
    install(&project, &RUNNER.replace("ARMS", arms));
    project.git(&["init", "--quiet"]);
    project.git(&["add", "."]);
    project.git(&["commit", "--quiet", "-m", "Start"]);
    project
}

/// Copied by another process: a file that this one has open for writing cannot be run by a parallel test's child.
fn install(project: &Sandbox, script: &str) {
    project.write("../script", script);
    let status = project.program("install").args(["-m", "755", "../script", "../runner"]).status();
    assert!(status.unwrap().success());
}

/// `plan`, with the project's runner.
fn team(project: &Sandbox, command: &str, args: &[&str]) -> Command {
    let command: Vec<_> = command.split(' ').collect();
    project.command(&[&command, &["--runner-command", "../runner"][..], args].concat())
}

fn run(project: &Sandbox, command: &str, args: &[&str]) -> Run {
    team(project, command, args).output().unwrap().into()
}

fn json(project: &Sandbox, command: &str, args: &[&str]) -> Value {
    run(project, command, &[&["--format", "json"], args].concat()).exits(0).json()
}

/// What a member was sent, if it was started.
fn request(project: &Sandbox, member: &str) -> Option<Value> {
    let text = std::fs::read_to_string(project.root().join(format!("../{member}.json"))).ok()?;
    Some(serde_json::from_str(&text).unwrap())
}

fn prompt(project: &Sandbox, member: &str) -> String {
    request(project, member).unwrap()["prompt"].as_str().unwrap().to_owned()
}

/// The file whose path is in `output`.
fn file(project: &Sandbox, output: &Value) -> String {
    project.read(output["path"].as_str().unwrap())
}

#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
