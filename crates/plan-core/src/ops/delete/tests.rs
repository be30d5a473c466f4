use serde_json::{Value, json};

use crate::testing::*;
use crate::{ErrorCode, Workspace};

fn file(path: &str, text: &str) -> (String, String) {
    (path.to_owned(), text.to_owned())
}

fn unlink(plan: &mut Workspace, id: &str) -> Value {
    call(plan, "delete", json!({ "id": id, "unlink": true }))
}

/// The references for which the call is refused.
fn referrers(plan: &mut Workspace, id: &str, unlink: bool) -> Value {
    let error = try_call(plan, "delete", json!({ "id": id, "unlink": unlink })).unwrap_err();
    assert_eq!(error.code, ErrorCode::BrokenReference, "{error}");
    error.details.unwrap()["referrers"].clone()
}

fn text_at(plan: &Workspace, path: &str) -> String {
    plan.document(path).unwrap().text().to_owned()
}

#[test]
fn every_kind_of_reference_is_named_and_can_be_unlinked() {
    let prose = "See {% ref 'WORK-001' /%}, [the bell](WORK-001-a.md#top) and [that][r].\n\n\
        [r]: WORK-001-a.md\n\n- [ ] As {% ref 'WORK-001' label='it' /%} did";
    let mut plan = workspace(&[
        item("WORK-001", "", "## Blocks\n\n- {% ref 'WORK-005' /%}"),
        item("WORK-002", "status='ready'", &needs(&["WORK-001"])),
        item("WORK-003", "parent='WORK-001' source='WORK-001, WORK-002'", ""),
        item("WORK-004", "", prose),
        item("WORK-005", "", ""),
        file("plan/README.md", "Start with [the bell](./WORK-001-a.md).\n"),
    ]);
    let found = referrers(&mut plan, "WORK-001", false);
    let kinds = "blocked-by blocked-by parent source ref ref link link link link";
    assert_eq!(column(&found, "kind"), kinds);
    assert_eq!(
        found[1],
        json!({ "id": "WORK-002", "kind": "blocked-by", "target": "WORK-001",
            "path": "plan/WORK-002-a.md", "line": 7, "column": 3 })
    );

    assert_eq!(unlink(&mut plan, "WORK-001")["unblocked"], json!(["WORK-002", "WORK-005"]));
    assert!(text_of(&plan, "WORK-003").starts_with("{% work id=\"WORK-003\" source='WORK-002' %}"));
    assert!(
        text_of(&plan, "WORK-004")
            .contains("See WORK-001, the bell and that.\n\n\n- [ ] As it did")
    );
    assert_eq!(text_at(&plan, "plan/README.md"), "Start with the bell.\n");
}

#[test]
fn the_end_of_a_batch_is_judged() {
    let files = [
        item("WORK-001", "source='WORK-002'", ""),
        item("WORK-002", "", &needs(&["WORK-001"])),
        item("WORK-003", "", ""),
    ];
    let delete = |id| json!({ "op": "delete", "id": id });
    let mut plan = workspace(&files);
    let note = json!({ "op": "update", "id": "WORK-003", "note": "{% ref 'WORK-001' /%}" });
    let wait = json!({ "op": "update", "id": "WORK-003", "blockedBy": "WORK-001" });
    for (steps, why) in [
        (
            json!([note, delete("WORK-002"), delete("WORK-001")]),
            "step 3: WORK-001 has 1 reference:",
        ),
        (json!([delete("WORK-001"), wait]), "step 2: WORK-003 would refer to WORK-001"),
        (json!([delete("WORK-003"), wait]), "step 2: WORK-003 is deleted by an earlier step"),
    ] {
        let error = try_call(&mut plan, "batch", json!({ "steps": steps })).unwrap_err();
        assert!(error.message.starts_with(why), "{error}");
    }
    call(&mut plan, "batch", json!({ "steps": [delete("WORK-001"), delete("WORK-002")] }));
    assert_eq!(plan.files().len(), 1);
}

