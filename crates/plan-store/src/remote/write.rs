//! A write in a project whose clones share their claims: rehearse, agree with the remote, and then write.

use std::collections::BTreeSet;

use plan_core::{Error, ErrorCode, Result, Workspace};

use super::Remote;
use super::contact::Contact;
use super::memory::Memory;
use super::wish::{Moment, Wish};
use crate::Project;
use crate::layout::Layout;
use crate::shared::Shared;
use crate::write::Effects;

/// How many ids a warning names.
const NAMED_IDS: usize = 5;

/// What a write needs of the remote.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It makes contact only if other clones need to be told something, and goes on without.
    Edit,
    /// It always makes contact, and goes on without.
    Release,
    /// It always makes contact, and is refused without.
    Claim,
    /// A claim that goes on without.
    LocalClaim,
}

/// One write, which may be computed several times.
struct Write<'a, F> {
    project: &'a Project,
    layout: &'a Layout,
    purpose: Purpose,
    compute: F,
}

impl Project {
    pub(crate) fn write_among_clones<T>(
        &self,
        layout: &Layout,
        purpose: Purpose,
        compute: impl Fn(&Shared, &mut Workspace) -> Result<(T, Effects)>,
    ) -> Result<T> {
        let write = Write { project: self, layout, purpose, compute };
        loop {
            // Another process of this clone can change the plan between the rehearsal and the write.
            if let Some(output) = write.attempt()? {
                return Ok(output);
            }
        }
    }

    /// Runs `compute` with no lock, and saves nothing.
    pub(super) fn rehearse(
        &self,
        layout: &Layout,
        compute: impl Fn(&Shared, &mut Workspace) -> Result<Effects>,
    ) -> Result<Wish> {
        let plan = self.scan(layout)?;
        let moment = Moment::rehearsal()?;
        let mut shared = Shared::of(layout, &plan);
        shared.moment = Some(moment.clone());
        let effects = compute(&shared, &mut plan.clone())?;
        Ok(Wish::of(&shared, moment, &plan, &effects))
    }
}

