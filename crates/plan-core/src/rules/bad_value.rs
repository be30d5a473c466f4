//! An attribute with a fixed list of values has another.

use super::{Finding, Rule, Severity, each};
use crate::Workspace;
use crate::model::{Entity, EntityType};
use crate::text::words::suggest;

pub(super) const STATUS: Rule = Rule::new(
    "invalid-status",
    Severity::Error,
    "`status` is not one that its type has.",
    |plan| check(plan, "status"),
);

pub(super) const PRIORITY: Rule =
    Rule::new("invalid-priority", Severity::Error, "`priority` is not a known one.", |plan| {
        check(plan, "priority")
    });

pub(super) const SEVERITY: Rule = Rule::new(
    "invalid-severity",
    Severity::Error,
    "A bug's `severity` is not a known one.",
    |plan| check(plan, "severity"),
);

pub(super) const COMPLEXITY: Rule =
    Rule::new("invalid-complexity", Severity::Error, "`complexity` is not a known one.", |plan| {
        check(plan, "complexity")
    });

/// Plans written for other tools have words of their own, so these only warn.
pub(super) const IN_PLAN: Rule = Rule::new(
    "unknown-plan-value",
    Severity::Warning,
    "A plan's `status` or `type` is not a known one.",
    |plan| {
        each(plan, |entity| {
            let names = ["status", "type"].into_iter().filter(|_| entity.kind == EntityType::Plan);
            names.filter_map(move |name| wrong(entity, name))
        })
    },
);

fn check(plan: &Workspace, name: &str) -> Vec<Finding> {
    let is_strict = |kind| !matches!(kind, EntityType::Plan | EntityType::Research);
    each(plan, |entity| wrong(entity, name).filter(|_| is_strict(entity.kind)))
}

fn wrong(entity: &Entity, name: &str) -> Option<Finding> {
    let choices = entity.kind.choices(name)?;
    let value = entity.get(name).filter(|value| !choices.contains(value))?;
    let says = format!("has the invalid {name} \"{value}\"");
    Some(Finding::at(entity, name, &says, suggest(value, choices)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn each_type_has_its_own_values() {
        let files = [
            item("WORK-001", "status='raedy' priority='HIGH' complexity='hard' severity='any'", ""),
            item("BUG-001", "status='fixed' severity='high'", ""),
        ];
        assert_eq!(
            found(STATUS, &files),
            ["1:23 WORK-001 has the invalid status \"raedy\" (did you mean `ready`?)"]
        );
        assert_eq!(
            [PRIORITY, SEVERITY, COMPLEXITY].map(|rule| found(rule, &files).len()),
            [0, 1, 1]
        );
    }
}
