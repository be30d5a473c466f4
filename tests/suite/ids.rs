//! Ids across worktrees and clones, and `renumber`, with real git and real processes.

use std::collections::BTreeSet;
use std::fs;
use std::process::Stdio;

use plan_tests::{Run, Sandbox, Tree, column, work};
use serde_json::json;

fn project() -> Sandbox {
    Sandbox::new(&[
        ("plan/WORK-511-a.md", work("WORK-511", "", "")),
        ("plan/WORK-512-b.md", work("WORK-512", "", "Top\n\n1\n\n2\n\n3\n\nBottom")),
    ])
}

fn create(tree: &Tree, title: &str) -> String {
    tree.json(&["create", "work", "--title", title])["id"].as_str().unwrap().to_owned()
}

#[test]
fn worktrees_that_create_at_once_get_different_ids() {
    let project = project();
    let main = Tree::init(&project);
    let trees = [main.worktree("a"), main.worktree("b"), main];
    let start = |tree: &Tree| {
        tree.command(&["create", "work", "--title", "A"]).stdout(Stdio::piped()).spawn()
    };
    let children: Vec<_> = trees.iter().cycle().take(9).map(|tree| start(tree).unwrap()).collect();
    let runs = children.into_iter().map(|child| Run::from(child.wait_with_output().unwrap()));
    let ids: BTreeSet<_> =
        runs.map(|run| run.exits(0).json()["id"].as_str().unwrap().to_owned()).collect();
    assert_eq!(ids, (513..522).map(|number| format!("WORK-{number}")).collect());

    trees[0].write("plan/by-hand.md", &work("WORK-600", "", ""));
    assert_eq!(trees[2].json(&["next-id", "work"])["nextId"], "WORK-601");
    assert_eq!(create(&trees[1], "B"), "WORK-601");
}

#[test]
fn a_deleted_id_is_not_used_again_with_or_without_git() {
    let (plain, in_git) = (project(), project());
    for tree in [Tree::of(&plain), Tree::init(&in_git)] {
        let made = tree.json(&["create", "work", "--title", "A"]);
        fs::remove_file(tree.root.join(made["path"].as_str().unwrap())).unwrap();
        assert_eq!(create(&tree, "B"), "WORK-514");
        tree.run(&["create", "work", "--title", "C", "--id", "WORK-513"]).exits(3);
    }
}

#[test]
fn nor_is_one_that_was_made_by_hand_in_another_clone() {
    let project = project();
    let main = Tree::init(&project);
    let other = main.cloned("other");
    // The second round is past the commits that the first has searched, and its file's name has no id.
    for (path, id, next) in
        [("plan/WORK-600-a.md", "WORK-600", "WORK-601"), ("plan/z.md", "WORK-700", "WORK-701")]
    {
        main.write(path, &work(id, "", ""));
        main.commit();
        main.git(&["rm", path]);
        main.commit();
        other.git(&["fetch"]);
        assert_eq!(create(&other, "A"), next);
    }
    assert_eq!(create(&main.cloned("fresh"), "A"), "WORK-701");
}

/// Makes WORK-513 and WORK-514, which waits for it. A later commit refers to it from an older item.
fn make_513(tree: &Tree, side: &str, line: &str) {
    assert_eq!(create(tree, side), "WORK-513");
    tree.json(&["create", "work", "--title", &format!("After {side}"), "--blocked-by", "WORK-513"]);
    tree.commit();
    let path = "plan/WORK-512-b.md";
    tree.write(path, &tree.read(path).replace(line, &format!("{side}: {{% ref \"WORK-513\" /%}}")));
    tree.commit();
}

#[test]
fn renumber_keeps_each_reference_on_its_own_target_however_the_clones_met() {
    for join in ["--no-rebase", "--rebase", "--no-rebase --no-commit", "--no-rebase --squash"] {
        let project = project();
        let ours = Tree::init(&project);
        let theirs = ours.cloned("theirs");
        make_513(&ours, "Ours", "Top");
        make_513(&theirs, "Theirs", "Bottom");
        theirs.git(&["pull", "--no-edit"].into_iter().chain(join.split(' ')).collect::<Vec<_>>());
        let issues = &theirs.run(&["validate"]).exits(1).json()["issues"];
        assert_eq!(column(issues, "type").iter().filter(|rule| *rule == "duplicate-id").count(), 2);
        assert_eq!(theirs.run(&["renumber", "WORK-513"]).exits(1).json()["code"], "AMBIGUOUS_ID");
        theirs.write("plan/WORK-511-a.md", &work("WORK-511", "", "Which? {% ref \"WORK-513\" /%}"));

        theirs.json(&["renumber", "WORK-514", "--file", "plan/work/WORK-514-after-theirs.md"]);
        let output =
            theirs.json(&["renumber", "WORK-513", "--file", "plan/work/WORK-513-theirs.md"]);
        assert_eq!(output["path"], "plan/work/WORK-516-theirs.md");
        assert_eq!(column(&output["undecided"], "path"), ["plan/WORK-511-a.md"], "{join}");
        let refs = |id| theirs.json(&["show", id])["refs"].clone();
        assert_eq!(
            [refs("WORK-514"), refs("WORK-515")],
            [json!(["WORK-513"]), json!(["WORK-516"])],
            "{join}"
        );
        assert_eq!(refs("WORK-512"), json!(["WORK-513", "WORK-516"]), "{join}");
        theirs.json(&["validate"]);
    }
}

#[test]
fn renumber_moves_a_plans_link_and_leaves_a_claimed_item_alone() {
    let project = project();
    project.write("docs/plans/p.md", "# Plan: P\n\nSee [it](../../plan/WORK-511-a.md).\n");
    let main = Tree::init(&project);
    main.json(&["update", "WORK-511", "--status", "ready"]);
    main.json(&["claim", "--as", "ada"]);
    assert_eq!(main.run(&["renumber", "WORK-511"]).exits(1).json()["code"], "CLAIMED");
    main.json(&["release", "WORK-511"]);
    main.json(&["renumber", "WORK-511", "WORK-100"]);
    assert_eq!(main.json(&["show", "p"])["refs"], json!(["WORK-100"]));
    main.run(&["renumber", "WORK-512", "WORK-511"]).exits(3);
}

#[test]
fn a_history_that_cannot_be_searched_is_a_warning() {
    let project = project();
    let main = Tree::init(&project);
    assert_eq!(main.json(&["next-id", "work"]).get("warnings"), None);
    main.write(".git/config", "[broken");
    for args in
        [&["next-id", "work"][..], &["create", "work", "--title", "A"], &["renumber", "WORK-511"]]
    {
        let warnings = main.json(args)["warnings"].to_string();
        assert!(warnings.contains("the history was not searched"), "{args:?}: {warnings}");
    }
    let text = project.run(&["next-id", "work"]).exits(0);
    assert_eq!(text.stdout, "WORK-515\n");
    assert!(text.stderr.contains("git failed"), "{}", text.stderr);
}
