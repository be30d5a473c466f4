use super::*;
use crate::testing::column;

/// What `context` brings with a record, as `relation id`.
fn brought(plan: &mut Workspace, id: &str) -> String {
    let related = call(plan, "context", json!({ "id": id }))["related"].take();
    let row = |one: &Value| format!("{} {}", one["relation"], one["id"]).replace('"', "");
    related.as_array().unwrap().iter().map(row).collect::<Vec<_>>().join(", ")
}

/// Two records, of which the second has this text after its title.
fn second_says(text: &str) -> Workspace {
    workspace(&[file("0001-a.md", "# A\n"), file("0002-b.md", &text.replace("TITLE", "# B\n\n"))])
}

#[test]
fn the_successor_may_say_it_in_any_spelling() {
    for text in [
        "TITLE## Status\n\nAccepted\n\nSupercedes [1. A](0001-a.md)\n",
        "TITLE## Status\n\nAccepted, supersedes ADR 1\n",
        "TITLE## Status\n\nAccepted (replaces 0001)\n",
        "TITLE## Status\n\nAccepted\n\nSupersedes:\n\n- [Old](https://example.com)\n- [A](./0001-a.html)\n",
        "TITLE## Links\n\n* Supersedes [ADR-0001](0001-a.md#top)\n",
        "TITLE**Supersedes:** [A][a]\n\n[a]: 0001-a.md\n",
        "TITLE| Supersedes | ADR-001 |\n",
        "TITLESupersedes ADR-1 (a read-only cache). Only this one counts.\n",
        "TITLEDate: 2026-01-05 · Supersedes: ADR-1\n",
        "TITLE## Decision\n\nIt is so. This decision **supersedes [A](0001-a)**.\n",
        "---\nstatus: \"accepted; supersedes ADR-0001\"\n---\nTITLE",
        "---\nsupersedes: [\"0001\"]\n---\nTITLE",
    ] {
        let mut plan = second_says(text);
        assert_eq!(brought(&mut plan, "ADR-1"), "successors ADR-0002", "{text}");
        assert_eq!(state(&mut plan, "ADR-1"), "superseded retired", "{text}");
        assert_eq!(findings(&mut plan), [""; 0], "{text}");
    }
}

#[test]
fn the_superseded_record_may_say_it_in_any_spelling() {
    for text in [
        "TITLE## Status\n\nSuperceded by [1. A](0001-a.md)\n",
        "TITLE## Status\n\nSuperseded on 2026-01-05 by [ADR\n1](0001-a.md)\n",
        "TITLE## Status\n\nDeprecated by ADR #1\n",
        "TITLE* Status: superseded by [ADR-0001](0001-a.md)\n",
        "TITLE> This decision is **superseded by ADR-0001**.\n",
        "---\nstatus: superseded by [ADR-0001](0001-a.md)\n---\nTITLE",
        "---\nstatus: superseded\nsupersededBy: \"0001\"\n---\nTITLE",
        "---\nstatus: Replaced\nsuperseded_by:\n  - ADR-1\n---\nTITLE",
    ] {
        let mut plan = second_says(text);
        assert_eq!(brought(&mut plan, "ADR-2"), "successors ADR-0001", "{text}");
        assert_eq!(show(&mut plan, "ADR-2")["stage"], "retired", "{text}");
        assert_eq!(findings(&mut plan), [""; 0], "{text}");
    }
}

#[test]
fn an_amendment_or_a_supersession_in_part_leaves_a_record_in_force() {
    for says in [
        "Amends [A](0001-a.md)",
        "Partially supersedes ADR-1",
        "This ADR in part supersedes [A](0001-a.md).",
        "Supersedes ADR-1's second rule.",
        "- **Supersedes:** ADR 1, only where it names a port",
        "Supersedes ADR-1 and ADR-2, only for uploads",
        "Supersedes: ADR-1 — **the timeout only** (the rest stands)",
        "Supersedes [A](0001-a.md) (partially)",
        "Supersedes ADR-1 §2",
        "This supersedes the ADR-1 timeouts.",
    ] {
        let mut plan = second_says(&format!("TITLE{says}\n"));
        assert_eq!(brought(&mut plan, "ADR-1"), "amendments ADR-0002", "{says}");
        assert_eq!(state(&mut plan, "ADR-1"), "accepted achieved");
    }
    let mut plan = second_says("TITLE## Status\n\nPartly superseded by [A](0001-a.md)\n");
    assert_eq!(brought(&mut plan, "ADR-2"), "amendments ADR-0001");
}

