use super::{Finding, Rule, Severity, each};
use crate::model::Entity;

pub(super) const RULE: Rule = Rule::new(
    "step-without-verify",
    Severity::Warning,
    "A plan's step does not say how to tell that it worked.",
    |plan| each(plan, check),
);

fn check(entity: &Entity) -> impl Iterator<Item = Finding> {
    entity.steps.iter().zip(1..).filter(|(step, _)| step.verify.is_none()).map(|(step, number)| {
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
