//! The record of a write of several files, from which anyone can finish it.
//!
//! The new contents are staged first. The write has happened once the journal is in place: from then
//! on readers see the staged files, and the next writer moves whatever is left of them.
//!
//! git ignores the journal, so it outlasts a reset or a switch of branches. The rest of the write no
//! longer fits the files then, and neither readers nor writers apply it.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use plan_core::internal::without_case;
use plan_core::{Change, Error, ErrorCode, Result, Workspace, revision};
use serde::{Deserialize, Serialize};

use crate::error::{Describe, if_present};
use crate::git::Git;
use crate::layout::{self, Layout};
use crate::portable::{names_beside, retrying, shown_path};

const VERSION: u32 = 1;

/// A reader that writers keep overtaking answers in the end, with each file whole.
const MOST_LOOKS: usize = 5;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Journal {
    version: u32,
    pub entries: Vec<Entry>,
}

/// One file. Its new content is staged under its index in the list.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub path: String,
    /// The revision before, and after. `None` is no file.
    pub old: Option<String>,
    pub new: Option<String>,
    /// If this is one half of a rename that changes only case, the revision that the file has under
    /// its other name. Many disks find it under both.
    #[serde(skip)]
    twin: Option<String>,
}

/// How far an entry has come.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// The file is as it was before the write.
    Pending,
    /// The file is as the write leaves it.
    Done,
    /// Something else changed the file before the write reached it.
    Overtaken,
    /// The file got its new text, and is now as it was before.
    Undone,
    /// The file got its new text, and something else has changed it since.
    Superseded,
}

impl Journal {
    pub(crate) fn of(changes: &[Change]) -> Self {
        let entry = |change: &Change| Entry {
            path: change.path().to_owned(),
            old: change.expected_revision().map(str::to_owned),
            new: change.bytes().map(|bytes| revision(&bytes)),
            twin: None,
        };
        Self { version: VERSION, entries: changes.iter().map(entry).collect() }.with_twins()
    }

    fn with_twins(mut self) -> Self {
        let mut seen = HashMap::new();
        for index in 0..self.entries.len() {
            let Some(other) = seen.insert(without_case(&self.entries[index].path), index) else {
                continue;
            };
            for [removed, added] in [[index, other], [other, index]] {
                if self.entries[removed].new.is_none() && self.entries[added].old.is_none() {
                    self.entries[removed].twin = self.entries[added].new.clone();
                    self.entries[added].twin = self.entries[removed].old.clone();
                }
            }
        }
        self
    }

