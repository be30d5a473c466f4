use super::*;
use crate::testing::text_of;

#[track_caller]
fn with_status(text: &str, status: &str) -> String {
    let mut plan = with_record(text);
    call(&mut plan, "update", json!({ "id": "ADR-1", "status": status }));
    text_of(&plan, "ADR-0001")
}

/// The path and the text of a decision that is created among `files`.
#[track_caller]
fn created(files: &[(String, String)], mut input: Value) -> (String, String) {
    let mut plan = workspace(files);
    input["type"] = "decision".into();
    let path = call(&mut plan, "create", input)["path"].as_str().unwrap().to_owned();
    let text = plan.document(&path).unwrap().text().to_owned();
    (path, text)
}

#[test]
fn only_the_word_changes_and_keeps_its_capitals() {
    for (before, after) in [
        ("# A\r\n\r\n## Status\r\n\r\nPending", "# A\r\n\r\n## Status\r\n\r\nAccepted"),
        ("# A\n* Status: **ON HOLD** <!-- a -->\n", "# A\n* Status: **ACCEPTED** <!-- a -->\n"),
        ("---\nstatus: 'proposed; soon' # a\n---\n", "---\nstatus: 'accepted; soon' # a\n---\n"),
        (
            "---\nstatus: draft\n---\n## Status\nDraft\n",
            "---\nstatus: accepted\n---\n## Status\nAccepted\n",
        ),
        ("# A\n## Status: Draft\n", "# A\n## Status: Accepted\n"),
        ("## ADR-1: A\n\nStatus: Draft\n", "## ADR-1: A\n\nStatus: Accepted\n"),
        ("# A\nStatus: Draft **Owner:** us\n", "# A\nStatus: Accepted **Owner:** us\n"),
        ("# A\nStatus: Draft <!-- superseded -->\n", "# A\nStatus: Accepted <!-- superseded -->\n"),
        ("# A\nOwner: us | Status: Draft\n", "# A\nOwner: us | Status: Accepted\n"),
        ("+++\nstatus = 'draft'\n+++\n# A\n", "+++\nstatus = 'accepted'\n+++\n# A\n"),
        ("# A\n## Status\nAccepted by all\n", "# A\n## Status\nAccepted by all\n"),
    ] {
        assert_eq!(with_status(before, "accepted"), after);
    }
}

#[test]
fn a_history_is_not_rewritten() {
    for (status, cause) in [
        ("- 2020-01-01: Proposed\n- 2020-02-01: Accepted", "has a date"),
        ("Accepted on 3 March 2021 after review.", "has a date"),
        ("Accepted (2/1/24)", "has a date"),
        ("Proposed → Accepted", "follows an earlier one"),
        ("Proposed => Accepted", "follows an earlier one"),
        ("- [ ] Deprecated\n- [x] Accepted", "is ticked"),
        ("☐ Proposed ☑ Accepted", "is ticked"),
        ("[ ] Proposed [x] Accepted [ ] Rejected", "is ticked"),
        ("Accepted\n2021-03-04", "has a date"),
        ("Accepted\nby the board", "goes on with"),
        (
            "| Date | Status |\n|-|-|\n| 2020-01-01 | Proposed |\n| 2020-02-01 | Accepted |",
            "a date",
        ),
        ("| Status | Date |\n|-|-|\n| Accepted | 2020-02-01 |", "has a date"),
        ("![Accepted](https://example.com/accepted.svg)", "a badge"),
        ("[Accepted](https://example.com/minutes)", "a link"),
        ("**Accepted** in the last meeting", "other words"),
        ("Accepted, then superseded in part", "other words"),
        ("Accepted -> no effect on uploads", "other words"),
        ("Accepted | Rejected", "one of several"),
        ("- Accepted\n- Proposed", "one of several"),
    ] {
        let mut plan = workspace(&[nygard(1, status), nygard(2, "Accepted")]);
        assert_eq!(state(&mut plan, "ADR-1"), "Accepted achieved");
        let said = refusal(&mut plan, "update", json!({ "id": "ADR-1", "status": "deprecated" }));
        assert!(said.contains(cause) && said.contains("0001-choice.md:"), "{said}");
        let said = refusal(&mut plan, "supersede", json!({ "id": "ADR-1", "by": "ADR-2" }));
        assert!(said.contains(cause), "{said}");
    }
    for apart in ["Date: 2021-03-04 | Status: Draft", "**Status:** Draft | **Date:** 2021-03-04"] {
        let text = format!("# A\n{apart}\n");
        assert_eq!(with_status(&text, "accepted"), text.replace("Draft", "Accepted"));
    }
}

