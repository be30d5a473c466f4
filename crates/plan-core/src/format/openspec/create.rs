//! Starts the folder of a new change. Its deltas are left to whoever works it out.

use super::change::PROPOSAL;
use super::place::METADATA;
use super::{OpenSpec, types, write};
use crate::format::shared::front_matter::scalar;
use crate::format::{NewEntity, NewText};
use crate::schema::TypeSchema;
use crate::syntax::inline::escape_heading;
use crate::text::path;
use crate::text::words::squeeze;
use crate::{Error, Result};

pub(super) fn check_type(schema: &TypeSchema) -> Result<()> {
    if schema.like.is_task() {
        return Ok(());
    }
    Err(Error::invalid("a spec of OpenSpec comes from a change").with_hint(
        "create a change, and write a delta that adds the requirements; `openspec archive` makes the spec",
    ))
}

pub(super) fn proposal(openspec: &OpenSpec, new: &NewEntity) -> Result<NewText> {
    check(new)?;
    let mut text = format!("# Proposal: {}\n\n", escape_heading(new.title));
    match new.body.as_deref() {
        Some(body) if body.starts_with("## ") => text += &format!("{body}\n"),
        Some(body) => text += &format!("## Why\n\n{body}\n"),
        None => text += "## Why\n",
    }
    Ok(file(openspec, new, PROPOSAL, text))
}

/// Without tasks there is no task file, which OpenSpec would take for a finished step of its workflow.
pub(super) fn further_files(openspec: &OpenSpec, new: &NewEntity) -> Vec<NewText> {
    let mut metadata = format!("schema: {}\n", scalar(&openspec.settings.schema));
    if let Some(day) = new.now.and_then(|now| now.split(' ').next()) {
        metadata += &format!("created: {day}\n");
    }
    let mut files = vec![file(openspec, new, METADATA, metadata)];
    if !new.criteria.is_empty() {
        let mut tasks = "## 1. Tasks\n\n".to_owned();
        for (number, task) in (1..).zip(&new.criteria) {
            tasks += &format!("- [ ] 1.{number} {}\n", squeeze(task));
        }
        files.push(file(openspec, new, &openspec.settings.task_file, tasks));
    }
    files
}

fn check(new: &NewEntity) -> Result<()> {
    let id = new.id;
    if id == "archive" || path::slug(id) != id {
        return Err(Error::invalid(format!("`{id}` cannot be the name of a change"))
            .with_hint("give an id of small letters, digits and hyphens, such as add-login"));
    }
    if !new.blocked_by.is_empty() {
        return Err(write::dependency_refusal());
    }
    let derived = if new.criteria.is_empty() { types::NO_TASKS } else { types::NONE_TICKED };
    let is_other = |status: &str| status != new.schema.default_status() && status != derived;
    match new.fields.iter().find(|(_, status)| is_other(status)) {
        Some((_, status)) => Err(write::status_refusal(id, status)),
        None => Ok(()),
    }
}

fn file(openspec: &OpenSpec, new: &NewEntity, name: &str, text: String) -> NewText {
    NewText { path: path::join(&openspec.dir, &format!("changes/{}/{name}", new.id)), text }
}
