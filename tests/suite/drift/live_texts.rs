//! Which texts people still go by, so that `path-moved` and `path-gone` read them.

use super::*;

#[test]
fn a_plan_or_a_design_counts_until_the_code_has_gone_on_without_it() {
    let text = "# Rows\n\nStatus: active\n\nChange `src/export.rs` and `src/dates.rs`.\n";
    for path in ["docs/plans/rows.md", "specs/001-rows/plan.md"] {
        let project = project(&[
            (".specify/memory/constitution.md", "# Rules\n".into()),
            ("specs/001-rows/spec.md", "# Rows\n".into()),
            (path, text.into()),
            ("src/dates.rs", code("dates")),
        ]);
        commit(&project, "src/dates.rs", "= 1;", "= 0;");
        commit(&project, "src/dates.rs", "= 2;", "= 0;");
        git(&project, &["rm src/export.rs"]);
        commit(&project, "src/dates.rs", "= 3;", "= 0;");
        assert_eq!(findings(&project, &[])[0]["path"], path);
        commit(&project, "src/dates.rs", "= 4;", "= 0;");
        assert_eq!(found(&project, &[]), NOTHING);
        commit(&project, path, "Change", "Now change");
        assert_eq!(findings(&project, &[])[0]["path"], path);
    }
}

#[test]
fn each_live_text_is_told_of_a_deleted_file_unless_it_leads_up_to_a_decision() {
    let says = "The rows come from `src/export.rs`.";
    let record = format!(
        "# 1. Use CSV\n\n## Status\n\nAccepted\n\n## Options\n\n{says}\n\n## Decision\n\n{says}\n"
    );
    let files = [
        item("status=\"ready\"", says),
        spec(says),
        ("docs/plans/export.md", format!("# Export\n\n## Steps\n\n1. [ ] {says}\n")),
        ("claudedocs/agent-outputs/rows.md", format!("# Rows\n\n{says}\n")),
        ("docs/adr/0001-use-csv.md", record),
    ];
    let project = project(&files);
    project.write("plan.toml", "[[sources]]\nformat = \"adr\"\ndir = \"docs/adr\"\n");
    git(&project, &["rm src/export.rs", "commit --message Delete"]);
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    assert_eq!(finding["also"].as_array().unwrap().len(), files.len() - 1, "{finding:#}");
}

#[test]
fn a_plan_that_nobody_has_edited_for_fifty_commits_is_history() {
    let project = project(&[("docs/plans/rows.md", "# Rows\n\nChange `src/export.rs`.\n".into())]);
    git(&project, &["rm src/export.rs", "commit --message Delete"]);
    git(&project, &["commit --allow-empty --message Other"; 45]);
    assert_eq!(found(&project, &[]), ["path-gone rows src/export.rs"]);
    git(&project, &["commit --allow-empty --message Other"; 5]);
    // To save it with other line ends is not to edit it.
    reword(&project, "docs/plans/rows.md", "\n", "\r\n");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn an_old_decision_is_told_of_a_deleted_file_only_where_it_links_to_it() {
    let text = "# 1. Use CSV\n\n## Status\n\nAccepted\n\n## Decision\n\n\
                It is in `src/export.rs`.\n\nSee [the code](../../src/export.rs).\n";
    let project = project(&[("docs/adr/0001-use-csv.md", text.into())]);
    project.write("plan.toml", "[[sources]]\nformat = \"adr\"\ndir = \"docs/adr\"\n");
    git(&project, &["rm src/export.rs", "commit --message Delete"]);
    assert_eq!(findings(&project, &[])[0]["line"], 9);
    git(&project, &["commit --allow-empty --message Other"; 50]);
    assert_eq!(findings(&project, &[])[0]["line"], 11);
}

#[test]
fn a_brief_counts_only_on_the_files_that_were_there_when_it_named_them() {
    let project = project(&[item("status=\"ready\"", "")]);
    let text = "# Rows\n\nSplit `src/export.rs` into `src/dates.rs` and `src/sorter.rs`.\n";
    project.write("claudedocs/agent-outputs/rows.md", text);
    project.write("src/dates.rs", code("dates"));
    project.commit("Research");
    project.write("src/sorter.rs", code("sorter"));
    project.commit("Sort");
    git(&project, &["rm src/dates.rs", "mv src/sorter.rs src/order.rs", "commit --message Tidy"]);
    assert_eq!(found(&project, &[]), NOTHING);

    git(&project, &["mv src/export.rs src/rows.rs"]);
    assert_eq!(found(&project, &["--fix"]), NOTHING);
    project.commit("Move");
    git(&project, &["rm src/rows.rs"]);
    assert_eq!(found(&project, &[]), ["path-gone rows src/rows.rs"]);
}

#[test]
fn a_text_may_give_its_own_former_name_and_the_start_of_a_move() {
    let (_, text) = spec("This grew out of `docs/export.md`.\n\n- `src/export.rs` → `lib/`");
    let project = project(&[item("status=\"ready\"", ""), ("docs/export.md", text.clone())]);
    project.write(SPEC, text);
    git(&project, &["rm docs/export.md src/export.rs"]);
    project.commit("Move");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn a_brief_is_history_after_fifty_commits_unless_it_serves_open_work() {
    let brief = "claudedocs/agent-outputs/rows.md";
    let project = project(&[
        item("status=\"ready\"", "Begin."),
        (brief, "# Rows\n\nSee `src/export.rs:5` and `src/dates.rs`.\n".into()),
        ("src/dates.rs", code("dates")),
    ]);
    git(&project, &["rm src/dates.rs"]);
    commit(&project, CODE, "= 5;", "= 50;");
    assert_eq!(found(&project, &[]).len(), 2);
    git(&project, &["commit --allow-empty --message Other"; 50]);
    commit(&project, brief, "See", "Read");
    assert_eq!(found(&project, &[]), NOTHING);
    commit(&project, ITEM, "Begin.", &format!("Read [the brief](../../{brief})."));
    assert_eq!(found(&project, &[]).len(), 2);
    commit(&project, ITEM, "ready", "done");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn a_text_that_is_first_committed_with_a_deletion_is_not_told_of_it() {
    let project = project(&[spec("Rows are exported.")]);
    let (path, text) = item("status=\"ready\"", "The rows come from `src/export.rs`.");
    project.write(path, text);
    git(&project, &["rm src/export.rs"]);
    assert_eq!(found(&project, &[]), ["path-gone WORK-001 src/export.rs"]);
    project.commit("Delete");
    assert_eq!(found(&project, &[]), NOTHING);
}
