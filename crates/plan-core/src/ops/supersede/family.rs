//! Gives the successors the old entity's milestone, parent, source, requirements and children.

use std::collections::HashSet;

use super::stage::Succession;
use crate::Result;
use crate::graph::{EdgeKind, NodeId, Target};
use crate::schema::{EntityType, Relation};

/// The fields that say where a piece of work belongs. Retired work counts in no progress, so without
/// them its milestone, its parent or its spec would seem further along than it is.
const PLACE: [&str; 5] = ["milestone", "no-milestone-ok", "parent", "source", "covers"];

impl Succession<'_, '_> {
    /// Fills in each of those fields that an open successor leaves empty.
    pub(super) fn pass_on_place(&mut self) -> Result<()> {
        let graph = self.graph;
        let is_work =
            |node: NodeId| graph[node].kind.is_task() || graph[node].kind == EntityType::Plan;
        if !is_work(self.old) {
            return Ok(());
        }
        for node in self.successors.clone() {
            if !self.is_open(node) || !self.can_name(node, self.old) || !is_work(node) {
                continue;
            }
            for name in PLACE {
                if let Some(value) = self.inheritance(node, name)? {
                    self.batch.edit(&graph[node], |editor| editor.set(name, Some(&value)))?;
                    self.report(node, name, "", &value);
                }
            }
        }
        Ok(())
    }

    /// The value of the old one's field, if `heir` has none and all that it names is sound.
    fn inheritance(&self, heir: NodeId, name: &str) -> Result<Option<String>> {
        let old = self.latest(self.old)?;
        let successor = self.latest(heir)?;
        let stored_name = successor.schema.stored_name(name);
        let is_settable = successor.schema.settable_fields().any(|other| other == stored_name);
        let is_empty = is_settable && successor.get(name).is_none();
        let Some(value) = old.get(name).filter(|_| is_empty) else { return Ok(None) };
        let Some(relation) = successor.schema.field(name).and_then(|field| field.relation()) else {
            return Ok(successor.lacks_milestone().then(|| value.to_owned()));
        };
        let is_sound = |id: &str| {
            self.resolve(self.old, id, relation).is_some_and(|node| {
                let is_live = self.latest(node).is_ok_and(|entity| !entity.is_retired());
                let is_under_heir =
                    relation == Relation::Parent && self.lineage(node).contains(&heir);
                is_live && node != heir && !is_under_heir
            })
        };
        Ok(old.targets(relation).all(is_sound).then(|| value.to_owned()))
    }

    /// Puts the open children under the successor. Which of several should have one cannot be told.
    pub(super) fn move_children(&mut self) -> Result<()> {
        let graph = self.graph;
        let [successor] = self.successors[..] else { return Ok(()) };
        let mut children = self.batch.possible_referrers(self.old, EdgeKind::Parent);
        children.retain(|&child| {
            self.is_open(child)
                && self.parent_of(child) == Some(self.old)
                && self.can_name(child, successor)
        });
        if children.is_empty() || graph[successor].kind.is_task() && !self.is_open(successor) {
            return Ok(());
        }
        let lineage = self.lineage(successor);
        let id = &graph[successor].id;
        for child in children.into_iter().filter(|child| !lineage.contains(child)) {
            self.batch.edit(&graph[child], |editor| editor.set("parent", Some(id)))?;
            self.report(child, "parent", &graph[self.old].id, id);
        }
        Ok(())
    }

    /// Whether an edit can put in a field of `node` the ids that `other` and its neighbours have.
    fn can_name(&self, node: NodeId, other: NodeId) -> bool {
        let config = self.batch.plan().config();
        let [entity, other] = [node, other].map(|node| &self.graph[node]);
        !entity.schema.has_only_marks
            && config.source_index(entity.path()) == config.source_index(other.path())
    }

    fn resolve(&self, owner: NodeId, written: &str, relation: Relation) -> Option<NodeId> {
        let source = self.batch.plan().config().source_index(self.graph[owner].path())?;
        match self.graph.lookup(self.graph.id_meant_in(source, written, Some(relation))) {
            Target::Resolved(node) => Some(node),
            _ => None,
        }
    }

    fn parent_of(&self, node: NodeId) -> Option<NodeId> {
        self.resolve(node, self.latest(node).ok()?.parent()?, Relation::Parent)
    }

    /// `node` and all that it is under.
    fn lineage(&self, node: NodeId) -> HashSet<NodeId> {
        let mut lineage = HashSet::new();
        let mut next = Some(node);
        while let Some(node) = next.filter(|&node| lineage.insert(node)) {
            next = self.parent_of(node);
        }
        lineage
    }
}
