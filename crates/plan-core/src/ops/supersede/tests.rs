use serde_json::{Value, json};

use crate::testing::*;
use crate::{ErrorCode, Workspace};

const SOUND: &str = "status='ready' no-milestone-ok='true'";

fn work(number: u32, attributes: &str, blockers: &[&str]) -> (String, String) {
    let waits = if blockers.is_empty() { String::new() } else { needs(blockers) };
    let body = format!("## Acceptance Criteria\n\n- [ ] It rings\n\n{waits}");
    item(&format!("WORK-00{number}"), attributes, body.trim_end())
}

fn file(path: &str, text: &str) -> (String, String) {
    (path.to_owned(), text.to_owned())
}

fn supersede(plan: &mut Workspace, id: &str, by: &str) -> Value {
    call(plan, "supersede", json!({ "id": id, "by": by }))
}

fn refusal(plan: &mut Workspace, id: &str, by: &str) -> String {
    let error = try_call(plan, "supersede", json!({ "id": id, "by": by })).unwrap_err();
    format!("{error} ({})", error.hint.clone().unwrap_or_default())
}

/// The ids at the far end of the edges of this kind from `id`.
fn targets(plan: &Workspace, id: &str, kind: crate::graph::EdgeKind) -> String {
    let graph = plan.entity_graph();
    let nodes = graph.targets(plan.find(id).unwrap(), kind);
    let mut ids: Vec<_> = nodes.map(|node| graph[node].id.as_str()).collect();
    ids.sort();
    ids.join(" ")
}

fn waits(plan: &Workspace, id: &str) -> String {
    targets(plan, id, crate::graph::EdgeKind::BlockedBy)
}

fn replaces(plan: &Workspace, id: &str) -> String {
    targets(plan, id, crate::graph::EdgeKind::Supersedes)
}

fn warnings(plan: &mut Workspace) -> String {
    let mut issues = call(plan, "validate", json!({}))["issues"].as_array().unwrap().clone();
    issues.retain(|issue| issue["severity"] != "info");
    column(&issues.into(), "type")
}

#[test]
fn a_split_moves_the_waits_of_both_sides_and_passes_strictly() {
    let blocks =
        "## Acceptance Criteria\n\n- [x] A\n- [ ] B\n\n## Blocks\n\n- {% ref 'WORK-004' /%}";
    let mut plan = workspace(&[
        item("WORK-001", SOUND, &format!("{blocks}\n\n{}", needs(&["WORK-002"]))),
        work(2, SOUND, &[]),
        work(3, SOUND, &["WORK-001"]),
        work(4, SOUND, &[]),
        work(5, "status='cancelled'", &["WORK-001"]),
        work(6, "status='ready'", &[]),
        work(7, "status='ready'", &[]),
    ]);
    let output = supersede(&mut plan, "WORK-001", "WORK-006, WORK-007");
    let expected = "status superseded-by supersedes supersedes blocked-by blocked-by blocked-by \
        blocked-by no-milestone-ok no-milestone-ok";
    assert_eq!(column(&output["changes"], "field"), expected);
    assert_eq!(output["unblocked"], json!([]));
    assert!(output["warnings"][0].as_str().unwrap().contains("1 of 2 criteria ticked"));
    for id in ["WORK-003", "WORK-004"] {
        assert_eq!(waits(&plan, id), "WORK-006 WORK-007");
    }
    assert_eq!(waits(&plan, "WORK-005"), "WORK-001");
    assert_eq!(waits(&plan, "WORK-007"), "WORK-002");
    assert_eq!(replaces(&plan, "WORK-007"), "WORK-001");
    // refrakt wants a successor in the old one's `supersedes`, and that makes no edge the wrong way.
    assert!(text_of(&plan, "WORK-001").contains("supersedes='WORK-006'"));
    assert_eq!(replaces(&plan, "WORK-001"), "");
    assert_eq!(warnings(&mut plan), "");
    assert_eq!(supersede(&mut plan, "WORK-001", "WORK-006,WORK-007")["changes"], json!([]));
}

