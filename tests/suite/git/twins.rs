//! Two clones give one id to different items, and a claim stays with its own.

use super::*;

const IMPORT: &str = "plan/work/WORK-001-import.md";

/// Ada holds Export, and the main worktree also has Import under the same id.
fn twins(project: &Sandbox) -> [Tree<'_>; 2] {
    let main = Tree::init(project);
    let ada = main.worktree("ada");
    ada.json(&["claim", ID, "--as", "ada"]);
    main.write(IMPORT, &item(ID, "Import", "ready"));
    main.commit();
    [main, ada]
}

#[test]
fn only_the_twin_that_is_not_claimed_can_be_renumbered() {
    let project = project();
    let [main, _] = twins(&project);
    assert_eq!(claims(&main), json!([["Export", "ada"]]));
    assert_eq!(main.run(&["renumber", ID, "--file", PATH]).exits(1).json()["code"], "CLAIMED");
    main.json(&["renumber", ID, "--file", IMPORT]);
    assert_eq!(offered(&main), ["WORK-002"]);
}

#[test]
fn a_ready_twin_does_not_keep_agents_from_other_work() {
    let project = project();
    let [main, _] = twins(&project);
    main.write("plan/work/WORK-002-print.md", &item("WORK-002", "Print", "ready"));
    assert_eq!(main.json(&["claim", "--as", "bo"])["items"][0]["title"], "Print");
    assert_eq!(main.run(&["claim", "--as", "bo"]).exits(1).json()["code"], "AMBIGUOUS_ID");
}

#[test]
fn a_twin_can_be_released_and_then_renumbered() {
    let project = project();
    let [main, _] = twins(&project);
    assert_eq!(main.json(&["release", ID, "--force"])["claim"]["holder"], "ada");
    main.json(&["renumber", ID, "--file", PATH]);
    assert_eq!(offered(&main), [ID, "WORK-002"]);
}

#[test]
fn a_claim_follows_an_item_that_another_clone_renumbered() {
    let project = project();
    let [main, ada] = twins(&project);
    let laptop = main.cloned("laptop");
    laptop.json(&["renumber", ID, "--file", PATH]);
    laptop.commit();
    git(&main, &["pull ../laptop main"]);
    assert_eq!(main.json(&["claim", "--as", "bo"])["items"][0]["title"], "Import");
    assert_eq!(claims(&main), json!([["Import", "bo"], ["Export", "ada"]]));
    assert_eq!(claims(&ada), json!([["Export", "ada"]]));

    assert_eq!(ada.json(&["update", ID, "--status", "done"])["warnings"], json!([]));
    ada.commit();
    assert_eq!(claims(&main), json!([["Import", "bo"]]));
    assert_eq!(column(&main.json(&["status"])["finished"], "id"), ["WORK-002"]);
}

#[test]
fn an_abandoned_item_is_still_offered_under_its_new_id() {
    let project = project();
    let main = Tree::init(&project);
    main.json(&["claim", ID, "--as", "ada", "--ttl", "1ms"]);
    std::thread::sleep(std::time::Duration::from_millis(2));
    main.json(&["renumber", ID]);
    assert_eq!(offered(&main), ["WORK-002"]);
}

#[test]
fn finishing_an_item_does_not_finish_its_twin_on_another_branch() {
    let project = Sandbox::new(&[("README.md", "")]);
    let main = Tree::init(&project);
    let other = main.worktree("other");
    main.write(PATH, &item(ID, "Export", "ready"));
    other.write(IMPORT, &item(ID, "Import", "ready"));
    main.commit();
    other.json(&["update", ID, "--status", "done"]);
    other.commit();
    assert_eq!(offered(&main), [ID]);
}
