use super::{Finding, Rule, Severity, each};
use crate::schema::EntityType;

pub(super) const RULE: Rule = Rule::new(
    "shipped-without-release",
    Severity::Error,
    "A shipped spec has no `released-in`.",
    |plan| {
        each(plan, |entity| {
            let is_spec = entity.kind == EntityType::Spec;
            (is_spec && entity.status() == "shipped" && entity.get("released-in").is_none()).then(
                || {
                    let hint = format!("run `plan update {} --released-in VERSION`", entity.id);
                    Finding::at(entity, "status", "is shipped but names no release", hint)
                },
            )
        })
    },
);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn a_release_satisfies_it() {
        assert_eq!(found(RULE, &[item("SPEC-001", "status='shipped'", "")]).len(), 1);
        assert!(
            found(RULE, &[item("SPEC-001", "status='shipped' released-in='1.0.0'", "")]).is_empty()
        );
    }
}
