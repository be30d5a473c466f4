//! Claims: who works on what, known to every worktree of a clone without a commit.

mod align;
mod claim;
mod commits;
mod follow;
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
pub(crate) use self::ledger::{Caller, Finished, Followed, Hold, Ledger, Record, show_time};
pub(crate) use self::mark::Mark;
pub use self::release::{ReleaseInput, ReleaseOutput};
pub(crate) use self::state::{holder, release_reopened, supply};
use crate::Project;
use crate::layout::Layout;
use crate::remote::{Moment, Purpose};
use crate::shared::{Repository, Shared};
use crate::write::{ClaimEffect, Effects};

impl Caller {
    pub(crate) fn of(shared: &Shared) -> Self {
        let branch = shared.repository.as_ref().and_then(Repository::branch);
        let Moment { now, token, .. } = shared.moment.clone().unwrap_or_else(Moment::untold);
        Self { worktree: shared.here(), branch, now, token }
    }
}

/// What `claim` and `release` work on. Nothing of it is saved in a dry run.
struct Turn {
    layout: Layout,
    plan: Workspace,
    ledger: Ledger,
    caller: Caller,
    changes: Vec<Change>,
    /// Whether it runs only to learn what to tell other clones, so that nobody sees its answer.
    is_rehearsal: bool,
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
    fn take_turn<T>(
        &self,
        purpose: Purpose,
        dry_run: bool,
        act: impl Fn(&mut Turn) -> Result<T>,
    ) -> Result<T> {
        self.write_for(purpose, dry_run, |shared, plan| {
            supply(shared, plan)?;
            let before = Ledger::read(shared, plan)?;
            let mut turn = Turn {
                layout: shared.layout.clone(),
                plan: plan.clone(),
                ledger: before.clone(),
                caller: Caller::of(shared),
                changes: Vec::new(),
                is_rehearsal: shared.moment.as_ref().is_some_and(|moment| moment.is_rehearsal),
            };
            let output = act(&mut turn)?;
            let claims = ClaimEffect::replace(before, turn.ledger);
            Ok((output, Effects { changes: turn.changes, claims, ..Effects::default() }))
        })
    }
}
