//! Each requirement is shown to pass on one brief, and to fail on that brief with one thing changed.

use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::*;

const MANIFEST: &str = "claudedocs/agent-outputs/MANIFEST.jsonl";
const SOURCES: &str = "## Sources\n\n- `src/a.rs:1`\n- `src/b.rs`\n";
const CLAIM: &str = "- Tokens expire, says `src/a.rs:4` and `src/b.rs`. Confidence: high.";

fn brief() -> String {
    format!("# Tokens\n\n## Findings\n\n{CLAIM}\n\n## Open Questions\n\n- How soon?\n\n{SOURCES}")
}

fn entry(changes: Value) -> String {
    let mut entry = json!({
        "id": "tokens", "file": "tokens.md", "status": "complete", "agent_type": "research",
        "key_findings": ["Tokens expire after an hour.", "b", "c"], "linked_tasks": ["WORK-001"],
    });
    entry.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    entry.to_string()
}

fn project(manifest: &str, brief: &str) -> Workspace {
    let mut plan = workspace(&[
        item("WORK-001", "no-milestone-ok=\"true\"", ""),
        (MANIFEST.into(), manifest.into()),
        ("claudedocs/agent-outputs/tokens.md".into(), brief.into()),
    ]);
    plan.env_mut().changed_files = Some(Vec::new());
    plan
}

/// The exit code, then each requirement that is not met.
fn outcome(mut plan: Workspace, input: Value) -> String {
    let report = call(&mut plan, "research_validate", input);
    assert_eq!(report["valid"], report["exitCode"] == 0);
    format!("{} {}", report["exitCode"], column(&report["violations"], "requirement")).trim().into()
}

fn with_input(input: Value) -> String {
    outcome(project(&entry(json!({})), &brief()), input)
}

fn with_entry(changes: Value) -> String {
    outcome(project(&entry(changes), &brief()), json!({}))
}

fn with_brief(old: &str, new: &str) -> String {
    assert!(brief().contains(old));
    outcome(project(&entry(json!({})), &brief().replace(old, new)), json!({}))
}

#[test]
fn rsch_001_no_change_to_the_codebase() {
    let changed = |files: &[&str]| with_input(json!({ "task": "WORK-001", "changedFiles": files }));
    assert_eq!(changed(&["plan/a.md", "docs/plans/b.md", MANIFEST]), "0");
    for file in ["src/a.rs", "planets/a.md", "../other/a.rs", "plan.toml"] {
        assert_eq!(changed(&[file]), "60 RSCH-001", "{file}");
    }
}

#[test]
fn rsch_001_says_so_when_it_cannot_be_checked() {
    let mut plan = project(&entry(json!({})), &brief());
    plan.env_mut().changed_files = None;
    assert_eq!(outcome(plan, json!({ "task": "WORK-001" })), "0 RSCH-001");
}

#[test]
fn rsch_002_sources_are_cited() {
    assert_eq!(with_input(json!({})), "0");
    assert_eq!(with_brief(SOURCES, ""), "60 RSCH-002 RSCH-010 RSCH-011");
    assert_eq!(
        with_brief(SOURCES, "## Sources\n| Source |\n|---|"),
        "60 RSCH-002 RSCH-010 RSCH-011"
    );
    assert_eq!(with_brief(SOURCES, "See https://a.example and <https://b.example>."), "0");
}

#[test]
fn rsch_003_the_brief_is_in_the_research_folder() {
    for file in ["./tokens.md", "claudedocs/agent-outputs/tokens.md"] {
        assert_eq!(with_entry(json!({ "file": file })), "0");
    }
    for file in [
        "other.md",
        "plan/WORK-001-a.md",
        "../../plan/WORK-001-a.md",
        "../../../x.md",
        "/tokens.md",
        "",
    ] {
        assert_eq!(with_entry(json!({ "file": file })), "60 RSCH-003", "{file}");
    }
}

#[test]
fn rsch_004_the_task_has_an_entry() {
    assert_eq!(with_input(json!({ "task": "WORK-001" })), "0");
    assert_eq!(with_input(json!({ "task": "WORK-00" })), "60 RSCH-004");
}

#[test]
fn rsch_004_a_bad_line_is_named_and_hides_no_other() {
    let short = entry(json!({ "key_findings": [] }));
    let mut plan =
        project(&format!("{{\"id\": \"cut\r\n\n[1]\n{{}}\n<<<<<<< HEAD\n{short}"), &brief());
    let found = &call(&mut plan, "research_validate", json!({}))["violations"];
    assert_eq!(column(found, "line"), "1 3 5 6");
    assert_eq!(column(found, "requirement"), "RSCH-004 RSCH-004 RSCH-004 RSCH-006");

    let mut plan = project("", &brief());
    plan.set_file(MANIFEST, [b"{\"a\": \"\xE9\"}\n", entry(json!({})).as_bytes()].concat())
        .unwrap();
    assert_eq!(outcome(plan.clone(), json!({})), "60 RSCH-004");
    assert_eq!(outcome(plan, json!({ "task": "WORK-001" })), "0 RSCH-004");
}

