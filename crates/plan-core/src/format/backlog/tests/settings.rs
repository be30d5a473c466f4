use super::*;
use crate::ErrorCode;
use crate::testing::column;

fn stages(plan: &mut Workspace) -> String {
    column(&call(plan, "list", json!({}))["items"], "stage")
}

fn created_path(files: &[(&str, &str)]) -> Value {
    let mut plan = Workspace::from_files(files.iter().copied()).unwrap();
    call(&mut plan, "create", json!({ "type": "task", "title": "New" }))["path"].clone()
}

#[test]
fn a_backlog_is_found_where_its_tool_looks() {
    let named = "project_name: A\ntask_prefix: web\n";
    assert_eq!(created_path(&[(PATH, TASK)]), "backlog/tasks/task-2 - New.md");
    assert_eq!(created_path(&[(".backlog/config.yaml", named)]), ".backlog/tasks/web-1 - New.md");
    assert_eq!(
        created_path(&[(PATH, TASK), (".backlog/config.yml", named)]),
        ".backlog/tasks/web-1 - New.md"
    );
    assert_eq!(created_path(&[("backlog.config.yml", named)]), "backlog/tasks/web-1 - New.md");
    let elsewhere = format!("{named}backlog_directory: \"docs/todo/\"\nzero_padded_ids: 3");
    assert_eq!(
        created_path(&[("backlog.config.yml", &elsewhere), ("backlog/config.yml", "")]),
        "docs/todo/tasks/web-001 - New.md"
    );
    // A file in the root that names no project is not Backlog.md's.
    assert_eq!(
        created_path(&[("backlog.config.yml", "task_prefix: web"), (PATH, TASK)]),
        "backlog/tasks/task-2 - New.md"
    );
}

#[test]
fn a_status_has_its_stage_by_its_place_in_the_list() {
    let statuses = ["Icebox", "next", "Doing", "QA", "Live", "done"];
    let task = |(n, status)| file("tasks", &format!("TASK-{n}"), &format!("status: {status}"));
    let mut files: Vec<_> = (1..).zip(statuses).map(task).collect();
    files.push(config("default_status: Next\nstatuses:\n- Icebox\n- Next\n- Doing\n- QA\n- Live"));
    let mut plan = backlog(&files);
    assert_eq!(stages(&mut plan), "upcoming ready active active achieved upcoming");
    assert_eq!(findings(&mut plan), ["warning backlog-unlisted-status 3"]);
    let task = plan.document("backlog/tasks/task-1 - A.md").unwrap().tasks().next().unwrap();
    assert_eq!((task.ready_status, task.started_status), ("Next", "Doing"));
}

#[test]
fn plan_toml_gives_the_statuses_of_tasks_and_bugs_another_meaning() {
    let declared = "[types.work]\nstatuses = { Done = 'achieved', Cancelled = 'retired' }";
    let mut plan = backlog(&[
        config("statuses: [To Do, Done, Cancelled]"),
        ("plan.toml".to_owned(), declared.to_owned()),
        file("tasks", "TASK-1", "status: Done"),
        file("tasks", "TASK-2", "status: Cancelled\ntype: Bug"),
    ]);
    assert_eq!(stages(&mut plan), "achieved retired");
    assert_eq!(show(&mut plan, "2")["type"], "bug");
}

#[test]
fn next_goes_by_the_configured_priorities_and_then_by_ordinal() {
    let mut plan = backlog(&[
        config("priorities: [P0, P1]"),
        file("tasks", "TASK-1", "ordinal: 1"),
        file("tasks", "TASK-2", "priority: p1\nordinal: 2000"),
        file("tasks", "TASK-3", "priority: P1\nordinal: 1500.5"),
        file("tasks", "TASK-4", "priority: p0"),
    ]);
    let next = call(&mut plan, "next", json!({ "count": 9 }));
    assert_eq!(column(&next["items"], "id"), "TASK-4 TASK-3 TASK-2 TASK-1");
}

#[test]
fn a_broken_setting_is_an_error_with_its_place() {
    for (path, text, place) in [
        ("backlog/config.yml", "a: b\nstatuses: [\"To Do\", \"Done\"", "2:11: `statuses`"),
        ("backlog/config.yml", "statuses: Done", "1:11: `statuses`"),
        ("backlog/config.yml", "task_prefix: ../x", "1:14: `task_prefix`"),
        ("backlog/config.yml", "zero_padded_ids: 999", "1:18: `zero_padded_ids`"),
        ("backlog/config.yml", "a: b\n<<<<<<< a\nc: d\n=======\n>>>>>>> b\n", "2:1: the file has"),
        ("backlog.config.yml", "project_name: A\nbacklog_directory: ../b", "2:20: `backlog_dir"),
    ] {
        let error = Workspace::from_files([(path, text)]).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidConfig);
        assert!(error.message.starts_with(&format!("{path}:{place}")), "{error}");
    }
}

#[test]
fn a_fault_in_a_setting_that_we_do_not_use_is_no_error() {
    let text = "project_name: \"The \"A\" app\"\nonStatusChange: echo a: b\ntask_prefix: web";
    assert_eq!(created_path(&[("backlog/config.yml", text)]), "backlog/tasks/web-1 - New.md");
}
