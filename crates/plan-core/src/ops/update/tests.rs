use serde_json::{Value, json};

use crate::testing::*;
use crate::{Error, ErrorCode};

/// Updates WORK-001, which has `body`, beside two other items. Gives the output and the new body.
fn update(body: &str, mut input: Value) -> Result<(Value, String), Error> {
    let others = [
        item("WORK-002", "", &needs(&["WORK-001"])),
        item("WORK-003", "", ""),
        item("WORK-004", "", ""),
    ];
    let mut plan = workspace(&[&[item("WORK-001", "status='ready'", body)], &others[..]].concat());
    input["id"] = json!("WORK-001");
    let output = try_call(&mut plan, "update", input)?;
    let text = text_of(&plan, "WORK-001");
    let body = text.split_once("WORK-001\n\n").unwrap().1.strip_suffix("{% /work %}\n").unwrap();
    Ok((output, body.trim_end().to_owned()))
}

#[test]
fn the_whole_text_wins_over_a_part() {
    let (_, body) = update("- [ ] Tests pass\n- [ ] Tests", json!({ "check": "Tests" })).unwrap();
    assert_eq!(body, "- [ ] Tests pass\n- [x] Tests");
}

#[test]
fn one_already_as_asked_is_matched_without_a_change() {
    let (output, body) =
        update("- [ ] Tests pass\n- [x] Tests", json!({ "check": "Tests" })).unwrap();
    assert_eq!(body, "- [ ] Tests pass\n- [x] Tests");
    assert_eq!((&output["matched"], &output["changes"]), (&json!(["Tests"]), &json!([])));
    assert_eq!(output["changedFiles"], json!({}));
}

#[test]
fn whole_words_win_over_the_inside_of_a_word_in_any_state() {
    for (part, words, inside) in [
        ("R2", "R2: sorts", "R20: filters"),
        ("load", "Can load it", "Can upload it"),
        ("1.2", "See 1.2.", "See 1.2.3"),
        ("save", "Has _save_", "Has save_all"),
        ("cafe", "A cafe", "A cafe\u{301}"),
        ("тест", "Один тест", "Все тесты"),
    ] {
        let list = |a: char, b: char| format!("- [{a}] {inside}\n- [{b}] {words}");
        for (field, before, after) in [
            ("check", list(' ', ' '), list(' ', 'x')),
            ("check", list(' ', 'x'), list(' ', 'x')),
            ("uncheck", list('x', 'x'), list('x', ' ')),
            ("uncheck", list('x', ' '), list('x', ' ')),
        ] {
            let (output, body) = update(&before, json!({ field: part })).unwrap();
            assert_eq!(body, after);
            assert_eq!((&output["matched"], &output["warnings"]), (&json!([words]), &json!([])));
        }
    }
    let (_, body) = update("- [ ] It uploads", json!({ "check": "load" })).unwrap();
    assert_eq!(body, "- [x] It uploads");
}

#[test]
fn a_part_that_also_fits_one_already_as_asked_warns_and_names_both() {
    let list = "- [x] Docs built\n- [ ] Docs written";
    let (output, body) = update(list, json!({ "check": "Docs" })).unwrap();
    assert_eq!(body, "- [x] Docs built\n- [x] Docs written");
    let warning = r#""Docs" ticked "Docs written", but fits "Docs built" just as well, which was ticked already"#;
    assert_eq!(output["warnings"], json!([warning]));

    let (output, body) = update(list, json!({ "uncheck": "ocs" })).unwrap();
    assert_eq!(body, "- [ ] Docs built\n- [ ] Docs written");
    let warning = r#""ocs" cleared "Docs built", but fits "Docs written" just as well, which was cleared already"#;
    assert_eq!(output["warnings"], json!([warning]));
}

#[test]
fn a_box_under_a_step_is_ticked_apart_from_the_step() {
    let steps = |step: char, inner: char| {
        let body = format!(
            "## Steps\n1. [{step}] Bake\n   - [{inner}] dough\n     - [{inner}] yeast\n\
             2. Serve. Verify: all eat\n   - [{inner}] plates"
        );
        plan_file("a", "", &body)
    };
    let mut plan = workspace(&[steps(' ', ' ')]);
    let boxes = ["dough", "yeast", "plates"];
    call(&mut plan, "update", json!({ "id": "a", "check": boxes }));
    assert_eq!(text_of(&plan, "a"), steps(' ', 'x').1);
    call(&mut plan, "update", json!({ "id": "a", "uncheck": boxes, "step": 1 }));
    assert_eq!(text_of(&plan, "a"), steps('x', ' ').1);
}

#[test]
fn an_unmatched_text_withholds_the_finish_but_not_the_rest() {
    let input = json!({
        "check": ["wrapped line", "Docs", "docs written"], "status": "done", "resolve": "x", "priority": "low"
    });
    let (output, body) =
        update("- [ ] A wrapped\n  line\n- [ ] Docs built\n- [ ] Docs written", input).unwrap();
    assert_eq!(body, "- [x] A wrapped\n  line\n- [ ] Docs built\n- [ ] Docs written");
    assert_eq!(column(&output["changes"], "field"), "priority criterion");
    assert_eq!(output["withheld"], json!(["status", "resolve"]));
    assert_eq!(
        output["unmatched"],
        json!([
            { "text": "Docs", "reason": "ambiguous", "candidates": ["Docs built", "Docs written"] },
            { "text": "docs written", "reason": "not-found", "candidates": ["Docs written"] },
        ])
    );
}

