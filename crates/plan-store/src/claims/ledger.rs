//! The stored claims. Times are milliseconds since 1970.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use plan_core::internal::ClaimState;
use plan_core::ops::{Claim, Finish};
use plan_core::{Result, Workspace};
use serde::{Deserialize, Serialize};

use super::mark::{Items, Mark};
use crate::shared::{Shared, Stored, Worktree};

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
    /// The shared ref whose records it has taken in. Without that, a record that it lacks was never
    /// here, and is not one that this clone has ended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<Followed>,
}

/// A ref that clones share.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Followed {
    /// A hash of its name and that of its remote.
    pub key: String,
    /// The start of the last day on which it was fetched.
    pub day: i64,
}

impl Stored for Ledger {
    const NAME: &str = "claims.json";
    const VERSION: u32 = 1;
    const LOSS: &str = "all claims";

    /// For each item, the record that changed last is kept.
    fn absorb(&mut self, mut other: Self) {
        self.follows = self.follows.take().or(other.follows.take());
        let newer = other
            .marked_ids()
            .into_iter()
            .filter(|id| other.last_change(id) > self.last_change(id));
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
    /// Tells it from a claim that another clone has made under the same name at the same time.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub token: String,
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
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub hold: Option<Hold>,
    pub released: Option<i64>,
    pub finished: Option<Finished>,
    pub mark: Option<Mark>,
}

/// Where and when a call is made.
#[derive(Debug, Clone)]
pub(crate) struct Caller {
    pub worktree: Worktree,
    /// `None` without git.
    pub branch: Option<String>,
    pub now: i64,
    /// The token of a claim that it makes. It is empty unless clones share their claims.
    pub token: String,
}

/// A time in RFC 3339, to the second.
pub(crate) fn show_time(time: i64) -> String {
    format!("{:.0}", Timestamp::from_millisecond(time).unwrap_or(Timestamp::MAX))
}

impl Hold {
    pub(crate) fn is_live(&self, now: i64) -> bool {
        now < self.renewed.saturating_add(self.ttl)
    }

    pub(crate) fn is_same_claim(&self, other: &Self) -> bool {
        (&self.token, &self.holder, self.since) == (&other.token, &other.holder, other.since)
    }

    pub(crate) fn is_from(&self, caller: &Caller) -> bool {
        self.worktree.name == caller.worktree.name
    }

    pub(crate) fn claim(&self, caller: &Caller) -> Claim {
        let mut claim = Claim::default();
        claim.holder = self.holder.clone();
        claim.worktree = self.worktree.root.clone();
        claim.branch = self.branch.clone();
        claim.here = self.is_from(caller);
        claim.other_clone = self.worktree.is_other_clone();
        claim.since = show_time(self.since);
        claim.expires = show_time(self.renewed.saturating_add(self.ttl));
        claim
    }

    pub(crate) fn state(&self, caller: &Caller) -> ClaimState {
        let state = if self.is_live(caller.now) { ClaimState::Held } else { ClaimState::Expired };
        state(self.claim(caller))
    }

    pub(super) fn renew(&mut self, caller: &Caller) {
        self.renewed = caller.now;
        (self.worktree, self.branch) = (caller.worktree.clone(), caller.branch.clone());
    }
}

impl Record {
    /// Whether another clone holds the item or has finished it.
    pub(crate) fn is_of_other_clone(&self) -> bool {
        self.hold.as_ref().is_some_and(|hold| hold.worktree.is_other_clone())
            || self.finished.as_ref().is_some_and(|finished| finished.worktree.is_other_clone())
    }
}

impl Finished {
    pub(crate) fn finish(&self, committed: bool) -> Finish {
        let mut finish = Finish::default();
        finish.status = self.status.clone();
        finish.branch = self.branch.clone();
        finish.worktree = self.worktree.root.clone();
        finish.committed = committed;
        finish.other_clone = self.worktree.is_other_clone();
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
    pub(crate) fn ids(&self) -> BTreeSet<&str> {
        let all = self.holds.keys().chain(self.released.keys()).chain(self.finished.keys());
        all.map(String::as_str).collect()
    }

    /// The ids that have a record, or only the mark that is left of one.
    pub(crate) fn marked_ids(&self) -> BTreeSet<&str> {
        let mut ids = self.ids();
        ids.extend(self.marks.keys().map(String::as_str));
        ids
    }

    /// Notes which item of `plan` has this id now.
    pub(super) fn mark(&mut self, plan: &Workspace, id: &str, now: i64) {
        if let [item] = Items::of(plan).with_id(id)[..] {
            self.set_mark(item.mark(now));
        }
    }

    /// A new mark of the same item remembers the ids in the old one.
    pub(super) fn set_mark(&mut self, mut mark: Mark) {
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

    pub(crate) fn last_change(&self, id: &str) -> Option<i64> {
        let times = [
            self.holds.get(id).map(|hold| hold.renewed),
            self.released.get(id).copied(),
            self.finished.get(id).map(|finished| finished.at),
            self.marks.get(id).map(|mark| mark.at),
        ];
        times.into_iter().flatten().max()
    }

    pub(super) fn forget(&mut self, id: &str) {
        self.holds.remove(id);
        self.released.remove(id);
        self.finished.remove(id);
    }

    pub(crate) fn record(&self, id: &str) -> Record {
        Record {
            hold: self.holds.get(id).cloned(),
            released: self.released.get(id).copied(),
            finished: self.finished.get(id).cloned(),
            mark: self.marks.get(id).cloned(),
        }
    }

    pub(crate) fn take(&mut self, id: &str) -> Record {
        let record = self.record(id);
        self.forget(id);
        self.marks.remove(id);
        record
    }

    pub(crate) fn put(&mut self, id: &str, record: Record) {
        self.take(id);
        self.holds.extend(record.hold.map(|hold| (id.to_owned(), hold)));
        self.released.extend(record.released.map(|time| (id.to_owned(), time)));
        self.finished.extend(record.finished.map(|finished| (id.to_owned(), finished)));
        self.marks.extend(record.mark.map(|mark| (id.to_owned(), mark)));
    }

    pub(super) fn swap(&mut self, first: &str, second: &str) {
        let was_first = self.take(first);
        let was_second = self.take(second);
        self.put(second, was_first);
        self.put(first, was_second);
    }
}
