//! Keeps each record with its item when ids change.

use std::collections::{BTreeMap, BTreeSet};

use plan_core::Workspace;

use super::ledger::Ledger;
use super::mark::{Items, Mark};
use crate::shared::Shared;

impl Ledger {
    /// Moves the record of each item that was renumbered, here or in another clone, to its id here.
    ///
    /// Another worktree may still have the old ids. The marks lead the records back there.
    pub(crate) fn align(&mut self, shared: &Shared, plan: &Workspace) {
        if self.marks.is_empty() {
            return;
        }
        let items = Items::of(plan);
        self.follow_lists(&items);
        let git = shared.repository.as_ref().map(|repository| &repository.git);
        let with_record = self.ids();
        let moved = |(id, mark): (&String, &Mark)| {
            // A search of the history on every read is too much for a mark that is left without a record.
            let git = git.filter(|_| with_record.contains(id.as_str()));
            let new = items.renumbered(id, mark, git)?;
            let is_taken = match self.marks.get(new) {
                Some(other) => items.has(new, other),
                None => self.last_change(new).is_some(),
            };
            (!is_taken).then(|| (id.clone(), new.to_owned()))
        };
        let moves: Vec<_> = self.marks.iter().filter_map(moved).collect();
        let mut settled = BTreeSet::new();
        for (old, new) in &moves {
            if !settled.contains(old) && settled.insert(new) {
                self.swap(old, new);
            }
        }
    }

    /// Moves the records of the tasks in a list that was numbered afresh. Many may shift at once.
    fn follow_lists(&mut self, items: &Items) {
        let mut moves = BTreeMap::new();
        for (id, mark) in &self.marks {
            moves.extend(items.moved_in_list(id, mark).map(|new| (id.clone(), new)));
        }
        // A record of a task that only another version of the list has makes way, under an id of no item.
        let mut strangers = Vec::new();
        for new in moves.values().filter(|new| !moves.contains_key(**new)) {
            let Some(mark) = self.marks.get(*new) else { continue };
            if items.with_id(new).iter().all(|item| item.task.title != mark.title) {
                strangers.push((*new, format!("{new} {}", mark.title)));
            }
        }
        for (id, aside) in strangers {
            self.swap(id, &aside);
        }
        // No record may take the place of one that stays.
        while let Some(blocked) = moves.keys().find(|old| {
            let new = moves[*old];
            self.last_change(new).is_some() && !moves.contains_key(new)
        }) {
            moves.remove(&blocked.clone());
        }
        let records: Vec<_> = moves.iter().map(|(old, new)| (*new, self.take(old))).collect();
        for (new, record) in records {
            self.put(new, record);
        }
    }
}
