//! How an edit moves the claims on.

use std::collections::BTreeSet;

use plan_core::internal::Task;
use plan_core::{Change, Workspace};

use super::ledger::{Caller, Finished, Hold, Ledger};
use super::mark::{self, Item, Items};

/// How long the record of a finished item stays, for worktrees that are behind.
const MEMORY: i64 = 90 * 24 * 60 * 60 * 1000;

impl Ledger {
    /// Follows an ordinary edit of `plan`. `named` are the items that it was about, changed or not.
    pub(crate) fn follow(
        &mut self,
        caller: &Caller,
        plan: &Workspace,
        changes: &[Change],
        named: &[String],
    ) {
        let items = Items::of(plan);
        self.renew_all(caller);
        for item in named.iter().flat_map(|id| items.with_id(id)) {
            self.touch(caller, item.task);
        }
        for deleted in changes.iter().flat_map(Change::deleted) {
            self.end(&deleted.id);
        }
        for change in changes {
            let old_path = change.moved_from().unwrap_or(change.path());
            let Some(before) = plan.document(old_path).cloned() else { continue };
            let Some(after) = change.document(plan.config()) else { continue };
            let [before, after] = [before, after].map(|file| mark::alone(file, plan.config()));
            // An item that has moved to an archive can no longer be held.
            for task in after.tasks().filter(|task| task.is_archived && old_path != change.path()) {
                self.end(plan.id_meant_at(old_path, task.id));
            }
            for (mut before, mut after) in changed_items(&before, &after) {
                // A file alone does not show that another source has the same id.
                if before.task.id == after.task.id {
                    before.task.id = plan.id_meant_at(old_path, before.task.id);
                    after.task.id = before.task.id;
                }
                let has_twin = items.with_id(before.task.id).len() > 1;
                self.follow_item(caller, before, after, has_twin);
            }
        }
        self.prune(&items, caller.now);
    }

    /// Forgets an item that is gone from this worktree. Another clone that works on it still has it.
    fn end(&mut self, id: &str) {
        if !self.record(id).is_of_other_clone() {
            self.take(id);
        }
    }

