//! Whose turn it is. That ranks `next`, and is no dependency.

use super::{Item, TaskList};
use crate::schema::Relation;

impl Item {
    /// Whether it is work that has to be done: open, required, and not made of subtasks.
    pub(in crate::format) fn is_due(&self) -> bool {
        !self.is_done && !self.is_optional && self.are_subtasks_done.is_none()
    }
}

impl TaskList<'_> {
    /// Gives the turn to the first task that is due, or to its run of parallel tasks.
    pub(in crate::format) fn take_in_file_order(&mut self) {
        let Some(first) = self.items.iter().position(Item::is_due) else { return };
        let phase = self.items[first].phase.start;
        let parent = self.items[first].parent;
        let mut is_in_run = self.items[first].label.is_parallel;
        for item in self.items[first + 1..].iter_mut().filter(|item| !item.is_optional) {
            is_in_run &= item.label.is_parallel && item.phase.start == phase;
            if item.is_due() && !(is_in_run && item.parent == parent) {
                item.comes_after = Some(first);
            }
        }
    }

    /// Settles what follows from the turns of the tasks that are due.
    pub(in crate::format) fn finish_order(&mut self) {
        // A parent comes after its first open subtask.
        for index in (0..self.items.len()).rev() {
            let item = &self.items[index];
            if let Some(parent) = item.parent.filter(|_| !item.is_done && !item.has_star) {
                self.items[parent].comes_after = Some(index);
            }
        }

        // A task may name a later one that it waits for. That has the turn too, or nothing would.
        let has_turn = |item: &Item| item.is_due() && item.comes_after.is_none();
        let mut pending: Vec<_> =
            (0..self.items.len()).filter(|&index| has_turn(&self.items[index])).collect();
        let mut is_seen = vec![false; self.items.len()];
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut is_seen[index], true) || self.items[index].is_done {
                continue;
            }
            let item = &self.items[index];
            let blockers = item.mentions.iter().filter(|m| m.relation == Relation::BlockedBy);
            pending.extend(blockers.filter_map(|blocker| self.index_of(&blocker.name)));
            if item.is_due() {
                self.items[index].comes_after = None;
            } else {
                pending.extend(item.comes_after);
            }
        }
    }
}
