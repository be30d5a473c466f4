//! Operations by name: the core's table, and after it the few that need the disk.

use plan_core::internal::{Request, parse_input};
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
        match DISK_OPERATIONS.iter().find(|(signature, _)| signature.name() == operation) {
            Some((_, run)) => run(self, input),
            None => Ok(self.run_edit(&Request::parse(operation, input)?)?.output),
        }
    }
}
