use super::{Finding, Rule, Severity, each};
use crate::model::Entity;
use crate::schema::{Conventions, EntityType};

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
    // A status that follows from the steps claims nothing about the criteria.
    entity.get("status")?;
    let is_foreign = entity.schema.conventions == Conventions::Foreign;
    // Steps that were never given a box are not meant to be ticked.
    let keeps_score = entity.steps.iter().any(|step| step.boxed)
        || entity.criteria.iter().any(|item| !item.checked && (item.boxed || !is_foreign));
    let says =
        format!("is {} with {}", entity.status(), entity.still_open().filter(|_| keeps_score)?);
    let finding =
        Finding::at(entity, "status", &says, "tick what was done, or set it to in-progress");
    // Other tools' agents seldom tick, so there it is only a remark.
    Some(Finding { is_shelved: is_foreign, ..finding })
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
