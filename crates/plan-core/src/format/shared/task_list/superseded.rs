//! The detail `_Superseded by: 2.3, 2.4_`. The tools have no mark for a task that is given up, so its
//! box is ticked to keep them from doing it, and this line says why.

use super::TaskData;
use super::detail;
use super::line::{Line, unmarked};
use super::names::after_word;
use crate::format::shared::succession;
use crate::format::{Record, Retirement};
use crate::model::Entity;
use crate::schema::Relation;
use crate::text::{Span, Splice, lines, path};
use crate::{Error, Result};

pub(super) const STATUS: &str = "superseded";

#[derive(Debug, Clone)]
pub(in crate::format) struct Superseded {
    line: Span,
    /// The names of its successors.
    pub(super) names: Vec<Span>,
    /// Where a further name would go.
    end: usize,
}

impl Superseded {
    /// Reads a detail that says this and no more.
    pub(super) fn read(text: &str, line: &Line) -> Option<Self> {
        let rest = after_word(unmarked(line.text(text)), STATUS)?;
        let words = rest.trim_end_matches(['_', '*', '.', ' ']);
        let end = line.span.end - rest.len() + words.len();
        let mut names = Vec::new();
        if !words.is_empty() {
            let list = words.strip_prefix(" by")?.trim_start_matches([':', '*', '_', ' ']);
            names = succession::names(text, end - list.len()..end);
        }
        let is_name = |name: &Span| {
            let name = &text[name.clone()];
            name.contains(|c: char| c.is_ascii_digit()) && !name.contains(char::is_whitespace)
        };
        let is_detail = !line.is_hidden && line.mark.is_none() && line.level == 0;
        let says_no_more = names.iter().all(is_name) && names.is_empty() == words.is_empty();
        (is_detail && says_no_more).then(|| Self { line: line.span.clone(), names, end })
    }

    /// Adds the line, as yet without a name.
    pub(super) fn addition(task: &Entity) -> Splice {
        detail::addition(task, "_Superseded_")
    }

    pub(super) fn removal(&self, text: &str) -> Splice {
        let above = text[..self.line.start].trim_end().len();
        Splice::delete(lines::end(text, above)..lines::end(text, self.line.end))
    }
}

pub(super) fn retirement(task: &Entity) -> Result<Retirement> {
    if TaskData::of(task).is_some_and(|data| data.are_subtasks_done == Some(false)) {
        let message = format!("{} has open subtasks, which cannot move to another task", task.id);
        return Err(Error::invalid(message).with_hint("supersede or delete each of them instead"));
    }
    Ok(Retirement::Status(STATUS.to_owned()))
}

/// Only the old task has a line, since its successors are in the same list.
pub(super) fn succession(
    task: &Entity,
    relation: Relation,
    others: &[&Entity],
) -> Result<Vec<Record>> {
    let line = TaskData::of(task).and_then(|data| data.superseded.as_ref());
    let Some(line) = line.filter(|_| relation == Relation::SupersededBy) else {
        return Ok(Vec::new());
    };
    if let Some(other) = others.iter().find(|o| o.path() != task.path() || !o.kind.is_task()) {
        let feature = path::parent(&task.id);
        let message =
            format!("{} can only be superseded by a task of {feature}, not {}", task.id, other.id);
        return Err(Error::invalid(message).with_hint("`create` one there, or `delete` this one"));
    }
    let names: Vec<_> = others.iter().map(|other| path::file_name(&other.id)).collect();
    let lead = if line.names.is_empty() { " by:" } else { "," };
    Ok(vec![Record::Words(Splice::insert(line.end, format!("{lead} {}", names.join(", "))))])
}
