//! Every file can be checked out on Windows and on macOS.

use std::collections::HashMap;

use super::{Finding, Rule, Severity};
use crate::graph::Workspace;
use crate::text::path::{is_portable_name, without_case};

pub(super) const RULE: Rule = Rule::new(
    "unportable-name",
    Severity::Warning,
    "A path has a name that Windows forbids, such as `aux.md`, or differs from another only in case.",
    check,
);

fn check(plan: &Workspace) -> Vec<Finding> {
    let mut first_spellings = HashMap::with_capacity(plan.files().len());
    for path in plan.files().keys().rev() {
        first_spellings.insert(without_case(path), path.as_str());
    }
    let has_pairs = first_spellings.len() < plan.files().len();

    let mut findings = Vec::new();
    for document in plan.documents_to_check() {
        let path = document.path();
        let first = if has_pairs { first_spellings[&without_case(path)] } else { path };
        let message = match path.split('/').find(|name| !is_portable_name(name)) {
            Some(name) => format!("Windows does not allow the name `{name}`"),
            None if first != path => format!("this path differs from {first} only in case"),
            None => continue,
        };
        findings.push(Finding {
            message,
            hint: "rename it, so that git can check it out on every system".to_owned(),
            ..Finding::about_file(document.source.clone())
        });
    }
    findings
}

#[test]
fn a_forbidden_name_and_the_second_of_a_pair_are_named() {
    let paths = ["plan/A.md", "plan/a.md", "plan/b.md", "plan/con/c.md", "plan/ς.md", "plan/σ.md"];
    let found = super::found(RULE, &paths.map(|path| (path.to_owned(), String::new())));
    assert_eq!(found.len(), 3, "{found:?}");
    assert!(found[0].contains("differs from plan/A.md only in case"), "{found:?}");
    assert!(found[1].contains("the name `con`"), "{found:?}");
    assert!(found[2].contains("differs from plan/ς.md only in case"), "{found:?}");
}
