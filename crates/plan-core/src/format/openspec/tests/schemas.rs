use super::*;
use crate::testing::column;

const CONFIG: (&str, &str) = ("config.yaml", "schema: lean\n");
const PLAN: (&str, &str) = ("changes/share/plan.md", "- [x] a\n- [ ] b\n");
const SCHEMA_PATH: &str = "schemas/lean/schema.yaml";

fn tracking(pattern: &str) -> String {
    format!("name: lean\napply:\n  instruction: |\n    tracks: no.md\n  tracks: {pattern} # here\n")
}

#[test]
fn the_projects_schema_moves_the_task_file() {
    let by_artifact =
        "artifacts:\n  - id: a\n    generates: a.md\n  - id: tasks\n    generates: plan.md";
    for schema in [&*tracking("plan.md"), by_artifact] {
        let mut plan = project(&[CONFIG, PLAN, (SCHEMA_PATH, schema)]);
        let update = call(&mut plan, "update", json!({ "id": "share", "check": "b" }));
        assert_eq!(update["file"], PLAN.0);
        assert_eq!(show(&mut plan, "share")["status"], "review");
    }
}

#[test]
fn a_change_may_name_another_schema_than_the_projects() {
    let schema = (SCHEMA_PATH, &*tracking("plan.md"));
    let usual = ("changes/share/.openspec.yaml", "schema: spec-driven");
    let mut plan = project(&[CONFIG, PLAN, schema, usual]);
    assert_eq!(
        call(&mut plan, "update", json!({ "id": "share", "check": "1.1" }))["file"],
        TASKS_PATH
    );

    let mut plan = project(&[PLAN, schema, (usual.0, CONFIG.1)]);
    assert_eq!(
        show(&mut plan, "share")["progress"],
        json!({ "done": 1, "total": 2, "unit": "criteria" })
    );
    let refused = refusal(&mut plan, "update", json!({ "id": "share", "check": "b" }));
    assert!(refused.ends_with("by hand, as in openspec/changes/share/plan.md)"), "{refused}");
}

#[test]
fn tasks_in_several_files_are_added_up() {
    let parts = [("changes/share/app/tasks.md", "- [x] a"), ("changes/share/app/b.md", "- [ ] b")];
    for (pattern, done, total) in [("'**/tasks.md'", 1, 4), ("app/*.md", 1, 2), ("none.md", 0, 3)] {
        let mut plan = project(&[CONFIG, parts[0], parts[1], (SCHEMA_PATH, &tracking(pattern))]);
        assert_eq!(
            show(&mut plan, "share")["progress"],
            json!({ "done": done, "total": total, "unit": "criteria" })
        );
        assert_eq!(column(&call(&mut plan, "next", json!({}))["items"], "id"), "share");
        call(&mut plan, "render", json!({ "id": "share" }));
    }
}

#[test]
fn a_schema_that_is_not_in_the_project_is_named_where_no_tasks_are_found() {
    assert_eq!(findings(&[CONFIG]), [""; 0]);
    let delta = ("changes/lend/specs/a/spec.md", &*adding("Lending"));
    assert_eq!(findings(&[CONFIG, delta]), ["warning unseen 1"]);
}
