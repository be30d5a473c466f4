//! What a write is going to do to the claims and the ids, found by rehearsing it without a lock.

use std::collections::BTreeSet;

use plan_core::{Change, Error, ErrorCode, Result, Workspace};

use super::merge;
use super::now;
use super::state::highest_ids;
use crate::claims::{Caller, Ledger};
use crate::shared::Shared;
use crate::write::{ClaimEffect, Effects};

/// The time and the token that a rehearsal and its write both use, so that they give the same records.
#[derive(Debug, Clone)]
pub(crate) struct Moment {
    pub now: i64,
    /// A random word, by which a write knows its own claim and ids in the ref.
    pub token: String,
    pub is_rehearsal: bool,
}

impl Moment {
    /// For a call that other clones are not told of.
    pub(crate) fn untold() -> Self {
        Self { now: now(), token: String::new(), is_rehearsal: false }
    }

    pub(super) fn rehearsal() -> Result<Self> {
        Ok(Self { now: now(), token: format!("{:016x}", random()?), is_rehearsal: true })
    }
}

pub(super) fn random() -> Result<u64> {
    getrandom::u64()
        .map_err(|cause| Error::new(ErrorCode::Io, format!("cannot get a random number: {cause}")))
}

#[derive(Debug)]
pub(super) struct Wish {
    pub moment: Moment,
    /// The ledger as it will be.
    pub ledger: Ledger,
    /// The ids that the write gives out.
    pub new_ids: BTreeSet<String>,
    /// The highest of each type that this clone knows of. Someone may have written one by hand.
    pub highest_ids: Vec<String>,
    /// Whether the write gives out an id, or begins or ends a claim or a finish.
    pub is_urgent: bool,
}

impl Wish {
    /// `effects` were computed from `plan` at `moment`.
    pub(super) fn of(shared: &Shared, moment: Moment, plan: &Workspace, effects: &Effects) -> Self {
        let (before, ledger) = match &effects.claims {
            ClaimEffect::Replace { before, after } => (before.clone(), after.clone()),
            ClaimEffect::Follow { named } => {
                // A ledger that cannot be read stops no edit.
                let before = Ledger::read(shared, plan).unwrap_or_default();
                let mut after = before.clone();
                after.follow(&Caller::of(shared), plan, &effects.changes, named);
                (before, after)
            }
        };
        let new_ids = new_ids(plan, effects);
        let mut highest = Vec::new();
        if let Some(mut reserved) = effects.searched.clone() {
            reserved.note(plan, &effects.changes);
            highest = highest_ids(reserved.ids.iter(), plan.config());
        }
        let is_urgent = !new_ids.is_empty() || merge::is_more_than_renewed(&before, &ledger);
        Self { moment, ledger, new_ids, highest_ids: highest, is_urgent }
    }

    /// Whether `effects` take no item and no id that this wish does not.
    pub(super) fn covers(&self, plan: &Workspace, effects: &Effects) -> bool {
        if let ClaimEffect::Replace { before, after } = &effects.claims {
            let mut granted =
                after.holds.iter().filter(|(id, hold)| before.holds.get(*id) != Some(hold));
            if !granted.all(|(id, hold)| self.ledger.holds.get(id) == Some(hold)) {
                return false;
            }
        }
        new_ids(plan, effects).is_subset(&self.new_ids)
    }
}

/// The effects of a write that changes nothing, and so renews no claim either.
pub(super) fn no_effects(shared: &Shared, plan: &mut Workspace) -> Result<Effects> {
    let ledger = Ledger::read(shared, plan)?;
    let claims = ClaimEffect::Replace { before: ledger.clone(), after: ledger };
    Ok(Effects { claims, ..Effects::default() })
}

/// The ids that the changed files have, and did not have before.
fn new_ids(plan: &Workspace, effects: &Effects) -> BTreeSet<String> {
    // An operation that gives out ids has searched for those in use.
    if effects.searched.is_none() {
        return BTreeSet::new();
    }
    let config = plan.config();
    let changes = || effects.changes.iter();
    let after = changes().filter_map(|change| change.document(config));
    let after = after.filter(|document| config.reads(document.path()));
    let mut ids: BTreeSet<_> = after.flat_map(|document| document.numbered_ids(config)).collect();
    let old_path = |change: &Change| change.moved_from().unwrap_or(change.path()).to_owned();
    for before in changes().filter_map(|change| plan.document(&old_path(change))) {
        for id in before.numbered_ids(config) {
            ids.remove(&id);
        }
    }
    ids
}
