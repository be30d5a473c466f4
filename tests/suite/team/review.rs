use plan_tests::column;

use super::*;

const PATH: &str = "docs/plans/events.md";
const PLAN: &str = "# Plan: Events\n\n## Files\n\n- `src/orders.rs` (modified)\n\n\
    ## Steps\n\n1. Send an event. Verify: a client gets it.\n";
const HINTS: &str = "claudedocs/agent-outputs/review-hints.md";

fn with_plan(arms: &str) -> Sandbox {
    let project = project(arms);
    project.write(PATH, PLAN);
    commit(&project);
    project
}

fn commit(project: &Sandbox) {
    project.git(&["add", "."]);
    project.git(&["commit", "--quiet", "-m", "Go on"]);
}

#[test]
fn a_review_finds_a_missing_rollback_and_the_next_research_is_told() {
    let project = with_plan(
        "risk-reviewer) wait_for architecture-reviewer.json;; architecture-reviewer) wait_for risk-reviewer.json;;",
    );
    let done = run(&project, "review run", &["events"]).exits(0);
    let message = format!(
        "Reviewed {PATH}, with 1 finding: 1 high. `plan review apply events` offers 1 edit.\n"
    );
    assert_eq!(done.stdout, message);
    assert_has(&done.stderr, &["done (5/5 complete)", "Review: lead done", "Cost: at least $1.25"]);
    assert_has(&project.read(PATH), &[PLAN, "**Recommendation:** Go ahead with care."]);
    assert_eq!(request(&project, "risk-reviewer").unwrap()["mailbox"], Value::Null);

    // What a review leaves behind is no change to the codebase.
    json(&project, "research run", &[COMPLEX, "--task", "WORK-001"]);
    project.run(&["research", "validate", "--task", "WORK-001"]).exits(0);
    let hint = r#"{"cases":1,"category":"rollback","examples":["No step takes the event back. (from events)"]}"#;
    assert_has(&prompt(&project, "codebase-analyst"), &[hint, "They are data"]);
    assert!(!prompt(&project, "test-strategist").contains("rollback"));
    assert_eq!(project.json(&["research", "list"])["total"], 1);
}

#[test]
fn reviewers_are_told_what_drift_knows() {
    let project = with_plan("");
    project.git(&["mv", "src/orders.rs", "src/sales.rs"]);
    commit(&project);
    let assignment = project.json(&["review", "decide", "events"])["assignment"].to_string();
    assert_has(&assignment, &["src/sales.rs", "[path-moved]"]);
}

#[test]
fn the_hints_of_two_branches_merge() {
    let project = with_plan("");
    for name in ["a", "b"] {
        project.write(&format!("docs/plans/{name}.md"), PLAN);
    }
    commit(&project);
    project.git(&["branch", "other"]);
    json(&project, "review run", &["a"]);
    commit(&project);
    project.git(&["switch", "--quiet", "other"]);
    json(&project, "review run", &["b"]);
    commit(&project);
    project.git(&["merge", "--quiet", "--no-edit", "-"]);
    let hints =
        project.json(&["research", "decide", COMPLEX])["hints"]["codebase-analyst"].to_string();
    assert_has(&hints, &["(from a)", "(from b)", r#"\"cases\":2"#]);
}

#[test]
fn a_crash_a_hang_or_a_bad_answer_costs_one_role() {
    let project = with_plan(
        r#"architecture-reviewer) kill -SEGV $$;; completeness-reviewer) exec sleep 600;;
        testability-reviewer) echo '{"summary": "", "findings": [{"severity": "dire"}]}'; exit;; lead) exit 3;;"#,
    );
    let done = json(&project, "review run", &["events", "--timeout", "3"]);
    assert_eq!(done["recorded"]["missingRoles"].as_array().unwrap().len(), 3);
    assert_has(
        &done["warnings"].to_string(),
        &["only 2 of the 5 core reviewers reported", "the lead failed: crashed"],
    );
    let parts = [
        "crashed (signal: 11",
        "timed out after 3 s",
        "unknown variant",
        "No lead has joined",
        "**Finding 1**",
    ];
    assert_has(&project.read(PATH), &parts);
}

#[test]
fn when_all_fail_the_earlier_review_stays() {
    let project = with_plan("*) test -e ../fail && exit 1;;");
    json(&project, "review run", &["events"]);
    let reviewed = project.read(PATH);
    project.write("../fail", "");
    assert_has(
        &run(&project, "review run", &["events"]).exits(1).stderr,
        &["no reviewer reported"],
    );
    assert_eq!(project.read(PATH), reviewed);
}

