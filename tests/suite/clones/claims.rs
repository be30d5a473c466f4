//! Claims and finishes while the remote is there.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::json;

use super::*;

const MINUTE: i64 = 60_000;

#[test]
fn a_claim_holds_in_another_clone_until_it_is_released() {
    let project = project(2);
    let (server, ada, bo) = team(&project);
    assert_eq!([take(&ada, "ada"), take(&bo, "bo")], [FIRST, "WORK-002"]);

    let refusal = bo.run(&["claim", FIRST, "--as", "ada"]).exits(1).json();
    assert_eq!(refusal["code"], "CLAIMED");
    assert_has(refusal["error"].as_str().unwrap(), "claimed by ada in another clone until");
    let claim = &bo.json(&["status"])["claims"][0];
    assert_eq!(
        json!([claim["branch"], claim["otherClone"], claim["here"]]),
        json!(["ada", true, false])
    );
    bo.run(&["release", FIRST]).exits(1);
    assert!(!stored(&server).to_string().contains(ada.root.to_str().unwrap()));

    ada.json(&["release", FIRST]);
    assert_eq!(take(&bo, "bo"), FIRST);
}

#[test]
fn clones_and_worktrees_that_claim_at_once_under_one_name_get_different_items() {
    let project = project(6);
    let (server, ada, bo) = team(&project);
    let trees =
        [ada.worktree("a2"), bo.worktree("b2"), server.cloned("cy"), server.cloned("di"), ada, bo];
    let runs =
        at_once(trees.iter().map(|tree| tree.command(&["next", "--claim", "--as", "agent"])));
    let ids = runs.into_iter().flat_map(|run| column(&run.exits(0).json()["items"], "id"));
    assert_eq!(ids.collect::<BTreeSet<_>>().len(), 6);
}

#[test]
fn a_copy_of_a_clone_is_another_clone() {
    let project = project(3);
    let (_server, ada, _) = team(&project);
    ada.json(&["sync"]);
    Run::from(project.program("cp").args(["-a", "../ada", "../copy"]).output().unwrap()).exits(0);
    let copy = ada.beside("copy");
    assert_eq!(
        [take(&ada, "a"), take(&copy, "a"), take(&ada, "a")],
        [FIRST, "WORK-002", "WORK-003"]
    );
}

#[test]
fn a_finish_is_known_before_its_branch_and_ends_with_the_merge() {
    let project = project(1);
    let (_server, ada, bo) = team(&project);
    take(&ada, "ada");
    ada.json(&["update", FIRST, "--status", "done"]);
    let finished = || {
        let finish = &bo.json(&["status"])["finished"][0];
        json!([finish["branch"], finish["committed"], finish["otherClone"]])
    };
    assert!(offered(&bo).is_empty());
    assert_eq!(finished(), json!(["ada", false, true]));

    ada.commit();
    ada.git(&["push", "origin", "ada"]);
    bo.git(&["fetch"]);
    assert_eq!(finished(), json!(["origin/ada", true, true]));
    bo.git(&["merge", "origin/ada"]);
    assert_eq!(bo.json(&["status"])["finished"], json!([]));

    bo.json(&["update", FIRST, "--status", "ready"]);
    assert_eq!(offered(&Tree::of(&project)), [FIRST]);
}

#[test]
fn a_finish_by_hand_is_told_and_stays_when_its_clone_has_only_pushed_it() {
    let project = project(1);
    let (server, _, bo) = team(&project);
    bo.git(&["clone", "--depth=1", &server.url(), "../hosted"]);
    let hosted = bo.beside("hosted");
    take(&hosted, "ada");
    hosted.write(FIRST_PATH, &hosted.read(FIRST_PATH).replace("in-progress", "done"));
    assert_eq!(hosted.json(&["sync"])["pushed"], json!([FIRST]));
    hosted.commit();
    hosted.git(&["push", "origin", "HEAD:refs/heads/feature"]);
    hosted.git(&["reset", "--hard", "origin/main"]);
    hosted.json(&["sync"]);
    bo.json(&["sync"]);
    assert_eq!(column(&bo.json(&["status"])["finished"], "id"), [FIRST]);
}

