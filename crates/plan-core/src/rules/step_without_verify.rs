use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::Entity;

pub(super) const RULE: Rule = Rule::new(
    "step-without-verify",
    Severity::Warning,
    "A step of an unfinished plan does not say how to tell that it worked.",
    |plan| each_of_ours(plan, check),
);

fn check(entity: &Entity) -> impl Iterator<Item = Finding> {
    let is_over = entity.is_achieved() || entity.is_retired();
    let steps = entity.steps.iter().zip(1..);
    steps.filter(move |(step, _)| !is_over && step.verify.is_none()).map(|(step, number)| {
        let says = format!("has no Verify in step {number}");
        Finding::new(
            entity,
            step.action.clone(),
            &says,
            "add `Verify:` with a command or a thing to see",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::plan_file;

    #[test]
    fn an_empty_or_quoted_verify_is_none() {
        let steps = "## Steps\n1. A. Verify: it runs.\n2. B. Verify:\n3. Print ` Verify: x`";
        let found = found(RULE, &[plan_file("a", "", steps)]);
        assert_eq!(found.len(), 2);
        assert!(found[0].starts_with("7:4 a has no Verify in step 2"), "{found:?}");
    }
}
