use super::*;
use crate::format::Document;
use crate::testing::column;

fn criteria(text: &str) -> String {
    let task = show(&mut with_task(text), "1");
    let describe = |c: &Value| format!("{} {}", c["text"].as_str().unwrap(), c["checked"]);
    Vec::from_iter(task["criteria"].as_array().unwrap().iter().map(describe)).join(", ")
}

fn with_body(body: &str) -> String {
    format!("---\nid: TASK-1\n---\n{body}\n")
}

#[test]
fn a_task_has_its_fields_and_both_checklists() {
    let mut plan = with_task(TASK);
    let task = show(&mut plan, "task-01");
    let wanted = json!(["TASK-1", "First", "work", "task", "To Do", "ready", "backlog"]);
    let keys = ["id", "title", "type", "typeName", "status", "stage", "format"];
    assert_eq!(json!(keys.map(|key| &task[key])), wanted);
    assert_eq!(criteria(TASK), "Tests pass false, Tests false, Reviewed false");
    assert_eq!(
        column(&task["criteria"], "section"),
        "Acceptance Criteria Acceptance Criteria Definition of Done"
    );
    assert_eq!(findings(&mut plan), [""; 0]);
}

#[test]
fn the_folder_decides_the_stage_and_the_status_stays_the_files_word() {
    let files = [
        ("archive/drafts", "DRAFT-1"),
        ("archive/tasks", "TASK-1"),
        ("completed", "TASK-2"),
        ("drafts", "DRAFT-2"),
        ("tasks", "TASK-3"),
    ];
    let mut plan = backlog(&files.map(|(folder, id)| file(folder, id, "status: to do")));
    let shown = json!(files.map(|(_, id)| show(&mut plan, id)));
    assert_eq!(column(&shown, "stage"), "retired retired achieved upcoming ready");
    assert_eq!(column(&shown, "status"), ["To Do"; 5].join(" "));
}

#[test]
fn docs_readmes_and_subfolders_give_no_entity() {
    let mut plan = backlog(&[
        file("tasks", "TASK-1", ""),
        file("docs", "doc-1", ""),
        file("docs/tasks", "TASK-2", ""),
        file("tasks/notes", "TASK-3", ""),
        ("backlog/tasks/readme.md".to_owned(), "---\nnot: [yaml\n---\n# Tasks".to_owned()),
    ]);
    assert_eq!(column(&call(&mut plan, "list", json!({}))["items"], "id"), "TASK-1");
    assert_eq!((plan.unrecognised_files().count(), findings(&mut plan).len()), (4, 0));
}

#[test]
fn at_any_other_path_the_last_folders_decide() {
    let config = with_task(TASK).config().anywhere();
    let stage = |path: &str| Document::parse(path, TASK, &config).tasks().next().map(|t| t.stage);
    let paths =
        ["a.md", "old/tasks/a.md", "completed/a.md", "b/archive/tasks/a.md", "mytasks/a.md"];
    assert_eq!(json!(paths.map(stage)), json!(["ready", "ready", "achieved", "retired", null]));
}

#[test]
fn links_are_followed_in_any_spelling_with_one_note_for_the_old_prefix() {
    let mut plan = backlog(&[
        config("task_prefix: back"),
        file("tasks", "BACK-1", "dependencies: [task-2, back-1.1, 3]\nmilestone: first beta"),
        file("tasks", "BACK-1.01", "parent_task_id: task-1"),
        file("tasks", "BACK-002", ""),
        file("completed", "BACK-3", ""),
        file("milestones", "m-3", "title: First Beta"),
    ]);
    let links = column(&show(&mut plan, "1")["references"], "id");
    assert_eq!(links, "BACK-002 BACK-1.01 BACK-3 m-3");
    assert_eq!(show(&mut plan, "1.1")["parent"], "BACK-1");
    assert_eq!(findings(&mut plan), ["info backlog-old-prefix 3"]);
}

