//! The one way to write a project: lock, recover, scan, compute, reread, commit.
//!
//! Edits, claims and `init` differ only in what they compute.

use std::fs;
use std::sync::PoisonError;

use plan_core::{Change, Error, ErrorCode, Result, Workspace, revision};

use crate::Project;
use crate::claims::{Caller, Ledger};
use crate::commit::Writer;
use crate::error::Describe;
use crate::folders::remove_emptied;
use crate::layout::{self, Layout};
use crate::overlay::{self, Overlays};
use crate::portable::check_new_place;
use crate::remote::{self, Moment, Purpose};
use crate::reserved::Reserved;
use crate::shared::{Shared, SharedLock, Stored};

/// What a computation wants saved.
#[derive(Default)]
pub(crate) struct Effects {
    pub changes: Vec<Change>,
    /// Empty folders to make, by their paths from the root.
    pub folders: Vec<String>,
    /// The result of a search for reserved ids, if there was one.
    pub searched: Option<Reserved>,
    pub claims: ClaimEffect,
}

/// What a write does to the claims.
pub(crate) enum ClaimEffect {
    /// The claims follow the changes, and those on the `named` items are renewed. Where they
    /// cannot be written, as in a sandbox that protects `.git`, the write goes ahead without them.
    Follow { named: Vec<String> },
    /// The write is a claim or a release, so it fails unless the ledger can be saved.
    Replace { before: Box<Ledger>, after: Box<Ledger> },
}

impl ClaimEffect {
    pub(crate) fn replace(before: Ledger, after: Ledger) -> Self {
        Self::Replace { before: Box::new(before), after: Box::new(after) }
    }
}

impl Default for ClaimEffect {
    fn default() -> Self {
        Self::Follow { named: Vec::new() }
    }
}

impl Effects {
    fn is_empty(&self) -> bool {
        let changes_claims =
            matches!(&self.claims, ClaimEffect::Replace { before, after } if before != after);
        self.changes.is_empty() && self.folders.is_empty() && !changes_claims
    }
}

impl Project {
    /// Runs `compute` on the plan as it is now, and saves its effects unless this is a dry run.
    ///
    /// `compute` may run more than once, so it must change nothing itself.
    pub(crate) fn write<T>(
        &self,
        is_dry_run: bool,
        compute: impl Fn(&Shared, &mut Workspace) -> Result<(T, Effects)>,
    ) -> Result<T> {
        self.write_for(Purpose::Edit, is_dry_run, compute)
    }

    /// The same, for a write that needs more of other clones than an edit does.
    pub(crate) fn write_for<T>(
        &self,
        purpose: Purpose,
        is_dry_run: bool,
        compute: impl Fn(&Shared, &mut Workspace) -> Result<(T, Effects)>,
    ) -> Result<T> {
        if is_dry_run {
            let (output, effects) = self.try_out(&compute)?;
            if let Some(wanted) = &self.dry_changes {
                *wanted.lock().unwrap_or_else(PoisonError::into_inner) = effects.changes;
            }
            return Ok(output);
        }
        let overlays = self.overlays();
        if overlays.is_empty() {
            return self.save(purpose, compute);
        }
        // A buffer may yet be thrown away, so nothing that is saved may rest on one. It only stops a
        // write that is meant for it, and keeps its ids from being given out.
        if let Ok((_, effects)) = self.try_out(&compute) {
            overlay::refuse_unsaved_files(&overlays, &effects.changes)?;
        }
        self.save(purpose, |shared, plan| {
            let unsaved_ids = overlay::ids_in(&overlays, plan.config());
            plan.env_mut().reserved_ids.extend(unsaved_ids);
            let (output, effects) = compute(shared, plan)?;
            overlay::refuse_unsaved_files(&overlays, &effects.changes)?;
            Ok((output, effects))
        })
    }

    fn try_out<T>(&self, compute: impl Fn(&Shared, &mut Workspace) -> Result<T>) -> Result<T> {
        let layout = self.layout()?;
        let mut plan = self.scan(&layout)?;
        compute(&self.shared_for_reading(&layout, &plan), &mut plan)
    }

    fn save<T>(
        &self,
        purpose: Purpose,
        compute: impl Fn(&Shared, &mut Workspace) -> Result<(T, Effects)>,
    ) -> Result<T> {
        let layout = self.layout_with(Overlays::default())?;
        if layout.config.shared().is_some() {
            return self.write_among_clones(&layout, purpose, compute);
        }
        self.write_to_disk(&layout, None, compute)
    }

    /// The part of a write that holds the locks. It never uses the network.
    pub(crate) fn write_to_disk<T>(
        &self,
        layout: &Layout,
        moment: Option<Moment>,
        compute: impl Fn(&Shared, &mut Workspace) -> Result<(T, Effects)>,
    ) -> Result<T> {
        // A call that is refused, or changes nothing, should not leave a new plan folder behind for
        // the sake of a lock.
        if !layout.dir().exists() {
            let mut plan = self.scan(layout)?;
            let (output, effects) = compute(&Shared::of(layout, &plan), &mut plan)?;
            if effects.is_empty() {
                return Ok(output);
            }
            check_new_place(layout.dir())?;
        }

        let writer = Writer::begin(layout, &self.cancel)?;
        let mut plan = self.scan(layout)?;
        let mut shared = Shared::for_writing(layout, &plan);
        shared.moment = moment;
        let locks = Locks::take(writer, &shared)?;
        let compute_on = |plan: &Workspace| {
            let mut plan = plan.clone();
            plan.env_mut().warnings.extend(locks.warnings());
            plan.env_mut().warnings.extend(remote::warning_if_left_out(&shared));
            compute(&shared, &mut plan)
        };
        let (mut output, mut effects) = compute_on(&plan)?;
        // The scan believed the stamps of the files. Those that are to change must prove it.
        if effects.changes.iter().any(|change| is_outdated(layout, change)) {
            self.cache().forget_stamps();
            plan = self.scan(layout)?;
            (output, effects) = compute_on(&plan)?;
        }
        locks.save(&plan, &effects)?;
        self.cache().keep_written(plan.config(), &effects.changes);
        Ok(output)
    }
}

