use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use plan_store::ops::PlanEvent;
use plan_store::{ErrorCode, Project, Watcher};
use plan_tests::{Sandbox, Tree, work};
use serde_json::{Value, json};

use super::{FIRST, chain, first};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(20);

/// Starts a watcher, and lets it take the look that it starts with. Then only a report wakes it.
fn settled(sandbox: &Sandbox) -> (Project, Watcher) {
    let project = Project::discover(sandbox.root()).unwrap();
    let mut watcher = project.watch();
    assert_eq!(watcher.next_within(Duration::from_millis(100)), None);
    (project, watcher)
}

/// A change to several files may come in several events.
#[track_caller]
fn until(watcher: &mut Watcher, is_it: impl Fn(&PlanEvent) -> bool) -> PlanEvent {
    let start = Instant::now();
    loop {
        let event = watcher.next_within(PATIENCE).expect("the event never came");
        if is_it(&event) {
            return event;
        }
        assert!(start.elapsed() < PATIENCE, "only other events came, such as {event:?}");
    }
}

fn makes_ready(id: &str) -> impl Fn(&PlanEvent) -> bool {
    move |event| event.became_ready.iter().any(|item| item.id == id)
}

#[test]
fn a_saved_file_an_overlay_and_a_new_folder_are_each_an_event() {
    let sandbox = chain();
    let (project, mut watcher) = settled(&sandbox);
    sandbox.write(FIRST, first("done"));
    assert_eq!(until(&mut watcher, makes_ready("WORK-002")).paths, [FIRST]);
    project.set_overlay(FIRST, first("ready")).unwrap();
    assert_eq!(until(&mut watcher, makes_ready("WORK-001")).no_longer_ready, ["WORK-002"]);
    for (status, is_new) in [("draft", true), ("ready", false)] {
        sandbox.write("plan/a/b/c.md", work("WORK-003", &format!("status=\"{status}\""), ""));
        until(&mut watcher, |event| {
            (if is_new { &event.added } else { &event.changed }) == &["WORK-003"]
        });
    }
    sandbox.write("docs/plans/new.md", "# Plan: New\n\n## Steps\n\n- [ ] Go\n");
    until(&mut watcher, |event| event.added == ["new"]);
}

#[test]
fn it_outlives_wrong_settings_and_a_folder_that_is_gone() {
    let sandbox = chain();
    let (_, mut watcher) = settled(&sandbox);
    let has_error = |code| move |event: &PlanEvent| event.error.as_ref().map(|it| it.code) == code;
    sandbox.write("plan.toml", "[rules");
    until(&mut watcher, has_error(Some(ErrorCode::InvalidConfig)));
    fs::remove_file(sandbox.root().join("plan.toml")).unwrap();
    assert_eq!(until(&mut watcher, has_error(None)), PlanEvent::default());

    for gone in [sandbox.root().join("plan"), sandbox.root().to_owned()] {
        fs::remove_dir_all(gone).unwrap();
        until(&mut watcher, has_error(Some(ErrorCode::NoProject)));
        sandbox.write(FIRST, first("draft"));
        until(&mut watcher, has_error(None));
        while watcher.next_within(Duration::from_millis(100)).is_some() {}
        sandbox.write(FIRST, first("ready"));
        until(&mut watcher, makes_ready("WORK-001"));
    }
}

#[test]
fn it_follows_a_switch_of_branch_and_a_claim_in_another_worktree() {
    let sandbox = chain();
    let main = Tree::init(&sandbox);
    main.git(&["switch", "-qc", "moved"]);
    main.git(&["mv", "plan/work", "plan/tasks"]);
    main.write("plan/tasks/WORK-001-a.md", &first("done"));
    main.commit();
    let (_, mut watcher) = settled(&sandbox);
    for (branch, ready) in [("main", "WORK-001"), ("moved", "WORK-002"), ("main", "WORK-001")] {
        main.git(&["switch", "-q", branch]);
        until(&mut watcher, makes_ready(ready));
    }
    let other = main.worktree("other");
    while watcher.next_within(Duration::from_millis(100)).is_some() {}
    other.json(&["claim", "--as", "ada", "--ttl", "2s"]);
    assert_eq!(
        until(&mut watcher, |event| event.changed == ["WORK-001"]).no_longer_ready,
        ["WORK-001"]
    );
    until(&mut watcher, makes_ready("WORK-001"));
}

#[test]
#[cfg(unix)]
fn it_follows_links_even_while_they_lead_nowhere() {
    let sandbox = chain();
    sandbox.write("shared/settings.toml", "");
    for (link, target) in [("plan.toml", "shared/settings.toml"), ("plan/c.md", "../other/c.md")] {
        std::os::unix::fs::symlink(target, sandbox.root().join(link)).unwrap();
    }
    let (_, mut watcher) = settled(&sandbox);
    sandbox.write("other/c.md", work("WORK-003", "", ""));
    until(&mut watcher, |event| event.added == ["WORK-003"]);
    while watcher.next_within(Duration::from_millis(100)).is_some() {}
    sandbox.write("shared/settings.toml", "# Changed.");
    until(&mut watcher, |event| event.paths == ["plan.toml"]);
}

#[test]
fn a_stopper_ends_the_wait() {
    let sandbox = chain();
    let (_, watcher) = settled(&sandbox);
    let stopper = watcher.stopper();
    let waiting = std::thread::spawn(move || watcher.count());
    stopper.stop();
    assert_eq!(waiting.join().unwrap(), 0);
}

#[test]
fn the_command_prints_a_line_for_each_event_and_ends_with_its_reader() {
    let sandbox = chain();
    let mut command = sandbox.command(&["watch"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let line = |pipe: &mut dyn std::io::Read| BufReader::new(pipe).lines().next().unwrap().unwrap();
    assert!(line(child.stderr.as_mut().unwrap()).starts_with("Watching"));
    sandbox.json(&["update", "WORK-001", "--status", "done"]);
    let event: Value = serde_json::from_str(&line(&mut child.stdout.take().unwrap())).unwrap();
    assert_eq!(
        (&event["changed"], &event["becameReady"][0]["id"]),
        (&json!(["WORK-001"]), &json!("WORK-002"))
    );
    sandbox.write(FIRST, first("draft"));
    assert!(child.wait().unwrap().success());
}
