//! A file's name starts with the id of its entity.

use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::Entity;
use crate::schema::Conventions;
use crate::text::path;

pub(super) const ID_MISMATCH: Rule = Rule::new(
    "filename-id-mismatch",
    Severity::Warning,
    "A file's name starts with another id.",
    |plan| {
        each_of_ours(plan, |entity| {
            let other = plan.config().schema.leading_id(misnamed(entity)?)?;
            Some(finding(entity, &format!("is in a file named for {other}")).target(other))
        })
    },
);

pub(super) const MISSING_ID: Rule = Rule::new(
    "filename-missing-id",
    Severity::Warning,
    "A file's name does not start with its id.",
    |plan| {
        each_of_ours(plan, |entity| {
            plan.config()
                .schema
                .leading_id(misnamed(entity)?)
                .is_none()
                .then(|| finding(entity, "is not in its file's name"))
        })
    },
);

/// The file's stem, if it should start with the id and does not.
pub(crate) fn misnamed(entity: &Entity) -> Option<&str> {
    let is_numbered =
        entity.schema.prefix.is_some() && entity.schema.conventions == Conventions::Required;
    let stem = path::stem(entity.path());
    let fits =
        stem.strip_prefix(&entity.id).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    (is_numbered && !fits).then_some(stem)
}

fn finding(entity: &Entity, says: &str) -> Finding {
    Finding::at(entity, "id", says, format!("rename the file to start with {}-", entity.id))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn the_whole_id_must_lead() {
        let counts = |name: &str| {
            let files = [(format!("plan/{name}.md"), item("WORK-001", "", "").1)];
            [ID_MISMATCH, MISSING_ID].map(|rule| found(rule, &files).len())
        };
        assert_eq!(
            ["WORK-001-a", "WORK-001", "WORK-0012-a", "a"].map(counts),
            [[0, 0], [0, 0], [1, 0], [0, 1]]
        );
    }
}
