use super::{Finding, Rule, Severity, update_command};
use crate::graph::{EdgeKind, NodeId, Workspace};
use crate::schema::{EntityType, Stage};
use crate::text::date::starts_with_date;
use crate::text::words::count;

pub(super) const RULE: Rule = Rule::new(
    "overdue-milestone",
    Severity::Warning,
    "A milestone is past its `target`, and is not complete.",
    |plan| plan.entities_to_check().filter_map(|(node, _)| check(plan, node)).collect(),
);

fn check(plan: &Workspace, node: NodeId) -> Option<Finding> {
    let graph = plan.entity_graph();
    let milestone = &graph[node];
    let is_over = milestone.is_achieved() || milestone.is_retired();
    if milestone.kind != EntityType::Milestone || is_over {
        return None;
    }
    let target = milestone.get("target").filter(|value| starts_with_date(value))?;
    let day = target.get(.."YYYY-MM-DD".len())?;
    if day >= plan.env().today.as_deref()? {
        return None;
    }
    let items = graph.referrers(node, EdgeKind::Milestone);
    let open = items.filter(|&item| graph[item].is_open_task()).count();
    let says = format!("was due on {day}, and has {}", count(open, "open item", "open items"));
    // In another tool's files, the status of a milestone may follow from its items.
    let can_be_closed = open == 0 && milestone.get("status").is_some();
    let command = match milestone.schema.first_status_in(Stage::Achieved) {
        Some(complete) if can_be_closed => update_command(milestone, "--status", complete),
        _ => update_command(milestone, "--target", "YYYY-MM-DD"),
    };
    Some(Finding::at(milestone, "target", &says, format!("run {command}")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::{item, workspace};

    #[test]
    fn a_milestone_is_late_from_the_day_after_its_target() {
        let files = [
            item("v1", "target='2026-03-01' status='complete'", ""),
            item("v2", "target='2026-03-01' status='active'", ""),
            item("v3", "target='2026-03-01T09:00' status='active'", ""),
            item("v4", "target='2026-03-02'", ""),
            item("v5", "target='1 March'", ""),
            item("WORK-001", "milestone='v3'", ""),
        ];
        assert_eq!(
            found(RULE, &files),
            [
                "1:24 v2 was due on 2026-03-01, and has 0 open items \
                 (run `plan update v2 --status complete`)",
                "1:24 v3 was due on 2026-03-01, and has 1 open item \
                 (run `plan update v3 --target YYYY-MM-DD`)",
            ]
        );
        let mut without_clock = workspace(&files);
        without_clock.env_mut().today = None;
        assert!(RULE.check(&without_clock).is_empty());
    }
}
