//! The implementation plans that agents write, in their own folders and in two real projects.

use plan_tests::{Run, Sandbox, column, corpus};
use serde_json::Value;

const UNITS: &str = "# Lock\n\n## Implementation Units\n\n### U1. Latch\n\n### U2. Key\n";

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Each file of a corpus as `expected.json` counts it and as we read it. It has no warning.
fn read(name: &str) -> Vec<(Value, Value)> {
    let project = Sandbox::copy_of(&corpus(name));
    let expected: Value = serde_json::from_str(&project.read("expected.json")).unwrap();
    project.run(&["validate", "--strict"]).exits(0);
    let list = project.json(&["list", "--full"]);
    assert_eq!(rows(&list["items"]).len(), rows(&expected["files"]).len());
    let pair = |counts: &Value| {
        let plan = rows(&list["items"]).iter().find(|plan| plan["path"] == counts["path"]);
        (counts.clone(), plan.unwrap().clone())
    };
    rows(&expected["files"]).iter().map(pair).collect()
}

fn number(counts: &Value, key: &str) -> usize {
    usize::try_from(counts[key].as_u64().unwrap()).unwrap()
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_task_and_step_of_superpowers_is_found() {
    let mut boxes = 0;
    for (counts, plan) in read("plans-superpowers") {
        let steps = rows(&plan["steps"]);
        let names = steps.iter().map(|step| step["groups"].as_array().and_then(|all| all.last()));
        let mut tasks: Vec<_> = names.flatten().filter_map(Value::as_str).collect();
        tasks.dedup();
        tasks.retain(|name| name.starts_with("Task "));
        assert_eq!(tasks.len(), number(&counts, "taskHeadings"), "{}", plan["path"]);
        // The counts lack the boxes that nested fences hide from CommonMark.
        if number(&counts, "stepBoxes") > 0 {
            assert!(steps.len() >= number(&counts, "stepBoxes"), "{}", plan["path"]);
            boxes += steps.len();
        }
        assert!(steps.iter().all(|step| step["done"] == false));
    }
    assert_eq!(boxes, 112);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_unit_of_compound_engineering_is_one_step() {
    for (counts, plan) in read("plans-compound") {
        let units = number(&counts, "unitHeadings") + number(&counts, "unitBoxes");
        let steps = rows(&plan["steps"]);
        if units > 0 {
            assert_eq!(steps.len(), units, "{}", plan["path"]);
        }
        if number(&counts, "unitBoxes") > 0 {
            let ticked = steps.iter().filter(|step| step["done"] == true).count();
            assert_eq!(ticked, number(&counts, "ticked"), "{}", plan["path"]);
        }
    }
}

#[test]
fn a_tick_leaves_an_agents_folder_the_plan_and_init_adds_a_plan_folder_beside_it() {
    let project = Sandbox::new(&[(".claude/plans/lock.md", UNITS)]);
    project.run(&["update", "lock", "--step", "1"]).exits(0);
    assert!(!project.root().join("plan").exists());
    assert!(project.run(&["show", "lock"]).exits(0).stdout.contains("[x] 1.  U1. Latch"));

    project.run(&["init"]).exits(0);
    project.run(&["create", "work", "--title", "Oil it"]).exits(0);
    assert_eq!(column(&project.json(&["list"])["items"], "id").len(), 2);
}

#[test]
fn git_merges_the_ticks_of_two_branches() {
    let project = Sandbox::new(&[(".agent/lock.md", UNITS.replace("\n\n", "\n"))]);
    project.git(&["init", "-b", "main"]);
    project.run(&["init"]).exits(0);
    project.commit("base");
    project.git(&["switch", "-c", "side"]);
    project.run(&["update", "lock", "--step", "1"]).exits(0);
    project.commit("theirs");
    project.git(&["switch", "main"]);
    project.run(&["update", "lock", "--step", "2"]).exits(0);
    project.commit("ours");
    project.git(&["merge", "side"]);
    assert_eq!(project.json(&["show", "lock"])["status"], "completed");
}

#[test]
fn the_plans_in_the_home_folder_make_no_project_of_what_lies_below() {
    let home = Sandbox::new(&[(".claude/plans/lock.md", UNITS), ("code/new/main.rs", "")]);
    let mut command = home.command(&["list", "--format", "json"]);
    command.current_dir(home.root().join("code/new"));
    command.env("HOME", home.root()).env("USERPROFILE", home.root());
    let run: Run = command.output().unwrap().into();
    assert_eq!(run.json()["code"], "NO_PROJECT");
}
