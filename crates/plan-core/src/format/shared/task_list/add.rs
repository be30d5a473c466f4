//! Adds a task to the end of a list, or of its parent's subtasks.

use super::{Features, Layout, TASKS_FILE, TaskData, detail, folder, marks, types};
use crate::format::{Document, Lists, NewEntity};
use crate::model::Entity;
use crate::text::{Splice, lines, path};
use crate::{Error, Result};

const INDENT: &str = "  ";

impl Lists for Features {
    fn usual_parent(&self) -> Option<&str> {
        self.tool.current_feature()
    }

    fn file_under(&self, parent: &Entity) -> String {
        let feature = self.feature_of(parent.path());
        let mut files = parent.attachments.iter().map(|attachment| &*attachment.source.path);
        let is_list = |file: &&str| {
            folder::is_called(file, &[TASKS_FILE]) && self.feature_of(file) == feature
        };
        let list = Some(parent.path()).filter(is_list).or_else(|| files.find(is_list));
        list.map_or_else(|| folder::beside(parent.path(), TASKS_FILE), str::to_owned)
    }

    fn next_id(&self, file: &str, parent: &str, taken: &[&str]) -> Result<String> {
        let layout = self.layout();
        let feature = self.feature_of(file).unwrap_or_default();
        let parent_task = path::relative(parent, feature);
        if parent_task.is_some() && !layout.has_subtasks {
            return Err(Error::invalid(format!("a task of {} has no subtasks", layout.tool))
                .with_hint(format!("give {feature} as the parent")));
        }
        let names: Vec<_> = taken.iter().filter_map(|id| path::relative(id, feature)).collect();
        let name = self.tool.next_name(parent_task, &names);
        name.map(|name| format!("{feature}/{name}"))
            .ok_or_else(|| Error::invalid(format!("{parent} has no number left for a task")))
    }

    fn detail(&self, task: &Entity, words: &str) -> Splice {
        detail::addition(task, words)
    }

    fn no_new_file(&self) -> Error {
        let Layout { tool, feature_type, spec_files, .. } = self.layout();
        Error::invalid(format!("`create` makes no {feature_type} of {tool}")).with_hint(format!(
            "start it with {tool}, or write {}/NAME/{}",
            self.dir, spec_files[0]
        ))
    }

    fn addition(&self, document: &Document, parent: &str, new: &NewEntity) -> Result<Splice> {
        let layout = self.layout();
        if !new.criteria.is_empty() {
            return Err(Error::invalid(format!("a new task of {} takes no criteria", layout.tool))
                .with_hint("cite the spec's requirements in `body`"));
        }
        let text = document.text();
        let tasks = document.entities();
        let parent = tasks.iter().position(|task| task.id == parent);
        let is_sibling = |task: &&_| parent_of(task) == parent;
        let margin = match (tasks.iter().map(|task| &**task).rfind(is_sibling), parent) {
            (Some(sibling), _) => margin_of(sibling),
            (None, Some(parent)) => INDENT.to_owned() + &margin_of(&tasks[parent]),
            (None, None) => "- ".to_owned(),
        };
        let item = item(layout, document, &margin, new)?;

        let mut is_inside = vec![parent.is_none(); tasks.len()];
        for (index, task) in tasks.iter().enumerate() {
            is_inside[index] |=
                Some(index) == parent || parent_of(task).is_some_and(|p| is_inside[p]);
        }
        let Some(last) = is_inside.iter().rposition(|&is_inside| is_inside) else {
            if text.trim().is_empty() {
                return Ok(Splice::replace(0..text.len(), format!("# Tasks\n\n{item}\n")));
            }
            return Ok(Splice::insert(
                lines::end(text, text.trim_end().len()),
                format!("\n\n{item}"),
            ));
        };
        // Where tasks have subtasks, a blank line sets off each at the top.
        let is_spaced = layout.has_subtasks && parent.is_none();
        let gap = if is_spaced { "\n\n" } else { "\n" };
        Ok(Splice::insert(lines::end(text, tasks[last].body.end), format!("{gap}{item}")))
    }
}

fn parent_of(task: &Entity) -> Option<usize> {
    TaskData::of(task)?.parent
}

/// The indentation and the bullet of a task.
fn margin_of(task: &Entity) -> String {
    let text = &task.source.text;
    let start = task.body.start;
    let bullet = text[start..].chars().next().filter(|c| "*+".contains(*c)).unwrap_or('-');
    format!("{}{bullet} ", &text[lines::start(text, start)..start])
}

fn item(layout: &Layout, document: &Document, margin: &str, new: &NewEntity) -> Result<String> {
    let (feature, name) = new.id.rsplit_once('/').unwrap_or_default();
    let status = new.fields.iter().find(|(name, _)| name == "status");
    let mark = marks::mark_for(layout, document, status.map_or(types::READY, |(_, value)| value));
    let is_plain_number = name.bytes().all(|byte| byte.is_ascii_digit());
    let dot = if is_plain_number { "." } else { "" };
    let mut item = format!("[{mark}] {name}{dot} {}", new.title);

    let mut blockers = Vec::new();
    for id in &new.blocked_by {
        // A bare number means the task of this feature, whichever others have it too.
        let name = path::relative(id, feature).unwrap_or(id);
        let full = format!("{feature}/{name}");
        if name == id && document.entities().iter().all(|task| task.id != full) {
            let message = format!("{} can only wait for a task of {feature}, not {id}", new.id);
            return Err(Error::invalid(message).with_hint("name it in `body` instead"));
        }
        blockers.push(name);
    }
    if !blockers.is_empty() {
        let [before, after] = layout.dependency;
        item += &format!("{before}{}{after}", blockers.join(", "));
    }
    if let Some(body) = &new.body {
        let is_list = body.starts_with("- ");
        for (index, line) in lines::split(body).enumerate() {
            let lead = if index == 0 { "- " } else { INDENT };
            item += &format!("\n{}{line}", if is_list { "" } else { lead });
        }
    }

    let indent = &margin[..margin.len() - margin.trim_start().len()];
    let mut text = String::new();
    for line in item.split('\n').map(str::trim_end) {
        if text.is_empty() {
            text = format!("{margin}{line}");
        } else if line.is_empty() {
            text.push('\n');
        } else {
            text += &format!("\n{indent}{INDENT}{line}");
        }
    }
    Ok(text)
}
