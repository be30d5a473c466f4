//! `plan import`, and the warning of `validate` that leads to it.

use plan_tests::{Sandbox, column, work};
use serde_json::json;

const PAGE: &str = r#"<!DOCTYPE html><html data-status="todo"><title>Plan: Add a timer</title>
<nav>Top</nav><p>See <a href="oven.png">the oven</a>.
<div class="step-card">Ring<div class="verify-body">It is heard.</div></div>
<ul id="criteria-list"><li><input type="checkbox" checked><label>It rings</label></ul>"#;

fn project() -> Sandbox {
    let item = work("WORK-001", "", "");
    Sandbox::new(&[("plan/WORK-001-a.md", item.as_str()), ("docs/plans/old/timer.html", PAGE)])
}

fn named_pages(project: &Sandbox) -> Vec<String> {
    let report = project.json(&["validate"]);
    let issues = report["issues"].as_array().unwrap().iter();
    column(&issues.filter(|issue| issue["type"] == "html-plan").cloned().collect(), "path")
}

#[test]
fn a_page_is_named_until_it_is_imported_and_is_imported_once() {
    let project = project();
    let before = project.files();
    assert_eq!(named_pages(&project), ["docs/plans/old/timer.html"]);

    let shown = project.json(&["import", "docs/plans/old/timer.html", "--dry-run"]);
    assert_eq!(project.files(), before);
    let imported = project.json(&["import", "docs/plans/old/timer.html"]);
    assert_eq!(shown["markdown"], project.read("docs/plans/old/timer.md"));
    assert_eq!((&imported["id"], &imported["warnings"]), (&json!("timer"), &json!([])));
    assert_eq!(imported["leftOut"], json!([{ "what": "navigation", "text": "Top" }]));
    assert_eq!(project.json(&["show", "timer"])["steps"][0]["verify"], "It is heard.");

    project.json(&["render", "timer", "--out", "docs/plans/another-name.html"]);
    assert_eq!(named_pages(&project), [""; 0]);

    project.write("docs/plans/old/timer.md", "Mine.");
    let again = project.run(&["import", "docs/plans/old/timer.html"]);
    assert!(again.stderr.contains("docs/plans/old/timer.md is already there"), "{}", again.stderr);
    assert_eq!(project.read("docs/plans/old/timer.md"), "Mine.");
}

#[test]
fn a_page_from_elsewhere_goes_to_the_plans_folder_in_any_encoding() {
    let project = Sandbox::empty();
    let wide = PAGE.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("downloads/Timer.htm", [vec![0xFF, 0xFE], wide].concat());
    let imported = project.json(&["import", "downloads/Timer.htm"]);
    assert_eq!(
        (&imported["path"], &imported["stepCount"]),
        (&json!("docs/plans/Timer.md"), &json!(1))
    );
    assert!(imported["warnings"][0].as_str().unwrap().contains("relative links"));
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let project = project();
    project.write("index.html", "<h1>Our ovens</h1>");
    project.write("WORK-001.html", PAGE);
    let before = project.files();
    for (file, cause) in [
        ("index.html", "index.html was not imported: this is no HTML plan"),
        ("WORK-001.html", "the id WORK-001 is taken"),
        ("gone.html", "cannot read gone.html"),
    ] {
        let run = project.run(&["import", file]);
        assert!(run.code != 0 && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert_eq!(project.files(), before);
}

#[test]
fn a_repository_with_only_pages_is_told_of_them() {
    let project = Sandbox::new(&[("docs/plans/timer.html", PAGE)]);
    assert_eq!(named_pages(&project), ["docs/plans/timer.html"]);
}

#[test]
fn a_page_that_is_one_checklist_has_it_for_steps() {
    let project = project();
    project.write("list.html", "<title>Plan: Bake</title><ul><li><input type=checkbox>Knead</ul>");
    assert_eq!(project.json(&["import", "list.html"])["stepCount"], 1);
}
