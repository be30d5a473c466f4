//! `plan migrate`, where it needs git.

use plan_tests::{Sandbox, column, work};

#[test]
fn filenames_are_shown_first_and_then_moved_in_git() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    project.run(&["migrate", "filenames", "--apply", "--git"]).exits(2);
    project.git(&["init"]);
    project.commit("start");
    assert_eq!(project.json(&["migrate", "filenames", "--git"])["mode"], "dry-run");
    project.run(&["migrate", "filenames", "--apply", "--dry-run"]).exits(2);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
    project.json(&["migrate", "filenames", "--apply", "--git"]);
    assert_eq!(project.git(&["status", "--porcelain"]), "R  plan/a.md -> plan/WORK-001-a.md\n");
}

#[test]
fn an_item_gets_the_pull_request_that_finished_it() {
    let project = Sandbox::empty();
    for id in ["WORK-001", "WORK-002", "WORK-003"] {
        project.write(&format!("plan/{id}.md"), work(id, r#"status="ready""#, ""));
    }
    let finish = |id, message| {
        project.json(&["update", id, "--status", "done"]);
        project.commit(message);
    };
    project.git(&["init", "-b", "main"]);
    project.commit("start");
    project.git(&["switch", "-c", "side"]);
    finish("WORK-001", "on a branch");
    project.git(&["switch", "main"]);
    finish("WORK-002", "pushed straight to main");
    project.git(&["merge", "side", "-m", "Merge pull request #7 from org/side"]);
    finish("WORK-003", "Squashed (#8)");
    assert!(project.json(&["migrate", "pr-attrs"])["repoSlug"].is_null());

    project.git(&["remote", "add", "origin", "git@example.com:org/repo.git"]);
    let report = project.json(&["migrate", "pr-attrs", "--apply"]);
    assert_eq!(column(&report["applied"], "pr"), ["org/repo#7", "org/repo#8"]);
    assert_eq!(column(&report["unresolved"], "id"), ["WORK-002"]);
    assert_eq!(
        project.read("plan/WORK-001.md"),
        work("WORK-001", r#"status="done" pr="org/repo#7""#, "")
    );
}

#[test]
fn an_item_that_two_pull_requests_finished_gets_neither() {
    let project = Sandbox::empty();
    project.git(&["init"]);
    project.git(&["remote", "add", "origin", "git@example.com:org/repo.git"]);
    for (status, message) in [("done", "One (#1)"), ("ready", "Reopen"), ("done", "Two (#2)")] {
        project.write("plan/WORK-001.md", work("WORK-001", &format!("status='{status}'"), ""));
        project.commit(message);
    }
    let report = project.json(&["migrate", "pr-attrs", "--apply"]);
    assert_eq!(
        column(&report["skipped"], "reason"),
        ["ambiguous: it was finished by #1 and by #2"]
    );
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[cfg(unix)]
#[test]
fn a_renamed_file_keeps_its_mode() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    let place = |name: &str| project.root().join("plan").join(name);
    let mode = |name| fs::metadata(place(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(place("a.md"), fs::Permissions::from_mode(0o740)).unwrap();
    project.json(&["migrate", "filenames", "--apply"]);
    assert_eq!(mode("WORK-001-a.md"), 0o740);
    project.json(&["renumber", "WORK-001"]);
    assert_eq!(mode("WORK-002-a.md"), 0o740);
}
