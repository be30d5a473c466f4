use super::*;
use crate::internal::merge_file_in;

#[test]
fn a_status_changes_only_the_mark_however_the_files_are_saved() {
    for save in SAVERS {
        let mut plan = with_tasks("");
        plan.set_file(SPEC_PATH, save(SPEC)).unwrap();
        plan.set_file(TASKS_PATH, save(TASKS)).unwrap();
        assert_eq!(targets(&mut plan, "2.1", "covers"), "R1.1 R1.2");
        assert_eq!(findings(&mut plan), "");
        for (status, mark) in [("in-progress", "[-]*"), ("done", "[x]*"), ("ready", "[ ]*")] {
            set_status(&mut plan, "2.2", status);
            assert_eq!(bytes_at(&plan, TASKS_PATH), save(&TASKS.replace("[ ]*", mark)));
        }
    }
}

#[test]
fn the_last_required_subtask_ticks_its_parent_and_reopening_one_clears_it() {
    let mut plan = with_tasks(TASKS);
    set_status(&mut plan, "2.1", "done");
    let first = TASKS.replace("[ ] 2.1", "[x] 2.1");
    assert_eq!(text(&plan), first);
    let changes = &set_status(&mut plan, "2.3", "done")["changes"];
    assert_eq!(column(changes, "field"), "status status");
    assert_eq!((&changes[1]["id"], &changes[1]["new"]), (&json!("login/2"), &json!("done")));
    assert_eq!(text(&plan), first.replace("[ ] 2.", "[x] 2."));
    set_status(&mut plan, "2.2", "in-progress");
    assert_eq!(show(&mut plan, "2")["status"], "done");
    set_status(&mut plan, "2.3", "ready");
    assert_eq!(text(&plan), first.replace("[ ]*", "[-]*"));
}

#[test]
fn a_tick_goes_up_through_every_level() {
    let list = "- [-] 1. a\n- [ ] 1.1 b\n- [ ] 1.1.1 c\n";
    let mut plan = with_tasks(list);
    assert_eq!(show(&mut plan, "1")["status"], "in-progress");
    set_status(&mut plan, "1.1.1", "done");
    assert_eq!(text(&plan), "- [x] 1. a\n- [x] 1.1 b\n- [x] 1.1.1 c\n");

    let mut plan = with_tasks("- [x] 1. a\n- [ ] 1.1 b\n- [x] 1.1.1 c\n");
    set_status(&mut plan, "1.1.1", "ready");
    assert_eq!(text(&plan), list.replace("[-]", "[ ]"));
}

#[test]
fn a_parent_whose_subtasks_were_finished_on_two_branches_is_done() {
    let [ours, theirs] = ["2.1", "2.3"].map(|id| {
        let mut branch = with_tasks(TASKS);
        set_status(&mut branch, id, "done");
        bytes_at(&branch, TASKS_PATH)
    });
    let mut plan = with_tasks(TASKS);
    let merged = merge_file_in(plan.config(), TASKS_PATH, [TASKS.as_bytes(), &ours, &theirs], 7);
    plan.set_file(TASKS_PATH, merged.bytes).unwrap();
    assert!(text(&plan).contains("[ ] 2. "));
    assert_eq!(tasks(&mut plan), "1:done 2:done 2.1:done 2.2:ready 2.3:done 3:ready");
    assert_eq!(ready(&mut plan), "3");
    assert_eq!(findings(&mut plan), "");

    let reopen = json!({ "id": "2", "status": "ready" });
    assert!(refusal(&mut plan, "update", reopen).contains("reopen one of those"));
    set_status(&mut plan, "2", "done");
    assert!(text(&plan).contains("[x] 2. "));
}

