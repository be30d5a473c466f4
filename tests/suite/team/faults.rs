use std::process::Stdio;

use plan_tests::column;

use super::*;

/// A child that ignores SIGTERM and holds the pipes open. Its process id goes to `../pid`.
const STRAY: &str = "(trap '' TERM; exec sleep 600) & echo $! > ../pid.new; mv ../pid.new ../pid";

fn assert_stray_is_gone(project: &Sandbox) {
    let pid = project.read("../pid");
    eventually("the stray process ends", || {
        // Where nothing reaps orphans, a dead one stays listed as a zombie.
        let check = format!("! kill -0 {0} || grep -q ') Z' /proc/{0}/stat", pid.trim());
        project.program("sh").args(["-c", &check]).output().unwrap().status.success()
    });
}

#[test]
fn each_fault_costs_one_role_and_is_named() {
    let faults = [
        ("kill -SEGV $$", "crashed (signal: 11"),
        ("echo 'Invalid API key' >&2; exit 1", "crashed (exit status: 1): Invalid API key"),
        ("echo 'It all looks fine.'; exit", "answered in prose instead of JSON"),
        (r#"echo '{"summary": "No list."}'; exit"#, "malformed report: missing field `findings`"),
        ("exit", "ended without a report"),
        ("cat /dev/zero", "wrote more than 32768 KiB of output"),
    ];
    for (fault, cause) in faults {
        let project = project(&format!("test-strategist) {STRAY}; {fault};;"));
        let done = json(&project, "research run", &[COMPLEX]);
        let errors = column(&done["members"], "error");
        assert_has(&errors[3], &[cause]);
        assert_eq!(errors.iter().filter(|error| *error == "null").count(), 5);
        assert_eq!(done["research"]["status"], "partial");
        assert_has(
            &file(&project, &done["research"]),
            &["test-strategist: no findings received", cause],
        );
        assert_stray_is_gone(&project);
    }
}

#[test]
fn a_hang_ends_at_the_deadline_with_its_whole_group() {
    let project = project(&format!("test-strategist) trap '' TERM; {STRAY}; wait;;"));
    let done = run(&project, "research run", &[COMPLEX, "--timeout", "3"]).exits(0);
    assert_has(
        &done.stderr,
        &["test-strategist failed (4/5 complete): timed out after 3 s", "devils-advocate done"],
    );
    assert_stray_is_gone(&project);
}

#[test]
fn when_all_fail_run_breaks_the_protocol_and_draft_still_writes_its_plan() {
    let project = project("*) exit 1;;");
    let done = run(&project, "research run", &[COMPLEX]).exits(60);
    assert_has(&done.stderr, &["only 0 of the 4 core researchers", "error: RSCH-006"]);

    let done = json(&project, "draft", &[COMPLEX]);
    assert_has(&done["warnings"].to_string(), &["RSCH-006", "an outline without steps"]);
    assert_has(&file(&project, &done), &[COMPLEX, "codebase-analyst: no findings received"]);
}

#[test]
fn an_interruption_ends_every_agent_and_keeps_the_reports_that_are_in() {
    for (command, signal) in [("research run", "INT"), ("draft", "TERM")] {
        let project = project(&format!("devils-advocate) {STRAY}; wait;;"));
        let plan = team(&project, command, &[COMPLEX])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        eventually("the last researcher starts", || project.root().join("../pid").exists());
        assert!(
            project
                .program("sh")
                .args(["-c", &format!("kill -{signal} {}", plan.id())])
                .status()
                .unwrap()
                .success()
        );

        assert_has(
            &Run::from(plan.wait_with_output().unwrap()).exits(130).stderr,
            &["was interrupted"],
        );
        assert_stray_is_gone(&project);
        assert_has(&project.read(MANIFEST), &["partial", "Found by the codebase-analyst"]);
        assert_eq!(project.git(&["status", "--porcelain"]), "?? claudedocs/\n");
    }
}
