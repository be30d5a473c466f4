//! An attribute with a fixed list of values has another.

use super::{Finding, Rule, Severity, each};
use crate::graph::Workspace;
use crate::model::Entity;
use crate::schema::{Conventions, FieldOrigin};
use crate::text::words::{excerpt, suggest};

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
            ["status", "type"]
                .into_iter()
                // A status in the prose is free text.
                .filter(|name| !entity.body.contains(&entity.span_of(name).start))
                .filter_map(|name| wrong(entity, name, Conventions::Advised))
        })
    },
);

pub(super) const DECLARED_FIELD: Rule = Rule::new(
    "invalid-field",
    Severity::Error,
    "A field that `plan.toml` declares has a value of another kind.",
    |plan| each(plan, wrong_declared_fields),
);

fn check(plan: &Workspace, name: &str) -> Vec<Finding> {
    each(plan, |entity| wrong(entity, name, Conventions::Required))
}

fn wrong(entity: &Entity, name: &str, conventions: Conventions) -> Option<Finding> {
    let schema = &entity.schema;
    if schema.conventions != conventions {
        return None;
    }
    let value = entity.get(name).filter(|value| schema.choice(name, value).is_none())?;
    let is_declared = schema.field(name).is_some_and(|field| field.origin == FieldOrigin::Declared);
    let is_unlisted = name == "status" && schema.meaning_of(value).is_some();
    if is_declared || is_unlisted {
        return None;
    }
    let says = format!("has the invalid {name} \"{value}\"");
    Some(Finding::at(entity, name, &says, suggest(value, &schema.choices(name)?)))
}

fn wrong_declared_fields(entity: &Entity) -> impl Iterator<Item = Finding> {
    let declared =
        entity.schema.fields.iter().filter(|field| field.origin == FieldOrigin::Declared);
    declared.filter_map(|field| {
        let (value, hint) = field.objection(entity.get(&field.name)?)?;
        let says = format!("has the invalid {} \"{}\"", field.name, excerpt(value));
        Some(Finding::at(entity, &field.name, &says, hint))
    })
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