    /// Records the finish of each item that the caller holds, and has finished by editing its file.
    /// Other worktrees see that for themselves, but other clones must be told.
    pub(crate) fn follow_finishes_by_hand(&mut self, caller: &Caller, plan: &Workspace) {
        let items = Items::of(plan);
        let held = self.holds.iter().filter(|(_, hold)| hold.is_from(caller));
        for id in held.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            if let [item] = items.with_id(&id)[..]
                && item.task.is_finished
                && !self.finished.contains_key(&id)
            {
                self.follow_status(caller, item.task, item.task, item.path);
            }
        }
    }

    fn follow_item(&mut self, caller: &Caller, before: Item, after: Item, has_twin: bool) {
        let id = after.task.id;
        let record_before = self.record(before.task.id);
        let is_marked = (self.marks.get(before.task.id))
            .is_some_and(|mark| mark.likeness(before.task.title, before.path) > 0);
        let is_renumbered = id != before.task.id;
        let is_namesake = has_twin
            || is_renumbered && record_before.is_of_other_clone() && record_before.mark.is_some();
        if is_namesake && !is_marked {
            return;
        }
        if is_renumbered {
            self.swap(before.task.id, id);
        }
        // A clone that still has the old id must know a later claim under the new one for the same item.
        if is_renumbered && self.follows.is_some() && !is_marked {
            let mut mark = after.mark(caller.now);
            mark.other_ids.insert(before.task.id.to_owned());
            self.set_mark(mark);
        }
        self.touch(caller, after.task);
        if after.task.status != before.task.status {
            self.follow_status(caller, before.task, after.task, after.path);
        }
        // An edit that leaves the record alone may be one of another item with the same id.
        if is_marked && is_renumbered || self.record(id) != record_before {
            self.set_mark(after.mark(caller.now));
        }
    }

    /// The claims of the caller's worktree that are neither expired nor finished.
    pub(crate) fn live_holds(&self, caller: &Caller) -> impl Iterator<Item = (&String, &Hold)> {
        self.holds.iter().filter(|(id, hold)| {
            hold.is_from(caller) && hold.is_live(caller.now) && !self.finished.contains_key(*id)
        })
    }

    /// An update carries no name. Where several names hold claims in one worktree, it cannot vouch
    /// for them all, or one live agent would keep a dead one's claim for ever.
    fn renew_all(&mut self, caller: &Caller) {
        let live = self.live_holds(caller);
        let (ids, names): (Vec<_>, BTreeSet<_>) =
            live.map(|(id, hold)| (id.clone(), &hold.holder)).unzip();
        if names.len() == 1 {
            ids.iter().for_each(|id| self.renew(caller, id));
        }
    }

    /// Once its holder has finished an item, only more work on it takes the claim up again.
    fn touch(&mut self, caller: &Caller, task: Task) {
        if task.is_in_progress() || !self.finished.contains_key(task.id) {
            self.renew(caller, task.id);
        }
    }

    /// An expired claim comes back too, since nobody has taken the item meanwhile.
    fn renew(&mut self, caller: &Caller, id: &str) {
        if let Some(hold) = self.holds.get_mut(id).filter(|hold| hold.is_from(caller)) {
            hold.renew(caller);
        }
    }

    fn follow_status(&mut self, caller: &Caller, before: Task, after: Task, path: &str) {
        let id = after.id;
        let hold = self.holds.get(id);
        let is_ours = hold.is_some_and(|hold| hold.is_from(caller));
        let is_live = hold.is_some_and(|hold| hold.is_live(caller.now));
        if after.is_finished {
            let Some(branch) = caller.branch.clone() else { return self.forget(id) };
            // The hold stays behind this record, for when a review sends the item back.
            let status = after.status.to_owned();
            let worktree = caller.worktree.clone();
            let finished =
                Finished { status, worktree, branch, path: path.to_owned(), at: caller.now };
            self.finished.insert(id.to_owned(), finished);
            return;
        }
        let reopened = self.finished.get(id).filter(|_| before.is_finished);
        let holder_had_finished =
            reopened.zip(hold).is_some_and(|(f, hold)| f.worktree.name == hold.worktree.name);
        if before.is_finished {
            self.finished.remove(id);
        }
        let is_over = if is_ours { after.is_ready() } else { holder_had_finished };
        if is_over {
            self.release(id, caller.now);
        }
        // Whoever starts an item without a claim does not want it offered as abandoned.
        if after.is_under_way() && (is_over || !is_live) {
            self.holds.remove(id);
            self.released.remove(id);
        }
    }

    fn prune(&mut self, items: &Items, now: i64) {
        let is_old = |time: i64| now.saturating_sub(time) > MEMORY;
        let is_over = |id: &&str| {
            self.last_change(id).is_some_and(is_old)
                && items.with_id(id).iter().any(|item| item.task.is_finished)
        };
        for id in
            self.marked_ids().into_iter().filter(is_over).map(str::to_owned).collect::<Vec<_>>()
        {
            self.take(&id);
        }
    }
}

/// The items that an edit of a file has changed, each as it was before and as it is after.
fn changed_items<'a>(before: &'a Workspace, after: &'a Workspace) -> Vec<(Item<'a>, Item<'a>)> {
    let mut unpaired: Vec<_> = Item::all_in(before).collect();
    let is_alone = unpaired.len() == 1;
    let mut pairs = Vec::new();
    let mut new = Vec::new();
    for item in Item::all_in(after) {
        match unpaired.iter().position(|old| old.task.id == item.task.id) {
            Some(index) => pairs.push((unpaired.remove(index), item)),
            None => new.push(item),
        }
    }
    // An edit renumbers one item at a time.
    if let ([old], [new]) = (&unpaired[..], &new[..]) {
        pairs.push((*old, *new));
    }
    // An edit of one item must not renew the claims on the others in its file.
    pairs.retain(|(old, new)| is_alone || old.task != new.task);
    pairs
}

#[cfg(test)]
mod tests {
    use plan_core::ops::UpdateInput;

    use super::*;
    use crate::shared::{Worktree, parse};

    fn caller(name: &str, now: i64) -> Caller {
        let worktree = Worktree { name: name.into(), root: format!("/{name}") };
        Caller { worktree, branch: Some(name.into()), now, token: String::new() }
    }

    /// Each holds one item, from WORK-1 on, in the worktree `a` from time 0 to 100.
    fn held_by(names: &[&str]) -> Ledger {
        let mut ledger = Ledger::default();
        for (name, number) in names.iter().zip(1..) {
            let Caller { worktree, branch, token, .. } = caller("a", 0);
            let hold = Hold {
                holder: name.to_string(),
                worktree,
                branch,
                since: 0,
                renewed: 0,
                ttl: 100,
                token,
            };
            ledger.grant(&format!("WORK-{number}"), hold);
        }
        ledger
    }

