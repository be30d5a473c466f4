//! Requirements in a spec, and the work that covers them.

use serde_json::{Value, json};

use crate::testing::*;
use crate::{ErrorCode, Workspace};

const THREE: &str = "- **R1:** Opens offline\n- **R2:** Keeps images\n- **R3:** Syncs later";

fn labels(body: &str) -> String {
    let plan = workspace(&[item("SPEC-001", "", body)]);
    let ids = plan.entity_graph().requirements().map(|(_, one)| &one.id["SPEC-001#".len()..]);
    ids.collect::<Vec<_>>().join(" ")
}

fn with_work(attributes: &str) -> Workspace {
    workspace(&[item("SPEC-001", "", THREE), item("WORK-001", attributes, "")])
}

fn show(plan: &mut Workspace, id: &str) -> Value {
    call(plan, "show", json!({ "id": id }))
}

fn issues(plan: &mut Workspace, rule: &str) -> Vec<Value> {
    let mut issues = call(plan, "validate", json!({}))["issues"].as_array().unwrap().clone();
    issues.retain(|issue| issue["type"] == rule);
    issues
}

#[test]
fn a_label_is_read_as_people_write_it() {
    let body = "- **R1:** a\n* R2: a\n+ **R3**: a\n1. [x] FR-001 a\n- [ ] **NFR-2** a\n- REQ-1.2. a\n\
        - __R4__ a\n- R5 — a\n- [R6] a\n- R7 (must): a\n- **REQ-AUTH-7a: a**\n\n### R8: a\n\n## FR-9";
    let all = "R1 R2 R3 FR-001 NFR-2 REQ-1.2 R4 R5 R6 R7 REQ-AUTH-7a R8 FR-9";
    assert_eq!(labels(body), all);
    assert_eq!(labels(&body.replace('\n', "\r\n")), all);
}

#[test]
fn what_only_looks_like_a_label_is_none() {
    let body = "- H2 headings\n- S3 bucket\n- S3: a\n- R2 buckets\n- UTF-8\n- WORK-012: a\n- ADR-003\n\
        - **D1 — Keys**: a\n- R2D2: a\n- FR-1's text\n- [FR-2](a.md)\n- US-EAST-1x2\n- `R1`: a\n- see R1: a\n\n\
        R1: a\n\n> - R1: a\n\n```\n- R1: a\n```\n\n<!--\n- R1: a\n-->";
    assert_eq!(labels(body), "");
    let plan = workspace(&[item("WORK-001", "", THREE)]);
    assert_eq!(plan.entity_graph().requirements().count(), 0);
}

#[test]
fn a_type_like_a_spec_has_them_but_its_ids_are_no_labels() {
    let settings = ("plan.toml".to_owned(), "[types.req]\nlike = 'spec'\n".to_owned());
    let text = "{% req id=\"REQ-001\" %}\n# A\n- REQ-002: a\n- R1: a\n{% /req %}\n";
    let plan = workspace(&[settings, ("plan/a.md".to_owned(), text.to_owned())]);
    let ids: Vec<_> = plan.entity_graph().requirements().map(|(_, one)| &one.id).collect();
    assert_eq!(ids, ["REQ-001#R1"]);
}

#[test]
fn its_text_is_the_item_with_what_is_nested_or_the_section() {
    let first = "- **R1:** Opens\n  offline\n  - R1.1: at once,\nor soon\n\n  Even in a tunnel.";
    let second = "### R2: Syncs\n\nLater.\n\n#### Details\n\nSome.";
    let body = format!("{first}\n- Other\n\n{second}\n\n### Other");
    let mut plan = workspace(&[item("SPEC-001", "", &body)]);
    let shown = show(&mut plan, "SPEC-001#R1");
    assert_eq!([&shown["title"], &shown["body"]], ["Opens offline", first]);
    assert_eq!(shown["startLine"], 5);
    assert_eq!(show(&mut plan, "SPEC-001#R1.1")["parent"], "SPEC-001#R1");
    assert_eq!(show(&mut plan, "SPEC-001#R2")["body"], second);
}

#[test]
fn a_label_used_twice_is_a_warning_and_a_mention_gives_way() {
    let body = "- FR-1 is the hard one\n- **FR-1:** Real\n- R2: a\n- R2: b";
    let mut plan = workspace(&[item("SPEC-001", "", body)]);
    assert_eq!(show(&mut plan, "SPEC-001#FR-1")["title"], "Real");
    let found = json!(issues(&mut plan, "repeated-requirement"));
    assert_eq!([column(&found, "line"), column(&found, "severity")], ["8", "warning"]);
}

