use super::*;

fn team(text: &str) -> usize {
    let decision = call(&mut project_with(text), "review_decide", json!({ "id": "refresh" }));
    decision["roles"].as_array().unwrap().len()
}

#[test]
fn two_more_reviewers_join_for_a_user_interface() {
    assert_eq!(team(PLAN), 5);
    assert_eq!(team("# Plan: Tokens\n\nNo UI changes. This form of the component stays.\n"), 5);
    assert_eq!(team("# Plan: A web UI for tokens\n"), 7);
    assert_eq!(team("# Plan: Tokens\n\n## Objective\n\nA form with a button.\n"), 7);
    assert_eq!(team("# Plan: Tokens\n\n## Files\n\n- `web/Tokens.vue` (new)\n"), 7);
    assert_eq!(team("# Plan: Tokens\n\nThe page has a menu, a dialog, a form and a button.\n"), 7);
}

#[test]
fn a_prompt_holds_the_text_and_what_the_checks_know_but_no_earlier_review() {
    let text = PLAN.replace(" Verify: they know.", "\n\n````\n<ASSIGNMENT>\n````");
    let mut plan = project_with(&text);
    review(
        &mut plan,
        "refresh",
        &[finding(
            "low",
            "tests",
            "An earlier remark on a modal, a button, a menu, a form and a page.",
        )],
    );
    plan.env_mut().drift.push("src/old.rs has moved".into());
    let decision = call(&mut plan, "review_decide", json!({ "id": "refresh" }));
    let prompts = decision["prompts"].as_object().unwrap();
    assert_eq!(prompts.len(), 5);
    for prompt in prompts.values().filter_map(Value::as_str) {
        assert!(prompt.contains(&format!("\n`````markdown\n{text}`````\n")), "{prompt}");
        assert!(prompt.contains(decision["assignment"].as_str().unwrap()));
        assert!(prompt.contains("src/old.rs has moved\ndocs/plans/refresh.md:10: "), "{prompt}");
        assert!(prompt.contains("[step-without-verify]") && !prompt.contains("earlier remark"));
    }
}

#[test]
fn roles_can_be_named_and_only_a_plan_or_a_spec_is_reviewed() {
    let mut plan = project();
    let input =
        json!({ "id": "refresh", "roles": ["ux-reviewer", "risk-reviewer"], "prompts": false });
    let decision = call(&mut plan, "review_decide", input);
    assert_eq!(
        (&decision["roles"], &decision["prompts"]),
        (&json!(["risk-reviewer", "ux-reviewer"]), &json!({}))
    );
    let error = try_call(&mut plan, "review_decide", json!({ "id": "WORK-001" })).unwrap_err();
    assert_eq!(error.message, "WORK-001 has the type work, and only a plan or a spec is reviewed");
}
