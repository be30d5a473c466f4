use super::{Finding, Rule, Severity, each};
use crate::model::Entity;
use crate::schema::EntityType;

pub(super) const RULE: Rule = Rule::new(
    "completed-plan-open-item",
    Severity::Warning,
    "A completed plan still has open steps or criteria.",
    |plan| each(plan, check),
);

fn check(entity: &Entity) -> Option<Finding> {
    if entity.kind != EntityType::Plan || !entity.is_achieved() {
        return None;
    }
    let says = format!("is {} with {}", entity.status(), entity.still_open()?);
    Some(Finding::at(entity, "status", &says, "tick what was done, or set it to in-progress"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::plan_file;

    #[test]
    fn counts_steps_and_criteria() {
        let open = "## Steps\n1. [x] A\n2. B\n## Acceptance Criteria\n- C\n- [ ] D";
        let files = [
            plan_file("a", "status: completed", open),
            plan_file("b", "status: in-progress", open),
            plan_file("c", "status: completed", "## Steps\n1. [x] A"),
        ];
        let found = found(RULE, &files);
        assert!(
            matches!(&found[..], [one] if one.starts_with("2:1 a is completed with 1 open step and 2 open criteria")),
            "{found:?}"
        );
    }
}
