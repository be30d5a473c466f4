//! `plan report` on real git. Today is 2026-03-02, so its week starts on 2026-02-23.

use plan_tests::{Run, Sandbox, Tree, column, work};
use serde_json::Value;

const EARLIER: &str = "2026-02-10";
const THIS_WEEK: &str = "2026-02-25";

const PARTS: [&str; 9] = [
    "finished", "accepted", "inReview", "started", "reopened", "blocked", "added", "toDo",
    "dropped",
];

/// Each part that has something, with its ids.
fn parts(report: &Value) -> String {
    let filled = PARTS.iter().filter(|part| report[part][0].is_object());
    let lines = filled.map(|part| format!("{part}: {}", column(&report[part], "id").join(" ")));
    lines.collect::<Vec<_>>().join("; ")
}

fn week(project: &Sandbox) -> String {
    parts(&project.json(&["report", "--since", "7d"]))
}

#[track_caller]
fn git_on(project: &Sandbox, day: &str, args: &[&str]) {
    let time = format!("{day}T12:00:00Z");
    let mut git = project.program("git");
    git.args(args).env("GIT_AUTHOR_DATE", &time).env("GIT_COMMITTER_DATE", &time);
    Run::from(git.output().unwrap()).exits(0);
}

#[track_caller]
fn commit(project: &Sandbox, day: &str, subject: &str) {
    project.git(&["add", "--all"]);
    git_on(project, day, &["commit", "--allow-empty", "--message", subject]);
}

fn committed<C: AsRef<[u8]>>(files: &[(&str, C)]) -> Sandbox {
    let project = Sandbox::new(files);
    project.git(&["init", "--initial-branch", "main"]);
    commit(&project, "2026-02-01", "Start");
    project
}

/// Two items that are ready, and one that is done.
fn project() -> Sandbox {
    committed(&[
        ("plan/work/WORK-001-a.md", work("WORK-001", "status=\"ready\" milestone=\"v1\"", "")),
        ("plan/work/WORK-002-b.md", work("WORK-002", "status=\"ready\"", "")),
        ("plan/work/WORK-003-c.md", work("WORK-003", "status=\"done\" milestone=\"v1\"", "")),
    ])
}

#[track_caller]
fn set(project: &Sandbox, id: &str, status: &str) {
    project.json(&["update", id, "--status", status]);
}

#[test]
fn work_counts_from_its_merge_or_squash_and_has_that_pull_request() {
    let project = project();
    project.git(&["remote", "add", "origin", "git@github.com:o/r.git"]);
    for (branch, id) in [("merged", "WORK-001"), ("squashed", "WORK-002")] {
        project.git(&["switch", "--create", branch, "main"]);
        project.json(&[
            "update",
            id,
            "--status",
            "done",
            "--resolve",
            "Branch: `b`\n\nIt *rings*.",
        ]);
        commit(&project, EARLIER, "Work");
    }
    project.git(&["switch", "main"]);
    let subject = "Merge pull request #4 from o/merged";
    git_on(&project, THIS_WEEK, &["merge", "--no-ff", "--message", subject, "merged"]);
    project.git(&["merge", "--squash", "squashed"]);
    commit(&project, "2026-02-27", "Ring (#5)");

    let expected = "# Progress, 2026-02-23 to 2026-03-02\n\n## Finished\n\n\
        - **About WORK-001** (WORK-001, [#4](https://github.com/o/r/pull/4)): It rings.\n\
        - **About WORK-002** (WORK-002, [#5](https://github.com/o/r/pull/5)): It rings.\n";
    assert_eq!(project.run(&["report"]).exits(0).stdout, expected);
    assert_eq!(parts(&project.json(&["report", "--since", "2026-02-26"])), "finished: WORK-002");
    let both = project.json(&["report", "--since", "1w", "--milestone", "v1"]);
    assert_eq!(parts(&both), "finished: WORK-001");
    assert_eq!(
        parts(&project.json(&["report", "--milestone", "v1"])),
        "finished: WORK-001 WORK-003"
    );
}

#[test]
fn a_branch_that_took_main_in_and_became_it_brings_no_old_news() {
    let project = project();
    project.git(&["switch", "--create", "topic"]);
    set(&project, "WORK-001", "done");
    commit(&project, EARLIER, "Topic");
    project.git(&["switch", "main"]);
    set(&project, "WORK-002", "done");
    commit(&project, EARLIER, "Main");
    project.git(&["switch", "topic"]);
    git_on(&project, THIS_WEEK, &["merge", "--no-edit", "main"]);
    project.git(&["switch", "main"]);
    project.git(&["merge", "--ff-only", "topic"]);
    assert_eq!(week(&project), "finished: WORK-001");
}

#[test]
fn only_the_net_change_counts_committed_or_not() {
    let project = project();
    set(&project, "WORK-001", "done");
    set(&project, "WORK-003", "ready");
    commit(&project, THIS_WEEK, "There");
    assert_eq!(week(&project), "finished: WORK-001; reopened: WORK-003");
    set(&project, "WORK-001", "in-progress");
    set(&project, "WORK-003", "done");
    project.json(&["create", "work", "--title", "New"]);
    assert_eq!(week(&project), "started: WORK-001; added: WORK-004");
}