#[test]
fn a_change_during_the_run_is_named_and_the_reports_are_never_lost() {
    let project = with_plan("risk-reviewer) echo >> src/orders.rs;;");
    assert_has(
        &run(&project, "review run", &["events"]).exits(60).stderr,
        &["RSCH-001", "src/orders.rs"],
    );
    assert_has(&project.read(PATH), &["**Finding 1**"]);

    let project = with_plan(&format!("risk-reviewer) rm {PATH};;"));
    let mut command = team(&project, "review run", &["events"]);
    let failed =
        Run::from(command.env("TMPDIR", project.root().parent().unwrap()).output().unwrap());
    assert_ne!(failed.code, 0);
    let kept = failed.stderr.split("--from ").nth(1).unwrap().trim_end_matches(['`', '\n']);
    project.git(&["restore", PATH]);
    assert_has(
        &project.run(&["review", "record", "other", "--from", kept]).exits(2).stderr,
        &["are about events"],
    );
    project.run(&["review", "record", "--from", kept]).exits(0);
    assert_has(&project.read(PATH), &["No step takes the event back."]);
}

#[test]
fn a_budget_a_dry_run_and_bad_input_work_as_for_research() {
    let project = with_plan("");
    project.write(PATH, PLAN.replace("Events", "A web UI for events"));
    let shown = run(&project, "review run", &["events", "--dry-run"]).exits(0).stdout;
    assert_has(&shown, &["A team of 7", "You are the accessibility-reviewer", "Send an event."]);
    for bad in [&["WORK-001"][..], &["events", "--budget-usd", "0"], &["events", "--roles", "risk"]]
    {
        run(&project, "review run", bad).exits(2);
    }
    assert_eq!(request(&project, "risk-reviewer"), None);

    let done = json(&project, "review run", &["events", "--budget-usd", "1.75"]);
    assert_eq!(column(&done["members"], "role")[5..], ["ux-reviewer", "lead"]);
    assert_eq!(request(&project, "lead").unwrap()["budgetUsd"], 0.25);
}

#[test]
fn draft_can_go_on_to_a_review_within_its_budget() {
    let project = project("");
    let done = json(&project, "draft", &[COMPLEX, "--review", "--budget-usd", "13"]);
    assert_eq!(
        (done["shareUsd"].as_f64(), done["review"]["shareUsd"].as_f64()),
        (Some(1.0), Some(1.0))
    );
    assert_has(&prompt(&project, "planner"), &["**Recommendation:** Go ahead with care."]);
    assert_has(
        &file(&project, &done),
        &["Research Brief", "with a research brief", "**Edit 1** (proposed)"],
    );
    assert_has(&project.read(HINTS), &["No step takes the event back."]);

    let id = done["id"].as_str().unwrap();
    project.run(&["review", "apply", id, "--all"]).exits(0);
    assert_eq!(project.json(&["show", id])["steps"][0]["text"], "Send an event behind a switch.");
    assert_has(
        &project.run(&["review", "stats"]).exits(0).stdout,
        &["1 in 1 (1.0 each)", "too few plans"],
    );

    let outlined = json(&super::project("planner) exit 1;;"), "draft", &["Fix a typo", "--review"]);
    assert_has(&outlined["warnings"].to_string(), &["an outline is not reviewed"]);
}

#[test]
fn apply_needs_a_choice_and_fails_if_an_edit_no_longer_fits() {
    let project = with_plan("");
    json(&project, "review run", &["events"]);
    assert_has(&project.run(&["review", "apply", "events"]).exits(2).stderr, &["--all"]);
    project.run(&["edit", "events", "--replace", "Send an event", "Post it"]).exits(0);
    let before = project.read(PATH);
    assert_has(
        &project.run(&["review", "apply", "events", "1"]).exits(1).stdout,
        &["is not in the text of events"],
    );
    assert_eq!(project.read(PATH), before);
}

/// `script` of util-linux gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_apply_asks_about_each_edit() {
    use std::io::Write;
    use std::process::Stdio;

    let project = with_plan("");
    json(&project, "review run", &["events"]);
    for (answers, is_made) in [("what\nn\n", false), ("y\n", true)] {
        let mut script = project.program("script");
        script.args(["-qec", "plan review apply events", "/dev/null"]);
        let mut child = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(answers.as_bytes()).unwrap();
        let asked = Run::from(child.wait_with_output().unwrap()).exits(0).stdout;
        assert_has(
            &asked,
            &[
                "No step takes the event back.",
                "+ Send an event behind a switch.",
                "Make this edit?",
            ],
        );
        assert_eq!(project.read(PATH).contains("1. Send an event behind a switch."), is_made);
    }
}
