use super::*;

const ROLLBACK: (&str, &str) =
    ("it is there.", "it is there.\n2. [ ] Copy `token`. Verify: it is copied.");

/// A plan whose review proposes these edits.
fn proposing(text: &str, fixes: &[(&str, &str)]) -> Workspace {
    let mut plan = project_with(text);
    let findings = fixes
        .iter()
        .map(|(old, new)| with_fix(finding("low", "tests", &format!("{old} {new}")), old, new));
    review(&mut plan, "refresh", &findings.collect::<Vec<_>>());
    plan
}

fn apply_all(plan: &mut Workspace) -> Value {
    call(plan, "review_apply", json!({ "id": "refresh", "all": true }))
}

fn own_text(plan: &Workspace) -> String {
    let text = text_of(plan, "refresh");
    text[..text.find("## Team Review").unwrap()].trim_end().to_owned()
}

#[test]
fn edits_may_add_steps_criteria_and_sections_and_are_made_once() {
    let fixes = [
        ROLLBACK,
        ("3. [ ] Tell the\n  users.", "3. [ ] Mail the users."),
        ("Tokens expire", "Tokens expire\n- [ ] They can be restored"),
        ("## Acceptance Criteria", "## Rollback\n\nRestore the copy.\n\n## Acceptance Criteria"),
    ];
    for ending in ["\n", "\r\n"] {
        let mut plan = proposing(&PLAN.replace('\n', ending), &fixes);
        let done = apply_all(&mut plan);
        assert_eq!((&done["applied"], &done["failed"]), (&json!([1, 2, 3, 4]), &json!([])));
        let mut expected =
            PLAN.replace("3. [ ] Tell", "4. [ ] Mail").replace("2. [ ] Drop", "3. [ ] Drop");
        for (old, new) in [fixes[0], fixes[2], fixes[3]] {
            expected = expected.replace(old, new);
        }
        assert_eq!(own_text(&plan), expected.trim_end().replace('\n', ending));
        assert_eq!(text_of(&plan, "refresh").matches("** (applied)").count(), 4);

        assert_eq!(apply_all(&mut plan)["changedFiles"], json!({}));
        let again = call(&mut plan, "review_apply", json!({ "id": "refresh", "edits": 1 }));
        assert_eq!(
            (&again["warnings"], &again["changedFiles"]),
            (&json!(["edit 1 was applied before"]), &json!({}))
        );
    }
}

#[test]
fn an_edit_that_does_not_fit_is_reported_and_costs_only_itself() {
    let fixes = [
        ("Tell the users.", "Mail them."),
        ("Tell the", "Phone the"),
        ("column", "field"),
        ("Tokens expire", "Tokens end"),
    ];
    let mut plan = proposing(PLAN, &fixes);
    let done = apply_all(&mut plan);
    assert_eq!(done["applied"], json!([1, 4]));
    let expected = json!([
        { "number": 2, "reason": "two changes are to the same text: the words \"Tell the users.\", and the words \"Tell the\"" },
        { "number": 3, "reason": "\"column\" occurs 2 times in refresh, at line 8 and line 9" },
    ]);
    assert_eq!(done["failed"], expected);
    assert_eq!(
        own_text(&plan),
        PLAN.replace("Tell the users", "Mail them").replace("expire\n", "end\n").trim_end()
    );
}

#[test]
fn no_edit_changes_a_tick_a_status_or_what_lies_beyond_it() {
    for fix in [
        ("[ ] Tokens expire", "[x] Tokens expire"),
        ("[ ] Tokens expire\n- [x] Logins", "[x] Tokens expire\n- [ ] Logins"),
        ("- [x] Logins stay", ""),
        ("1. [x] Add the", "1. [x] Back it up.\n2. [ ] Add the"),
        ("Tell the users. Verify: they know.", ""),
        ("Tell the use", "Mail the use"),
        ("status: todo", "status: completed"),
        ("it is gone.", "it is gone.\n\n## Notes\n"),
        ("it is gone.", "it is gone.\n\n```"),
        ("it is gone.", "it is gone. <!--"),
        ("it is gone.", "see {% ref \"WORK-404\" /%}."),
        (
            "Logins stay",
            "Logins stay\n\n## Team Review\n\nRecorded by `plan review`.\n\nEnd of the review.",
        ),
    ] {
        let mut plan = proposing(PLAN, &[fix]);
        let done = apply_all(&mut plan);
        assert_eq!(
            (column(&done["failed"], "number"), &done["changedFiles"]),
            ("1".to_owned(), &json!({})),
            "{fix:?}"
        );
    }
}

#[test]
fn edits_are_looked_for_in_the_text_as_it_was() {
    let fixes = [
        ("Tokens expire", "Tokens expire\n- [ ] Old words, and they know"),
        ("Old words", "New words"),
        ("they know", "a mail is sent"),
        ("Tokens expire", "Tokens expire\n- [ ] Another"),
    ];
    let mut plan = proposing(PLAN, &fixes);
    let done = apply_all(&mut plan);
    assert_eq!(done["applied"], json!([1, 3, 4]), "{}", done["failed"]);
    let expected = PLAN
        .replace("they know", "a mail is sent")
        .replace("expire\n", "expire\n- [ ] Old words, and they know\n- [ ] Another\n");
    assert_eq!(own_text(&plan), expected.trim_end());
}

