//! Operations by name: the core's table, and after it the few that need the disk.

use plan_core::{Operation, Request, Result, Signature};

use crate::Project;

type Run = fn(&Project, &str) -> Result<String>;

const DISK_OPERATIONS: &[(Signature, Run)] = &[];

/// Every operation that [`Project::call`] knows.
pub fn signatures() -> impl Iterator<Item = &'static Signature> {
    let core = plan_core::operations().iter().map(Operation::signature);
    core.chain(DISK_OPERATIONS.iter().map(|(signature, _)| signature))
}

impl Project {
    /// Runs an operation by name, with JSON in and out.
    pub fn call(&self, operation: &str, input: &str) -> Result<String> {
        match DISK_OPERATIONS.iter().find(|(signature, _)| signature.name() == operation) {
            Some((_, run)) => run(self, input),
            None => Ok(self.edit(&Request::parse(operation, input)?)?.output),
        }
    }
}
