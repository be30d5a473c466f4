//! Claims, with real git and real processes.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use plan_tests::{Run, Sandbox, Tree, column, work};
use serde_json::{Value, json};

const ID: &str = "WORK-001";
const PATH: &str = "plan/WORK-001-a.md";

/// One ready item, and one that waits for it.
fn project() -> Sandbox {
    let waits = "## Blocked by\n\n- {% ref \"WORK-001\" /%}";
    Sandbox::new(&[
        (PATH, work(ID, "status=\"ready\"", "- [ ] One\n- [ ] Two")),
        ("plan/WORK-002-b.md", work("WORK-002", "status=\"ready\"", waits)),
    ])
}

fn offered(tree: &Tree) -> Vec<String> {
    column(&tree.run(&["next", "--count", "9"]).json()["items"], "id")
}

fn claim(tree: &Tree, ttl: &str) -> Value {
    tree.json(&["next", "--claim", "--as", "ada", "--ttl", ttl])
}

/// Leaves a claim that has run out.
fn abandon(tree: &Tree) {
    claim(tree, "1ms");
    std::thread::sleep(Duration::from_millis(2));
}

/// The branch of each item that is finished but not merged here, and whether it is committed.
fn finished(tree: &Tree) -> Value {
    let status = tree.json(&["status"]);
    let items = status["finished"].as_array().unwrap().iter();
    items.map(|item| json!([item["branch"], item["committed"]])).collect()
}