#[test]
fn no_edit_parts_a_step_from_its_details_or_guesses_at_indentation() {
    let text = "# Plan: A\n\n## Steps\n\n1. One.\n   Why: first.\n2. Two.\n   Verify: second.\n\n\
        ## Context\n\n```py\ndef f():\n    a = 1\n    return a\n```\n";
    for fix in [
        ("1. One.", "1. One.\n2. New."),
        ("\n2. Two.", ""),
        ("a = 1\nreturn a", "a = 2\nb = 3\nreturn b"),
    ] {
        assert_eq!(
            column(&apply_all(&mut proposing(text, &[fix]))["failed"], "number"),
            "1",
            "{fix:?}"
        );
    }
}

#[test]
fn numbers_that_others_cite_are_not_shifted_or_repeated_unsaid() {
    let mut plan = workspace(&login_spec());
    let shift = with_fix(
        finding("low", "unclear", "A"),
        "2. It SHALL allow",
        "2. It SHALL wait\n3. It SHALL allow",
    );
    review(&mut plan, "login", &[shift]);
    let done = call(&mut plan, "review_apply", json!({ "id": "login", "all": true }));
    assert!(column(&done["failed"], "reason").contains("get another number"), "{done}");

    let units =
        "# Units\n\n## Implementation Units\n\n### U1. Draw\n\nOne.\n\n### U2. Paint\n\nTwo.\n";
    let done = apply_all(&mut proposing(units, &[("One.", "One.\n\n### U2. Dry\n\nMore.")]));
    assert_eq!(
        done["warnings"],
        json!(["two steps or tasks of refresh now have the same number; give one another"])
    );
}

#[test]
fn a_person_may_reword_an_edit_or_reject_it_and_a_formatter_may_rewrap_it() {
    let mut plan = proposing(
        PLAN,
        &[("Tell the users.", "Mail the users."), ("Tokens expire", "Tokens end"), ROLLBACK],
    );
    let text = text_of(&plan, "refresh")
        .replace("- New: Mail the users.", "- New: Phone the\n    users.")
        .replace("**Edit 2** (proposed)", "__Edit 2__ (rejected)")
        .replace("  - Old: it is there.\n", "")
        .replace("  - ", "  * ");
    plan.set_file(PATH, text).unwrap();
    let done = apply_all(&mut plan);
    assert_eq!(
        (&done["applied"], &done["warnings"]),
        (&json!([1]), &json!(["edit 2 is set aside: rejected"]))
    );
    assert_eq!(
        done["failed"],
        json!([{ "number": 3, "reason": "it has lost its line `Old:` or `New:`" }])
    );
    call(&mut plan, "review_apply", json!({ "id": "refresh", "edits": [2] }));
    assert_eq!(
        own_text(&plan),
        PLAN.replace("Tell", "Phone").replace("expire\n", "end\n").trim_end()
    );
}

#[test]
fn a_wrong_request_changes_nothing() {
    let mut plan = proposing(PLAN, &[ROLLBACK]);
    let mut message = |input| try_call(&mut plan, "review_apply", input).unwrap_err().message;
    assert_eq!(message(json!({ "id": "refresh" })), "no edit is named");
    assert_eq!(
        message(json!({ "id": "refresh", "edits": [1, 2] })),
        "the review of refresh has no edit 2"
    );
    assert_eq!(
        message(json!({ "id": "refresh", "all": true, "ifRevision": "0" })),
        "refresh has changed since revision 0"
    );
    let shown =
        call(&mut plan, "review_apply", json!({ "id": "refresh", "all": true, "dryRun": true }));
    assert!(shown["diff"].as_str().unwrap().contains("\n+2. [ ] Copy `token`."));
    assert_eq!(own_text(&plan), PLAN.trim_end());
    let error = try_call(&mut project(), "review_show", json!({ "id": "refresh" })).unwrap_err();
    assert_eq!(error.message, "refresh has no review");
}

#[test]
fn a_review_does_not_make_the_words_that_it_quotes_ambiguous_to_edit() {
    let mut plan = proposing(PLAN, &[("Tell the users.", "Mail the users.")]);
    call(
        &mut plan,
        "edit",
        json!({ "id": "refresh", "replace": { "old": "Tell the users", "new": "Warn them" } }),
    );
    assert_eq!(own_text(&plan), PLAN.replace("Tell the users", "Warn them").trim_end());
}

#[test]
fn an_edit_may_be_to_another_file_of_a_spec() {
    let mut plan = workspace(&login_spec());
    review(
        &mut plan,
        "login",
        &[with_fix(finding("low", "security", "Old."), "with argon", "with argon2id")],
    );
    let done = call(&mut plan, "review_apply", json!({ "id": "login", "all": true }));
    let changed = &done["changedFiles"];
    assert!(changed[".kiro/specs/login/design.md"].as_str().unwrap().ends_with("with argon2id.\n"));
    assert!(
        changed[".kiro/specs/login/requirements.md"]
            .as_str()
            .unwrap()
            .contains("**Edit 1** (applied)")
    );
}