#[test]
fn twins_are_ticked_by_naming_each() {
    let twins = "- [ ] Same\n- [~] Same";
    assert_eq!(update(twins, json!({ "check": "Same" })).unwrap().1, twins);
    assert_eq!(
        update(twins, json!({ "check": ["Same", "Same"] })).unwrap().1,
        "- [x] Same\n- [x] Same"
    );
}

#[test]
fn finishing_with_open_criteria_warns() {
    let (output, _) = update("- [ ] a", json!({ "status": "Done" })).unwrap();
    assert_eq!(output["warnings"], json!(["WORK-001 is done with 1 open criterion"]));
}

#[test]
fn notes_and_resolutions_append_and_the_resolution_stays_last() {
    let (_, once) = update("Text.", json!({ "resolve": "First." })).unwrap();
    assert_eq!(once, "Text.\n\n## Resolution\n\nCompleted: 2026-03-02\n\nFirst.");
    let (_, noted) = update(&once, json!({ "note": "One." })).unwrap();
    let (output, twice) = update(&noted, json!({ "note": "Two.", "resolve": "Second." })).unwrap();
    assert_eq!(
        twice,
        "Text.\n\n## Notes\n\nOne.\n\nTwo.\n\n## Resolution\n\nCompleted: 2026-03-02\n\nFirst.\n\n\
         ---\n\nCompleted: 2026-03-02\n\nSecond."
    );
    assert_eq!(
        output["changes"][1],
        json!({ "field": "resolution", "old": "(appended)", "new": "updated" })
    );
}

#[test]
fn nothing_is_added_behind_an_open_fence() {
    let error = update("## Notes\n```", json!({ "note": "lost" })).unwrap_err();
    assert!(error.message.contains("fence at plan/WORK-001-a.md:6:1 never closes"), "{error}");
}

#[test]
fn blocking_and_unblocking_round_trip() {
    let (_, blocked) = update("Text.", json!({ "blockedBy": ["WORK-003", "WORK-004"] })).unwrap();
    assert_eq!(blocked, format!("Text.\n\n{}", needs(&["WORK-003", "WORK-004"])));
    assert_eq!(
        update(&blocked, json!({ "unblock": ["WORK-004", "WORK-003"] })).unwrap().1,
        "Text."
    );
}

#[test]
fn unblocking_keeps_the_other_references_of_an_item() {
    let list = "## Needs\n- {% ref 'WORK-003' /%}, {% ref 'WORK-004' /%}: both\n- after {% ref 'WORK-003' /%} lands";
    let (_, body) = update(list, json!({ "unblock": "WORK-003" })).unwrap();
    assert_eq!(body, "## Needs\n- {% ref 'WORK-004' /%}: both\n- after WORK-003 lands");
}

#[test]
fn unblocking_edits_the_file_that_declares_it() {
    let mut plan = workspace(&[
        item("WORK-001", "", ""),
        item("WORK-002", "", "## Blocks\n- {% ref 'WORK-001' /%}"),
    ]);
    call(&mut plan, "update", json!({ "id": "WORK-001", "unblock": "WORK-002" }));
    assert!(!text_of(&plan, "WORK-002").contains("Blocks"));
}

#[test]
fn only_new_faults_are_refused() {
    let code = |input| update("{% ref 'WORK-404' /%}", input).err().map(|error| error.code);
    assert_eq!(code(json!({ "blockedBy": "WORK-003" })), None);
    assert_eq!(code(json!({ "blockedBy": "WORK-002" })), Some(ErrorCode::CircularDependency));
    assert_eq!(code(json!({ "blockedBy": "WORK-001" })), Some(ErrorCode::CircularDependency));
    assert_eq!(code(json!({ "source": "SPEC-404" })), Some(ErrorCode::BrokenReference));
    assert_eq!(code(json!({ "note": "{% ref \"X\" /%}" })), Some(ErrorCode::BrokenReference));
    assert_eq!(
        code(json!({ "ifRevision": "old", "status": "done" })),
        Some(ErrorCode::StaleRevision)
    );
    for wrong in [
        json!({}),
        json!({ "status": "fixed" }),
        json!({ "attrs": { "id": "A" } }),
        json!({ "pr": "12" }),
    ] {
        assert_eq!(code(wrong), Some(ErrorCode::InvalidInput));
    }
}

#[test]
fn an_empty_value_removes_the_attribute() {
    let mut plan = workspace(&[item("WORK-001", "owner='x' tags='a' status='ready'", "")]);
    let output = call(
        &mut plan,
        "update",
        json!({ "id": "WORK-001", "attrs": { "tags": "" }, "unset": "owner" }),
    );
    assert_eq!(column(&output["changes"], "new"), "(removed) (removed)");
    assert_eq!(text_of(&plan, "WORK-001"), item("WORK-001", "status='ready'", "").1);
}

#[test]
fn a_place_tells_twins_apart() {
    let mut plan = workspace(&[item("WORK-001", "", "- [ ] Same\n- [ ] Same\n- [x] Same")]);
    call(&mut plan, "update", json!({ "id": "WORK-001", "checkAt": 2, "uncheckAt": [1, 3] }));
    assert!(text_of(&plan, "WORK-001").contains("- [ ] Same\n- [x] Same\n- [ ] Same"));
    for (tick, clear, message) in [
        (0, 1, "WORK-001 has no criterion 0"),
        (1, 4, "WORK-001 has no criterion 4"),
        (1, 1, "\"Same\" is given both to tick and to clear"),
    ] {
        let input = json!({ "id": "WORK-001", "checkAt": tick, "uncheckAt": clear });
        assert_eq!(try_call(&mut plan, "update", input).unwrap_err().message, message);
    }
}
