//! Finding and setting up other tools' projects, and several formats in one repository.

use plan_tests::{Sandbox, Tree, column, work};

use super::{finished, inside, listed, offered};

const RECORD: &str = "# 1. Keep lists\n\n## Status\n\nAccepted\n\n## Context\n\nSo.\n";
const CHANGE: (&str, &str) = ("openspec/changes/cart/tasks.md", "- [ ] 1.1 Store\n");

/// The files of a project, the folder that is read, and the ids there.
type Project = (&'static [(&'static str, &'static str)], &'static str, &'static [&'static str]);

const PROJECTS: [Project; 6] = [
    (&[CHANGE], "openspec", &["cart"]),
    (
        &[(".specify/scripts/a.sh", ""), ("specs/001-a/tasks.md", "- [ ] T001 A\n")],
        "specs",
        &["001-a", "001-a/T001"],
    ),
    (&[(".kiro/specs/a/tasks.md", "- [ ] 1. A\n")], ".kiro/specs", &["a", "a/1"]),
    (
        &[(".adr-dir", "notes/log\n"), ("notes/log/0001-keep-lists.md", RECORD)],
        "notes/log",
        &["ADR-0001"],
    ),
    (&[("docs/adr/0001-keep-lists.md", RECORD)], "docs/adr", &["ADR-0001"]),
    (&[(".cursor/plans/cart.md", "# Cart\n")], ".cursor/plans", &["cart"]),
];

#[test]
fn each_tools_project_is_found_from_anywhere_in_it_and_set_up_without_litter() {
    for (files, dir, ids) in PROJECTS {
        let project = Sandbox::new(files);
        let root = Tree::init(&project);
        let top = dir.split('/').next().unwrap();
        let paths = column(&root.json(&["list"])["items"], "path");
        for start in ["", "src/deep", top, dir] {
            let found = inside(&root, start).json(&["list"]);
            assert_eq!(column(&found["items"], "id"), ids, "{dir} from {start}");
            assert_eq!(column(&found["items"], "path"), paths, "{dir} from {start}");
        }
        for named in [dir, "."] {
            assert_eq!(listed(&root, &["--dir", named]), ids, "{dir} as {named}");
        }

        let made = root.json(&["init"]);
        // Decisions and plans alone leave no place for work.
        let has_tasks = files.iter().any(|(path, _)| path.ends_with("tasks.md"));
        assert_eq!(root.root.join("plan").exists(), !has_tasks, "{made}");
        assert_eq!(root.root.join("plan.toml").exists(), !has_tasks, "{made}");
        assert_eq!(listed(&root, &[]), ids);
        assert_eq!(root.git(&["status", "--porcelain", "--ignored", top]), "", "{dir}");
        let attribute = root.git(&["check-attr", "merge", paths.last().unwrap()]);
        assert!(attribute.ends_with("merge: plan\n"), "{attribute}");
    }
}

#[test]
fn a_project_of_ours_is_still_found_from_within_another_tools() {
    for ours in ["plan/a.md", "docs/plans/a.md"] {
        for (files, _, ids) in PROJECTS {
            let project = Sandbox::new(&[(ours, work("WORK-001", "", ""))]);
            for (path, text) in files {
                project.write(&format!("app/{path}"), text);
            }
            let app = inside(&Tree::init(&project), "app");
            assert_eq!(listed(&app, &[]), ["WORK-001"]);
            assert_eq!(listed(&app, &["--dir", "."]), ids);
        }
    }
}

#[test]
fn a_folder_of_our_items_that_dir_names_stays_a_plan_folder() {
    let project = Sandbox::new(&[
        ("notes/WORK-001-a.md", work("WORK-001", "", "").as_str()),
        ("notes/docs/adr/0001-keep-lists.md", RECORD),
    ]);
    assert_eq!(listed(&Tree::of(&project), &["--dir", "notes"]), ["WORK-001"]);
}

#[test]
fn the_settings_name_a_formats_folder_and_what_its_statuses_mean() {
    let settings = "[[sources]]\nformat = 'adr'\ndir = 'log'\n\n[[sources]]\nformat = 'kiro'\ndir = 'features'\n\n\
        [types.decision]\nstatuses = { Parked = 'retired' }\n";
    let project = Sandbox::new(&[
        ("plan.toml", settings),
        ("log/0001-keep-lists.md", &RECORD.replace("Accepted", "Parked")),
        ("features/a/tasks.md", "- [ ] 1. A\n"),
    ]);
    assert_eq!(listed(&Tree::of(&project), &[]), ["a", "a/1", "ADR-0001"]);
    assert_eq!(listed(&Tree::of(&project), &["--stage", "retired"]), ["ADR-0001"]);
}

#[test]
fn a_claim_holds_whether_or_not_a_worktree_has_to_qualify_the_id() {
    for claims_qualified in [true, false] {
        let project = Sandbox::new(&[CHANGE]);
        let plain = Tree::init(&project);
        let mixed = plain.worktree("mixed");
        mixed.write("docs/plans/cart.md", "# Plan: Cart\n");
        mixed.commit();
        assert_eq!(offered(&mixed), ["openspec:cart"]);

        let mut sides = [(&mixed, "openspec:cart", "mixed"), (&plain, "cart", "main")];
        if !claims_qualified {
            sides.reverse();
        }
        let [(holder, id, branch), (other, other_id, _)] = sides;
        holder.json(&["claim", id, "--as", "ada"]);
        assert_eq!(other.run(&["claim", other_id, "--as", "bo"]).json()["code"], "CLAIMED");
        assert_eq!(offered(holder), [""; 0]);
        holder.json(&["update", id, "--check", "1.1"]);
        assert_eq!(finished(other), [format!("{other_id} review {branch}")]);
        holder.commit();
        assert_eq!(finished(other), [format!("{other_id} review {branch}")]);
        assert_eq!(column(&holder.json(&["history", id])["events"], "status"), ["review", "ready"]);
    }
}

#[test]
fn a_finish_in_one_source_says_nothing_of_its_namesake_in_another() {
    let source = |dir| format!("[[sources]]\nformat = 'kiro'\ndir = '{dir}'\n");
    let list = "- [ ] 1. Draw\n- [ ] 2. Check\n".to_owned();
    let project = Sandbox::new(&[
        ("plan.toml", source("api") + &source("web")),
        ("api/a/tasks.md", list.clone()),
        ("web/a/tasks.md", list),
    ]);
    let main = Tree::init(&project);
    assert_eq!(offered(&main), ["api:a/1", "web:a/1"]);
    let ada = main.worktree("ada");
    for id in ["api:a/1", "web:a/1"] {
        ada.json(&["claim", id, "--as", "ada", "--ttl", "1ms"]);
    }
    assert_eq!(ada.json(&["update", "web:a/1", "--status", "done"])["id"], "web:a/1");
    ada.commit();
    assert_eq!(finished(&main), ["web:a/1 done ada"]);
    assert_eq!(offered(&main), ["api:a/1"]);
    let created = main.json(&["create", "task", "--parent", "web:a", "--title", "More"]);
    assert_eq!(main.json(&["show", created["id"].as_str().unwrap()])["parent"], "web:a");
}