#[test]
fn a_sentence_and_a_history_in_a_table_are_not_rewritten() {
    let table = "| Status | Date |\n|-|-|\n| Proposed | 2020-01-01 |\n| Accepted | 2020-02-01 |";
    for (body, read, cause) in [
        ("## Status\n\nThis ADR is accepted.", "This ADR is upcoming", "other words"),
        (table, "Accepted achieved", "has a date"),
        (&format!("## Status History\n\n{}", table.to_lowercase()), "accepted achieved", "a date"),
        ("## Status\n\n- [ ] Proposed\n- [ ] Accepted", "proposed upcoming", "list of boxes"),
    ] {
        let mut plan = with_record(&format!("# A\n\n{body}\n"));
        assert_eq!(state(&mut plan, "ADR-1"), read);
        let said = refusal(&mut plan, "update", json!({ "id": "ADR-1", "status": "rejected" }));
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_successor_is_named_outside_of_code() {
    let mut plan = workspace(&[nygard(1, "`accepted`"), nygard(2, "Accepted")]);
    call(&mut plan, "supersede", json!({ "id": "ADR-1", "by": "ADR-2" }));
    assert_eq!(
        text_of(&plan, "ADR-0001"),
        nygard(1, "`superseded` by [ADR-0002](0002-choice.md)").1
    );
}

#[test]
fn a_first_status_goes_where_the_record_would_have_it() {
    for (before, after) in [
        ("# A\r\n", "---\r\nstatus: rejected\r\n---\r\n# A\r\n"),
        ("---\nnav_order: 1\n---\n# A\n", "---\nnav_order: 1\nstatus: rejected\n---\n# A\n"),
        ("---\nstatus:\n---\n# A\n", "---\nstatus: rejected\n---\n# A\n"),
        ("# A\n\n* Date: 2026-01-05\n", "# A\n\n* Status: rejected\n* Date: 2026-01-05\n"),
        ("# A\n\n## Status\n\n## Context\n", "# A\n\n## Status\n\nRejected\n\n## Context\n"),
        ("# A\n\n- Status:\n- Tags: a\n", "# A\n\n- Status: rejected\n- Tags: a\n"),
    ] {
        assert_eq!(with_status(before, "rejected"), after);
    }
}

#[test]
fn no_front_matter_is_put_above_one_in_toml() {
    let mut plan = with_record("+++\nweight = 1\n+++\n# A\n");
    let said = refusal(&mut plan, "update", json!({ "id": "ADR-1", "status": "rejected" }));
    assert!(said.contains("TOML"), "{said}");
}

#[test]
fn all_else_is_refused_with_what_to_do() {
    let mut plan = workspace(&[nygard(1, "Superseded by ADR-2"), nygard(2, "Accepted")]);
    let before = plan.clone();
    for (mut input, advice) in [
        (json!({ "status": "accepted" }), "reword it by hand, at doc/adr/0001-choice.md:7:1"),
        (json!({ "status": "done" }), "use proposed, accepted"),
        (json!({ "note": "a" }), "create a decision that supersedes it"),
        (json!({ "date": "2026-01-06" }), "edit doc/adr/0001-choice.md"),
        (json!({ "supersedes": "ADR-2" }), "plan supersede OLD --by ADR-0001"),
        (json!({ "unset": "status" }), "give it another"),
    ] {
        input["id"] = "ADR-1".into();
        let said = refusal(&mut plan, "update", input);
        assert!(said.contains(advice), "{said}");
    }
    assert!(plan.documents().eq(before.documents()));
    for (input, advice) in [
        (json!({ "criteria": "a" }), "put them in its `body`"),
        (json!({ "body": "## Status\n\nAccepted" }), "give the `status` on its own"),
        (json!({ "supersedes": "ADR-9" }), "is no record in doc/adr/"),
        (json!({ "id": "mine" }), "such as ADR-0012"),
        (json!({ "id": "ADR-2" }), "is taken"),
    ] {
        let mut input = input;
        input["type"] = "decision".into();
        input["title"] = "A".into();
        let said = refusal(&mut plan, "create", input);
        assert!(said.contains(advice), "{said}");
    }
}

#[test]
fn a_new_record_is_written_as_adr_tools_would() {
    let input = json!({ "title": "Use *C*", "body": "It is fast.", "supersedes": "adr-7" });
    assert_eq!(
        created(&[nygard(1, "Accepted"), nygard(7, "Accepted")], input),
        file(
            "0008-use-c.md",
            "# 8. Use \\*C\\*\n\nDate: 2026-03-02\n\n## Status\n\nProposed\n\n\
             Supersedes [ADR-0007](0007-choice.md)\n\n## Context\n\nIt is fast.\n\n## Decision\n\n## Consequences\n"
        )
    );
}

#[test]
fn a_new_record_follows_the_latest_one() {
    const MADR: &str =
        "## Context and Problem Statement\n\n## Considered Options\n\n## Decision Outcome\n";
    let after = |name: &str, top: &str| {
        let model = file(name, &format!("{top}\n\n## Decision Outcome\n"));
        created(&[nygard(1, "Accepted"), model], json!({ "title": "B", "status": "accepted" }))
    };
    assert_eq!(
        after("0009-a.md", "---\nnav_order: 9\nparent: Decisions\n---\n# A"),
        file(
            "0010-b.md",
            &format!(
                "---\nnav_order: 10\nparent: Decisions\nstatus: accepted\ndate: 2026-03-02\n---\n\n# B\n\n{MADR}"
            )
        )
    );
    assert_eq!(
        after("adr-009-a.md", "# ADR-009: A\n\n* Status: rejected\n* Date: 2026-01-05"),
        file(
            "adr-010-b.md",
            &format!("# ADR-010: B\n\n* Status: accepted\n* Date: 2026-03-02\n\n{MADR}")
        )
    );
}

#[test]
fn records_that_are_named_by_their_day_need_an_id() {
    let files = [file("20260105-a.md", "# A\n\n- Status: accepted\n")];
    let said = refusal(&mut workspace(&files), "create", json!({ "type": "adr", "title": "B" }));
    assert!(said.ends_with("(give the id 20260302-b)"), "{said}");
    let input = json!({ "title": "B", "id": "20260302-b" });
    assert_eq!(created(&files, input).0, "doc/adr/20260302-b.md");
}

#[test]
fn a_title_in_any_script_or_of_any_length_gives_a_usable_name() {
    for title in ["数据库", "Template", &"long ".repeat(100), "!!!"] {
        let (path, _) = created(&[nygard(1, "Accepted")], json!({ "title": title }));
        assert!(path.starts_with("doc/adr/0002-") && path.len() < 130, "{path}");
    }
}
