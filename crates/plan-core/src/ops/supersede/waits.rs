//! Gives the successors the old entity's place among the dependencies, so that nothing starts earlier.

use std::collections::HashSet;

use super::stage::Succession;
use crate::edit::Batch;
use crate::format::Intent;
use crate::graph::{NodeId, Target};
use crate::ops::FieldChange;
use crate::ops::dependencies::{block, blockers, spellings, unblock, waiters, waits_for};
use crate::schema::{Relation, SectionRole};
use crate::{Result, limits};

/// How many entities around a successor are looked at to keep clear of a cycle. A step must not cost
/// as much as the whole graph. A longer cycle is refused when the batch is checked.
const SEARCHED: usize = 200;

impl Succession<'_, '_> {
    pub(super) fn move_waits(&mut self) -> Result<()> {
        let graph = self.graph;
        let old = &graph[self.old].id;
        let mut dependants = waiters(self.batch, self.old);
        // What is finished has waited for the old one, and that stays true.
        dependants.retain(|&node| self.is_open(node) && graph[node].kind.is_task());
        let listed = self.latest(self.old)?.targets(Relation::Blocks).count();
        limits::check(listed, "entries under Blocks", limits::MOVED_DEPENDENCIES)?;
        for node in dependants.clone() {
            // A successor does that work now, so it waits for nothing in its place.
            if self.successors.contains(&node) {
                self.stop_waiting(node)?;
                self.report(node, "blocked-by", old, FieldChange::REMOVED);
            }
        }
        dependants.retain(|node| !self.successors.contains(node));

        // This is asked before the successors gain the old one's blockers, which would only lengthen it.
        let earlier: Vec<_> =
            self.successors.iter().map(|&node| reach(self.batch, node, blockers)).collect();
        let open_blockers = self.pass_on_blockers()?;
        for node in dependants {
            let mut targets = Vec::new();
            for (&successor, earlier) in self.successors.iter().zip(&earlier) {
                if earlier.contains(&node) {
                    let [waiter, successor] = [node, successor].map(|node| &graph[node].id);
                    let warning =
                        format!("{waiter} does not wait for {successor}, which waits for it");
                    self.staged.warnings.push(warning);
                } else {
                    targets.push(successor);
                }
            }
            // It must wait for some successor. If that closes a cycle, the call is refused.
            if targets.is_empty() {
                targets.clone_from(&self.successors);
            }
            // It keeps waiting for a blocker of the old one, if need be directly.
            let mut direct = open_blockers.clone();
            direct.retain(|&blocker| {
                let leads_there = |&target: &NodeId| {
                    target == blocker
                        || self.is_open(target) && waits_for(self.batch, target, blocker)
                };
                !targets.iter().any(leads_there)
            });
            targets.extend(direct);
            if let Some(&first) = targets.first() {
                self.hand_over_reason(node, first)?;
            }
            // Adding comes first, so that a section or a clause is never empty in between.
            for &target in &targets {
                self.wait(node, target)?;
            }
            self.stop_waiting(node)?;
            let ids: Vec<_> = targets.iter().map(|&target| graph[target].id.as_str()).collect();
            self.report(node, "blocked-by", old, &ids.join(", "));
        }
        Ok(())
    }

    /// Makes each open successor wait for what the old one still waited for. Gives back those blockers,
    /// unless all its work is done already.
    fn pass_on_blockers(&mut self) -> Result<Vec<NodeId>> {
        let graph = self.graph;
        let mut heirs = self.successors.clone();
        heirs.retain(|&node| self.is_open(node));
        if heirs.is_empty() {
            return Ok(Vec::new());
        }
        let mut open = blockers(self.batch, self.old);
        self.warn_of_dead_blockers(&open)?;
        open.retain(|&node| self.is_open(node));
        limits::check(open.len(), "open blockers", limits::MOVED_DEPENDENCIES)?;
        if open.is_empty() {
            return Ok(open);
        }

        heirs.retain(|&node| graph[node].kind.is_task());
        for heir in heirs {
            // This is asked anew for each, since an earlier heir may have come to wait for it.
            let later = reach(self.batch, heir, waiters);
            for &blocker in &open {
                // Successors that the old one waited for are not made to wait for each other.
                if self.successors.contains(&blocker) && open.contains(&heir) {
                    continue;
                }
                let [heir_id, blocker_id] = [heir, blocker].map(|node| &graph[node].id);
                if later.contains(&blocker) {
                    let warning =
                        format!("{heir_id} does not wait for {blocker_id}, which waits for it");
                    self.staged.warnings.push(warning);
                    continue;
                }
                if self.wait(heir, blocker)? {
                    self.report(heir, "blocked-by", "", blocker_id);
                }
            }
        }
        Ok(open)
    }

    /// A successor that waited for something retired or missing could never start.
    fn warn_of_dead_blockers(&mut self, blockers: &[NodeId]) -> Result<()> {
        let plan = self.batch.plan();
        let old = self.latest(self.old)?;
        let mut dead = Vec::new();
        for &node in blockers {
            if self.latest(node)?.is_retired() {
                dead.push((self.graph[node].id.clone(), "retired"));
            }
        }
        for id in old.targets(Relation::BlockedBy) {
            if self.graph.lookup(plan.id_meant_at(old.path(), id)) == Target::Missing {
                dead.push((id.to_owned(), "missing"));
            }
        }
        for (blocker, state) in dead {
            let old = &self.graph[self.old].id;
            let warning =
                format!("{old} waited for {blocker}, which is {state}; no successor does");
            self.staged.warnings.push(warning);
        }
        Ok(())
    }

    /// Returns whether `waiter` did not already wait for `blocker`.
    fn wait(&mut self, waiter: NodeId, blocker: NodeId) -> Result<bool> {
        if waits_for(self.batch, waiter, blocker) {
            return Ok(false);
        }
        let waiter = &self.graph[waiter];
        let id = &self.graph[blocker].id;
        let context = || format!("{} would have to wait for {id}", waiter.id);
        block(self.batch, waiter, id).map_err(|error| error.within(&context()))
    }

    /// A dependency in prose may say why. Putting the successor in the old one's place keeps that.
    fn hand_over_reason(&mut self, waiter: NodeId, successor: NodeId) -> Result<()> {
        let entity = &self.graph[waiter];
        let has_section = entity.schema.sections.contains(&SectionRole::BlockedBy);
        if !has_section || waits_for(self.batch, waiter, successor) {
            return Ok(());
        }
        let new = &self.graph[successor].id;
        for old in &spellings(self.batch, entity, Relation::BlockedBy, &self.graph[self.old].id)? {
            self.batch.edit(entity, |editor| editor.apply(&Intent::ReplaceBlocker { old, new }))?;
        }
        Ok(())
    }

    fn stop_waiting(&mut self, waiter: NodeId) -> Result<()> {
        unblock(self.batch, waiter, &self.graph[self.old].id).map(drop)
    }
}

/// The nearest entities that `next` leads to from `start`, however indirectly.
fn reach(batch: &Batch, start: NodeId, next: fn(&Batch, NodeId) -> Vec<NodeId>) -> HashSet<NodeId> {
    let mut found = HashSet::new();
    let mut queue = vec![start];
    let mut done = 0;
    while done < queue.len().min(SEARCHED) {
        for node in next(batch, queue[done]) {
            if found.insert(node) {
                queue.push(node);
            }
        }
        done += 1;
    }
    found
}
