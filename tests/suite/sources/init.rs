//! `init` beside another tool's files.

use plan_tests::{Tree, work};
use serde_json::json;

use super::{backlog, listed};

const SOURCE: &str = "[[sources]]\nformat = \"backlog\"\ndir = \"backlog\"\n";

#[test]
fn another_tools_folder_is_left_alone() {
    let project = backlog();
    let main = Tree::init(&project);
    let done = main.json(&["init"]);
    assert_eq!(done["created"], json!(["AGENTS.md", ".mcp.json", ".gitattributes"]));
    assert_eq!((&done["dir"], &done["mergeDriverWritten"]), (&json!("backlog"), &json!(true)));
    assert_eq!(main.git(&["status", "--porcelain", "backlog"]), "");
    assert!(!project.root().join("plan").exists());
    assert!(main.read(".gitattributes").contains("backlog/**/*.md merge=plan\n"));
    assert!(main.read("AGENTS.md").contains("Markdown files in `backlog`"));
    let again = main.json(&["init"]);
    assert_eq!((&again["created"], &again["updated"]), (&json!([]), &json!([])));
}

#[test]
fn a_project_with_a_plan_folder_gains_the_other_sources() {
    let project = backlog();
    project.write("plan/WORK-001-a.md", work("WORK-001", "", ""));
    project.write("plan.toml", "[rules]\nno-milestone = \"off\"");
    let main = Tree::init(&project);
    main.json(&["init", "--dry-run"]);
    main.json(&["init", "--no-config", "--no-merge-driver"]);
    assert_eq!(listed(&main, &[]), ["WORK-001"]);
    for _ in 0..2 {
        main.json(&["init"]);
        assert_eq!(main.read("plan.toml"), format!("[rules]\nno-milestone = \"off\"\n\n{SOURCE}"));
        assert!(main.read(".gitattributes").contains("backlog/**/*.md merge=plan\n"));
    }
    assert_eq!(listed(&main, &[]).len(), 3);
}

#[test]
fn naming_a_plan_folder_starts_one_and_keeps_the_backlog() {
    let project = backlog();
    project.run(&["init", "--dir", "plan"]).exits(0);
    assert_eq!(project.read("plan.toml"), format!("dir = \"plan\"\n\n{SOURCE}"));
    assert!(project.root().join("plan/work").is_dir());
    assert_eq!(listed(&Tree::of(&project), &[]), ["SHOP-1", "SHOP-2"]);
}
