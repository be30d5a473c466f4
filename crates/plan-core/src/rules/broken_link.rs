use super::{Finding, Rule, Severity, each};
use crate::model::FileLink;

pub(super) const RULE: Rule = Rule::new(
    "broken-link",
    Severity::Warning,
    "A plan links to a Markdown file in the plan's folders that does not exist.",
    |plan| {
        each(plan, |entity| {
            let is_missing = |link: &FileLink| {
                plan.config().reads(&link.path) && plan.document(&link.path).is_none()
            };
            // A link that may mean several files is broken only if all are missing.
            let links = entity.links.chunk_by(|a, b| a.span == b.span);
            let broken = links.filter(move |meanings| meanings.iter().all(is_missing));
            broken.filter_map(<[FileLink]>::last).map(move |link| {
                let says = format!("links to {}, which does not exist", link.path);
                let hint = "correct the path, which starts from the plan's own folder";
                Finding::new(entity, link.span.clone(), &says, hint).target(&link.path)
            })
        })
    },
);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::plan_file;

    #[test]
    fn only_files_that_would_have_been_read_are_missed() {
        let body = "[a](a.md) [b](b.md#top) [c](../../README.md) [d](https://example.com/d.md)";
        let found = found(RULE, &[plan_file("a", "", body)]);
        assert!(
            matches!(&found[..], [one] if one.starts_with("5:11 a links to docs/plans/b.md")),
            "{found:?}"
        );
    }
}
