//! A source that has files, none of which gave an entity. Without this it would pass every check.

use std::sync::Arc;

use super::{Finding, Rule, Severity};
use crate::format::SourceFolder;
use crate::graph::Workspace;
use crate::text::words::count;
use crate::text::{Source, path};

pub(super) const RULE: Rule = Rule::new(
    "nothing-recognised",
    Severity::Warning,
    "A source has Markdown files and gave no entity, or the only plans are in a folder that is not read.",
    check,
);

/// Files of these names explain a folder, and are no sign that it holds plans.
const GUIDES: [&str; 2] = ["instructions", "readme"];

fn check(plan: &Workspace) -> Vec<Finding> {
    let config = plan.config();
    let mut unrecognised = vec![Vec::new(); config.sources().len()];
    // The finding counts every file, so it is all or nothing.
    let mut whole = plan.clone();
    whole.focus.take_if(|_| plan.unrecognised_files().next().is_some());
    for document in whole.unrecognised_files() {
        let is_guide =
            GUIDES.iter().any(|name| name.eq_ignore_ascii_case(path::stem(document.path())));
        let is_expected = |&index: &usize| {
            !is_guide && config.sources()[index].format.may_hold_entity(document.path())
        };
        if let Some(index) = config.source_index(document.path()).filter(is_expected) {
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
            message: format!(
                "{folder}/ has {}, and nothing there is in the format {}",
                count(files.len(), "Markdown file", "Markdown files"),
                source.row.name
            ),
            hint: format!(
                "{}; or name the folder's format under [[sources]] in plan.toml",
                source.row.how_to_start
            ),
            ..Finding::about_file(first.source.clone())
        });
    }
    for SourceFolder { format, dir } in plan.sources_in_place_of_a_plan() {
        findings.push(Finding {
            message: format!("the plan is empty, and {dir}/ in the format {format} is not read"),
            hint: "run `plan init` to add it to the sources in plan.toml".to_owned(),
            ..Finding::about_file(Arc::new(Source::decode(dir.clone(), Vec::new())))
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
