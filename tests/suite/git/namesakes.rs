//! Different items with one title stay different items.

use super::*;

const SECOND: &str = "plan/work/WORK-002-export.md";

fn claimed_ids(tree: &Tree) -> Vec<String> {
    column(&tree.json(&["status"])["claims"], "id")
}

#[test]
fn a_claim_or_a_finish_does_not_pass_to_a_namesake_on_another_branch() {
    let project = Sandbox::new(&[("README.md", "")]);
    let main = Tree::init(&project);
    let other = main.worktree("other");
    main.write(PATH, &item(ID, "Export", "ready"));
    other.write(SECOND, &item("WORK-002", "Export", "ready"));
    main.commit();
    other.commit();

    main.json(&["claim", ID, "--as", "ada"]);
    assert_eq!(offered(&other), ["WORK-002"]);
    other.json(&["claim", "WORK-002", "--as", "bo"]);
    assert_eq!(claims(&main), json!([["Export", "ada"]]));
    assert_eq!(claims(&other), json!([["Export", "bo"]]));

    main.json(&["update", ID, "--status", "done"]);
    main.commit();
    assert_eq!((finished(&other), claims(&other)), (json!([]), json!([["Export", "bo"]])));
}

#[test]
fn a_claim_does_not_pass_to_a_namesake_of_a_deleted_item() {
    let project = project();
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    ada.json(&["claim", ID, "--as", "ada"]);
    git(&main, &[&format!("rm {PATH}")]);
    main.json(&["create", "work", "--title", "Export", "--status", "ready"]);
    assert_eq!(offered(&main), ["WORK-002"]);
    main.commit();
    main.json(&["claim", "WORK-002", "--as", "bo"]);
    assert_eq!(claims(&ada), json!([["Export", "ada"]]));
}

#[test]
fn a_claim_stays_with_an_item_whose_old_title_another_has_taken() {
    let project = project();
    let main = Tree::init(&project);
    main.worktree("ada").json(&["claim", ID, "--as", "ada"]);
    git(&main, &[&format!("rm {PATH}")]);
    main.write("plan/work/WORK-001-print.md", &item(ID, "Print", "ready"));
    main.write(SECOND, &item("WORK-002", "Export", "ready"));
    assert_eq!(claimed_ids(&main), [ID]);
    main.commit();
    assert_eq!(claimed_ids(&main), [ID]);
}
