use serde_json::json;

use crate::ErrorCode;
use crate::testing::*;

#[test]
fn any_step_may_name_a_new_entity_and_later_steps_see_earlier_ones() {
    let mut plan = workspace(&[item("WORK-001", "status='ready'", "- [ ] It rings")]);
    let steps = json!([
        { "op": "update", "id": "WORK-001", "blockedBy": ["@b"], "note": "After @b, says @sam." },
        { "op": "create", "key": "b", "type": "work", "title": "Bell", "criteria": ["One", "Two"] },
        { "op": "update", "id": "@b", "check": "One" },
        { "op": "update", "id": "@b", "check": "Two", "status": "done" },
        { "op": "update", "id": "WORK-001", "unblock": "@b" },
        { "op": "update", "id": "WORK-001", "blockedBy": "@b" },
    ]);
    let output = call(&mut plan, "batch", json!({ "steps": steps }));
    assert_eq!(column(&output["steps"], "op"), "update create update update update update");
    assert_eq!(output["steps"][1]["id"], "WORK-002");
    assert_eq!(output["warnings"], json!([]));
    let text = text_of(&plan, "WORK-001");
    assert!(text.contains("After WORK-002, says @sam.") && text.contains("ref \"WORK-002\""));
    assert_eq!(text_of(&plan, "WORK-002").matches("[x]").count(), 2);
}

#[test]
fn only_the_end_is_checked() {
    let mut plan =
        workspace(&[item("WORK-001", "", &needs(&["WORK-002"])), item("WORK-002", "", "")]);
    let turn = json!({ "op": "update", "id": "WORK-002", "blockedBy": "WORK-001" });
    let error = try_call(&mut plan, "batch", json!({ "steps": [turn] })).unwrap_err();
    assert_eq!(error.code, ErrorCode::CircularDependency);
    let free = json!({ "op": "update", "id": "WORK-001", "unblock": "WORK-002" });
    let output = call(&mut plan, "batch", json!({ "steps": [turn, free] }));
    assert_eq!(output["unblocked"], json!(["WORK-001"]));
}

#[test]
fn a_refusal_names_its_step_and_changes_nothing() {
    let files = [item("WORK-001", "", "- [ ] It rings")];
    let mut plan = workspace(&files);
    let first = json!({ "op": "update", "id": "WORK-001", "priority": "high" });
    for (second, message) in [
        (json!({ "op": "update", "id": "WORK-001", "check": "hums" }), "matches no criterion"),
        (json!({ "op": "update", "id": "@a", "note": "x" }), "no item has the key `a`"),
        (json!({ "op": "update", "id": "WORK-001", "note": "x", "dryRun": true }), "`dryRun` goes"),
        (json!({ "op": "update", "id": "WORK-001", "stat": "x" }), "unknown field `stat`"),
        (json!({ "op": "create", "type": "work", "title": " " }), "the title is empty"),
        (json!({ "id": "WORK-001" }), "`op` must be"),
    ] {
        let error = try_call(&mut plan, "batch", json!({ "steps": [first, second] })).unwrap_err();
        assert!(error.message.contains("step 2: ") && error.message.contains(message), "{error}");
        assert_eq!((plan.files().len(), text_of(&plan, "WORK-001")), (1, files[0].1.clone()));
    }
}

#[test]
fn a_revision_is_that_from_before_the_batch() {
    let mut plan = workspace(&[item("WORK-001", "", "")]);
    let revision = call(&mut plan, "show", json!({ "id": "WORK-001" }))["revision"].clone();
    let step = json!({ "op": "update", "id": "WORK-001", "note": "a", "ifRevision": revision });
    call(&mut plan, "batch", json!({ "steps": [step, step] }));
    let error = try_call(&mut plan, "batch", json!({ "steps": [step] })).unwrap_err();
    assert_eq!(error.code, ErrorCode::StaleRevision);
}
