use serde_json::{Value, json};

use crate::testing::*;
use crate::{ErrorCode, Workspace};

fn plan() -> Workspace {
    let labels = "- R1: a\n- R2: b\n- R3: c\n- R4: d\n- R5: e\n  - R5.1: f\n  - R5.2: g";
    workspace(&[
        item("SPEC-001", "", labels),
        item("SPEC-002", "status='superseded'", "- R1: a"),
        item("WORK-001", "status='done' covers='SPEC-001#R1, SPEC-001#R2, SPEC-002#R1'", ""),
        item("WORK-002", "milestone='v1' covers='SPEC-001#R2, SPEC-001#R3'", "See `src/a.rs`."),
        item("WORK-003", "status='cancelled' covers='SPEC-001#R4'", "lib/src/a.rs, src/a.rs.bak"),
        item("WORK-004", "status='done' covers='SPEC-001#R5.1'", ""),
        item("WORK-005", "source='SPEC-001'", ""),
        item("v1", "", ""),
        plan_file("p", "source: WORK-002", "## Files\n\n- src/\n  - a.rs (new)"),
    ])
}

fn trace(input: Value) -> Value {
    call(&mut plan(), "trace", input)
}

#[test]
fn a_requirement_is_as_far_along_as_its_work_and_retired_work_is_none() {
    let requirements = &trace(json!({}))["requirements"];
    assert_eq!(
        column(requirements, "state"),
        "done in-progress planned uncovered in-progress done uncovered"
    );
    assert_eq!(requirements[1]["coveredBy"], json!(["WORK-001", "WORK-002"]));
    assert_eq!(requirements[3]["coveredBy"], json!([]));
    assert_eq!(requirements[0]["text"], "- R1: a");
}

#[test]
fn without_git_nothing_is_said_to_lack_evidence() {
    let whole = trace(json!({}));
    assert_eq!(whole["withoutEvidence"], json!([]));
    assert!(whole["notChecked"][0]["reason"].as_str().unwrap().contains("no git"));
}

#[test]
fn an_id_that_several_items_have_is_said_not_to_be_checked() {
    let first = item("WORK-001", "status='done'", "");
    let mut plan = workspace(&[("plan/z.md".to_owned(), first.1.clone()), first]);
    let gaps = &call(&mut plan, "trace", json!({}))["notChecked"];
    assert_eq!(
        gaps[1]["reason"],
        "WORK-001 was not searched for, since several items have that id"
    );
}

#[test]
fn an_id_narrows_it() {
    for (id, requirements, items) in [
        ("SPEC-001#R2", "SPEC-001#R2", "WORK-001 WORK-002"),
        ("SPEC-002", "SPEC-002#R1", "SPEC-002 WORK-001"),
        ("WORK-004", "SPEC-001#R5.1", "WORK-004"),
        ("v1", "SPEC-001#R2 SPEC-001#R3", "WORK-002 v1"),
    ] {
        let found = trace(json!({ "id": id }));
        assert_eq!(column(&found["requirements"], "id"), requirements, "{id}");
        assert_eq!(column(&found["items"], "id"), items, "{id}");
    }
    let items = column(&trace(json!({ "id": "SPEC-001" }))["items"], "id");
    assert_eq!(items, "SPEC-001 WORK-001 WORK-002 WORK-004 WORK-005");
}

#[test]
fn a_list_of_tasks_is_traced_too() {
    let found = call(&mut workspace(&login_spec()), "trace", json!({ "id": "login" }));
    assert_eq!(column(&found["requirements"], "state"), "planned planned uncovered");
    assert_eq!(found["items"][1]["specs"], json!(["login"]));
}

#[test]
fn a_path_finds_what_lists_it_or_a_file_in_it() {
    for (path, items) in [("src/a.rs", "p WORK-002"), ("./src/", "p WORK-002 WORK-003")] {
        let found = trace(json!({ "path": path }));
        assert_eq!(column(&found["items"], "id"), items, "{path}");
        assert_eq!(
            column(&found["items"], "specs").matches("SPEC-001").count(),
            items.split(' ').count()
        );
    }
    for input in [json!({ "path": "../a" }), json!({ "path": "a", "id": "v1" })] {
        assert_ne!(try_call(&mut plan(), "trace", input).unwrap_err().code, ErrorCode::Internal);
    }
}
