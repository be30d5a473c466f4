//! A finished item has one Resolution section, and an open one has none.

use super::{Finding, Rule, Severity, each_of_ours};
use crate::schema::SectionRole::Resolution;

pub(super) const MISSING: Rule = Rule::new(
    "done-without-resolution",
    Severity::Info,
    "A finished item has no Resolution.",
    |plan| {
        each_of_ours(plan, |entity| {
            (entity.kind.is_task() && entity.is_achieved() && !entity.has_section(Resolution)).then(
                || {
                    let says = format!("is {} but has no Resolution", entity.status());
                    Finding::at(
                        entity,
                        "status",
                        &says,
                        format!("run `plan update {} --resolve TEXT`", entity.id),
                    )
                },
            )
        })
    },
);

pub(super) const NOT_DONE: Rule =
    Rule::new("resolution-not-done", Severity::Warning, "An open item has a Resolution.", |plan| {
        each_of_ours(plan, |entity| {
            let section =
                entity.sections_of(Resolution).next().filter(|_| entity.is_open_task())?;
            let says = format!("has a Resolution but is {}", entity.status());
            Some(Finding::new(
                entity,
                section.heading.clone(),
                &says,
                "finish it, or remove the section",
            ))
        })
    });

pub(super) const MULTIPLE: Rule = Rule::new(
    "multiple-resolutions",
    Severity::Warning,
    "An item has several Resolutions.",
    |plan| {
        each_of_ours(plan, |entity| {
            let second = entity.sections_of(Resolution).nth(1)?;
            Some(Finding::new(
                entity,
                second.heading.clone(),
                "has a second Resolution",
                "merge them into one",
            ))
        })
    },
);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn each_mismatch_has_its_rule() {
        let counts = |attributes, body| {
            [MISSING, NOT_DONE, MULTIPLE]
                .map(|rule| found(rule, &[item("WORK-001", attributes, body)]).len())
        };
        assert_eq!(counts("status='done'", "## Resolution"), [0, 0, 0]);
        assert_eq!(counts("status='done'", "```\n## Resolution\n```"), [1, 0, 0]);
        assert_eq!(counts("status='ready'", "## Resolution\n## Resolution"), [0, 1, 1]);
    }
}
