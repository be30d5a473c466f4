use serde_json::json;

use super::{edited, open, refused};
use crate::ErrorCode;
use crate::testing::{call, column, try_call};

const TASK: &str = "backlog/tasks/task-1 - A.md";
const FRONT: &str = "---\nid: TASK-1\ntitle: A\n---\n\n";

fn checklist(items: &str) -> String {
    format!("## Acceptance Criteria\n<!-- AC:BEGIN -->\n{items}<!-- AC:END -->\n")
}

#[test]
fn a_backlog_task_keeps_its_markers_and_its_numbers() {
    let text = format!("{FRONT}{}", checklist("- [ ] #1 A\n- [x] #2 B\n"));
    let input = json!({
        "id": "1", "title": "2027: go", "removeCriterion": "#1", "addCriterion": "<!-- AC:END -->",
        "setSection": { "name": "description", "text": "- [ ] No criterion" },
    });
    let description = "## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n- [ ] No criterion\n<!-- SECTION:DESCRIPTION:END -->";
    assert_eq!(
        edited(&[(TASK, &text)], input),
        format!(
            "---\nid: TASK-1\ntitle: '2027: go'\n---\n\n{description}\n\n{}",
            checklist("- [x] #1 B\n- [ ] #2 &lt;!-- AC:END -->\n")
        )
    );
    let input =
        json!({ "id": "1", "setSection": { "name": "Criteria", "text": "* [ ] B\n1. [ ] C" } });
    assert_eq!(
        edited(&[(TASK, &text)], input),
        format!("{FRONT}{}", checklist("- [x] #1 B\n- [ ] #2 C\n"))
    );
    let input = json!({ "id": "1", "replace": { "old": "AC:END", "new": "end" } });
    assert_eq!(refused(&[(TASK, &text)], input).code, ErrorCode::UnsafeEdit);
}

#[test]
fn a_milestone_that_is_named_by_its_title_keeps_it() {
    let task = "---\nid: TASK-1\nmilestone: Beta\n---\n";
    let files =
        [("backlog/milestones/m-1 - beta.md", "---\nid: m-1\ntitle: Beta\n---\n"), (TASK, task)];
    let error = refused(&files, json!({ "id": "m-1", "title": "Gamma" }));
    assert_eq!(error.message, "TASK-1 refers to m-1 by its title, and would lose it");
    let error =
        refused(&files, json!({ "id": "m-1", "setSection": { "name": "Risks", "text": "R" } }));
    assert_eq!(error.hint.unwrap(), "put it in Description");
}

#[test]
fn a_record_keeps_its_number_and_its_status() {
    let files = [("doc/adr/0002-a.md", "# 2. A\n\n## Status\n\nAccepted\n")];
    assert_eq!(
        edited(&files, json!({ "id": "ADR-0002", "title": "B" })),
        "# 2. B\n\n## Status\n\nAccepted\n"
    );
    let error = refused(
        &files,
        json!({ "id": "ADR-0002", "replace": { "old": "Accepted", "new": "Rejected" } }),
    );
    assert!(error.message.contains("its status"), "{error}");
    let section = json!({ "name": "Links", "text": "Supersedes ADR-1" });
    let error = refused(&files, json!({ "id": "ADR-0002", "setSection": section }));
    assert!(error.message.contains("which records it supersedes"), "{error}");
    let section = json!({ "name": "Links", "text": "See ADR-1." });
    assert!(
        edited(&files, json!({ "id": "ADR-0002", "setSection": section }))
            .ends_with("See ADR-1.\n")
    );
}

#[test]
fn a_change_has_its_title_in_its_proposal_and_starts_a_task_file() {
    let [proposal, tasks] =
        ["proposal", "tasks"].map(|name| format!("openspec/changes/a/{name}.md"));
    let mut plan = open(&[(&proposal, "## Why\n\nOld.\n")]);
    let input = json!({ "id": "a", "title": "T", "setSection": { "name": "Why", "text": "New." }, "addCriterion": ["A", "2.1 B", "1.5 C", "D"] });
    let output = call(&mut plan, "edit", input);
    assert_eq!(
        (&output["path"], &output["changedPaths"]),
        (&json!(tasks), &json!([proposal, tasks]))
    );
    call(
        &mut plan,
        "edit",
        json!({ "id": "a", "rewordCriterion": { "old": "1.1", "new": "3 tries" }, "removeCriterion": "2.1" }),
    );
    assert_eq!(plan.document(&proposal).unwrap().text(), "# Proposal: T\n\n## Why\n\nNew.\n");
    assert_eq!(
        plan.document(&tasks).unwrap().text(),
        "## 1. Tasks\n\n- [ ] 1.1 3 tries\n- [ ] 1.5 C\n\n## 2. Tasks\n\n- [ ] 2.2 D\n"
    );
}