#[test]
fn it_finishes_what_was_begun_by_hand() {
    let mut plan = workspace(&[
        work(1, "status='superseded' supersedes='WORK-002'", &[]),
        work(2, SOUND, &[]),
        item("WORK-003", "no-milestone-ok='true'", &(needs(&["WORK-001"]) + ", for its bell")),
    ]);
    supersede(&mut plan, "WORK-001", "WORK-002");
    assert!(text_of(&plan, "WORK-003").contains("- {% ref \"WORK-002\" /%}, for its bell"));
    assert_eq!(waits(&plan, "WORK-003"), "WORK-002");
    assert_eq!(replaces(&plan, "WORK-001"), "");
    assert_eq!(warnings(&mut plan), "");
}

#[test]
fn a_successor_never_waits_for_itself() {
    // WORK-002 waited for the old one, which waited for WORK-003 through WORK-004.
    let mut plan = workspace(&[
        work(1, SOUND, &["WORK-004"]),
        work(2, SOUND, &["WORK-001"]),
        work(3, SOUND, &[]),
        work(4, SOUND, &["WORK-003"]),
        work(5, SOUND, &["WORK-001"]),
    ]);
    let mut other = plan.clone();
    supersede(&mut plan, "WORK-001", "WORK-002,WORK-003");
    assert_eq!([2, 3].map(|n| waits(&plan, &format!("WORK-00{n}"))), ["WORK-004", ""]);
    supersede(&mut other, "WORK-001", "WORK-003");
    assert_eq!(waits(&other, "WORK-005"), "WORK-003 WORK-004");

    // Once WORK-001 waits for WORK-003, that cannot wait for WORK-002 too.
    let blockers: [&[&str]; 4] = [&[], &["WORK-001"], &[], &["WORK-002", "WORK-003"]];
    let mut plan = workspace(&[1, 2, 3, 4].map(|n| work(n, SOUND, blockers[n as usize - 1])));
    supersede(&mut plan, "WORK-004", "WORK-001,WORK-003");
    assert_eq!([waits(&plan, "WORK-001"), waits(&plan, "WORK-003")], ["WORK-003", ""]);

    let ring = [work(1, SOUND, &[]), work(2, SOUND, &["WORK-001"]), work(3, SOUND, &["WORK-002"])];
    assert!(refusal(&mut workspace(&ring), "WORK-001", "WORK-003").contains("close a cycle"));
}

#[test]
fn what_cannot_give_way_or_take_over_is_refused() {
    let mut plan = workspace(&[
        work(1, SOUND, &[]),
        work(2, "status='done'", &[]),
        work(3, "status='cancelled'", &[]),
        item("v1", "", ""),
    ]);
    for (id, by, why) in [
        ("WORK-001", "WORK-001", "itself"),
        ("WORK-001", " ", "no successor"),
        ("WORK-001", "WORK-003", "is retired"),
        ("WORK-002", "WORK-001", "is finished"),
        ("v1", "WORK-001", "the type milestone"),
        ("WORK-001", "WORK-404", "no entity"),
    ] {
        assert!(refusal(&mut plan, id, by).contains(why), "{why}");
    }
    let stale = json!({ "id": "WORK-001", "by": "WORK-002", "ifRevision": "0" });
    assert_eq!(try_call(&mut plan, "supersede", stale).unwrap_err().code, ErrorCode::StaleRevision);
}

