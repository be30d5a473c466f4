//! `plan verify`: what it runs, when it writes, and what it leaves in each format.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use plan_core::ErrorCode;
use plan_store::Project;
use plan_tests::{Run, Sandbox, Tree, work};
use serde_json::{Value, json};

const PATH: &str = "plan/work/WORK-001-a.md";
const RINGS: &[&str] = &["WORK-001", "--check", "rings"];

/// For each format, a file with two boxes, and the arguments that name each.
const FORMATS: &[(&str, &str, [&[&str]; 2])] = &[
    (
        PATH,
        "{% work id=\"WORK-001\" status=\"ready\" %}\n# A\n\n## Acceptance Criteria\n\
         - [ ] It rings\n- [ ] It stops\n\n{% /work %}\n",
        [RINGS, &["WORK-001", "--check", "stops"]],
    ),
    (
        "docs/plans/bell.md",
        "---\nstatus: todo\n---\n# Plan: Bell\n\n## Steps\n\n1. [ ] Ring\n2. [ ] Stop\n",
        [&["bell", "--step", "1"], &["bell", "--step", "2"]],
    ),
    (
        "backlog/tasks/task-1 - A.md",
        "---\nid: TASK-1\ntitle: A\nstatus: To Do\n---\n\n## Acceptance Criteria\n\
         <!-- AC:BEGIN -->\n- [ ] #1 It rings\n- [ ] #2 It stops\n<!-- AC:END -->\n",
        [&["TASK-1", "--check", "rings"], &["TASK-1", "--check", "stops"]],
    ),
    (
        "openspec/changes/bell/tasks.md",
        "## 1. Bell\n\n- [ ] 1.1 Ring\n- [ ] 1.2 Stop\n",
        [&["bell", "--check", "1.1"], &["bell", "--check", "1.2"]],
    ),
    (
        "specs/001-bell/tasks.md",
        "# Tasks\n\n- [ ] T001 Ring\n- [ ] T002 Stop\n",
        [&["T001"], &["T002"]],
    ),
    (
        ".kiro/specs/bell/tasks.md",
        "# Tasks\n\n- [ ] 1. Bell\n  - [ ] 1.1 Ring\n    - Loudly\n  - [ ] 1.2 Stop\n",
        [&["bell/1.1"], &["bell/1.2"]],
    ),
];

fn project_with(path: &str, text: &str) -> Sandbox {
    let project = Sandbox::new(&[(path, text)]);
    match path.split('/').next() {
        Some("backlog") => project.write("backlog/config.yml", "project_name: Bell\n"),
        Some("specs") => project.write(".specify/memory/constitution.md", "# Rules\n"),
        _ => {}
    }
    project
}

fn project() -> Sandbox {
    Sandbox::new(&[(PATH, work("WORK-001", "status=\"ready\"", "- [ ] It rings"))])
}

fn verify(project: &Sandbox, boxes: &[&str], command: &[&str]) -> Run {
    project.run(&[&["verify", "--format", "json"], boxes, &["--"], command].concat())
}

#[test]
fn a_pass_ticks_and_notes_the_commit_once() {
    let project = project();
    let tree = Tree::init(&project);
    let commit = &tree.git(&["rev-parse", "HEAD"])[..12];
    let run = verify(&project, RINGS, &["echo", "--format", "text", "--check"]).exits(0);
    assert_eq!(run.stderr, "--format text --check\n");
    let command = "echo --format text --check";
    let expected =
        json!({ "command": command, "date": "2026-03-02", "commit": commit, "uncommitted": false });
    assert_eq!(run.json()["run"], expected);
    let text = project.read(PATH);
    let note = format!("Verified on 2026-03-02 at commit {commit}: `{command}`");
    assert!(text.contains(&format!("- [x] It rings\n\n## Notes\n\n{note}\n")), "{text}");

    let again = verify(&project, RINGS, &["echo", "--format", "text", "--check"]).exits(0).json();
    assert_eq!((&again["run"], &again["changes"]), (&expected, &json!([])));
    assert_eq!(project.read(PATH), text);

    project.write("src/new.rs", "");
    let mut below = project.command(&[&["verify"], RINGS, &["--", "ls", "new.rs"]].concat());
    Run::from(below.current_dir(project.root().join("src")).output().unwrap()).exits(0);
    assert!(project.read(PATH).contains(" with uncommitted changes: `cd ./src && ls new.rs`"));
}

