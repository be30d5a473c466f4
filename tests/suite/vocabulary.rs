//! How a project's own words, its parents and its unread files look in text and in static pages.

use plan_tests::{Sandbox, work};

const SETTINGS: &str = "[types.work]\nstatuses = { live = 'achieved', done = 'active' }\n\
                        [types.epic]\nlike = 'work'\n";

fn project() -> Sandbox {
    let epic = "{% epic id=\"EPIC-001\" status=\"ready\" %}\n# Sign in\n{% /epic %}\n";
    let project = Sandbox::new(&[("plan.toml", SETTINGS), ("plan/EPIC-001-a.md", epic)]);
    for (id, status) in [("WORK-001", "live"), ("WORK-002", "done")] {
        let attributes = format!("status=\"{status}\" parent=\"EPIC-001\"");
        project.write(&format!("plan/{id}-a.md"), work(id, &attributes, ""));
    }
    project
}

/// The output of a command, with one space between its columns.
fn text(project: &Sandbox, command: &str) -> String {
    let stdout = project.run(&Vec::from_iter(command.split(' '))).exits(0).stdout;
    let squeeze = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ") + "\n";
    stdout.lines().map(squeeze).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[test]
fn a_status_has_the_colour_of_its_stage_whatever_its_word() {
    let listed = text(&project(), "list --color always");
    assert_has(&listed, &["\u{1B}[32mlive", "\u{1B}[33mdone"]);
}

#[test]
fn own_types_parents_and_their_progress_are_shown() {
    let project = project();
    assert_has(
        &text(&project, "list"),
        &["EPIC-001 epic ready Sign in (1/2 under it finished)", "(part of EPIC-001)"],
    );
    assert_has(
        &text(&project, "show EPIC-001"),
        &["type epic", "1/2\n", "Children\nWORK-001 live"],
    );
    assert_has(
        &text(&project, "status"),
        &["Parents\nEPIC-001", "1/2 Sign in", "epic 1 1 ready", "work 2 1 active, 1 achieved"],
    );
}

#[test]
fn a_wrong_type_is_a_bad_argument_with_a_suggestion() {
    let project = project();
    for command in [
        "create epik --title A",
        "list --type work,epik",
        "search a --type epik",
        "next --type epik",
        "next --claim --as ada --type epik",
        "next-id epik",
    ] {
        let run = project.run(&Vec::from_iter(command.split(' '))).exits(2);
        assert_has(&run.stderr, &["did you mean `epic`?"]);
    }
}

#[test]
fn what_was_not_read_is_counted_and_can_be_named() {
    let project = project();
    project.write("plan/notes.md", "# Notes\n");
    project.write("backlog/config.yml", "project_name: A\n");
    for command in ["status", "validate", "validate --format github"] {
        let said = text(&project, command);
        assert_has(&said, &["1 Markdown file gave no entity", "backlog/ is in the", "`plan init`"]);
        assert!(!said.contains("plan/notes.md"), "{said}");
    }
    assert_has(&text(&project, "validate --all"), &["no entity:\nplan/notes.md\n"]);
}

#[test]
fn each_type_has_a_static_list_of_its_own_until_it_is_gone() {
    let project = project();
    text(&project, "build --out site");
    assert_has(&project.read("site/work/index~epic.html"), &["EPIC-001", "1/2"]);
    assert!(!project.read("site/work/index.html").contains("EPIC-001"));
    assert_has(&project.read("site/work/index.html"), &["data-stage=\"active\">done"]);
    std::fs::remove_file(project.root().join("plan/EPIC-001-a.md")).unwrap();
    text(&project, "build --out site");
    assert!(!project.root().join("site/work/index~epic.html").exists());
}
