//! The stored claims, and how a write moves them on. Times are milliseconds since 1970.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use plan_core::internal::{ClaimState, Task};
use plan_core::ops::{Claim, Finish};
use plan_core::{Change, Result, Workspace};
use serde::{Deserialize, Serialize};

use super::mark::{self, Item, Items, Mark};
use crate::shared::{Shared, Stored, Worktree};

/// How long the record of a finished item stays, for worktrees that are behind.
const MEMORY: i64 = 90 * 24 * 60 * 60 * 1000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ledger {
    /// Expired ones stay, since they tell an abandoned `in-progress` from one set by hand.
    pub holds: BTreeMap<String, Hold>,
    /// When each was given back. They stay for the same reason.
    pub released: BTreeMap<String, i64>,
    pub finished: BTreeMap<String, Finished>,
    /// Which item each record is about. A mark outlasts its record, so that an older copy of the
    /// record in another home does not come back.
    #[serde(default)]
    pub marks: BTreeMap<String, Mark>,
}

impl Stored for Ledger {
    const NAME: &str = "claims.json";
    const VERSION: u32 = 1;
    const LOSS: &str = "all claims";

    /// For each item, the record that changed last is kept.
    fn absorb(&mut self, mut other: Self) {
        let ids = other.ids().into_iter().chain(other.marks.keys().map(String::as_str));
        let newer = ids.filter(|id| other.last_change(id) > self.last_change(id));
        for id in newer.map(str::to_owned).collect::<BTreeSet<_>>() {
            self.put(&id, other.take(&id));
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Hold {
    pub holder: String,
    pub worktree: Worktree,
    pub branch: Option<String>,
    pub since: i64,
    pub renewed: i64,
    pub ttl: i64,
}

/// Where to look for the finished item. Only the files there say whether it still is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Finished {
    pub status: String,
    pub worktree: Worktree,
    pub branch: String,
    pub path: String,
    pub at: i64,
}

/// All that a ledger has on one item.
#[derive(PartialEq)]
struct Record {
    hold: Option<Hold>,
    released: Option<i64>,
    finished: Option<Finished>,
    mark: Option<Mark>,
}

/// Where and when a call is made.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    pub worktree: Worktree,
    /// `None` without git.
    pub branch: Option<String>,
    pub now: i64,
}

impl Hold {
    pub(crate) fn is_live(&self, now: i64) -> bool {
        now < self.renewed.saturating_add(self.ttl)
    }

    pub(crate) fn is_from(&self, caller: &Caller) -> bool {
        self.worktree.name == caller.worktree.name
    }

    pub(crate) fn claim(&self, caller: &Caller) -> Claim {
        let show =
            |time| format!("{:.0}", Timestamp::from_millisecond(time).unwrap_or(Timestamp::MAX));
        let mut claim = Claim::default();
        claim.holder = self.holder.clone();
        claim.worktree = self.worktree.root.clone();
        claim.branch = self.branch.clone();
        claim.here = self.is_from(caller);
        claim.since = show(self.since);
        claim.expires = show(self.renewed.saturating_add(self.ttl));
        claim
    }

    pub(crate) fn state(&self, caller: &Caller) -> ClaimState {
        let state = if self.is_live(caller.now) { ClaimState::Held } else { ClaimState::Expired };
        state(self.claim(caller))
    }

    fn renew(&mut self, caller: &Caller) {
        self.renewed = caller.now;
        (self.worktree, self.branch) = (caller.worktree.clone(), caller.branch.clone());
    }
}

impl Finished {
    pub(crate) fn finish(&self, committed: bool) -> Finish {
        let mut finish = Finish::default();
        finish.status = self.status.clone();
        finish.branch = self.branch.clone();
        finish.worktree = self.worktree.root.clone();
        finish.committed = committed;
        finish
    }
}

impl Ledger {
    /// The stored ledger, with each record under the id that its item has in `plan`.
    pub(crate) fn read(shared: &Shared, plan: &Workspace) -> Result<Self> {
        let mut ledger: Self = shared.read()?;
        ledger.align(shared, plan);
        Ok(ledger)
    }

    /// The ids that have a record.
    pub(super) fn ids(&self) -> BTreeSet<&str> {
        let all = self.holds.keys().chain(self.released.keys()).chain(self.finished.keys());
        all.map(String::as_str).collect()
    }

    /// Notes which item of `plan` has this id now.
    pub(super) fn mark(&mut self, plan: &Workspace, id: &str, now: i64) {
        if let [item] = Items::of(plan).with_id(id)[..] {
            self.set_mark(item.mark(now));
        }
    }

