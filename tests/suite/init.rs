//! `plan init`.

use plan_tests::Sandbox;
use serde_json::json;

#[test]
fn a_new_project_works_and_a_second_run_changes_nothing() {
    let project = Sandbox::empty();
    project.git(&["init"]);
    let planned = project.json(&["init", "--dry-run"]);
    assert_eq!(std::fs::read_dir(project.root()).unwrap().count(), 1);

    let done = project.json(&["init"]);
    assert_eq!(done["created"], planned["created"]);
    let status = project.git(&["status", "--porcelain", "-uall"]);
    assert_eq!(status, "?? .gitattributes\n?? .mcp.json\n?? AGENTS.md\n?? plan/INSTRUCTIONS.md\n");
    assert!(
        ["plan next", "plan context", "plan update"]
            .iter()
            .all(|text| project.read("AGENTS.md").contains(text))
    );
    assert_eq!(project.json(&["validate"])["issues"], json!([]));
    assert_eq!(project.json(&["status"])["unrecognisedCount"], 0);

    project.commit("init");
    assert_eq!(project.run(&["init"]).exits(0).stdout, "Nothing to add.\n");
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn what_the_user_wrote_is_kept() {
    let mine = [
        ("CLAUDE.md", "\u{FEFF}# Mine\r\nNo final newline"),
        (".gitattributes", "*.png binary\nplan/**/*.md merge=union"),
        ("plan/INSTRUCTIONS.md", "My own."),
        (".mcp.json", "{ not JSON"),
    ];
    let project = Sandbox::new(&mine);
    #[cfg(unix)]
    std::os::unix::fs::symlink("CLAUDE.md", project.root().join("AGENTS.md")).unwrap();
    project.git(&["init"]);
    project.git(&["config", "merge.plan.driver", "my-own %A"]);

    let done = project.json(&["init"]);
    for (path, text) in mine {
        assert!(project.read(path).starts_with(text), "{path}");
    }
    let claude = project.read("CLAUDE.md");
    assert_eq!(
        (claude.matches("## Plan").count(), claude.matches('\n').count()),
        (1, claude.matches("\r\n").count())
    );
    assert_eq!(project.git(&["check-attr", "merge", "plan/a.md"]), "plan/a.md: merge: union\n");
    assert_eq!(project.git(&["config", "merge.plan.driver"]), "my-own %A\n");
    assert_eq!(
        (project.read(".mcp.json"), project.read(mine[2].0)),
        (mine[3].1.into(), mine[2].1.into())
    );
    assert_eq!(done["warnings"].as_array().unwrap().len(), 2, "{done}");
}

#[test]
fn an_unusual_folder_is_remembered_and_merged() {
    let project = Sandbox::empty();
    project.git(&["init"]);
    project.json(&["init", "--dir", "docs/our [plan]", "--agent", "none"]);
    let path = project.json(&["create", "work", "--title", "A"])["path"].clone();
    assert_eq!(path, "docs/our [plan]/work/WORK-001-a.md");
    assert!(
        project.git(&["check-attr", "merge", path.as_str().unwrap()]).ends_with("merge: plan\n")
    );
    let again = project.json(&["init", "--dir", "other"]);
    assert_eq!(
        again["warnings"],
        json!(["plan.toml was left as it is: it names another plan folder"])
    );
}

#[test]
fn refrakts_flags_are_taken() {
    let project = Sandbox::empty();
    let flags = "init --project-root app --agent copilot --minimal --no-mcp --no-package-json --no-hooks --no-wrapper --no-config";
    let done = project.json(&flags.split(' ').collect::<Vec<_>>());
    assert_eq!(
        (&done["agentFilesUpdated"], &done["hookWritten"]),
        (&json!([".github/copilot-instructions.md"]), &json!(false))
    );
    assert!(project.root().join("app/plan/work").is_dir());
    assert!(done["warnings"][0].as_str().unwrap().contains("no git repository"));
    project.run(&["init", "--agent", "nobody"]).exits(1);
}
