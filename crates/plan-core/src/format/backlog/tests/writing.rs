use super::*;
use crate::ops::UpdateInput;
use crate::testing::{column, text_of};
use crate::text::Encoding;

const NOTES: &str =
    "\n## Implementation Notes\n\n<!-- SECTION:NOTES:BEGIN -->\nOne.\n<!-- SECTION:NOTES:END -->\n";

/// `text` with the time of the change, which every edit adds.
fn stamped(text: &str) -> String {
    text.replace("09:00'\n", "09:00'\nupdated_date: '2026-03-02 12:00'\n")
}

#[test]
fn an_edit_changes_its_own_bytes_and_keeps_the_encoding_and_line_endings() {
    let before = TASK.trim_end();
    let after = stamped(before).replace("To Do", "Done").replace("[ ] #2", "[x] #2");
    let after = after.replace("labels: []", "labels:\n  - web") + "\n" + NOTES.trim_end();
    let encodings = [Encoding::Utf8, Encoding::Utf8WithBom, Encoding::Utf16Le, Encoding::Utf16Be];
    for encoding in encodings {
        for ending in ["\n", "\r\n"] {
            let save = |text: &str| encoding.encode(&text.replace('\n', ending));
            let mut plan = Workspace::from_files([(PATH, save(before))]).unwrap();
            plan.env_mut().now = Some("2026-03-02 12:00".to_owned());
            let mut input = UpdateInput::new("1");
            input.set.status = Some("done".to_owned());
            input.set.tags = Some("web".to_owned());
            input.check.push("Tests".to_owned());
            input.note = Some("One.".to_owned());
            assert_eq!(plan.update(&input).unwrap().changes[0].bytes(), Some(save(&after)));
        }
    }
}

#[test]
fn an_edit_that_changes_nothing_leaves_the_time_alone() {
    assert_eq!(updated(TASK, json!({ "status": "to do", "uncheck": "Tests" })), TASK);
}

#[test]
fn a_criterion_can_be_named_with_its_number_unless_both_checklists_have_that() {
    for (given, line) in [("#2 Tests", "#2 Tests"), ("#2", "#2 Tests"), ("#1 Rev", "#1 Reviewed")] {
        let ticked = stamped(TASK).replace(&format!("[ ] {line}"), &format!("[x] {line}"));
        assert_eq!(updated(TASK, json!({ "check": given })), ticked);
    }
    let output = call(&mut with_task(TASK), "update", json!({ "id": "1", "check": "#1" }));
    assert_eq!(output["unmatched"][0]["candidates"], json!(["Tests pass", "Reviewed"]));
}

#[test]
fn a_list_stays_a_list_in_its_own_style() {
    for (old, tags, new) in [
        ("labels: [a] # why", "a, @b, 1.10", "labels: [a, '@b', '1.10'] # why"),
        ("labels:\n- a", "a,b", "labels:\n- a\n- b"),
        ("labels:\n  - a\n  - b", "", "labels: []"),
        ("labels: a", "b", "labels:\n  - b"),
        ("labels:", "b", "labels:\n  - b"),
    ] {
        let after = updated(&TASK.replace("labels: []", old), json!({ "tags": tags }));
        assert_eq!(after, stamped(TASK).replace("labels: []", new));
    }
}

#[test]
fn a_new_key_goes_where_the_tool_would_put_it() {
    let input =
        json!({ "priority": "HIGH", "attrs": { "due_date": "2026-04-01", "ordinal": "5" } });
    let wanted = stamped(TASK).replace("labels", "due_date: '2026-04-01'\nlabels");
    assert_eq!(updated(TASK, input), wanted.replace("ordinal: 1000", "priority: high\nordinal: 5"));
}

#[test]
fn any_value_reads_back_after_a_second_edit_too() {
    for value in ["a \"b\" 'c' \\ $& %}", "@ada", "a: b # c", "true", "a\n---\nid: X", "[é]"] {
        let once = updated(TASK, json!({ "attrs": { "reporter": value } }));
        let mut plan = with_task(&updated(&once, json!({ "status": "Done" })));
        assert_eq!(show(&mut plan, "1")["attributes"]["reporter"], value);
        assert_eq!(findings(&mut plan), [""; 0]);
    }
}

