//! No manifest or brief makes an operation panic, and recording research or a review keeps what was there.
//!
//! The input is the manifest, a brief, and a text for an agent to report.

use plan_core::Workspace;
use serde_json::json;

use super::read::{every_operation, places_are_real};
use super::{call, entity_at, plan_with, split};

const MANIFEST: &str = "claudedocs/agent-outputs/MANIFEST.jsonl";
const BRIEF: &str = "claudedocs/agent-outputs/a.md";
const HINTS: &str = "claudedocs/agent-outputs/review-hints.md";
const PLAN: &str =
    "# Plan: A\n## Context\nMine.\n## Steps\n1. Do\n## Acceptance Criteria\n- Done\n";

pub(super) fn check(input: &[u8]) {
    let (manifest, rest) = split(input);
    let (brief, text) = split(rest);
    let mut plan = plan_with(MANIFEST, manifest);
    plan.set_file(BRIEF, brief).unwrap();
    if text.is_empty() {
        places_are_real(&mut plan);
        let id = entity_at(&mut plan, BRIEF).map_or(json!("a"), |brief| brief["id"].clone());
        return every_operation(&plan, &id);
    }

    plan.set_file("docs/plans/p.md", PLAN).unwrap();
    let before = plan.document(MANIFEST).unwrap().text().to_owned();
    let text = String::from_utf8_lossy(text);
    let finding = json!({ "claim": text, "sources": ["SPEC-001", text] });
    let report = json!({ "summary": text, "findings": [finding], "openQuestions": [text] });
    let reports = json!([{ "role": "codebase-analyst", "report": report }]);
    let input = json!({ "objective": text, "reports": reports, "plan": "p" });
    let Ok(recorded) = call(&mut plan, "research_record", &input) else { return };
    assert!(plan.document(MANIFEST).unwrap().text().starts_with(&before));
    call(&mut plan, "research_show", &json!({ "id": recorded["id"] })).unwrap();
    let after = entity_at(&mut plan, "docs/plans/p.md").unwrap();
    let count = |key: &str| after[key].as_array().unwrap().len();
    assert_eq!((count("steps"), count("criteria")), (1, 1));
    review(&mut plan, &text, brief);
}

/// Any text can be recorded as a finding and as an edit, on top of any hints, and reads back as one of each.
fn review(plan: &mut Workspace, text: &str, hints: &[u8]) {
    plan.set_file(HINTS, hints).unwrap();
    let parts = |plan: &mut Workspace| {
        let shown = call(plan, "show", &json!({ "id": "p" })).unwrap();
        ["steps", "criteria", "files", "refs", "status"].map(|key| shown[key].clone())
    };
    let before = parts(plan);
    let fix = json!({ "old": "Mine.", "new": format!("Ours.{text}") });
    let finding = json!({ "category": text, "severity": "high", "target": text, "problem": format!("{text}!"), "fix": fix });
    let reports =
        json!({ "role": "risk-reviewer", "report": { "summary": text, "findings": [finding] } });
    let lead = json!({ "report": { "recommendation": { "text": text, "findings": [1] } } });
    call(plan, "review_record", &json!({ "id": "p", "reports": reports, "lead": lead })).unwrap();
    assert_eq!(parts(plan), before);
    call(plan, "review_apply", &json!({ "id": "p", "all": true })).unwrap();
    let shown = call(plan, "review_show", &json!({ "id": "p" })).unwrap();
    assert_eq!(["findings", "edits"].map(|key| shown[key].as_array().unwrap().len()), [1, 1]);
    call(plan, "research_decide", &json!({ "objective": "A", "research": true })).unwrap();
}
