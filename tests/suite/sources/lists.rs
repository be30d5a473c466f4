//! Claims, merges and history where one file lists many tasks.

use std::fs;

use plan_tests::{Sandbox, Tree, column};

use super::{finished, offered};

const TASKS: &str = "specs/001-cart/tasks.md";

fn line(number: usize, mark: char) -> String {
    format!("- [{mark}] T{number:03} [P] Write part {number}\n")
}

/// A Spec Kit project with no settings of ours, and one feature whose tasks can all be done at once.
fn feature(count: usize) -> Sandbox {
    let lines: String = (1..=count).map(|number| line(number, ' ')).collect();
    Sandbox::new(&[
        (".specify/memory/constitution.md", "# Rules\n".to_owned()),
        ("specs/001-cart/spec.md", "# Feature Specification: Cart\n".to_owned()),
        (TASKS, format!("# Tasks\n\n## Phase 1: Setup\n\n{lines}")),
    ])
}

fn with_driver(project: &Sandbox) -> Tree<'_> {
    let main = Tree::init(project);
    main.json(&["init", "--agent", "none"]);
    main.commit();
    main
}

fn claimed(tree: &Tree) -> Vec<String> {
    column(&tree.json(&["status"])["claims"], "id")
}

#[test]
fn fifty_tasks_of_one_file_are_claimed_finished_and_merged_from_five_worktrees() {
    let project = feature(50);
    let main = with_driver(&project);
    assert!(!main.root.join("plan.toml").exists());
    let names = ["a", "b", "c", "d", "e"];
    let trees = names.map(|name| main.worktree(name));

    // Each task is done on a branch of its own, which starts from the first commit.
    let work = |tree: &Tree| {
        let mut branches = Vec::new();
        for _ in 0..10 {
            tree.git(&["switch", "--detach", "main"]);
            let claim = tree.json(&["next", "--claim", "--as", "agent"]);
            let id = claim["items"][0]["id"].as_str().unwrap().to_owned();
            tree.git(&["switch", "-c", &id]);
            tree.json(&["update", &id, "--status", "done"]);
            tree.commit();
            branches.push(id);
        }
        branches
    };
    let mut branches: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = trees.iter().map(|tree| scope.spawn(|| work(tree))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    branches.sort();
    let ids: Vec<_> = (1..=50).map(|number| format!("001-cart/T{number:03}")).collect();
    assert_eq!(branches, ids);
    assert_eq!(finished(&main), Vec::from_iter(ids.iter().map(|id| format!("{id} done {id}"))));
    assert_eq!(offered(&main), [""; 0]);

    let before = main.read(TASKS);
    for branch in &branches {
        main.git(&["merge", "--no-edit", branch]);
    }
    assert_eq!(main.read(TASKS).replace("[X]", "[x]"), before.replace("[ ]", "[x]"));
    assert_eq!((finished(&main), claimed(&main)), (Vec::new(), Vec::new()));
    assert_eq!(main.json(&["show", "001"])["status"], "done");
    assert_eq!(main.json(&["history", "--status", "done"])["total"], 50);
    assert_eq!(main.git(&["status", "--porcelain", "--ignored", "specs", ".specify"]), "");
}

#[test]
fn worktrees_add_tasks_under_different_numbers_and_clones_conflict() {
    let project = feature(2);
    let main = with_driver(&project);
    let clone = main.cloned("clone");
    let [ada, bo] = ["ada", "bo"].map(|name| main.worktree(name));
    for (tree, title) in [(&ada, "Sort"), (&bo, "Print"), (&clone, "Count")] {
        tree.json(&["create", "task", "--parent", "001", "--title", title]);
        tree.commit();
    }
    for branch in ["ada", "bo"] {
        main.git(&["merge", "--no-edit", branch]);
    }
    assert!(main.read(TASKS).ends_with("- [ ] T003 Sort\n- [ ] T004 Print\n"));

    let pull = ["pull", "--no-rebase", "--no-edit", "../clone", "main"];
    assert!(!project.program("git").args(pull).output().unwrap().status.success());
    assert_eq!(main.run(&["validate"]).exits(1).json()["issues"][0]["type"], "conflict-markers");
}

#[test]
fn a_claim_on_a_task_with_no_status_for_it_changes_no_file() {
    let project = feature(2);
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    ada.json(&["claim", "001/T001", "--as", "ada"]);
    assert_eq!(ada.git(&["status", "--porcelain"]), "");
    assert_eq!(offered(&main), ["001-cart/T002"]);
    assert_eq!(column(&main.json(&["status"])["inProgress"], "holder"), ["ada"]);
    assert_eq!(ada.json(&["release", "T001"])["released"], true);
    assert_eq!(offered(&main), ["001-cart/T001", "001-cart/T002"]);

    // Agents of that tool tick by editing the file.
    ada.json(&["claim", "T001", "--as", "ada"]);
    ada.write(TASKS, &ada.read(TASKS).replace(&line(1, ' '), &line(1, 'X')));
    assert_eq!(finished(&main), ["001-cart/T001 done ada"]);
    ada.commit();
    ada.git(&["switch", "--detach", "main"]);
    assert_eq!(finished(&main), ["001-cart/T001 done ada"]);
    assert_eq!(offered(&main), ["001-cart/T002"]);
}

#[test]
fn a_claim_follows_its_task_when_the_list_is_numbered_afresh() {
    let project = feature(2);
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    ada.json(&["claim", "T002", "--as", "ada"]);
    let shifted = "- [ ] T002 [P] Come first\n- [ ] T003 [P] Write part 2\n";
    main.write(TASKS, &main.read(TASKS).replace(&line(2, ' '), shifted));
    assert_eq!([claimed(&main), claimed(&ada)], [["001-cart/T003"], ["001-cart/T002"]]);
    ada.json(&["update", "T002", "--status", "done"]);
    ada.commit();
    assert_eq!(finished(&main), ["001-cart/T003 done ada"]);
    assert_eq!(offered(&main), ["001-cart/T001", "001-cart/T002"]);
}

#[test]
fn neighbouring_claims_shift_together() {
    let project = feature(2);
    let main = Tree::init(&project);
    for (id, name) in [("T001", "ada"), ("T002", "bo")] {
        main.json(&["claim", id, "--as", name]);
    }
    let shifted =
        main.read(TASKS).replace("T002", "T003").replace("T001", "T001 [P] New\n- [ ] T002");
    main.write(TASKS, &shifted);
    assert_eq!(claimed(&main), ["001-cart/T002", "001-cart/T003"]);
    assert_eq!(column(&main.json(&["status"])["claims"], "holder"), ["ada", "bo"]);
}

#[test]
fn a_change_is_finished_on_a_branch_by_its_last_tick_and_stays_so_once_archived() {
    let project = Sandbox::new(&[
        ("openspec/changes/cart/proposal.md", "# Change: Cart\n"),
        ("openspec/changes/cart/tasks.md", "- [ ] 1.1 Store\n- [ ] 1.2 Show\n"),
    ]);
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    ada.json(&["next", "--claim", "--as", "ada"]);
    ada.json(&["update", "cart", "--check", "1.1"]);
    assert_eq!((claimed(&main), offered(&main)), (vec!["cart".to_owned()], Vec::new()));
    ada.json(&["update", "cart", "--check", "1.2"]);
    assert_eq!(finished(&main), ["cart review ada"]);
    fs::create_dir(ada.root.join("openspec/changes/archive")).unwrap();
    ada.git(&["mv", "openspec/changes/cart", "openspec/changes/archive/2026-03-02-cart"]);
    ada.commit();
    assert_eq!(finished(&main), ["cart done ada"]);
    assert_eq!(column(&ada.json(&["history", "cart"])["events"], "status"), ["done", "ready"]);
}

#[test]
fn history_and_since_tell_the_tasks_of_one_file_apart() {
    let project = feature(3);
    project.write(TASKS, project.read(TASKS).replace("part 3", "part 3 (depends on T008)"));
    let main = Tree::init(&project);
    main.json(&["update", "T001", "--status", "done"]);
    main.commit();
    main.write(TASKS, &main.read(TASKS).replace("part 2", "part two (depends on T009)"));
    assert_eq!(
        column(&main.run(&["validate", "--since", "HEAD"]).json()["issues"], "target"),
        ["001-cart/T009"]
    );
    main.commit();
    let kinds = |id| column(&main.json(&["history", id])["events"], "kind");
    assert_eq!(kinds("T001"), ["attributes", "created"]);
    assert_eq!(kinds("T002"), ["content", "created"]);
    assert_eq!(kinds("T003"), ["created"]);

    main.run(&["renumber", "001-cart/T001"]).exits(2);
    for migration in ["filenames", "dependencies", "pr-attrs"] {
        main.json(&["migrate", migration, "--apply"]);
    }
    assert_eq!(main.git(&["status", "--porcelain"]), "");
}