#[test]
fn its_place_and_its_children_pass_on_where_that_is_no_guess() {
    let mut plan = workspace(&[
        item("SPEC-001", "status='accepted'", ""),
        item("SPEC-002", "", ""),
        item("v1", "", ""),
        work(1, "source='SPEC-001' milestone='v1' parent='WORK-002'", &[]),
        work(2, "", &[]),
        work(3, "parent='WORK-001'", &[]),
        work(4, "", &[]),
        work(5, "", &[]),
    ]);
    let split = supersede(&mut plan.clone(), "WORK-001", "WORK-004,WORK-005");
    assert!(split["warnings"].to_string().contains("still the parent of WORK-003"));
    supersede(&mut plan, "WORK-001", "WORK-004");
    let text = text_of(&plan, "WORK-004");
    assert!(text.contains(r#"milestone="v1" parent="WORK-002" source="SPEC-001""#), "{text}");
    assert!(text_of(&plan, "WORK-003").contains("parent='WORK-004'"));
    let spec = supersede(&mut plan, "SPEC-001", "SPEC-002");
    assert!(spec["warnings"].to_string().contains("still the source of WORK-004;"));
}

#[test]
fn a_batch_follows_chains_and_the_order_of_its_steps() {
    let mut plan = workspace(&[1, 2, 3].map(|number| work(number, SOUND, &[])));
    let new = |key| json!({ "op": "create", "key": key, "type": "work", "title": key });
    let steps = json!([
        new("a"), new("b"), new("c"),
        { "op": "update", "id": "WORK-002", "blockedBy": "WORK-001" },
        { "op": "update", "id": "WORK-001", "blockedBy": "WORK-003" },
        { "op": "supersede", "id": "WORK-001", "by": "@a" },
        { "op": "supersede", "id": "@a", "by": ["@b", "@c"] },
        { "op": "update", "id": "WORK-002", "unblock": "@c" },
    ]);
    call(&mut plan, "batch", json!({ "steps": steps }));
    assert_eq!(waits(&plan, "WORK-002"), "WORK-005");
    assert_eq!(waits(&plan, "WORK-006"), "WORK-003");
    assert_eq!([4, 6].map(|n| replaces(&plan, &format!("WORK-00{n}"))), ["WORK-001", "WORK-004"]);
    assert!(refusal(&mut plan, "WORK-002", "WORK-004").contains("to WORK-005 and WORK-006"));
}

#[test]
fn reopening_does_not_turn_it_round_and_superseding_back_undoes_it() {
    let mut plan =
        workspace(&[work(1, SOUND, &[]), work(2, SOUND, &[]), work(3, SOUND, &["WORK-001"])]);
    supersede(&mut plan, "WORK-001", "WORK-002");
    call(&mut plan, "update", json!({ "id": "WORK-001", "status": "ready" }));
    assert_eq!(replaces(&plan, "WORK-001"), "");
    supersede(&mut plan, "WORK-002", "WORK-001");
    assert_eq!(waits(&plan, "WORK-003"), "WORK-001");
    let shown = ["WORK-001", "WORK-002"].map(|id| call(&mut plan, "show", json!({ "id": id })));
    assert_eq!(shown[0]["supersededBy"], Value::Null);
    assert_eq!(shown[1]["supersededBy"], json!(["WORK-001"]));
    assert_eq!(warnings(&mut plan), "");
}

#[test]
fn what_the_successors_lack_is_judged_after_the_last_step() {
    let mut plan = workspace(&[
        item("SPEC-001", "status='accepted'", "## Requirements\n\n- R1: It rings\n- R2: It stops"),
        work(1, "status='ready' covers='SPEC-001#R1'", &[]),
        work(2, "status='ready' covers='SPEC-001#R2'", &[]),
        work(3, "status='draft'", &[]),
        item("ADR-001", "status='accepted'", ""),
        item("ADR-002", "status='proposed'", ""),
    ]);
    let mut steps = vec![
        json!({ "op": "supersede", "id": "WORK-001", "by": "WORK-003" }),
        json!({ "op": "supersede", "id": "WORK-002", "by": "WORK-003" }),
        json!({ "op": "supersede", "id": "ADR-001", "by": "ADR-002" }),
    ];
    let said = call(&mut plan.clone(), "batch", json!({ "steps": steps }))["warnings"].to_string();
    for part in ["WORK-003 is draft", "only work that covers SPEC-001#R2", "ADR-002 is proposed"] {
        assert!(said.contains(part), "{said}");
    }
    let covers = "SPEC-001#R1, SPEC-001#R2";
    steps.push(json!({ "op": "update", "id": "WORK-003", "status": "ready", "covers": covers }));
    steps.push(json!({ "op": "update", "id": "ADR-002", "status": "accepted" }));
    assert_eq!(call(&mut plan, "batch", json!({ "steps": steps }))["warnings"], json!([]));
}

#[test]
fn plans_stay_within_reach_of_the_item_that_takes_over() {
    let mut plan = workspace(&[
        work(1, SOUND, &[]),
        work(2, SOUND, &[]),
        work(3, SOUND, &[]),
        plan_file("old", "status: todo\nsource: WORK-001", ""),
        plan_file("new", "status: todo", ""),
    ]);
    for (id, by) in [("old", "new"), ("WORK-001", "WORK-002"), ("WORK-002", "WORK-003")] {
        supersede(&mut plan, id, by);
    }
    let context = call(&mut plan, "context", json!({ "id": "WORK-003" }));
    assert_eq!(column(&context["available"], "id"), "new old");
}

#[test]
fn a_bug_and_a_plan_record_it_in_their_own_way() {
    let mut plan = workspace(&[
        item("BUG-001", "", ""),
        item("BUG-002", "", ""),
        plan_file("old", "status: todo", ""),
        plan_file("new", "status: todo", ""),
    ]);
    assert_eq!(supersede(&mut plan, "BUG-001", "BUG-002")["changes"][0]["new"], "duplicate");
    assert!(text_of(&plan, "BUG-002").contains("## Notes\n\nSupersedes {% ref \"BUG-001\" /%}."));
    assert_eq!(supersede(&mut plan, "old", "new")["stage"], "retired");
    assert_eq!([replaces(&plan, "BUG-002"), replaces(&plan, "new")], ["BUG-001", "old"]);
    assert!(!warnings(&mut plan).contains("unknown-plan-value"));
}

#[test]
fn an_adr_gets_the_status_line_of_its_style() {
    let links = "[ADR-0002](0002-b.md)";
    for (old, expected) in [
        ("# 1. A\n\n## Status\n\nAccepted\n", format!("Superseded by {links}\n\nSuperseded by [")),
        ("# A\n\n* Status: accepted\n", format!("* Status: superseded by {links}, [ADR-0003]")),
        ("# A\n", "status: superseded by ADR-0002, ADR-0003\n".to_owned()),
    ] {
        let mut plan = workspace(&[
            file("docs/adr/0001-a.md", &format!("{old}\n## Context\n\nSo.\n")),
            file("docs/adr/0002-b.md", "# 2. B\n\n## Status\n\nAccepted\n\n## Context\n\nSo.\n"),
            file("docs/adr/0003-c.md", "---\nstatus: accepted\n---\n# C\n\n## Context\n\nSo.\n"),
        ]);
        supersede(&mut plan, "ADR-1", "ADR-2,ADR-3");
        assert!(text_of(&plan, "ADR-1").contains(&expected), "{}", text_of(&plan, "ADR-1"));
        for id in ["ADR-2", "ADR-3"] {
            assert!(
                text_of(&plan, id).contains("\n\nSupersedes [ADR-0001](0001-a.md)\n\n## Context")
            );
        }
        assert_eq!(warnings(&mut plan), "");
        assert_eq!(supersede(&mut plan, "ADR-1", "ADR-2")["changes"], json!([]));
    }
}

#[test]
fn a_task_of_backlog_md_goes_to_the_archive() {
    let task = |number: u32, waits: &str| {
        let front = format!("id: TASK-{number}\ntitle: A\nstatus: To Do\ndependencies: [{waits}]");
        (format!("backlog/tasks/task-{number} - A.md"), format!("---\n{front}\n---\n"))
    };
    let settings = file("backlog/config.yml", "project_name: a\n");
    let mut plan =
        workspace(&[settings, task(1, "TASK-4"), task(2, "task-1"), task(3, ""), task(4, "")]);
    let steps = json!([
        { "op": "supersede", "id": "1", "by": "3" },
        { "op": "update", "id": "1", "note": "Too large." },
    ]);
    let output = call(&mut plan, "batch", json!({ "steps": steps }));
    assert_eq!(output["steps"][0]["path"], "backlog/archive/tasks/task-1 - A.md");
    assert!(text_of(&plan, "TASK-1").contains("Superseded by TASK-3.\n\nToo large."));
    assert_eq!(
        [waits(&plan, "2"), waits(&plan, "3"), replaces(&plan, "3")],
        ["TASK-3", "TASK-4", "TASK-1"]
    );
    assert_eq!(warnings(&mut plan), "");
}

#[test]
fn a_listed_task_is_ticked_and_says_by_what() {
    let list = "- [ ] T001 A\n- [ ] T002 B (depends on T001)\n- [ ] T003 C (depends on T001-T002) now\n\
        - [ ] T004 D\n- [ ] T005 E\n";
    let path = "specs/001-a/tasks.md";
    let mut plan = workspace(&[file(".specify/init-options.json", "{}"), file(path, list)]);
    let output = supersede(&mut plan, "T002", "T004,T005");
    assert_eq!(output["stage"], "retired");
    assert!(output["warnings"].to_string().contains("stood earlier in its list"));
    let expected = "- [ ] T001 A\n- [x] T002 B (depends on T001)\n  - _Superseded by: T004, T005_\n\
        - [ ] T003 C (depends on T001, T004, T005) now\n\
        - [ ] T004 D (depends on T001)\n- [ ] T005 E (depends on T001)\n";
    assert_eq!(text_of(&plan, "T002"), expected);
    assert_eq!(call(&mut plan, "show", json!({ "id": "001-a" }))["status"], "ready");
    call(&mut plan, "update", json!({ "id": "T002", "status": "ready" }));
    assert!(text_of(&plan, "T002").contains("- [ ] T002 B (depends on T001)\n- [ ] T003"));
}

#[test]
fn a_parent_that_is_ticked_for_work_that_has_only_moved_is_named() {
    let list = "- [ ] 1. A\n  - [ ] 1.1 B\n- [ ] 2. C\n";
    let mut plan = workspace(&[file(".kiro/specs/a/tasks.md", list)]);
    let said = supersede(&mut plan, "a/1.1", "a/2")["warnings"].to_string();
    assert!(said.contains("a/1.1 was the last open part of a/1;"), "{said}");
}

#[test]
fn what_has_no_place_for_it_is_refused() {
    let mut plan = workspace(&login_spec());
    assert!(refusal(&mut plan, "login", "login/1").contains("cannot store"));
    assert!(refusal(&mut plan, "login/1", "login").contains("only be superseded by a task"));
    let tasks = |name| file(&format!("openspec/changes/{name}/tasks.md"), "- [ ] 1.1 A\n");
    let mut plan = workspace(&[file("openspec/config.yaml", ""), tasks("a"), tasks("b")]);
    assert!(refusal(&mut plan, "a", "b").contains("cannot store"));
}

#[test]
fn more_open_blockers_than_the_limit_are_refused() {
    let ids: Vec<_> =
        (0..=crate::limits::MOVED_DEPENDENCIES).map(|n| format!("WORK-{}", n + 100)).collect();
    let mut files: Vec<_> = ids.iter().map(|id| item(id, "", "")).collect();
    files.push(item("WORK-001", "", &needs(&Vec::from_iter(ids.iter().map(String::as_str)))));
    files.push(item("WORK-002", "", ""));
    let input = json!({ "id": "WORK-001", "by": "WORK-002" });
    let error = try_call(&mut workspace(&files), "supersede", input).unwrap_err();
    assert_eq!(error.message, "501 open blockers are over the limit of 500");
}

#[test]
fn no_page_or_context_says_that_the_old_item_supersedes_its_successor() {
    let mut plan = workspace(&[item("WORK-001", "", ""), item("WORK-002", "", "")]);
    call(&mut plan, "supersede", json!({ "id": "WORK-001", "by": "WORK-002" }));
    let mut shown = |id| {
        let page = call(&mut plan, "render", json!({ "id": id, "fragment": true }));
        let context = call(&mut plan, "context", json!({ "id": id, "markdown": true }));
        let heading = context["markdown"].as_str().unwrap().lines().next().unwrap().to_owned();
        (page["html"].as_str().unwrap().to_owned(), heading)
    };
    let (page, heading) = shown("WORK-001");
    assert!(page.contains("<dt>superseded-by</dt>") && !page.contains("<dt>supersedes</dt>"));
    assert_eq!(heading, "**WORK-001** (work, superseded; replaced by WORK-002)");
    let (page, heading) = shown("WORK-002");
    assert!(page.contains("<dt>supersedes</dt>") && heading.ends_with("supersedes: WORK-001"));
}
