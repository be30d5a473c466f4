use super::*;
use crate::testing::{column, item};

fn ids(files: &[(String, String)]) -> String {
    column(&call(&mut workspace(files), "list", json!({}))["items"], "id")
}

#[test]
fn records_are_found_at_the_usual_places_or_where_adr_dir_says() {
    let at = |dir: &str| (format!("{dir}/0001-a.md"), "# A\n".to_owned());
    for dir in ["doc/adr", "docs/decisions", "docs/architecture/decisions", "adr", "ADR", "adrs"] {
        assert_eq!(ids(&[at(dir)]), "ADR-0001", "{dir}");
    }
    assert_eq!(ids(&[at("notes/why"), at("docs/architecture")]), "");
    let template = ("docs/architecture/adr-template.md".to_owned(), String::new());
    assert_eq!(ids(&[at("docs/architecture"), template]), "ADR-0001");
    for written in ["notes/why\n", "./notes/why/\r\n", "\u{FEFF}notes\\why"] {
        let named = (".adr-dir".to_owned(), written.to_owned());
        assert_eq!(ids(&[at("notes/why"), at("adr"), named]), "ADR-0001", "{written}");
    }
    assert_eq!(ids(&[at("adr"), (".adr-dir".into(), "../outside".into())]), "ADR-0001");
}

#[test]
fn markdoc_decisions_are_no_records() {
    let (_, text) = item("ADR-001", "status='rejected'", "");
    let ours = ("docs/decisions/ADR-001-a.md".to_owned(), text);
    assert_eq!(ids(std::slice::from_ref(&ours)), "");

    let mut plan = workspace(&[ours, ("plan.toml".into(), "dir = 'docs'".into())]);
    assert_eq!(show(&mut plan, "ADR-001")["format"], "markdoc");
    assert!(plan.config().other_sources().is_empty());
}

#[test]
fn a_project_of_only_records_can_still_start_a_plan() {
    let mut plan = workspace(&[nygard(1, "Accepted")]);
    let created = call(&mut plan, "create", json!({ "type": "work", "title": "A" }));
    assert_eq!(created["path"], "plan/work/WORK-001-a.md");
}

#[test]
fn the_name_gives_the_id() {
    for name in [
        "0004-a",
        "004_a",
        "4-a",
        "adr-004-a",
        "ADR-0004",
        "adr004-a",
        "WEB-ADR-0004-a",
        "0004 A b",
        "04.a",
    ] {
        let mut plan = workspace(&[file(&format!("{name}.md"), "# A\n")]);
        assert_eq!(show(&mut plan, "adr-4")["id"], "ADR-0004", "{name}");
    }
    let names = ["0004-a.md", "0004a-b.md", "20260105-c.md", "20260105-d.md", "2026-01-05-e.MD"];
    assert_eq!(
        ids(&names.map(|name| file(name, "# A\n"))).split(' ').count(),
        5,
        "no two of them share an id"
    );
    assert_eq!(ids(&[file("20260105-use-c.md", "# C")]), "20260105-use-c");
}

#[test]
fn indexes_templates_and_notes_are_passed_over() {
    let placeholder = "# A\n\n## Status\n\nSuperseded by [x](0005-example.md)\n\n## Decision\n";
    let mut files = Vec::from(
        ["README.md", "index.md", "adr-template.md", "0000-template.md", "templates/0001-a.md"]
            .map(|name| file(name, placeholder)),
    );
    files.extend([file("glossary.md", "# Words\n"), file("img/0001-notes.md", "# Notes\n")]);
    files.push(file("0002-choose-a-template-engine.md", "# A\n"));
    files.push(file("use-tabs.md", "# Tabs\n\n## Status\n\nAccepted\n\n## Decision\n"));
    files.push(file("WEB-ADR-0000-template.md", placeholder));
    assert_eq!(ids(&files), "ADR-0002 use-tabs");
    let series = file("WEB-ADR-UI-0001-a.md", "# A\n\n| | |\n|-|-|\n| Status | Draft |\n");
    assert_eq!(ids(&[series]), "WEB-ADR-UI-0001-a");
    assert_eq!(findings(&mut workspace(&files)), [""; 0]);
}

#[test]
fn a_number_is_no_part_of_the_title() {
    let title = |text: &str| show(&mut with_record(text), "ADR-1")["title"].take();
    for heading in ["1. Use C", "ADR-0001: Use C", "ADR 1 — Use C", "[ADR-001] Use C", "0001 Use C"]
    {
        assert_eq!(title(&format!("# {heading}\n")), "Use C", "{heading}");
    }
    assert_eq!(title("# ADR 0001：Use C\n"), "Use C");
    assert_eq!(title("## ADR-0001: Use C\n\n## Context\n"), "Use C");
    assert_eq!(title("1. Use C\n========\n"), "Use C");
    assert_eq!(title("---\n# a comment\ntitle: '1. Use C'\n---\n"), "Use C");
    for heading in ["3 tiers", "2.0: what stays", "2-step login"] {
        assert_eq!(title(&format!("# {heading}\n")), heading);
    }
    assert_eq!(findings(&mut with_record("# 3. A\n")), ["warning ADR_HEADING_NUMBER ADR-0001 1"]);
}

