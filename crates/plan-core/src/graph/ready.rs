//! The one readiness rule: what can be started now, and in which order.

use schemars::JsonSchema;
use serde::Serialize;

use super::{EdgeKind, Graph, NodeId, Target};
use crate::graph::Workspace;
use crate::model::{ClaimState, Entity, Task};
use crate::schema::{Relation, Stage};

/// Something that an item still waits for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Blocker {
    /// The id waited for.
    pub id: String,
    /// Why it still blocks.
    pub state: BlockerState,
    /// Its status, unless it is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// What stands in its place now, if it has been replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
}

/// Why something still blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BlockerState {
    /// It is not finished yet.
    Open,
    /// It was cancelled, rejected or the like, so it never will be.
    Retired,
    /// No entity has that id.
    Missing,
    /// Several have, and not all of them are finished.
    Ambiguous,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Readiness {
    Ready,
    /// Its status says that it could start, but for these.
    Waiting(Vec<Blocker>),
    /// Nothing blocks it, but its format implies that this item goes first. It can still be claimed.
    Later(Blocker),
    /// Nothing blocks it, but it need not be done. It can still be claimed.
    Optional,
    NotOffered,
}

impl Graph {
    /// All that `node` waits for, from either direction, and that is not achieved.
    pub(crate) fn blockers(&self, node: NodeId) -> Vec<Blocker> {
        let mut blockers = Vec::new();
        for blocker in self.targets(node, EdgeKind::BlockedBy) {
            let other = &self[blocker];
            let state = match self.lookup(&other.id) {
                Target::Ambiguous(all) if self.contested.contains(&all[0]) => {
                    BlockerState::Ambiguous
                }
                _ if other.is_achieved() => continue,
                _ if other.is_retired() => BlockerState::Retired,
                _ => BlockerState::Open,
            };
            blockers.push(Blocker {
                id: other.id.clone(),
                state,
                status: Some(other.status().into()),
                superseded_by: self.replacement_ids(blocker),
            });
        }
        let missing = self[node].dependencies().filter(|reference| {
            reference.relation == Relation::BlockedBy && self.resolve(reference) == Target::Missing
        });
        blockers.extend(missing.map(|reference| Blocker {
            id: reference.target.clone(),
            state: BlockerState::Missing,
            status: None,
            superseded_by: Vec::new(),
        }));
        blockers
    }
}

impl Workspace {
    pub(crate) fn readiness(&self, node: NodeId) -> Readiness {
        let graph = self.entity_graph();
        let is_offered = |task: Task| match self.claim_state(&graph[node]) {
            // A tick says that work was done, and not that anyone is still at it.
            None if graph[node].schema.is_checklist => task.is_ready() || task.is_under_way(),
            None => task.is_ready(),
            Some(ClaimState::Held(_) | ClaimState::Finished(_)) => false,
            // Claiming set it in progress, and this copy of the file may not have been set back.
            Some(ClaimState::Released) => task.is_ready() || task.is_under_way(),
            // In a later status such as `qa`, the work is not lost because its claim ran out.
            Some(ClaimState::Expired(_)) => task.is_ready() || task.is_in_progress(),
        };
        // Most items of a grown plan are finished, which is quicker to tell.
        if !graph[node].is_open_task() || !graph[node].task().is_some_and(is_offered) {
            return Readiness::NotOffered;
        }
        let blockers = graph.blockers(node);
        if !blockers.is_empty() {
            return Readiness::Waiting(blockers);
        }
        if graph[node].is_optional {
            return Readiness::Optional;
        }
        match graph[node].comes_after.as_ref().map(|id| graph.lookup(id)) {
            Some(Target::Resolved(earlier)) => Readiness::Later(Blocker {
                id: graph[earlier].id.clone(),
                state: BlockerState::Open,
                status: Some(graph[earlier].status().into()),
                superseded_by: Vec::new(),
            }),
            _ => Readiness::Ready,
        }
    }

    /// Whether an item is marked as blocked, or would be ready but for its blockers.
    pub(crate) fn is_blocked(&self, node: NodeId) -> bool {
        let entity = &self.entity_graph()[node];
        entity.kind.is_task() && entity.stage() == Stage::Blocked
            || matches!(self.readiness(node), Readiness::Waiting(_))
    }

    /// What the host says about an item. It stops mattering once the item is finished here.
    pub(crate) fn claim_state(&self, entity: &Entity) -> Option<&ClaimState> {
        let state = self.env().claims.get(&entity.id)?;
        if self.env().unclaimed_twins.contains(entity.path()) {
            return None;
        }
        entity.task().filter(|task| !task.is_finished).map(|_| state)
    }

    /// Every item that is ready or waiting, in the order in which to take them.
    pub(crate) fn queue(&self) -> Vec<(NodeId, Readiness)> {
        let graph = self.entity_graph();
        let all = graph.entities().map(|(node, _)| (node, self.readiness(node)));
        let mut queue: Vec<_> = all.filter(|(_, state)| *state != Readiness::NotOffered).collect();
        queue.sort_by_cached_key(|&(node, _)| (graph[node].urgency(), node));
        queue
    }
}