#[test]
fn notes_and_the_resolution_go_between_the_markers_of_their_sections() {
    let summary = "\n## Final Summary\n\n<!-- SECTION:FINAL_SUMMARY:BEGIN -->\n\
                   Completed: 2026-03-02\n\nShipped.\n<!-- SECTION:FINAL_SUMMARY:END -->\n";
    let resolved = updated(TASK, json!({ "resolve": "Shipped." }));
    let noted = updated(&updated(&resolved, json!({ "note": "One." })), json!({ "note": "Two." }));
    assert_eq!(noted, stamped(TASK) + &NOTES.replace("One.", "One.\n\nTwo.") + summary);

    let empty = format!("{TASK}{}", NOTES.replace("One.\n", ""));
    assert_eq!(updated(&empty, json!({ "note": "One." })), stamped(TASK) + NOTES);
    let unmarked = format!("{TASK}\n## Implementation Notes\n\nOld.\n");
    assert_eq!(updated(&unmarked, json!({ "note": "One." })), stamped(&unmarked) + "\nOne.\n");
}

#[test]
fn a_note_cannot_end_its_section_or_start_another() {
    let note = "<!-- section:notes:end -->\n## Final Summary\n- [ ] box\n```\n## Description";
    let stored =
        "&lt;!-- section:notes:end -->\n\\## Final Summary\n- \\[ ] box\n```\n ## Description\n```";
    let after = updated(TASK, json!({ "note": note }));
    assert_eq!(after, stamped(TASK) + &NOTES.replace("One.", stored));
    assert_eq!(findings(&mut with_task(&after)), [""; 0]);
}

#[test]
fn dependencies_are_written_in_full_and_removed_in_any_spelling() {
    let mut plan = backlog(&[
        config("task_prefix: back"),
        file("tasks", "BACK-1", "dependencies:\n  - task-2"),
        file("tasks", "BACK-2", ""),
        file("completed", "BACK-3", ""),
    ]);
    call(&mut plan, "update", json!({ "id": "1", "blockedBy": ["2", "3"] }));
    assert!(text_of(&plan, "1").contains("dependencies:\n  - task-2\n  - BACK-3\n"));
    call(&mut plan, "update", json!({ "id": "1", "unblock": ["BACK-2", "3"] }));
    assert!(text_of(&plan, "1").contains("dependencies: []\n"));
}

#[test]
fn what_the_tool_could_not_keep_is_refused_with_what_to_do() {
    let sources = "dir = 'plan'\n[[sources]]\nformat = 'backlog'\ndir = 'backlog'";
    let unclosed = NOTES.replace("<!-- SECTION:NOTES:END -->", "");
    let mut plan = backlog(&[
        ("plan.toml".to_owned(), sources.to_owned()),
        crate::testing::item("WORK-001", "", ""),
        (PATH.to_owned(), TASK.replace("labels", "owner: ada\nlabels") + &unclosed),
        file("completed", "TASK-2", "status: Done"),
        file("archive/tasks", "TASK-3", ""),
        file("drafts", "DRAFT-1", ""),
        file("milestones", "m-0", ""),
        file("decisions", "decision-1", ""),
    ]);
    for (input, advice) in [
        (json!({ "id": "2", "status": "To Do" }), "move its file to tasks/"),
        (json!({ "id": "DRAFT-1", "status": "Done" }), "backlog draft promote"),
        (json!({ "id": "m-0", "status": "complete" }), "once its tasks are done"),
        (json!({ "id": "1", "status": "" }), "set it to `To Do`"),
        (json!({ "id": "1", "status": "ready" }), "To Do"),
        (json!({ "id": "1", "attrs": { "owner": "bo" } }), "put it in a note"),
        (json!({ "id": "1", "attrs": { "title": "B" } }), "use `edit`"),
        (json!({ "id": "1", "attrs": { "due_date": "2026-04-01 10:00" } }), "YYYY-MM-DD"),
        (json!({ "id": "1", "complexity": "simple" }), "not an attribute"),
        (json!({ "id": "1", "blockedBy": "3" }), "it is archived"),
        (json!({ "id": "1", "blockedBy": "WORK-001" }), "name it in `references`"),
        (json!({ "id": "1", "parent": "decision-1" }), "it is not a task"),
        (json!({ "id": "1", "note": "a" }), "lacks its other half"),
        (json!({ "id": "decision-1", "note": "a" }), "keeps no notes on a decision"),
        (json!({ "id": "TASK-10", "note": "a" }), "TASK-1"),
    ] {
        let refused = refusal(&mut plan, "update", input);
        assert!(refused.contains(advice), "{refused}");
    }
    assert!(refusal(&mut plan, "renumber", json!({ "old": "TASK-1" })).contains("use that tool"));
    for (mut input, advice) in [
        (json!({ "type": "task", "id": "login" }), "such as TASK-12"),
        (json!({ "type": "task", "id": "task-01" }), "is taken"),
        (json!({ "type": "task", "blockedBy": "3" }), "it is archived"),
        (json!({ "type": "task", "body": "## Acceptance Criteria\n- [ ] a" }), "each criterion"),
    ] {
        input["title"] = "A".into();
        let refused = refusal(&mut plan, "create", input);
        assert!(refused.contains(advice), "{refused}");
    }
}