#[test]
fn a_status_is_read_wherever_records_put_it() {
    for text in [
        "# A\n\n## Status\n\nRejected\n\n## Context\n",
        "# A\n## Context\nWhy.\n## status:\n**Rejected** on 2026-01-05.",
        "# A\n\n## Status: Rejected\n",
        "# A\n\n### Status\n<!-- Accepted or\nRejected -->\n[//]: # (Accepted)\n❌ Rejected\n",
        "# A\n\n## Status\n\n- [ ] Accepted\n- [x] Rejected\n",
        "# A\n\n## Status\n\n~~Accepted~~ :x: Rejected (too slow)\n",
        "# A\n\n## Status\n\nAmends [B](https://example.com/b)\n\n2026-01-05: Rejected\n",
        "A\n===\n\nStatus\n------\n\nRejected\n",
        "# A\n\n* Status: Rejected\n* Date: 2026-01-05\n",
        "# A\n\n- **Status:** Rejected\n",
        "# A\n\n> **Status**: `Rejected`\n",
        "# A\n\n## Metadata\n\n+ Status: Rejected\n",
        "# A\n\n| Status | Rejected |\n|---|---|\n",
        "# A\n\n| Key | Value |\n|---|---|\n| **Status** | Rejected |\n",
        "# A\n\n| Status | Date |\n|---|---|\n| Rejected | 2026-01-05 |\n",
        "---\nStatus: \"Rejected; too slow\"\n---\n# A\n",
        "# A\n\n## Estado\n\nRejected\n",
        "# A\n\n- 狀態：Rejected\n",
        "# 1. State\n\n**State:** Rejected\n",
        "# A\n\n**Date:** 2026-01-05 **Status:** Rejected\n",
        "# A\n\n2026-01-05 · Status: Rejected · Owner: us\n",
        "+++\nstatus = \"Rejected\"\n+++\n# A\n",
    ] {
        for text in [text.to_owned(), format!("\u{FEFF}{}", text.replace('\n', "\r\n"))] {
            let mut plan = with_record(&text);
            assert_eq!(state(&mut plan, "ADR-1"), "Rejected retired", "{text}");
            assert_eq!(findings(&mut plan), [""; 0], "{text}");
        }
    }
}

#[test]
fn the_first_words_give_the_stage() {
    for (written, expected) in [
        ("Accepted (by vote) & built", "Accepted achieved"),
        ("APPROVED", "APPROVED achieved"),
        ("Pending review", "Pending upcoming"),
        ("on hold", "on hold upcoming"),
        ("Partly superseded by a later one", "Partly superseded achieved"),
        ("Superceded by the new queue", "Superceded retired"),
        ("Not accepted", "Not accepted retired"),
        ("Accepted (by vote)\n\nSuperceded by the new queue", "Superceded retired"),
        ("Accepted, since the old one was\nsuperseded by events", "Accepted achieved"),
        ("Accepted\n\nSuperseded by: none", "Accepted achieved"),
        ("- 2026-01-05: Proposed\n- 2026-02-05: Rejected", "Rejected retired"),
        ("- 2026-01-05: proposed\n- 2026-01-05: rejected", "rejected retired"),
        ("- 2026-01-05: rejected\n- 2026-01-05: proposed", "rejected retired"),
        ("Accepted (2026-02-05)\n\nProposed (2026-01-05)", "Accepted achieved"),
        ("Accepted 2026-01-05\n\nOpen points settled 2026-02-05", "Accepted achieved"),
        ("Draft -> **Proposed** (2026-01-05) → Accepted", "Accepted achieved"),
        ("Accepted → Superseded by the new queue", "Superseded retired"),
        ("Proposed → Accepted on merge", "Proposed upcoming"),
        ("", "accepted achieved"),
        ("- [ ] Proposed\n- [ ] Accepted", "proposed upcoming"),
    ] {
        assert_eq!(state(&mut workspace(&[nygard(1, written)]), "ADR-1"), expected);
    }
}

#[test]
fn several_statuses_are_reported_unless_something_says_which_counts() {
    let found = |written| findings(&mut workspace(&[nygard(1, written)]));
    for (written, line) in [
        ("Proposed | **Accepted** | Deprecated", 7),
        ("Proposed / Accepted", 7),
        ("- Proposed\n- Accepted", 8),
        ("- [x] Proposed\n- [x] Accepted\n- [ ] Rejected", 8),
    ] {
        let expected = format!("warning ADR_CONFLICTING_STATUS ADR-0001 {line}");
        assert_eq!(found(written), [expected], "{written}");
    }
    for written in [
        "- 2026-01-05: Proposed\n- 2026-02-05: Accepted",
        "~~Proposed~~\nAccepted",
        "~~Proposed / Rejected~~ Accepted",
        "- [ ] Proposed\n- [x] Accepted",
        "Accepted <!-- proposed | accepted | rejected -->",
        "Accepted\n\n<!--\nRejected\n-->",
        "Accepted\n\nRejected options are listed below.",
        "Accepted, see [the list](https://example.com/proposed/1)",
    ] {
        assert_eq!(found(written), [""; 0], "{written}");
    }
}

