//! Reading and changing who waits for whom, in the middle of a batch.

use std::collections::HashSet;

use crate::Result;
use crate::edit::Batch;
use crate::graph::{EdgeKind, NodeId, Target};
use crate::model::{Entity, Reference};
use crate::schema::Relation;
use crate::text::sorted_set;

/// The ways in which an entity of the batch's plan now writes its references to `id` that have this
/// relation.
pub(super) fn spellings(
    batch: &Batch,
    entity: &Entity,
    relation: Relation,
    id: &str,
) -> Result<Vec<String>> {
    // Only the graph knows what an alias stands for, and only the batch what is still written.
    let is_meant =
        |reference: &&Reference| reference.relation == relation && reference.target == id;
    let aliases: Vec<_> =
        entity.references.iter().filter(is_meant).map(Reference::as_written).collect();
    let mut found = Vec::new();
    for reference in batch.latest(entity)?.references.iter().filter(|r| r.relation == relation) {
        let written = reference.as_written();
        if aliases.contains(&written) || batch.plan().id_meant_at(entity.path(), written) == id {
            found.push(written.to_owned());
        }
    }
    Ok(sorted_set(found))
}

/// Makes `waiter` wait for `id`, and returns whether it did not already say so.
pub(super) fn block(batch: &mut Batch, waiter: &Entity, id: &str) -> Result<bool> {
    if !spellings(batch, waiter, Relation::BlockedBy, id)?.is_empty() {
        return Ok(false);
    }
    // A list knows its tasks only by the ids that its own source gives them.
    let graph = batch.plan().entity_graph();
    let written = match graph.lookup(id) {
        Target::Resolved(node) if waiter.is_part_of_file() => graph[node].own_id(),
        _ => id,
    };
    batch.edit(waiter, |editor| editor.add_blocker(written))?;
    Ok(true)
}

/// Removes the dependency from whichever of the two files declares it, and returns whether either did.
pub(super) fn unblock(batch: &mut Batch, waiter: NodeId, id: &str) -> Result<bool> {
    let graph = batch.plan().entity_graph();
    let mut found = false;
    let mut sides = vec![(&graph[waiter], Relation::BlockedBy, id)];
    if let Target::Resolved(blocker) = graph.lookup(id)
        && batch.latest(&graph[blocker]).is_ok()
    {
        sides.push((&graph[blocker], Relation::Blocks, &graph[waiter].id));
    }
    for (entity, relation, other) in sides {
        for written in spellings(batch, entity, relation, other)? {
            batch.edit(entity, |editor| editor.remove_dependency(relation, &written))?;
            found = true;
        }
    }
    Ok(found)
}

/// The ids that `owner` now names with this relation. A deleted entity names none.
fn named<'a>(batch: &'a Batch, owner: NodeId, relation: Relation) -> HashSet<&'a str> {
    let plan = batch.plan();
    let entity = &plan.entity_graph()[owner];
    let Ok(latest) = batch.latest(entity) else { return HashSet::new() };
    let mut written = HashSet::new();
    let mut ids = HashSet::new();
    for reference in latest.references.iter().filter(|r| r.relation == relation) {
        written.insert(reference.as_written());
        ids.insert(plan.id_meant_at(entity.path(), reference.as_written()));
    }
    for reference in entity.references.iter().filter(|r| r.relation == relation) {
        if written.contains(reference.as_written()) {
            ids.insert(&reference.target);
        }
    }
    ids
}

/// Those of `others` that `node` now names with `relation`, or that name it with the `reverse` one.
fn still_tied(
    batch: &Batch,
    node: NodeId,
    mut others: Vec<NodeId>,
    [relation, reverse]: [Relation; 2],
) -> Vec<NodeId> {
    let graph = batch.plan().entity_graph();
    if batch.is_deleted(&graph[node]) {
        return Vec::new();
    }
    let own = named(batch, node, relation);
    others.retain(|&other| {
        let is_tied = own.contains(graph[other].id.as_str())
            || named(batch, other, reverse).contains(graph[node].id.as_str());
        is_tied && !batch.is_deleted(&graph[other])
    });
    others
}

/// Whether either of the two now says that `waiter` waits for `blocker`, and neither is deleted.
pub(super) fn waits_for(batch: &Batch, waiter: NodeId, blocker: NodeId) -> bool {
    !still_tied(batch, waiter, vec![blocker], [Relation::BlockedBy, Relation::Blocks]).is_empty()
}

/// All that now waits for `node`, finished or not.
pub(super) fn waiters(batch: &Batch, node: NodeId) -> Vec<NodeId> {
    let possible = batch.possible_referrers(node, EdgeKind::BlockedBy);
    still_tied(batch, node, possible, [Relation::Blocks, Relation::BlockedBy])
}

/// All that `node` now waits for, finished or not.
pub(super) fn blockers(batch: &Batch, node: NodeId) -> Vec<NodeId> {
    let possible = batch.possible_targets(node, EdgeKind::BlockedBy);
    still_tied(batch, node, possible, [Relation::BlockedBy, Relation::Blocks])
}