#[test]
fn a_missing_one_is_a_warning_in_a_file_and_refused_in_an_edit() {
    let files =
        [item("WORK-001", "covers='SPEC-001#R33'", ""), plan_file("p", "covers: login", "")];
    let mut plan = workspace(&[&[item("SPEC-001", "", THREE)], &files[..]].concat());
    assert_eq!(column(&json!(issues(&mut plan, "broken-ref")), "severity"), "warning warning");

    for (wrong, hint) in [
        ("SPEC-001#R22", "SPEC-001#R2"),
        ("SPEC-01#R2", "SPEC-001#R2"),
        ("SPEC-001", "**R1:**"),
        ("R2", "**R1:**"),
    ] {
        let input = json!({ "id": "WORK-001", "covers": wrong });
        let error = try_call(&mut plan, "update", input).unwrap_err();
        assert_eq!(error.code, ErrorCode::BrokenReference, "{wrong}");
        assert!(error.hint.as_ref().unwrap().contains(hint), "{wrong}: {error:?}");
    }
}

#[test]
fn a_bare_label_is_completed_from_the_source_unless_several_have_it() {
    let mut plan = with_work("source='SPEC-001'");
    call(&mut plan, "update", json!({ "id": "WORK-001", "covers": "R1,R3" }));
    assert!(text_of(&plan, "WORK-001").contains("covers='SPEC-001#R1, SPEC-001#R3'"));

    call(&mut plan, "create", json!({ "type": "spec", "title": "B", "body": "- R1: a" }));
    let both = |label| json!({ "id": "WORK-001", "source": "SPEC-001,SPEC-002", "covers": label });
    let error = try_call(&mut plan, "update", both("R1")).unwrap_err();
    assert_eq!(error.code, ErrorCode::AmbiguousId);
    call(&mut plan, "update", both("R2"));
    assert_eq!(show(&mut plan, "WORK-001")["attributes"]["covers"], "SPEC-001#R2");
}

#[test]
fn a_key_stands_for_a_new_spec() {
    let mut plan = with_work("");
    let steps = json!([
        { "op": "create", "type": "spec", "key": "s", "title": "B", "body": THREE },
        { "op": "create", "type": "bug", "title": "C", "source": "@s", "covers": "@s#R1, R2" },
        { "op": "create", "type": "plan", "title": "D", "covers": "@s#R2" },
        { "op": "update", "id": "WORK-001", "covers": "@s#R3" },
    ]);
    call(&mut plan, "batch", json!({ "steps": steps }));
    assert_eq!(show(&mut plan, "BUG-001")["attributes"]["covers"], "SPEC-002#R1, SPEC-002#R2");
    assert_eq!(column(&show(&mut plan, "d")["links"], "id"), "SPEC-002#R2");
    assert_eq!(column(&show(&mut plan, "WORK-001")["links"], "id"), "SPEC-002#R3");
}

#[test]
fn context_brings_it_and_a_page_links_to_it() {
    let mut plan = with_work("covers='SPEC-001#R2'");
    let context = call(&mut plan, "context", json!({ "id": "WORK-001" }));
    assert_eq!(column(&context["related"], "body"), "- **R2:** Keeps images");
    let html = |plan: &mut Workspace, id| {
        call(plan, "render", json!({ "id": id, "href": "/{id}" }))["html"].to_string()
    };
    assert!(html(&mut plan, "WORK-001").contains("/SPEC-001%23R2"));

    let spec = item("SPEC-001", "", "- R1: As {% ref \"WORK-001\" /%} has it");
    let mut plan = workspace(&[spec, item("WORK-001", "", "")]);
    assert!(html(&mut plan, "SPEC-001#R1").contains("/WORK-001"));
}

#[test]
fn renumber_takes_the_references_to_requirements_along() {
    let work = item("WORK-001", "covers='SPEC-001#R1, SPEC-001#R2'", "{% ref 'SPEC-001#R3' /%}");
    let files = [item("SPEC-001", "", THREE), work, plan_file("p", "covers: SPEC-001#R3", "")];
    let mut plan = workspace(&files);
    let output = call(&mut plan, "renumber", json!({ "old": "SPEC-001", "new": "SPEC-007" }));
    assert_eq!(output["mentions"].as_array().unwrap().len(), 1, "only the title: {output}");
    let links = column(&show(&mut plan, "WORK-001")["links"], "id");
    assert_eq!(links, "SPEC-007#R1 SPEC-007#R2 SPEC-007#R3");
    assert_eq!(column(&show(&mut plan, "p")["links"], "id"), "SPEC-007#R3");
    let error = try_call(&mut plan, "renumber", json!({ "old": "SPEC-007#R1" })).unwrap_err();
    assert!(error.message.contains("is a requirement"), "{error}");
}

#[test]
fn two_branches_that_each_cover_one_more_merge() {
    let text = |list: &str| item("WORK-001", &format!("covers=\"SPEC-001#R1{list}\""), "").1;
    let input =
        json!({ "base": text(""), "ours": text(", SPEC-001#R2"), "theirs": text(", SPEC-001#R3") });
    let merged = call(&mut workspace(&[]), "merge", input);
    assert_eq!(merged["text"], text(", SPEC-001#R2, SPEC-001#R3"));
}
