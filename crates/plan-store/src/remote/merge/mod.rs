//! Compares the ledger with the shared ref, record by record.
//!
//! `known` is a record as the ref had it at the last contact. Where `ours` differs from that, this
//! clone has changed it since, and where `theirs` does, another clone has.

use std::collections::BTreeMap;

use crate::claims::{Finished, Hold, Ledger, Record};
use crate::shared::Worktree;

/// How far the clock of a holder may be behind that of another clone.
const CLOCK_ALLOWANCE: i64 = 10 * 60 * 1000;

/// How far a renewal may be ahead of the one that was pushed. Other clones wait that much longer.
fn slack(hold: &Hold) -> i64 {
    hold.ttl / 4
}

/// The claim of another clone, with the end that it has by our clock if we first see it `now`.
///
/// It was renewed before we saw it, whatever the clocks say. The holder's time counts only where it
/// shows that this was long ago, so that a new clone need not wait out every abandoned claim.
pub(super) fn as_seen_at(hold: &Hold, now: i64) -> Hold {
    let renewed = hold.renewed.min(now);
    let doubt = now.saturating_sub(renewed).min(CLOCK_ALLOWANCE);
    let ttl = hold.ttl.saturating_add(slack(hold)).saturating_add(doubt);
    Hold { renewed, ttl, ..hold.clone() }
}

/// The records of `ledger` that other clones need to be told of, as the ref is to have them.
pub(super) fn outgoing(known: &Ledger, ledger: &Ledger) -> BTreeMap<String, Record> {
    let mut records = BTreeMap::new();
    for id in ledger.marked_ids().union(&known.ids()) {
        let (known, ours) = (known.record(id), ledger.record(id));
        let is_renumbered = ours.mark.as_ref().is_some_and(|mark| !mark.other_ids.is_empty());
        if is_renumbered && known.mark.is_none()
            || has_new_hold(&ours, &known)
            || is_renewal_due(&ours, &known)
            || has_new_finish(&ours, &known)
        {
            records.insert((*id).to_owned(), published(ours, known));
        }
    }
    records
}

/// Whether `after` differs from `before` by more than renewals.
pub(super) fn is_more_than_renewed(before: &Ledger, after: &Ledger) -> bool {
    before.ids().union(&after.ids()).any(|id| {
        let (before, after) = (before.record(id), after.record(id));
        has_new_hold(&after, &before) || has_new_finish(&after, &before)
    })
}

fn published(mut ours: Record, known: Record) -> Record {
    if own_hold(&ours).is_none() && has_same_claim(&ours, &known) {
        // Our copy has the end that it has by our clock.
        ours.hold = known.hold;
    }
    if let Some(hold) = &mut ours.hold {
        hold.worktree = Worktree::other_clone();
    }
    if let Some(finished) = &mut ours.finished {
        finished.worktree = Worktree::other_clone();
    }
    ours
}

/// Takes what other clones have changed into `ledger`, and describes each clash with this clone.
pub(super) fn incoming(
    known: &Ledger,
    fetched: &Ledger,
    ledger: &mut Ledger,
    now: i64,
) -> Vec<String> {
    let mut clashes = Vec::new();
    for id in known.marked_ids().union(&fetched.marked_ids()) {
        let (known, theirs) = (known.record(id), fetched.record(id));
        if theirs == known {
            continue;
        }
        let ours = ledger.record(id);
        // The ref drops old records, but the worktrees of this clone still need their own.
        let is_own = own_hold(&ours).is_some() || own_finish(&ours).is_some();
        if is_own && theirs == Record::default() {
            continue;
        }
        let versions = Versions { known, ours, theirs, now };
        let merged = versions.merge();
        clashes.extend(versions.clash(&merged).map(|clash| format!("{id} {clash}")));
        ledger.put(id, merged);
    }
    clashes
}

/// One record that another clone has changed.
struct Versions {
    known: Record,
    ours: Record,
    theirs: Record,
    now: i64,
}

