//! A source that has files, none of which gave an entity. Without this it would pass every check.

use super::{Finding, Rule, Severity};
use crate::graph::Workspace;
use crate::text::path;
use crate::text::words::count;

pub(super) const RULE: Rule = Rule::new(
    "nothing-recognised",
    Severity::Warning,
    "A source has Markdown files, and none of them gave an entity.",
    check,
);

/// Files of these names explain a folder, and are no sign that it holds plans.
const GUIDES: [&str; 2] = ["instructions", "readme"];

fn check(plan: &Workspace) -> Vec<Finding> {
    let config = plan.config();
    let mut unrecognised = vec![Vec::new(); config.sources().len()];
    for document in plan.unrecognised_files() {
        let is_guide =
            GUIDES.iter().any(|name| name.eq_ignore_ascii_case(path::stem(document.path())));
        if let Some(index) = config.source_index(document.path()).filter(|_| !is_guide) {
            unrecognised[index].push(document);
        }
    }
    let mut findings = Vec::new();
    for (index, files) in unrecognised.iter().enumerate() {
        let Some(first) = files.first() else { continue };
        let mut entities = plan.entity_graph().entities();
        if entities.any(|(_, entity)| config.source_index(entity.path()) == Some(index)) {
            continue;
        }
        let source = &config.sources()[index];
        let folder = if source.dir.is_empty() { "." } else { &source.dir };
        findings.push(Finding {
            source: first.source.clone(),
            span: 0..0,
            entity: None,
            target: None,
            message: format!(
                "{folder}/ has {}, and nothing there is in the format {}",
                count(files.len(), "Markdown file", "Markdown files"),
                source.row.name
            ),
            hint: format!(
                "{}; or name the folder's format under [[sources]] in plan.toml",
                source.row.how_to_start
            ),
            is_lenient: false,
            is_shelved: false,
        });
    }
    findings
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn files_without_an_entity_are_counted_and_a_source_of_only_those_is_a_warning() {
        let note = |path: &str| (path.to_owned(), "# Ideas\n".to_owned());
        let mut plan = workspace(&[note("plan/README.md"), note("src/a.md")]);
        assert_eq!(call(&mut plan, "validate", json!({ "strict": true }))["exitCode"], 0);

        plan.set_file("plan/ideas.md", "# Ideas\n").unwrap();
        let report = call(&mut plan, "validate", json!({ "strict": true }));
        assert_eq!(
            report["issues"][0]["message"],
            "plan/ has 1 Markdown file, and nothing there is in the format markdoc"
        );
        assert_eq!(
            (&report["exitCode"], &report["unrecognised"]),
            (&json!(1), &json!(["plan/README.md", "plan/ideas.md"]))
        );

        let (path, text) = item("SPEC-001", "", "");
        plan.set_file(&path, text).unwrap();
        let status = call(&mut plan, "status", json!({}));
        assert_eq!((&status["warnings"], &status["unrecognisedCount"]), (&json!([]), &json!(2)));
    }
}
