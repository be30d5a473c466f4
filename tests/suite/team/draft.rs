use plan_research::{DraftInput, Host, Options, Runner};
use plan_tests::column;

use super::*;

const BRIEF: &str = "<details open>";

#[test]
fn the_full_path_gives_a_plan_with_its_brief() {
    let project = project("");
    let flags = [
        COMPLEX,
        "--task",
        "WORK-001",
        "--research",
        "--no-clarify",
        "--no-align",
        "--no-interview",
    ];
    let done = json(&project, "draft", &flags);

    let plan = file(&project, &done);
    let context = plan.split("\n## ").find(|section| section.starts_with("Context")).unwrap();
    assert_has(
        context,
        &[BRIEF, "Research Brief", "Found by the devils-advocate", "src/orders.rs:1"],
    );
    assert_has(
        &plan,
        &[
            "source: WORK-001",
            "## Unresolved Questions\n\n- Is &lt;b&gt;mail&lt;/b&gt; wanted too?\n",
        ],
    );
    assert_has(&prompt(&project, "planner"), &[COMPLEX, "Found by the devils-advocate"]);
    let shown = project.json(&["show", done["id"].as_str().unwrap()]);
    assert_eq!(column(&shown["steps"], "verify"), ["A client gets it."]);
    assert_eq!(column(&shown["criteria"], "text"), ["A buyer is told"]);
    project.run(&["validate"]).exits(0);
    project.run(&["research", "validate", "--task", "WORK-001"]).exits(0);
}

#[test]
fn the_degraded_path_gives_an_outline_and_warns_only_if_asked() {
    let project = Sandbox::new(&[("src/orders.rs", "fn place_order() {}")]);
    for (flags, warns, id) in
        [(&[][..], false, "sync-place-order"), (&["--research"], true, "sync-place-order-2")]
    {
        let mut command = project.command(&[&["draft", "Sync place_order"], flags].concat());
        let done = Run::from(command.env("PATH", "").output().unwrap()).exits(0);
        assert_eq!(
            (done.stderr.contains("falling back to Explore"), done.stderr.is_empty()),
            (warns, !warns)
        );
        let shown = project.json(&["show", id]);
        assert!(
            column(&shown["steps"], "text").is_empty() && !file(&project, &shown).contains(BRIEF)
        );
        assert_eq!(column(&shown["files"], "path"), ["src/orders.rs"]);
    }
}

#[test]
fn a_runner_command_that_is_not_there_stops_only_research_run() {
    let project = project("");
    let missing = [COMPLEX, "--runner-command", "./missing"];
    let done = run(&project, "draft", &missing).exits(0);
    assert_has(
        &(done.stderr + &done.stdout),
        &["warning: `./missing` is not a program", "Outlined docs/plans/"],
    );
    run(&project, "research run", &missing).exits(1);
}

#[test]
fn the_skipped_path_starts_only_the_planner() {
    for flags in [
        &["Fix typo in README"][..],
        &[COMPLEX, "--no-research", "--quick"],
        &[COMPLEX, "--research-bg", "--quick"],
    ] {
        let project = project("");
        let done = json(&project, "draft", flags);
        assert_eq!(
            (column(&done["members"], "role"), &done["roles"]),
            (vec!["planner".into()], &Value::Array(vec![]))
        );
        let plan = file(&project, &done);
        assert!(plan.contains("Send an event.") && !plan.contains(BRIEF));
    }
}

#[test]
fn an_edit_meanwhile_is_only_a_warning() {
    let done = run(&project("planner) touch src/mine.rs;;"), "draft", &[COMPLEX]).exits(0);
    assert_has(&done.stderr, &["warning: RSCH-001", "src/mine.rs"]);
}

#[test]
fn a_step_that_refers_to_nothing_is_kept_as_text() {
    let project = project(
        r#"planner) printf %s '{"steps": [{"text": "See {% ref \"WORK-404\" /%}."}], "tests": [" "]}'; exit;;"#,
    );
    let done = json(&project, "draft", &["Fix typo in README"]);
    assert_has(&file(&project, &done), &[r"1. [ ] See \{% ref"]);
}

#[test]
fn answers_reach_the_planner_and_the_plan() {
    struct Author;
    impl Host for Author {
        fn ask(&self, question: &str) -> Option<String> {
            question.contains("mail").then(|| "Only in the app".to_owned())
        }
    }
    let project = project("");
    let mut options = Options::default();
    options.runner = Runner::command(&project.root().join("../runner"));
    let store = plan_store::Project::open(project.root()).unwrap();
    let mut input = DraftInput::new(COMPLEX);
    for no_clarify in [false, true] {
        input.no_clarify = no_clarify;
        let plan = project.read(
            &plan_research::draft(&store, &input, &options, &Author).unwrap().plan.unwrap().path,
        );
        assert_eq!(plan.contains("Only in the app"), !no_clarify);
        assert_eq!(prompt(&project, "planner").contains("Only in the app"), !no_clarify);
        assert_eq!(plan.contains("## Unresolved Questions"), no_clarify);
    }
}

#[test]
fn background_research_adds_its_brief_and_keeps_edits() {
    let project = project("codebase-analyst) wait_for go;;");
    let done = json(
        &project,
        "draft",
        &["Fix typo in README", "--research-bg", "--budget-usd", "6", "--timeout", "60"],
    );
    let first = file(&project, &done);
    assert!(first.contains("Send an event.") && !first.contains(BRIEF));

    project.write(
        done["path"].as_str().unwrap(),
        first.replace("A quick scan", "My own note.\n\nA quick scan"),
    );
    project.run(&["update", done["id"].as_str().unwrap(), "--step", "1"]).exits(0);
    project.write("../go", "");

    eventually("the brief arrives", || file(&project, &done).contains(BRIEF));
    assert_has(
        &file(&project, &done),
        &["My own note.", "1. [x] Send an event.", "Found by the codebase-analyst"],
    );
    assert_eq!(request(&project, "codebase-analyst").unwrap()["budgetUsd"], 1.0);
}

#[test]
fn reports_outlive_the_plan_they_were_for() {
    let project = project("codebase-analyst) rm docs/plans/a.md;;");
    project.write("docs/plans/a.md", "# Plan: A\n");
    let done = json(&project, "research run", &[COMPLEX, "--plan", "a"]);
    assert_has(&done["warnings"].to_string(), &["without the plan a"]);
    assert_has(&file(&project, &done["research"]), &["Found by the codebase-analyst"]);
}
