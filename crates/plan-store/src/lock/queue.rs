//! The order in which waiting writers get a lock.
//!
//! The operating system gives a free lock to whoever asks first, so one writer could lose every time.
//! A writer that has to wait therefore leaves a ticket, an empty file named after the time of its
//! arrival, and asks for the lock only when no earlier ticket is left.
//!
//! The queue decides only the order, and the lock alone keeps writers apart. So a failure here, as in a
//! folder that is read-only, costs a writer its place and never its write.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

/// A waiting writer touches its ticket each time it looks. After this long without that, it is
/// passed over, since it was killed or suspended.
const SILENCE: Duration = Duration::from_secs(2);

/// No writer waits this long, so an older ticket is litter.
const LITTER: Duration = super::PATIENCE.saturating_mul(2);

/// One writer's view of the queue for a lock. Dropping it leaves the queue.
pub(super) struct Queue {
    folder: PathBuf,
    ticket: Option<NamedTempFile>,
}

impl Queue {
    /// The queue for the lock in `lock_folder`, not yet joined.
    pub(super) fn at(lock_folder: &Path) -> Self {
        Self { folder: lock_folder.join("queue"), ticket: None }
    }

    /// How many writers came before this one, and are still waiting.
    pub(super) fn writers_ahead(&self) -> usize {
        // A repository could hold a link here, to make us remove files elsewhere.
        if self.folder.is_symlink() {
            return 0;
        }
        let ours = self.ticket.as_ref().and_then(|ticket| ticket.path().file_name());
        let tickets = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut ahead = 0;
        for ticket in tickets.filter(|ticket| ours.is_none_or(|ours| ticket.file_name() < ours)) {
            // On Windows the listing has an old time for a file that is still open.
            let Ok(touched) = fs::symlink_metadata(ticket.path()).and_then(|file| file.modified())
            else {
                continue;
            };
            // A time in the future counts by its distance too, since the clock may have been set back.
            let silence = touched.elapsed().unwrap_or_else(|early| early.duration());
            if silence < SILENCE {
                ahead += 1;
            } else if silence > LITTER {
                let _ = fs::remove_file(ticket.path());
            }
        }
        ahead
    }

    /// Joins the queue, or shows that this writer is still waiting in it.
    pub(super) fn keep_place(&mut self) {
        match &self.ticket {
            Some(ticket) => drop(ticket.as_file().set_modified(SystemTime::now())),
            None => self.ticket = self.new_ticket(),
        }
    }

    fn new_ticket(&self) -> Option<NamedTempFile> {
        if self.folder.is_symlink() {
            return None;
        }
        fs::create_dir_all(&self.folder).ok()?;
        let arrival = SystemTime::UNIX_EPOCH.elapsed().ok()?.as_nanos();
        NamedTempFile::with_prefix_in(format!("{arrival:020}-"), &self.folder).ok()
    }
}
