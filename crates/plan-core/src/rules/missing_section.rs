use super::{Finding, Rule, Severity, each};
use crate::model::{Entity, EntityType, Known};

pub(super) const RULE: Rule = Rule::new(
    "missing-section",
    Severity::Warning,
    "Work, a bug or a decision is under way without a section that it needs.",
    |plan| each(plan, check),
);

fn check(entity: &Entity) -> impl Iterator<Item = Finding> {
    let under_way = matches!(
        (entity.kind, entity.status()),
        (EntityType::Work, "ready" | "in-progress" | "review" | "done")
            | (EntityType::Bug, "confirmed" | "in-progress" | "fixed")
            | (EntityType::Decision, "accepted")
    );
    let required = Known::required(entity.kind).iter();
    required.filter(move |&&known| under_way && !entity.has_section(known)).map(move |known| {
        let says = format!("is {} but has no {} section", entity.status(), known.name());
        Finding::at(entity, "status", &says, format!("add `## {}`", known.name()))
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
