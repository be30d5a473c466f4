use serde_json::json;

use crate::graph::{CustomRule, GraphView, NodeKind};
use crate::testing::*;
use crate::{ErrorCode, Severity, Workspace};

fn plan() -> Workspace {
    workspace(&[
        item(
            "WORK-001",
            "status='ready' source='SPEC-404'",
            "- [x] one\n\n## Blocks\n- {% ref 'WORK-002' /%}",
        ),
        item("WORK-002", "parent='WORK-001' assignee='a'", ""),
        plan_file("cache", "source: WORK-002", "## Steps\n1. Measure."),
    ])
}

#[test]
fn every_edge_has_its_ends_and_its_place() {
    let plan = plan();
    let edges = plan.graph_view().edges();
    let lines: Vec<_> = edges
        .map(|e| format!("{} {e} {} {} {}", e.from(), e.to(), e.location(), e.is_broken()))
        .collect();
    assert_eq!(
        lines,
        [
            "cache source WORK-002 docs/plans/cache.md:2:9 false",
            "cache step cache#s1 docs/plans/cache.md:6:4 false",
            "WORK-001 source SPEC-404 plan/WORK-001-a.md:1:46 true",
            "WORK-002 blocked-by WORK-001 plan/WORK-001-a.md:8:3 false",
            "WORK-001 criterion WORK-001#c1 plan/WORK-001-a.md:5:4 false",
            "WORK-002 parent WORK-001 plan/WORK-002-a.md:1:31 false",
        ]
    );
}

#[test]
fn nodes_lead_to_their_parts_and_their_children() {
    let plan = plan();
    let view = plan.graph_view();
    let first = view.entity("WORK-001").unwrap();
    let ends: Vec<_> = first
        .node()
        .outgoing()
        .map(|edge| (edge.to().kind(), edge.to().text(), edge.to().is_done()))
        .collect();
    assert_eq!(
        ends,
        [(NodeKind::Missing, "SPEC-404".into(), false), (NodeKind::Criterion, "one".into(), true)]
    );
    assert_eq!(first.node().location().to_string(), "plan/WORK-001-a.md:3:1");
    let child = first.children().next().unwrap();
    assert_eq!((child.id(), child.field("assignee")), ("WORK-002", Some("a")));
    assert_eq!(child.parent().unwrap().node(), first.node());
    assert_eq!(view.entity("SPEC-404").unwrap_err().code, ErrorCode::NotFound);
    let missing = view.nodes().find(|node| node.kind() == NodeKind::Missing).unwrap();
    assert_eq!(missing.location().to_string(), "plan/WORK-001-a.md:1:46");
}

#[test]
fn a_custom_rule_is_reported_and_configured_like_ours() {
    let needs_owner = |view: GraphView| {
        let unowned = view
            .entities()
            .filter(|entity| entity.status() == "ready" && entity.field("assignee").is_none());
        unowned
            .map(|entity| entity.finding_at("status", "nobody has it").with_hint("assign it"))
            .collect()
    };
    assert!(CustomRule::new("needs-owner", Severity::Warning, needs_owner).is_err());
    let mut plan = plan();
    plan.add_rule(CustomRule::new("acme/needs-owner", Severity::Warning, needs_owner).unwrap());
    let mut own_issues = |toml: &str, strict: bool| {
        plan.set_file("plan.toml", toml).unwrap();
        let issues = call(&mut plan, "validate", json!({ "strict": strict }))["issues"].clone();
        Vec::from_iter(
            issues
                .as_array()
                .unwrap()
                .iter()
                .filter(|issue| issue["type"] == "acme/needs-owner")
                .cloned(),
        )
    };
    let expected = json!({
        "severity": "warning", "type": "acme/needs-owner", "code": "ACME_NEEDS_OWNER", "source": "WORK-001",
        "file": "WORK-001-a.md", "path": "plan/WORK-001-a.md", "line": 1, "column": 23, "endColumn": 37,
        "message": "nobody has it", "hint": "assign it",
    });
    assert_eq!(own_issues("", false), [expected]);
    assert_eq!(own_issues("", true)[0]["severity"], "error");
    assert_eq!(own_issues("[rules]\n'acme/needs-owner' = 'info'", true)[0]["severity"], "info");
    assert!(own_issues("[rules]\n'acme/needs-owner' = 'off'", false).is_empty());
}
