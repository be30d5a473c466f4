use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::Entity;
use crate::schema::{Conventions, Stage};

pub(super) const RULE: Rule = Rule::new(
    "missing-section",
    Severity::Warning,
    "Work, a bug or a decision is under way without a section that it needs.",
    |plan| each_of_ours(plan, check),
);

fn check(entity: &Entity) -> impl Iterator<Item = Finding> {
    let under_way = match entity.stage() {
        Stage::Ready | Stage::Active | Stage::Achieved => {
            entity.schema.conventions == Conventions::Required
        }
        Stage::Upcoming | Stage::Blocked | Stage::Retired => false,
    };
    let required = entity.schema.required_sections.iter();
    required.filter(move |&&role| under_way && !entity.has_section(role)).map(move |role| {
        let says = format!("is {} but has no {} section", entity.status(), role.name());
        Finding::at(entity, "status", &says, format!("add `## {}`", role.name()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn drafts_are_exempt_and_aliases_count() {
        let files = [
            item("WORK-001", "status='draft'", ""),
            item("WORK-002", "status='ready'", "## done WHEN:"),
            item("BUG-001", "status='confirmed'", "## Repro\n## Expected"),
        ];
        assert_eq!(
            found(RULE, &files),
            ["1:21 BUG-001 is confirmed but has no Actual section (add `## Actual`)"]
        );
    }
}
