//! Operations by name: the core's table, and after it the few that need the disk.

use std::sync::{Arc, Mutex, PoisonError};

use plan_core::internal::{Need, Request, parse_input};
use plan_core::{Error, ErrorCode, Result, Signature};
use serde::Serialize;

use crate::Project;
use crate::ops::*;

type Run = fn(&Project, &str) -> Result<String>;

const DISK_OPERATIONS: &[(Signature, Run)] = &[
    (
        Signature::new::<ClaimInput, ClaimOutput>(
            "claim",
            "Takes the next ready item, or a named one, and gives its context.",
            true,
        ),
        |project, input| json(project.claim(&parse_input(input)?)),
    ),
    (
        Signature::new::<ReleaseInput, ReleaseOutput>(
            "release",
            "Gives a claimed item back.",
            true,
        ),
        |project, input| json(project.release(&parse_input(input)?)),
    ),
    (
        Signature::new::<SyncInput, SyncOutput>(
            "sync",
            "Fetches the claims and ids of other clones, and tells them what they do not know yet.",
            true,
        ),
        |project, input| json(project.sync(&parse_input(input)?)),
    ),
    (
        Signature::new::<HistoryInput, HistoryOutput>(
            "history",
            "Says what each commit did, to one entity or to all.",
            false,
        ),
        |project, input| json(project.history(&parse_input(input)?)),
    ),
    (
        Signature::new::<DriftInput, DriftOutput>(
            "drift",
            "Finds where the plan and the repository have parted, and follows files that have moved.",
            true,
        ),
        |project, input| json(project.drift(&parse_input(input)?)),
    ),
    (
        Signature::new::<ReportInput, ReportOutput>(
            "report",
            "Says what a period or a milestone has finished, begun, added and dropped, and what is blocked.",
            false,
        ),
        |project, input| json(project.report(&parse_input(input)?)),
    ),
    (
        Signature::new::<InitInput, InitOutput>(
            "init",
            "Sets up the folders, agent instructions, the MCP entry and the merge driver.",
            true,
        ),
        |project, input| json(project.init(&parse_input(input)?)),
    ),
];

fn disk_operation(name: &str) -> Option<&'static (Signature, Run)> {
    DISK_OPERATIONS.iter().find(|(signature, _)| signature.name() == name)
}

fn json(output: Result<impl Serialize>) -> Result<String> {
    serde_json::to_string(&output?)
        .map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))
}

/// Every operation that [`Project::call`] knows.
pub fn signatures() -> impl Iterator<Item = &'static Signature> {
    plan_core::signatures().chain(DISK_OPERATIONS.iter().map(|(signature, _)| signature))
}

impl Project {
    /// Runs an operation by name, with JSON in and out.
    pub fn call(&self, operation: &str, input: &str) -> Result<String> {
        match disk_operation(operation) {
            Some((_, run)) => run(self, input),
            None if operation == "text_edits" => json(self.text_edits(&parse_input(input)?)),
            None => Ok(self.run_edit(&Request::parse(operation, input)?)?.output),
        }
    }

    /// What an operation would change, as text edits to the files with their overlays. Nothing is written.
    pub fn text_edits(&self, input: &TextEditsInput) -> Result<TextEditsOutput> {
        let Some((signature, run)) = disk_operation(&input.op) else { return self.query(input) };
        if !signature.writes() {
            return Err(input.has_no_edits());
        }
        let left = Arc::new(Mutex::default());
        let mut project = self.shared();
        project.dry_changes = Some(left.clone());
        let output = run(&project, &input.dry_run_input()?)?;
        let changes = left.lock().unwrap_or_else(PoisonError::into_inner);
        let needs = changes.iter().map(|change| Need::Content(change.path().to_owned())).collect();
        input.answer(&self.load_for(&self.layout()?, |_| needs)?, &output, &changes)
    }
}
