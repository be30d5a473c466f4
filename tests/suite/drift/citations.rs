//! `citation-changed`.

use plan_tests::Sandbox;
use serde_json::json;

use super::*;

const BRIEF: &str = "claudedocs/agent-outputs/rows.md";
const CHANGED: [&str; 1] = ["citation-changed rows src/export.rs:4-6"];

fn citing() -> Sandbox {
    let project = project(&[item("status=\"ready\"", "")]);
    commit(&project, CODE, "= 5;", "= 50;");
    project.write(BRIEF, "# Rows\n\nThe limit is set early (`src/export.rs:4-6`).\n");
    project.commit("Research");
    project
}

#[test]
fn only_what_the_cited_lines_say_counts() {
    let project = citing();
    commit(&project, CODE, "let export_1 =", "use rows;\nlet first =");
    commit(&project, CODE, "let export_5", "// The limit.\n    let export_5");
    assert_eq!(found(&project, &[]), NOTHING);

    commit(&project, CODE, "= 6;", "= 60;");
    let cause = project.git(&["rev-parse", "HEAD"]);
    commit(&project, CODE, "= 19;", "= 0;");
    commit(&project, BRIEF, "early", "first");
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    assert_eq!(finding["commit"], cause.trim());
    assert!(finding["changes"][0]["after"].as_str().unwrap().ends_with("let export_6 = 60;"));
    assert_eq!(finding["line"], json!(3));

    commit(&project, BRIEF, "4-6", "5-8");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn a_change_is_seen_through_a_merge_a_squash_and_a_move() {
    for landing in LANDINGS {
        let project = citing();
        git(&project, &["switch --create topic"]);
        commit(&project, CODE, "= 50;", "= 90;");
        assert_eq!(found(&project, &["--since", "main"]), CHANGED);
        git(&project, landing);
        assert_eq!(found(&project, &[]), CHANGED);
        assert_eq!(found(&project, &["--since", "HEAD"]), NOTHING);

        git(&project, &["mv src/export.rs src/rows.rs", "commit --message Move"]);
        assert_eq!(found(&project, &["--fix"]), CHANGED);
        project.commit("Follow");
        assert_eq!(found(&project, &[]), ["citation-changed rows src/rows.rs:4-6"]);
    }
}

#[test]
fn an_accepted_citation_is_reported_again_when_its_lines_change_again() {
    let project = citing();
    reword(&project, CODE, "= 50;", "= 90;");
    assert_eq!(found(&project, &["--accept", "rows"]), NOTHING);
    commit(&project, CODE, "let export_1 =", "use rows;\nlet first =");
    assert_eq!(found(&project, &[]), NOTHING);
    reword(&project, CODE, "= 90;", "= 99;");
    assert_eq!(found(&project, &[]), CHANGED);
}

#[test]
fn lines_that_were_only_added_to_still_hold() {
    let project = citing();
    commit(&project, CODE, "let export_6", "let more = 0;\nlet export_6");
    assert_eq!(found(&project, &[]), NOTHING);
    commit(&project, CODE, "= 4;", "= 40;");
    assert_eq!(found(&project, &[]), CHANGED);
}

#[test]
fn lines_that_changed_between_the_date_of_a_brief_and_its_commit_are_not_known() {
    let project = project(&[item("status=\"ready\"", "")]);
    commit(&project, CODE, "= 5;", "= 50;");
    let brief = "claudedocs/agent-outputs/2001-01-01-rows.md";
    project.write(brief, "# Rows\n\nSee `src/export.rs:5` and `src/export.rs:9`.\n");
    project.commit("Research");
    commit(&project, CODE, "= 50;", "= 51;");
    assert_eq!(found(&project, &[]), NOTHING);
    commit(&project, CODE, "= 9;", "= 90;");
    assert_eq!(findings(&project, &[])[0]["target"], "src/export.rs:9");
}

#[test]
fn a_further_argument_leaves_a_line_standing_and_another_one_does_not() {
    let project = project(&[item("status=\"ready\"", "")]);
    commit(&project, CODE, "= 5;", "= limit(rows);");
    project.write(BRIEF, "# Rows\n\nSee `src/export.rs:4-6`.\n");
    project.commit("Research");
    commit(&project, CODE, "(rows)", "(rows, log)");
    assert_eq!(found(&project, &[]), NOTHING);
    commit(&project, CODE, "(rows,", "(!rows,");
    assert_eq!(found(&project, &[]), CHANGED);
}

#[test]
fn a_long_stretch_stands_until_half_of_it_has_changed() {
    let project = project(&[(BRIEF, "# Rows\n\nSee `src/export.rs:1-20`.\n".into())]);
    for line in 1..10 {
        reword(&project, CODE, &format!("= {line};"), "= 0;");
    }
    assert_eq!(found(&project, &[]), NOTHING);
    reword(&project, CODE, "= 10;", "= 0;");
    assert_eq!(found(&project, &[]), ["citation-changed rows src/export.rs:1-20"]);
}

#[test]
fn other_quotation_marks_leave_a_line_standing_and_another_value_does_not() {
    let project = citing();
    commit(&project, CODE, "= 9;", "= 'fast';");
    commit(&project, BRIEF, "4-6", "8-10");
    commit(&project, CODE, "'fast'", "\"fast\"");
    assert_eq!(found(&project, &[]), NOTHING);
    commit(&project, CODE, "fast", "slow");
    assert_eq!(found(&project, &[]), ["citation-changed rows src/export.rs:8-10"]);
}

#[test]
fn once_the_code_has_gone_on_only_a_value_or_a_quoted_name_counts() {
    let project = citing();
    commit(&project, BRIEF, "The limit", "`export_4`");
    commit(&project, CODE, "export_6", "sixth");
    assert_eq!(found(&project, &[]), CHANGED);
    for line in 17..20 {
        commit(&project, CODE, &format!("= {line};"), "= 0;");
    }
    assert_eq!(found(&project, &[]), NOTHING);
    for (old, new) in [("= 4;", "= 40;"), ("export_4", "fourth")] {
        reword(&project, CODE, old, new);
        assert_eq!(found(&project, &[]), CHANGED);
        reword(&project, CODE, new, old);
    }
}
