//! What an ordinary edit does to the shared state: it reserves ids, and renews or ends claims.

use plan_core::internal::Need;
use plan_core::{Change, ErrorCode, Result, Workspace};

use super::{Shared, SharedLock, Stored};
use crate::claims::{Caller, Hold, Ledger};
use crate::commit::Writer;
use crate::reserved::Reserved;

/// The shared state, held for one edit.
///
/// Where it cannot be written, as in a sandbox that protects `.git`, the edit goes ahead without it.
pub(crate) struct SharedEdit<'a> {
    shared: &'a Shared<'a>,
    /// Or else why it cannot be written.
    lock: Result<SharedLock>,
}

impl<'a> SharedEdit<'a> {
    pub(crate) fn begin(shared: &'a Shared) -> Result<Self> {
        match shared.lock() {
            Err(error) if error.code != ErrorCode::Io => Err(error),
            lock => Ok(Self { shared, lock }),
        }
    }

    /// For each live claim of this worktree, a warning if this edit cannot renew it.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let Err(cause) = &self.lock else { return Vec::new() };
        let (ledger, caller) =
            (self.shared.read::<Ledger>().unwrap_or_default(), Caller::of(self.shared));
        let warning = |(id, hold): (&String, &Hold)| {
            let end = hold.claim(&caller).expires;
            format!("the claim on {id} was not renewed, and runs out at {end}: {cause}")
        };
        ledger.live_holds(&caller).map(warning).collect()
    }

    /// Commits `changes` to `plan`. `searched` is the result of this edit's search for ids, if it made one.
    pub(crate) fn commit(
        &self,
        writer: &Writer,
        plan: &Workspace,
        needs: &[Need],
        searched: Option<Reserved>,
        changes: &[Change],
    ) -> Result<()> {
        // Stopped after this, the edit skips an id. The other way round it could give one twice.
        self.change(|reserved: &mut Reserved| {
            if let Some(searched) = searched {
                *reserved = searched;
            }
            reserved.note(plan, changes);
        });
        writer.commit(changes)?;
        let named = needs.iter().filter_map(|need| match need {
            Need::Holder(id) => Some(id.as_str()),
            _ => None,
        });
        let (caller, named) = (Caller::of(self.shared), named.collect::<Vec<_>>());
        self.change(|ledger: &mut Ledger| {
            ledger.align(self.shared, plan);
            ledger.follow(&caller, plan, changes, &named);
        });
        Ok(())
    }

    fn change<T: Stored + Clone + PartialEq>(&self, change: impl FnOnce(&mut T)) {
        let (Ok(lock), Ok(before)) = (&self.lock, self.shared.read::<T>()) else { return };
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            let _ = self.shared.write(lock, &after);
        }
    }
}
