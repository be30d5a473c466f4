//! What only a real folder shows: hidden files, claims and history.

use plan_tests::{Sandbox, Tree, column};
use serde_json::json;

use super::{TASKS_PATH, project};

fn offered(tree: &Tree) -> Vec<String> {
    column(&tree.run(&["next", "--count", "9", "--format", "json"]).json()["items"], "id")
}

#[test]
fn a_changes_hidden_metadata_is_read_from_the_disk_and_from_git() {
    let project = Sandbox::new(&[
        ("openspec/changes/tidy/.openspec.yaml", "schema: spec-driven\nskip_specs: true\n"),
        ("openspec/changes/tidy/.scratch.md", "<<<<<<< a\n=======\n>>>>>>> b\n"),
        ("openspec/changes/.old/.openspec.yaml", "schema: spec-driven\n"),
    ]);
    Tree::init(&project);
    for args in [&["validate"][..], &["validate", "--staged"]] {
        let report = project.json(args);
        assert_eq!((&report["scanned"], &report["issues"]), (&json!(1), &json!([])));
    }
}

#[test]
fn a_claim_holds_a_change_and_writes_nothing() {
    for (tasks, status) in [("- [ ] a\n- [ ] b\n", "ready"), ("- [x] a\n- [ ] b\n", "in-progress")]
    {
        let project = project(tasks);
        project.write("openspec/changes/archive/2026-01-05-share/tasks.md", "- [x] earlier\n");
        let main = Tree::init(&project);
        let other = main.worktree("other");

        assert_eq!(other.json(&["claim", "--as", "one"])["context"]["entity"]["id"], "share");
        other.write("code.txt", "begun");
        other.commit();
        assert_eq!(offered(&main), [""; 0]);
        assert!(main.run(&["claim", "share", "--as", "two"]).stderr.contains("claimed by one"));
        assert_eq!(other.json(&["release", "share"])["status"], status);
        assert_eq!(offered(&main), ["share"]);
        assert_eq!(other.read(TASKS_PATH), tasks);
    }
}

#[test]
fn a_change_that_is_finished_on_a_branch_is_not_offered_even_once_it_is_archived_there() {
    let project = project("- [ ] 1.1 a\n- [ ] 1.2 b\n");
    let main = Tree::init(&project);
    let other = main.worktree("other");
    other.json(&["claim", "share", "--as", "one"]);
    other.json(&["update", "share", "--check", "1.1"]);
    assert_eq!(column(&main.json(&["status"])["claims"], "holder"), ["one"]);

    other.json(&["update", "share", "--check", "1.2"]);
    other.commit();
    assert_eq!(column(&main.json(&["status"])["finished"], "status"), ["review"]);

    other.write("openspec/changes/archive/.gitkeep", "");
    other.git(&["mv", "openspec/changes/share", "openspec/changes/archive/2026-03-02-share"]);
    other.commit();
    assert_eq!(offered(&main), [""; 0]);

    main.git(&["merge", "other"]);
    assert_eq!(main.json(&["show", "share"])["status"], "done");
    let history = main.run(&["history", "share"]).exits(0).stdout;
    assert!(history.contains("1.2 b") && history.contains("done"), "{history}");
}