#[test]
fn rsch_004_a_manifest_that_was_not_read_does_not_pass() {
    let plan = project(&"\n".repeat(crate::limits::FILE_BYTES + 1), &brief());
    assert_eq!(outcome(plan, json!({})), "60 RSCH-004");
}

#[test]
fn rsch_005_the_message_holds_no_findings() {
    let said = |message: &str| with_input(json!({ "message": message }));
    assert_eq!(said("Research complete. See MANIFEST.jsonl."), "0");
    for message in
        ["Done: tokens expire after\nan hour", "Done.\n- one", "a\nb\nc", &"word ".repeat(70)]
    {
        assert_eq!(said(message), "60 RSCH-005", "{message}");
    }
}

#[test]
fn rsch_006_three_to_seven_key_findings() {
    let outcomes = [2, 3, 7, 8].map(|n| with_entry(json!({ "key_findings": vec!["a"; n] })));
    assert_eq!(outcomes, ["60 RSCH-006", "0", "0", "60 RSCH-006"]);
    assert_eq!(with_entry(json!({ "key_findings": ["a", " ", 3] })), "60 RSCH-006");
}

#[test]
fn rsch_007_the_entry_is_research() {
    let other = entry(json!({ "agent_type": "implementation", "key_findings": [] }));
    let task = json!({ "task": "WORK-001" });
    assert_eq!(outcome(project(&other, &brief()), task.clone()), "60 RSCH-007");
    assert_eq!(outcome(project(&other, &brief()), json!({})), "0");
    assert_eq!(outcome(project(&format!("{}\n{other}", entry(json!({}))), &brief()), task), "0");
}

#[test]
fn rsch_010_independent_sources() {
    assert_eq!(with_brief("- `src/b.rs`", "- `src/a.rs:9`"), "0 RSCH-010 RSCH-011");
    assert_eq!(with_brief("- `src/b.rs`", "- `src/b.rs` (unverified)"), "0 RSCH-010 RSCH-011");
}

#[test]
fn rsch_011_claims_are_cross_referenced() {
    assert_eq!(with_brief(" and `src/b.rs`", ""), "0 RSCH-011");
    assert_eq!(with_brief(" and `src/b.rs`", ". Also found by test-strategist"), "0");
}

#[test]
fn rsch_012_confidence_is_stated() {
    assert_eq!(with_brief("Confidence: high.", ""), "0 RSCH-012");
    let plan = project(&entry(json!({ "confidence": 0.9 })), &brief().replace("Confidence", ""));
    assert_eq!(outcome(plan, json!({})), "0");
}

#[test]
fn rsch_013_gaps_are_named() {
    assert_eq!(with_brief("- How soon?", "None reported."), "0 RSCH-013");
    let plan =
        project(&entry(json!({ "needs_followup": ["a"] })), &brief().replace("- How soon?", ""));
    assert_eq!(outcome(plan, json!({})), "0");
}

#[test]
fn rsch_014_a_task_is_linked() {
    assert_eq!(with_entry(json!({ "linked_tasks": [] })), "0 RSCH-014");
    assert_eq!(with_entry(json!({ "linked_tasks": ["T12"] })), "0");
}

#[test]
fn a_task_answers_only_for_its_own_entries() {
    let other = entry(json!({ "id": "b", "key_findings": [], "linked_tasks": ["T12"] }));
    let plan = project(&format!("{other}\n{}", entry(json!({}))), &brief());
    assert_eq!(outcome(plan.clone(), json!({ "task": "WORK-001" })), "0");
    assert_eq!(outcome(plan, json!({ "task": "T12" })), "60 RSCH-006");
}

#[test]
fn plain_validate_only_warns_whatever_the_manifest_holds() {
    let lines = [
        entry(json!({ "status": "archived", "key_findings": [] })),
        entry(json!({ "status": "Partial", "linked_tasks": ["WORK-404", "JIRA-7"] })),
        entry(json!({ "id": "WORK-001", "file": "gone.md" })),
        "oops".to_owned(),
    ];
    let quoting = brief() + "- WORK-009\n\n## Notes\n\n{% work id=oops\n\n- [~] odd";
    let mut plan = project(&lines.join("\n"), &quoting);
    let report = call(&mut plan, "validate", json!({}));
    assert_eq!(report["exitCode"], 0);
    assert_eq!(
        column(&report["issues"], "code"),
        "RSCH-006 RESEARCH_REPEATED_ID BROKEN_REFERENCE RSCH-003 RESEARCH_REPEATED_ID RSCH-004 \
         BROKEN_REFERENCE BROKEN_REFERENCE"
    );
    assert_eq!(column(&report["issues"], "line"), "1 2 2 3 3 4 15 15");
    assert_eq!(call(&mut plan, "show", json!({ "id": "WORK-001" }))["type"], "work");
}
