use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::Entity;
use crate::text::words::count;

pub(super) const RULE: Rule = Rule::new(
    "done-with-open-criteria",
    Severity::Info,
    "A finished item still has open criteria.",
    |plan| each_of_ours(plan, check),
);

fn check(entity: &Entity) -> Option<Finding> {
    let finished = entity.kind.is_task() && entity.is_achieved();
    let first = entity.criteria.iter().find(|criterion| finished && !criterion.checked)?;
    let open = count(entity.open_criteria(), "open criterion", "open criteria");
    let says = format!("is {} with {open}", entity.status());
    Some(Finding::new(
        entity,
        first.mark.clone(),
        &says,
        "tick what was met, and remove what was dropped",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn points_at_the_first_open_one() {
        let body = "- [x] a\n- [ ] b\n- [ ] c";
        let found =
            found(RULE, &[item("WORK-001", "status='done'", body), item("WORK-002", "", body)]);
        assert!(
            matches!(&found[..], [one] if one.starts_with("6:4 WORK-001 is done with 2 open criteria"))
        );
    }
}
