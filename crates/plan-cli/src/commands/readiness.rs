//! The words for what holds an item back, which several commands share.

use plan_core::ops::{Blocker, BlockerState, Readiness, Stage, Summary};

use crate::style::{self, paint};

/// How many blockers a line names.
const BLOCKERS_SHOWN: usize = 3;

/// The status, and what `next` makes of it where the status alone would mislead.
pub(super) fn status(item: &Summary) -> String {
    let stage = item.classification.stage;
    let status = style::status(&item.status, stage);
    let word = match item.readiness {
        Some(Readiness::Ready) if stage != Stage::Ready => "offered",
        Some(Readiness::Waiting) => "waiting",
        Some(Readiness::Later) => "later",
        Some(Readiness::Optional) => "optional",
        Some(Readiness::Claimed) => "claimed",
        Some(Readiness::Unmerged) => "finished elsewhere",
        Some(Readiness::Unknown) => "claims unreadable",
        _ => return status,
    };
    format!("{status} {}", paint(style::WARNING, format!("({word})")))
}

/// Who holds it, what it waits for, and what has replaced it.
pub(super) fn notes(item: &Summary) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(holder) = &item.holder {
        notes.push(format!("held by {holder}"));
    }
    if !item.blockers.is_empty() {
        let verb = if item.readiness == Some(Readiness::Later) { "after" } else { "waits for" };
        let shown = item.blockers.iter().take(BLOCKERS_SHOWN);
        let ids: Vec<_> = shown.map(|blocker| blocker.id.as_str()).collect();
        let mut note = format!("{verb} {}", ids.join(", "));
        if item.blockers.len() > BLOCKERS_SHOWN {
            note += &format!(" and {} more", item.blockers.len() - BLOCKERS_SHOWN);
        }
        notes.push(note);
    }
    if !item.superseded_by.is_empty() {
        notes.push(format!("superseded by {}", item.superseded_by.join(", ")));
    }
    notes
}

/// Each blocker with its status, and with its successors if it has been replaced.
pub(super) fn blockers(blockers: &[Blocker]) -> String {
    let describe = |blocker: &Blocker| {
        let mut state = match &blocker.status {
            Some(status) if blocker.state == BlockerState::Retired => paint(style::DIM, status),
            Some(status) => status.clone(),
            None => paint(style::ERROR, "missing"),
        };
        if !blocker.superseded_by.is_empty() {
            state += &format!("; replaced by {}", blocker.superseded_by.join(", "));
        }
        format!("{} ({state})", blocker.id)
    };
    blockers.iter().map(describe).collect::<Vec<_>>().join(", ")
}