impl<T, F: Fn(&Shared, &mut Workspace) -> Result<(T, Effects)>> Write<'_, F> {
    /// Gives `None` if the write turned out to need something else than its rehearsal did.
    fn attempt(&self) -> Result<Option<T>> {
        if self.purpose == Purpose::Edit {
            let wish = self.rehearse()?;
            let memory = self.memory();
            let untold = memory.untold(&wish, &self.layout.config);
            if untold.is_empty() {
                return self.write(&wish, &[]);
            }
            if let Some(failure) = &memory.failure
                && failure.is_recent()
                && !wish.is_urgent
            {
                let warnings = warnings_without_remote(&wish, untold, &failure.to_error());
                return self.write(&wish, &warnings);
            }
        }
        match Contact::open(self.project, self.layout) {
            Ok(mut contact) => {
                let outcome = self.with_contact(&mut contact);
                // The write stands either way, and the next contact finds the rest out again.
                let _ = contact.save();
                outcome
            }
            Err(cause) => {
                let (wish, warnings) = self.go_on_without(cause, &self.memory())?;
                self.write(&wish, &warnings)
            }
        }
    }

    fn with_contact(&self, contact: &mut Contact) -> Result<Option<T>> {
        let agreed = contact.agree(|| self.rehearse());
        let is_agreed = agreed.is_ok();
        let (wish, mut warnings) = match agreed {
            Ok(wish) => (wish, Vec::new()),
            Err(cause)
                if matches!(cause.code, ErrorCode::RemoteUnavailable | ErrorCode::LockTimeout) =>
            {
                self.go_on_without(cause, &contact.memory)?
            }
            Err(refusal) => {
                contact.tell_the_rest();
                return Err(refusal);
            }
        };
        let clashes = contact.memory.clashes.iter().filter(|clash| !clash.is_told);
        warnings.extend(clashes.map(|clash| clash.message.clone()));

        let own_ids = contact.memory.own_ids.clone();
        if !is_agreed && !wish.new_ids.is_empty() {
            // Stopped after this, the write skips an id. The other way round a clash would go unnoticed.
            contact.memory.note_unreserved(&wish);
            let _ = contact.save();
        }
        let written = self.write(&wish, &warnings);
        if matches!(written, Ok(Some(_))) {
            contact.memory.note_written(&wish);
        } else {
            contact.memory.own_ids = own_ids;
        }
        if written.is_err() && is_agreed {
            contact.tell_the_rest();
        }
        written
    }

    /// The wish and the warnings of a write that the remote has not agreed to, unless it must be refused.
    fn go_on_without(&self, mut cause: Error, memory: &Memory) -> Result<(Wish, Vec<String>)> {
        if self.purpose == Purpose::Claim {
            let local =
                "with `local` it is claimed in this clone alone, and another may take it too";
            let hint = cause.hint.take().unwrap_or_else(|| "try again later".to_owned());
            cause.message = format!("nothing was claimed: {}", cause.message);
            return Err(cause.with_hint(format!("{hint}; {local}")));
        }
        let wish = self.rehearse()?;
        // A remote that is only busy has very likely just given the same id to another clone.
        if cause.code == ErrorCode::LockTimeout && !wish.new_ids.is_empty() {
            return Err(cause);
        }
        let mut warnings =
            warnings_without_remote(&wish, memory.untold(&wish, &self.layout.config), &cause);
        if self.purpose != Purpose::Edit && warnings.is_empty() {
            warnings.push(format!("the latest claims of other clones are not known: {cause}"));
        }
        Ok((wish, warnings))
    }

    fn rehearse(&self) -> Result<Wish> {
        self.project.cancel.check()?;
        self.project.rehearse(self.layout, |shared, plan| Ok((self.compute)(shared, plan)?.1))
    }

    fn memory(&self) -> Memory {
        Remote::of(self.layout).and_then(|remote| Memory::read(&remote)).unwrap_or_default()
    }

    fn write(&self, wish: &Wish, warnings: &[String]) -> Result<Option<T>> {
        let moment = Moment { is_rehearsal: false, ..wish.moment.clone() };
        self.project.write_to_disk(self.layout, Some(moment), |shared, plan| {
            let before = plan.clone();
            plan.env_mut().warnings.extend_from_slice(warnings);
            let (output, effects) = (self.compute)(shared, plan)?;
            if wish.covers(&before, &effects) {
                return Ok((Some(output), effects));
            }
            Ok((None, Effects::default()))
        })
    }
}

fn warnings_without_remote(wish: &Wish, untold: BTreeSet<String>, cause: &Error) -> Vec<String> {
    let is_claimed =
        |id: &String| wish.ledger.holds.get(id).is_some_and(|hold| hold.token == wish.moment.token);
    let (new, rest): (Vec<_>, Vec<_>) =
        untold.into_iter().partition(|id| wish.new_ids.contains_key(id));
    let (claimed, others): (Vec<_>, Vec<_>) = rest.into_iter().partition(is_claimed);
    let mut warnings = Vec::new();
    if !new.is_empty() {
        let verb = if new.len() == 1 { "is" } else { "are" };
        let ids = some_of(&new);
        warnings.push(format!(
            "{ids} {verb} not reserved, so another clone may make the same: {cause}"
        ));
    }
    for id in claimed {
        warnings.push(format!(
            "{id} is claimed in this clone alone, so another may take it too: {cause}"
        ));
    }
    if !others.is_empty() {
        let ids = some_of(&others);
        warnings.push(format!(
            "other clones do not know the latest of {ids} until `plan sync` succeeds: {cause}"
        ));
    }
    warnings
}

fn some_of(ids: &[String]) -> String {
    match ids.split_at_checked(NAMED_IDS) {
        Some((named, rest)) if !rest.is_empty() => {
            format!("{} and {} more", named.join(", "), rest.len())
        }
        _ => ids.join(", "),
    }
}
