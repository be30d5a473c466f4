//! The merge driver, as git runs it.

use plan_tests::{Run, Sandbox, work};

const ITEM: &str = "plan/work/WORK-001-it's an item.md";

fn project() -> Sandbox {
    let criteria = "## Acceptance Criteria\n- [ ] first\n- [ ] second";
    let project =
        Sandbox::new(&[(ITEM, work("WORK-001", r#"status="ready" priority="low""#, criteria))]);
    project.git(&["init", "-b", "main"]);
    project.run(&["init"]).exits(0);
    project
}

/// Commits what is there, then `theirs` on the branch `side` and `ours` on `main`.
fn diverge(project: &Sandbox, ours: impl Fn(), theirs: impl Fn()) {
    project.commit("base");
    project.git(&["switch", "-c", "side"]);
    theirs();
    project.commit("theirs");
    project.git(&["switch", "main"]);
    ours();
    project.commit("ours");
}

fn diverge_by(project: &Sandbox, id: &str, ours: &[&str], theirs: &[&str]) {
    let update = |flags: &[&str]| drop(project.json(&[&["update", id], flags].concat()));
    diverge(project, || update(ours), || update(theirs));
}

fn merge(project: &Sandbox) -> Run {
    project.program("git").args(["merge", "side"]).output().unwrap().into()
}

#[test]
fn status_and_a_tick_merge_with_priority_and_the_next_tick() {
    for how in ["merge", "rebase", "cherry-pick"] {
        let project = project();
        let before = project.read(ITEM);
        diverge_by(
            &project,
            "WORK-001",
            &["--status", "review", "--check", "first"],
            &["--priority", "high", "--check", "second"],
        );
        project.git(&[how, "side"]);
        assert_eq!(
            project.read(ITEM),
            before.replace("ready", "review").replace("low", "high").replace("[ ]", "[x]")
        );
        assert_eq!(project.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_true_conflict_stops_git_and_shows_both_sides() {
    let project = project();
    diverge_by(
        &project,
        "WORK-001",
        &["--status", "done"],
        &["--status", "blocked", "--check", "first"],
    );
    merge(&project).exits(1);
    let tag = |status| format!(r#"{{% work id="WORK-001" status="{status}" priority="low" %}}"#);
    let conflict =
        format!("<<<<<<< ours\n{}\n=======\n{}\n>>>>>>> theirs\n", tag("done"), tag("blocked"));
    assert!(project.read(ITEM).starts_with(&conflict) && project.read(ITEM).contains("[x] first"));
    assert_eq!(
        project.run(&["validate", "--format", "json"]).exits(1).json()["issues"][0]["type"],
        "conflict-markers"
    );
}

#[test]
fn a_plan_and_the_manifest_merge_too() {
    let (plan, manifest) = ("docs/plans/p.md", "claudedocs/agent-outputs/MANIFEST.jsonl");
    let project = project();
    project.write(plan, "---\nstatus: todo\ntype: fix\n---\n# Plan: P\n## Steps\n1. One\n2. Two\n");
    project.write(manifest, "{\"id\":\"a\"}\n");
    let side = |id: &str, flags: &[&str]| {
        project.json(&[&["update", "p"], flags].concat());
        project.write(manifest, format!("{{\"id\":\"a\"}}\n{{\"id\":\"{id}\"}}\n"));
    };
    diverge(
        &project,
        || side("b", &["--status", "in-progress", "--step", "1"]),
        || side("c", &["--attr", "type=chore", "--step", "2"]),
    );
    merge(&project).exits(0);
    assert_eq!(
        project.read(plan),
        "---\nstatus: in-progress\ntype: chore\n---\n# Plan: P\n## Steps\n1. [x] One\n2. [x] Two\n"
    );
    assert_eq!(project.read(manifest), "{\"id\":\"a\"}\n{\"id\":\"b\"}\n{\"id\":\"c\"}\n");
}

#[test]
fn without_the_program_git_merges_by_lines_and_drops_nothing() {
    let project = project();
    let driver = project.git(&["config", "merge.plan.driver"]);
    let (_, rest) = driver.split_once(" plan; ").unwrap();
    project.git(&["config", "merge.plan.driver", &format!("for p in not-installed; {rest}")]);
    diverge_by(&project, "WORK-001", &["--status", "done"], &["--priority", "high"]);
    merge(&project).exits(1);
    assert!(["<<<<<<< ours", "done", "high"].iter().all(|text| project.read(ITEM).contains(text)));
}

#[test]
fn markers_have_the_size_that_git_asks_for_and_still_stop_a_write() {
    for program in ["", "for p in not-installed; "] {
        let project = project();
        if !program.is_empty() {
            let driver = project.git(&["config", "merge.plan.driver"]);
            let (_, rest) = driver.split_once(" plan; ").unwrap();
            project.git(&["config", "merge.plan.driver", &[program, rest].concat()]);
        }
        project.write(".git/info/attributes", "*.md conflict-marker-size=12\n");
        diverge_by(&project, "WORK-001", &["--status", "done"], &["--status", "review"]);
        merge(&project).exits(1);
        let text = project.read(ITEM);
        assert!(text.starts_with("<<<<<<<<<<<< ours\n") && text.contains("\n============\n"));
        assert!(project.run(&["validate"]).exits(1).stdout.contains("unresolved merge conflict"));
        assert_ne!(project.run(&["update", "WORK-001", "--check", "first"]).code, 0);
        assert_eq!(project.read(ITEM), text);
    }
}

#[test]
fn init_renews_the_command_of_the_first_release() {
    let project = project();
    let current = project.git(&["config", "merge.plan.driver"]);
    assert!(current.contains("--marker-size=%L "));
    project.git(&["config", "merge.plan.driver", current.replace("--marker-size=%L ", "").trim()]);
    project.run(&["init"]).exits(0);
    assert_eq!(project.git(&["config", "merge.plan.driver"]), current);
}

#[test]
fn a_deleted_item_is_not_finished_in_the_file_of_a_new_one() {
    let project = project();
    let new_item = "plan/work/WORK-002-another.md";
    // With this much in common, git takes the new file for the old one.
    let template = "Every item of this team starts with these words.\n".repeat(5);
    project.write(ITEM, project.read(ITEM).replace("## Acc", &format!("{template}\n## Acc")));
    diverge(
        &project,
        || {
            project.write(new_item, project.read(ITEM).replace("WORK-001", "WORK-002"));
            project.git(&["rm", ITEM]);
        },
        || drop(project.json(&["update", "WORK-001", "--check", "second"])),
    );
    merge(&project).exits(1);
    assert!(project.read(new_item).starts_with("<<<<<<< ours\n{% work id=\"WORK-002\""));
}

#[test]
fn by_hand_it_needs_no_project_and_a_dry_run_only_prints() {
    let files = Sandbox::new(&[("base", "a\n\nb\n"), ("ours", "A\n\nb\n"), ("theirs", "a\n\nB\n")]);
    assert_eq!(
        files.run(&["merge-driver", "base", "ours", "theirs", "--dry-run"]).exits(0).stdout,
        "A\n\nB\n"
    );
    assert!(
        files
            .run(&["merge-driver", "base", "ours", "absent"])
            .exits(1)
            .stderr
            .contains("cannot read absent")
    );
    assert_eq!(files.read("ours"), "A\n\nb\n");
}