#[test]
fn a_subtask_that_is_merged_under_a_finished_parent_is_reported() {
    let ours = TASKS.replace("[ ] 2.", "[x] 2.");
    assert_eq!(findings(&mut with_tasks(&ours)), "");
    let theirs = TASKS.replace("tries\n", "tries\n  - [ ] 2.4 Late\n");
    let mut plan = with_tasks(TASKS);
    let versions = [TASKS, &ours, &theirs].map(str::as_bytes);
    let merged = merge_file_in(plan.config(), TASKS_PATH, versions, 7);
    plan.set_file(TASKS_PATH, merged.bytes).unwrap();
    assert_eq!(findings(&mut plan), "kiro-open-subtask:6");
    set_status(&mut plan, "2", "ready");
    assert_eq!(findings(&mut plan), "");
}

#[test]
fn a_parent_can_be_marked_by_hand_and_warns_of_what_is_left() {
    let mut plan = with_tasks(TASKS);
    set_status(&mut plan, "2", "in-progress");
    assert_eq!(text(&plan), TASKS.replace("[ ] 2. ", "[-] 2. "));
    let warnings = &set_status(&mut plan, "2", "done")["warnings"];
    assert_eq!(
        warnings,
        &json!(["login/2 is done, but its subtasks login/2.1 and login/2.3 are open"])
    );
    set_status(&mut plan, "2", "ready");
    assert_eq!(text(&plan), TASKS);
}

#[test]
fn a_new_task_follows_the_last_under_its_parent() {
    let created = |parent: &str| {
        let mut plan = with_tasks(TASKS);
        let new = json!({ "type": "work", "title": "New", "parent": parent });
        call(&mut plan, "create", new);
        text(&plan).to_owned()
    };
    assert_eq!(created("login"), format!("{TASKS}\n- [ ] 4. New\n"));
    assert_eq!(created("2"), TASKS.replace("tries\n", "tries\n  - [ ] 2.4 New\n"));
    let reopened = TASKS.replace("[x]", "[ ]").replace(": 1.1_\n", ": 1.1_\n  - [ ] 1.1 New\n");
    assert_eq!(created("1"), reopened);
}

#[test]
fn one_call_makes_a_parent_and_its_subtasks() {
    let mut plan = project(&[(SPEC_PATH, SPEC)]);
    let items = json!([
        { "type": "work", "title": "a", "key": "a" },
        { "type": "work", "title": "b", "parent": "@a", "key": "b", "body": "_Requirements: 2.1_" },
        { "type": "work", "title": "c", "parent": "@a", "blockedBy": "@b" },
    ]);
    call(&mut plan, "create", json!({ "items": items }));
    let expected = "# Tasks\n\n- [ ] 1. a\n  - [ ] 1.1 b\n    - _Requirements: 2.1_\n  \
        - [ ] 1.2 c\n    - _Depends: 1.1_\n";
    assert_eq!(text(&plan), expected);
    assert_eq!(targets(&mut plan, "1.2", "blocked-by"), "1.1");

    let broken = json!({ "type": "work", "title": "d", "body": "_Requirements: 2.9_" });
    assert!(refusal(&mut plan, "create", broken).contains("login/R2.9, which does not exist"));
}

#[test]
fn a_new_subtask_says_that_it_opens_its_parent_again() {
    let mut plan = with_tasks("- [x] 1. Done\n- [ ] 2. Open\n");
    let mut warnings = |parent: &str| {
        let input = json!({ "type": "work", "title": "More", "parent": parent });
        call(&mut plan, "create", input)["warnings"].clone()
    };
    assert_eq!(warnings("login/1"), json!(["login/1 was finished, and is open again"]));
    assert_eq!(warnings("login/2"), json!([]));
}

#[test]
fn a_struck_subtask_does_not_keep_its_parent_open() {
    let mut plan = with_tasks("- [ ] 1. A\n  - [ ] ~~1.1 B~~\n  - [ ] 1.2 C\n");
    assert_eq!(ready(&mut plan), "1.2");
    set_status(&mut plan, "1.2", "done");
    assert_eq!(text(&plan), "- [x] 1. A\n  - [ ] ~~1.1 B~~\n  - [x] 1.2 C\n");
}
