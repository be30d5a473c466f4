//! `supersede` and `delete` on disk: flags, ids, claims, folders and history.

use plan_tests::{Sandbox, Tree, column, work};
use serde_json::json;

const WAITS: &str = "## Blocked by\n\n- {% ref \"WORK-001\" /%}";

fn project() -> Sandbox {
    let ready = "status=\"ready\"";
    Sandbox::new(&[
        ("plan/WORK-001-a.md", work("WORK-001", ready, "")),
        ("plan/WORK-002-b.md", work("WORK-002", ready, WAITS)),
        ("plan/WORK-003-c.md", work("WORK-003", ready, "")),
        ("plan/WORK-004-d.md", work("WORK-004", ready, "")),
        ("docs/plans/bells.md", "# Plan: Bells\n".to_owned()),
    ])
}

#[test]
fn successors_are_given_as_values_with_commas_or_again() {
    let project = project();
    let before = project.files();
    for by in [
        &["--by", "WORK-003", "WORK-004"][..],
        &["--by", "WORK-003,WORK-004"],
        &["--by", "WORK-003", "--by", "WORK-004"],
    ] {
        let output = project.json(&[&["supersede", "WORK-001", "--dry-run"], by].concat());
        assert_eq!(output["by"], json!(["WORK-003", "WORK-004"]));
    }
    project.run(&["supersede", "WORK-001"]).exits(2);
    assert_eq!(project.files(), before);
}

#[test]
fn a_deleted_id_stays_used_with_or_without_git() {
    let (plain, in_git) = (project(), project());
    for tree in [Tree::of(&plain), Tree::init(&in_git)] {
        let refused = tree.run(&["delete", "WORK-001"]).exits(1);
        assert!(refused.stderr.contains("plan/WORK-002-b.md:"), "{}", refused.stderr);
        for id in ["WORK-004", "bells"] {
            tree.json(&["delete", id]);
        }
        assert_eq!(tree.json(&["next-id", "work"])["nextId"], "WORK-005");
        tree.run(&["create", "plan", "--title", "Bells"]).exits(3);
    }
}

#[test]
fn deleting_ends_a_claim_with_a_warning_and_leaves_a_history() {
    let project = project();
    let main = Tree::init(&project);
    let other = main.worktree("other");
    other.json(&["claim", "WORK-003", "--as", "ada"]);
    assert!(main.json(&["delete", "WORK-003"])["warnings"].to_string().contains("ada"));
    assert!(!other.json(&["status"]).to_string().contains("expires"));
    main.commit();
    assert_eq!(
        column(&main.json(&["history", "WORK-003"])["events"], "kind"),
        ["deleted", "created"]
    );
}

#[test]
fn a_claim_does_not_pass_to_a_task_that_the_same_batch_adds() {
    let project = Sandbox::new(&[(".kiro/specs/a/tasks.md", "- [ ] 1. Cast\n- [ ] 2. Hang\n")]);
    project.json(&["claim", "a/2", "--as", "ada"]);
    let steps = json!({ "steps": [
        { "op": "delete", "id": "a/2" },
        { "op": "create", "type": "work", "title": "Tune", "parent": "a" },
    ] });
    project.write("steps.json", steps.to_string());
    project.json(&["batch", "--from", "steps.json"]);
    project.run(&["claim", "a/3", "--as", "bo"]).exits(0);
}

#[test]
fn a_folder_goes_unless_it_holds_files_that_are_not_read() {
    let project = Sandbox::new(&[
        ("openspec/config.yaml", "schema: spec-driven\n"),
        ("openspec/changes/a/tasks.md", "- [ ] 1.1 Cast\n"),
        ("openspec/changes/a/.openspec.yaml", "schema: spec-driven\n"),
        ("openspec/changes/a/specs/bells/spec.md", "## ADDED Requirements\n"),
        ("openspec/changes/b/tasks.md", "- [ ] 1.1 Hang\n"),
        ("openspec/changes/b/art/bell.svg", "<svg/>"),
    ]);
    assert_eq!(project.json(&["delete", "a"])["warnings"], json!([]));
    assert!(!project.root().join("openspec/changes/a").exists());
    assert!(project.json(&["delete", "b"])["warnings"].to_string().contains("art/bell.svg"));
    assert_eq!(project.read("openspec/changes/b/art/bell.svg"), "<svg/>");
}

#[cfg(unix)]
#[test]
fn nothing_is_deleted_through_a_link() {
    let project = project();
    project.write("notes/e.md", work("WORK-005", "", ""));
    std::os::unix::fs::symlink("../notes/e.md", project.root().join("plan/WORK-005-e.md")).unwrap();
    assert!(project.run(&["delete", "WORK-005"]).exits(1).stderr.contains("symbolic link"));
    assert!(project.root().join("notes/e.md").exists());
}