    /// A new mark of the same item remembers the ids in the old one.
    fn set_mark(&mut self, mut mark: Mark) {
        if let Some(old) = self.marks.remove(&mark.id)
            && old.likeness(&mark.title, &mark.file) > 0
        {
            let ids = old.other_ids.into_iter().chain([old.id]);
            mark.other_ids.extend(ids.filter(|id| *id != mark.id));
        }
        self.marks.insert(mark.id.clone(), mark);
    }

    pub(crate) fn grant(&mut self, id: &str, hold: Hold) {
        self.forget(id);
        self.holds.insert(id.to_owned(), hold);
    }

    pub(crate) fn release(&mut self, id: &str, now: i64) {
        self.forget(id);
        self.released.insert(id.to_owned(), now);
    }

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
            self.take(&deleted.id);
        }
        for change in changes {
            let old_path = change.moved_from().unwrap_or(change.path());
            let Some(before) = plan.document(old_path).cloned() else { continue };
            let Some(after) = change.document(plan.config()) else { continue };
            let [before, after] = [before, after].map(|file| mark::alone(file, plan.config()));
            // An item that has moved to an archive can no longer be held.
            for task in after.tasks().filter(|task| task.is_archived && old_path != change.path()) {
                self.take(plan.id_meant_at(old_path, task.id));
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

    fn follow_item(&mut self, caller: &Caller, before: Item, after: Item, has_twin: bool) {
        let id = after.task.id;
        let record_before = self.record(before.task.id);
        let is_marked = (self.marks.get(before.task.id))
            .is_some_and(|mark| mark.likeness(before.task.title, before.path) > 0);
        if has_twin && !is_marked {
            return;
        }
        if id != before.task.id {
            self.swap(before.task.id, id);
        }
        self.touch(caller, after.task);
        if after.task.status != before.task.status {
            self.follow_status(caller, before.task, after.task, after.path);
        }
        // An edit that leaves the record alone may be one of another item with the same id.
        if is_marked && id != before.task.id || self.record(id) != record_before {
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
        let ids = self.ids().into_iter().chain(self.marks.keys().map(String::as_str));
        for id in ids.filter(is_over).map(str::to_owned).collect::<Vec<_>>() {
            self.take(&id);
        }
    }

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
        let moved = |(id, mark): (&String, &Mark)| {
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

    fn last_change(&self, id: &str) -> Option<i64> {
        let times = [
            self.holds.get(id).map(|hold| hold.renewed),
            self.released.get(id).copied(),
            self.finished.get(id).map(|finished| finished.at),
            self.marks.get(id).map(|mark| mark.at),
        ];
        times.into_iter().flatten().max()
    }

    fn forget(&mut self, id: &str) {
        self.holds.remove(id);
        self.released.remove(id);
        self.finished.remove(id);
    }

    fn record(&self, id: &str) -> Record {
        Record {
            hold: self.holds.get(id).cloned(),
            released: self.released.get(id).copied(),
            finished: self.finished.get(id).cloned(),
            mark: self.marks.get(id).cloned(),
        }
    }

    fn take(&mut self, id: &str) -> Record {
        let record = self.record(id);
        self.forget(id);
        self.marks.remove(id);
        record
    }

    fn put(&mut self, id: &str, record: Record) {
        self.take(id);
        self.holds.extend(record.hold.map(|hold| (id.to_owned(), hold)));
        self.released.extend(record.released.map(|time| (id.to_owned(), time)));
        self.finished.extend(record.finished.map(|finished| (id.to_owned(), finished)));
        self.marks.extend(record.mark.map(|mark| (id.to_owned(), mark)));
    }

    fn swap(&mut self, first: &str, second: &str) {
        let was_first = self.take(first);
        let was_second = self.take(second);
        self.put(second, was_first);
        self.put(first, was_second);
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
    use crate::shared::parse;

    fn caller(name: &str, now: i64) -> Caller {
        let worktree = Worktree { name: name.into(), root: format!("/{name}") };
        Caller { worktree, branch: Some(name.into()), now }
    }

    /// Each holds one item, from WORK-1 on, in the worktree `a` from time 0 to 100.
    fn held_by(names: &[&str]) -> Ledger {
        let mut ledger = Ledger::default();
        for (name, number) in names.iter().zip(1..) {
            let Caller { worktree, branch, .. } = caller("a", 0);
            let hold =
                Hold { holder: name.to_string(), worktree, branch, since: 0, renewed: 0, ttl: 100 };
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