    fn update(ledger: &mut Ledger, caller: Caller, id: &str, [from, to]: [&str; 2]) {
        let text = format!("{{% work id=\"{id}\" status=\"{from}\" %}}\n{{% /work %}}");
        let plan = Workspace::from_files([("plan/a.md", text)]).unwrap();
        let mut input = UpdateInput::new(id);
        input.set.status = Some(to.into());
        let changes = plan.clone().update(&input).unwrap().changes;
        ledger.follow(&caller, &plan, &changes, &[id.to_owned()]);
    }

    fn renewed(ledger: &Ledger) -> Vec<i64> {
        ledger.holds.values().map(|hold| hold.renewed).collect()
    }

    const NO_CHANGE: [&str; 2] = ["in-progress"; 2];

    #[test]
    fn an_update_renews_what_its_worktree_can_vouch_for() {
        let after = |names: &[&str], caller, id| {
            let mut ledger = held_by(names);
            update(&mut ledger, caller, id, NO_CHANGE);
            renewed(&ledger)
        };
        assert_eq!(after(&["ada", "ada"], caller("a", 50), "WORK-9"), [50, 50]);
        assert_eq!(after(&["ada", "bo"], caller("a", 50), "WORK-2"), [0, 50]);
        assert_eq!(after(&["ada"], caller("b", 50), "WORK-1"), [0]);
        assert_eq!(after(&["ada", "ada"], caller("a", 500), "WORK-1"), [500, 0]);
    }

    #[test]
    fn a_review_can_send_an_item_back_to_its_holder() {
        let mut ledger = held_by(&["ada"]);
        update(&mut ledger, caller("a", 50), "WORK-1", ["in-progress", "review"]);
        assert_eq!(ledger.finished["WORK-1"].branch, "a");
        update(&mut ledger, caller("a", 900), "WORK-1", ["review", "in-progress"]);
        assert_eq!((ledger.finished.len(), renewed(&ledger)), (0, vec![900]));
    }

    #[test]
    fn setting_an_item_ready_releases_it_only_for_its_holder_or_once_it_was_finished() {
        let released = |steps: &[(&str, [&str; 2])]| {
            let mut ledger = held_by(&["ada"]);
            steps
                .iter()
                .for_each(|&(name, step)| update(&mut ledger, caller(name, 50), "WORK-1", step));
            ledger.holds.is_empty() && ledger.released.len() == 1
        };
        assert!(released(&[("a", ["in-progress", "ready"])]));
        assert!(!released(&[("b", ["in-progress", "ready"])]));
        assert!(released(&[("a", ["in-progress", "done"]), ("b", ["done", "ready"])]));
        assert!(!released(&[("b", ["ready", "done"]), ("b", ["done", "ready"])]));
    }

    #[test]
    fn starting_an_abandoned_item_by_hand_ends_its_record() {
        let mut ledger = held_by(&["ada"]);
        update(&mut ledger, caller("b", 50), "WORK-1", ["ready", "in-progress"]);
        assert_eq!(ledger.holds.len(), 1);
        update(&mut ledger, caller("b", 500), "WORK-1", ["ready", "in-progress"]);
        assert_eq!(ledger.ids().len(), 0);
    }

    #[test]
    fn old_records_of_finished_items_go() {
        let mut ledger = held_by(&["ada"]);
        update(&mut ledger, caller("a", 50), "WORK-1", ["in-progress", "done"]);
        update(&mut ledger, caller("b", MEMORY), "WORK-1", ["done"; 2]);
        assert_eq!(ledger.finished.len(), 1);
        update(&mut ledger, caller("b", MEMORY + 51), "WORK-1", ["done"; 2]);
        assert_eq!(ledger, Ledger::default());
    }

    #[test]
    fn version_1_opens() {
        let ledger: Ledger =
            parse(include_bytes!("../shared/claims-v1.json"), "a".as_ref()).unwrap();
        let claim = ledger.holds["WORK-001"].claim(&caller("b", 0));
        assert_eq!(claim.to_string(), "claimed by ada in /src/timer until 2026-03-02T11:10:00Z");
        assert_eq!((ledger.released.len(), &*ledger.finished["WORK-003"].branch), (1, "login"));
    }
}
