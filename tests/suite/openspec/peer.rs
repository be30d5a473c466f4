//! OpenSpec's npm release counts what we tick, and we read what it writes.
//!
//! `cargo xtask test openspec` installs it, names its program in `OPENSPEC`, and runs these tests.

use plan_tests::{Run, Sandbox, column};
use serde_json::{Value, json};

use super::{project, rows};

/// Boxes in the ways that people write them, and lines that only look like one.
const TASKS: &str = "\
## 1. Server\r
\r
- [ ] 1.1 Store the link\r
  - [~] 1.2 Expire it\r
* [X] 1.20 Log it\r
3) [] Tell the reader\r
- [x](design.md) is a link\r
> - [ ] quoted\r
\r
```\r
- [ ] in a fence\r
```\r
";

/// Runs OpenSpec, which must succeed, with the sandbox's cleared environment and no telemetry.
#[track_caller]
fn openspec(project: &Sandbox, args: &[&str]) -> Run {
    let program = std::env::var_os("OPENSPEC").expect("OPENSPEC names OpenSpec's program");
    let mut command = project.program(program);
    command.args(args).env("OPENSPEC_TELEMETRY", "0").env("DO_NOT_TRACK", "1");
    Run::from(command.output().unwrap()).exits(0)
}

/// Asserts that both programs count so many ticked tasks of so many, and gives OpenSpec's status.
#[track_caller]
fn assert_counts(project: &Sandbox, id: &str, done: usize, total: usize) -> Value {
    let list = openspec(project, &["list", "--json"]).json();
    let theirs = rows(&list["changes"]).iter().find(|change| change["name"] == id).unwrap();
    let wanted = json!({ "done": done, "total": total });
    assert_eq!(json!({ "done": theirs["completedTasks"], "total": theirs["totalTasks"] }), wanted);
    let ours = &project.json(&["show", id])["progress"];
    assert_eq!(json!({ "done": ours["done"], "total": ours["total"] }), wanted);
    theirs["status"].clone()
}

#[test]
#[ignore = "needs OpenSpec; run `cargo xtask test openspec`"]
fn it_counts_what_we_tick_and_we_read_what_it_archives() {
    let project = project(TASKS);
    assert_counts(&project, "share", 1, 5);
    project.json(&["update", "share", "--check", "1.2", "--check", "Tell", "--uncheck", "1.20"]);
    project.json(&["update", "share", "--note", "Left to do:\n- [ ] nothing"]);
    assert_eq!(assert_counts(&project, "share", 2, 5), "in-progress");
    project.json(&["update", "share", "--check", "1.1", "--check", "1.20", "--check", "fence"]);
    assert_eq!(assert_counts(&project, "share", 5, 5), "complete");
    assert_eq!(project.json(&["show", "share"])["status"], "review");

    openspec(&project, &["validate", "--all"]);
    project.json(&["validate"]);
    openspec(&project, &["archive", "share", "--yes"]);
    assert_eq!(project.json(&["show", "share"])["status"], "done");
    assert_eq!(project.json(&["show", "books/lists#Sharing"])["parent"], "books/lists");
    assert_eq!(project.json(&["validate"])["issues"], json!([]));
}

#[test]
#[ignore = "needs OpenSpec; run `cargo xtask test openspec`"]
fn both_find_the_tasks_of_a_custom_schema() {
    let project = project("- [ ] not tracked\n");
    let schema = "name: lean\nversion: 1\nartifacts:\n  - id: plan\n    generates: plan.md\n    \
                  description: The plan\n    template: plan.md\n    requires: []\n\
                  apply:\n  requires: [plan]\n  tracks: plan.md\n";
    project.write("openspec/schemas/lean/schema.yaml", schema);
    project.write("openspec/config.yaml", "schema: lean\n");
    openspec(&project, &["new", "change", "tidy"]);
    assert_eq!(assert_counts(&project, "tidy", 0, 0), "no-tasks");
    assert_eq!(column(&project.json(&["validate"])["issues"], "message"), [""; 0]);

    project.write("openspec/changes/share/plan.md", "- [ ] a\n- [ ] b\n");
    project.json(&["update", "share", "--check", "b"]);
    assert_counts(&project, "share", 1, 2);
}

#[test]
#[ignore = "needs OpenSpec; run `cargo xtask test openspec`"]
fn it_takes_a_change_that_we_create() {
    let project = project("");
    let tasks = ["--criterion", "Store the loan", "--criterion", "Remind"];
    project.json(&[&["create", "change", "--title", "Lend a book"][..], &tasks].concat());
    assert_counts(&project, "lend-a-book", 0, 2);

    let metadata = "openspec/changes/lend-a-book/.openspec.yaml";
    project.write(metadata, project.read(metadata) + "skip_specs: true\n");
    openspec(&project, &["validate", "lend-a-book", "--strict"]);
    assert_eq!(project.json(&["validate"])["issues"], json!([]));
}
