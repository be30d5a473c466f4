//! A finish follows the work, wherever git takes it.

use super::*;

#[test]
fn a_committed_finish_survives_what_is_done_to_its_branch_and_file() {
    let cases: &[(&[&str], &str)] = &[
        (&["commit --amend -m Other"], "a"),
        (&["rebase main"], "a"),
        (&["branch -m b"], "b"),
        (&["switch -c b main", "cherry-pick a", "branch -D a"], "b"),
        (&["tag a main"], "a"),
        (&["mv plan/work/WORK-001-export.md plan/other.md", "commit -m Move"], "a"),
        (&["mv plan elsewhere", "commit -m Move"], "a"),
    ];
    for (commands, branch) in cases {
        let project = project();
        let main = Tree::init(&project);
        let a = main.worktree("a");
        main.commit();
        a.json(DONE);
        a.commit();
        git(&a, commands);
        assert_eq!(finished(&main), json!([[branch, true]]), "{commands:?}");
        git(&main, &["worktree remove ../a"]);
        assert_eq!(finished(&main), json!([[branch, true]]), "{commands:?}");
    }
}

#[test]
fn an_uncommitted_finish_is_found_after_its_file_or_its_worktree_moves() {
    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    a.json(DONE);
    git(&a, &["mv plan/work/WORK-001-export.md plan/other.md"]);
    git(&main, &["worktree move ../a ../moved"]);
    assert_eq!(finished(&main), json!([["a", false]]));
    let worktree = main.beside("moved").root;
    assert_eq!(main.json(&["status"])["finished"][0]["worktree"], plan_tests::shown_path(worktree));
}

#[test]
fn a_finish_on_no_branch_counts_after_its_worktree_switches_away() {
    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    git(&a, &["switch --detach"]);
    a.json(DONE);
    a.commit();
    let commit = a.git(&["rev-parse", "HEAD"]);
    git(&a, &["switch a"]);
    assert_eq!(finished(&main), json!([[commit.trim(), true]]));
}

#[test]
fn a_stashed_finish_counts_and_a_dropped_one_leaves_the_claim() {
    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    a.json(&["claim", ID, "--as", "ada"]);
    a.json(DONE);
    git(&a, &["stash"]);
    let refusal = main.run(&["claim", ID, "--as", "bo"]).exits(1).json();
    assert_eq!(refusal["details"]["finished"]["stash"], "stash@{0}");
    git(&a, &["stash drop"]);
    assert_eq!((finished(&main), claims(&main)), (json!([]), json!([["Export", "ada"]])));
}

#[test]
fn a_claimed_item_that_is_finished_by_hand_on_a_new_branch_counts() {
    for ttl in ["1h", "1ms"] {
        let project = project();
        let main = Tree::init(&project);
        let a = main.worktree("a");
        a.json(&["claim", ID, "--as", "ada", "--ttl", ttl]);
        git(&a, &["switch -c export"]);
        a.write(PATH, &item(ID, "Export", "done"));
        a.commit();
        assert_eq!(finished(&main), json!([["export", true]]));
        git(&a, &["switch a"]);
        assert_eq!([&main, &a].map(finished), [(); 2].map(|()| json!([["export", true]])));
    }
}

#[test]
fn a_finish_counts_while_a_rebase_or_a_merge_has_put_it_aside() {
    for command in ["rebase", "merge"] {
        let project = project();
        let main = Tree::init(&project);
        let a = main.worktree("a");
        for (tree, text) in [(&main, "ours"), (&a, "theirs")] {
            tree.write("code.txt", text);
            tree.commit();
        }
        a.json(DONE);
        let mut stopped = project.program("git");
        stopped.args([command, "--autostash", "main"]).current_dir(&a.root);
        assert!(!stopped.output().unwrap().status.success());
        assert!(a.read(PATH).contains("ready"));
        assert_eq!(main.json(&["status"])["finished"][0]["stash"], "autostash", "{command}");
    }
}

#[test]
fn an_item_that_came_by_a_squash_can_be_reopened_by_hand() {
    let project = project();
    let main = Tree::init(&project);
    let a = main.worktree("a");
    a.json(&["claim", ID, "--as", "ada"]);
    a.json(DONE);
    a.commit();
    git(&main, &["merge --squash a", "commit -m Squashed"]);
    main.write(PATH, &item(ID, "Export", "ready"));
    assert_eq!(offered(&main), [ID]);
    main.commit();
    assert_eq!(offered(&main), [ID]);
}

