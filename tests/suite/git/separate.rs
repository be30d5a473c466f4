//! Two plans in one repository share no claim and no id, however alike they are.

use std::fs;

use super::*;

fn copy_to<'a>(tree: &Tree<'a>, folder: &str) -> Tree<'a> {
    tree.write(&format!("{folder}/{PATH}"), &item(ID, "Export", "ready"));
    inside(tree, folder)
}

/// Claims the item, and uses the next id up without leaving a file.
fn claim_and_reserve(tree: &Tree) {
    tree.json(&["claim", ID, "--as", "ada"]);
    let made = tree.json(&["create", "work", "--title", "Gone"]);
    fs::remove_file(tree.root.join(made["path"].as_str().unwrap())).unwrap();
}

#[track_caller]
fn assert_untouched(tree: &Tree) {
    assert_eq!((claims(tree), next_id(tree)), (json!([]), json!("WORK-002")));
}

#[test]
fn a_copy_is_another_plan_also_where_the_original_is_absent() {
    let removals: [&[&str]; 3] =
        [&["sparse-checkout set app"], &["rm -r plan"], &["rm -r plan", "commit -m Remove"]];
    for removal in removals {
        let project = project();
        let main = Tree::init(&project);
        let ada = main.worktree("ada");
        claim_and_reserve(&ada);
        let copy = copy_to(&main, "app");
        main.commit();
        git(&main, removal);
        assert_untouched(&copy);
        copy.json(&["claim", ID, "--as", "bo"]);
        assert_eq!(claims(&ada), json!([["Export", "ada"]]), "{removal:?}");
    }
}

#[test]
fn a_copy_on_another_branch_is_another_plan() {
    let project = Sandbox::new(&[("README.md", "")]);
    let main = Tree::init(&project);
    let other = main.worktree("other");
    let [first, second] = [copy_to(&main, "a"), copy_to(&other, "b")];
    main.commit();
    other.commit();
    claim_and_reserve(&first);
    assert_untouched(&second);
}

#[test]
fn a_plan_that_takes_over_some_items_is_another_plan() {
    let project = project();
    project.write("plan/work/WORK-002-print.md", item("WORK-002", "Print", "ready"));
    let main = Tree::init(&project);
    main.json(&["create", "work", "--title", "More"]);
    git(&main, &[&format!("rm {PATH}")]);
    let part = copy_to(&main, "app");
    main.commit();
    assert_untouched(&part);
}

#[test]
fn a_plan_in_the_old_place_of_another_starts_afresh() {
    for (title, writes_after_move) in [("Import", false), ("Export", true)] {
        let project = project();
        let main = Tree::init(&project);
        let old = main.worktree("old");
        old.json(&["claim", ID, "--as", "ada"]);
        fs::create_dir(main.root.join("docs")).unwrap();
        git(&main, &["mv plan docs/plan", "commit -m Move"]);
        let moved = inside(&main, "docs");
        if writes_after_move {
            moved.json(&["update", ID, "--priority", "high"]);
        }
        main.write(PATH, &item(ID, title, "ready"));
        assert_eq!(offered(&main), [ID]);
        main.commit();
        main.json(&["claim", ID, "--as", "bo"]);
        assert_eq!(claims(&main), json!([[title, "bo"]]));
        for tree in [&moved, &old] {
            assert_eq!(claims(tree), json!([["Export", "ada"]]));
        }
        moved.json(&["create", "work", "--title", "More"]);
        assert_eq!([next_id(&main), next_id(&old)], ["WORK-002", "WORK-003"]);
    }
}

#[test]
fn a_clone_that_is_made_after_a_place_was_reused_keeps_the_plans_apart() {
    let project = project();
    let main = Tree::init(&project);
    fs::create_dir(main.root.join("docs")).unwrap();
    git(&main, &["mv plan docs/plan", "commit -m Move"]);
    copy_to(&main, ".");
    main.commit();
    for (name, folders) in [("first", ["", "docs"]), ("second", ["docs", ""])] {
        let clone = main.cloned(name);
        let [one, other] = folders.map(|folder| inside(&clone, folder));
        one.json(&["claim", ID, "--as", "ada"]);
        other.json(&["claim", ID, "--as", "bo"]);
        assert_eq!(claims(&one), json!([["Export", "ada"]]));
        assert_eq!(claims(&other), json!([["Export", "bo"]]));
    }
}
