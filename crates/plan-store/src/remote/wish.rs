//! What a write is going to do to the claims and the ids, found by rehearsing it without a lock.

use std::collections::{BTreeMap, BTreeSet};

use plan_core::{Error, ErrorCode, Result, Workspace};

use super::merge;
use super::now;
use super::state::highest_ids;
use crate::claims::{Caller, Ledger};
use crate::reserved::Reserved;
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
    /// The ids that the write gives out, each with its file.
    pub new_ids: BTreeMap<String, String>,
    /// The ids that it takes away, as `renumber` does.
    pub old_ids: Vec<String>,
    /// The highest of each type that this clone knows of. Someone may have written one by hand.
    pub highest_ids: Vec<String>,
    /// Whether the write gives out an id, or begins or ends a claim or a finish.
    pub is_urgent: bool,
}

impl Wish {
    /// `effects` were computed from `plan` at `moment`.
    pub(super) fn of(shared: &Shared, moment: Moment, plan: &Workspace, effects: &Effects) -> Self {
        let (before, ledger) = match &effects.claims {
            ClaimEffect::Replace { before, after } => (Ledger::clone(before), Ledger::clone(after)),
            ClaimEffect::Follow { named } => {
                // A ledger that cannot be read stops no edit.
                let before = Ledger::read(shared, plan).unwrap_or_default();
                let mut after = before.clone();
                after.follow(&Caller::of(shared), plan, &effects.changes, named);
                (before, after)
            }
        };
        let (new_ids, old_ids) = changed_ids(plan, effects);
        let used: Reserved = match effects.searched.clone() {
            Some(mut searched) => {
                searched.note(plan, &effects.changes);
                searched
            }
            None => shared.read().unwrap_or_default(),
        };
        let highest = highest_ids(used.ids.iter(), plan.config());
        let is_urgent = !new_ids.is_empty() || merge::is_more_than_renewed(&before, &ledger);
        Self { moment, ledger, new_ids, old_ids, highest_ids: highest, is_urgent }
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
        changed_ids(plan, effects).0.keys().all(|id| self.new_ids.contains_key(id))
    }
}

/// The effects of a write that changes nothing, and so renews no claim either.
pub(super) fn no_effects(shared: &Shared, plan: &mut Workspace) -> Result<Effects> {
    let ledger = Ledger::read(shared, plan)?;
    let claims = ClaimEffect::replace(ledger.clone(), ledger);
    Ok(Effects { claims, ..Effects::default() })
}

/// The ids that the changed files gain, each with its file, and those that they lose.
fn changed_ids(plan: &Workspace, effects: &Effects) -> (BTreeMap<String, String>, Vec<String>) {
    let config = plan.config();
    let mut new = BTreeMap::new();
    for after in effects.changes.iter().filter_map(|change| change.document(config)) {
        if config.reads(after.path()) {
            new.extend(
                after.numbered_ids(config).into_iter().map(|id| (id, after.path().to_owned())),
            );
        }
    }
    let mut old = BTreeSet::new();
    for change in &effects.changes {
        if let Some(before) = plan.document(change.moved_from().unwrap_or(change.path())) {
            old.extend(before.numbered_ids(config));
        }
    }
    let lost = old.iter().filter(|id| !new.contains_key(*id)).cloned().collect();
    // Only an operation that has searched for the ids in use gives any out. Others only mend a spelling.
    new.retain(|id, _| effects.searched.is_some() && !old.contains(id));
    (new, lost)
}
