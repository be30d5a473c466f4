//! `path-moved` and `path-gone`.

use plan_tests::{Sandbox, work};
use serde_json::json;

use super::*;

const MOVED: [&str; 1] = ["path-moved WORK-001 src/export.rs"];
const GONE: [&str; 1] = ["path-gone WORK-001 src/export.rs"];

fn naming(body: &str) -> Sandbox {
    project(&[item("status=\"ready\"", body)])
}

#[test]
fn fix_follows_every_rename_and_changes_only_the_paths() {
    let body = "Change `src/export.rs:4`, as [this](../../src/export.rs#L2) shows.\n\n\
                ## Acceptance Criteria\n\n- [ ] ./src/export.rs has tests\n\n```\nsrc/export.rs\n```";
    let project = naming(body);
    project.write(ITEM, project.read(ITEM).replace('\n', "\r\n"));
    git(&project, &["mv src lib"]);
    project.commit("Move");
    git(&project, &["mv lib/export.rs lib/rows.rs"]);
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    assert_eq!((&finding["movedTo"], &finding["line"]), (&json!("lib/rows.rs"), &json!(5)));
    assert_eq!(finding["also"].as_array().unwrap().len(), 2);

    let before = project.read(ITEM);
    let report = project.json(&["drift", "--fix", "--dry-run"]);
    assert_eq!(report["fixed"][0]["target"], CODE);
    assert_eq!(project.read(ITEM), before);
    assert_eq!(found(&project, &["--fix"]), NOTHING);
    assert_eq!(project.read(ITEM), before.replacen(CODE, "lib/rows.rs", 3));
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn a_move_and_a_deletion_are_seen_through_a_merge_and_a_squash() {
    for landing in LANDINGS {
        let project = naming("Change `src/export.rs`.");
        git(&project, &["switch --create topic", "mv src lib", "commit --message Move"]);
        assert_eq!(found(&project, &["--since", "main"]), MOVED);
        git(&project, landing);
        assert_eq!(found(&project, &[]), MOVED);
        assert_eq!(found(&project, &["--since", "HEAD"]), NOTHING);

        git(&project, &["switch --force-create topic", "rm -r lib", "commit --message Delete"]);
        git(&project, landing);
        assert_eq!(found(&project, &["--fix"]), GONE);
        git(&project, &["checkout HEAD~2 -- src"]);
        assert_eq!(found(&project, &[]), NOTHING);
    }
}

#[test]
fn a_file_that_a_branch_moved_and_then_rewrote_is_sure_only_while_its_commits_are_there() {
    for (landing, is_sure) in LANDINGS.into_iter().zip([true, false]) {
        let project = naming("Change `src/export.rs`.");
        git(&project, &["switch --create topic", "mv src lib", "commit --message Move"]);
        project.write("lib/export.rs", "fn main() {}\n");
        project.commit("Rewrite");
        git(&project, landing);
        assert_eq!(found(&project, &[]), MOVED);
        assert_eq!(found(&project, &["--fix"]).is_empty(), is_sure);
        assert_eq!(project.read(ITEM).contains("lib/export.rs"), is_sure);
    }
}

#[test]
fn one_of_two_files_with_the_same_content_is_not_followed() {
    let project = naming("Change `src/export.rs`.");
    project.write("src/twin.rs", code("export"));
    project.commit("Copy");
    git(
        &project,
        &["mv src/export.rs src/a.rs", "mv src/twin.rs src/b.rs", "commit --message Move"],
    );
    assert_eq!(found(&project, &["--fix"]), MOVED);
}

#[test]
fn history_and_plans_to_remove_a_file_are_left_alone() {
    let project = project(&[
        item(
            "status=\"ready\"",
            "Delete `src/export.rs`.\n\n- [x] Read src/export.rs\n- [ ] Make `src/new.rs`",
        ),
        ("plan/work/WORK-002.md", work("WORK-002", "status=\"done\"", "Change `src/export.rs`.")),
    ]);
    git(&project, &["rm src/export.rs", "commit --message Delete"]);
    let (path, text) = spec("We learned much from `src/export.rs`.");
    project.write(path, text);
    project.commit("Look back");
    assert_eq!(found(&project, &[]), NOTHING);

    project.write("plan/work/WORK-003.md", work("WORK-003", "", "Change `src/export.rs`."));
    assert_eq!(found(&project, &["--since", "HEAD"]), ["path-gone WORK-003 src/export.rs"]);
    project.write(".gitignore", "src/\n");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn one_commit_is_one_finding_in_every_format() {
    let says = "Change `src/export.rs` soon.";
    let sources = ["backlog", "openspec", "spec-kit", "kiro", "adr"].into_iter();
    let folders = ["backlog", "openspec", "specs", ".kiro/specs", "docs/adr"];
    let settings = sources
        .zip(folders)
        .map(|(format, dir)| format!("[[sources]]\nformat = \"{format}\"\ndir = \"{dir}\"\n"));
    let files = [
        item("status=\"ready\"", says),
        ("docs/plans/export.md", format!("# Export\n\n## Steps\n\n1. [ ] {says}\n")),
        ("claudedocs/agent-outputs/rows.md", format!("# Rows\n\n{says}\n")),
        (
            "backlog/tasks/task-1 - A.md",
            "---\nid: task-1\ntitle: A\nstatus: To Do\nreferences:\n  - src/export.rs\n---\n"
                .into(),
        ),
        ("openspec/changes/rows/tasks.md", format!("## 1. Rows\n\n- [ ] 1.1 {says}\n")),
        ("specs/001-rows/tasks.md", format!("# Tasks\n\n- [ ] T001 {says}\n")),
        (".kiro/specs/dates/tasks.md", format!("# Tasks\n\n- [ ] 1. {says}\n")),
        (
            "docs/adr/0001-use-csv.md",
            format!("# 1. Use CSV\n\n## Status\n\nAccepted\n\n## Decision\n\n{says}\n"),
        ),
    ];
    let project = project(&files);
    project.write("plan.toml", settings.collect::<String>());
    git(&project, &["mv src lib"]);
    project.commit("Move");
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    assert_eq!(finding["also"].as_array().unwrap().len(), files.len() - 1, "{finding:#}");
    assert_eq!(found(&project, &["--fix"]), NOTHING);
    for (path, text) in files {
        assert_eq!(project.read(path), text.replace("src/", "lib/"));
    }
}

#[test]
fn a_project_within_a_repository_has_its_own_paths() {
    let (_, text) = item("status=\"ready\"", "Change `src/export.rs`.");
    let project = project(&[("app/plan/work/a.md", text), ("app/src/export.rs", code("app"))]);
    git(&project, &["mv app/src app/lib", "commit --message Move"]);
    assert_eq!(findings(&project, &["--dir", "app"])[0]["movedTo"], "lib/export.rs");
}

#[test]
fn context_and_claim_warn_of_a_file_that_is_no_longer_there() {
    let project = project(&[
        spec("The rows come from `src/export.rs`."),
        item("status=\"ready\" source=\"SPEC-001\"", "Make `src/new.rs`."),
    ]);
    let drift = || project.json(&["context", "WORK-001"])["warnings"].clone();
    assert_eq!(drift(), json!(null));
    git(&project, &["mv src lib", "commit --message Move"]);
    let warning = "SPEC-001 names src/export.rs, which has moved or gone";
    assert_eq!(drift(), json!([warning]));
    assert!(project.run(&["claim", "--as", "me"]).exits(0).stdout.contains(warning));
    project.json(&["drift", "--accept", "SPEC-001"]);
    assert_eq!(drift(), json!(null));
}

#[cfg(unix)]
#[test]
fn context_starts_git_only_if_a_named_file_is_missing() {
    use std::os::unix::fs::PermissionsExt;

    let project = naming("Change `src/export.rs`.");
    project.write("bin/git", "#!/bin/sh\necho run >> runs\n");
    let bin = project.root().join("bin");
    std::fs::set_permissions(bin.join("git"), PermissionsExt::from_mode(0o755)).unwrap();
    let context = || project.command(&["context", "WORK-001"]).env("PATH", &bin).output().unwrap();
    assert!(context().status.success() && !project.root().join("runs").exists());
    std::fs::remove_file(project.root().join(CODE)).unwrap();
    assert!(context().status.success());
    assert_eq!(project.read("runs"), "run\n");
}

#[test]
fn a_plan_that_was_carried_out_without_a_tick_is_history() {
    let plan = "docs/plans/rows.md";
    let steps = "# Rows\n\n## Steps\n\n1. [ ] Make `src/new.rs`\n2. [ ] Change `src/export.rs`\n";
    let project = project(&[(plan, steps.into())]);
    project.write("src/new.rs", code("new"));
    project.commit("Start on it");
    git(&project, &["rm src/export.rs"]);
    assert_eq!(found(&project, &[]), NOTHING);
    reword(&project, plan, "1. [ ]", "1. [x]");
    assert_eq!(found(&project, &[]), ["path-gone rows src/export.rs"]);
}

#[test]
fn a_task_that_removes_something_from_a_file_needs_that_file() {
    for (body, expected) in [
        ("Remove the flag from `src/export.rs`.", &MOVED[..]),
        ("Add a delete button to src/export.rs.", &MOVED),
        ("Edit `src/export.rs` to drop the flag.", &MOVED),
        ("It was moved from `src/export.rs`.", &NOTHING),
        ("Rename `src/export.rs`.", &NOTHING),
    ] {
        let project = naming(body);
        git(&project, &["mv src lib"]);
        assert_eq!(found(&project, &[]), expected, "{body}");
    }
}

#[test]
fn a_move_that_git_was_not_told_of_is_followed_unless_the_file_has_a_twin() {
    let project = naming("Change `src/export.rs`.");
    std::fs::rename(project.root().join(CODE), project.root().join("src/rows.rs")).unwrap();
    assert_eq!(found(&project, &[]), MOVED);
    project.write("src/twin.rs", code("export"));
    assert_eq!(found(&project, &[]), GONE);
    project.write("src/twin.rs", code("twin"));
    assert_eq!(found(&project, &["--fix"]), NOTHING);
    assert!(project.read(ITEM).contains("`src/rows.rs`"));
}
