//! The plan folder is a repository of its own, or a submodule.

use super::*;

const FILE: &str = "work/WORK-001-export.md";
const ALLOW: &str = "-c protocol.file.allow=always";

/// A project whose plan folder is a submodule, and that folder.
fn with_submodule(project: &Sandbox) -> [Tree<'_>; 2] {
    let main = Tree::init(project);
    let origin = main.beside("origin");
    origin.write(FILE, &item(ID, "Export", "ready"));
    git(&origin, &["init -b main"]);
    origin.commit();
    git(&main, &[&format!("{ALLOW} submodule add ../origin plan")]);
    main.commit();
    let plan = inside(&main, "plan");
    [main, plan]
}

/// A project that is in no repository, and its plan folder, which is one.
fn with_own_repository(project: &Sandbox) -> [Tree<'_>; 2] {
    let main = Tree::of(project);
    let plan = inside(&main, "plan");
    plan.write(FILE, &item(ID, "Export", "ready"));
    git(&plan, &["init -b main"]);
    plan.commit();
    [main, plan]
}

#[test]
fn every_command_asks_the_repository_that_holds_the_files() {
    for make in [with_submodule, with_own_repository] {
        let project = Sandbox::empty();
        let [main, plan] = make(&project);
        assert_eq!(main.json(&["init", "--agent", "none"])["warnings"], json!([]));
        assert_eq!(plan.git(&["check-attr", "merge", FILE]), format!("{FILE}: merge: plan\n"));
        assert!(plan.git(&["config", "merge.plan.driver"]).contains("merge-driver"));

        use_id_up(&plan, "WORK-007-gone.md", "WORK-007");
        plan.write("WORK-002.md", &broken("WORK-002"));
        for tree in [&main, &plan, &inside(&plan, "work")] {
            assert_eq!(tree.json(&["next"])["items"][0]["path"], PATH);
            assert_eq!(column(&tree.json(&["history", ID])["events"], "path"), [PATH]);
            assert_eq!(next_id(tree), "WORK-008");
            assert_eq!(tree.json(&["validate", "--staged"])["scanned"], 1);
            tree.run(&["validate", "--since", "HEAD"]).exits(1);
        }
        git(&plan, &["add WORK-002.md"]);
        main.run(&["validate", "--staged"]).exits(1);
        plan.commit();
        plan.json(&["validate", "--since", "HEAD"]);

        plan.write("a.md", &item("WORK-003", "Import", "draft"));
        main.json(&["migrate", "filenames", "--apply", "--git"]);
        assert_eq!(plan.git(&["status", "--porcelain"]), "A  WORK-003-a.md\n");
    }
}

#[test]
fn a_revision_of_the_project_has_the_submodule_that_it_records() {
    let project = Sandbox::empty();
    let [main, plan] = with_submodule(&project);
    plan.write("WORK-002.md", &broken("WORK-002"));
    plan.commit();
    main.run(&["validate", "--since", "HEAD"]).exits(1);
    main.commit();
    main.json(&["validate", "--since", "HEAD"]);
    for older in ["HEAD~1", "HEAD~2"] {
        main.run(&["validate", "--since", older]).exits(1);
    }
}

#[test]
fn worktrees_of_the_project_share_claims_although_each_clones_the_submodule() {
    let project = Sandbox::empty();
    let [main, _] = with_submodule(&project);
    let ada = main.worktree("ada");
    let report = ada.json(&["validate"]);
    assert!(report["issues"][0]["message"].to_string().contains("submodule"), "{report}");

    git(&ada, &[&format!("{ALLOW} submodule update --init")]);
    let plan = inside(&ada, "plan");
    git(&plan, &["switch -c export"]);
    ada.json(&["claim", ID, "--as", "ada"]);
    assert_eq!(claims(&main), json!([["Export", "ada"]]));
    ada.json(&["update", ID, "--status", "done"]);
    assert_eq!(finished(&main), json!([["export", false]]));
    plan.commit();
    assert_eq!(finished(&main), json!([["export", true]]));
}

#[test]
fn the_branches_of_each_clone_of_the_submodule_count() {
    let project = Sandbox::empty();
    let [main, _] = with_submodule(&project);
    let ada = main.worktree("ada");
    git(&ada, &[&format!("{ALLOW} submodule update --init")]);
    let plan = inside(&ada, "plan");
    git(&plan, &["switch -c export"]);
    ada.json(DONE);
    plan.write("WORK-007-import.md", &item("WORK-007", "Import", "draft"));
    plan.commit();
    git(&ada, &["submodule update"]);
    for tree in [&main, &ada] {
        assert_eq!(finished(tree), json!([["export", true]]));
    }
    assert_eq!(next_id(&main), "WORK-008");
}

#[test]
fn worktrees_of_the_plans_own_repository_share_claims() {
    for make in [with_submodule, with_own_repository] {
        let project = Sandbox::empty();
        let [main, plan] = make(&project);
        git(&plan, &["worktree add -b ada ../../ada"]);
        let ada = main.beside("ada");
        ada.json(&["claim", ID, "--as", "ada", "--dir", "."]);
        assert_eq!(main.run(&["release", ID]).exits(1).json()["code"], "CLAIMED");
        ada.json(&["update", ID, "--status", "done", "--dir", "."]);
        assert_eq!(finished(&main), json!([["ada", false]]));
        ada.commit();
        assert_eq!(finished(&main), json!([["ada", true]]));
    }
}

#[test]
fn a_repository_of_source_code_that_is_called_plan_is_no_plan_folder() {
    let project = Sandbox::new(&[("plan/README.md", "# A tool\n")]);
    let source = inside(&Tree::of(&project), "plan");
    git(&source, &["init"]);
    assert_eq!(source.run(&["list"]).json()["code"], "NO_PROJECT");
}
