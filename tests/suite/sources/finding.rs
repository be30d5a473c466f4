//! Finding a project that has no plan folder.

use plan_tests::{Sandbox, Tree, column, work};

use super::{CONFIG, backlog, create, inside, listed, tasks_in};

const BOTH: [&str; 2] = ["SHOP-1", "SHOP-2"];

#[test]
fn a_backlog_is_found_from_anywhere_in_its_project() {
    let named = format!("{CONFIG}backlog_directory: \"work/items\"\n");
    for (dir, file, settings) in [
        ("backlog", "backlog/config.yml", CONFIG),
        (".backlog", ".backlog/config.yml", CONFIG),
        ("backlog", "backlog.config.yml", CONFIG),
        ("work/items", "backlog.config.yml", &named),
    ] {
        let project = tasks_in(dir);
        project.write(file, settings);
        project.write(&format!("{dir}/docs/plans/notes.md"), "# Notes\n");
        project.write("src/plan/steps/mod.rs", "");
        project.write("src/backlog/tasks/mod.rs", "");
        let root = Tree::init(&project);
        for start in ["", "src", dir, &format!("{dir}/tasks")] {
            assert_eq!(listed(&inside(&root, start), &[]), BOTH, "{dir} from {start}");
        }
        for named in [dir, "."] {
            assert_eq!(listed(&root, &["--dir", named]), BOTH, "{dir} as {named}");
        }
        assert_eq!(create(&inside(&root, "src"), "work"), "SHOP-3");
        let status = root.git(&["status", "--porcelain"]);
        assert_eq!(status, format!("?? \"{dir}/tasks/shop-3 - New.md\"\n"));
    }
}

#[test]
fn only_plans_make_a_plan_folder() {
    for (file, text, expected) in [
        ("plan/.plangraph/lock", String::new(), &BOTH[..]),
        ("plan/steps/mod.rs", String::new(), &BOTH),
        ("plan/deep/a.md", work("WORK-001", "", ""), &["WORK-001"]),
    ] {
        let project = backlog();
        project.write(file, text);
        assert_eq!(listed(&Tree::of(&project), &[]), expected, "{file}");
        assert_eq!(listed(&Tree::of(&project), &["--dir", "backlog"]), BOTH, "{file}");
    }
}

#[test]
fn a_plan_folder_may_have_a_backlog_of_its_own() {
    let project = Sandbox::new(&[("plan/backlog/tasks/a.md", work("WORK-001", "", ""))]);
    let root = Tree::init(&project);
    assert_eq!(listed(&inside(&root, "plan"), &[]), ["WORK-001"]);
    assert_eq!(listed(&root, &["--dir", "plan"]), ["WORK-001"]);
}

#[test]
fn a_declared_source_that_is_missing_fails_validation() {
    for (has_plan_folder, dir) in [(true, "backlgo"), (false, "backlgo"), (false, "plan")] {
        let settings = format!("[[sources]]\nformat = \"backlog\"\ndir = \"{dir}\"\n");
        let project = Sandbox::new(&[("plan.toml", settings)]);
        if has_plan_folder {
            project.write("plan/WORK-001-a.md", work("WORK-001", "status=\"done\"", ""));
        }
        // A write that finds nothing to do must not make the folder either.
        project.run(&["next", "--claim", "--as", "ada"]).exits(1);
        let report = project.run(&["validate", "--strict", "--format", "json"]).exits(1).json();
        assert!(column(&report["issues"], "path").contains(&dir.to_owned()), "{report}");
    }
}

#[test]
fn a_folder_of_plans_softens_errors_aloud_until_init_lists_the_source() {
    let project = backlog();
    let task = "---\nid: SHOP-3\ntitle: Lost\nstatus: To Do\ndependencies: [SHOP-404]\n---\n";
    project.write("backlog/tasks/shop-3 - Lost.md", task);
    project.run(&["validate"]).exits(1);

    let created = project.json(&["create", "plan", "--title", "How"]);
    assert!(created["warnings"].to_string().contains("only warnings"), "{created}");
    let messages = column(&project.json(&["validate"])["issues"], "message").join("\n");
    assert!(messages.contains("SHOP-404") && messages.contains("once `plan init`"), "{messages}");

    project.json(&["init"]);
    project.run(&["validate"]).exits(1);
    assert_eq!(listed(&Tree::of(&project), &["--type", "work"]), ["SHOP-1", "SHOP-2", "SHOP-3"]);
}
