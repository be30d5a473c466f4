//! The plan folder moves, and its claims, ids and history go with it.

use std::fs;

use super::*;

/// Each moves the plan folder, and gives the folder in which `plan` then finds it.
const MOVES: [fn(&Tree) -> &'static str; 3] = [
    |tree| {
        git(tree, &["mv plan planning"]);
        tree.write("plan.toml", "dir = 'planning'\n");
        ""
    },
    |tree| {
        fs::create_dir(tree.root.join("app")).unwrap();
        fs::rename(tree.root.join("plan"), tree.root.join("app/plan")).unwrap();
        "app"
    },
    |tree| {
        tree.write("plan.toml", "dir = 'plan/work'\n");
        ""
    },
];

#[test]
fn worktrees_on_either_side_of_a_move_share_claims_and_ids() {
    for move_plan in MOVES {
        let project = project();
        let main = Tree::init(&project);
        let old = main.worktree("old");
        old.json(&["claim", ID, "--as", "ada"]);
        let new = inside(&main, move_plan(&main));
        assert_eq!(claims(&new), json!([["Export", "ada"]]));

        let create = |tree: &Tree| tree.json(&["create", "work", "--title", "More"])["id"].clone();
        assert_eq!(
            [create(&new), create(&old), create(&new)],
            ["WORK-002", "WORK-003", "WORK-004"]
        );
        new.json(&["claim", ID, "--as", "bo", "--takeover"]);
        assert_eq!(claims(&old), json!([["Export", "bo"]]));
        new.json(&["update", ID, "--status", "done"]);
        assert_eq!(finished(&old), json!([["main", false]]));
        main.commit();
        assert_eq!(finished(&old), json!([["main", true]]));
    }
}

#[test]
fn what_the_first_release_stored_follows_a_move() {
    for move_plan in &MOVES[..2] {
        let project = project();
        let main = Tree::init(&project);
        let hold = json!({
            "holder": "ada", "worktree": { "name": "", "root": main.root }, "branch": "main",
            "since": 0, "renewed": 0, "ttl": 1_i64 << 45,
        });
        let ledger = json!({ "version": 1, "holds": { ID: hold }, "released": {}, "finished": {} });
        let home = format!(".git/plangraph/{}", plan_core::revision(b"plan"));
        main.write(&format!("{home}/claims.json"), &ledger.to_string());

        let new = inside(&main, move_plan(&main));
        assert_eq!(claims(&new), json!([["Export", "ada"]]));
        main.commit();
        new.json(&["claim", ID, "--as", "bo", "--takeover"]);
        // That release reads only this file, and only of version 1.
        let stored: Value =
            serde_json::from_str(&main.read(&format!("{home}/claims.json"))).unwrap();
        assert_eq!((&stored["version"], &stored["holds"][ID]["holder"]), (&json!(1), &json!("bo")));
    }
}

#[test]
fn ids_and_history_from_before_a_move_count_in_a_fresh_clone() {
    for move_plan in &MOVES[..2] {
        let project = project();
        let main = Tree::init(&project);
        use_id_up(&main, "plan/work/WORK-007-gone.md", "WORK-007");
        let folder = move_plan(&main);
        let kinds = |tree: &Tree| column(&tree.json(&["history", ID])["events"], "kind");
        assert_eq!(next_id(&inside(&main, folder)), "WORK-008");
        assert_eq!(kinds(&inside(&main, folder)), ["created"]);
        main.commit();
        let clone = inside(&main.cloned("clone"), folder);
        assert_eq!(next_id(&clone), "WORK-008");
        assert_eq!(kinds(&clone), ["renamed", "created"]);
    }
}

#[test]
fn an_id_counts_that_only_a_dropped_commit_or_an_old_text_had() {
    let project = project();
    let main = Tree::init(&project);
    use_id_up(&main, "plan/WORK-007-gone.md", "WORK-007");
    git(&main, &["reset --hard HEAD~2"]);
    assert_eq!(next_id(&main), "WORK-008");
    for id in ["WORK-002", "WORK-020", "WORK-003"] {
        main.write("plan/unnamed.md", &item(id, "Import", "draft"));
        main.commit();
    }
    assert_eq!(next_id(&main), "WORK-021");
}

#[test]
fn claims_and_ids_from_before_git_init_count() {
    let project = project();
    let folder = Tree::of(&project);
    folder.json(&["claim", ID, "--as", "ada"]);
    let made = folder.json(&["create", "work", "--title", "Gone"]);
    fs::remove_file(folder.root.join(made["path"].as_str().unwrap())).unwrap();
    let main = Tree::init(&project);
    assert_eq!((claims(&main), next_id(&main)), (json!([["Export", "ada"]]), json!("WORK-003")));
}

#[test]
fn another_plan_that_this_branch_lacks_is_not_taken_for_a_move() {
    let project = project();
    let main = Tree::init(&project);
    let other = main.worktree("other");
    other.write("app/plan/WORK-001-export.md", &item(ID, "Something else", "ready"));
    inside(&other, "app").json(&["claim", ID, "--as", "ada"]);
    other.commit();
    assert_eq!(offered(&main), [ID]);
}

#[test]
fn the_first_claim_after_an_uncommitted_move_is_seen_from_the_old_place() {
    let project = project();
    let main = Tree::init(&project);
    let old = main.worktree("old");
    inside(&main, MOVES[1](&main)).json(&["claim", ID, "--as", "ada"]);
    assert_eq!(claims(&old), json!([["Export", "ada"]]));
}

#[cfg(unix)]
#[test]
fn a_link_in_the_old_place_leads_to_the_same_claims_and_ids() {
    let project = project();
    let main = Tree::init(&project);
    let old = main.worktree("old");
    let new = inside(&main, MOVES[1](&main));
    std::os::unix::fs::symlink("app/plan", main.root.join("plan")).unwrap();
    main.commit();
    let trees = [&main, &new, &old];
    for (tree, number) in trees.into_iter().zip(2..) {
        let holder = format!("agent {number}");
        tree.json(&["claim", ID, "--as", &holder, "--takeover"]);
        assert_eq!(trees.map(claims), [(); 3].map(|()| json!([["Export", holder]])));
        assert_eq!(
            tree.json(&["create", "work", "--title", "A"])["id"],
            format!("WORK-00{number}")
        );
    }
    main.json(DONE);
    main.commit();
    assert_eq!(finished(&old), json!([["main", true]]));
}