#[test]
fn what_only_looks_like_a_status_is_none() {
    let text = "---\n# status: rejected\n---\n# A\n\n```\nStatus: rejected\n```\n\n## Options\n\n\
                ### Status\n\nRejected\n\n- Status: rejected\n- [ ] a box\n\n```md\n## Status\nRejected\n```\n";
    let mut plan = with_record(text);
    assert_eq!(state(&mut plan, "ADR-1"), "accepted achieved");
    assert_eq!(show(&mut plan, "ADR-1")["criteria"], json!([]));
    for line in ["See: the queue (status: rejected)", "**The queue** status: rejected"] {
        let mut plan = with_record(&format!("# A\n\n{line}\n"));
        assert_eq!(state(&mut plan, "ADR-1"), "accepted achieved", "{line}");
    }
}

#[test]
fn an_unknown_status_is_noted_once_and_can_be_given_a_stage() {
    let mut files = vec![nygard(1, "Signed off."), nygard(2, "signed off")];
    let mut plan = workspace(&files);
    assert_eq!(state(&mut plan, "ADR-1"), "Signed off upcoming");
    assert_eq!(findings(&mut plan), ["info ADR_UNKNOWN_STATUS ADR-0001 7"]);

    let settings = "[types.decision]\nstatuses = { signed = 'achieved' }";
    files.push(("plan.toml".into(), settings.into()));
    assert_eq!(state(&mut workspace(&files), "ADR-1"), "Signed achieved");
}

#[test]
fn two_statuses_that_disagree_are_reported() {
    let mut plan = with_record("---\nstatus: accepted\n---\n# A\n\n## Status\n\nRejected\n");
    assert_eq!(state(&mut plan, "ADR-1"), "accepted achieved");
    assert_eq!(findings(&mut plan), ["warning ADR_CONFLICTING_STATUS ADR-0001 8"]);
}

#[test]
fn folders_may_number_their_records_anew_but_one_folder_may_not() {
    let record = |name| file(name, "# A\n\n## Decision\n\nSee ADR-2.\n");
    let files =
        ["0001-a.md", "0002-a.md", "ui/0001-a.md", "ui/0002-a.md", "ui/0003-a.md"].map(record);
    let mut plan = workspace(&files);
    assert_eq!(findings(&mut plan), [""; 0]);
    assert_eq!(show(&mut plan, "ADR-0001")["refs"], json!(["ADR-0002"]));
    assert_eq!(show(&mut plan, "ui/ADR-1")["refs"], json!(["ui/ADR-0002"]));
    assert_eq!(show(&mut plan, "ADR-3")["path"], "doc/adr/ui/0003-a.md");

    let twice = ["0002-a.md", "002-b.md"].map(record);
    assert_eq!(findings(&mut workspace(&twice)), ["error DUPLICATE_ID ADR-0002 1"]);
}

#[test]
fn an_empty_file_is_no_accepted_decision() {
    let mut plan = with_record("\n");
    assert_eq!(column(&call(&mut plan, "validate", json!({}))["issues"], "code"), "NO_ENTITY");
    assert_eq!(call(&mut plan, "list", json!({}))["items"], json!([]));
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_keeps_its_number() {
    let (path, text) = nygard(1, "Rejected");
    let wide = text.encode_utf16().flat_map(u16::to_le_bytes);
    let mut plan = workspace(&[nygard(2, "<<<<<<< a\nAccepted\n=======\nRejected\n>>>>>>> b")]);
    plan.set_file(&path, [0xFF, 0xFE].into_iter().chain(wide).collect::<Vec<_>>()).unwrap();
    plan.set_file("doc/adr/0003-a.md", b"# \xFF".to_vec()).unwrap();
    assert_eq!(state(&mut plan, "ADR-1"), "Rejected retired");
    assert_eq!(
        column(&call(&mut plan, "validate", json!({}))["issues"], "code"),
        "CONFLICT_MARKERS UNDECODABLE_FILE"
    );
    let update = json!({ "id": "ADR-2", "status": "accepted" });
    assert!(refusal(&mut plan, "update", update).contains("merge conflict"));
    assert_eq!(call(&mut plan, "next_id", json!({ "type": "decision" }))["nextId"], "ADR-0004");
}

#[test]
fn a_title_about_a_status_is_no_status() {
    for title in ["1. Status: draft orders", "Status: draft orders", "Status"] {
        let mut plan = with_record(&format!("# {title}\n\nStatus: Accepted\n"));
        assert_eq!(state(&mut plan, "ADR-1"), "Accepted achieved", "{title}");
    }
}
