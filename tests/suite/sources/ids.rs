//! The ids of Backlog.md's tasks, across processes, worktrees and history.

use std::collections::BTreeSet;
use std::process::Stdio;

use plan_tests::{Run, Tree};

use super::{backlog, create, task};

#[test]
fn sixteen_processes_in_two_worktrees_get_different_ids() {
    let project = backlog();
    let main = Tree::init(&project);
    let trees = [main.worktree("ada"), main];
    let start = |tree: &Tree| {
        tree.command(&["create", "work", "--title", "A"]).stdout(Stdio::piped()).spawn().unwrap()
    };
    let children: Vec<_> = trees.iter().cycle().take(16).map(start).collect();
    let runs = children.into_iter().map(|child| Run::from(child.wait_with_output().unwrap()));
    let ids: BTreeSet<_> =
        runs.map(|run| run.exits(0).json()["id"].as_str().unwrap().to_owned()).collect();
    assert_eq!(ids, (3..19).map(|number| format!("SHOP-{number}")).collect());
}

#[test]
fn an_id_that_the_other_tool_gave_is_not_given_again() {
    let project = backlog();
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    ada.write("backlog/tasks/shop-20 - Uncommitted.md", &task(20, "Uncommitted", "Queued"));
    assert_eq!(create(&main, "work"), "SHOP-21");

    ada.write("backlog/completed/shop-30 - Gone.md", &task(30, "Gone", "Shipped"));
    ada.commit();
    ada.git(&["rm", "backlog/completed/shop-30 - Gone.md"]);
    ada.commit();
    assert_eq!(create(&main, "work"), "SHOP-31");
}

#[test]
fn claims_and_ids_go_with_a_backlog_that_is_moved() {
    let project = backlog();
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    ada.json(&["claim", "1", "--as", "ada"]);
    assert_eq!(create(&ada, "work"), "SHOP-3");
    main.git(&["mv", "backlog", ".backlog"]);
    main.commit();
    assert_eq!(super::offered(&main), ["SHOP-2"]);
    assert_eq!(create(&main, "work"), "SHOP-4");
    ada.json(&["update", "1", "--status", "Shipped"]);
    assert_eq!(super::finished(&main), ["SHOP-1 Shipped ada"]);
}