#[test]
fn an_archived_id_gives_way_but_two_live_ones_are_duplicates() {
    let mut plan = backlog(&[
        file("archive/tasks", "TASK-8", ""),
        file("archive/tasks", "TASK-08", ""),
        file("completed", "TASK-8", ""),
        file("tasks", "TASK-9", "dependencies: [task-8]"),
    ]);
    let all = call(&mut plan, "list", json!({}));
    assert_eq!(column(&all["items"], "id"), "archive/TASK-08 archive2/TASK-8 TASK-8 TASK-9");
    assert_eq!(call(&mut plan, "next", json!({}))["items"][0]["id"], "TASK-9");
    assert_eq!(findings(&mut plan), [""; 0]);

    let mut plan = backlog(&[file("completed", "TASK-7", ""), file("tasks", "task-007", "")]);
    assert!(findings(&mut plan).iter().any(|found| found.starts_with("error duplicate-id")));
    assert!(try_call(&mut plan, "update", json!({ "id": "7", "priority": "low" })).is_err());
}

#[test]
fn a_broken_link_is_an_error_in_a_live_task_and_a_note_elsewhere() {
    let broken = |folder| {
        findings(&mut backlog(&[config(""), file(folder, "TASK-1", "dependencies: [X-9]")]))
    };
    assert_eq!(broken("tasks"), ["error broken-ref 3"]);
    assert_eq!(broken("completed"), ["info broken-ref 3"]);
}

#[test]
fn a_milestone_is_complete_once_its_tasks_are() {
    let mut plan = backlog(&[
        file("milestones", "m-0", "title: Alpha"),
        file("milestones", "m-1", "title: Beta"),
        file("milestones", "m-2", "title: Empty"),
        file("archive/milestones", "m-3", "title: Old"),
        file("completed", "TASK-1", "milestone: Alpha"),
        file("tasks", "TASK-2", "milestone: m-1\nstatus: Done"),
        file("tasks", "TASK-3", "milestone: beta"),
    ]);
    let shown = json!(["m-0", "m-1", "m-2", "m-3"].map(|id| show(&mut plan, id)));
    assert_eq!(column(&shown, "status"), "complete active active archived");
}

#[test]
fn bare_handles_and_folded_titles_are_read_as_the_tool_reads_them() {
    let front = "title: >-\n  Two\n  lines\nassignee: [@ada, \"@bo\"]\nreporter: @cy";
    let mut plan = backlog(&[file("tasks", "TASK-1.10", front)]);
    let task = show(&mut plan, "1.10");
    assert_eq!(
        json!([task["title"], task["attributes"]["assignee"], task["attributes"]["reporter"]]),
        json!(["Two lines", "@ada, @bo", "@cy"])
    );
    assert_eq!(findings(&mut plan), [""; 0]);
    let mut plan = backlog(&[file("tasks", "TASK-1", "title: a: b")]);
    assert_eq!(findings(&mut plan), ["warning malformed-front-matter 3"]);
}

#[test]
fn only_boxes_in_the_two_checklists_are_criteria() {
    let inner = "## Acceptance Criteria\n- [ ] quoted\n```\nnever closed";
    let text = TASK.replace("Why it matters.", inner) + "\n## Other\n- [ ] no\n- [~] no\n";
    assert_eq!(criteria(&text), criteria(TASK));
    assert_eq!(findings(&mut with_task(&text)), ["warning unclosed-fence 17"]);
    let fenced = "```\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] a\n<!-- AC:END -->\n```";
    assert_eq!(criteria(&with_body(fenced)), "");
    assert_eq!(findings(&mut with_task(&with_body(fenced))), [""; 0]);
    let unmarked = with_body("## Acceptance Criteria\n- [x] a\n## acceptance criteria\n- [ ] b");
    assert_eq!(criteria(&unmarked), "a true, b false");
    assert_eq!(findings(&mut with_task(&unmarked)), [""; 0]);
}

#[test]
fn what_the_tool_would_not_see_is_read_as_meant_and_reported() {
    let list = |items: &str| with_body(&format!("## Acceptance Criteria\n{items}"));
    let marked = "<!-- AC:BEGIN -->\n- [x] #1 a\n<!-- AC:END -->";
    let swallowed = format!(
        "<!-- SECTION:DESCRIPTION:BEGIN -->\n## Acceptance Criteria\n{marked}\n\
         <!-- SECTION:DESCRIPTION:END -->"
    );
    for (text, read, line) in [
        (list("- [X] a"), "a true", 5),
        (list("- [x] a\n  - [ ] b\n+ [ ] c\n1. [ ] d"), "a true, b false, c false, d false", 6),
        (list(&format!("{marked}\n- [ ] b")), "a true, b false", 8),
        (list("<!-- AC:BEGIN -->\n- [ ] a"), "a false", 5),
        (with_body("## acceptance criteria:\n- [ ] a"), "a false", 5),
        (with_body(&format!("## Checks\n{marked}")), "", 5),
        (with_body(&swallowed), "a true", 7),
        ("---\nid: TASK-1\nlabels: web\n---\n".to_owned(), "", 3),
        ("---\nid: TASK-1\nStatus: Done\n---\n".to_owned(), "", 3),
        ("\n---\nid: TASK-1\n---\n".to_owned(), "", 3),
    ] {
        assert_eq!(criteria(&text), read);
        assert_eq!(findings(&mut with_task(&text)), [format!("warning backlog-unseen {line}")]);
    }
    for name in ["task-1.MD", "first.md"] {
        let mut plan = backlog(&[(format!("backlog/tasks/{name}"), TASK.to_owned())]);
        assert_eq!(findings(&mut plan), ["warning backlog-unseen 2"]);
    }
}

