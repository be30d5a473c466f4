//! Names, paths and programs behave alike on Windows, macOS and Linux.

use std::fs;

use plan_tests::{Sandbox, Tree, column, shown_path, work};
use serde_json::json;

fn project() -> Sandbox {
    Sandbox::new(&[("plan/work/WORK-001-a.md", work("WORK-001", "", "- [ ] Tests"))])
}

#[test]
fn no_command_makes_a_name_that_windows_forbids() {
    let project = project();
    project
        .write("plan/milestones/v1.md", "{% milestone name=\"v1\" %}\n# One\n{% /milestone %}\n");
    let before = project.files();
    for args in [
        &["create", "plan", "--title", "Aux"][..],
        &["create", "plan", "--title", "A", "--id", "com1.b"],
        &["create", "milestone", "--title", "NUL", "--id", "v2"],
        &["create", "work", "--title", "A", "--dir", "prn/plan"],
        &["renumber", "v1", "LPT1"],
        &["render", "WORK-001", "--out", "pages/aux.html"],
        &["render", "WORK-001", "--out", "why?/a.html"],
        &["build", "--out", "con/site"],
        &["init", "--dir", "why?/plan"],
    ] {
        let run = project.run(args);
        assert!(run.stderr.contains("Windows does not allow"), "{args:?}: {run:?}");
        assert_eq!(project.files(), before, "{args:?}");
    }
}

#[test]
fn a_page_of_the_site_is_not_named_for_a_device() {
    let milestone = |name| format!("{{% milestone name=\"{name}\" %}}\n# A\n{{% /milestone %}}\n");
    let project =
        Sandbox::new(&[("plan/a.md", milestone("AUX")), ("plan/b.md", milestone("con.1"))]);
    project.run(&["build", "--dir", "plan", "--out", "site"]).exits(0);
    let index = project.read("site/milestone/index.html");
    for page in ["_aux.html", "_con.1.html"] {
        assert!(
            index.contains(page) && project.files().contains_key(&format!("site/milestone/{page}"))
        );
    }
}

#[test]
fn no_new_file_differs_from_another_only_in_case() {
    let project = project();
    project.write("plan/milestones/Beta.md", "Notes\n");
    project.write("agents.md", "Mine\n");
    let run = project.run(&["create", "milestone", "--title", "Beta", "--id", "v2"]);
    assert!(run.stderr.contains("from plan/milestones/Beta.md only in case"), "{run:?}");
    project.run(&["init", "--agent", "codex"]).exits(0);
    let files = project.files();
    assert!(!files.contains_key("AGENTS.md") && !files.contains_key("plan/milestones/beta.md"));
    assert!(project.read("agents.md").starts_with("Mine\n"));
}

#[test]
fn a_file_can_be_renamed_in_case_alone() {
    let text = work("work-001", "", "");
    let project = Sandbox::new(&[("plan/work/WORK-001-a.md", &text)]);
    project.run(&["migrate", "filenames", "--apply"]).exits(0);
    assert_eq!(Vec::from_iter(project.files()), [("plan/work/work-001-a.md".into(), text.into())]);
}

#[test]
fn a_file_named_for_a_device_is_reported_and_never_waited_for() {
    let project = project();
    // A path with Windows' prefix can name such a file there too.
    #[expect(clippy::disallowed_methods)]
    let folder = fs::canonicalize(project.root().join("plan")).unwrap();
    fs::write(folder.join("con.md"), work("WORK-002", "", "")).unwrap();
    let issues = &project.json(&["validate"])["issues"];
    assert!(column(issues, "type").contains(&"unportable-name".to_owned()), "{issues}");
    fs::remove_file(folder.join("con.md")).unwrap();
}

