mod applying;
mod deciding;
mod recording;

use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::*;

const PATH: &str = "docs/plans/refresh.md";
const HINTS: &str = "claudedocs/agent-outputs/review-hints.md";
const PLAN: &str = "---\nstatus: todo\n---\n# Plan: Refresh\n\n## Steps\n\n\
    1. [x] Add the `expires` column. Verify: it is there.\n\
    2. [ ] Drop the `token` column. Verify: it is gone.\n\
    3. [ ] Tell the users. Verify: they know.\n\n\
    ## Acceptance Criteria\n\n- [ ] Tokens expire\n- [x] Logins stay\n";

fn project() -> Workspace {
    project_with(PLAN)
}

fn project_with(text: &str) -> Workspace {
    workspace(&[item("WORK-001", "", ""), (PATH.into(), text.into())])
}

fn finding(severity: &str, category: &str, problem: &str) -> Value {
    json!({ "category": category, "severity": severity, "target": "Step 2", "problem": problem })
}

fn with_fix(mut finding: Value, old: &str, new: &str) -> Value {
    finding["fix"] = json!({ "old": old, "new": new });
    finding
}

fn report(role: &str, findings: &[Value]) -> Value {
    json!({ "role": format!("{role}-reviewer"), "report": { "summary": "Seen.", "findings": findings } })
}

/// Records one reviewer's findings on the entity `id`.
fn review(plan: &mut Workspace, id: &str, findings: &[Value]) -> Value {
    call(plan, "review_record", json!({ "id": id, "reports": report("risk", findings) }))
}

/// All that an entity says, apart from its prose.
fn parts(plan: &mut Workspace, id: &str) -> Value {
    let shown = call(plan, "show", json!({ "id": id }));
    let keys =
        ["title", "status", "attributes", "steps", "criteria", "files", "refs", "dependencies"];
    keys.iter().map(|key| shown[key].clone()).collect()
}

fn issues(plan: &mut Workspace) -> String {
    column(&call(plan, "validate", json!({}))["issues"], "message")
}
