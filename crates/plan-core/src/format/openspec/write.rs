//! Edits the task file of a change, and says what to do instead of any other edit.

use super::place::Place;
use super::{OpenSpec, content, types};
use crate::format::shared::{edits, prose};
use crate::format::{Document, Intent};
use crate::model::Entity;
use crate::schema::Schema;
use crate::text::Splice;
use crate::{Error, Result};

pub(super) fn check_editable(openspec: &OpenSpec, entity: &Entity) -> Result<()> {
    let id = &entity.id;
    let path = entity.path();
    let Some(Place::Change { file, .. }) = openspec.place(path) else {
        return Err(Error::invalid(format!("{id} is a spec of OpenSpec, which has no state"))
            .with_hint("write a change with a delta for it; `openspec archive` then merges that"));
    };
    let is_in_one_file = entity.criteria.iter().all(|task| task.source.path == path);
    if is_in_one_file && openspec.settings.is_task_file(file) {
        return Ok(());
    }
    if entity.criteria.is_empty() {
        let folder = &path[..path.len() - file.len()];
        let task_file = &openspec.settings.task_file;
        return Err(Error::invalid(format!("{id} has no tasks, so it has no state to change"))
            .with_hint(format!(
                "add each as a criterion with `edit`, which starts {folder}{task_file}"
            )));
    }
    let message = format!("{id} has its tasks in several files, or in one of its own schema");
    Err(Error::invalid(message).with_hint(format!("tick them by hand, as in {path}")))
}

pub(super) fn splices(
    document: &Document,
    entity: &Entity,
    intent: &Intent,
) -> Result<Vec<Splice>> {
    match *intent {
        Intent::SetField { value, .. } => {
            Err(status_refusal(&entity.id, value.unwrap_or_default()))
        }
        Intent::AddBlocker { .. } => Err(dependency_refusal()),
        Intent::Content(ref change) => content::splices(document, entity, change),
        _ => edits::in_prose(document, entity, intent),
    }
}

/// The status is the only field that a change has.
pub(super) fn status_refusal(id: &str, status: &str) -> Error {
    let hint = match status {
        types::ARCHIVED => format!(
            "tick its tasks with `check`, then run `openspec archive {id}`, which merges its deltas"
        ),
        types::ALL_TICKED => "tick its open tasks with `check`".to_owned(),
        types::SOME_TICKED => "`claim` it, or tick a task with `check`".to_owned(),
        types::NONE_TICKED => {
            "give it tasks with `edit`, or clear its ticks with `uncheck`".to_owned()
        }
        _ => "a change is a draft for as long as it has no tasks".to_owned(),
    };
    let message = format!("OpenSpec stores no status: that of {id} follows from its tasks");
    Error::invalid(message).with_hint(hint)
}

pub(super) fn dependency_refusal() -> Error {
    Error::invalid("OpenSpec has no dependencies between changes")
        .with_hint("say it in the proposal, or in a note")
}

pub(super) fn escape_note(text: &str) -> String {
    prose::note(text, Schema::built_in())
}
