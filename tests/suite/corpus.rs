//! The whole loop on a real plan of 681 entities, against what refrakt reports for it.

use std::collections::BTreeSet;

use plan_tests::{Sandbox, column, corpus};
use serde_json::{Value, json};

fn refrakt() -> (Sandbox, Value) {
    let project = Sandbox::copy_of(&corpus("refrakt"));
    let expected = serde_json::from_str(&project.read("expected.json")).unwrap();
    (project, expected)
}

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_entity_reads_as_expected() {
    let (project, expected) = refrakt();
    let list = project.json(&["list", "--full"]);
    assert_eq!((rows(&list["items"]).len(), rows(&expected["entities"]).len()), (681, 681));
    for wanted in rows(&expected["entities"]) {
        let mut found =
            rows(&list["items"]).iter().find(|item| item["id"] == wanted["id"]).unwrap().clone();
        let boxes = column(&found["criteria"], "checked");
        found["criteria"] = json!(boxes.len());
        found["checked"] = json!(boxes.iter().filter(|checked| *checked == "true").count());
        for (key, value) in wanted.as_object().unwrap() {
            assert_eq!(&found[key], value, "{key} of {}", wanted["id"]);
        }
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn validate_passes_with_all_of_refrakts_warnings() {
    let (project, expected) = refrakt();
    let warnings = |report: &Value| -> BTreeSet<_> {
        let warnings =
            rows(&report["issues"]).iter().filter(|issue| issue["severity"] == "warning");
        warnings.map(|issue| format!("{} {}", issue["type"], issue["source"])).collect()
    };
    let (ours, theirs) = (warnings(&project.json(&["validate"])), warnings(&expected));
    assert_eq!(theirs.len(), 38);
    assert_eq!(theirs.difference(&ours).count(), 0);
    for known in [
        r#""missing-closing-tag" "WORK-117""#,
        r#""unclosed-fence" "WORK-208""#,
        r#""done-with-open-blocker" "WORK-093""#,
        r#""done-with-open-blocker" "WORK-176""#,
        r#""stale-blocked" "WORK-430""#,
    ] {
        assert!(ours.contains(known), "{known}");
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn next_gives_the_expected_order() {
    let (project, expected) = refrakt();
    assert_eq!(
        json!(column(&project.json(&["next", "--count", "99"])["items"], "id")),
        expected["next"]
    );
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn context_brings_the_spec_and_the_dependencies_whole() {
    let (project, _) = refrakt();
    let related = project.json(&["context", "WORK-169"])["related"].clone();
    assert_eq!(
        column(&related, "id"),
        ["SPEC-043", "WORK-159", "WORK-160", "WORK-161", "WORK-162", "WORK-164"]
    );
    for one in rows(&related) {
        let file = project.read(one["path"].as_str().unwrap());
        assert_eq!(
            one["body"],
            file[file.find("%}").unwrap() + 2..file.rfind("{%").unwrap()].trim()
        );
    }
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn one_update_finishes_an_item_of_thirteen_criteria() {
    let (project, _) = refrakt();
    let item = project.json(&["show", "WORK-094"]);
    let (path, texts) = (item["path"].as_str().unwrap(), column(&item["criteria"], "text"));
    let mut wanted = project.files();
    let finished =
        project.read(path).replace("- [ ]", "- [x]").replacen("\"ready\"", "\"done\"", 1);
    let resolution = "## Resolution\n\nCompleted: 2026-03-02\n\nShipped.\n\n{% /work %}";
    wanted.insert(path.to_owned(), finished.replace("{% /work %}", resolution).into());

    let mut args = vec!["update", "WORK-094", "--status", "done", "--resolve", "Shipped."];
    args.extend(texts.iter().flat_map(|text| ["--check", text]));
    assert_eq!((texts.len(), rows(&project.json(&args)["changes"]).len()), (13, 15));
    assert!(project.files() == wanted);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn bulk_update_and_fix_clear_their_warnings() {
    let (project, _) = refrakt();
    let updated =
        project.json(&["bulk-update", "--where", "no-milestone", "--milestone", "v1.0.0"]);
    assert_eq!(rows(&updated["results"]).len(), 28);
    assert_eq!(project.json(&["status"])["warnings"], json!([]));
    assert_eq!(rows(&project.json(&["validate", "--fix"])["fixed"]).len(), 8);
    let left = column(&project.json(&["validate"])["issues"], "type");
    assert!(!left.iter().any(|rule| rule == "no-milestone" || rule == "missing-closing-tag"));
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn a_mistyped_source_is_found_with_its_place_and_the_likely_id() {
    let (project, _) = refrakt();
    let path = "plan/work/WORK-169-mcp-package-scaffold.md";
    let text = project.read(path).replacen("SPEC-043", "SPEC-403", 1);
    project.write(path, &text);
    let issue = project.run(&["validate", "--format", "json"]).exits(1).json()["issues"][0].clone();
    assert_eq!(
        (&issue["code"], &issue["target"]),
        (&json!("BROKEN_REFERENCE"), &json!("SPEC-403"))
    );
    assert_eq!(
        (&issue["line"], &issue["column"]),
        (&json!(1), &json!(text.find("SPEC-403").unwrap() + 1))
    );
    assert!(issue["hint"].as_str().unwrap().starts_with("did you mean SPEC-043"));
}
