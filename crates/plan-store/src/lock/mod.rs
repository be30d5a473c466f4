//! The locks that writers take.
//!
//! A lock is the file `lock` in a folder, locked through the operating system, so it ends with its
//! process. Every release locks that same file, and so excludes every other.

mod neighbours;
mod queue;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use plan_core::{Error, ErrorCode, Result};
use same_file::Handle;

use self::queue::Queue;
use crate::cancel::Cancel;
use crate::error::Describe;
use crate::layout::{self, Layout};
use crate::portable::shown_path;

const FILE_NAME: &str = "lock";
const PATIENCE: Duration = Duration::from_secs(60);

/// One held lock. Its file is never deleted: two writers could otherwise each lock a file of their own.
#[derive(Debug)]
pub(crate) struct Lock(File);

impl Lock {
    /// Locks `folder`, and makes it first if need be, hidden from git.
    pub(crate) fn take(folder: &Path) -> Result<Self> {
        Self::take_unless(folder, &Cancel::default())
    }

    /// The same, for a call that its host may cancel meanwhile.
    pub(crate) fn take_unless(folder: &Path, cancel: &Cancel) -> Result<Self> {
        let file = create(folder)?;
        Wait::new(PATIENCE, cancel).for_lock(file, folder)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave it held by a child that another thread is just starting.
        let _ = self.0.unlock();
    }
}

/// The lock of a project, together with those of all projects that can write some of the same files.
#[derive(Debug)]
pub(crate) struct ProjectLock {
    /// Each lock with its path, by the identity of its file.
    held: HashMap<Handle, (PathBuf, Lock)>,
    /// The plan folders of those other projects.
    pub neighbours: Vec<PathBuf>,
}

impl ProjectLock {
    pub(crate) fn take(layout: &Layout, cancel: &Cancel) -> Result<Self> {
        Self::take_within(layout, &Wait::new(PATIENCE, cancel))
    }

    fn take_within(layout: &Layout, wait: &Wait) -> Result<Self> {
        loop {
            // Our file is made before we look for others. Of two projects that write for the first time
            // at once, at least one therefore finds the other, and takes both locks.
            create(&layout.state())?;
            let plan_folders = neighbours::find(layout);
            let pauses = wait.pauses.get();
            let lock = Self::take_each(layout, &plan_folders, wait)?;
            // During a wait, a plan folder can appear, or `git clean -x` can remove a lock's file.
            let has_waited = wait.pauses.get() != pauses;
            if !has_waited || lock.is_in_place() && neighbours::find(layout) == plan_folders {
                return Ok(lock);
            }
        }
    }

    fn take_each(layout: &Layout, plan_folders: &BTreeSet<PathBuf>, wait: &Wait) -> Result<Self> {
        let mut held = HashMap::new();
        let mut neighbours = Vec::new();
        // All writers go in the order of the paths, so no two can wait for each other.
        for plan_folder in plan_folders {
            let folder = plan_folder.join(layout::STATE);
            let path = folder.join(FILE_NAME);
            let is_ours = plan_folder == layout.state_holder();
            let file = if is_ours { Some(create(&folder)?) } else { open_neighbours(&path)? };
            let Some(file) = file else { continue };
            // A copy made with hard links has the same lock under a second path.
            let identity = file.try_clone().and_then(Handle::from_file).or_cannot("open", &path)?;
            if let Entry::Vacant(entry) = held.entry(identity) {
                entry.insert((path, wait.for_lock(file, &folder)?));
            }
            if !is_ours {
                neighbours.push(plan_folder.clone());
            }
        }
        Ok(Self { held, neighbours })
    }

    /// Whether each locked file is still the one that another writer would open.
    fn is_in_place(&self) -> bool {
        self.held
            .iter()
            .all(|(identity, (path, _))| Handle::from_path(path).is_ok_and(|now| now == *identity))
    }
}

/// Opens the lock file in `folder`, and makes both if need be.
fn create(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder).or_cannot("create", folder)?;
    let ignore = folder.join(".gitignore");
    let path = folder.join(FILE_NAME);
    // A repository could hold links here, to make us write through them.
    if let Some(link) = [folder, &ignore, &path].into_iter().find(|path| path.is_symlink()) {
        return Err(Error::new(ErrorCode::Io, format!("{} is a link", shown_path(link)))
            .with_hint("remove it"));
    }
    if !fs::metadata(&ignore).is_ok_and(|file| file.len() > 0) {
        // On a full disk the empty file would stay, and show in `git status`.
        let written = fs::write(&ignore, "*\n");
        written.inspect_err(|_| drop(fs::remove_file(&ignore))).or_cannot("write", &ignore)?;
    }
    // Windows cannot lock a file that is opened only for appending.
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options.open(&path).or_cannot("open", &path)
}

/// Opens the lock file of another project, unless it is gone or is hidden from this user.
fn open_neighbours(path: &Path) -> Result<Option<File>> {
    // Network disks lock only a file that is open for writing, but this one may be another user's.
    let writable = File::options().read(true).write(true).open(path);
    match writable.or_else(|_| File::open(path)) {
        Ok(file) => Ok(Some(file)),
        Err(error) => match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => Ok(None),
            _ => Err(error).or_cannot("open", path),
        },
    }
}

/// One writer's wait, which may be for several locks in a row.
struct Wait<'a> {
    start: Instant,
    patience: Duration,
    cancel: &'a Cancel,
    /// How often it has slept so far.
    pauses: Cell<usize>,
}

impl<'a> Wait<'a> {
    fn new(patience: Duration, cancel: &'a Cancel) -> Self {
        Self { start: Instant::now(), patience, cancel, pauses: Cell::new(0) }
    }

    /// Locks `file`, the lock file in `folder`, once the writers that came earlier have had it.
    fn for_lock(&self, file: File, folder: &Path) -> Result<Lock> {
        let path = folder.join(FILE_NAME);
        let mut queue = Queue::at(folder);
        loop {
            self.cancel.check()?;
            let ahead = queue.writers_ahead();
            if ahead == 0 {
                match file.try_lock() {
                    Ok(()) => return Ok(Lock(file)),
                    Err(TryLockError::WouldBlock) => {}
                    Err(TryLockError::Error(error)) => return Err(error).or_cannot("lock", &path),
                }
            }
            if self.start.elapsed() >= self.patience {
                let message = format!(
                    "other processes have held {} for {:?}",
                    shown_path(&path),
                    self.patience
                );
                return Err(Error::new(ErrorCode::LockTimeout, message)
                    .with_hint("try again, or end the process that holds it"));
            }
            queue.keep_place();
            self.pauses.set(self.pauses.get() + 1);
            std::thread::sleep(pause(ahead));
        }
    }
}

/// Writers far back in the queue look less often, which leaves the processor to the one at work.
fn pause(writers_ahead: usize) -> Duration {
    Duration::from_millis(1 + 2 * writers_ahead.min(100) as u64)
}