#[test]
fn a_clone_with_the_history_tells_shallow_ones_that_a_finish_was_reverted() {
    let project = project(1);
    let (server, ada, bo) = team(&project);
    take(&ada, "ada");
    ada.json(&["update", FIRST, "--status", "done"]);
    ada.commit();
    bo.git(&["pull", "../ada", "ada"]);
    bo.git(&["revert", "--no-edit", "HEAD"]);
    bo.git(&["push", "origin", "HEAD:main"]);
    bo.json(&["sync"]);
    bo.git(&["clone", "--depth=1", &server.url(), "../hosted"]);
    assert_eq!(take(&bo.beside("hosted"), "cy"), FIRST);
}

#[test]
fn deleting_an_item_ends_no_claim_of_another_clone() {
    let project = project(1);
    let (server, ada, bo) = team(&project);
    take(&ada, "ada");
    bo.json(&["sync"]);
    bo.json(&["delete", FIRST]);
    bo.json(&["sync"]);
    assert!(offered(&server.cloned("cy")).is_empty());
}

#[test]
fn a_claim_holds_for_a_clone_that_knows_the_item_by_its_old_id() {
    let project = project(1);
    let (_server, ada, bo) = team(&project);
    ada.json(&["renumber", FIRST]);
    assert_eq!(take(&bo, "bo"), FIRST);
    assert!(offered(&ada).is_empty());
    bo.json(&["release", FIRST]);
    assert_eq!(take(&ada, "ada"), "WORK-002");
    assert!(offered(&bo).is_empty());
}

#[test]
fn a_holder_learns_of_a_takeover_and_of_a_forced_release() {
    let project = project(2);
    let (_server, ada, bo) = team(&project);
    take(&ada, "ada");
    take(&ada, "ada");
    let taken = bo.json(&["claim", FIRST, "--as", "bo", "--takeover"]);
    assert_eq!(taken["previous"]["holder"], "ada");
    bo.json(&["release", "WORK-002", "--force"]);

    let clashes = json!([
        { "message": "WORK-001 was held by ada here, but bo has claimed it in another clone" },
        { "message": "WORK-002 was held by ada here, but another clone has released it" }
    ]);
    assert_eq!(ada.run(&["sync"]).exits(1).json()["clashes"], clashes);
    assert_has(&warnings(&ada.json(&["update", FIRST, "--check", "One"])), "claimed by bo");
    assert_eq!(offered(&ada), ["WORK-002"]);
}

#[test]
fn reading_and_most_updates_leave_the_network_alone() {
    let project = project(2);
    let (server, ada, bo) = team(&project);
    take(&ada, "ada");
    let before = server.connections();
    ada.json(&["update", FIRST, "--check", "One"]);
    ada.json(&["update", "WORK-002", "--priority", "high"]);
    ada.json(&["next", "--claim", "--as", "ada", "--dry-run"]);
    ada.json(&["create", "work", "--title", "New", "--dry-run"]);
    ada.json(&["sync", "--dry-run"]);
    for command in ["status", "next", "list"] {
        assert_eq!(ada.json(&[command])["shared"]["ageMinutes"], 0);
        assert_eq!(bo.json(&[command])["shared"], json!({ "remote": "origin" }));
    }
    assert_eq!(server.connections(), before);
    assert!(!bo.root.join(".git/plangraph").exists());
}

