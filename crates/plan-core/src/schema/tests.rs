//! A project's own vocabulary, through the operations.

use serde_json::{Value, json};

use crate::model::ClaimState;
use crate::testing::*;
use crate::{ErrorCode, Workspace};

const TOML: &str = r#"
[types.risk]
like = "work"
prefix = "RISK"
statuses = { mitigated = "achieved" }

[types.work]
statuses = { qa = "active", parked = "upcoming", "Picked Up" = "ready" }
fields = { due = "date", area = ["web", "api"], relates = "ids", points = "number", teams = "list" }

[rules]
no-milestone = "off"
missing-section = "off"
done-without-resolution = "off"
"#;

fn project(files: &[(String, String)]) -> Workspace {
    workspace(&[files, &[("plan.toml".into(), TOML.into())]].concat())
}

fn risk(id: &str, attributes: &str) -> (String, String) {
    (
        format!("plan/{id}-a.md"),
        format!("{{% risk id=\"{id}\" {attributes} %}}\n# A risk\n{{% /risk %}}\n"),
    )
}

fn ids(plan: &mut Workspace, operation: &str, input: Value) -> String {
    column(&call(plan, operation, input)["items"], "id")
}

#[test]
fn an_own_type_is_created_numbered_and_filtered_by_either_name() {
    let mut plan = project(&[item("WORK-007", "", ""), risk("RISK-002", r#"status="ready""#)]);
    let created = call(
        &mut plan,
        "create",
        json!({ "type": "risk", "title": "Data loss", "status": "QA", "attrs": { "area": "API" } }),
    );
    assert_eq!(
        [&created["path"], &created["type"], &created["typeName"], &created["stage"]],
        ["plan/risk/RISK-003-data-loss.md", "work", "risk", "active"]
    );
    assert!(
        text_of(&plan, "RISK-003")
            .starts_with(r#"{% risk id="RISK-003" status="qa" priority="medium" "#)
    );
    assert_eq!(call(&mut plan, "next_id", json!({ "type": "risk" }))["nextId"], "RISK-004");
    assert_eq!(ids(&mut plan, "list", json!({ "type": "risk" })), "RISK-002 RISK-003");
    assert_eq!(ids(&mut plan, "list", json!({ "type": "work" })), "RISK-002 WORK-007 RISK-003");
    assert_eq!(ids(&mut plan, "next", json!({ "type": "risk" })), "RISK-002");
    assert_eq!(
        call(&mut plan, "renumber", json!({ "old": "RISK-002" }))["path"],
        "plan/RISK-004-a.md"
    );
    for operation in ["list", "next", "next_id"] {
        let error = try_call(&mut plan, operation, json!({ "type": "rsik" })).unwrap_err();
        assert_eq!(error.hint.unwrap(), "did you mean `risk`?");
    }
    let error = try_call(&mut plan, "update", json!({ "id": "WORK-007", "status": "mitigated" }))
        .unwrap_err();
    assert_eq!(error.message, "`mitigated` is not a valid status for type work");
}

#[test]
fn a_status_means_its_stage_and_an_invalid_one_means_nothing() {
    let mut plan = project(&[
        risk("RISK-001", r#"status="mitigated""#),
        item("WORK-001", r#"status="picked up""#, &needs(&["RISK-001"])),
        item("WORK-002", r#"status="qa""#, ""),
        item("WORK-003", r#"status="shipped""#, ""),
        item("WORK-004", r#"status="ready""#, &needs(&["WORK-003"])),
        item("WORK-005", r#"status="parked""#, ""),
    ]);
    let status = call(&mut plan, "status", json!({}));
    assert_eq!(
        ["ready", "inProgress", "blocked"].map(|list| column(&status[list], "id")),
        ["WORK-001", "WORK-002", "WORK-004"]
    );
    assert_eq!(status["stages"]["risk"], json!({ "achieved": 1 }));
    assert_eq!(
        column(&call(&mut plan, "validate", json!({}))["issues"], "type"),
        "invalid-status value-spelling"
    );
}

#[test]
fn a_field_is_held_to_its_kind_in_edits_and_in_files() {
    for (name, good, bad, rule) in [
        ("due", "2026-05-01", "2026-02-30", "invalid-field"),
        ("area", "web", "wbe", "invalid-field"),
        ("points", "0.5", "NaN", "invalid-field"),
        ("relates", "RISK-001, WORK-001", "RISK-002", "broken-ref"),
    ] {
        let mut plan = project(&[item("WORK-001", "", ""), risk("RISK-001", "")]);
        let set = |value: &str| json!({ "id": "WORK-001", "attrs": { name: value } });
        assert!(try_call(&mut plan, "update", set(bad)).is_err(), "{name}");
        call(&mut plan, "update", set(good));
        assert_eq!(call(&mut plan, "validate", json!({}))["issues"], json!([]));
        plan.set_file("plan/WORK-001-a.md", text_of(&plan, "WORK-001").replace(good, bad)).unwrap();
        let issues = call(&mut plan, "validate", json!({}))["issues"].clone();
        assert_eq!(
            (column(&issues, "type"), column(&issues, "severity")),
            (rule.into(), "error".into())
        );
    }
}

#[test]
fn ids_in_a_field_are_edges_and_follow_a_renumber() {
    let mut plan = project(&[item("WORK-001", r#"relates="RISK-001""#, ""), risk("RISK-001", "")]);
    call(&mut plan, "renumber", json!({ "old": "RISK-001", "new": "RISK-009" }));
    let references = call(&mut plan, "show", json!({ "id": "WORK-001" }))["references"].clone();
    let place = json!({ "id": "RISK-009", "kind": "related", "broken": false, "path": "plan/WORK-001-a.md", "line": 1, "column": 32 });
    assert_eq!(references, json!([place]));
}

#[test]
fn an_own_type_merges_by_field_and_its_lists_by_entry() {
    let [base, ours, theirs, both] =
        [("ready", "a"), ("qa", "a, b"), ("ready", "a, c"), ("qa", "a, b, c")].map(
            |(status, teams)| risk("RISK-001", &format!(r#"status="{status}" teams="{teams}""#)).1,
        );
    let merged =
        call(&mut project(&[]), "merge", json!({ "base": base, "ours": ours, "theirs": theirs }));
    assert_eq!(merged, json!({ "text": both, "conflicts": 0 }));
}

#[test]
fn a_tag_of_an_undeclared_type_is_named_until_it_is_declared() {
    let mut plan = workspace(&[risk("RISK-001", "")]);
    let report = call(&mut plan, "validate", json!({}));
    assert_eq!(
        (column(&report["issues"], "type"), &report["exitCode"]),
        ("unknown-type".into(), &json!(0))
    );
    assert_eq!(column(&report["unreadable"], "path"), "plan/RISK-001-a.md");
    plan.set_file("plan.toml", TOML).unwrap();
    assert_eq!(ids(&mut plan, "list", json!({})), "RISK-001");
}

#[test]
fn a_bad_declaration_names_its_line() {
    for (toml, message) in [
        ("[types.work]\nstatuses = { qa = 'busy' }", "2:19: `busy` is not a stage"),
        ("[types.work]\nstatuses = ['qa']", "2:12: invalid type: sequence, expected a map"),
        ("[types.work]\nstatuses = { 'a,b' = 'ready' }", "2:14: `a,b` cannot be a status"),
        ("[types.work]\nfields = { due = 'day' }", "2:18: 'day' is not a kind of field"),
        ("[types.work]\nfields = { area = [] }", "2:19: a choice is a list"),
        (
            "[types.work]\nfields = { Status = 'text' }",
            "2:12: the type work has the field `Status` already",
        ),
        ("[types.work]\nfields = { 'a b' = 'text' }", "2:12: `a b` cannot be the name of a field"),
        ("[types.work]\nfeilds = {}", "2:1: unknown field `feilds`"),
        ("[types.work]\nprefix = 'W'", "2:10: work is built in"),
        ("[types.research]", "1:8: the type research cannot be added to"),
        ("[types.risk]\nprefix = 'R'", "1:8: the type risk is not built in, and has no `like`"),
        ("[types.risk]\nlike = 'plan'", "2:8: a type cannot be like `plan`"),
        (
            "[types.risk]\nlike = 'work'\nprefix = 'bug'",
            "3:10: the type bug has the prefix bug already",
        ),
        ("[types.risk]\nlike = 'work'\nprefix = 'R-'", "3:10: `R-` cannot be a prefix"),
        (
            "[types.release]\nlike = 'milestone'\nprefix = 'R'",
            "3:10: a type like milestone has names",
        ),
        ("[types.ref]\nlike = 'work'", "1:8: `ref` cannot be the name of a type"),
        ("[[sources]]\nformat = 'jira'\ndir = 'a'", "2:10: there is no format `jira`"),
        ("[[sources]]\nformat = 'plans'", "1:1: missing field `dir`"),
    ] {
        let error = Workspace::from_files([("plan.toml", toml)]).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidConfig);
        assert!(error.message.starts_with(&format!("plan.toml:{message}")), "{toml}: {error}");
    }
}

#[test]
fn an_own_active_status_can_be_given_back_but_does_not_lapse() {
    let mut plan = project(&[item("WORK-001", r#"status="qa""#, "")]);
    let mut offered = |state| {
        plan.env_mut().claims.insert("WORK-001".into(), state);
        ids(&mut plan, "next", json!({}))
    };
    assert_eq!(offered(ClaimState::Released), "WORK-001");
    assert_eq!(offered(ClaimState::Expired(Default::default())), "");
}

#[test]
fn facets_know_a_type_in_files_that_were_parsed_under_equal_settings() {
    let [first, second] = [(); 2].map(|()| project(&[risk("RISK-001", "")]));
    let mut mixed = Workspace::new(first.config().clone(), second.documents().cloned());
    assert_eq!(
        column(&call(&mut mixed, "list", json!({ "facets": true }))["facets"]["types"], "typeName"),
        "risk"
    );
}

#[test]
fn a_number_and_a_list_may_be_given_as_json_has_them() {
    let mut plan = project(&[item("WORK-001", "", "")]);
    call(
        &mut plan,
        "update",
        json!({ "id": "WORK-001", "attrs": { "points": 3, "teams": ["a", "b"] } }),
    );
    assert!(text_of(&plan, "WORK-001").contains(r#"points="3" teams="a, b""#));
}
