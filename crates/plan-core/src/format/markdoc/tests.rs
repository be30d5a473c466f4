use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::*;

/// A plan in which WORK-001 has this text, beside a draft WORK-002 with that body.
fn open(text: &str, other: &str) -> Workspace {
    let own = ("plan/WORK-001-a.md".to_owned(), text.to_owned());
    let mut plan = workspace(&[own, item("WORK-002", "", other)]);
    plan.set_file("plan.toml", "[rules]\nno-milestone = 'off'").unwrap();
    plan
}

fn show(text: &str) -> Value {
    call(&mut open(text, ""), "show", json!({ "id": "WORK-001" }))
}

fn updated(text: &str, mut input: Value) -> String {
    let mut plan = open(text, "");
    input["id"] = json!("WORK-001");
    call(&mut plan, "update", input);
    text_of(&plan, "WORK-001")
}

fn issues(text: &str, other: &str) -> Value {
    call(&mut open(text, other), "validate", json!({}))["issues"].clone()
}

fn with_body(body: &str) -> String {
    item("WORK-001", "", body).1
}

#[test]
fn every_form_of_markdocs_grammar_is_read() {
    let text = "{% work [1]#WORK-001 .wide\n\n  source=[\"WORK-002\",] tags=[\"a]\", 2, null] \
                assignee=null size={a: $b} %}\n# Ring {% #top %}\n{% /work %}";
    assert_eq!(
        show(text)["attributes"],
        json!({ "primary": "1", "id": "WORK-001", "source": "WORK-002", "tags": "a], 2",
                "assignee": "", "size": "{a: $b}" })
    );
    assert_eq!(show(text)["title"], "Ring");
    assert_eq!(issues(text, ""), json!([]));
}

#[test]
fn such_a_tag_can_be_edited() {
    let text = "{% work tags=[\"a\"] assignee=null #WORK-001 %}\n{% /work %}";
    assert_eq!(
        updated(text, json!({ "tags": "b, c", "assignee": "ada", "status": "done" })),
        "{% work tags=[\"b\", \"c\"] assignee=\"ada\" #WORK-001 status=\"done\" %}\n{% /work %}"
    );
    assert_eq!(
        updated("{% work \"a\"#WORK-001 %}", json!({ "unset": "primary" })),
        "{% work #WORK-001 %}"
    );
    let mut plan = open(text, "");
    call(&mut plan, "renumber", json!({ "old": "WORK-001", "new": "WORK-007" }));
    assert_eq!(text_of(&plan, "WORK-007"), text.replace("001", "007"));
}

#[test]
fn a_repaired_spelling_gets_quotes() {
    let mut plan = open("{% work id=\"WORK-001\" status=Draft %}\n{% /work %}", "");
    call(&mut plan, "validate", json!({ "fix": true }));
    assert!(text_of(&plan, "WORK-001").contains("status=\"draft\""));
}

#[test]
fn a_form_that_was_passed_over_blocks_but_fails_no_plan() {
    for section in [
        "## Blocked by\n- {% ref primary=\"WORK-002\" /%}",
        "## Blocked by\n- {% ref \"WORK-002\"label=\"a\" /%}",
        "## Blocked by\n{% ref\n\n\"WORK-002\" /%}",
        "## Blocked by {% #needs %}\n- {% ref \"WORK-002\" /%}",
    ] {
        let text = with_body(section);
        assert_eq!(column(&show(&text)["dependencies"], "id"), "WORK-002", "{section}");
        assert_eq!(issues(&text, ""), json!([]), "{section}");
        let cycle = issues(&text, &needs(&["WORK-001"]));
        assert_eq!(
            [column(&cycle, "type"), column(&cycle, "severity")],
            ["circular-dependency", "warning"]
        );
    }
    let broken = issues(&with_body("{% ref primary=\"A\" /%} {% ref \"B\" /%}"), "");
    assert_eq!([column(&broken, "target"), column(&broken, "severity")], ["B A", "error warning"]);
}

#[test]
fn a_cycle_that_needs_no_such_form_is_still_an_error() {
    let body = format!("{}\n- {{% ref primary=\"WORK-002\" /%}}", needs(&["WORK-002"]));
    assert_eq!(column(&issues(&with_body(&body), &needs(&["WORK-001"])), "severity"), "error");
}

#[test]
fn a_padded_box_counts_and_a_tick_tidies_it() {
    let text = with_body("- [  ] a\n- [ x] b\n- [X ] c\n- [ - ] d\n- [ 1 ] A source");
    assert_eq!(column(&show(&text)["criteria"], "checked"), "false true true false");
    assert_eq!(column(&issues(&text, ""), "type"), ["odd-checkbox"; 4].join(" "));
    assert_eq!(
        updated(&text, json!({ "check": "a", "uncheck": "b" })),
        text.replace("[  ] a", "[x] a").replace("[ x] b", "[ ] b")
    );
}

#[test]
fn what_stands_outside_the_tags_is_named() {
    let text = format!("- [ ] Early\n\n{}\n{}\n", with_body(""), needs(&["WORK-002"]));
    let found = issues(&text, "");
    assert_eq!(
        Vec::from_iter(found.as_array().unwrap().iter().map(|issue| &issue["message"])),
        [
            "the criterion \"Early\" stands before the opening tag, so it does not count",
            "the section \"Blocked by\" stands after the closing tag, so it does not count",
            "the reference to WORK-002 stands after the closing tag, so it does not count",
        ]
    );
    let harmless =
        format!("---\nlist:\n- [ ] a\n---\n{}\n<!-- - [ ] b -->\nThanks.", with_body(""));
    assert_eq!(issues(&harmless, ""), json!([]));
}

#[test]
fn a_resolution_gives_the_pull_requests_that_no_attribute_does() {
    let resolution = "## Resolution\nPR: a/b#2, a/b#3\n```\nPR: an/example#9\n```";
    let mut plan = workspace(&[
        item("SPEC-001", "", ""),
        item("WORK-001", "source=\"SPEC-001\" pr=\"a/b#1\"", "## Resolution\nPR: a/b#8"),
        item("WORK-002", "source=\"SPEC-001\"", resolution),
    ]);
    let status = call(&mut plan, "status", json!({}));
    assert_eq!(status["specRollups"][0]["prs"], json!(["a/b#1", "a/b#2", "a/b#3"]));
}

#[test]
fn a_resolutions_line_may_have_markup_or_name_no_pull_request() {
    let listed = |line: &str| {
        let done = item("WORK-001", "status=\"done\"", &format!("## Resolution\n{line}"));
        let plan = workspace(&[done]);
        plan.entity_graph()[plan.find("WORK-001").unwrap()].pull_requests()
    };
    for line in ["PR: `a/b#9`", "**PR:** a/b#9", "- **PR**: a/b#9", "PR: a/b#9\n- PR: 2 reviews"] {
        assert_eq!(listed(line).as_deref(), Some("a/b#9"), "{line}");
    }
    for line in ["PR: none", "PR: n/a", "See the PR: a/b#9"] {
        assert_eq!(listed(line), None, "{line}");
    }
}
