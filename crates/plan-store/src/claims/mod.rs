//! Claims: who works on what, known to every worktree of a clone without a commit.

mod claim;
mod ledger;
mod release;
mod unmerged;

use std::collections::BTreeMap;

use plan_core::internal::{ClaimState, Need};
use plan_core::ops::UpdateInput;
use plan_core::{Change, Result, Workspace};

pub use self::claim::{ClaimInput, ClaimOutput};
use self::ledger::Finished;
pub(crate) use self::ledger::{Caller, Hold, Ledger};
pub use self::release::{ReleaseInput, ReleaseOutput};
use self::unmerged::Search;
use crate::Project;
use crate::commit::Writer;
use crate::scan::Trust;
use crate::shared::Shared;

impl Caller {
    pub(crate) fn of(shared: &Shared) -> Self {
        let branch = shared.repository.as_ref().and_then(|here| here.branch(&here.name));
        // Never the pinned date: under it no claim would expire.
        Self { worktree: shared.here(), branch, now: jiff::Timestamp::now().as_millisecond() }
    }
}

/// How each item that is open in `plan` stands. Git runs only for one that expired or may be finished.
pub(crate) fn states(shared: &Shared, plan: &Workspace) -> Result<BTreeMap<String, ClaimState>> {
    let ledger: Ledger = shared.read()?;
    if ledger == Ledger::default() {
        return Ok(BTreeMap::new());
    }
    let caller = Caller::of(shared);
    let mut search = shared.repository.as_ref().map(|it| Search::new(it, plan.config()));
    let tasks = plan.documents().filter_map(|document| Some((document.task()?, document.path())));
    let states = tasks.filter(|(task, _)| !task.is_finished).filter_map(|(task, path)| {
        Some((task.id.to_owned(), state(&ledger, &caller, search.as_mut(), task.id, path)?))
    });
    Ok(states.collect())
}

fn state(
    ledger: &Ledger,
    caller: &Caller,
    search: Option<&mut Search>,
    id: &str,
    path: &str,
) -> Option<ClaimState> {
    let (hold, finished) = (ledger.holds.get(id), ledger.finished.get(id));
    let finish = search.and_then(|search| match (finished, hold) {
        // If git cannot tell, the record stands: waiting costs less than doing the work twice.
        (Some(lead), _) => search.find(id, lead, true).unwrap_or_else(|_| Some(lead.finish(true))),
        // Its holder may have finished it by editing the file.
        (None, Some(hold))
            if !hold.is_live(caller.now)
                || search.in_worktree(id, &hold.worktree, path).is_some() =>
        {
            let lead = Finished {
                status: String::new(),
                worktree: hold.worktree.clone(),
                branch: hold.branch.clone().unwrap_or_default(),
                path: path.to_owned(),
                at: hold.renewed,
            };
            search.find(id, &lead, false).ok()?
        }
        _ => None,
    });
    match (finish, hold, finished) {
        (Some(finish), ..) => Some(ClaimState::Finished(finish)),
        // Its holder was done with it, and that work has since been dropped or reopened.
        (None, Some(hold), Some(finished))
            if hold.worktree.name == finished.worktree.name && hold.renewed <= finished.at =>
        {
            Some(ClaimState::Released)
        }
        (None, Some(hold), _) => Some(hold.state(caller)),
        (None, None, _) => ledger.released.contains_key(id).then_some(ClaimState::Released),
    }
}

/// The claim on one item, without running git. A ledger that cannot be read stops no edit.
pub(crate) fn holder(shared: &Shared, plan: &Workspace, id: &str) -> Option<ClaimState> {
    let ledger: Ledger = shared.read().ok()?;
    let Some(lead) = ledger.finished.get(id) else {
        return Some(ledger.holds.get(id)?.state(&Caller::of(shared)));
    };
    // That it is finished is only worth a process when this edit may be doing the work again.
    let repository = shared.repository.as_ref()?;
    let is_open = plan.document(&lead.path)?.task().is_some_and(|task| !task.is_finished);
    let mut search = is_open.then(|| Search::new(repository, plan.config()));
    state(&ledger, &Caller::of(shared), search.as_mut(), id, &lead.path)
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
        let shared = Shared::of(&layout);
        // An empty plan has nothing to take, and should not get a folder for the sake of a lock.
        let writer = (!dry_run && layout.dir().exists())
            .then(|| Writer::begin(&layout, &self.cancel))
            .transpose()?;
        let mut plan = self.scan(&layout, Trust::BytesOnly)?;
        let lock =
            writer.as_ref().map(|_| shared.lock()).transpose().map_err(|error| {
                match error.hint {
                    Some(_) => error,
                    None => error.with_hint("claims are kept there, so it must be writable"),
                }
            })?;
        crate::env::supply(&shared, &[Need::Claims], &mut plan)?;
        let before: Ledger = shared.read()?;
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
