//! After any sequence of overlays and changes on disk, an open project answers as a fresh one would.

use std::collections::BTreeMap;
use std::fs;

use plan_store::Project;
use plan_tests::{Sandbox, work};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

const PATHS: [&str; 9] = [
    "plan/work/WORK-001-a.md",
    "plan/work/WORK-002-b.md",
    "plan/work/later/WORK-003-c.md",
    "plan/SPEC-001-d.md",
    "plan/.hidden/WORK-001-e.md",
    "plan.toml",
    ".kiro/specs/login/tasks.md",
    "backlog/tasks/task-1 - A.md",
    "docs/plans/export.md",
];

#[derive(Debug, Clone)]
enum Step {
    Save(usize, String),
    Delete(usize),
    Overlay(usize, String),
    Close(usize),
    Update(String, &'static str),
}

fn id() -> impl Strategy<Value = String> {
    (1..=3).prop_map(|number| format!("WORK-00{number}"))
}

fn status() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["ready", "done", "cancelled", "blocked"][..])
}

/// A text for the file at this index. Mostly an item keeps its id, as it does when it is typed in.
fn text(file: usize) -> BoxedStrategy<String> {
    let one_of =
        |texts: &'static [&str]| prop::sample::select(texts).prop_map(str::to_owned).boxed();
    let own_id = prop_oneof![4 => Just(format!("WORK-00{}", file % 3 + 1)), 1 => id()];
    let item = (own_id, status(), prop::option::of(id()), prop::option::of(id()), 0..3_usize);
    let item = item.prop_map(|(id, status, blocker, parent, boxes)| {
        let parent = parent.map(|id| format!(" parent=\"{id}\"")).unwrap_or_default();
        let waits = blocker.map(|id| format!("## Blocked by\n\n- {{% ref \"{id}\" /%}}"));
        let body = "- [ ] It works\n".repeat(boxes) + "\n" + &waits.unwrap_or_default();
        work(&id, &format!("status=\"{status}\" source=\"SPEC-001\"{parent}"), &body)
    });
    match file {
        3 => one_of(&["{% spec id=\"SPEC-001\" status=\"shipped\" %}\n- **R1:** So\n{% /spec %}", ""]),
        5 => one_of(&[
            "",
            "[rules]\nno-milestone = 'off'",
            "[rules",
            "[[sources]]\nformat = 'kiro'\ndir = '.kiro/specs'",
            "[[sources]]\nformat = 'backlog'\ndir = 'backlog'",
        ]),
        6 => one_of(&["- [ ] 1. Draw\n- [ ] 2. Check\n", "- [x] 1. Draw\n- [ ] 2. Check\n"]),
        7 => one_of(&[
            "---\nid: TASK-1\nstatus: To Do\ndependencies: [task-1]\n---\n",
            "---\nid: TASK-1\nstatus: Done\n---\n",
        ]),
        8 => one_of(&["# Plan: Export\n\nSee [it](../../plan/work/WORK-001-a.md).\n\n## Steps\n\n- [ ] Go\n"]),
        _ => prop_oneof![8 => item, 1 => one_of(&["", "{% work id=\"WORK-0", "<<<<<<< a\n=======\n>>>>>>> b\n"])].boxed(),
    }
}

fn step() -> impl Strategy<Value = Step> {
    let file = || prop_oneof![2 => 0..3_usize, 1 => 3..PATHS.len()];
    let written = || file().prop_flat_map(|file| (Just(file), text(file)));
    prop_oneof![
        4 => written().prop_map(|(file, text)| Step::Save(file, text)),
        4 => written().prop_map(|(file, text)| Step::Overlay(file, text)),
        1 => file().prop_map(Step::Delete),
        2 => file().prop_map(Step::Close),
        2 => (id(), status()).prop_map(|(id, status)| Step::Update(id, status)),
    ]
}

fn answers(project: plan_store::Result<&Project>) -> Vec<String> {
    let calls = [
        ("validate", json!({})),
        ("validate", json!({ "path": PATHS[0] })),
        ("list", json!({ "full": true })),
        ("next", json!({ "count": 9 })),
        ("graph", json!({ "criteria": true })),
        ("references", json!({ "id": "WORK-001" })),
        ("update", json!({ "id": "WORK-001", "status": "done", "dryRun": true })),
    ];
    let answer = |(op, input): (&str, serde_json::Value)| {
        let output = project.clone().and_then(|project| project.call(op, &input.to_string()));
        output.unwrap_or_else(|error| error.message)
    };
    calls.into_iter().map(answer).collect()
}

fn sandbox() -> Sandbox {
    Sandbox::new(&[("plan/specs/SPEC-009-always.md", "{% spec id=\"SPEC-009\" /%}")])
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_open_project_answers_as_a_fresh_one(steps in prop::collection::vec(step(), 1..20)) {
        let folder = sandbox();
        let project = Project::at_root(folder.root()).unwrap();
        let mut overlays = BTreeMap::new();
        for step in steps {
            match step {
                Step::Save(file, text) => folder.write(PATHS[file], text),
                Step::Delete(file) => {
                    let place = folder.root().join(PATHS[file]);
                    let _ = fs::remove_file(&place);
                    // Like git, leave no empty folder behind.
                    let _ = place.ancestors().skip(1).try_for_each(fs::remove_dir);
                }
                Step::Overlay(file, text) => {
                    project.set_overlay(PATHS[file], text.as_str()).unwrap();
                    overlays.insert(PATHS[file], text);
                }
                Step::Close(file) => {
                    let had_one = overlays.remove(PATHS[file]).is_some();
                    prop_assert_eq!(project.remove_overlay(PATHS[file]).unwrap(), had_one);
                }
                Step::Update(id, status) => {
                    let on_disk = || -> Vec<_> {
                        overlays.keys().map(|path| fs::read(folder.root().join(path)).ok()).collect()
                    };
                    let before = on_disk();
                    let _ = project.call("update", &json!({ "id": id, "status": status }).to_string());
                    prop_assert_eq!(on_disk(), before);
                    // What a write has recorded as finished is no part of the files.
                    let _ = fs::remove_file(folder.root().join("plan/.plangraph/claims.json"));
                }
            }
            let copy = sandbox();
            for path in PATHS {
                let saved = || fs::read_to_string(folder.root().join(path)).ok();
                overlays.get(path).cloned().or_else(saved).inspect(|text| copy.write(path, text));
            }
            let fresh = Project::at_root(copy.root());
            prop_assert_eq!(answers(Ok(&project)), answers(fresh.as_ref().map_err(Clone::clone)));
        }
    }
}
