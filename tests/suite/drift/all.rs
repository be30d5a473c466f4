//! What is reported as a matter of course, and what only with `--all`.

use super::*;

const BRIEF: &str = "claudedocs/agent-outputs/rows.md";
const SAYS: &str = "The rows come from `src/export.rs`.";

/// The file of each place that is reported.
fn files(project: &Sandbox, args: &[&str]) -> Vec<String> {
    let report = project.json(&[&["drift"], args].concat());
    let mut places = Vec::new();
    for finding in report["findings"].as_array().unwrap() {
        places.push(finding);
        places.extend(finding["also"].as_array().into_iter().flatten());
    }
    places.iter().map(|place| place["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_path_is_reported_where_people_keep_the_text_true() {
    let decision = "docs/adr/0001-use-csv.md";
    let task = "backlog/tasks/task-1 - A.md";
    let capability = "openspec/specs/export/spec.md";
    let draft = "plan/specs/SPEC-002-dates.md";
    let texts = [
        item("status=\"ready\"", SAYS),
        spec(SAYS),
        (task, format!("---\nid: task-1\ntitle: A\nstatus: To Do\n---\n\n{SAYS}\n")),
        (capability, format!("## Purpose\n\n{SAYS}\n\n## Requirements\n")),
        (decision, format!("# 1. Use CSV\n\n## Status\n\nAccepted\n\n## Decision\n\n{SAYS}\n")),
        (draft, spec(SAYS).1.replace("001", "002").replace("accepted", "draft")),
        (BRIEF, format!("# Rows\n\n{SAYS}\n")),
        ("docs/plans/export.md", format!("# Export\n\n## Steps\n\n1. [ ] {SAYS}\n")),
        ("openspec/specs/export/design.md", format!("# Design\n\n{SAYS}\n")),
        ("openspec/changes/sort/proposal.md", format!("## Why\n\n{SAYS}\n")),
        ("openspec/changes/sort/tasks.md", format!("## 1. Rows\n\n- [ ] 1.1 {SAYS}\n")),
        ("openspec/changes/idea/proposal.md", format!("## Why\n\n{SAYS}\n")),
        (".kiro/specs/dates/tasks.md", format!("# Tasks\n\n- [ ] 1. {SAYS}\n")),
        ("specs/001-rows/tasks.md", format!("# Tasks\n\n- [ ] T001 {SAYS}\n")),
    ];
    let project = project(&texts);
    let sources = [
        ("backlog", "backlog"),
        ("openspec", "openspec"),
        ("spec-kit", "specs"),
        ("kiro", ".kiro/specs"),
        ("adr", "docs/adr"),
    ];
    let source = |(format, dir)| format!("[[sources]]\nformat = \"{format}\"\ndir = \"{dir}\"\n");
    project.write("plan.toml", sources.map(source).concat());

    git(&project, &["mv src lib"]);
    assert_eq!(files(&project, &[]), [task, capability, SPEC, ITEM]);
    assert_eq!(files(&project, &["--all"]).len(), texts.len());
    git(&project, &["rm --force lib/export.rs"]);
    assert_eq!(files(&project, &[]), NOTHING);
    assert_eq!(files(&project, &["--all"]).len(), texts.len());
}

#[test]
fn the_less_sure_signs_are_neither_reported_nor_counted_unless_asked_for() {
    let project = project(&[
        spec("A file has at most 100 rows."),
        item(
            "status=\"done\" source=\"SPEC-001\"",
            "## Acceptance Criteria\n\n- [x] Create `src/sorter.rs`",
        ),
        (BRIEF, "# Rows\n\nSee `src/export.rs:5`.\n".into()),
        ("src/dates.rs", "// For WORK-099.\n".into()),
    ]);
    commit(&project, SPEC, "100", "500");
    commit(&project, CODE, "= 5;", "= 50;");
    let text = project.run(&["drift", "--strict"]).exits(0).stdout;
    assert_eq!(text, "No drift\nLess sure signs were not looked for; --all adds them\n");

    let report = project.run(&["drift", "--all", "--strict", "--format", "json"]).exits(1).json();
    assert_eq!(
        plan_tests::column(&report["findings"], "kind"),
        ["source-changed", "citation-changed", "never-made", "unknown-id"]
    );
}

#[test]
fn a_changed_requirement_is_reported_where_covers_asks_for_that() {
    let feature = "specs/001-rows/spec.md";
    let project = project(&[
        spec("- **R1:** A file has at most 100 rows."),
        item("status=\"done\" covers=\"SPEC-001#R1\"", ""),
        ("plan.toml", "[[sources]]\nformat = 'spec-kit'\ndir = 'specs'\n".into()),
        (feature, "# Rows\n\n- **FR-001**: A file MUST have at most 100 rows.\n".into()),
        ("specs/001-rows/tasks.md", "# Tasks\n\n- [x] T001 Count the rows (FR-001)\n".into()),
    ]);
    commit(&project, SPEC, "100", "500");
    commit(&project, feature, "100", "500");
    assert_eq!(files(&project, &[]), [SPEC]);
    assert_eq!(files(&project, &["--all"]), [SPEC, feature]);
}

#[test]
fn fix_and_accept_act_only_on_what_is_reported() {
    let brief = format!("# Rows\n\n{SAYS}\n");
    let project = project(&[item("status=\"ready\"", SAYS), (BRIEF, brief.clone())]);
    git(&project, &["mv src lib"]);
    assert_eq!(files(&project, &["--fix"]), NOTHING);
    assert!(project.read(ITEM).contains("lib/export.rs"));
    assert_eq!(project.read(BRIEF), brief);

    assert!(project.run(&["drift", "--accept", "rows"]).exits(2).stderr.contains("all"));
    assert_eq!(files(&project, &["--all"]), [BRIEF]);
    project.json(&["drift", "--all", "--accept", "rows"]);
    assert_eq!(files(&project, &["--all"]), NOTHING);
}

#[test]
fn the_code_is_searched_only_with_all() {
    let project = project(&[item("status=\"ready\"", SAYS)]);
    // With this setting `git grep` fails, and no other command does.
    git(&project, &["config grep.threads -1"]);
    assert_eq!(project.json(&["drift"])["notChecked"], serde_json::json!([]));
    assert_eq!(project.json(&["drift", "--all"])["notChecked"][0]["kinds"][0], "unknown-id");
}
