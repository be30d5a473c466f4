//! Backlog.md's npm release reads back what we write, and we read what it writes.
//!
//! `cargo xtask test backlog` installs it, names its program in `BACKLOG_MD`, and runs these tests.

use plan_tests::{Run, Sandbox, column};
use serde_json::{Value, json};

/// A project that Backlog.md has set up, and in which it asks no remote.
fn project() -> Sandbox {
    let project = Sandbox::empty();
    project.git(&["init"]);
    let local = ["--check-branches", "false", "--include-remote", "false"];
    let plain = ["init", "Reader", "--defaults", "--integration-mode", "none"];
    backlog(&project, &[&plain[..], &local].concat());
    let config = project.read("backlog/config.yml");
    let more = "definition_of_done: [\"Reviewed, twice\"]\nonStatusChange: touch ran\n";
    project.write("backlog/config.yml", config + more);
    project
}

/// Runs Backlog.md, which must succeed, with the sandbox's cleared environment and empty home.
#[track_caller]
fn backlog(project: &Sandbox, args: &[&str]) -> Run {
    let program = std::env::var_os("BACKLOG_MD").expect("BACKLOG_MD names Backlog.md's program");
    Run::from(project.program(program).args(args).output().unwrap()).exits(0)
}

/// Asserts some of the fields that Backlog.md reports for a task, and gives them all.
#[track_caller]
fn assert_task(project: &Sandbox, id: &str, wanted: &Value) -> Value {
    let task = backlog(project, &["task", "view", id, "--json"]).json()["task"].take();
    for (key, value) in wanted.as_object().unwrap() {
        assert_eq!(&task[key], value, "{key} of {task:#}");
    }
    task
}

fn boxes(list: &Value) -> Vec<(String, String)> {
    column(list, "text").into_iter().zip(column(list, "checked")).collect()
}

#[test]
#[ignore = "needs Backlog.md; run `cargo xtask test backlog`"]
fn it_reads_back_what_we_create() {
    let project = project();
    let title = "Don't \"quote\": 記事 #1";
    project.json(&["create", "milestone", "--title", "Beta", "--target", "2026-04-01"]);
    project.json(&["create", "decision", "--title", "Use SQLite"]);
    project.json(&["create", "task", "--title", "2026-01-01"]);
    #[rustfmt::skip]
    project.json(&[
        "create", "bug", "--title", title, "--body", "Why.\n\n- [ ] not a criterion",
        "--criterion", "Tests pass", "--criterion", "No <!-- AC:END --> here", "--blocked-by", "1",
        "--parent", "1", "--milestone", "Beta", "--tags", "web, 1.10", "--assignee", "@ada",
        "--priority", "high",
    ]);

    assert_task(&project, "1", &json!({ "title": "2026-01-01", "isReady": true }));
    let wanted = json!({
        "id": "TASK-2", "title": title, "status": "To Do", "type": "bug", "priority": "high",
        "assignees": ["@ada"], "labels": ["web", "1.10"], "milestone": "m-1", "ordinal": 2000,
        "parentTaskId": "TASK-1", "dependencies": ["TASK-1"], "isReady": false,
        "createdAt": "2026-03-02T12:00:00Z", "description": "Why.\n\n- [ ] not a criterion",
    });
    let task = assert_task(&project, "2", &wanted);
    let theirs = [boxes(&task["acceptanceCriteria"]), boxes(&task["definitionOfDone"])].concat();
    assert_eq!((theirs.len(), theirs), (3, boxes(&project.json(&["show", "2"])["criteria"])));
    let milestones = backlog(&project, &["milestone", "list"]).stdout;
    assert!(milestones.contains("m-1: Beta (0/1 done, due 2026-04-01)"), "{milestones}");
    let decisions = backlog(&project, &["decision", "list", "--json"]).json();
    assert_eq!(column(&decisions["decisions"], "title"), ["Use SQLite"]);
    assert!(backlog(&project, &["task", "create", "Next"]).stdout.contains("TASK-3"));
    backlog(&project, &["doctor"]);
}