#[test]
fn a_command_that_does_not_pass_changes_nothing() {
    let project = project();
    let before = project.files();
    for (command, cause, details) in [
        (&["sh", "-c", "exit 3"][..], "exited with 3", json!({ "exitCode": 3, "signal": null })),
        (&["sh", "-c", "kill -9 $$"], "SIGKILL", json!({ "exitCode": null, "signal": 9 })),
        (&["true && true"], "was not found", Value::Null),
        (&["./plan"], "could not be started", Value::Null),
    ] {
        let run = verify(&project, RINGS, command).exits(1);
        let error = run.json();
        assert_eq!((&*run.stdout, &error["code"]), ("", &json!("COMMAND_FAILED")));
        assert!(error["error"].as_str().unwrap().contains(cause), "{error}");
        assert_eq!(error["details"], details);
        assert_eq!(project.files(), before);
    }
}

#[test]
fn nothing_is_run_for_an_edit_that_would_be_refused() {
    let project = project();
    let before = project.files();
    for boxes in [
        &["WORK-404", "--check", "rings"][..],
        &["WORK-001", "--check", "rings", "--check", "sings"],
        &["WORK-001", "--step", "1"],
        &["WORK-001"],
        &["WORK-001", "--check", "--dry-run"],
    ] {
        verify(&project, boxes, &["touch", "ran"]).exits(2);
    }
    verify(&project, &[RINGS, &["--dry-run"]].concat(), &["touch", "ran"]).exits(0);
    assert_eq!(project.files(), before);

    let slip = project.run(&["verify", "--nope", "--", "ls", "--format", "json"]).exits(2);
    assert!(slip.stderr.starts_with("error:"), "{}", slip.stderr);
}

#[test]
fn the_plan_can_be_written_while_the_command_runs() {
    let project = project();
    verify(&project, RINGS, &["plan", "update", "WORK-001", "--priority", "low"]).exits(0);
    let text = project.read(PATH);
    assert!(text.contains("priority=\"low\"") && text.contains("[x] It rings"), "{text}");

    let reworded = work("WORK-001", "", "- [ ] It rings twice");
    project.write("new.txt", &reworded);
    let error = verify(&project, RINGS, &["cp", "new.txt", PATH]).exits(1).json();
    let message =
        "the command passed, but nothing was recorded: WORK-001 no longer has \"It rings\"";
    assert_eq!((&error["error"], &error["details"]["passed"]), (&json!(message), &json!(true)));
    assert_eq!(project.read(PATH), reworded);
}

#[test]
fn any_command_is_one_line_that_a_shell_reads_back_in_every_format() {
    let words: &[&[u8]] = &[
        b"a `b` ``c`` 'd' \"e\" $HOME \\ * !x",
        b"\n## Blocked by\r\n- [ ] {% ref \"WORK-404\" /%}\n```\n<!-- AC:END -->",
        b"{% /work %} <!-- SECTION:NOTES:END --> </details> [a](../gone.md)",
        b"FR-404 depends on T404 _Requirements: 9.9_",
        "\u{1B}[2J \u{202E} é".as_bytes(),
        b"\xFF",
        b"",
    ];
    for (path, text, [first, _]) in FORMATS {
        let project = project_with(path, text);
        // The tick alone may change what `validate` says.
        verify(&project, first, &["true"]).exits(0);
        let issues = || project.run(&["validate", "--format", "json"]).json()["issues"].clone();
        let [lines, issues_before] = [json!(project.read(path).lines().count()), issues()];
        let run = || {
            let start =
                [&["verify", "--format", "json"], *first, &["--", "printf", "<%s>"]].concat();
            let mut command = project.command(&start);
            command.args(words.iter().map(|word| OsStr::from_bytes(word))).output().unwrap()
        };
        let output = run();
        assert!(output.status.success(), "{path}: {}", String::from_utf8_lossy(&output.stderr));
        let noted: Value = serde_json::from_slice(&output.stdout).unwrap();
        let line = noted["run"]["command"].as_str().unwrap();
        let pasted = project.program("bash").args(["-c", line]).output().unwrap();
        assert_eq!(pasted.stdout, output.stderr, "{line}");

        let after = project.read(path);
        assert!(
            after.contains(line) && after.lines().count() <= lines.as_u64().unwrap() as usize + 2
        );
        assert_eq!(issues(), issues_before, "{path}");
        assert!(run().status.success());
        assert_eq!(project.read(path), after);
    }
}