#[test]
fn a_sentence_about_something_else_is_only_a_mention() {
    for says in [
        "This does not supersede ADR-1.",
        "The old queue was superseded by [A](0001-a.md).",
        "The old queue was\nsuperseded by ADR-1.",
        "The decision was superseded by ADR-1.",
        "- Supersedes [another](https://example.com)\n- [A](0001-a.md)",
        "Supersedes [another](https://example.com)\n\nADR-1 stays.",
    ] {
        let mut plan = second_says(&format!("TITLE{says}\n"));
        assert_eq!(brought(&mut plan, "ADR-1") + &brought(&mut plan, "ADR-2"), "", "{says}");
        assert_eq!(show(&mut plan, "ADR-2")["refs"], json!(["ADR-0001"]), "{says}");
    }
}

#[test]
fn other_projects_and_code_are_left_alone() {
    let text = "TITLE[ADR-0001](https://example.com/adr/0001-a.md), Winery's ADR-1, `ADR-9`, \
                https://example.com/ADR-9, MADR 4, [x](../../other/adr/0009-a.md), ![](0009-a.png)\n\n\
                ```\nSupersedes [x](0009-x.md)\n```\n<!-- ADR-9 -->\n";
    let mut plan = second_says(text);
    assert_eq!(show(&mut plan, "ADR-2")["refs"], json!([]));
    assert_eq!(findings(&mut plan), [""; 0]);
}

#[test]
fn a_broken_link_is_an_error_and_a_bare_number_a_warning() {
    let mut plan =
        second_says("TITLESupersedes [x](0009-x.md)\n\nSee [A](0001-old.md)\nand ADR-8.\n");
    assert_eq!(
        findings(&mut plan),
        [
            "error BROKEN_REFERENCE ADR-0002 3",
            "error BROKEN_REFERENCE ADR-0002 5",
            "warning BROKEN_REFERENCE ADR-0002 6"
        ]
    );
    let issues = call(&mut plan, "validate", json!({}))["issues"].take();
    assert_eq!(column(&issues, "column"), "12 5 5");
    assert_eq!(issues[1]["hint"], "did you mean doc/adr/0001-a.md?");

    let mut renumbered = second_says("TITLE[A](0002-a.html)\n");
    let issues = call(&mut renumbered, "validate", json!({}))["issues"].take();
    assert_eq!(column(&issues, "hint"), "did you mean doc/adr/0001-a.md?");

    let mut plan = workspace(&[nygard(1, "Superseded by ADR-0007")]);
    assert_eq!(findings(&mut plan), ["error BROKEN_REFERENCE ADR-0001 7"]);
    let context = call(&mut plan, "context", json!({ "id": "ADR-1" }));
    assert_eq!(column(&context["missing"], "id"), "ADR-0007");
}

#[test]
fn context_follows_the_successors_to_the_last_and_both_sides_make_one_edge() {
    let mut plan = workspace(&[
        nygard(1, "Superceded by [2](0002-choice.md)\n\nAmended by ADR-4"),
        nygard(2, "Supercedes [1](0001-choice.md)\n\nSuperseded by ADR-3 and amended by ADR-4"),
        nygard(3, "Accepted"),
        nygard(4, "Accepted\n\nAmends ADR-1, ADR-2 and ADR-3"),
    ]);
    let expected = "successors ADR-0002, successors ADR-0003, amendments ADR-0004";
    assert_eq!(brought(&mut plan, "ADR-1"), expected);
    assert_eq!(brought(&mut plan, "ADR-3"), "amendments ADR-0004");
    assert_eq!(findings(&mut plan), [""; 0]);

    let mut ring = workspace(&[nygard(1, "Superseded by ADR-2"), nygard(2, "Superseded by ADR-1")]);
    assert_eq!(brought(&mut ring, "ADR-1"), "successors ADR-0002");
}

#[test]
fn a_status_that_the_links_contradict_is_reported() {
    let found = |old: &str, new: &str| findings(&mut workspace(&[nygard(1, old), nygard(2, new)]));
    assert_eq!(
        found("Accepted", "Accepted\n\nSupersedes ADR-1"),
        ["warning ADR_CONFLICTING_STATUS ADR-0001 7"]
    );
    assert_eq!(found("Superseded", "Accepted"), ["warning ADR_NO_SUCCESSOR ADR-0001 7"]);
    assert_eq!(found("Accepted", "Proposed\n\nSupersedes ADR-1"), [""; 0]);
    assert_eq!(found("Superseded", "Accepted\n\nSupersedes ADR-1"), [""; 0]);
    assert_eq!(found("Superseded by [a talk](https://example.com)", "Accepted"), [""; 0]);
}
