//! Claims: who works on what, known to every worktree of a clone without a commit.

mod claim;
mod commits;
mod ledger;
mod mark;
mod neighbours;
mod refs;
mod release;
mod state;
mod unmerged;

use plan_core::ops::UpdateInput;
use plan_core::{Change, Result, Workspace};

pub use self::claim::{ClaimInput, ClaimOutput};
pub(crate) use self::ledger::{Caller, Hold, Ledger};
pub use self::release::{ReleaseInput, ReleaseOutput};
pub(crate) use self::state::{holder, supply};
use crate::Project;
use crate::commit::Writer;
use crate::scan::Trust;
use crate::shared::{Repository, Shared};

impl Caller {
    pub(crate) fn of(shared: &Shared) -> Self {
        let branch = shared.repository.as_ref().and_then(Repository::branch);
        // Never the pinned date: under it no claim would expire.
        Self { worktree: shared.here(), branch, now: jiff::Timestamp::now().as_millisecond() }
    }
}

/// What `claim` and `release` work on. Nothing of it is saved in a dry run.
struct Turn {
    plan: Workspace,
    ledger: Ledger,
    caller: Caller,
    changes: Vec<Change>,
}

impl Turn {
    fn set_status(&mut self, id: &str, status: &str) -> Result<()> {
        let mut update = UpdateInput::new(id);
        update.set.status = Some(status.to_owned());
        self.changes = self.plan.update(&update)?.changes;
        Ok(())
    }
}

impl Project {
    /// Runs `act` while no other worktree can write, then saves the ledger and the files.
    fn take_turn<T>(&self, dry_run: bool, act: impl FnOnce(&mut Turn) -> Result<T>) -> Result<T> {
        let layout = self.layout()?;
        // An empty plan has nothing to take, and should not get a folder for the sake of a lock.
        let writer = (!dry_run && layout.dir().exists())
            .then(|| Writer::begin(&layout, &self.cancel))
            .transpose()?;
        let mut plan = self.scan(&layout, Trust::BytesOnly)?;
        let shared = Shared::for_writing(&layout, &plan);
        let lock =
            writer.as_ref().map(|_| shared.lock()).transpose().map_err(|error| {
                match error.hint {
                    Some(_) => error,
                    None => error.with_hint("claims are kept there, so it must be writable"),
                }
            })?;
        supply(&shared, &mut plan)?;
        let before = Ledger::read(&shared, &plan)?;
        let mut turn =
            Turn { plan, ledger: before.clone(), caller: Caller::of(&shared), changes: Vec::new() };
        let output = act(&mut turn)?;
        if let Some((writer, lock)) = writer.as_ref().zip(lock.as_ref()) {
            // The ledger goes first. Stopped in between, a claim merely runs out.
            if turn.ledger != before {
                shared.write(lock, &turn.ledger)?;
            }
            writer.commit(&turn.changes).inspect_err(|_| drop(shared.write(lock, &before)))?;
        }
        Ok(output)
    }
}
