//! OpenSpec's own specs and changes, against what its parsers and its validator report for them.

use std::collections::BTreeSet;

use plan_tests::{Sandbox, column, corpus};
use serde_json::{Value, json};

use super::rows;

fn openspec() -> (Sandbox, Value) {
    let project = Sandbox::copy_of(&corpus("openspec"));
    let expected = serde_json::from_str(&project.read("expected.json")).unwrap();
    (project, expected)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn in_memory(project: &Sandbox) -> impl FnMut(&str, Value) -> Value + use<> {
    let mut plan = plan_core::Workspace::from_files(project.files()).unwrap();
    move |operation, input| {
        serde_json::from_str(&plan.call(operation, &input.to_string()).unwrap()).unwrap()
    }
}

fn status_of(change: &Value) -> &str {
    match change["status"].as_str() {
        _ if change["archived"] == true => "done",
        Some("no-tasks") => "draft",
        Some("complete") => "review",
        _ if change["ticked"] == 0 => "ready",
        _ => "in-progress",
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_spec_has_its_requirements_and_scenarios() {
    let (project, expected) = openspec();
    let mut call = in_memory(&project);
    assert_eq!(rows(&project.json(&["list", "--type", "spec"])["items"]).len(), 36);
    let mut scenarios = 0;
    for spec in rows(&expected["specs"]) {
        let id_of = |one: &Value| format!("{}#{}", text(&spec["id"]), text(&one["name"]));
        let links = call("show", json!({ "id": spec["id"] }))["links"].take();
        let owned = rows(&links).iter().filter(|link| link["kind"] == "requirement");
        assert_eq!(
            Vec::from_iter(owned.map(|link| text(&link["id"]))),
            Vec::from_iter(rows(&spec["requirements"]).iter().map(id_of))
        );
        for wanted in rows(&spec["requirements"]) {
            let body = call("show", json!({ "id": id_of(wanted) }))["body"].take();
            let outside_fences = text(&body).split("```").step_by(2);
            let count: usize = outside_fences.map(|part| part.matches("\n#### ").count()).sum();
            assert_eq!(count, wanted["scenarios"], "{}", id_of(wanted));
            scenarios += count;
        }
    }
    assert_eq!(scenarios, 706);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_change_has_its_tasks_status_and_targets() {
    let (project, expected) = openspec();
    let mut call = in_memory(&project);
    assert_eq!(rows(&project.json(&["list", "--type", "change"])["items"]).len(), 105);
    assert_eq!(rows(&expected["changes"]).len(), 105);
    for wanted in rows(&expected["changes"]) {
        let change = call("show", json!({ "id": wanted["id"] }));
        let path = text(&change["path"]);
        assert!(path.starts_with(text(&wanted["dir"])), "{path}");
        let progress =
            json!({ "done": wanted["ticked"], "total": wanted["tasks"], "unit": "criteria" });
        assert_eq!((&change["progress"], text(&change["status"])), (&progress, status_of(wanted)));

        let mut targets = BTreeSet::new();
        for delta in rows(&wanted["deltas"]).iter().filter(|_| wanted["archived"] == false) {
            let names = rows(&delta["modified"]).iter();
            targets.extend(names.map(|name| format!("{}#{}", text(&delta["spec"]), text(name))));
        }
        let covers = rows(&change["references"]).iter().filter(|one| one["kind"] == "covers");
        let covered = BTreeSet::from_iter(covers.map(|one| text(&one["id"]).to_owned()));
        assert_eq!(covered, targets, "{path}");
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn next_offers_the_changes_that_have_open_tasks() {
    let (project, expected) = openspec();
    let open = rows(&expected["changes"]).iter().filter(|one| one["status"] == "in-progress");
    let wanted = column(&json!(Vec::from_iter(open)), "id");
    assert_eq!(wanted.len(), 5);
    assert_eq!(column(&project.json(&["next", "--count", "99"])["items"], "id"), wanted);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn validate_finds_the_errors_of_the_peer_and_the_targets_that_it_misses() {
    let (project, expected) = openspec();
    let report = project.run(&["validate", "--format", "json"]).exits(1).json();
    let (broken, own): (Vec<_>, Vec<_>) =
        rows(&report["issues"]).iter().partition(|issue| issue["code"] == "BROKEN_REFERENCE");

    let missing = rows(&expected["derived"]["activeTargetsNotInSpecs"]).iter();
    let wanted = missing.map(|one| {
        let target = format!("{}#{}", text(&one["spec"]), text(&one["requirement"]));
        json!([one["change"], target, "error"])
    });
    let found = broken.iter().map(|one| json!([one["source"], one["target"], one["severity"]]));
    assert_eq!((broken.len(), Vec::from_iter(found)), (16, Vec::from_iter(wanted)));

    let mut wanted = Vec::new();
    for change in rows(&expected["changes"]).iter().filter(|change| change["valid"] == false) {
        let errors = rows(&change["issues"]).iter().filter(|issue| issue["level"] == "ERROR");
        wanted.extend(errors.map(|error| {
            let drops = text(&error["message"]).contains("omits scenario");
            let rule = if drops { "openspec-dropped-scenario" } else { "openspec-no-delta" };
            json!([change["id"], rule])
        }));
    }
    assert_eq!(Vec::from_iter(own.iter().map(|one| json!([one["source"], one["type"]]))), wanted);
}
