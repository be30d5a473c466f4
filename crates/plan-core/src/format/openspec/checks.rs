//! The checks that only OpenSpec needs.
//!
//! Reading and linking come across each fault anyway, so they keep it with its entity. A check then
//! only picks out the faults of its kind.

use std::sync::Arc;

use crate::format::{Check, Checked};
use crate::model::{Entity, Finding, Severity};
use crate::text::words::count;
use crate::text::{Source, Span};

pub(super) const ALL: &[Check] = &[
    Check::new(
        "openspec-incomplete",
        Severity::Error,
        "A spec lacks its Purpose or its Requirements, or a requirement its text or a scenario.",
        |checked| findings(checked, Kind::Incomplete),
    ),
    Check::new(
        "openspec-no-delta",
        Severity::Error,
        "A change has no delta and does not set `skip_specs`, or a delta changes nothing.",
        |checked| findings(checked, Kind::NoDelta),
    ),
    Check::new(
        "openspec-misplaced",
        Severity::Error,
        "A change, a delta or a spec's requirement is not where OpenSpec looks for it.",
        |checked| findings(checked, Kind::Misplaced),
    ),
    Check::new(
        "openspec-conflict",
        Severity::Error,
        "A requirement is stated twice, operations on it contradict each other, or a rename lacks a half.",
        |checked| findings(checked, Kind::Conflict),
    ),
    Check::new(
        "openspec-dropped-scenario",
        Severity::Error,
        "A modified requirement leaves out a scenario that its spec has.",
        |checked| findings(checked, Kind::DroppedScenario),
    ),
    Check {
        code: Some("BROKEN_REFERENCE"),
        ..Check::new(
            "openspec-nothing-to-remove",
            Severity::Warning,
            "A delta removes a requirement that its spec does not have, or no longer has.",
            |checked| findings(checked, Kind::NothingToRemove),
        )
    },
    Check::new(
        "openspec-unseen",
        Severity::Warning,
        "What looks like a requirement or a list of tasks is written so that it is not read as one.",
        |checked| findings(checked, Kind::Unseen),
    ),
    Check::new(
        "openspec-task",
        Severity::Warning,
        "A task repeats a number, is in the wrong group, or counts although it is in code or a comment.",
        |checked| findings(checked, Kind::Task),
    ),
    Check::new(
        "openspec-wording",
        Severity::Warning,
        "A requirement has no SHALL or MUST, or a Purpose is a placeholder or very short.",
        |checked| {
            let kinds = [Kind::NotBinding, Kind::ThinPurpose];
            kinds.into_iter().filter_map(|kind| one_for_all(findings(checked, kind))).collect()
        },
    ),
    Check::new(
        "openspec-archive-order",
        Severity::Info,
        "A delta changes a requirement that only another open change brings.",
        |checked| findings(checked, Kind::ArchiveOrder),
    ),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Incomplete,
    NoDelta,
    Misplaced,
    Conflict,
    DroppedScenario,
    NothingToRemove,
    Unseen,
    Task,
    NotBinding,
    ThinPurpose,
    ArchiveOrder,
}

#[derive(Debug, Clone)]
struct Fault {
    kind: Kind,
    source: Arc<Source>,
    span: Span,
    /// It continues a sentence that starts with the entity's id.
    says: String,
    hint: String,
}

/// What is wrong with a spec or a change, in any of its files.
#[derive(Debug, Clone, Default)]
pub(super) struct Faults(Vec<Fault>);

impl Faults {
    pub(super) fn of(entity: &Entity) -> Option<&Self> {
        entity.format_data.as_ref()?.get()
    }

    pub(super) fn add(
        &mut self,
        kind: Kind,
        source: &Arc<Source>,
        span: &Span,
        says: &str,
        hint: &str,
    ) {
        let source = source.clone();
        self.0.push(Fault {
            kind,
            source,
            span: span.clone(),
            says: says.into(),
            hint: hint.into(),
        });
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }
}

fn findings(checked: &Checked, kind: Kind) -> Vec<Finding> {
    let mut findings = Vec::new();
    for entity in &checked.entities {
        let Some(Faults(faults)) = Faults::of(entity) else { continue };
        for fault in faults.iter().filter(|fault| fault.kind == kind) {
            let finding = Finding::new(entity, fault.span.clone(), &fault.says, &fault.hint);
            findings.push(Finding { source: fault.source.clone(), ..finding });
        }
    }
    findings
}

/// A project in another language, or one that never fills in a Purpose, would have hundreds.
fn one_for_all(findings: Vec<Finding>) -> Option<Finding> {
    let more = findings.len().checked_sub(1)?;
    let mut first = findings.into_iter().next()?;
    first.message += &and_more(more);
    Some(first)
}

/// The end of a message that stands for further faults of its kind too.
pub(super) fn and_more(more: usize) -> String {
    if more == 0 {
        return String::new();
    }
    format!("; the same goes for {}", count(more, "other", "others"))
}
