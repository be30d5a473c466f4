//! The operations on research. Unlike all others, they are about one format: briefs and their manifest.

pub(crate) mod decide;
pub(super) mod list;
pub(super) mod record;
pub(super) mod validate;

use crate::graph::{NodeId, Target, Workspace};
use crate::{Error, Result};

/// The task that research serves, unless its id is one of another tracker.
fn own_task(plan: &Workspace, task: &str) -> Result<Option<NodeId>> {
    let graph = plan.entity_graph();
    if graph.lookup(task) != Target::Missing || graph.has_prefix_of(task) {
        return plan.find(task).map(Some);
    }
    if task.is_empty() || task.contains(|c: char| c.is_whitespace() || c.is_control() || c == ',') {
        return Err(Error::invalid(format!("`{task}` is not the id of one task")));
    }
    Ok(None)
}