#[test]
fn a_task_keeps_its_number_and_shares_it_with_no_other() {
    let files = [("openspec/changes/a/tasks.md", "## 1. Tasks\n\n- [ ] 1.1 A\n- [ ] 1.2 B\n")];
    let reword = |new: &str| json!({ "id": "a", "rewordCriterion": { "old": "1.1", "new": new } });
    for (input, message) in [
        (json!({ "id": "a", "addCriterion": "1.2 C" }), "a has a task 1.2 already"),
        (reword("1.2 C"), "the task 1.1 of a cannot become 1.2"),
        (reword("1.5x faster"), "the task 1.1 of a cannot become 1.5x"),
    ] {
        assert_eq!(refused(&files, input).message, message);
    }
    for new in ["1.1 C", "1.1 1.5x faster"] {
        let mut plan = open(&files);
        call(&mut plan, "edit", reword(new));
        let expected = format!("## 1. Tasks\n\n- [ ] {new}\n- [ ] 1.2 B\n");
        assert_eq!(plan.document(files[0].0).unwrap().text(), expected);
    }
}

#[test]
fn a_delta_cannot_come_to_name_a_missing_requirement() {
    let files = [
        ("openspec/specs/a/spec.md", "## Requirements\n### Requirement: Glow\nIt SHALL.\n"),
        (
            "openspec/changes/b/specs/a/spec.md",
            "## MODIFIED Requirements\n### Requirement: Glow\nIt SHALL.\n",
        ),
    ];
    for id in ["a", "b"] {
        let error =
            refused(&files, json!({ "id": id, "replace": { "old": "Glow", "new": "Shine" } }));
        assert_eq!(error.code, ErrorCode::BrokenReference, "{error}");
    }
}

fn feature(tasks: &str) -> [(&str, &str); 3] {
    let spec = "# Feature Specification: A\n\n## Requirements\n\n- **FR-001**: One\n- **FR-002**: Two\n\n### User Story 1 - S\n";
    [
        ("specs/001-a/tasks.md", tasks),
        ("specs/001-a/spec.md", spec),
        (".specify/init-options.json", "{}"),
    ]
}

#[test]
fn a_task_keeps_its_number_its_tags_and_its_citations() {
    for (old, title, new) in [
        (
            "T002 [P] [US1] Old\n  words (FR-001) (depends on T001)",
            "New",
            "T002 [P] [US1] New (FR-001) (depends on T001)",
        ),
        ("**T002: Meet FR-001 and FR-002**", "Meet FR-002", "**T002: Meet FR-002** (FR-001)"),
        ("T002 Old, blocked by T001", "Like T001", "T002 Like T001 (depends on T001)"),
    ] {
        let list = |task: &str| format!("- [ ] T001 A\n- [ ] {task}\n");
        assert_eq!(
            edited(&feature(&list(old)), json!({ "id": "T002", "title": title })),
            list(new)
        );
    }
    let list = |words: &str| format!("- [ ]* 1. {words} _Requirements: 1.1_\n  - A detail\n");
    let input = json!({ "id": "a/1", "title": "New" });
    assert_eq!(edited(&[(".kiro/specs/a/tasks.md", &list("Old"))], input), list("New"));
}

#[test]
fn a_spec_keeps_the_requirements_that_are_cited() {
    let mut plan = open(&feature("- [ ] T001 A (FR-001)\n"));
    let without = |line: &str| json!({ "id": "001", "replace": { "old": line, "new": "" } });
    let error = try_call(&mut plan, "edit", without("- **FR-001**: One\n")).unwrap_err();
    assert_eq!(error.code, ErrorCode::BrokenReference);
    let output = call(&mut plan, "edit", without("- **FR-002**: Two\n"));
    assert_eq!(column(&output["changes"], "field"), "text requirement");
    let error = try_call(&mut plan, "edit", json!({ "id": "FR-001", "title": "B" })).unwrap_err();
    assert!(error.hint.unwrap().ends_with("`edit` of 001-a"));
}

#[test]
fn a_brief_is_corrected_but_its_entry_stays() {
    let entry = r#"{"id":"a","file":"a.md","title":"A","agent_type":"research"}"#;
    let files = [
        ("claudedocs/agent-outputs/a.md", "# A\n\nWrong.\n"),
        ("claudedocs/agent-outputs/MANIFEST.jsonl", entry),
    ];
    let input = json!({ "id": "a", "replace": { "old": "Wrong", "new": "Right" } });
    assert_eq!(edited(&files, input), "# A\n\nRight.\n");
    assert!(refused(&files, json!({ "id": "a", "title": "B" })).message.contains("only grows"));
}