#[test]
fn a_scalar_dependency_blocks_and_is_reported() {
    let mut plan =
        backlog(&[file("tasks", "TASK-1", "dependencies: TASK-2"), file("tasks", "TASK-2", "")]);
    assert_eq!(column(&call(&mut plan, "next", json!({ "count": 9 }))["items"], "id"), "TASK-2");
    assert_eq!(findings(&mut plan), ["warning backlog-unseen 3"]);
}

#[test]
fn a_file_that_cannot_be_read_is_an_error_is_not_rewritten_and_keeps_its_id() {
    let conflict = TASK.replace("Why it matters.", "<<<<<<< a\nb\n=======\nc\n>>>>>>> d");
    for (bytes, rule) in [
        (Vec::new(), "missing-id"),
        (TASK.replace("id: TASK-1\n", "").into(), "missing-id"),
        (TASK.replace("1000\n---", "1000").into(), "missing-id"),
        (TASK.replace("labels", "status").into(), "repeated-attribute"),
        ([TASK.as_bytes(), b"caf\xE9"].concat(), "undecodable-file"),
        (conflict.into(), "conflict-markers"),
    ] {
        let mut plan = Workspace::from_files([(PATH, bytes)]).unwrap();
        assert!(findings(&mut plan)[0].starts_with(&format!("error {rule}")), "{rule}");
        assert!(try_call(&mut plan, "update", json!({ "id": "TASK-1", "note": "a" })).is_err());
        let created = call(&mut plan, "create", json!({ "type": "task", "title": "A" }));
        assert_eq!(created["id"], "TASK-2");
    }
    assert_eq!(findings(&mut with_task(&TASK.replace("matters.", "matters\n======="))), [""; 0]);
}

#[test]
fn a_page_shows_the_text_without_markers_or_front_matter() {
    let text = TASK.replace("Why it matters.", "# Background\nWhy it matters.")
        + "\n## Final Summary\n\n<!-- SECTION:FINAL_SUMMARY:BEGIN -->\n<!-- SECTION:FINAL_SUMMARY:END -->\n";
    let page = call(&mut with_task(&text), "render", json!({ "id": "1", "fragment": true }));
    let html = page["html"].as_str().unwrap();
    for shown in ["<h1>First</h1>", "Background</h", "<p>Why it matters.</p>", "Nothing here yet"] {
        assert!(html.contains(shown), "{shown}: {html}");
    }
    for hidden in ["BEGIN", ":END", "&lt;", "<hr", "id: ", "<dt>title"] {
        assert!(!html.contains(hidden), "{hidden}: {html}");
    }
    assert_eq!(html.matches("type=\"checkbox\"").count(), 3);
}

#[test]
fn a_filter_refuses_a_status_that_only_another_format_has() {
    let task = TASK.replace("assignee: []", "assignee: ['@ada']");
    let files = [("backlog/config.yml", "project_name: A\n"), (PATH, &task)];
    let mut plan = Workspace::from_files(files).unwrap();
    let error = try_call(&mut plan, "list", json!({ "status": "in-progress" })).unwrap_err();
    assert_eq!(error.hint.unwrap(), "did you mean `In Progress`?");
    assert!(try_call(&mut plan, "list", json!({ "status": "ready" })).is_err());
    assert_eq!(call(&mut plan, "list", json!({ "status": "Done" }))["total"], 0);
    assert_eq!(call(&mut plan, "list", json!({ "assignee": "ada" }))["total"], 1);
}
