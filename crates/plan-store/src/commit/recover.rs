//! What a writer does about an interrupted write before it starts its own.

use std::fs;
use std::path::{Path, PathBuf};

use plan_core::{Error, ErrorCode, Result};

use super::{Writer, sync_folder, sync_folders, write_synced};
use crate::error::if_present;
use crate::journal::{Journal, State};
use crate::layout::{self, Layout};
use crate::locate;
use crate::portable::{retrying, shown_path};

impl Writer<'_> {
    /// Finishes this project's interrupted write, and those of other projects that touch its files.
    pub(super) fn recover(&self) -> Result<()> {
        if let Some(journal) = Journal::read(self.layout)? {
            journal.check_staged(self.layout)?;
            let states = journal.states(self.layout)?;
            if journal.is_outdated(self.layout, &states)? {
                self.give_up(&journal, &states)?;
            } else {
                self.finish(self.layout, &journal)?;
            }
        }
        for plan_folder in &self.lock.neighbours {
            if let Some((layout, journal)) = self.shared_write(plan_folder) {
                self.finish(&layout, &journal)?;
            }
        }
        Ok(())
    }

    /// The interrupted write in another plan folder, if it touches our files and can be finished whole.
    /// Any other is left for that project's own next write, whose user is the one to hear of it.
    fn shared_write(&self, plan_folder: &Path) -> Option<(Layout, Journal)> {
        // A journal from outside the project is not trusted to write in it.
        if !self.layout.holds(plan_folder) {
            return None;
        }
        let location = locate::at(plan_folder).ok()?;
        let theirs = Layout::read(&location.root, location.dir.as_deref()).ok()?;
        if theirs.state_holder() != plan_folder {
            return None;
        }
        let journal = Journal::read(&theirs).ok()??;
        journal.check_staged(&theirs).ok()?;
        let states = journal.states(&theirs).ok()?;
        let is_whole = states.iter().all(|state| matches!(state, State::Pending | State::Done));

        let ours: Vec<PathBuf> = self.layout.real_folders().collect();
        let mut places = journal.entries.iter().filter_map(|entry| theirs.place(&entry.path).ok());
        let is_shared = places.any(|place| ours.iter().any(|folder| place.starts_with(folder)));
        (is_whole && is_shared).then_some((theirs, journal))
    }

    /// Applies what is left of a journal. A file that someone has edited since stays as they left it.
    pub(super) fn finish(&self, layout: &Layout, journal: &Journal) -> Result<()> {
        let mut unapplied = Vec::new();
        for index in journal.order() {
            match journal.state(layout, index)? {
                State::Pending => self.put(layout, journal, index)?,
                State::Overtaken => unapplied.push(self.set_aside(layout, journal, index)?),
                State::Done | State::Undone | State::Superseded => {}
            }
        }
        self.close(layout, journal)?;
        if unapplied.is_empty() {
            return Ok(());
        }
        Err(not_applied(format!(
            "an interrupted write could not be applied to files edited since: {}",
            unapplied.join(", ")
        )))
    }

    /// Applies no more of a journal, and keeps the texts that it had yet to write.
    fn give_up(&self, journal: &Journal, states: &[State]) -> Result<()> {
        let mut applied = Vec::new();
        let mut unapplied = Vec::new();
        let mut changed = Vec::new();
        for (index, (entry, state)) in journal.entries.iter().zip(states).enumerate() {
            match state {
                State::Done => applied.push(entry.path.clone()),
                State::Pending | State::Overtaken => {
                    unapplied.push(self.set_aside(self.layout, journal, index)?);
                }
                State::Undone | State::Superseded => changed.push(entry.path.clone()),
            }
        }
        self.close(self.layout, journal)?;
        if unapplied.is_empty() {
            // The write was complete before its files changed again.
            return Ok(());
        }
        let mut message =
            "an interrupted write was given up, since its files have been reset or switched"
                .to_owned();
        for (label, paths) in [
            ("Not applied", unapplied),
            ("Applied, and changed since", changed),
            ("Still applied", applied),
        ] {
            if !paths.is_empty() {
                message += &format!(". {label}: {}", paths.join(", "));
            }
        }
        Err(not_applied(message))
    }

    /// Keeps an entry's new text where no later write clears it. Names the file, and that place.
    fn set_aside(&self, layout: &Layout, journal: &Journal, index: usize) -> Result<String> {
        let entry = &journal.entries[index];
        let Some(new) = &entry.new else {
            return Ok(format!("{} (it was to be removed)", entry.path));
        };
        // A copy leaves the journal true, should this writer be interrupted too.
        let aside = layout.state().join(format!("unapplied-{new}"));
        self.step("write", &aside, || {
            let staged = Journal::staged(layout, index);
            if_present(retrying(|| fs::remove_file(&aside)))?;
            write_synced(&aside, &layout::read(&staged)?, Some(&staged))
        })?;
        Ok(format!("{} (its new text is in {})", entry.path, shown_path(&aside)))
    }

    fn close(&self, layout: &Layout, journal: &Journal) -> Result<()> {
        sync_folders(layout, journal)?;
        let path = Journal::path(layout);
        self.step("remove", &path, || retrying(|| fs::remove_file(&path)))?;
        sync_folder(&layout.state());
        Ok(())
    }
}

fn not_applied(message: String) -> Error {
    Error::new(ErrorCode::StaleRevision, message)
        .with_hint("take over what you need, check with `plan validate`, then run this again")
}
