//! `never-made`.

use super::*;

const TASKS: &str = "specs/001-rows/tasks.md";
const NEVER: [&str; 1] = ["never-made 001-rows/T001 src/sorter.rs"];

fn listing(tasks: &str) -> Sandbox {
    project(&[
        (".specify/memory/constitution.md", "# Rules\n".into()),
        (TASKS, format!("# Tasks\n\n{tasks}\n")),
    ])
}

#[test]
fn a_ticked_task_needs_its_file_at_some_time() {
    let project = listing("- [ ] T001 [P] Create the sorter in src/sorter.rs");
    assert_eq!(found(&project, &[]), NOTHING);
    reword(&project, TASKS, "[ ]", "[x]");
    assert_eq!(found(&project, &["--since", "HEAD"]), NEVER);
    project.commit("Tick");
    assert_eq!(found(&project, &[]), NEVER);
    assert_eq!(found(&project, &["--since", "HEAD"]), NOTHING);

    project.write("src/sorter.rs", code("sorter"));
    assert_eq!(found(&project, &[]), NOTHING);
    project.commit("Make it");
    git(&project, &["mv src/sorter.rs src/order.rs", "commit --message Move"]);
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn a_file_that_only_a_branch_had_counts_after_a_merge_and_not_after_a_squash() {
    for (landing, expected) in LANDINGS.into_iter().zip([&NOTHING[..], &NEVER]) {
        let project = listing("- [ ] T001 Create `src/sorter.rs`");
        git(&project, &["switch --create topic"]);
        project.write("src/sorter.rs", code("sorter"));
        commit(&project, TASKS, "[ ]", "[x]");
        git(&project, &["rm src/sorter.rs", "commit --message Delete"]);
        git(&project, landing);
        assert_eq!(found(&project, &[]), expected);
    }
}

#[test]
fn a_file_that_is_ignored_made_elsewhere_or_only_named_is_no_finding() {
    let project = listing(
        "- [x] T001 Create src/secrets.rs\n- [x] T002 Create src/rows/Export.rs\n\
         - [x] T003 Add a flag that writes src/output.rs\n- [x] T004 Create other-repo/sorter.rs\n\
         - [x] T005 Create src/exporter.rs\n- [x] T006 Create src/dates.rs (if needed)\n\
         - [x] T007 Create src/login.rs with the two calls - integrated in the client",
    );
    project.write(".gitignore", "secrets.rs\n");
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn a_placeholder_or_a_step_that_owns_up_is_no_finding() {
    let project = listing(
        "- [x] T001 Create `NNNN_add_rows.sql`\n- [x] T002 Create src/YYYYMMDD_rows.sql\n\
         - [x] T003 Write the timer (DEFERRED: after the launch) in src/timer.rs\n\
         - [x] T004 Create src/clock.rs - it is in the client rather than on its own",
    );
    assert_eq!(found(&project, &[]), NOTHING);
}

#[test]
fn the_steps_of_a_plan_and_the_files_that_it_lists_as_new_count() {
    let text = "# Rows\n\n## Files\n\n- `src/dates.rs` (new)\n\n## Steps\n\n\
                1. [x] Create `src/sorter.rs`\n2. [ ] Format dates\n";
    let project = project(&[("docs/plans/rows.md", text.into())]);
    assert_eq!(found(&project, &[]), ["never-made rows src/sorter.rs"]);
    commit(&project, "docs/plans/rows.md", "[ ]", "[x]");
    assert_eq!(findings(&project, &[])[0]["target"], "src/dates.rs");
}

#[test]
fn the_plain_ways_to_say_that_a_file_is_made_count() {
    let project = listing(
        "- [x] T001 Create `src/tasks.rs`\n- [x] T002 Create tests/test_dates.py\n\
         - [x] T003 Create `timer.rs`\n- [x] T004 Implement the sorter in src/sorter.rs\n\
         - [x] T005 Add a new file `src/clock.rs`\n- [x] T006 Create `src/export.rs` and `src/load.rs`\n\
         - [x] T007 Create `rows.sort`\n- [x] T008 Create a Next.js app\n- [x] T009 Write src/0001.rs",
    );
    let [finding] = &findings(&project, &[])[..] else { panic!("not one finding") };
    let places = [finding].into_iter().chain(finding["also"].as_array().unwrap());
    let targets: Vec<_> = places.map(|place| place["target"].as_str().unwrap()).collect();
    assert_eq!(
        targets.join(" "),
        "src/tasks.rs tests/test_dates.py timer.rs src/sorter.rs src/clock.rs src/load.rs"
    );
}

#[test]
fn an_archived_change_is_history() {
    let tasks = "## 1. Rows\n\n- [x] 1.1 Create `src/sorter.rs`\n";
    let project = project(&[
        ("openspec/changes/rows/proposal.md", "## Why\n\nRows are unsorted.\n".into()),
        ("openspec/changes/rows/tasks.md", tasks.into()),
    ]);
    assert_eq!(found(&project, &[]), ["never-made rows src/sorter.rs"]);
    project.write("openspec/changes/archive/.gitkeep", "");
    git(&project, &["mv openspec/changes/rows openspec/changes/archive/2026-01-01-rows"]);
    assert_eq!(found(&project, &[]), NOTHING);
}
