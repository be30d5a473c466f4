//! What reaches a terminal, a pipe and a script.

use std::io::Read;
use std::process::Stdio;

use plan_tests::{Run, Sandbox, work};
use serde_json::Value;

fn many(count: usize, body: &str) -> Sandbox {
    let project = Sandbox::empty();
    for id in (1..=count).map(|number| format!("WORK-{number:03}")) {
        project.write(&format!("plan/{id}-a.md"), work(&id, "status=\"ready\"", body));
    }
    project
}

fn words(command: &str) -> Vec<&str> {
    command.split_whitespace().collect()
}

#[test]
fn a_cut_list_gives_the_total_and_the_way_to_the_rest() {
    let project = many(25, "");
    let text = |command| project.run(&words(command)).exits(0).stdout;
    assert!(text("list --limit 2").ends_with("2 of 25 shown; --offset 2 continues\n"));
    assert!(text("search about").ends_with("20 of 25 shown; --offset 20 continues\n"));
    assert!(text("next").contains("25 are ready; --count 25 lists them"));
    assert!(text("status").contains("5 of 25; `plan next --count 25` lists all"));
    assert_eq!(text("status").lines().filter(|line| line.contains("no-milestone")).count(), 1);
}

#[test]
fn a_slow_pipe_gets_everything_and_a_closed_one_no_complaint() {
    let project = many(10, &"word ".repeat(10_000));
    let start = || {
        let mut command = project.command(&words("list --full --format json"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let (mut slow, mut all) = (start(), Vec::new());
    while slow.stdout.as_mut().unwrap().take(20_000).read_to_end(&mut all).unwrap() > 0 {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(slow.wait().unwrap().success());
    assert_eq!(
        serde_json::from_slice::<Value>(&all).unwrap()["items"].as_array().unwrap().len(),
        10
    );

    let mut closed = start();
    drop(closed.stdout.take());
    assert_eq!(Run::from(closed.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn terminal_escapes_in_a_file_never_get_through() {
    let evil = "\u{1B}]0;x\u{7}\u{1B}[2J\u{9B}2J";
    let text = format!(
        "{{% work id=\"WORK-001\" status=\"ready\" source=\"{evil}\" %}}\n# A{evil}\n- [ ] a{evil}\n{{% /work %}}"
    );
    // Of the control characters, a name on Windows can have only the last.
    let name = if cfg!(windows) { "\u{9B}2J" } else { evil };
    let project = Sandbox::new(&[(format!("plan/{name}.md").as_str(), text)]);
    let commands = "list|show WORK-001|search a|context WORK-001|next|status|validate|graph|graph --format dot|\
                    graph --format mermaid|list --format json|update WORK-001 --check a|update WORK-001 --supersedes X";
    for command in commands.split('|') {
        let Run { stdout, stderr, .. } =
            project.run(&[&words(command)[..], &["--color", "always"]].concat());
        let printed = stdout + &stderr;
        assert!(printed.contains("WORK-001"), "{command}: {printed}");
        assert!(
            !["\u{1B}]", "\u{1B}[2J", "\u{7}", "\u{9B}"].iter().any(|raw| printed.contains(raw)),
            "{command}"
        );
    }
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let project = many(1, "");
    let is_coloured = |variables: &[(&str, &str)]| {
        project
            .command(&["status"])
            .envs(variables.iter().copied())
            .output()
            .unwrap()
            .stdout
            .contains(&0x1B)
    };
    assert!(!is_coloured(&[("TERM", "xterm")]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_diagnostic_shows_its_line_and_a_hint() {
    let project = many(1, "## Criteria\n\nAfter é {% ref \"WORK-010\" /%}.");
    project.write("plan.toml", "[rules]\nno-milestone = 'off'");
    assert_eq!(
        project.run(&["validate"]).exits(1).stdout,
        "error[broken-ref]: WORK-001 refers to WORK-010, which does not exist
 --> plan/WORK-001-a.md:7:9
  |
7 | After é {% ref \"WORK-010\" /%}.
  |         ^^^^^^^^^^^^^^^^^^^^^
  |
  = help: did you mean WORK-001?

1 entity: 1 error, 0 warnings, 0 info
"
    );
}

#[test]
fn exit_codes_are_refrakts_and_errors_have_one_shape() {
    let project = many(1, "");
    project.write("plan/milestones/taken.md", "");
    for (code, command) in [
        (1, "nonsense"),
        (1, "status --dir nowhere"),
        (2, "status --bad"),
        (2, "next --count 0"),
        (2, "next --type spec"),
        (2, "next-id milestone"),
        (2, "validate --bad"),
        (1, "update WORK-001 --bad x"),
        (1, "update WORK-001 --status nope"),
        (1, "update WORK-001 --status="),
        (2, "update WORK-404 --status done"),
        (2, "create work"),
        (2, "create work --title A --status nope"),
        (2, "create milestone --title A"),
        (1, "create milestone --id v1 --title Taken"),
        (3, "create work --id WORK-001 --title A"),
    ] {
        assert_eq!(project.run(&words(command)).code, code, "{command}");
        let run = project.run(&[&words(command)[..], &["--format", "json"]].concat()).exits(code);
        assert!(
            run.stdout.is_empty()
                && run.json()["error"].is_string()
                && run.json()["code"].is_string(),
            "{command}"
        );
    }
    project.run(&words("next --tag none")).exits(1);
    project.run(&words("validate --strict")).exits(1);
    project.run(&words("next-id work --dir nowhere")).exits(0);
    project.run(&words("update WORK-001 --status nope --status done")).exits(0);
    assert!(project.run(&[]).exits(0).stdout.contains("plan context"));
    assert!(project.run(&words("completions bash")).exits(0).stdout.contains("--blocked-by"));
}

#[test]
fn an_unknown_flag_gets_a_tip_only_if_one_is_like_it() {
    let project = many(1, "");
    let complaint = |command| project.run(&words(command)).exits(1).stderr;
    assert!(!complaint("update WORK-001 --colleague Sam").contains("tip:"));
    assert!(complaint("update WORK-001 --tag new").contains("'--tags'"));
}

#[test]
fn a_graph_that_mermaid_would_not_draw_gets_a_hint() {
    let warning = |items: usize, refs: usize| {
        let project = Sandbox::empty();
        let id = |number: usize| format!("{}-{number}", "A".repeat(200));
        let body: String = (0..refs).map(|to| format!("{{% ref \"{}\" /%}}\n", id(to))).collect();
        for number in 0..items {
            project.write(&format!("plan/{number}.md"), work(&id(number), "", &body));
        }
        let run = project.run(&["graph", "--format", "mermaid"]).exits(0);
        assert!(run.stdout.starts_with("flowchart"));
        run.stderr
    };
    assert_eq!(warning(20, 5), "");
    assert!(warning(250, 0).contains("at most 50,000"));
    assert!(warning(30, 20).contains("at most 500"));
}
