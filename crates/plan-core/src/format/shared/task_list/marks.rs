//! A task's status is the mark in its box. An edit changes that, and what the task waits for.

use super::list::is_tick;
use super::superseded::{self, Superseded};
use super::types::{CANCELLED, DONE, IN_PROGRESS, READY};
use super::{Layout, TaskData, dependencies};
use crate::format::shared::edits;
use crate::format::{Document, Intent};
use crate::model::Entity;
use crate::text::Splice;
use crate::{Error, Result};

/// The status that a mark means, if it is one of the tool's.
pub(super) fn status_of(layout: &Layout, mark: &str) -> Option<&'static str> {
    match mark {
        " " | "\u{A0}" => Some(READY),
        "x" | "X" => Some(DONE),
        "-" if layout.has_subtasks => Some(IN_PROGRESS),
        "~" if layout.has_subtasks => Some(READY),
        _ => None,
    }
}

/// The mark to write for a status.
pub(super) fn mark_for(layout: &Layout, document: &Document, status: &str) -> &'static str {
    // Spec Kit's agents write either letter, so the file decides. Kiro writes only the small one.
    let count = |mark: &str| document.text().matches(mark).count();
    match status {
        DONE if !layout.has_subtasks && count("[X]") > count("[x]") => "X",
        DONE => "x",
        IN_PROGRESS => "-",
        _ => " ",
    }
}

pub(super) fn splices(
    layout: &Layout,
    document: &Document,
    task: &Entity,
    intent: &Intent,
) -> Result<Vec<Splice>> {
    let refusal = |what: &str, hint: String| {
        Err(Error::invalid(format!("a task of {} {what}", layout.tool)).with_hint(hint))
    };
    let place = task.source.place(task.head.start);
    match (intent, TaskData::of(task)) {
        (&Intent::SetField { name: "status", value: Some(status) }, Some(data)) => {
            if task.status() == CANCELLED && matches!(status, READY | IN_PROGRESS) {
                let message = format!("{} is struck out, or is part of a task that is", task.id);
                return Err(Error::invalid(message)
                    .with_hint(format!("remove the `~~` in {}", task.path())));
            }
            if status != DONE && task.status() != CANCELLED && data.are_subtasks_done == Some(true)
            {
                let message = format!("{} is done, since all its required subtasks are", task.id);
                return Err(Error::invalid(message).with_hint("reopen one of those, or create one"));
            }
            let is_superseded = status == superseded::STATUS;
            let mark = mark_for(layout, document, if is_superseded { DONE } else { status });
            let mut splices = vec![Splice::replace(data.mark.clone(), mark)];
            match &data.superseded {
                None if is_superseded => splices.push(Superseded::addition(task)),
                Some(line) if !is_superseded => splices.push(line.removal(document.text())),
                _ => {}
            }
            Ok(splices)
        }
        (Intent::SetField { name: "status", .. }, _) => {
            refusal("always has a status", format!("set it to {READY}"))
        }
        (Intent::SetField { name, .. }, _) => refusal(
            &format!("cannot be given another `{name}`"),
            format!("edit or move its line at {place}"),
        ),
        (Intent::Tick { .. } | Intent::Reword(_), _) => edits::in_prose(document, task, intent),
        (Intent::AddBlocker { id }, _) => Ok(vec![dependencies::add(layout, task, id)?]),
        (Intent::RemoveDependency { id, .. }, _) => dependencies::remove(task, id),
        _ => refusal(
            "has no place for a note or a resolution",
            format!("set only its status, and put the text in the commit message or at {place}"),
        ),
    }
}

/// A parent is ticked with its last required subtask, and cleared when one is open again.
pub(super) fn of_parent(document: &Document, changed: &Entity) -> Option<(usize, &'static str)> {
    let mut data = TaskData::of(changed)?;
    let is_open = !changed.is_achieved() && data.superseded.is_none();
    while !data.has_star {
        let index = data.parent?;
        let parent = document.entities().get(index)?;
        data = TaskData::of(parent)?;
        if data.superseded.is_some() || parent.status() == CANCELLED {
            return None;
        }
        let is_ticked = is_tick(&document.text()[data.mark.clone()]);
        if !is_ticked && data.are_subtasks_done == Some(true) {
            return Some((index, DONE));
        }
        if is_ticked && is_open {
            return Some((index, READY));
        }
    }
    None
}
