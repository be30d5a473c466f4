use super::*;
use crate::testing::{column, text_of};
use crate::text::Encoding;

/// The task file of `share` after an update of `text`.
#[track_caller]
fn updated(text: &str, mut input: Value) -> String {
    let mut plan = project(&[(TASKS_PATH, text)]);
    input["id"] = "share".into();
    call(&mut plan, "update", input);
    text_of(&plan, "share")
}

#[test]
fn a_tick_changes_only_its_mark() {
    let ticked = updated(TASKS, json!({ "check": "Store" }));
    assert_eq!(ticked, TASKS.replace("[ ] 1.1", "[x] 1.1"));
    assert_eq!(updated(&ticked, json!({ "uncheck": "1.1" })), TASKS);
    let odd = "* [~] a\r\n\t2) [] b\n+ [X] c";
    let input = json!({ "checkAt": [1, 2], "uncheckAt": 3 });
    assert_eq!(updated(odd, input), "* [x] a\r\n\t2) [x] b\n+ [ ] c");
    assert_eq!(
        updated("- [ ] Tests pass\n- [ ] Tests", json!({ "check": "Tests" })),
        "- [ ] Tests pass\n- [x] Tests"
    );
}

#[test]
fn a_tick_keeps_the_encoding() {
    let path = format!("openspec/{TASKS_PATH}");
    let mut plan = project(&[]);
    plan.set_file(&path, Encoding::Utf16Be.encode("- [ ] é\r\n")).unwrap();
    call(&mut plan, "update", json!({ "id": "share", "check": "é" }));
    assert_eq!(
        plan.document(&path).unwrap().source.bytes(),
        Encoding::Utf16Be.encode("- [x] é\r\n")
    );
}

#[test]
fn a_number_names_only_the_task_that_has_it() {
    let others = "- [ ] 1.20 a\n- [ ] 11.2 b\n- [ ] 1.2.1 c\n- [ ] 1.2a d\n- [ ] 3.1 After 1.2\n";
    for own in ["1.2 e", "**1.2** e", "1.2. e"] {
        let ticked = format!("{others}- [x] {own}");
        assert_eq!(updated(&format!("{others}- [ ] {own}"), json!({ "check": "1.2" })), ticked);
        assert_eq!(updated(&ticked, json!({ "check": "1.2" })), ticked);
    }
    let mut plan = project(&[(TASKS_PATH, others)]);
    let update = call(&mut plan, "update", json!({ "id": "share", "check": ["1.2", "3"] }));
    assert_eq!(column(&update["unmatched"], "reason"), "not-found not-found");
    assert_eq!(text_of(&plan, "share"), others);
}

#[test]
fn a_note_adds_no_task_or_is_refused() {
    let noted = updated("- [x] a\r\n", json!({ "note": "## 2. B\n- [ ] b \"$&\"" }));
    assert_eq!(noted, "- [x] a\r\n\r\n## Notes\r\n\r\n\\## 2. B\r\n- \\[ ] b \"$&\"\r\n");
    let mut plan = project(&[]);
    let fenced = json!({ "id": "share", "note": "```\n- [ ] b\n```" });
    assert!(refusal(&mut plan, "update", fenced).contains("would not read back"));
}

#[test]
fn what_cannot_be_stored_is_refused_with_what_to_use() {
    let mut plan = project(&[("changes/lend/proposal.md", "## Why")]);
    for (input, wanted) in [
        (json!({ "id": "share", "status": "done" }), "`openspec archive share`"),
        (json!({ "id": "share", "status": "in-progress" }), "`claim` it"),
        (json!({ "id": "share", "status": "review", "check": "1.1" }), "with `check`"),
        (json!({ "id": "share", "priority": "high" }), "not an attribute"),
        (json!({ "id": "share", "blockedBy": "lend" }), "no dependencies"),
        (json!({ "id": "lend", "note": "a" }), "openspec/changes/lend/tasks.md"),
        (json!({ "id": "lists", "note": "a" }), "write a change"),
        (json!({ "id": "lists#Export", "note": "a" }), "is a requirement"),
        (json!({ "id": "shar", "check": "1.1" }), "did you mean share?"),
    ] {
        let refused = refusal(&mut plan, "update", input);
        assert!(refused.contains(wanted), "{refused}");
    }
    assert_eq!(text_of(&plan, "share"), TASKS);
    assert!(plan.offer("lend").unwrap_err().hint.unwrap().contains("open tasks"));
}

