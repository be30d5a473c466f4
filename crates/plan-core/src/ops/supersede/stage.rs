//! Carries a succession out in a batch.

use super::SupersedeInput;
use crate::edit::Batch;
use crate::format::Retirement;
use crate::graph::{EdgeKind, Graph, NodeId};
use crate::model::Entity;
use crate::ops::FieldChange;
use crate::ops::consequences::{Ending, Staged};
use crate::ops::dependencies::spellings;
use crate::schema::{EntityType, Relation, value};
use crate::text::words::several;
use crate::{Error, Result, limits};

/// One entity giving way to others.
pub(super) struct Succession<'a, 'plan> {
    pub batch: &'a mut Batch<'plan>,
    /// The graph of the batch's plan, which lacks the batch's edits.
    pub graph: &'plan Graph,
    pub old: NodeId,
    pub successors: Vec<NodeId>,
    pub staged: Staged,
}

impl SupersedeInput {
    pub(in crate::ops) fn stage(&self, batch: &mut Batch) -> Result<Staged> {
        let plan = batch.plan();
        let graph = plan.entity_graph();
        let old = plan.find(&self.id)?;
        batch.check_revision(&graph[old], self.if_revision.as_deref())?;
        let mut given = Vec::new();
        for list in &self.by {
            given.extend(value::entries(list));
        }
        limits::check(given.len(), "successors", limits::REQUEST_NAMES)?;
        let mut successors = Vec::new();
        for id in given {
            let node = plan.find(id)?;
            if !successors.contains(&node) {
                successors.push(node);
            }
        }

        let by = successors.iter().map(|&node| graph[node].id.clone()).collect();
        let stage = batch.latest(&graph[old])?.stage();
        let mut staged = Staged::new(&graph[old]);
        staged.ending = Some(Ending::Superseded { by, stage });
        staged.warnings.extend(plan.claim_warning(old));
        let mut succession = Succession { batch, graph, old, successors, staged };
        succession.check()?;
        succession.warn_of_what_stays()?;
        succession.retire()?;
        succession.record()?;
        succession.move_waits()?;
        succession.pass_on_place()?;
        succession.move_children()?;
        Ok(succession.staged)
    }
}

impl Succession<'_, '_> {
    /// An entity with the batch's edits so far.
    pub(super) fn latest(&self, node: NodeId) -> Result<&Entity> {
        self.batch.latest(&self.graph[node])
    }

    /// Whether it is neither achieved, retired nor deleted.
    pub(super) fn is_open(&self, node: NodeId) -> bool {
        self.latest(node).is_ok_and(|entity| !entity.is_achieved() && !entity.is_retired())
    }

    /// Notes a change in another entity than the old one.
    pub(super) fn report(&mut self, node: NodeId, field: &str, old: &str, new: &str) {
        self.staged.changes.push(FieldChange::new(field, old, new).of(&self.graph[node].id));
    }

    /// The ids of those that are known to supersede `node`.
    fn successors_of(&self, node: NodeId) -> Vec<&str> {
        let nodes = self.batch.possible_referrers(node, EdgeKind::Supersedes);
        nodes.into_iter().map(|node| self.graph[node].id.as_str()).collect()
    }

    fn check(&self) -> Result<()> {
        let id = &self.graph[self.old].id;
        if self.successors.is_empty() {
            return Err(Error::invalid("`by` names no successor")
                .with_hint("to give it up with none, `update` its status, or `delete` it"));
        }
        if self.successors.contains(&self.old) {
            return Err(Error::invalid(format!("{id} cannot supersede itself")));
        }
        for &node in [self.old].iter().chain(&self.successors) {
            let entity = &self.graph[node];
            if matches!(entity.kind, EntityType::Milestone | EntityType::Research)
                || entity.owner().is_some()
            {
                let message = format!("{} has the type {}", entity.id, entity.schema.name);
                let hint = "only items, bugs, specs, decisions and plans supersede each other";
                return Err(Error::invalid(message).with_hint(hint));
            }
        }
        let old = self.latest(self.old)?;
        if old.kind.is_task() && old.is_achieved() {
            let message = format!("{id} is finished, so no work is left to hand over");
            return Err(Error::invalid(message).with_hint("reopen it first if it is to be redone"));
        }
        for &node in &self.successors {
            if self.latest(node)?.is_retired() {
                let hint = match &self.successors_of(node)[..] {
                    [] => "reopen it first, or name another".to_owned(),
                    later => format!("it has given way to {}", several(later)),
                };
                let message = format!("{} is retired, so it cannot take over", self.graph[node].id);
                return Err(Error::invalid(message).with_hint(hint));
            }
        }
        Ok(())
    }

