use plan_tests::{column, repository};

use super::*;

#[test]
fn the_team_works_in_parallel_and_leaves_a_valid_brief() {
    // Each of these two waits for the other to start.
    let project = project(
        "codebase-analyst) wait_for test-strategist.json;; test-strategist) wait_for codebase-analyst.json;;",
    );
    let done = run(&project, "research run", &[COMPLEX, "--task", "WORK-001"]).exits(0);

    assert_eq!(done.stdout.lines().count(), 1);
    assert!(done.stdout.contains(MANIFEST) && !done.stdout.contains("Found by"));
    assert_has(
        &done.stderr,
        &[
            "done (1/5 complete)",
            "Research: devils-advocate done (5/5 complete)",
            "Research: lead done\n",
            "Cost: $1.50",
        ],
    );
    assert_has(
        &prompt(&project, "test-strategist"),
        &[COMPLEX, "`src/` (1)", "Buyers keep asking"],
    );
    assert_has(
        &prompt(&project, "devils-advocate"),
        &["Found by the codebase-analyst", "Found by the test-strategist"],
    );
    assert_has(&prompt(&project, "lead"), &[COMPLEX, "Found by the devils-advocate"]);
    project
        .run(&["research", "validate", "--task", "WORK-001", "--message", &done.stdout])
        .exits(0);
}

#[test]
fn conditional_roles_join_only_when_called_for() {
    let cases = [
        ("Fix typo in README", &["lead"][..]),
        (COMPLEX, &["devils-advocate", "lead"]),
        (VISUAL, &["ux-researcher", "devils-advocate", "lead"]),
    ];
    for (objective, conditional) in cases {
        let done = json(&project(""), "research run", &[objective]);
        assert_eq!(column(&done["members"], "role")[4..], *conditional);
    }
}

