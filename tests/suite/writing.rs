//! Edits change what was asked and nothing else, also when many happen at once.

use std::collections::BTreeSet;
use std::process::Stdio;

use plan_core::ops::{ShowInput, UpdateInput};
use plan_store::Project;
use plan_tests::{Run, Sandbox, column, work};
use serde_json::json;

const PATH: &str = "plan/work/WORK-090-a.md";

fn project(body: &str) -> Sandbox {
    Sandbox::new(&[(PATH, work("WORK-090", "status = 'ready'  tags=\"a\" odd=[1, 2]", body))])
}

/// Starts them all, and only then waits for any.
fn at_once(project: &Sandbox, args: impl Fn(usize) -> String) -> Vec<Run> {
    let start = |number| {
        let mut command = project.command(&args(number).split(' ').collect::<Vec<_>>());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let children: Vec<_> = (10..26).map(start).collect();
    children
        .into_iter()
        .map(|child| Run::from(child.wait_with_output().unwrap()).exits(0))
        .collect()
}

#[cfg(unix)]
#[test]
fn only_the_value_changes_and_git_sees_nothing_else() {
    use std::os::unix::fs::PermissionsExt;
    let project = project("Text.  \n\n\n* [ ]   a");
    let (file, before) = (project.root().join(PATH), project.read(PATH));
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    project.git(&["init"]);
    project.git(&["add", "."]);
    project.run(&["update", "WORK-090", "--status", "done"]).exits(0);
    assert_eq!(project.read(PATH), before.replace("ready", "done"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(project.git(&["status", "--porcelain"]), format!("AM {PATH}\n"));
}

#[test]
fn any_value_reads_back_after_a_second_edit_too() {
    let project = project("");
    for value in [
        "a\"b",
        "it's",
        "\\",
        "\\n\\\"",
        "$& $1",
        "%}",
        "{% /work %}",
        "`a`",
        "two\nlines",
        "<!--",
        "“a”",
    ] {
        project.run(&["update", "WORK-090", "--assignee", value, "--tags", value]).exits(0);
        project
            .run(&["update", "WORK-090", "--priority", "low", "--attr", &format!("odd={value}")])
            .exits(0);
        let attributes = project.json(&["show", "WORK-090"])["attributes"].clone();
        assert_eq!(
            ["assignee", "tags", "odd"].map(|name| attributes[name].as_str().unwrap()),
            [value; 3]
        );
    }
}

#[test]
fn hostile_prose_leaves_the_structure_alone() {
    for text in [
        "{% /work %}",
        "## Blocked by\n- {% ref \"WORK-090\" /%}",
        "# Title",
        "- [ ] box",
        "```\nopen",
        "<!-- open",
    ] {
        let project = project("- [ ] a");
        project.run(&["update", "WORK-090", "--note", text, "--resolve", text]).exits(0);
        project.run(&["update", "WORK-090", "--resolve", "The end."]).exits(0);
        let shown = project.json(&["show", "WORK-090"]);
        assert_eq!(
            (column(&shown["criteria"], "text"), &shown["dependencies"]),
            (vec!["a".into()], &json!([]))
        );
        assert!(shown["body"].as_str().unwrap().ends_with("The end."), "{text}");
        let created = project.json(&["create", "work", "--title", text]);
        let title = project.json(&["show", created["id"].as_str().unwrap()])["title"].clone();
        assert_eq!(title, text.replace('\n', " "));
    }
    let project = project("");
    let before = project.files();
    let refused = project.run(&[
        "update",
        "WORK-090",
        "--note",
        "<<<<<<< a\n=======\n>>>>>>> b",
        "--format",
        "json",
    ]);
    assert_eq!(
        (refused.exits(1).json()["code"].as_str(), project.files()),
        (Some("UNSAFE_EDIT"), before)
    );
}

#[test]
fn an_exact_text_wins_and_a_miss_withholds_the_finish() {
    let project = project("- [ ] Tests pass\n- [ ] Tests");
    let before = project.read(PATH);
    let run = project
        .run(&["update", "WORK-090", "--check", "Tests", "--check", "Docs", "--status", "done"])
        .exits(1);
    assert!(
        run.stdout.contains("\"Docs\" matches no criterion")
            && run.stdout.contains("withheld: --status")
    );
    assert_eq!(project.read(PATH), before.replace("[ ] Tests\n", "[x] Tests\n"));
}

#[test]
fn a_near_or_shared_id_is_refused_with_its_candidates() {
    let project = project("");
    let update = |id| project.run(&["update", id, "--status", "done", "--format", "json"]);
    assert_eq!(update("WORK-09").exits(2).json()["details"]["candidates"], json!(["WORK-090"]));
    project.write("plan/copy.md", project.read(PATH));
    assert_eq!(
        update("WORK-090").exits(1).json()["details"]["candidates"],
        json!(["plan/copy.md", PATH])
    );
    assert!(!project.read(PATH).contains("done"));
}

#[test]
fn sixteen_processes_tick_sixteen_criteria() {
    let project = project(&(10..26).map(|number| format!("- [ ] c{number}\n")).collect::<String>());
    at_once(&project, |number| format!("update WORK-090 --check c{number}"));
    assert_eq!(
        project.json(&["show", "WORK-090"])["progress"],
        json!({ "done": 16, "total": 16, "unit": "criteria" })
    );
}

#[test]
fn projects_that_share_a_file_lose_none_of_each_others_writes() {
    let plan = "docs/plans/shared.md";
    for (id, path, folders) in
        [("shared", plan, ["plan", "roadmap"]), ("WORK-090", PATH, ["plan", "plan/work"])]
    {
        let project = project("");
        project.write(plan, "# Plan: Shared\n");
        project.write("roadmap/README.md", "");
        at_once(&project, |number| {
            format!("--dir {} update {id} --note note-{number}", folders[number % 2])
        });
        assert_eq!(project.read(path).matches("note-").count(), 16);
    }
}

#[test]
fn sixteen_processes_create_sixteen_ids() {
    let project = Sandbox::empty();
    let runs = at_once(&project, |_| "create work --title Same --format json".to_owned());
    let ids: BTreeSet<_> = runs.iter().map(|run| run.json()["id"].to_string()).collect();
    assert_eq!((ids.len(), project.files().len()), (16, 16));
}

#[test]
fn any_title_gives_a_usable_file_name() {
    let project = Sandbox::empty();
    for title in ["検索を速くする", "🎉", "../../up", &"long ".repeat(100), &"語".repeat(500)]
    {
        let created = project.json(&["create", "work", "--title", title]);
        let name = created["file"].as_str().unwrap().strip_prefix("plan/work/").unwrap();
        assert!(name.len() < 120 && !name.contains('/') && !name.ends_with("-.md"), "{name}");
    }
    assert!(!column(&project.json(&["validate"])["issues"], "type").concat().contains("filename"));
}

#[test]
fn a_batch_comes_from_a_file_and_a_resolution_too() {
    let items = json!({ "items": [
        { "key": "a", "type": "work", "title": "A" },
        { "type": "work", "title": "B", "blockedBy": ["@a"] },
    ] });
    let project = Sandbox::new(&[
        ("items.json", items.to_string()),
        ("notes/done.md", "\u{FEFF}- Did it.\r\n".into()),
    ]);
    assert_eq!(
        column(&project.json(&["create", "--from", "items.json"])["items"], "id"),
        ["WORK-001", "WORK-002"]
    );
    let mut update = project.command(&[
        "update",
        "WORK-002",
        "--resolve",
        "no",
        "--resolve-file",
        "notes/done.md",
    ]);
    Run::from(update.current_dir(project.root().join("plan")).output().unwrap()).exits(0);
    assert!(
        project
            .read("plan/work/WORK-002-b.md")
            .ends_with("2026-03-02\n\n- Did it.\n\n{% /work %}\n")
    );
}

#[test]
fn an_open_project_sees_every_outside_change() {
    let sandbox = project("- [ ] a\n- [ ] b");
    let open = Project::open(sandbox.root()).unwrap();
    let done = || open.show(&ShowInput::new("WORK-090")).unwrap().progress.done;
    // Long enough for the file's times to be trusted. Then it changes with the same size and time.
    std::thread::sleep(std::time::Duration::from_millis(150));
    assert_eq!(done(), 0);
    let file = sandbox.root().join(PATH);
    let modified = file.metadata().unwrap().modified().unwrap();
    sandbox.write(PATH, sandbox.read(PATH).replace("[ ] a", "[x] a"));
    std::fs::File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
    assert_eq!(done(), 1);
    // Another file of that size and time takes its place, and then the first comes back.
    let first = sandbox.read(PATH);
    for (text, ticks) in [(first.replace("[x] a", "[ ] a"), 0), (first, 1)] {
        std::thread::sleep(std::time::Duration::from_millis(150));
        assert_ne!(done(), ticks);
        let other = sandbox.root().join("other");
        std::fs::write(&other, text).unwrap();
        std::fs::File::options().write(true).open(&other).unwrap().set_modified(modified).unwrap();
        std::fs::rename(other, &file).unwrap();
        assert_eq!(done(), ticks);
    }

    let mut tick = UpdateInput::new("WORK-090");
    tick.check.push("b".into());
    sandbox.write(PATH, sandbox.read(PATH).replace("About", "Other"));
    open.update(&tick).unwrap();
    assert!(done() == 2 && sandbox.read(PATH).contains("Other"));
    std::fs::remove_file(file).unwrap();
    assert!(open.show(&ShowInput::new("WORK-090")).is_err());
}

#[test]
fn a_list_flag_given_twice_keeps_both_values() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    project.run(&["update", "WORK-001", "--tags", "a", "--tags", "b"]).exits(0);
    assert!(project.read("plan/a.md").contains(r#"tags="a, b""#));
}
