//! An attribute with a fixed form has another.

use super::{Finding, Rule, Severity, each_of_ours};
use crate::schema::value::{is_pull_request, is_version};

pub(super) const PR: Rule =
    Rule::new("invalid-pr", Severity::Error, "An entry of `pr` is not `org/repo#N`.", |plan| {
        each_of_ours(plan, |entity| {
            entity.entries("pr").filter(|entry| !is_pull_request(entry)).map(move |entry| {
                let says = format!("has the invalid pr \"{entry}\"");
                Finding::at(entity, "pr", &says, "write it as org/repo#12").target(entry)
            })
        })
    });

pub(super) const RELEASED_IN: Rule =
    Rule::new("invalid-released-in", Severity::Error, "`released-in` is not a version.", |plan| {
        each_of_ours(plan, |entity| {
            let value = entity.get("released-in").filter(|value| !is_version(value))?;
            let says = format!("has the invalid released-in \"{value}\"");
            Some(Finding::at(entity, "released-in", &says, "write it as v1.2.3"))
        })
    });

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn only_the_wrong_entries_are_named() {
        let files = [
            item("WORK-001", "pr='a/b.c#1, #2'", ""),
            item("SPEC-001", "released-in='v1.2.3-rc.1'", ""),
            item("SPEC-002", "released-in='1.2'", ""),
        ];
        assert_eq!(
            found(PR, &files),
            ["1:23 WORK-001 has the invalid pr \"#2\" (write it as org/repo#12)"]
        );
        assert_eq!(
            found(RELEASED_IN, &files),
            ["1:23 SPEC-002 has the invalid released-in \"1.2\" (write it as v1.2.3)"]
        );
    }
}
