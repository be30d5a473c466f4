use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::Entity;

pub(super) const RULE: Rule = Rule::new(
    "no-milestone",
    Severity::Warning,
    "Open work or an open bug has no milestone, and no `no-milestone-ok=\"true\"`.",
    |plan| {
        let hint = "set one (`plan bulk-update --where no-milestone --milestone NAME`) or no-milestone-ok=\"true\"";
        each_of_ours(plan, |entity| {
            entity.lacks_milestone().then(|| Finding::at(entity, "id", "has no milestone", hint))
        })
    },
);

impl Entity {
    pub(crate) fn lacks_milestone(&self) -> bool {
        self.is_open_task()
            && self.schema.field("no-milestone-ok").is_some()
            && self.get("milestone").is_none()
            && self.get("no-milestone-ok") != Some("true")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn finished_and_excused_items_are_exempt() {
        let count = |attributes| found(RULE, &[item("WORK-001", attributes, "")]).len();
        assert_eq!(["", "milestone=''", "no-milestone-ok='false'"].map(count), [1; 3]);
        assert_eq!(["status='done'", "milestone='v1'", "no-milestone-ok=true"].map(count), [0; 3]);
    }
}
