//! The remote goes away, hangs, or loses its answer.

use std::fs;
use std::time::Duration;

use plan_tests::Service;
use serde_json::json;

use super::*;

/// The ref is updated, and the server dies before it says so.
const LOSE_ANSWER: &str = "if [ $1 = committed ]; then kill -9 $PPID; fi";

/// The same, and from then on the server refuses every connection.
const LOSE_ANSWER_AND_GO: &str =
    "if [ $1 = committed ]; then git config daemon.uploadpack false; rm $0; kill -9 $PPID; fi";

fn come_back(server: &GitServer) {
    server.git(&["config", "--unset", "daemon.uploadpack"]);
}

#[test]
fn a_claim_is_refused_and_other_writes_go_on_and_are_told_later() {
    let project = project(3);
    let (server, ada, bo) = team(&project);
    take(&ada, "ada");
    take(&ada, "ada");
    server.set(Service::Down);

    let refusal = ada.run(&["next", "--claim", "--as", "ada"]).exits(1).json();
    assert_eq!(refusal["code"], "REMOTE_UNAVAILABLE");
    assert_has(refusal["hint"].as_str().unwrap(), "local");
    assert_eq!(column(&ada.json(&["next"])["items"], "id"), ["WORK-003"]);
    assert_has(&warnings(&ada.json(&["status"])["shared"]), "origin cannot be reached");
    assert_eq!(warnings(&ada.json(&["update", FIRST, "--check", "One"])), "");
    assert_has(
        &warnings(&ada.json(&["update", FIRST, "--status", "done"])),
        "do not know the latest of WORK-001",
    );
    assert_has(&warnings(&ada.json(&["release", "WORK-002"])), "WORK-001, WORK-002");
    assert_has(
        &warnings(&ada.json(&["claim", "WORK-003", "--as", "ada", "--local"])),
        "WORK-003 is claimed in this clone alone",
    );
    assert_has(&warnings(&bo.json(&["release", FIRST, "--force"])), "are not known");
    assert_has(&warnings(&create(&ada, "New")), "WORK-004 is not reserved");
    assert_eq!(ada.run(&["sync"]).exits(1).json()["code"], "REMOTE_UNAVAILABLE");
    assert_eq!(ada.json(&["sync", "--dry-run"])["pushed"].as_array().unwrap().len(), 4);

    server.set(Service::Up);
    assert_eq!(warnings(&create(&ada, "Next")), "");
    assert_eq!(offered(&bo), ["WORK-002"]);
    assert_eq!(column(&bo.json(&["status"])["finished"], "id"), [FIRST]);
    assert_eq!(create(&bo, "Other")["id"], "WORK-006");
    assert_eq!(warnings(&ada.json(&["status"])["shared"]), "");
}

#[test]
fn the_next_contact_reports_each_clash_and_the_first_to_push_wins() {
    let project = project(3);
    let (server, ada, bo) = team(&project);
    server.set(Service::Down);
    ada.json(&["claim", FIRST, "--as", "ada", "--local"]);
    ada.json(&["update", "WORK-002", "--status", "done"]);
    ada.json(&["update", "WORK-003", "--status", "done"]);
    let path = create(&ada, "Mine")["path"].as_str().unwrap().to_owned();
    server.set(Service::Up);
    take(&bo, "bo");
    take(&bo, "bo");
    bo.json(&["update", "WORK-003", "--status", "done"]);
    create(&bo, "Theirs");

    let told = warnings(&create(&ada, "Later"));
    let clashes = [
        "WORK-001 was held by ada here, but bo has claimed it in another clone",
        "WORK-002 was finished here, but bo has claimed it in another clone",
        "WORK-003 was finished both here and on the branch bo of another clone",
        "WORK-004 was given to a new item both here and in another clone; \
         `plan renumber WORK-004 --file plan/work/WORK-004-mine.md` gives this one a free id",
    ];
    assert_eq!(told, clashes.join("\n"));
    assert_eq!(warnings(&ada.json(&["status"])["shared"]), told);
    let renumbered = ada.json(&["renumber", "WORK-004", "--file", &path]);
    assert_eq!((&renumbered["new"], warnings(&renumbered)), (&json!("WORK-006"), String::new()));
    assert_eq!(column(&ada.run(&["sync"]).exits(1).json()["clashes"], "message"), clashes[..3]);
    assert_eq!(ada.json(&["sync"])["clashes"], json!([]));

    assert_eq!(column(&ada.json(&["status"])["claims"], "holder"), ["bo"]);
    let clash = "WORK-002 was held by bo here, but another clone has finished it on the branch ada";
    assert_eq!(bo.run(&["sync"]).exits(1).json()["clashes"], json!([{ "message": clash }]));
}