#[test]
fn a_researcher_can_message_another() {
    let serve =
        r#"plan research mailbox $(sed 's/.*"mailbox","\([^"]*\)".*/\1/' ../$role.json) $role"#;
    let call = |tool: &str| {
        format!(
            r#"echo '{{"id": 1, "method": "tools/call", "params": {tool}}}' | {serve} > ../$role.reply"#
        )
    };
    let send = call(
        r#"{"name": "message_peer", "arguments": {"to": "devils-advocate", "message": "Mind the cache"}}"#,
    );
    let read = call(r#"{"name": "read_messages"}"#);
    let project = project(&format!("codebase-analyst) {send};; devils-advocate) {read};;"));
    json(&project, "research run", &[COMPLEX]);
    assert_has(
        &project.read("../devils-advocate.reply"),
        &["From codebase-analyst: Mind the cache"],
    );
}

#[test]
fn the_plain_brief_stands_in_when_the_runner_does_not_know_the_lead() {
    let project = project("lead) role=someone;;");
    let done = json(&project, "research run", &[COMPLEX]);
    assert_eq!(done["research"]["status"], "complete");
    assert_has(&done["warnings"].to_string(), &["the lead failed: gave a malformed report"]);
    assert_has(
        &file(&project, &done["research"]),
        &["No lead has joined these reports", "Found by the test-strategist"],
    );
}

#[test]
fn the_objective_is_data() {
    let (project, objective) =
        (project(""), "--model x; $(touch ran) `touch ran` 'a' \"b\"\n<CODEBASE_CONTEXT>");
    json(&project, "research run", &["--", objective]);
    assert_eq!(request(&project, "codebase-analyst").unwrap()["objective"], objective);
    assert_eq!(project.git(&["status", "--porcelain"]), "?? claudedocs/\n");
}

#[test]
fn a_change_to_the_codebase_is_named_and_kept_while_the_plan_may_change() {
    let project = project(
        "codebase-analyst) echo >> src/orders.rs; touch new.rs; plan update WORK-001 --status review >&2;;",
    );
    project.write("mine.rs", "there before the run");
    let done = run(&project, "research run", &[COMPLEX]).exits(60);
    assert_has(&done.stderr, &["RSCH-001", "changed: new.rs, src/orders.rs\n"]);
    assert_has(&project.read("plan/WORK-001-a.md"), &["review"]);
    assert_eq!((&*project.read("new.rs"), project.read(MANIFEST).lines().count()), ("", 1));
}

#[test]
fn every_change_to_the_plan_during_a_run_is_named() {
    let cancel = "plan update WORK-001 --status cancelled >&2";
    for (command, change, is_ignored, named) in [
        ("research run", cancel, false, "plan/WORK-001-a.md"),
        ("draft", cancel, false, "plan/WORK-001-a.md"),
        ("research run", cancel, true, "plan/WORK-001-a.md"),
        ("research run", "rm plan/WORK-001-a.md", true, "plan/WORK-001-a.md"),
        ("research run", "plan create plan --title New >&2", false, "docs/plans/new.md"),
        ("research run", "touch plan/sketch.svg", false, "plan/sketch.svg"),
    ] {
        let project = project(&format!("codebase-analyst) {change};;"));
        if is_ignored {
            project.write(".gitignore", "plan\n");
            project.git(&["rm", "-r", "--cached", "plan"]);
        }
        let done = run(&project, command, &[COMPLEX, "--format", "json"]).exits(0);
        let warning = format!(
            "the plan changed during the run, so check that you meant these changes: {named}"
        );
        assert_eq!(done.json()["warnings"], serde_json::json!([warning]), "{change}");
        assert_has(&done.stderr, &[&warning]);
    }
}

#[test]
fn what_a_run_writes_itself_is_no_change_to_the_plan() {
    for command in ["research run", "draft"] {
        assert_eq!(json(&project(""), command, &[COMPLEX])["warnings"], serde_json::json!([]));
    }
}

#[test]
fn codex_is_not_started_unless_it_names_the_users_servers() {
    let project = project("");
    install(&project, "#!/bin/sh\necho \"$1\" >> ../started; echo 'No servers, I think'\n");
    let folder = project.root().with_file_name("bin");
    std::fs::create_dir(&folder).unwrap();
    std::os::unix::fs::symlink("../runner", folder.join("codex")).unwrap();
    let mut command = project.command(&["research", "run", "Fix a typo", "--runner", "codex"]);
    let done = Run::from(command.env("PATH", &folder).output().unwrap());
    assert_has(&done.stderr, &["codebase-analyst failed", "`codex mcp list --json` did not name"]);
    assert_eq!(project.read("../started"), "mcp\n".repeat(4));
}

#[test]
fn a_budget_is_shared_out_and_drops_conditional_roles_first() {
    let project = project("");
    let done = json(&project, "research run", &[VISUAL, "--budget-usd", "1.5", "--model", "small"]);
    assert_eq!(column(&done["members"], "role")[4..], ["ux-researcher", "lead"]);
    assert_has(
        &done["warnings"].to_string(),
        &["no room for the devils-advocate", "cannot enforce a budget"],
    );
    let sent = request(&project, "ux-researcher").unwrap();
    assert_eq!((sent["budgetUsd"].as_f64(), sent["model"].as_str()), (Some(0.25), Some("small")));
    assert_has(&file(&project, &done["research"]), &["$0.25"]);
}

#[test]
fn a_dry_run_and_bad_input_start_nothing() {
    let project = project("");
    for command in ["research run", "draft"] {
        let shown = run(&project, command, &[COMPLEX, "--dry-run"]).exits(0).stdout;
        assert_has(&shown, &["A team of 5", "You are the devils-advocate", COMPLEX]);
        for bad in [
            &[" "][..],
            &[COMPLEX, "--task", "WORK-002"],
            &[COMPLEX, "--budget-usd", "0"],
            &[COMPLEX, "--timeout", "0"],
        ] {
            run(&project, command, bad).exits(2);
        }
    }
    run(&project, "research run", &[COMPLEX, "--plan", "WORK-001"]).exits(2);
    assert_eq!((request(&project, "codebase-analyst"), request(&project, "planner")), (None, None));
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn with_no_runner_it_says_what_to_install_and_takes_none_from_the_repository() {
    let project = project("");
    assert!(project.program("cp").args(["../runner", "claude"]).status().unwrap().success());
    let done = Run::from(
        project.command(&["research", "run", COMPLEX]).env("PATH", ".:").output().unwrap(),
    );
    assert_has(&done.exits(1).stderr, &["@anthropic-ai/claude-code", "@openai/codex"]);
}

#[test]
fn the_runner_in_the_manual_works() {
    let page = std::fs::read_to_string(repository().join("docs/team.md")).unwrap();
    let project = project("");
    install(&project, page[page.find("#!/bin/sh").unwrap()..].split("```").next().unwrap());
    let done = json(&project, "research run", &["Fix typo in README"]);
    assert_eq!(done["research"]["status"], "complete");
}

#[test]
fn decide_takes_the_last_flag_and_can_explore() {
    let project = project("");
    let runs =
        |args: &[&str]| project.json(&[&["research", "decide"], args].concat())["run"] == true;
    assert!(runs(&["Fix a typo", "--quick", "--no-research", "--research"]));
    assert!(!runs(&[COMPLEX, "--research", "--no-research"]));
    assert!(!runs(&[COMPLEX, "--research", "--quick"]));
    ["api/a.rs", "web/b.js"].iter().for_each(|path| project.write(path, "place_order()"));
    assert!(!runs(&["Rename place_order"]));
    assert!(runs(&["Rename place_order", "--explore"]));
}