    fn warn_of_what_stays(&mut self) -> Result<()> {
        let id = &self.graph[self.old].id;
        let old = self.latest(self.old)?;
        let mut warnings = Vec::new();
        let ticked = old.criteria.len() - old.open_criteria();
        if ticked > 0 && !old.is_achieved() && !old.is_retired() {
            warnings.push(format!(
                "{id} has {ticked} of {} criteria ticked; criteria and ticks stay with it",
                old.criteria.len()
            ));
        }
        let mut earlier = self.successors_of(self.old);
        earlier.retain(|id| self.successors.iter().all(|&node| self.graph[node].id != *id));
        if !earlier.is_empty() {
            warnings.push(format!("{id} is also superseded by {}", several(&earlier)));
        }
        self.staged.warnings.extend(warnings);
        Ok(())
    }

    fn retire(&mut self) -> Result<()> {
        let entity = &self.graph[self.old];
        let format = self.batch.plan().config().known_format(entity.path())?;
        let latest = self.latest(self.old)?;
        let old_status = latest.status().to_owned();
        let old_path = latest.path().to_owned();
        match format.retirement(latest)? {
            Retirement::Status(status) => {
                if latest.get("status").is_some_and(|old| old.eq_ignore_ascii_case(&status)) {
                    return Ok(());
                }
                let implied = self.batch.edit(entity, |editor| {
                    editor.set("status", Some(&status))?;
                    editor.set_implied_statuses()
                })?;
                let changes = &mut self.staged.changes;
                changes.push(FieldChange::new("status", old_status, status));
                for other in implied {
                    changes.push(FieldChange::new("status", "", other.new).of(&other.id));
                }
            }
            Retirement::Move(path) if path == old_path => {}
            Retirement::Move(path) => {
                self.batch.move_file(entity, &path)?;
                self.staged.changes.push(FieldChange::new("file", old_path, &path));
                self.staged.path = path;
            }
        }
        Ok(())
    }

    /// Writes on both sides what is not written yet.
    fn record(&mut self) -> Result<()> {
        let graph = self.graph;
        let old = &graph[self.old];
        let mut unnamed = Vec::new();
        for successor in self.successors.iter().map(|&node| &graph[node]) {
            if spellings(self.batch, old, Relation::SupersededBy, &successor.id)?.is_empty() {
                unnamed.push(successor);
            }
        }
        let relation = Relation::SupersededBy;
        if !unnamed.is_empty()
            && self.batch.edit(old, |editor| editor.record_succession(relation, &unnamed))?
        {
            let ids: Vec<_> = unnamed.iter().map(|successor| successor.id.as_str()).collect();
            self.staged.changes.push(FieldChange::new("superseded-by", "", ids.join(", ")));
        }

        let relation = Relation::Supersedes;
        for node in self.successors.clone() {
            let successor = &graph[node];
            // The old one's word is enough for a successor that takes no edit.
            if self.batch.check_editable(successor).is_ok()
                && spellings(self.batch, successor, relation, &old.id)?.is_empty()
                && self
                    .batch
                    .edit(successor, |editor| editor.record_succession(relation, &[old]))?
            {
                self.report(node, "supersedes", "", &old.id);
            }
        }
        Ok(())
    }
}