#[test]
fn eight_processes_under_one_name_have_one_winner_and_the_others_learn_who() {
    for args in [&["next", "--claim", "--as", "ada"], &["claim", ID, "--as", "ada"]] {
        let project = project();
        let main = Tree::init(&project);
        let trees = ["a", "b", "c", "d"].map(|name| main.worktree(name));
        let start =
            |tree: &Tree| tree.command(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let children: Vec<_> =
            trees.iter().chain(&trees).map(|tree| start(tree).unwrap()).collect();
        let runs = children.into_iter().map(|child| Run::from(child.wait_with_output().unwrap()));
        let (won, lost): (Vec<_>, Vec<_>) = runs.partition(|run| run.code == 0);
        assert_eq!(won.len(), 1, "{won:?}");
        let winner = won[0].json();
        assert_eq!(winner["context"]["entity"]["status"], "in-progress");
        for loser in lost.into_iter().map(|run| run.exits(1).json()) {
            let told =
                if args[0] == "next" { &loser["claims"][0] } else { &loser["details"]["claim"] };
            assert_eq!(
                (&told["holder"], &told["worktree"]),
                (&json!("ada"), &winner["claim"]["worktree"])
            );
        }
        assert_eq!(trees.iter().filter(|tree| tree.read(PATH).contains("in-progress")).count(), 1);
        assert_eq!(column(&main.json(&["status"])["claims"], "id"), [ID]);
        assert_eq!(main.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn expiry_and_release_make_it_ready_although_in_progress_was_merged() {
    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    abandon(&a);
    a.commit();
    assert_eq!(offered(&main), [ID]);
    main.git(&["merge", "a"]);
    assert_eq!([offered(&main), offered(&a)], [[ID]; 2]);
    assert_eq!(main.json(&["status"])["claims"][0]["expired"], true);

    assert_eq!(claim(&a, "1h")["previous"]["holder"], "ada");
    assert_eq!(main.run(&["release", ID]).exits(1).json()["code"], "CLAIMED");
    a.run(&["release", ID, "--as", "bo"]).exits(1);
    assert_eq!(a.json(&["release", ID])["status"], "ready");
    assert_eq!([offered(&main), offered(&a)], [[ID]; 2]);
    assert_eq!(a.json(&["release", ID])["released"], false);
}

#[test]
fn an_update_renews_the_claim_only_from_its_own_worktree() {
    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    claim(&a, "1h");
    let expires = || main.json(&["status"])["claims"][0]["expires"].as_str().unwrap().to_owned();
    let first = expires();
    std::thread::sleep(Duration::from_millis(1100));
    let warnings = &main.json(&["update", ID, "--priority", "low"])["warnings"];
    assert!(warnings[0].as_str().unwrap().contains("claimed by ada"));
    assert_eq!(expires(), first);
    assert_eq!(a.json(&["update", ID, "--status", "in-progress"])["warnings"], json!([]));
    assert!(expires() > first);
}

#[test]
fn whoever_was_taken_over_hears_of_it_and_cannot_free_the_item() {
    let project = project();
    let main = Tree::init(&project);
    let [a, b] = ["a", "b"].map(|name| main.worktree(name));
    claim(&a, "1h");
    assert_eq!(b.json(&["claim", ID, "--as", "bo", "--takeover"])["previous"]["branch"], "a");
    let warnings = &a.json(&["update", ID, "--check", "One"])["warnings"];
    assert!(warnings[0].as_str().unwrap().contains("claimed by bo"));
    a.run(&["release", ID]).exits(1);
    a.json(&["update", ID, "--status", "ready"]);
    assert!(offered(&a).is_empty());
    assert_eq!(
        b.run(&["claim", "WORK-002", "--as", "bo", "--takeover"]).json()["code"],
        "NOT_READY"
    );
    main.json(&["release", ID, "--force"]);
    assert_eq!(offered(&b), [ID]);
}

#[test]
fn a_finished_item_is_listed_with_its_branch_until_it_is_merged_here() {
    let project = project();
    let main = Tree::init(&project);
    let [a, behind] = ["a", "behind"].map(|name| main.worktree(name));
    abandon(&a);
    a.json(&["update", ID, "--status", "done"]);
    assert_eq!(finished(&main), json!([["a", false]]));
    a.commit();
    main.git(&["worktree", "remove", "../a"]);
    assert_eq!(finished(&main), json!([["a", true]]));
    assert!(offered(&main).is_empty());
    assert_eq!(main.run(&["claim", ID, "--as", "bo"]).exits(1).json()["code"], "CLAIMED");

    main.git(&["merge", "a"]);
    main.git(&["branch", "--delete", "a"]);
    assert_eq!((finished(&main), offered(&main)), (json!([]), vec!["WORK-002".to_owned()]));
    assert_eq!(finished(&behind), json!([["main", true]]));
    assert!(offered(&behind).is_empty());
}

#[test]
fn it_is_offered_again_once_its_branch_is_dropped_or_its_merge_undone() {
    for merged in [false, true] {
        let project = project();
        let main = Tree::init(&project);
        let a = main.worktree("a");
        claim(&a, "1h");
        a.json(&["update", ID, "--status", "done"]);
        a.commit();
        if merged {
            main.git(&["merge", "a"]);
            main.git(&["revert", "--no-edit", "HEAD"]);
            a.commit();
        } else {
            main.git(&["worktree", "remove", "../a"]);
            main.git(&["branch", "-D", "a"]);
        }
        assert_eq!((finished(&main), offered(&main)), (json!([]), vec![ID.to_owned()]));
    }
}

#[test]
fn a_holder_that_undoes_its_finish_and_goes_on_holds_the_item_again() {
    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    claim(&a, "1h");
    a.commit();
    a.json(&["update", ID, "--status", "done"]);
    a.git(&["restore", "."]);
    a.json(&["update", ID, "--check", "One"]);
    assert_eq!(main.run(&["next"]).exits(1).json()["claims"][0]["holder"], "ada");
}

#[test]
fn finishing_counts_by_hand_without_a_claim_and_on_no_branch() {
    let project = project();
    let main = Tree::init(&project);
    let [a, b] = ["a", "b"].map(|name| main.worktree(name));
    abandon(&a);
    a.write(PATH, &a.read(PATH).replace("in-progress", "review"));
    assert_eq!(finished(&main), json!([["a", false]]));
    main.json(&["release", ID, "--force"]);
    assert_eq!(offered(&main), [ID]);

    b.git(&["checkout", "--detach"]);
    b.json(&["update", ID, "--status", "done"]);
    b.commit();
    main.git(&["worktree", "move", "../b", "../moved"]);
    let commit = main.beside("moved").git(&["rev-parse", "HEAD"]);
    assert_eq!(finished(&main), json!([[commit.trim(), true]]));
}

#[test]
fn without_git_it_works_within_one_folder() {
    let project = project();
    let folder = Tree::of(&project);
    abandon(&folder);
    claim(&folder, "1h");
    assert!(offered(&folder).is_empty());
    folder.json(&["update", ID, "--status", "done"]);
    assert_eq!(claim(&folder, "1h")["items"][0]["id"], "WORK-002");
}

#[test]
fn two_plans_in_one_repository_keep_their_claims_apart() {
    let item = work(ID, "status=\"ready\"", "");
    let project = Sandbox::new(&[("x/plan/a.md", &item), ("y/plan/a.md", &item)]);
    let main = Tree::init(&project);
    let a = main.worktree("a");
    a.json(&["claim", ID, "--as", "ada", "--dir", "x/plan"]);
    a.json(&["update", ID, "--status", "done", "--dir", "x/plan"]);
    a.commit();
    assert_eq!(
        main.run(&["next", "--dir", "x/plan"]).exits(1).json()["finished"][0]["committed"],
        true
    );
    main.json(&["next", "--dir", "y/plan"]);
}

#[test]
fn reading_and_dry_runs_write_nothing_and_the_context_fits() {
    let project = project();
    let main = Tree::init(&project);
    main.json(&["status"]);
    main.json(&["next-id", "work"]);
    main.json(&["update", ID, "--note", &"word ".repeat(500), "--dry-run"]);
    assert_eq!(main.json(&["claim", "--as", "ada", "--dry-run"])["items"][0]["id"], ID);
    assert!(!project.root().join(".git/plangraph").exists());
    assert_eq!(main.git(&["status", "--porcelain", "--ignored"]), "");

    main.json(&["update", ID, "--note", &"word ".repeat(500)]);
    let claimed = main.json(&["claim", "--as", "ada", "--markdown", "--max-bytes", "600"]);
    let markdown = claimed["markdown"].as_str().unwrap();
    assert!(markdown.len() <= 600 && markdown.contains("- [ ] Two"), "{markdown}");
}

#[cfg(unix)]
#[test]
fn the_common_commands_start_no_git_while_claims_are_live() {
    use std::os::unix::fs::PermissionsExt;

    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    let spy = main.beside("spy");
    spy.write("git", "#!/bin/sh\necho >> \"$0.log\"\nexit 1\n");
    fs::set_permissions(spy.root.join("git"), fs::Permissions::from_mode(0o755)).unwrap();
    let starts_git = |tree: &Tree, args: &[&str]| {
        tree.command(args).env("PATH", &spy.root).output().unwrap();
        fs::remove_file(spy.root.join("git.log")).is_ok()
    };
    assert!(!starts_git(&a, &["claim", "--as", "ada"]));
    assert!(!starts_git(&a, &["update", ID, "--check", "One"]));
    for args in [&["next"][..], &["status"], &["graph"], &["validate"], &["context", ID]] {
        assert!(!starts_git(&main, args), "{args:?}");
    }
    assert!(!starts_git(&a, &["update", ID, "--status", "done"]));
    assert!(!starts_git(&a, &["status"]));
    assert!(starts_git(&main, &["status"]));
}

#[test]
fn shared_state_that_cannot_be_written_or_read_stops_no_ordinary_edit() {
    let project = project();
    let main = Tree::init(&project);
    // Permissions would not stop root, but a file in the folder's place stops everyone.
    main.write(".git/plangraph", "");
    assert_eq!(main.run(&["claim", "--as", "ada"]).exits(1).json()["code"], "IO");
    assert_eq!(offered(&main), [ID]);
    main.json(&["update", ID, "--check", "One"]);
    main.json(&["create", "work", "--title", "More"]);

    let state = project.root().join(".git/plangraph");
    fs::remove_file(&state).unwrap();
    claim(&main, "1h");
    let ledger = fs::read_dir(state).unwrap().next().unwrap().unwrap().path().join("claims.json");
    fs::write(&ledger, "{\"version\": 2}").unwrap();
    assert!(main.run(&["next"]).exits(1).stderr.contains("newer plangraph"));
    main.json(&["update", ID, "--status", "done"]);
    assert_eq!(fs::read_to_string(ledger).unwrap(), "{\"version\": 2}");
}

#[test]
fn an_edit_that_cannot_renew_its_claim_says_so() {
    let project = project();
    let main = Tree::init(&project);
    let other = main.worktree("other");
    claim(&main, "1h");
    assert_eq!(main.json(&["update", ID, "--check", "One"])["warnings"], json!([]));

    // Permissions would not stop root, but a folder in the lock's place stops everyone.
    let state = fs::read_dir(project.root().join(".git/plangraph")).unwrap().next().unwrap();
    let lock = state.unwrap().path().join("lock");
    fs::remove_file(&lock).and_then(|()| fs::create_dir(&lock)).unwrap();
    for edit in [&["update", ID, "--check", "Two"][..], &["bulk-update", ID, "--tags", "a"]] {
        let warnings = main.json(edit)["warnings"].to_string();
        assert!(warnings.contains("the claim on WORK-001 was not renewed"), "{warnings}");
    }
    assert!(main.read(PATH).contains("[x] Two"));
    assert_eq!(other.json(&["update", "WORK-002", "--tags", "a"])["warnings"], json!([]));
}