/// Whether `change` was computed from other bytes than its file has now.
fn is_outdated(layout: &Layout, change: &Change) -> bool {
    let Some(expected) = change.expected_revision() else { return false };
    let bytes = layout.place(change.path()).ok().and_then(|place| layout::read(&place).ok());
    bytes.is_none_or(|bytes| revision(&bytes) != expected)
}

/// The lock of the project, and then that of the state which its worktrees share.
struct Locks<'a> {
    /// An error says why the shared state cannot be written.
    shared_lock: Result<SharedLock>,
    shared: &'a Shared<'a>,
    writer: Writer<'a>,
}

impl<'a> Locks<'a> {
    fn take(writer: Writer<'a>, shared: &'a Shared) -> Result<Self> {
        match shared.lock() {
            Err(error) if error.code != ErrorCode::Io => Err(error),
            shared_lock => Ok(Self { shared_lock, shared, writer }),
        }
    }

    /// Warns of each live claim of this worktree that this write cannot renew.
    fn warnings(&self) -> Vec<String> {
        let Err(cause) = &self.shared_lock else { return Vec::new() };
        let ledger = self.shared.read::<Ledger>().unwrap_or_default();
        let caller = Caller::of(self.shared);
        let mut warnings = Vec::new();
        for (id, hold) in ledger.live_holds(&caller) {
            let end = hold.claim(&caller).expires;
            warnings
                .push(format!("the claim on {id} was not renewed, and runs out at {end}: {cause}"));
        }
        warnings
    }

    /// `plan` is the one that the effects were computed from.
    fn save(&self, plan: &Workspace, effects: &Effects) -> Result<()> {
        let Effects { changes, folders, searched, claims } = effects;
        // Stopped after this, the write skips an id. The other way round it could give one twice.
        self.change_if_possible(|reserved: &mut Reserved| {
            if let Some(searched) = searched {
                reserved.clone_from(searched);
            }
            reserved.note(plan, changes);
        });
        for folder in folders {
            let place = self.shared.layout.place(folder)?;
            fs::create_dir_all(&place).or_cannot("create", &place)?;
        }
        match claims {
            ClaimEffect::Follow { named } => {
                self.writer.commit(changes)?;
                remove_emptied(self.shared.layout, changes);
                let caller = Caller::of(self.shared);
                self.change_if_possible(|ledger: &mut Ledger| {
                    ledger.align(self.shared, plan);
                    ledger.follow(&caller, plan, changes, named);
                });
                Ok(())
            }
            ClaimEffect::Replace { before, after } => {
                let lock = self.shared_lock.as_ref().map_err(with_hint_on_claims)?;
                // The ledger goes first. Stopped in between, a claim merely runs out.
                if after != before {
                    self.shared.write::<Ledger>(lock, after)?;
                }
                self.writer
                    .commit(changes)
                    .inspect_err(|_| drop(self.shared.write::<Ledger>(lock, before)))
            }
        }
    }

    fn change_if_possible<T: Stored + Clone + PartialEq>(&self, change: impl FnOnce(&mut T)) {
        let (Ok(lock), Ok(before)) = (&self.shared_lock, self.shared.read::<T>()) else { return };
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            let _ = self.shared.write(lock, &after);
        }
    }
}

fn with_hint_on_claims(error: &Error) -> Error {
    match error.hint {
        Some(_) => error.clone(),
        None => error.clone().with_hint("claims are kept there, so it must be writable"),
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use plan_core::internal::Edit;
    use plan_core::ops::UpdateInput;

    use super::*;

    #[test]
    fn a_write_starts_from_the_bytes_on_disk_and_its_result_is_not_parsed_again() {
        let root = tempfile::tempdir().unwrap();
        let file = root.path().join("plan/a.md");
        let text = "{% work id=\"WORK-001\" status=\"ready\" %}\n# Old\n{% /work %}\n";
        fs::create_dir(root.path().join("plan")).unwrap();
        fs::write(&file, text).unwrap();
        let project = Project::open(root.path()).unwrap();
        let mut update = UpdateInput::new("WORK-001");
        update.set.status = Some("review".into());

        let is_first_run = Cell::new(true);
        let compute = |_: &Shared, plan: &mut Workspace| {
            if is_first_run.replace(false) {
                fs::write(&file, text.replace("Old", "New")).unwrap();
            }
            let changes = update.run(plan)?.changes;
            let document = changes[0].document(plan.config()).unwrap();
            Ok((document, Effects { changes, ..Effects::default() }))
        };
        let written = project.write(false, compute).unwrap();
        let saved = fs::read_to_string(&file).unwrap();
        assert!(saved.contains("# New") && saved.contains("review"), "{saved}");
        let plan = project.load().unwrap();
        assert!(std::ptr::eq(plan.document("plan/a.md").unwrap().text(), written.text()));
    }
}
