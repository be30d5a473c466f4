//! The files that an answer may be missing something from.
//!
//! Every operation that answers from a plan gives them in its output, under `unreadable`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::format::{Document, SourceFolder};
use crate::graph::{Graph, Target};
use crate::limits;
use crate::model::{Problem, ProblemKind};
use crate::text::words::{clip, count, squeeze};

/// How many files a notice names. It counts the rest.
const NAMED_FILES: usize = 3;

/// A file of the plan that could not be read, or not with confidence. `validate` says how to repair it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnreadableFile {
    /// From the project root.
    pub path: String,
    /// What is wrong with it.
    pub reason: String,
}

impl UnreadableFile {
    pub(crate) fn of_source(source: &SourceFolder) -> Self {
        let reason =
            format!("it is in the format {}, and plan.toml does not list it", source.format);
        Self { path: source.dir.clone(), reason }
    }

    pub(crate) fn of(document: &Document, graph: &Graph) -> Option<Self> {
        let problem = cause(document, graph)?;
        Some(Self { path: document.path().to_owned(), reason: problem.message.clone() })
    }
}

/// The problem that leaves a file in doubt, or that keeps an entity in it out of the plan.
fn cause<'a>(document: &'a Document, graph: &Graph) -> Option<&'a Problem> {
    let problems = document.problems();
    let is_missing = |id: &String| graph.lookup(id) == Target::Missing;
    let loses_an_entity = |problem: &&Problem| match problem.kind {
        // Notes such as `WORK-012-sketch.md` may lie beside the file that holds the item.
        ProblemKind::NoEntity => {
            let ids = &document.parsed.unread_ids;
            ids.is_empty() || ids.iter().any(is_missing)
        }
        ProblemKind::ExtraEntity => true,
        _ => document.entities().is_empty(),
    };
    let doubt = problems.iter().find(|problem| problem.kind.blocks_writes());
    doubt.or_else(|| problems.iter().find(loses_an_entity))
}

/// One line that tells a reader of these files, if there are any.
pub fn unreadable_notice(files: &[UnreadableFile]) -> Option<String> {
    if files.is_empty() {
        return None;
    }
    let describe = |file: &UnreadableFile| {
        format!("{} ({})", file.path, clip(file.reason.clone(), limits::NAME_BYTES))
    };
    let mut names: Vec<_> = files.iter().take(NAMED_FILES).map(describe).collect();
    if files.len() > NAMED_FILES {
        names.push(format!("and {} more", files.len() - NAMED_FILES));
    }
    Some(squeeze(&format!(
        "{} could not be read, so this may be incomplete: {}. Run `plan validate`.",
        count(files.len(), "file", "files"),
        names.join(", ")
    )))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    fn named(path: &str, text: &str) -> String {
        let mut plan = workspace(&[item("WORK-001", "", ""), (path.into(), text.into())]);
        let output = call(&mut plan, "list", json!({}));
        output.get("unreadable").map(|files| column(files, "path")).unwrap_or_default()
    }

    #[test]
    fn a_file_is_named_if_it_is_in_doubt_or_loses_an_entity() {
        for (path, text) in [
            ("plan/a.md", "{% work id=“WORK-002” %}"),
            ("plan/a.md", "{% work %}"),
            ("plan/a.md", &item("WORK-002", "", "<<<<<<< a\nb\n=======\nc\n>>>>>>> d").1),
            ("plan/a.md", &(item("WORK-002", "", "").1 + &item("WORK-003", "", "").1)),
            ("plan/WORK-002-a.md", ""),
            ("docs/plans/a.md", "#Plan: A"),
            ("claudedocs/agent-outputs/MANIFEST.jsonl", "{ broken"),
        ] {
            assert_eq!(named(path, text), path, "{text}");
        }
    }

    #[test]
    fn other_files_and_small_faults_are_not_named() {
        assert_eq!(named("plan/README.md", "# About"), "");
        assert_eq!(named("plan/WORK-001-sketch.md", "# A sketch"), "");
        assert_eq!(named("plan/a.md", &item("WORK-002", "", "- [~] half").1), "");
    }

    #[test]
    fn a_repair_is_noticed() {
        let (path, text) = item("WORK-001", "", "");
        let mut plan = workspace(&[(path.clone(), "{% work %}".into())]);
        assert_eq!(plan.unreadable_files().len(), 1);
        plan.set_file(&path, text).unwrap();
        assert_eq!(plan.unreadable_files(), []);
    }

    #[test]
    fn a_notice_names_the_first_few() {
        let file = |path: &str| UnreadableFile { path: path.into(), reason: "no\nid".into() };
        assert_eq!(unreadable_notice(&[]), None);
        assert_eq!(
            unreadable_notice(&["a", "b", "c", "d", "e"].map(file)).unwrap(),
            "5 files could not be read, so this may be incomplete: a (no id), b (no id), c (no id), \
             and 2 more. Run `plan validate`."
        );
    }
}