#[test]
fn the_runs_of_two_branches_merge_in_every_format() {
    for (path, text, [first, second]) in FORMATS {
        let project = project_with(path, text);
        project.git(&["init", "--initial-branch", "main"]);
        project.run(&["init", "--agent", "none"]).exits(0);
        project.commit("Start");
        project.git(&["switch", "--create", "other"]);
        verify(&project, first, &["echo", "one"]).exits(0);
        project.commit("One");
        project.git(&["switch", "main"]);
        verify(&project, second, &["echo", "two"]).exits(0);
        project.commit("Two");
        project.git(&["merge", "other"]);
        let merged = project.read(path);
        assert_eq!(
            ["[x]", "`echo one`", "`echo two`"].map(|s| merged.matches(s).count()),
            [2, 1, 1]
        );
    }
}

#[test]
fn a_run_is_evidence_in_every_format() {
    for (path, text, boxes) in FORMATS {
        let project = project_with(path, text);
        project.write("plan.toml", "[finish]\nrequire = [\"criteria\", \"evidence\"]\n");
        Tree::init(&project);
        let id = boxes[0][0];
        if !path.starts_with("openspec") {
            let done = if path.starts_with("docs") { "completed" } else { "done" };
            let refused = project.run(&["update", id, "--status", done]).exits(1);
            assert!(refused.stderr.contains("with no evidence\n"), "{}", refused.stderr);
        }
        for one in boxes {
            verify(&project, one, &["true"]).exits(0);
        }
        if !path.starts_with("openspec") {
            let done = if path.starts_with("docs") { "completed" } else { "done" };
            project.json(&["update", id, "--status", done]);
        }
        let trace = project.json(&["trace", id]);
        assert_eq!(trace["items"][0]["runs"][0]["command"], "true", "{path}");
        assert_eq!(project.json(&["trace"])["withoutEvidence"], json!([]));
    }
}

#[test]
fn a_commit_is_evidence_only_if_it_changes_more_than_the_plan() {
    let project = project();
    project.write("plan.toml", "[finish]\nrequire = [\"evidence\"]\n");
    let finish = ["bulk-update", "WORK-001", "--status", "done"];
    let refused = project.run(&finish).exits(1);
    assert!(refused.stderr.contains("this is no git repository"), "{}", refused.stderr);
    Tree::init(&project);
    project.json(&["update", "WORK-001", "--priority", "low"]);
    project.commit("Put WORK-001 off");
    project.run(&finish).exits(1);
    project.write("src/bell.rs", "fn ring() {}\n");
    project.commit("Ring for WORK-001");
    project.run(&finish).exits(0);
}

#[test]
fn the_last_tick_of_a_plan_without_a_status_needs_evidence_too() {
    let plan = "# Bell\n\n## Steps\n\n- [x] Cast\n- [ ] Ring\n";
    let project = Sandbox::new(&[("docs/plans/big-bell.md", plan)]);
    project.write("plan.toml", "[finish]\nrequire = [\"evidence\"]\n");
    Tree::init(&project);
    let refused = project.run(&["update", "big-bell", "--step", "2"]).exits(1);
    assert!(refused.stderr.contains("with no evidence\n"), "{}", refused.stderr);
    let refused = project.run(&["edit", "big-bell", "--remove-step", "2"]).exits(1);
    assert!(refused.stderr.contains("with no evidence\n"), "{}", refused.stderr);
    verify(&project, &["big-bell", "--step", "2"], &["true"]).exits(0);
    assert_eq!(project.json(&["show", "big-bell"])["stage"], "achieved");
}

#[test]
fn no_call_by_name_runs_a_command() {
    let project = project();
    let error = Project::open(project.root()).unwrap().call("verify", "{}").unwrap_err();
    assert_eq!(error.code, ErrorCode::UnknownOperation);
}