#[test]
fn paths_are_typed_with_either_slash_and_printed_with_one() {
    let project = Sandbox::new(&[
        ("plan.toml", r"dir = 'docs\plan'".to_owned()),
        ("docs/plan/WORK-001-a.md", work("WORK-001", "", "")),
    ]);
    let renumber = ["renumber", "WORK-001", "--dry-run", "--file", r"docs\plan\WORK-001-a.md"];
    assert_eq!(project.json(&renumber)["oldPath"], "docs/plan/WORK-001-a.md");
    assert_eq!(project.json(&["show", "WORK-001"])["path"], "docs/plan/WORK-001-a.md");

    let page = project.json(&["render", "WORK-001", "--out", "out/a.html"]);
    assert_eq!(page["out"], format!("{}/out/a.html", shown_path(project.root())));
    let printed = [project.run(&["build"]).stdout, project.run(&["history"]).stderr];
    for text in printed {
        assert!(text.contains("/project") && !text.contains(['\\', '?']), "{text}");
    }
}

#[test]
fn a_file_whose_path_is_over_260_characters_can_be_changed() {
    let folder = ["a".repeat(100), "b".repeat(100), "c".repeat(100)].join("/");
    let path = format!("plan/work/{folder}/WORK-001-a.md");
    let project = Sandbox::new(&[(&*path, work("WORK-001", "", ""))]);
    project.run(&["update", "WORK-001", "--status", "ready"]).exits(0);
    assert!(project.read(&path).contains("ready"));
}

#[test]
fn a_checkout_with_crlf_gives_the_same_answers() {
    let project = project();
    let main = Tree::init(&project);
    main.json(&["create", "work", "--title", "B", "--criterion", "C", "--status", "ready"]);
    main.json(&["update", "WORK-001", "--status", "done"]);
    main.commit();
    let answers = |name: &str, setting: &str| {
        main.git(&["clone", "--config", setting, ".", &format!("../{name}")]);
        let clone = main.beside(name);
        let agent = clone.worktree(&format!("{name}-agent"));
        agent.json(&["update", "WORK-002", "--check", "C", "--status", "done"]);
        agent.commit();
        clone.json(&["update", "WORK-001", "--note", "Two\nlines"]);
        let text = clone.read("plan/work/WORK-001-a.md");
        let lone_feeds = text.replace("\r\n", "").matches('\n').count();
        assert_eq!(lone_feeds == 0, name == "crlf");
        json!([
            clone.run(&["validate", "--since", "HEAD~1"]).json()["issues"],
            clone.json(&["history"]),
            clone.run(&["drift"]).json(),
            column(&clone.json(&["status"])["finished"], "id"),
            clone.git(&["diff", "--numstat"]),
        ])
    };
    assert_eq!(answers("crlf", "core.autocrlf=true"), answers("lf", "core.autocrlf=false"));
}

#[cfg(windows)]
#[test]
fn verify_finds_a_batch_file_by_its_bare_name() {
    let project = project();
    project.write(
        "plan/work/WORK-001-a.md",
        work("WORK-001", "", "## Acceptance Criteria\n- [ ] Tests"),
    );
    project.write("bin/npm.cmd", "@exit /b %1\r\n");
    let verify = |code| {
        let mut command =
            project.command(&["verify", "WORK-001", "--check", "Tests", "--", "npm", code]);
        plan_tests::Run::from(command.env("PATH", project.root().join("bin")).output().unwrap())
    };
    assert!(verify("3").exits(1).stderr.contains("exited with 3"));
    verify("0").exits(0);
    assert!(project.read("plan/work/WORK-001-a.md").contains("npm.cmd 0"));
}

#[cfg(windows)]
#[test]
fn claude_is_found_as_a_batch_file() {
    let project = project();
    // npm puts a script for `sh` beside it, which Windows cannot start.
    project.write("bin/claude", "#!/bin/sh\n");
    project.write("bin/claude.cmd", "@exit /b 1\r\n");
    let mut command = project.command(&["research", "run", "--dry-run", "Add a timer"]);
    let run =
        plan_tests::Run::from(command.env("PATH", project.root().join("bin")).output().unwrap());
    assert!(run.stdout.contains("/bin/claude.cmd"), "{run:?}");
}
