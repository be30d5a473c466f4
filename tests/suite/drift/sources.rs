//! `source-changed`.

use plan_tests::{Sandbox, work};
use serde_json::json;

use super::*;

const REQUIREMENTS: &str = "- **R1:** A file has at most 100 rows.\n- **R2:** Dates are in UTC.";
const CHANGED: [&str; 1] = ["source-changed SPEC-001 SPEC-001#R1"];

fn covering(status: &str) -> Sandbox {
    let attributes = format!("status=\"{status}\" source=\"SPEC-001\" covers=\"SPEC-001#R1\"");
    project(&[spec(REQUIREMENTS), item(&attributes, "")])
}

#[test]
fn a_changed_requirement_is_shown_once_with_all_its_finished_items() {
    let project = covering("done");
    for (id, status) in [("WORK-002", "done"), ("WORK-003", "ready")] {
        let attributes = format!("status=\"{status}\" covers=\"SPEC-001#R1\"");
        project.write(&format!("plan/work/{id}.md"), work(id, &attributes, ""));
    }
    project.commit("More work");
    commit(&project, SPEC, "in UTC", "local");
    assert_eq!(found(&project, &[]), NOTHING);

    reword(&project, SPEC, "100", "500");
    assert!(findings(&project, &[])[0]["message"].as_str().unwrap().contains("working tree"));
    project.commit("More rows");
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    assert_eq!(finding["items"], json!(["WORK-001", "WORK-002"]));
    assert_eq!((&finding["path"], &finding["line"]), (&json!(SPEC), &json!(5)));
    assert_eq!(finding["commit"], project.git(&["rev-parse", "HEAD"]).trim());
    let (before, after) = ("A file has at most 100 rows.", "A file has at most 500 rows.");
    assert_eq!(
        finding["changes"],
        json!([{ "target": "SPEC-001#R1", "before": before, "after": after }])
    );

    commit(&project, SPEC, "500", "100");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn only_the_last_finish_counts() {
    let project = covering("done");
    commit(&project, SPEC, "100", "500");
    commit(&project, ITEM, "About", "All about");
    assert_eq!(found(&project, &[]), CHANGED);
    commit(&project, ITEM, "done", "ready");
    commit(&project, ITEM, "ready", "done");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn bookkeeping_reflowing_renumbering_and_moving_do_not_count() {
    let prose = format!(
        "**Status:** draft\n\n## 1. Rows\n\nSee WORK-001 and `src/export.rs` for\nall the rows.\n\n\
         - [ ] Rows are sorted\n\n{REQUIREMENTS}"
    );
    let other = work("WORK-002", "status=\"done\" covers=\"SPEC-001#R1\"", "");
    let project = project(&[
        spec(&prose),
        item("status=\"done\" source=\"SPEC-001\"", ""),
        ("plan/work/WORK-002-b.md", other),
    ]);
    for (old, new) in [
        ("\"accepted\"", "\"implemented\""),
        ("draft", "agreed"),
        ("- [ ]", "* [x]"),
        ("for\nall the", "for all\r\n*the*"),
        ("1. Rows", "2. Rows"),
        ("R2", "R3"),
        ("R1", "R2"),
    ] {
        commit(&project, SPEC, old, new);
    }
    commit(&project, "plan/work/WORK-002-b.md", "#R1", "#R2");
    git(&project, &["mv src/export.rs src/rows.rs", "commit --message Move"]);
    commit(&project, SPEC, "src/export.rs", "src/rows.rs");
    project.json(&["renumber", "WORK-001", "WORK-007"]);
    project.json(&["renumber", "SPEC-001", "SPEC-009"]);
    project.commit("Renumber");
    git(&project, &["mv plan/specs plan/ideas", "commit --message Move"]);
    assert_eq!(found(&project, &[]), NOTHING);

    commit(&project, "plan/ideas/SPEC-009-export.md", "100", "500");
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    assert_eq!(finding["items"], json!(["WORK-002", "WORK-007"]));
    assert_eq!(finding["changes"].as_array().unwrap().len(), 1, "{finding}");
}

#[test]
fn what_is_added_to_prose_counts_if_it_asks_for_more() {
    let project =
        project(&[spec("Rows are sorted."), item("status=\"done\" source=\"SPEC-001\"", "")]);
    commit(&project, SPEC, "sorted.", "sorted. That helps.\n\n## Out of scope\n\nIt must not fly.");
    assert_eq!(found(&project, &[]), NOTHING);
    commit(&project, SPEC, "That helps.", "They must be numbered.");
    assert_eq!(found(&project, &[]), ["source-changed SPEC-001 SPEC-001"]);
}

#[test]
fn a_change_to_headings_alone_asks_for_nothing_new() {
    let project = project(&[
        spec("## ADDED Requirements\n\nA file has 100 rows.\n\n## Times\n\nDates are in UTC."),
        item("status=\"done\" source=\"SPEC-001\"", ""),
    ]);
    commit(&project, SPEC, "## Times", "## Dates");
    assert_eq!(found(&project, &[]), NOTHING);

    // A heading that is mended later does not bring back what came with code.
    reword(&project, CODE, "= 1;", "= 500;");
    commit(&project, SPEC, "100", "500");
    commit(&project, SPEC, "## ADDED", "## Purpose\n\nIt must be easy to leave.\n\n##");
    assert_eq!(found(&project, &[]), NOTHING);

    commit(&project, SPEC, "## Dates\n\nDates are in UTC", "## Zones\n\nDates are local");
    assert_eq!(found(&project, &[]), ["source-changed SPEC-001 SPEC-001"]);
}

#[test]
fn a_statement_that_only_gains_a_shall_asks_for_nothing_new() {
    for (old, new, counts) in [
        ("Rows are sorted.", "Rows SHALL be sorted.", false),
        ("Rows end.", "Rows **MUST** end.", false),
        ("It has a name, and tries twice.", "It SHALL have a name, and try twice.", false),
        ("It flushes.\n\nIt does not wait.", "It SHALL flush.\n\nIt SHALL NOT wait.", false),
        ("It waits.", "It SHALL NOT wait.", true),
        ("It may wait.", "It SHALL wait.", true),
        ("It keeps 5 rows.", "It SHALL keep 6 rows.", true),
        ("It SHALL use https.", "It SHALL use http.", true),
    ] {
        let project = project(&[spec(old), item("status=\"done\" source=\"SPEC-001\"", "")]);
        reword(&project, SPEC, old, new);
        assert_eq!(found(&project, &[]).len(), usize::from(counts), "{new}");
    }
}

#[test]
fn a_change_in_the_merge_or_the_squash_that_finished_the_item_does_not_count() {
    for landing in LANDINGS {
        let project = covering("ready");
        git(&project, &["switch --create topic"]);
        commit(&project, ITEM, "ready", "done");
        commit(&project, SPEC, "100", "500");
        git(&project, landing);
        assert_eq!(found(&project, &[]), NOTHING);

        git(&project, &["switch --force-create topic"]);
        commit(&project, SPEC, "500", "900");
        assert_eq!(found(&project, &["--since", "main"]), CHANGED);
        git(&project, landing);
        assert_eq!(found(&project, &[]), CHANGED);
        assert_eq!(found(&project, &["--since", "HEAD"]), NOTHING);
    }
}

#[test]
fn a_change_that_comes_with_code_hides_no_other() {
    let project = project(&[spec(REQUIREMENTS), item("status=\"done\" source=\"SPEC-001\"", "")]);
    reword(&project, CODE, "= 1;", "= 500;");
    commit(&project, SPEC, "100", "500");
    assert_eq!(found(&project, &[]), NOTHING);

    commit(&project, SPEC, "UTC", "local time");
    reword(&project, CODE, "500", "900");
    commit(&project, SPEC, "500", "900");
    assert!(findings(&project, &[])[0]["changes"].to_string().contains("local time"));
}

#[test]
fn a_branch_that_catches_up_with_main_sees_its_drift_and_has_not_caused_it() {
    let project = covering("ready");
    git(&project, &["switch --create topic"]);
    commit(&project, CODE, "= 1;", "= 2;");
    git(&project, &["switch main"]);
    commit(&project, ITEM, "ready", "done");
    commit(&project, SPEC, "100", "500");
    git(&project, &["switch topic", "merge --no-edit main"]);
    assert_eq!(found(&project, &[]), CHANGED);
    assert_eq!(found(&project, &["--since", "main"]), NOTHING);
}

#[test]
fn a_task_in_a_list_is_held_to_what_it_cites_and_not_to_its_number() {
    let requirements = ".kiro/specs/export/requirements.md";
    let text = "# Requirements\n\n### Requirement 1\n\n#### Acceptance Criteria\n\n\
                1. THE file SHALL have 100 rows\n2. THE dates SHALL be in UTC\n";
    let tasks = "# Tasks\n\n- [x] 1. Write dates\n  - _Requirements: 1.2_\n";
    let project =
        project(&[(requirements, text.into()), (".kiro/specs/export/tasks.md", tasks.into())]);
    commit(&project, requirements, "2. THE", "2. THE name SHALL end in csv\n3. THE");
    commit(&project, ".kiro/specs/export/tasks.md", "1.2", "1.3");
    assert_eq!(found(&project, &[]), NOTHING);
    reword(&project, CODE, "= 1;", "= 2;");
    commit(&project, requirements, "THE dates", "ALL dates");
    assert_eq!(found(&project, &[]), NOTHING);
    commit(&project, requirements, "UTC", "CET");
    assert_eq!(found(&project, &[]), ["source-changed export export/R1.3"]);
}

#[test]
fn an_archived_change_answers_for_its_requirement_until_a_later_one_does() {
    let spec = "openspec/specs/export/spec.md";
    let requirement = |rows: u32| {
        format!(
            "### Requirement: Rows\nA file SHALL have {rows} rows.\n\n#### Scenario: Full\n- **THEN** it ends\n"
        )
    };
    let project = project(&[("openspec/config.yaml", "schema: spec-driven\n".into())]);
    for (name, verb, rows) in [("first", "ADDED", 100), ("second", "MODIFIED", 500)] {
        let folder = format!("openspec/changes/{name}");
        project.write(&format!("{folder}/proposal.md"), format!("## Why\n\nFor {name}.\n"));
        let delta = format!("## {verb} Requirements\n\n{}", requirement(rows));
        project.write(&format!("{folder}/specs/export/spec.md"), delta);
        project.commit("Propose");
        project.write("openspec/changes/archive/.gitkeep", "");
        project.git(&["mv", &folder, &format!("openspec/changes/archive/2026-03-01-{name}")]);
        project.write(
            spec,
            format!("## Purpose\n\nExports.\n\n## Requirements\n\n{}", requirement(rows)),
        );
        project.commit("Archive");
        assert_eq!(found(&project, &[]), NOTHING);
    }
    commit(&project, spec, "500", "900");
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    assert_eq!(finding["items"], json!(["first", "second"]));
    assert_eq!(finding["changes"][0]["before"], "A file SHALL have 500 rows.");
}

#[test]
fn a_covered_requirement_counts_even_if_it_changed_with_code() {
    let project = covering("done");
    reword(&project, CODE, "= 1;", "= 2;");
    commit(&project, SPEC, "100", "500");
    assert_eq!(found(&project, &[]), CHANGED);
    assert_eq!(found(&project, &["--since", "HEAD~"]), CHANGED);
}

#[test]
fn a_label_that_has_come_to_mean_another_requirement_counts_unless_covers_followed() {
    let project = project(&[
        spec("- **R1:** A file has at most 100 rows."),
        item("status=\"done\" covers=\"SPEC-001#R1\"", ""),
    ]);
    commit(&project, SPEC, "- **R1:**", "- **R1:** Everything is encrypted.\n- **R2:**");
    assert_eq!(found(&project, &[]), ["source-changed SPEC-001 SPEC-001#R1"]);
    commit(&project, ITEM, "#R1", "#R2");
    assert_eq!(found(&project, &[]), NOTHING);
}
