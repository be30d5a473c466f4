//! Claims and finishes on Backlog.md's tasks.

use std::fs;

use plan_tests::{Tree, column, work};

use super::{CART, backlog, create, finished, offered, task};

fn holders(tree: &Tree) -> Vec<String> {
    column(&tree.json(&["status"])["claims"], "holder")
}

#[test]
fn a_claim_and_a_release_use_the_projects_statuses_and_short_ids() {
    let project = backlog();
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    assert_eq!(ada.json(&["claim", "1", "--as", "ada"])["items"][0]["id"], "SHOP-1");
    assert!(ada.read(CART).contains("status: Doing\n"));
    assert_eq!(offered(&main), ["SHOP-2"]);
    for refused in [&["claim", "shop-01", "--as", "bo"][..], &["release", "1"]] {
        assert_eq!(main.run(refused).json()["code"], "CLAIMED");
    }
    let warnings = &main.json(&["update", "1", "--check", "first", "--dry-run"])["warnings"];
    assert!(warnings[0].as_str().unwrap().starts_with("SHOP-1 is claimed by ada"));

    let released = ada.json(&["release", "1"]);
    assert_eq!([&released["id"], &released["status"]], ["SHOP-1", "Queued"]);
    assert_eq!(offered(&main), ["SHOP-1", "SHOP-2"]);
    ada.json(&["claim", "1", "--as", "ada"]);
    assert_eq!(main.json(&["claim", "1", "--as", "bo", "--takeover"])["previous"]["holder"], "ada");
}

#[test]
fn a_finish_on_a_branch_holds_when_the_task_is_put_in_completed() {
    // The second project also has a plan folder, so that the backlog is only one of its sources.
    for has_plan_folder in [false, true] {
        let project = backlog();
        if has_plan_folder {
            project.run(&["init", "--dir", "plan"]).exits(0);
        }
        let main = Tree::init(&project);
        let ada = main.worktree("ada");
        ada.json(&["next", "--claim", "--as", "ada"]);
        ada.json(&["update", "1", "--status", "shipped"]);
        assert_eq!(finished(&main), ["SHOP-1 Shipped ada"]);
        fs::create_dir(ada.root.join("backlog/completed")).unwrap();
        ada.git(&["mv", CART, "backlog/completed"]);
        assert_eq!(finished(&main), ["SHOP-1 Shipped ada"]);
        ada.commit();
        main.git(&["worktree", "remove", "--force", "../ada"]);
        assert_eq!(finished(&main), ["SHOP-1 Shipped ada"]);
        assert_eq!(offered(&main), ["SHOP-2"]);
        main.git(&["branch", "-D", "ada"]);
        assert_eq!(offered(&main), ["SHOP-1", "SHOP-2"]);
    }
}

#[test]
fn an_archived_task_with_a_reused_id_is_no_twin_and_no_finish() {
    let project = backlog();
    // It has even the title and the file name of the one that is open.
    project.write("backlog/archive/tasks/shop-1 - Cart.md", task(1, "Cart", "Shipped"));
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    assert_eq!(ada.json(&["next", "--claim", "--as", "ada"])["items"][0]["path"], CART);
    ada.git(&["mv", CART, "backlog/tasks/shop-1 - Basket.md"]);
    ada.write("backlog/archive/tasks/shop-1 - Other.md", &task(1, "Other", "Shipped"));
    ada.commit();
    assert_eq!((holders(&main), finished(&main)), (vec!["ada".to_owned()], Vec::new()));
    assert_eq!(offered(&main), ["SHOP-2"]);

    ada.json(&["update", "1", "--status", "Shipped"]);
    ada.commit();
    assert_eq!(finished(&main), ["SHOP-1 Shipped ada"]);
    ada.git(&["reset", "--hard", "HEAD~"]);
    assert_eq!(finished(&main), [""; 0]);
    assert_eq!(ada.json(&["release", "1"])["status"], "Queued");
}

#[test]
fn claims_and_ids_stay_when_the_project_gains_a_plan_folder() {
    for has_git in [true, false] {
        let project = backlog();
        let main = if has_git { Tree::init(&project) } else { Tree::of(&project) };
        main.json(&["claim", "1", "--as", "ada"]);
        let made = main.json(&["create", "work", "--title", "Gone"]);
        fs::remove_file(main.root.join(made["path"].as_str().unwrap())).unwrap();
        main.json(&["init", "--dir", "plan"]);
        assert_eq!(holders(&main), ["ada"]);
        assert_eq!(create(&main, "task"), "SHOP-4");
    }
}

#[test]
fn a_worktree_without_the_plan_folder_shares_claims_with_one_that_has_it() {
    let project = backlog();
    let main = Tree::init(&project);
    let behind = main.worktree("behind");
    main.json(&["init", "--dir", "plan"]);
    main.json(&["claim", "1", "--as", "ada"]);
    assert_eq!(behind.json(&["next", "--claim", "--as", "bo"])["items"][0]["id"], "SHOP-2");
    assert_eq!(holders(&main), ["ada", "bo"]);
    assert_eq!([create(&main, "task"), create(&behind, "task")], ["SHOP-3", "SHOP-4"]);
}

#[test]
fn claims_and_ids_stay_when_the_project_gains_a_source() {
    let project = backlog();
    project.write("plan/WORK-001-a.md", work("WORK-001", "status=\"ready\"", ""));
    project.write("backlog/tasks/shop-7 - Gone.md", task(7, "Gone", "Queued"));
    let main = Tree::init(&project);
    main.git(&["rm", "backlog/tasks/shop-7 - Gone.md"]);
    main.commit();
    main.json(&["claim", "WORK-001", "--as", "ada"]);
    main.json(&["claim", "1", "--as", "bo", "--dir", "backlog"]);
    // This notes the whole history as searched, while the backlog is not read yet.
    assert_eq!(create(&main, "work"), "WORK-002");
    main.json(&["init"]);
    let mut holders = holders(&main);
    holders.sort();
    assert_eq!(holders, ["ada", "bo"]);
    assert_eq!(create(&main, "task"), "SHOP-8");
}
