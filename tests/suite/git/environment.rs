//! git's environment and settings change no answer.

use plan_tests::Run;

use super::*;

#[test]
fn the_answers_are_the_same_under_any_variable_or_setting() {
    let project = project();
    let main = Tree::init(&project);
    let other = main.cloned("other");
    git(&other, &["rm -r plan"]);
    git(&main, &["remote add origin git@example.com:org/repo.git"]);
    use_id_up(&main, "plan/WORK-007-größe.md", "WORK-007");
    git(&main, &["switch -c side"]);
    main.json(&["update", ID, "--status", "done"]);
    main.git(&["commit", "--all", "--message", "Größe (#3)"]);
    main.write("plan/WORK-002.md", &item("WORK-002", "Import", "ready"));
    main.commit();
    let ada = main.worktree("ada");
    ada.json(&["update", "WORK-002", "--status", "done"]);
    ada.commit();

    let answers = |variables: &[(&str, String)]| {
        let commands = ["history", "next-id work", "migrate pr-attrs", "status"];
        let commands = commands.into_iter().chain(["validate --staged --since HEAD~3"]);
        let answer = |words: &str| {
            let mut command = main.command(&Vec::from_iter(words.split(' ')));
            Run::from(command.envs(variables.to_vec()).output().unwrap()).exits(0).stdout
        };
        commands.map(answer).collect::<Vec<_>>()
    };
    let expected = answers(&[]);
    let there = |path| other.root.join(path).display().to_string();
    let variables = [
        ("GIT_DIR", there(".git")),
        ("GIT_COMMON_DIR", there(".git")),
        ("GIT_WORK_TREE", there("")),
        ("GIT_INDEX_FILE", there(".git/index")),
        ("GIT_OBJECT_DIRECTORY", there(".git/objects")),
        ("GIT_CONFIG", there(".git/config")),
        ("GIT_GLOB_PATHSPECS", "1".to_owned()),
        ("GIT_ICASE_PATHSPECS", "1".to_owned()),
    ];
    assert_eq!(answers(&variables), expected);
    let traces = ["GIT_TRACE", "GIT_TRACE_SETUP", "GIT_TRACE2", "GIT_TRACE2_EVENT"];
    assert_eq!(answers(&traces.map(|name| (name, "/dev/stdout".to_owned()))), expected);
    for (name, value) in
        [("GIT_CONFIG_COUNT", "x"), ("GIT_CONFIG_COUNT", "9"), ("GIT_CONFIG_PARAMETERS", "x")]
    {
        assert_eq!(answers(&[(name, value.to_owned())]), expected, "{name}={value}");
    }
    for setting in [
        "i18n.logOutputEncoding UTF-16",
        "log.showSignature true",
        "log.showRoot false",
        "log.follow true",
        "log.diffMerges combined",
        "diff.renames copies",
        "diff.orderFile missing",
        "color.ui always",
        "core.abbrev 5",
    ] {
        git(&main, &[&format!("config {setting}")]);
    }
    assert_eq!(answers(&[]), expected);
}

#[cfg(unix)]
#[test]
fn a_hook_checks_the_index_that_is_being_committed() {
    use std::os::unix::fs::PermissionsExt;

    let project = Sandbox::new(&[("app/plan/WORK-001.md", work(ID, "", ""))]);
    let main = Tree::init(&project);
    main.write(".git/hooks/pre-commit", "#!/bin/sh\ncd app && exec plan validate --staged\n");
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(main.root.join(".git/hooks/pre-commit"), executable).unwrap();
    for tree in [main.worktree("linked"), main] {
        let commit = |option| {
            let mut git = project.program("git");
            git.args(["commit", "--allow-empty", "-m", "Work", option]).current_dir(&tree.root);
            git.output().unwrap().status.success()
        };
        tree.write("app/plan/WORK-001.md", &broken(ID));
        assert_eq!([commit("--all"), commit("app"), commit("--quiet")], [false, false, true]);
    }
}