#[test]
fn the_id_stays_used_unless_it_was_a_dry_run() {
    let mut plan = workspace(&[item("WORK-001", "", ""), plan_file("bells", "", "")]);
    let shown = call(&mut plan, "delete", json!({ "id": "WORK-001", "dryRun": true }));
    assert!(shown["diff"].as_str().unwrap().contains("+++ /dev/null"));
    assert!(plan.env().reserved_ids.is_empty());
    for id in ["WORK-001", "bells"] {
        unlink(&mut plan, id);
    }
    assert_eq!(call(&mut plan, "next_id", json!({ "type": "work" }))["nextId"], "WORK-002");
    let again = try_call(&mut plan, "create", json!({ "type": "plan", "title": "Bells" }));
    assert_eq!(again.unwrap_err().code, ErrorCode::IdTaken);
}

#[test]
fn text_that_may_not_be_its_own_or_may_refer_to_it_stops_it() {
    let (path, text) = item("WORK-001", "", "");
    let mut plan = workspace(&[(path.clone(), format!("{text}\nCall the founder.\n"))]);
    let error = try_call(&mut plan, "delete", json!({ "id": "WORK-001" })).unwrap_err();
    assert!(error.message.contains("outside its tags"), "{error}");

    let broken = file("plan/b.md", "{% work id=“WORK-002” source=“WORK-001” %}");
    let mut plan = workspace(&[(path, format!("---\ntitle: A\n---\n{text}")), broken]);
    assert_eq!(column(&referrers(&mut plan, "WORK-001", true), "path"), "plan/b.md");
    plan.remove_file("plan/b.md").unwrap();
    assert_eq!(column(&unlink(&mut plan, "WORK-001")["changes"], "field"), "path");
}

#[test]
fn a_milestone_lets_go_of_its_items_and_a_successor_of_what_it_replaced() {
    let mut plan = workspace(&[
        item("v1", "", ""),
        item("WORK-001", "milestone='v1'", ""),
        item("WORK-002", "", ""),
    ]);
    assert_eq!(column(&referrers(&mut plan, "v1", false), "kind"), "milestone");
    unlink(&mut plan, "v1");
    call(&mut plan, "supersede", json!({ "id": "WORK-001", "by": "WORK-002" }));
    let warning = "WORK-001 stays retired, but nothing takes its place now";
    assert_eq!(unlink(&mut plan, "WORK-002")["warnings"], json!([warning]));
    let text = text_of(&plan, "WORK-001");
    assert!(text.contains("Superseded by WORK-002.") && !text.contains("supersedes="), "{text}");
}