impl Versions {
    fn merge(&self) -> Record {
        let mut merged = self.theirs.clone();
        if self.keeps_our_hold() {
            merged.hold.clone_from(&self.ours.hold);
            merged.released = self.ours.released;
        } else {
            merged.hold = self.their_hold();
        }
        if self.keeps_our_finish() {
            merged.finished.clone_from(&self.ours.finished);
        }
        if own_hold(&merged).is_some() && self.ours.mark.is_some() {
            merged.mark.clone_from(&self.ours.mark);
        }
        merged
    }

    fn their_hold(&self) -> Option<Hold> {
        self.theirs.hold.as_ref().map(|hold| as_seen_at(hold, self.now))
    }

    fn keeps_our_hold(&self) -> bool {
        let Self { known, ours, theirs, now } = self;
        if theirs.hold == known.hold && theirs.released == known.released {
            return true;
        }
        if own_hold(ours).is_none() {
            return false;
        }
        // Of two new claims, the one that reached the remote first stands.
        let is_taken = self.their_hold().is_some_and(|hold| hold.is_live(*now));
        has_same_claim(ours, theirs) || has_new_hold(ours, known) && !is_taken
    }

    fn keeps_our_finish(&self) -> bool {
        let Self { known, ours, theirs, .. } = self;
        let is_only_ours = has_new_finish(ours, known) && theirs.finished.is_none();
        !has_new_finish(theirs, known) || !has_new_finish(theirs, ours) || is_only_ours
    }

    /// What to say, after the id, if two clones have worked on the item at once.
    fn clash(&self, merged: &Record) -> Option<String> {
        let Self { known, ours, theirs, now } = self;
        let is_new = |_: &&Finished| has_new_finish(theirs, known) && has_new_finish(theirs, ours);
        let their_finish = theirs.finished.as_ref().filter(is_new);
        let their_hold = merged.hold.as_ref().filter(|_| !has_same_claim(merged, ours));
        if own_finish(ours).is_some() && has_new_finish(ours, known) {
            if let Some(Finished { branch, .. }) = their_finish {
                return Some(format!(
                    "was finished both here and on the branch {branch} of another clone"
                ));
            }
            let holder = &their_hold?.holder;
            return Some(format!(
                "was finished here, but {holder} has claimed it in another clone"
            ));
        }
        let hold = own_hold(ours).filter(|hold| hold.is_live(*now) && ours.finished.is_none())?;
        let event = match (their_finish, their_hold) {
            (Some(finish), _) => {
                format!("another clone has finished it on the branch {}", finish.branch)
            }
            (None, Some(hold)) => format!("{} has claimed it in another clone", hold.holder),
            (None, None) if merged.hold.is_none() => "another clone has released it".to_owned(),
            (None, None) => return None,
        };
        Some(format!("was held by {} here, but {event}", hold.holder))
    }
}

fn own_hold(record: &Record) -> Option<&Hold> {
    record.hold.as_ref().filter(|hold| !hold.worktree.is_other_clone())
}

fn own_finish(record: &Record) -> Option<&Finished> {
    record.finished.as_ref().filter(|finished| !finished.worktree.is_other_clone())
}

fn has_same_claim(first: &Record, second: &Record) -> bool {
    match (&first.hold, &second.hold) {
        (Some(first), Some(second)) => first.is_same_claim(second),
        (first, second) => first.is_none() && second.is_none(),
    }
}

/// Whether the item was claimed or given back since `earlier`.
fn has_new_hold(record: &Record, earlier: &Record) -> bool {
    !has_same_claim(record, earlier) || record.released != earlier.released
}

/// Whether the item was finished or reopened since `earlier`.
fn has_new_finish(record: &Record, earlier: &Record) -> bool {
    match (&record.finished, &earlier.finished) {
        (Some(new), Some(old)) => {
            (new.at, &new.branch, &new.status) != (old.at, &old.branch, &old.status)
        }
        (new, old) => new.is_some() || old.is_some(),
    }
}

fn is_renewal_due(ours: &Record, known: &Record) -> bool {
    let (Some(hold), Some(pushed)) = (own_hold(ours), &known.hold) else { return false };
    hold.renewed.saturating_sub(pushed.renewed) > slack(hold)
}

#[cfg(test)]
mod tests;