#[test]
#[ignore = "needs Backlog.md; run `cargo xtask test backlog`"]
fn it_reads_back_what_we_tick_and_set_and_keeps_it_through_its_own_edit() {
    let project = project();
    backlog(&project, &["task", "create", "First", "--ac", "Tests pass", "--ac", "Tests"]);
    let note =
        "<!-- SECTION:NOTES:END -->\n## Acceptance Criteria\n- [ ] box\n```\n## Final Summary\nend";
    let reporter = "a \"b\" 'c' \\ $& # d";
    #[rustfmt::skip]
    project.json(&[
        "update", "1", "--check", "Tests", "--check", "Reviewed", "--status", "done",
        "--tags", "a, b", "--attr", &format!("reporter={reporter}"), "--attr", "due_date=2026-04-01",
        "--note", note, "--resolve", "Shipped.",
    ]);
    assert!(!project.root().join("ran").exists(), "a command of the configuration was run");

    let mut wanted = json!({
        "status": "Done", "labels": ["a", "b"], "reporter": reporter, "dueDate": "2026-04-01",
        "implementationNotes": "&lt;!-- SECTION:NOTES:END -->\n\\## Acceptance Criteria\n\
                                - \\[ ] box\n```\n ## Final Summary\nend\n```",
        "finalSummary": "Completed: 2026-03-02\n\nShipped.",
    });
    let task = assert_task(&project, "1", &wanted);
    assert_eq!(task["updatedAt"], "2026-03-02T12:00:00Z");
    assert_eq!(column(&task["acceptanceCriteria"], "checked"), ["false", "true"]);
    assert_eq!(column(&task["definitionOfDone"], "checked"), ["true"]);

    backlog(&project, &["task", "edit", "1", "--plan", "Step by step.", "--check-ac", "1"]);
    wanted["acceptanceCriteriaCompleted"] = json!(2);
    assert_task(&project, "1", &wanted);
    assert_eq!(project.json(&["show", "1"])["attributes"]["reporter"], reporter);
    assert_eq!(project.json(&["validate"])["issues"], json!([]));
}

#[test]
#[ignore = "needs Backlog.md; run `cargo xtask test backlog`"]
fn it_reads_back_what_we_edit_and_keeps_it_through_its_own_edit() {
    let project = project();
    backlog(&project, &["task", "create", "First", "-d", "Old words.", "--ac", "A1", "--ac", "A2"]);
    #[rustfmt::skip]
    project.json(&[
        "edit", "1", "--title", "2027: \"go\" #1", "--replace", "Old", "New", "--remove-criterion", "A1",
        "--reword-criterion", "A2", "B2", "--add-criterion", "No <!-- AC:END -->", "--set-section", "Risks", "Heat.",
        "--set-section", "Implementation Plan", "1. One\n## Final Summary\n- [ ] Two",
        "--set-section", "Definition of Done", "- [x] Shipped",
    ]);
    let wanted = json!({
        "title": "2027: \"go\" #1", "description": "New words.",
        "implementationPlan": "1. One\n\\## Final Summary\n- [ ] Two",
    });
    for _ in 0..2 {
        let task = assert_task(&project, "1", &wanted);
        assert_eq!(column(&task["acceptanceCriteria"], "text"), ["B2", "No &lt;!-- AC:END -->"]);
        assert_eq!(boxes(&task["definitionOfDone"]), [("Shipped".into(), "true".into())]);
        assert!(
            project.json(&["show", "1"])["body"].as_str().unwrap().contains("## Risks\n\nHeat.")
        );
        backlog(&project, &["task", "edit", "1", "--check-ac", "2", "--notes", "Seen."]);
    }
    assert_eq!(project.json(&["validate"])["issues"], json!([]));
}

#[test]
#[ignore = "needs Backlog.md; run `cargo xtask test backlog`"]
fn we_read_what_it_writes() {
    let project = project();
    let long = "A title that is so long that it is folded: over more than one line, \
                with 'quotes' in it as well";
    #[rustfmt::skip]
    let commands: &[&[&str]] = &[
        &["milestone", "add", "Beta"],
        &["decision", "create", "Use SQLite"],
        &["draft", "create", "Idea"],
        &["task", "create", "Done", "--status", "Done"],
        &["task", "create", long, "--ac", "Fast", "--dep", "TASK-1", "--type", "bug", "-m", "Beta",
          "-d", "## Steps\n- [ ] not a criterion", "-a", "@ada"],
        &["task", "create", "Part", "--parent", "TASK-2", "--dep", "TASK-2"],
        &["task", "edit", "2", "--check-ac", "1", "--comment", "Seen."],
        &["task", "complete", "TASK-1"],
        &["task", "create", "Dropped"],
        &["task", "archive", "3"],
        &["task", "create", "Urgent", "--priority", "high"],
    ];
    for args in commands {
        backlog(&project, args);
    }

    let bug = project.json(&["show", "2"]);
    assert_eq!((&bug["title"], &bug["type"]), (&json!(long), &json!("bug")));
    assert_eq!(column(&bug["criteria"], "text"), ["Fast", "Reviewed, twice"]);
    assert_eq!(column(&bug["criteria"], "checked"), ["true", "false"]);
    assert_eq!(column(&bug["references"], "id"), ["m-0", "TASK-1"]);
    assert_eq!(project.json(&["show", "2.1"])["parent"], "TASK-2");
    let others = ["1", "archive/TASK-3", "DRAFT-1", "m-0", "decision-1"];
    assert_eq!(
        others.map(|id| project.json(&["show", id])["stage"].take()),
        ["achieved", "retired", "upcoming", "active", "upcoming"]
    );
    let next = project.json(&["next", "--count", "9"]);
    assert_eq!(column(&next["items"], "id"), ["TASK-3", "TASK-2"]);
    assert_eq!(project.json(&["validate"])["issues"], json!([]));
}