#[test]
fn an_item_can_be_reopened_by_hand_before_the_first_commit() {
    let project = project();
    let main = Tree::of(&project);
    git(&main, &["init"]);
    main.json(DONE);
    main.write(PATH, &item(ID, "Export", "ready"));
    assert_eq!(offered(&main), [ID]);
}

#[cfg(unix)]
#[test]
fn git_is_asked_no_more_often_for_many_items_than_for_one() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let questions = |count: usize| {
        let project = Sandbox::empty();
        let ids: Vec<_> = (1..=count).map(|number| format!("WORK-{number:03}")).collect();
        for id in &ids {
            project.write(&format!("plan/{id}.md"), item(id, id, "ready"));
        }
        let main = Tree::init(&project);
        git(&main, &["switch -c side"]);
        let ids = ids.iter().map(String::as_str);
        main.json(&Vec::from_iter(["bulk-update", "--status", "done"].into_iter().chain(ids)));
        main.commit();
        git(&main, &["switch main"]);

        // It notes each process, and each question that makes git read a whole folder.
        let spy = main.beside("spy");
        let script = "#!/bin/sh\nPATH=${PATH#*:}\necho >> \"$0.log\"\n\
                      case \"$*\" in *cat-file*) tee \"$0.asked\" | git \"$@\";; *) git \"$@\";; esac\n";
        spy.write("git", script);
        fs::set_permissions(spy.root.join("git"), fs::Permissions::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", spy.root.display(), std::env::var("PATH").unwrap());
        let output = main.command(&["status"]).env("PATH", path).output().unwrap();
        assert_eq!(column(&plan_tests::Run::from(output).json()["finished"], "id").len(), count);
        spy.read("git.log").len() + spy.read("git.asked").matches(':').count()
    };
    assert_eq!(questions(30), questions(1));
}

#[test]
fn a_project_that_stays_open_follows_each_move_of_a_reference() {
    let steps: &[(&[&str], Value)] = &[
        (&[], json!(["team/a"])),
        (&["branch -m team/a team/b"], json!(["team/b"])),
        (&["tag kept team/b", "branch -f team/b main"], json!([])),
        (&["update-ref refs/remotes/origin/c kept"], json!(["origin/c"])),
        (&["pack-refs --all"], json!(["origin/c"])),
        (&["update-ref -d refs/remotes/origin/c"], json!([])),
        (&["checkout kept -- plan", "stash"], json!(["main"])),
        (&["stash clear"], json!([])),
    ];
    let sandbox = project();
    let main = Tree::init(&sandbox);
    git(&main, &["switch -q -c team/a"]);
    main.json(DONE);
    main.commit();
    git(&main, &["switch -q main"]);

    let open = plan_store::Project::open(&main.root).unwrap();
    let branches = |status: &Value| json!(column(&status["finished"], "branch"));
    for (commands, wanted) in steps {
        git(&main, commands);
        // An answer is kept only once the stamps are old enough to be trusted.
        std::thread::sleep(std::time::Duration::from_millis(150));
        let afresh = main.json(&["status"]);
        for status in both_ways(&open) {
            assert_eq!(status["finished"], afresh["finished"], "{commands:?}");
            assert_eq!(branches(&status), *wanted, "{commands:?}");
        }
    }
}

/// The status by the typed method, and then by name, as MCP and the bindings ask for it.
fn both_ways(project: &plan_store::Project) -> [Value; 2] {
    let typed = json!(project.status(&Default::default()).unwrap());
    [typed, serde_json::from_str(&project.call("status", "{}").unwrap()).unwrap()]
}

/// Windows gives no stamp that can be trusted, so there git is asked each time.
#[cfg(unix)]
#[test]
fn git_is_not_asked_again_while_no_reference_moves() {
    let sandbox = project();
    let main = Tree::init(&sandbox);
    git(&main, &["switch -q -c a"]);
    main.json(DONE);
    main.commit();
    git(&main, &["switch -q main", "branch -m a b"]);
    std::thread::sleep(std::time::Duration::from_millis(150));
    let open = plan_store::Project::open(&main.root).unwrap();
    both_ways(&open);

    // Without its objects git can tell nothing, and the branch on record stands.
    std::fs::remove_dir_all(main.root.join(".git/objects")).unwrap();
    assert_eq!(finished(&main), json!([["a", true]]));
    for status in both_ways(&open) {
        assert_eq!(column(&status["finished"], "branch"), ["b"]);
    }
}
