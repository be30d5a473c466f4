//! Shallow, partial and sparse clones say what they cannot know.

use super::*;

fn clone_with<'a>(main: &Tree<'a>, option: &str) -> Tree<'a> {
    git(main, &["config uploadpack.allowFilter true"]);
    main.git(&["clone", option, &plan_tests::file_url(&main.root), "../clone"]);
    main.beside("clone")
}

#[test]
fn a_clone_without_the_whole_history_warns_whenever_it_gives_an_id() {
    for (option, word) in [("--depth=1", "shallow"), ("--filter=blob:none", "partial")] {
        let project = project();
        let main = Tree::init(&project);
        use_id_up(&main, "plan/gone.md", "WORK-007");
        let clone = clone_with(&main, option);
        for args in
            [&["next-id", "work"][..], &["create", "work", "--title", "A"], &["renumber", ID]]
        {
            let warnings = clone.json(args)["warnings"].to_string();
            assert!(warnings.contains(word), "{args:?}: {warnings}");
        }
        let rest = if word == "shallow" { "--unshallow" } else { "--refetch --no-filter" };
        git(&clone, &[&format!("fetch {rest}")]);
        let next = clone.json(&["next-id", "work"]);
        assert_eq!((&next["nextId"], next.get("warnings")), (&json!("WORK-008"), None));
    }
}

#[test]
fn the_oldest_commit_of_a_shallow_clone_finishes_nothing() {
    let project = Sandbox::new(&[(PATH, item(ID, "Export", "done"))]);
    let main = Tree::init(&project);
    main.git(&["commit", "--allow-empty", "--message", "Something else (#9)"]);
    let clone = clone_with(&main, "--depth=1");
    git(&clone, &["remote set-url origin git@example.com:org/repo.git"]);
    let report = clone.json(&["migrate", "pr-attrs"]);
    assert_eq!(column(&report["unresolved"], "id"), [ID]);
    assert!(report["warnings"].to_string().contains("shallow"), "{report}");
}

#[test]
fn a_sparse_checkout_names_what_it_lacks_and_renumbers_all_or_nothing() {
    let project = project();
    project.write("plan/other/WORK-002.md", work("WORK-002", "", "{% ref \"WORK-001\" /%}"));
    project.write("plan/work/WORK-003.md", work("WORK-003", "", ""));
    let main = Tree::init(&project);
    git(&main, &["sparse-checkout set plan/work"]);
    let skipped = || {
        let report = main.json(&["validate"]);
        let issues = report["issues"].as_array().unwrap().iter();
        let skipped = issues.filter(|issue| issue["type"] == "skipped-file");
        skipped.map(|issue| issue["path"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(skipped(), ["plan/other/WORK-002.md"]);
    let refusal = main.run(&["renumber", ID]).json();
    assert_eq!(refusal["code"], "UNSAFE_EDIT");
    assert!(refusal["error"].as_str().unwrap().starts_with("plan/other/WORK-002.md has"));
    main.json(&["renumber", "WORK-003"]);

    let bare = main.cloned("bare");
    git(&bare, &["sparse-checkout set src"]);
    assert!(bare.run(&["next"]).json()["hint"].to_string().contains("sparse"));

    git(&main, &["sparse-checkout disable"]);
    assert_eq!(skipped(), [""; 0]);
    main.json(&["renumber", ID]);
}