    /// The indexes of the entries in the order of applying them. A file goes before its twin comes.
    pub(crate) fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.entries.len());
        order.sort_by_key(|&index| {
            let entry = &self.entries[index];
            entry.twin.is_some() && entry.new.is_some()
        });
        order
    }

    pub(crate) fn path(layout: &Layout) -> PathBuf {
        layout.state().join("journal.json")
    }

    pub(crate) fn staging(layout: &Layout) -> PathBuf {
        layout.state().join("staged")
    }

    pub(crate) fn staged(layout: &Layout, index: usize) -> PathBuf {
        Self::staging(layout).join(index.to_string())
    }

    /// The journal of a write that is under way or was interrupted.
    pub(crate) fn read(layout: &Layout) -> Result<Option<Self>> {
        let path = Self::path(layout);
        if !path.is_file() {
            return Ok(None);
        }
        let Some(bytes) = if_present(retrying(|| fs::read(&path))).or_cannot("read", &path)? else {
            return Ok(None);
        };
        let journal = serde_json::from_slice::<Self>(&bytes)
            .ok()
            .filter(|journal| journal.version == VERSION)
            .filter(|journal| journal.entries.iter().all(|entry| entry.is_ours(layout)));
        journal.map(Self::with_twins).map(Some).ok_or_else(|| {
            let message = format!("{} is damaged, or from a newer plangraph", shown_path(&path));
            let hint =
                "finish the write with that version, or delete the file to give the write up";
            Error::new(ErrorCode::Io, message).with_hint(hint)
        })
    }

    /// Refuses to go on if a staged file is no longer what was written, as after a faulty copy.
    pub(crate) fn check_staged(&self, layout: &Layout) -> Result<()> {
        for (index, entry) in self.entries.iter().enumerate() {
            let staged = Self::staged(layout, index);
            let bytes = if_present(layout::read(&staged)).or_cannot("read", &staged)?;
            if bytes.is_some_and(|bytes| Some(revision(&bytes)) != entry.new) {
                let message =
                    format!("the new text of {} in {} is damaged", entry.path, shown_path(&staged));
                let hint =
                    format!("delete {} to give that write up", shown_path(Self::path(layout)));
                return Err(Error::new(ErrorCode::Io, message).with_hint(hint));
            }
        }
        Ok(())
    }

    pub(crate) fn state(&self, layout: &Layout, index: usize) -> Result<State> {
        let entry = &self.entries[index];
        // This is asked first, since a live writer may move the staged file between the two looks.
        let was_moved = entry.new.is_some() && !Self::staged(layout, index).exists();
        let now = entry.on_disk(layout)?;
        if now == entry.new {
            Ok(State::Done)
        } else if now == entry.old {
            Ok(if was_moved { State::Undone } else { State::Pending })
        } else {
            Ok(if was_moved { State::Superseded } else { State::Overtaken })
        }
    }

    /// The state of each entry, in order.
    pub(crate) fn states(&self, layout: &Layout) -> Result<Vec<State>> {
        (0..self.entries.len()).map(|index| self.state(layout, index)).collect()
    }

    /// Whether the files were reset or switched, so that no more of this write may be applied.
    ///
    /// A file with a text that the journal does not know may only have been edited by hand. It is taken
    /// for that unless git has been at work since the journal was written.
    pub(crate) fn is_outdated(&self, layout: &Layout, states: &[State]) -> Result<bool> {
        let mut repositories = BTreeSet::new();
        for (entry, state) in self.entries.iter().zip(states) {
            match state {
                State::Pending | State::Done => {}
                State::Undone => return Ok(true),
                State::Overtaken | State::Superseded => {
                    repositories
                        .extend(Git::around(&layout.place(&entry.path)?).map(|it| it.checkout.top));
                }
            }
        }
        let recorded = modified(&Self::path(layout));
        Ok(repositories.iter().any(|top| last_work_of_git(top) >= recorded))
    }

    /// The plan that `scan` reads, with any write of several files whole or not at all.
    ///
    /// Readers take no lock. If such a write began or ended meanwhile, this looks again.
    pub(crate) fn look(
        layout: &Layout,
        mut scan: impl FnMut() -> Result<Workspace>,
    ) -> Result<Workspace> {
        // The folder's time alone would miss a journal that goes in the same tick of the clock as it came.
        let activity = || (modified(&layout.state()), Self::path(layout).exists());
        let mut looks = 0;
        loop {
            let before = activity();
            let mut plan = scan()?;
            if let Some(journal) = Self::read(layout)? {
                // A file that cannot be read is reported by the scan, and hides no other.
                let states = journal.states(layout).unwrap_or_default();
                if !journal.is_outdated(layout, &states)? {
                    journal.overlay(layout, &mut plan)?;
                }
            }
            looks += 1;
            if activity() == before || looks == MOST_LOOKS {
                return Ok(plan);
            }
        }
    }

    /// Shows `plan` as it will be once the write is finished, without writing anything.
    pub(crate) fn overlay(&self, layout: &Layout, plan: &mut Workspace) -> Result<()> {
        for (index, entry) in self.entries.iter().enumerate() {
            let seen = plan.document(&entry.path).map(|document| document.revision());
            if seen != entry.old.as_deref() || !layout.config.reads(&entry.path) {
                continue;
            }
            let is_new = |bytes: &Vec<u8>| Some(revision(bytes)) == entry.new;
            // A live writer may have moved the staged file into place a moment ago.
            let places = [Self::staged(layout, index), layout.place(&entry.path)?];
            match places.iter().find_map(|place| layout::read(place).ok().filter(is_new)) {
                Some(bytes) => plan.set_file(&entry.path, bytes)?,
                None if entry.new.is_none() => drop(plan.remove_file(&entry.path)?),
                None => {}
            }
        }
        Ok(())
    }
}

impl Entry {
    /// A journal can also arrive with a clone. It must then gain nothing that the clone's own files
    /// could not: no write into git's folder, where a hook would run, and none outside the project.
    fn is_ours(&self, layout: &Layout) -> bool {
        let is_revision = |text: &String| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_gits = |place: PathBuf| {
            let inside = place.strip_prefix(&layout.root).unwrap_or(&place);
            inside.iter().any(|part| part.eq_ignore_ascii_case(".git"))
        };
        self.new.iter().all(is_revision) && !layout.place(&self.path).map_or(true, is_gits)
    }

    /// The revision that the file has now, or `None` if there is no such file.
    pub(crate) fn on_disk(&self, layout: &Layout) -> Result<Option<String>> {
        let place = layout.place(&self.path)?;
        let bytes = if_present(layout::read(&place)).or_cannot("read", &place)?;
        let found = bytes.map(|bytes| revision(&bytes));
        let is_listed = || {
            let own_name = layout::file_name(&self.path);
            names_beside(&layout.root.join(&self.path)).any(|name| name == own_name)
        };
        let is_twin = found.is_some() && found == self.twin && !is_listed();
        Ok(if is_twin { None } else { found })
    }
}

/// When git last wrote its index, as it does whenever it changes files in the working tree at `top`.
fn last_work_of_git(top: &Path) -> Option<SystemTime> {
    let folder = Git::around(top)?.run(["rev-parse", "--absolute-git-dir"]).ok()?;
    modified(&Path::new(String::from_utf8_lossy(&folder).trim_end()).join("index"))
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}