#[test]
fn a_push_whose_answer_was_lost_counts_once() {
    let project = project(2);
    let (server, ada, bo) = team(&project);
    server.hook("reference-transaction", LOSE_ANSWER);
    assert_eq!(take(&ada, "ada"), FIRST);
    let created = create(&ada, "New");
    assert_eq!((&created["id"], warnings(&created)), (&json!("WORK-003"), String::new()));
    assert_eq!(warnings(&ada.json(&["update", FIRST, "--status", "done", "--check", "One"])), "");
    assert_eq!(offered(&bo), ["WORK-002"]);
}

#[test]
fn a_push_that_arrived_just_before_an_outage_is_known_as_ours_afterwards() {
    let project = project(2);
    let (server, ada, bo) = team(&project);
    let lose_a_claim = |id| {
        server.hook("reference-transaction", LOSE_ANSWER_AND_GO);
        assert_eq!(
            ada.run(&["claim", id, "--as", "ada"]).exits(1).json()["code"],
            "REMOTE_UNAVAILABLE"
        );
        come_back(&server);
        assert_eq!(stored(&server)["items"][id]["claim"]["holder"], "ada");
    };
    lose_a_claim(FIRST);
    assert_eq!(take(&ada, "ada"), FIRST);
    // A claim that was never granted is taken back, even if nobody tries it again.
    lose_a_claim("WORK-002");
    ada.json(&["sync"]);
    assert_eq!(offered(&bo), ["WORK-002"]);

    server.hook("reference-transaction", LOSE_ANSWER_AND_GO);
    assert_has(&warnings(&create(&ada, "New")), "WORK-003 is not reserved");
    come_back(&server);
    assert_eq!(create(&bo, "Other")["id"], "WORK-004");
    assert_eq!(ada.json(&["sync"])["clashes"], json!([]));
}

#[test]
fn an_id_that_a_refused_write_has_reserved_is_free_for_its_retry_alone() {
    let project = project(1);
    let (_server, ada, bo) = team(&project);
    let link = ada.root.join("plan/.plangraph");
    let args = ["create", "work", "--title", "New", "--id", "WORK-050"];
    std::os::unix::fs::symlink("work", &link).unwrap();
    ada.run(&args).exits(1);
    fs::remove_file(link).unwrap();
    bo.run(&args).exits(3);
    ada.json(&args);
}

#[test]
fn a_remote_that_hangs_holds_up_no_other_edit_and_is_given_up() {
    let project = project(2);
    let (server, ada, _) = team(&project);
    server.set(Service::Hanging);
    let before = server.connections();
    let mut claim = ada.command(&["claim", FIRST, "--as", "ada"]);
    let mut claim = claim.env("PLAN_REMOTE_TIMEOUT", "600").stderr(Stdio::null()).spawn().unwrap();
    while server.connections() == before {
        std::thread::sleep(Duration::from_millis(5));
    }
    ada.json(&["update", "WORK-002", "--priority", "high"]);
    assert!(claim.try_wait().unwrap().is_none());
    server.set(Service::Hanging);
    assert_eq!(claim.wait().unwrap().code(), Some(1));

    let output = ada.command(&["sync"]).env("PLAN_REMOTE_TIMEOUT", "0.5").output().unwrap();
    assert_eq!(Run::from(output).exits(1).json()["error"], "origin did not answer within 500ms");
}

#[test]
fn a_host_that_refuses_the_push_is_quoted() {
    let project = project(1);
    let (server, ada, _) = team(&project);
    server.hook("pre-receive", "echo 'only branches here' >&2; exit 1");
    let refusal = ada.run(&["claim", FIRST, "--as", "ada"]).exits(1).json();
    assert_has(refusal["error"].as_str().unwrap(), "only branches here");
    assert_has(refusal["hint"].as_str().unwrap(), "`ref`");
    assert!(ada.git(&["status", "--porcelain"]).is_empty());
}