#[test]
fn research_loses_its_entry_and_its_links() {
    let entry = |id: &str, tasks: &str| {
        format!(
            r#"{{"id":"{id}","file":"{id}.md","agent_type":"research","linked_tasks":{tasks}}}"#
        )
    };
    let manifest = "claudedocs/agent-outputs/MANIFEST.jsonl";
    let brief = "claudedocs/agent-outputs/b.md";
    let lines = [entry("a", r#""WORK-001""#), entry("b", r#"["WORK-002", "WORK-001"]"#)];
    let mut plan = workspace(&[
        item("WORK-001", "", ""),
        item("WORK-002", "", ""),
        plan_file("bells", "research: a", ""),
        file(manifest, &format!("{}\nnot JSON\n", lines.join("\n"))),
        file("claudedocs/agent-outputs/a.md", "# A\n"),
        file(brief, "# B\n\n## Sources\n\n- WORK-001\n"),
    ]);
    assert_eq!(column(&referrers(&mut plan, "WORK-001", false), "id"), "a b b");
    let warning = "a is linked to nothing in the plan now, but research needs a task";
    assert_eq!(unlink(&mut plan, "WORK-001")["warnings"], json!([warning]));
    assert!(text_at(&plan, brief).ends_with("- deleted WORK-001\n"));
    assert!(text_at(&plan, manifest).starts_with(&entry("a", "[]")));
    assert_eq!(column(&unlink(&mut plan, "a")["changes"], "field"), "research path lines");
    assert_eq!(text_at(&plan, manifest), entry("b", r#"["WORK-002"]"#) + "\nnot JSON\n");
}

#[test]
fn a_listed_task_goes_with_its_details_and_its_place_in_the_waves() {
    let waves = |tasks: &str| {
        format!("\n```json\n{{\"waves\": [{{\"id\": 2, \"tasks\": [{tasks}]}}]}}\n```\n")
    };
    let list =
        "- [ ] 1. A\n  - [ ] 1.1 B\n\n- [ ] 2. C\n  - Slowly\n\n- [ ] 3. D\n  - _Depends: 2_\n";
    let path = ".kiro/specs/a/tasks.md";
    let mut plan = workspace(&[file(path, &format!("{list}{}", waves(r#""1.1", "2", "3""#)))]);
    assert_eq!(column(&referrers(&mut plan, "a/1", true), "id"), "a/1.1");
    unlink(&mut plan, "a/2");
    let expected = format!("- [ ] 1. A\n  - [ ] 1.1 B\n\n- [ ] 3. D\n{}", waves(r#""1.1", "3""#));
    assert_eq!(text_at(&plan, path), expected);
    unlink(&mut plan, "a/3");
    let new = json!({ "type": "work", "title": "E", "parent": "a" });
    assert_eq!(call(&mut plan, "create", new)["id"], "a/4");
}

#[test]
fn a_dependency_leaves_the_words_of_a_task_tidily_or_not_at_all() {
    let project = |words: &str| {
        let list = format!("- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 C\n- [ ] T004 {words}\n");
        workspace(&[file(".specify/init-options.json", "{}"), file("specs/001-a/tasks.md", &list)])
    };
    for (words, expected) in [
        ("D (depends on T002) in a.rs", "D in a.rs"),
        ("D (depends on T001–T003)", "D (depends on T001, T003)"),
        ("D (depends on `T001` and `T002`)", "D (depends on `T001`)"),
        ("D (quick; depends on T002)", "D (quick)"),
        ("D (depends on T002; quick)", "D (quick)"),
        ("D — blocked by T002", "D"),
        ("Do it. Depends on T002.", "Do it."),
        ("D\n  - **Dependencies**: T002", "D"),
    ] {
        let mut plan = project(words);
        unlink(&mut plan, "T002");
        assert_eq!(
            text_of(&plan, "T004"),
            format!("- [ ] T001 A\n- [ ] T003 C\n- [ ] T004 {expected}\n")
        );
    }
    let mut plan = project("D, which depends on T002 for its key");
    assert_eq!(column(&referrers(&mut plan, "T002", true), "id"), "001-a/T004");
}

#[test]
fn a_folder_goes_whole_and_what_is_not_read_is_named() {
    let mut files = login_spec();
    files.push(file(
        "plan.toml",
        "dir = 'plan'\n[[sources]]\nformat = 'kiro'\ndir = '.kiro/specs'\n",
    ));
    files.push(file(".kiro/specs/login/form.png", ""));
    files.push(item("WORK-001", "", "Meets {% ref 'login/R1.1' /%}."));
    let mut plan = workspace(&files);
    assert_eq!(column(&referrers(&mut plan, "login", false), "target"), "login/R1.1");
    let output = unlink(&mut plan, "login");
    assert_eq!(column(&output["changes"], "field"), "ref path path path entity entity");
    assert!(output["warnings"][0].as_str().unwrap().contains("also holds form.png"));
}

#[test]
fn an_adr_keeps_the_number_as_code() {
    let record = |number: u32, words: &str| {
        file(&format!("docs/adr/000{number}-a.md"), &format!("# A\n\n## Context\n\n{words}\n"))
    };
    let words = "As ADR-1, [ADR-0001](0001-a.md) and [the first](0001-a.md) say.";
    let mut plan = workspace(&[record(1, "So."), record(2, words)]);
    unlink(&mut plan, "ADR-1");
    assert!(text_of(&plan, "ADR-2").contains("As `ADR-1`, `ADR-0001` and the first say."));
}
