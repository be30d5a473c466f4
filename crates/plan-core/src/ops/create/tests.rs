use serde_json::json;

use crate::ErrorCode;
use crate::testing::*;

#[test]
fn a_new_item_has_the_defaults_and_no_placeholders() {
    let mut plan = workspace(&[item("WORK-009", "", "")]);
    let input = json!({
        "type": "work", "title": "Add the timer", "priority": "high", "assignee": "sam",
        "body": "Why.", "criterion": ["It fires"], "blockedBy": "WORK-009",
    });
    let created = call(&mut plan, "create", input);
    assert_eq!(created["file"], "plan/work/WORK-010-add-the-timer.md");
    assert_eq!(
        text_of(&plan, "WORK-010"),
        "{% work id=\"WORK-010\" status=\"draft\" priority=\"high\" complexity=\"unknown\" source=\"\" tags=\"\" \
         assignee=\"sam\" %}\n\n# Add the timer\n\nWhy.\n\n## Acceptance Criteria\n\n- [ ] It fires\n\n\
         ## Blocked by\n\n- {% ref \"WORK-009\" /%}\n\n{% /work %}\n"
    );
    call(&mut plan, "create", json!({ "type": "decision", "title": "A" }));
    assert!(text_of(&plan, "ADR-001").contains("date=\"2026-03-02\""));
}

#[test]
fn items_refer_to_each_other_by_key() {
    let mut plan = workspace(&[]);
    let items = json!([
        { "key": "ui", "type": "work", "title": "UI", "blockedBy": "@api", "source": "@spec", "milestone": "@m",
          "body": "See {% ref \"@spec\" /%} and @api, not `@api`, @api/core or a@api." },
        { "key": "api", "type": "work", "title": "API" },
        { "key": "spec", "type": "spec", "title": "Spec" },
        { "key": "m", "type": "milestone", "title": "First cut", "id": "v1" },
    ]);
    let created = call(&mut plan, "create", json!({ "items": items }));
    assert_eq!(column(&created["items"], "id"), "WORK-001 WORK-002 SPEC-001 v1");
    assert_eq!(created["items"][3]["file"], "plan/milestones/first-cut.md");
    let text = text_of(&plan, "WORK-001");
    assert!(
        text.contains("See {% ref \"SPEC-001\" /%} and WORK-002, not `@api`, @api/core or a@api."),
        "{text}"
    );
    assert_eq!(call(&mut plan, "validate", json!({}))["counts"]["errors"], 0);
}

#[test]
fn one_bad_item_creates_nothing() {
    let mut plan = workspace(&[item("WORK-001", "", "")]);
    let mut refusal = |second: serde_json::Value| {
        let first = json!({ "key": "a", "type": "work", "title": "A", "blockedBy": "@b" });
        let mut second = second;
        (second["key"], second["type"], second["title"]) = (json!("b"), json!("work"), json!("B"));
        try_call(&mut plan, "create", json!({ "items": [first, second] })).unwrap_err()
    };
    assert_eq!(refusal(json!({ "blockedBy": "@a" })).code, ErrorCode::CircularDependency);
    assert_eq!(refusal(json!({ "source": "SPEC-404" })).code, ErrorCode::BrokenReference);
    assert_eq!(refusal(json!({ "id": "WORK-001" })).code, ErrorCode::IdTaken);
    assert_eq!(refusal(json!({ "id": "../x" })).code, ErrorCode::InvalidInput);
    assert_eq!(refusal(json!({ "source": "@c" })).message, "item 2: no item has the key `c`");
    assert_eq!(plan.documents().count(), 1);
}

#[test]
fn hostile_text_changes_no_structure() {
    let mut plan = workspace(&[]);
    let title = "{% /work %} ## - [ ] ``` __x__";
    let input = json!({ "type": "work", "title": title, "body": "{% /work %}\n```", "criteria": "a\n- [ ] b" });
    call(&mut plan, "create", input);
    let shown = call(&mut plan, "show", json!({ "id": "WORK-001" }));
    assert_eq!(
        (&shown["title"], column(&shown["criteria"], "text")),
        (&json!(title), "a - [ ] b".into())
    );
}

#[test]
fn research_is_recorded_and_not_created() {
    let input = json!({ "type": "research", "title": "A" });
    let error = try_call(&mut workspace(&[]), "create", input).unwrap_err();
    assert!(error.hint.unwrap().contains("research record"));
}