#[test]
fn a_renewal_is_pushed_once_a_quarter_of_the_claim_has_passed() {
    let project = project(1);
    let (server, ada, _) = team(&project);
    ada.json(&["claim", FIRST, "--as", "ada", "--ttl", "400ms"]);
    let renewed = || stored(&server)["items"][FIRST]["claim"]["renewed"].as_i64().unwrap();
    let before = renewed();
    std::thread::sleep(Duration::from_millis(101));
    ada.json(&["update", FIRST, "--check", "One"]);
    assert!(renewed() > before + 100);
}

#[test]
fn a_wrong_clock_neither_cuts_a_claim_short_nor_makes_it_last() {
    let project = project(4);
    let (server, ada, bo) = team(&project);
    for (ttl, number) in ["2m", "1ms", "1ms", "1h"].into_iter().zip(1..) {
        ada.json(&["claim", &format!("WORK-00{number}"), "--as", "ada", "--ttl", ttl]);
    }
    let mut state = stored(&server);
    for (number, shift) in [(1, -9 * MINUTE), (2, 9 * MINUTE), (3, -9 * MINUTE), (4, -90 * MINUTE)]
    {
        let renewed = &mut state["items"][format!("WORK-00{number}")]["claim"]["renewed"];
        *renewed = json!(renewed.as_i64().unwrap() + shift);
    }
    store(&project, &server, &state.to_string());
    bo.json(&["sync"]);
    assert_eq!(offered(&bo), ["WORK-002", "WORK-003", "WORK-004"]);
}

#[test]
fn a_claim_follows_a_task_whose_list_one_clone_has_numbered_afresh() {
    const TASKS: &str = "specs/001-login/tasks.md";
    let list = |tasks: &[&str]| {
        let lines = tasks.iter().zip(1..).map(|(task, n)| format!("- [ ] T00{n} [P] {task}\n"));
        format!("# Tasks\n\n## Phase 1: Setup\n\n{}", lines.collect::<String>())
    };
    let spec = ("specs/001-login/spec.md", "# Feature Specification: Login\n".to_owned());
    let project = Sandbox::new(&[
        (TASKS, list(&["Form", "Route"])),
        spec,
        (".specify/memory/constitution.md", String::new()),
    ]);
    let (_server, ada, bo) = team(&project);
    let title =
        |clone: &Tree| clone.json(&["next", "--claim", "--as", "a"])["items"][0]["title"].clone();
    assert_eq!(title(&ada), "Form");
    bo.write(TASKS, &list(&["Schema", "Form", "Route"]));
    assert_eq!([title(&bo), title(&bo)], ["Schema", "Route"]);
    assert!(offered(&ada).is_empty());
    assert_eq!(column(&ada.json(&["status"])["claims"], "here"), ["true", "false"]);
}

#[test]
fn a_lost_ledger_or_a_deleted_ref_frees_no_item() {
    let project = project(3);
    let (server, ada, bo) = team(&project);
    take(&ada, "ada");
    take(&bo, "bo");
    for home in std::fs::read_dir(bo.root.join(".git/plangraph")).unwrap() {
        let _ = std::fs::remove_file(home.unwrap().path().join("claims.json"));
    }
    assert_eq!(offered(&bo), ["WORK-003"]);
    server.git(&["update-ref", "-d", REF]);
    assert_eq!(offered(&bo), ["WORK-003"]);
    assert_eq!(offered(&server.cloned("cy")), ["WORK-003"]);
    assert_eq!(offered(&ada), ["WORK-003"]);
    assert_eq!(column(&ada.json(&["status"])["claims"], "here"), ["true", "false"]);
}

#[test]
fn a_claim_that_cannot_be_written_is_taken_back() {
    let project = project(1);
    let (_server, ada, bo) = team(&project);
    // A link in the place of the lock's folder makes every write fail, and no rehearsal.
    std::os::unix::fs::symlink("work", ada.root.join("plan/.plangraph")).unwrap();
    assert_eq!(ada.run(&["claim", FIRST, "--as", "ada"]).exits(1).json()["code"], "IO");
    assert_eq!(offered(&bo), [FIRST]);
}
