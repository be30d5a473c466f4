//! `validate` in CI and in a hook.

use plan_tests::{Sandbox, column, work};
use serde_json::json;

fn item(id: &str, refs: &[&str]) -> String {
    let body: String = refs.iter().map(|id| format!("{{% ref \"{id}\" /%}}\n")).collect();
    work(id, r#"no-milestone-ok="true""#, &body)
}

#[test]
fn since_reports_only_what_is_new() {
    let project = Sandbox::new(&[
        ("plan/WORK-001-a.md", item("WORK-001", &["OLD", "WORK-002"])),
        ("plan/WORK-002-b.md", item("WORK-002", &[])),
    ]);
    let since = |revision| project.run(&["validate", "--since", revision, "--format", "json"]);
    project.git(&["init"]);
    since("HEAD").exits(1);
    project.commit("start");

    // The old problem moves down, and to another file.
    project.git(&["mv", "plan/WORK-001-a.md", "plan/WORK-001-z.md"]);
    project.write("plan/WORK-001-z.md", item("WORK-001", &["WORK-002", "OLD"]));
    assert_eq!(since("HEAD").exits(0).json()["known"], 1);
    // The new one is in a file that this step does not touch.
    project.git(&["rm", "plan/WORK-002-b.md"]);
    assert_eq!(column(&since("HEAD").exits(1).json()["issues"], "target"), ["WORK-002"]);
    assert_eq!(since("nowhere").exits(2).json()["error"], "git knows no revision `nowhere`");
}

#[test]
fn annotations_name_the_place_from_the_top_of_the_repository() {
    let project = Sandbox::new(&[("app/plan/WORK-001-é, b.md", item("WORK-001", &["50%"]))]);
    project.git(&["init"]);
    let validate =
        |format| project.run(&["validate", "--dir", "app/plan", "--format", format]).exits(1);
    let github = validate("github").stdout;
    let start = "::error file=app/plan/WORK-001-é%2C b.md,line=5,endLine=5,col=1,endColumn=17,title=broken-ref::WORK-001 ";
    assert!(
        github.starts_with(start) && github.contains("50%25") && github.lines().count() == 2,
        "{github}"
    );

    let run = &validate("sarif").json()["runs"][0];
    assert_eq!(column(&run["tool"]["driver"]["rules"], "id"), column(&run["results"], "ruleId"));
    let place = &run["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "app/plan/WORK-001-%C3%A9%2C%20b.md");
    assert_eq!(place["region"], json!({ "startLine": 5, "startColumn": 1, "endColumn": 17 }));
}

#[cfg(unix)]
#[test]
fn the_hook_judges_what_is_staged_even_in_a_worktree_and_a_subfolder() {
    use std::os::unix::fs::PermissionsExt;

    let project = Sandbox::new(&[("app/plan/WORK-001.md", item("WORK-001", &["OLD"]))]);
    project.git(&["init"]);
    project.commit("start");
    project.write(
        ".git/hooks/pre-commit",
        "#!/bin/sh\nexec plan validate --staged --since HEAD --dir app/plan\n",
    );
    let hook = project.root().join(".git/hooks/pre-commit");
    std::fs::set_permissions(hook, std::fs::Permissions::from_mode(0o755)).unwrap();
    project.git(&["worktree", "add", "../other"]);

    for tree in [".", "../other"] {
        let commits = |flag| {
            project
                .program("git")
                .args(["-C", tree, "commit", flag, "m"])
                .output()
                .unwrap()
                .status
                .success()
        };
        let path = format!("{tree}/app/plan/WORK-001.md");
        project.write(&path, item("WORK-001", &["OLD", "WORK-001"]));
        project.git(&["-C", tree, "add", "."]);
        project.write(&path, item("WORK-001", &["OLD", "NEW"]));
        assert_eq!([commits("-am"), commits("-m")], [false, true], "{tree}");
    }
}

#[test]
fn a_message_is_escaped_as_each_format_reads_it() {
    let project = Sandbox::new(&[("plan/WORK-001-a.md", item("WORK-001", &["{0}\t[a](1)%"]))]);
    let github = project.run(&["validate", "--format", "github"]).stdout;
    assert!(github.contains("refers to {0}\t[a](1)%25,"), "{github}");
    let sarif = project.run(&["validate", "--format", "sarif"]).json();
    let text = sarif["runs"][0]["results"][0]["message"]["text"].as_str().unwrap();
    assert!(text.contains("refers to {{0}}\t\\[a\\](1)%,"), "{text}");
}
