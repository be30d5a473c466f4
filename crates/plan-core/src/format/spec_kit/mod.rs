//! The files of GitHub's Spec Kit, read and ticked in place: a folder for each feature, with `spec.md`,
//! `plan.md` and `tasks.md`.

mod settings;
mod spec;
mod tasks;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::shared::task_list::names::digits;
use super::shared::task_list::remarks::RemarkKind;
use super::shared::task_list::{
    Defined, Definition, Features, Label, Layout, TaskData, TaskList, Tool, Verdict, path_only,
};
use super::{Check, Format, Root, Row};
use crate::Result;
use crate::model::{Entity, Excerpt, Severity};
use crate::schema::Schema;
use crate::syntax::Outline;
use crate::text::{Source, path};

pub(super) static ROW: Row = Row {
    name: LAYOUT.format,
    how_to_start: "give each feature a folder with spec.md or tasks.md",
    find: |root| Vec::from_iter(settings::find(root)),
    open,
    checks: CHECKS,
};

const LAYOUT: Layout = Layout {
    format: "spec-kit",
    tool: "Spec Kit",
    feature_type: "feature",
    title_label: "Feature Specification:",
    spec_files: &["spec.md"],
    design_file: "plan.md",
    has_subtasks: false,
    sample_task: "- [ ] T001 Title",
    sample_requirement: "`### User Story 1 - Title` or `- **FR-001**: text`",
    dependency: [" (depends on ", ")"],
};

const CHECKS: &[Check] = &[
    Check::new(
        "spec-kit-no-tasks",
        Severity::Warning,
        "A feature's `tasks.md` has no box with an id such as `T001`.",
        |checked| RemarkKind::NoTasks.findings(checked),
    ),
    Check::new(
        "spec-kit-repeated-requirement",
        Severity::Warning,
        "A feature's spec defines the same story or requirement twice.",
        |checked| RemarkKind::RepeatedRequirement.findings(checked),
    ),
    Check::new(
        "spec-kit-unnumbered-boxes",
        Severity::Info,
        "A feature's `tasks.md` has open boxes without an id, which are not tasks.",
        |checked| RemarkKind::UnnumberedBoxes.findings(checked),
    ),
    Check::new(
        "spec-kit-unchecked-citations",
        Severity::Info,
        "Tasks cite a story that only their list has a heading for, or a kind of requirement that the spec has none of.",
        |checked| RemarkKind::UncheckedCitations.findings(checked),
    ),
];

#[derive(Debug)]
struct SpecKit {
    current_feature: Option<String>,
    constitution: Option<&'static str>,
}

fn open(dir: &str, root: &dyn Root, _schema: &Arc<Schema>) -> Result<Arc<dyn Format>> {
    let current = settings::current_folder(root);
    let current = current.as_deref().and_then(|folder| path::relative(folder, dir));
    let tool = SpecKit {
        current_feature: current.map(str::to_owned),
        constitution: settings::constitution(root),
    };
    Ok(Features::open(dir, Box::new(tool)))
}

impl Tool for SpecKit {
    fn layout(&self) -> &'static Layout {
        &LAYOUT
    }

    /// That is its number, or its date and time.
    fn short_name<'a>(&self, feature: &'a str) -> Option<&'a str> {
        let name = path::file_name(feature);
        let number = digits(name);
        let time = digits(name[number.len()..].strip_prefix(['-', '_'])?);
        let is_timestamp = number.len() == "YYYYMMDD".len() && time.len() == "HHMMSS".len();
        let length = if is_timestamp { number.len() + 1 + time.len() } else { number.len() };
        (length > 0).then(|| &name[..length])
    }

    fn current_feature(&self) -> Option<&str> {
        self.current_feature.as_deref()
    }

    fn title<'a>(&self, heading: &'a str) -> Option<&'a str> {
        Some(spec::title(heading))
    }

    fn definitions(&self, text: &str, outline: &Outline) -> Vec<Definition> {
        spec::definitions(text, outline)
    }

    fn label(&self, rest: &str) -> Option<Label> {
        tasks::label(rest)
    }

    fn arrange(&self, list: &mut TaskList) {
        let text = list.text;
        list.find_mentions(&|item, line, mentions| tasks::mentions(text, item, line, mentions));
        list.take_in_file_order();
        list.finish_order();
    }

    fn judge(&self, name: &str, defined: &Defined) -> Verdict {
        spec::judge(name, defined)
    }

    fn stories_in_list(&self, text: &str) -> Vec<String> {
        spec::stories_in_headings(text)
    }

    fn excerpts(&self, task: &Entity, plan: Option<&Arc<Source>>) -> Vec<Excerpt> {
        let mut excerpts = Vec::new();
        if let Some(data) = TaskData::of(task).filter(|data| !data.phase.is_empty()) {
            let phase = Excerpt::whole("Phase", &task.source);
            excerpts.push(Excerpt { span: data.phase.clone(), ..phase });
        }
        if let Some(plan) = plan {
            let span = spec::summary(&plan.text).unwrap_or(0..0);
            excerpts.push(Excerpt { span, ..Excerpt::whole("Plan", plan) });
        }
        excerpts.extend(self.constitution.map(|path| path_only("Constitution", path)));
        excerpts
    }

    fn next_name(&self, _parent_task: Option<&str>, taken: &[&str]) -> Option<String> {
        tasks::next_name(taken)
    }
}