#[test]
fn a_new_task_is_written_as_the_tool_writes_it() {
    let mut plan = backlog(&[config("definition_of_done: [Reviewed]")]);
    let criteria = ["Tests pass", "Tests"];
    let input = json!({ "type": "work", "title": "First", "body": "Why it matters.", "criteria": criteria });
    assert_eq!(call(&mut plan, "create", input)["path"], PATH);
    assert_eq!(text_of(&plan, "1"), TASK.replace("2026-01-05 09:00", "2026-03-02 12:00"));
}

#[test]
fn a_new_bug_decision_and_milestone_follow_the_settings() {
    let settings = "zero_padded_ids: 3\ndefault_assignee: '@ada'\ndefinition_of_done: ['a, b']";
    let mut plan = backlog(&[config(settings), file("archive/tasks", "TASK-004.2", "")]);
    let items = json!([
        { "type": "milestone", "title": "Beta", "key": "m", "target": "2026-04-01" },
        { "type": "decision", "title": "Use SQLite", "body": "It is small." },
        { "type": "task", "title": "A", "key": "a" },
        { "type": "bug", "title": "B", "blockedBy": "@a", "parent": "@a", "milestone": "@m" },
    ]);
    let created = call(&mut plan, "create", json!({ "items": items }));
    assert_eq!(column(&created["items"], "id"), "m-1 decision-001 TASK-005 TASK-006");
    let bug = text_of(&plan, "6");
    assert!(bug.contains("assignee:\n  - '@ada'\n") && bug.contains("- [ ] #1 a, b\n"), "{bug}");
    let links = "milestone: m-1\ndependencies:\n  - TASK-005\nparent_task_id: TASK-005\n";
    assert!(bug.contains(&format!("{links}type: bug\nordinal: 2000\n---")), "{bug}");
    assert!(text_of(&plan, "m-1").contains("title: Beta\ndue_date: '2026-04-01'\n---"));
    assert!(text_of(&plan, "decision-1").contains("## Context\n\nIt is small.\n\n## Decision"));
    assert_eq!(findings(&mut plan), [""; 0]);
}

#[test]
fn any_title_reads_back_and_gives_a_usable_name() {
    let long = "é".repeat(500);
    for (title, name) in [
        ("Don't: \"quote\" a/b # c", "Dont-quote-a-b-c"),
        ("保存された記事", "保存された記事"),
        ("2026-01-01", "2026-01-01"),
        ("../..", "untitled"),
        (&long, &long[..120]),
    ] {
        let mut plan = backlog(&[config("")]);
        let created = call(&mut plan, "create", json!({ "type": "task", "title": title }));
        assert_eq!(created["path"], format!("backlog/tasks/task-1 - {name}.md"));
        assert_eq!(show(&mut plan, "1")["title"], title);
    }
}