#[test]
fn new_names_numbers_and_folders_are_no_news() {
    let project = project();
    project.json(&["renumber", "WORK-003", "WORK-009"]);
    commit(&project, THIS_WEEK, "Renumber");
    let path = project.json(&["show", "WORK-009"])["path"].as_str().unwrap().to_owned();
    project.write(&path, project.read(&path).replace("# About", "# All about"));
    // Another item takes the number that has come free.
    project.write("plan/work/WORK-003-new.md", work("WORK-003", "", "").replace("About", "New"));
    project.git(&["mv", "plan/work/WORK-002-b.md", "plan/work/WORK-002-renamed.md"]);
    commit(&project, THIS_WEEK, "Retitle");
    assert_eq!(week(&project), "added: WORK-003");

    project.git(&["mv", "plan", "roadmap"]);
    project.write("plan.toml", "dir = \"roadmap\"\n");
    assert_eq!(week(&project), "added: WORK-003");
    commit(&project, THIS_WEEK, "Move");
    assert_eq!(week(&project), "added: WORK-003");
}

#[test]
fn to_delete_what_was_finished_does_not_drop_it() {
    let project = project();
    set(&project, "WORK-001", "done");
    commit(&project, THIS_WEEK, "Finish");
    project.git(&["rm", "-r", "plan/work"]);
    project.write("plan/work/WORK-004-d.md", work("WORK-004", "", ""));
    commit(&project, THIS_WEEK, "Tidy");
    assert_eq!(week(&project), "finished: WORK-001; added: WORK-004; dropped: WORK-002");
}

#[test]
fn an_archive_drops_only_what_was_still_open() {
    let task = |number: u8, status: &str| {
        format!("---\nid: TASK-{number}\ntitle: Task {number}\nstatus: {status}\n---\n")
    };
    let project = committed(&[
        ("backlog/config.yml", "project_name: Bell\n".to_owned()),
        ("backlog/tasks/task-1 - A.md", task(1, "Done")),
        ("backlog/tasks/task-2 - B.md", task(2, "Done")),
        ("backlog/tasks/task-3 - C.md", task(3, "To Do")),
        ("backlog/tasks/task-4 - D.md", task(4, "To Do")),
    ]);
    project.git(&["rm", "-r", "backlog/tasks"]);
    project.write("backlog/completed/task-1 - A.md", task(1, "Done"));
    project.write("backlog/archive/tasks/task-2 - B.md", task(2, "Done"));
    project.write("backlog/archive/tasks/task-3 - C.md", task(3, "Done"));
    project.write("backlog/archive/tasks/task-4 - D.md", task(4, "To Do"));
    project.write("backlog/tasks/task-4 - E.md", task(4, "To Do").replace("Task 4", "Another"));
    commit(&project, THIS_WEEK, "Archive");
    assert_eq!(week(&project), "finished: TASK-3; added: TASK-4; dropped: archive/TASK-4");
}

#[test]
fn a_change_is_finished_when_it_is_archived() {
    let project = committed(&[
        ("openspec/changes/archive/2026-01-05-bell/tasks.md", "- [x] 1.1 Cast\n"),
        ("openspec/changes/bell/tasks.md", "- [ ] 1.1 Ring\n"),
    ]);
    project.json(&["update", "bell", "--check", "1.1"]);
    assert_eq!(week(&project), "inReview: bell");
    project.git(&["mv", "openspec/changes/bell", "openspec/changes/archive/2026-02-25-bell"]);
    commit(&project, THIS_WEEK, "Archive");
    assert_eq!(week(&project), "finished: 2026-02-25-bell");
}

#[test]
fn what_git_cannot_show_is_said_and_the_dates_stand_in() {
    let project = project();
    project.json(&["update", "WORK-001", "--status", "done", "--resolve", "It rings."]);
    set(&project, "WORK-002", "in-progress");
    commit(&project, THIS_WEEK, "Work");
    let address = plan_tests::file_url(project.root());
    for (name, depth) in [("cut", "--depth=1"), ("deep", "--depth=2")] {
        project.git(&["clone", depth, &address, &format!("../{name}")]);
    }
    let deep = Tree::of(&project).beside("deep").json(&["report"]);
    assert_eq!(parts(&deep), "finished: WORK-001; started: WORK-002");
    assert_eq!(deep["warnings"], serde_json::json!([]));

    let says = |report: Value, cause: &str| {
        assert_eq!(parts(&report), "finished: WORK-001");
        assert!(report["markdown"].as_str().unwrap().contains(cause), "{report}");
    };
    says(Tree::of(&project).beside("cut").json(&["report"]), "shallow, so before 2026-02-25");
    std::fs::remove_dir_all(project.root().join(".git")).unwrap();
    says(project.json(&["report"]), "the plan is not in git");
    let milestone = project.json(&["report", "--milestone", "v1"]);
    assert_eq!(parts(&milestone), "finished: WORK-001 WORK-003");
    assert_eq!(milestone["warnings"], serde_json::json!([]));

    project.git(&["init"]);
    assert_eq!(week(&project), "finished: WORK-001 WORK-003; started: WORK-002");
    project.write(".gitignore", "plan\n");
    says(project.json(&["report"]), "the plan is not in git");
}