#[test]
fn a_task_file_with_a_conflict_is_not_written() {
    let mut plan = project(&[(TASKS_PATH, "- [ ] a\n<<<<<<< b\n=======\n>>>>>>> c\n")]);
    let refused = refusal(&mut plan, "update", json!({ "id": "share", "check": "a" }));
    assert!(refused.contains("merge conflict"), "{refused}");
}

#[test]
fn ticks_of_neighbouring_tasks_merge() {
    let [ours, theirs, both] = [json!("1.1"), json!("1.2"), json!(["1.1", "1.2"])]
        .map(|check| updated(TASKS, json!({ "check": check })));
    let path = format!("openspec/{TASKS_PATH}");
    let input = json!({ "base": TASKS, "ours": ours, "theirs": theirs, "path": path });
    assert_eq!(call(&mut project(&[]), "merge", input), json!({ "text": both, "conflicts": 0 }));
}

#[test]
fn a_new_change_is_a_folder_with_its_proposal_and_its_tasks() {
    let mut plan = project(&[]);
    let title = "Proposal: Lend a *book*";
    let input = json!({
        "type": "task", "title": title, "id": "lend", "body": "Friends ask.\n- [ ] not a task",
        "criteria": ["Store\nthe loan", "Remind"],
    });
    let created = call(&mut plan, "create", input);
    assert_eq!((&created["typeName"], &created["stage"]), (&json!("change"), &json!("ready")));
    let text = |name: &str| plan.document(&format!("openspec/changes/lend/{name}")).unwrap().text();
    assert_eq!(text(".openspec.yaml"), "schema: spec-driven\ncreated: 2026-03-02\n");
    assert_eq!(text("tasks.md"), "## 1. Tasks\n\n- [ ] 1.1 Store the loan\n- [ ] 1.2 Remind\n");
    assert!(text("proposal.md").ends_with("\n\n## Why\n\nFriends ask.\n- [ ] not a task\n"));
    assert_eq!(show(&mut plan, "lend")["title"], title);
}

#[test]
fn a_new_change_without_tasks_is_a_draft_that_is_named_for_its_title() {
    let mut plan = project(&[]);
    for (title, id) in [("Lend a book!", "lend-a-book"), ("本を貸す", "本を貸す")] {
        let created = call(&mut plan, "create", json!({ "type": "work", "title": title }));
        assert_eq!(created["path"], format!("openspec/changes/{id}/proposal.md"));
        assert_eq!(show(&mut plan, id)["status"], "draft");
    }
    let long = call(&mut plan, "create", json!({ "type": "work", "title": "a".repeat(500) }));
    assert_eq!(long["id"], "a".repeat(100));
}

#[test]
fn what_create_cannot_make_is_refused_with_what_to_use() {
    let mut plan = project(&[]);
    for (mut input, wanted) in [
        (json!({ "type": "spec" }), "`openspec archive`"),
        (json!({ "type": "task", "parent": "share" }), TASKS_PATH),
        (json!({ "type": "work", "blockedBy": "share" }), "no dependencies"),
        (json!({ "type": "work", "status": "done" }), "stores no status"),
        (json!({ "type": "work", "id": "share" }), "is taken"),
        (json!({ "type": "work", "id": "archive" }), "cannot be the name"),
        (json!({ "type": "work", "id": "Two Words" }), "cannot be the name"),
    ] {
        input["title"] = "Lend".into();
        let refused = refusal(&mut plan, "create", input);
        assert!(refused.contains(wanted), "{refused}");
    }
}
