//! Merges, history and `validate --since` on Backlog.md's tasks.

use std::fs;

use plan_tests::{Tree, column};

use super::{CART, CONFIG, backlog, diverge, inside, task, tasks_in};

const OURS: &[&str] = &["--status", "Doing", "--check", "first"];
const THEIRS: &[&str] = &["--tags", "web", "--check", "second"];

#[test]
fn git_merges_a_task_field_by_field_also_in_a_subfolder() {
    for folder in ["", "apps/shop/"] {
        let project = tasks_in(&format!("{folder}backlog"));
        project.write(&format!("{folder}backlog/config.yml"), CONFIG);
        let shop = inside(&Tree::init(&project), folder);
        shop.json(&["init"]);
        diverge(&shop, "1", OURS, THEIRS);
        shop.git(&["merge", "--no-edit", "side"]);
        let merged = shop.json(&["show", "1"]);
        assert_eq!(merged["status"], "Doing");
        assert_eq!(column(&merged["criteria"], "checked"), ["true", "true"]);
        assert!(shop.read(CART).contains("web"));
        // The merge did nothing of its own, so it is no event.
        let events = &shop.json(&["history", "1"])["events"];
        assert_eq!(column(events, "kind"), ["attributes", "attributes", "created"]);
    }
}

#[test]
fn settings_that_cannot_be_read_stop_no_merge() {
    let project = backlog();
    let main = Tree::init(&project);
    main.json(&["init"]);
    diverge(&main, "1", OURS, THEIRS);
    main.write("plan.toml", "<<<<<<< ours\ndir = 1\n=======\n>>>>>>> theirs\n");
    main.git(&["merge", "--no-edit", "side"]);
    assert_eq!(main.read(CART).matches("[x]").count(), 2);
}

#[test]
fn history_follows_a_task_into_completed_and_through_a_move_of_the_backlog() {
    let project = backlog();
    let main = Tree::init(&project);
    main.json(&["update", "1", "--status", "Shipped"]);
    main.commit();
    fs::create_dir(main.root.join("backlog/completed")).unwrap();
    main.git(&["mv", CART, "backlog/completed"]);
    main.commit();
    main.git(&["mv", "backlog", ".backlog"]);
    main.commit();

    let history = main.json(&["history", "1"]);
    assert_eq!(history["id"], "SHOP-1");
    assert_eq!(column(&history["events"], "kind"), ["renamed", "renamed", "attributes", "created"]);
    assert_eq!(history["events"][3]["path"], CART);
    let shipped = main.json(&["history", "--type", "task", "--status", "shipped"]);
    assert_eq!(column(&shipped["events"], "stage"), ["achieved"]);
}

#[test]
fn validate_tells_new_and_staged_faults_from_old_ones() {
    let waiting = |number: u32| {
        task(number, "Waits", "Queued").replace("dependencies: []", "dependencies: [SHOP-404]")
    };
    let project = backlog();
    project.write("backlog/tasks/shop-3 - Waits.md", waiting(3));
    let main = Tree::init(&project);
    main.write("backlog/tasks/shop-4 - Waits.md", &waiting(4));
    main.git(&["add", "backlog"]);
    main.write("backlog/tasks/shop-5 - Waits.md", &waiting(5));
    let faulty = |flags: &[&str]| {
        let report = main.run(&[&["validate"], flags].concat()).json();
        let issues = report["issues"].as_array().unwrap().iter();
        let broken = issues.filter(|issue| issue["target"] == "SHOP-404");
        broken.map(|issue| issue["source"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(faulty(&["--since", "HEAD"]), ["SHOP-4", "SHOP-5"]);
    assert_eq!(faulty(&["--staged"]), ["SHOP-3", "SHOP-4"]);
    assert_eq!(faulty(&["--staged", "--since", "HEAD"]), ["SHOP-4"]);
}
