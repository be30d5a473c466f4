//! The specs of Kiro, read and ticked in place: a folder for each, with `requirements.md` or `bugfix.md`,
//! `design.md` and `tasks.md`.

mod requirements;
mod tasks;
#[cfg(test)]
mod tests;
mod waves;
mod words;

use std::sync::Arc;

use super::shared::task_list::remarks::RemarkKind;
use super::shared::task_list::{
    Defined, Definition, Features, Label, Layout, TaskList, Tool, Verdict, path_only,
};
use super::{Check, Format, Found, Root, Row};
use crate::Result;
use crate::model::{Entity, Excerpt, Severity};
use crate::schema::Schema;
use crate::syntax::Outline;
use crate::text::{Source, Span, path};

const USUAL_DIR: &str = ".kiro/specs";

pub(super) static ROW: Row = Row {
    name: LAYOUT.format,
    how_to_start: "give each spec a folder with requirements.md or tasks.md",
    find: |root| {
        let found = Found { dir: USUAL_DIR.to_owned(), is_certain: true };
        Vec::from_iter(root.has_folder(USUAL_DIR).then_some(found))
    },
    open,
    checks: CHECKS,
};

const LAYOUT: Layout = Layout {
    format: "kiro",
    tool: "Kiro",
    feature_type: "spec",
    title_label: "Requirements Document:",
    spec_files: &["requirements.md", "bugfix.md"],
    design_file: "design.md",
    has_subtasks: true,
    sample_task: "- [ ] 1. Title",
    sample_requirement: "a numbered list under `### Requirement 1`",
    dependency: ["\n- _Depends: ", "_"],
};

const CHECKS: &[Check] = &[
    Check::new(
        "kiro-no-tasks",
        Severity::Warning,
        "A spec's `tasks.md` has no box with a number.",
        |checked| RemarkKind::NoTasks.findings(checked),
    ),
    Check::new(
        "kiro-repeated-requirement",
        Severity::Warning,
        "A spec gives two requirements or criteria the same number.",
        |checked| RemarkKind::RepeatedRequirement.findings(checked),
    ),
    Check::new(
        "kiro-bad-waves",
        Severity::Warning,
        "The waves of a task list cannot be read, or name a task that it does not have.",
        |checked| RemarkKind::BadWaves.findings(checked),
    ),
    Check::new(
        "kiro-open-subtask",
        Severity::Warning,
        "A task is ticked, but a required subtask of it is open.",
        |checked| RemarkKind::OpenSubtask.findings(checked),
    ),
    Check::new(
        "kiro-unnumbered-boxes",
        Severity::Info,
        "A spec's `tasks.md` has open boxes without a number, which are not tasks.",
        |checked| RemarkKind::UnnumberedBoxes.findings(checked),
    ),
    Check::new(
        "kiro-unchecked-citations",
        Severity::Info,
        "Tasks cite criteria, but their spec has none in a form that is read.",
        |checked| RemarkKind::UncheckedCitations.findings(checked),
    ),
];

#[derive(Debug)]
struct Kiro {
    /// The paths of the project's rules for agents.
    steering: Vec<String>,
}

fn open(dir: &str, root: &dyn Root, _schema: &Arc<Schema>) -> Result<Arc<dyn Format>> {
    let folder = path::join(path::parent(dir), "steering");
    let mut steering = root.files_in(&folder);
    steering.retain(|file| path::is_markdown(file));
    Ok(Features::open(dir, Box::new(Kiro { steering })))
}

impl Tool for Kiro {
    fn layout(&self) -> &'static Layout {
        &LAYOUT
    }

    /// Most specs are only headed "Requirements Document".
    fn title<'a>(&self, heading: &'a str) -> Option<&'a str> {
        let (label, title) = heading.split_once([':', '：'])?;
        (words::holds_requirement(label) && !title.is_empty()).then_some(title)
    }

    fn definitions(&self, text: &str, outline: &Outline) -> Vec<Definition> {
        requirements::definitions(text, outline)
    }

    fn label(&self, rest: &str) -> Option<Label> {
        tasks::label(rest)
    }

    fn arrange(&self, list: &mut TaskList) {
        let text = list.text;
        list.find_mentions(&|item, line, mentions| tasks::mentions(text, item, line, mentions));
        if !waves::take_in_waves(list) {
            list.take_in_file_order();
        }
        list.finish_order();
    }

    fn judge(&self, name: &str, defined: &Defined) -> Verdict {
        requirements::judge(name, defined)
    }

    fn excerpts(&self, _task: &Entity, design: Option<&Arc<Source>>) -> Vec<Excerpt> {
        let design = design.map(|file| path_only("Design", &file.path));
        let steering = self.steering.iter().map(|path| path_only("Steering", path));
        design.into_iter().chain(steering).collect()
    }

    fn scheduled(&self, text: &str, name: &str) -> Vec<Span> {
        waves::entries_for(text, name)
    }

    fn next_name(&self, parent_task: Option<&str>, taken: &[&str]) -> Option<String> {
        tasks::next_name(parent_task, taken)
    }
}
