//! Puts changes on disk so that, whenever it stops, each file is old or new and the set is all or none.

mod recover;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use plan_core::{Change, Error, ErrorCode, Result};

use crate::cancel::Cancel;
use crate::error::{Describe, if_present};
use crate::journal::Journal;
use crate::layout::Layout;
use crate::lock::ProjectLock;
use crate::portable::retrying;

/// The right to write. It exists only while the lock is held, and after recovery.
pub(crate) struct Writer<'a> {
    layout: &'a Layout,
    lock: ProjectLock,
    cancel: &'a Cancel,
    /// Runs before each step that changes the disk. Tests make it fail, or never return.
    before_step: &'a dyn Fn() -> io::Result<()>,
}

impl<'a> Writer<'a> {
    /// Takes the lock, and finishes any write that was interrupted.
    pub(crate) fn begin(layout: &'a Layout, cancel: &'a Cancel) -> Result<Self> {
        Self::begin_with(layout, cancel, &|| Ok(()))
    }

    fn begin_with(
        layout: &'a Layout,
        cancel: &'a Cancel,
        before_step: &'a dyn Fn() -> io::Result<()>,
    ) -> Result<Self> {
        let writer = Self { layout, lock: ProjectLock::take(layout, cancel)?, cancel, before_step };
        writer.recover()?;
        Ok(writer)
    }

    pub(crate) fn commit(&self, changes: &[Change]) -> Result<()> {
        self.cancel.check()?;
        if changes.is_empty() {
            return Ok(());
        }
        let journal = Journal::of(changes);
        if let Err(error) = self.prepare(changes, &journal) {
            // Gives the space back. What is left if this fails too goes with the next write.
            let _ = self.clear_staging();
            return Err(error);
        }
        if changes.len() == 1 {
            self.put(self.layout, &journal, 0)?;
            return sync_folders(self.layout, &journal);
        }
        self.finish(self.layout, &journal).map_err(|error| match error.code {
            ErrorCode::Io => {
                error.with_hint("the change is recorded, and the next write will complete it")
            }
            _ => error,
        })
    }

    /// All that can fail for lack of space or permission, done while nothing has changed yet.
    fn prepare(&self, changes: &[Change], journal: &Journal) -> Result<()> {
        self.clear_staging()?;
        for (index, change) in changes.iter().enumerate() {
            let place = self.layout.place(change.path())?;
            let folder = place.parent().unwrap_or(&place);
            let like = self.layout.place(change.moved_from().unwrap_or(change.path()))?;
            self.step("write", &place, || {
                fs::create_dir_all(folder)?;
                check_writable(folder)?;
                // Windows replaces no such file, and finding that out later would leave half a write.
                if cfg!(windows) && fs::metadata(&place).is_ok_and(|it| it.permissions().readonly())
                {
                    return Err(io::Error::other("it is read-only"));
                }
                let Some(bytes) = change.bytes() else { return Ok(()) };
                write_synced(&Journal::staged(self.layout, index), &bytes, Some(&like))
            })?;
        }
        // Editors take no lock, so look once more, as late as possible.
        for entry in &journal.entries {
            if entry.on_disk(self.layout)? != entry.old {
                return Err(match entry.old {
                    None => Error::new(
                        ErrorCode::FileExists,
                        format!("{} is already there", entry.path),
                    ),
                    Some(_) => Error::new(
                        ErrorCode::StaleRevision,
                        format!("{} changed meanwhile", entry.path),
                    )
                    .with_hint("nothing was written; try again"),
                });
            }
        }
        if changes.len() > 1 {
            let draft = Journal::staging(self.layout).join("journal");
            let path = Journal::path(self.layout);
            self.step("write", &draft, || {
                write_synced(&draft, &serde_json::to_vec(journal)?, None)
            })?;
            sync_folder(&Journal::staging(self.layout));
            self.step("write", &path, || retrying(|| fs::rename(&draft, &path)))?;
            sync_folder(&self.layout.state());
        }
        Ok(())
    }

    fn put(&self, layout: &Layout, journal: &Journal, index: usize) -> Result<()> {
        let entry = &journal.entries[index];
        let place = layout.place(&entry.path)?;
        match entry.new {
            Some(_) => {
                self.step("write", &place, || rename(&Journal::staged(layout, index), &place))
            }
            None => self.step("remove", &place, || retrying(|| fs::remove_file(&place))),
        }
    }

    /// The folder itself stays, since readers take a change in its parent for a journal's coming or going.
    fn clear_staging(&self) -> Result<()> {
        let staging = Journal::staging(self.layout);
        self.step("clear", &staging, || {
            if staging.is_symlink() {
                fs::remove_file(&staging)?;
            }
            fs::create_dir_all(&staging)?;
            for entry in fs::read_dir(&staging)? {
                let path = entry?.path();
                retrying(|| fs::remove_file(&path))?;
            }
            Ok(())
        })
    }

    fn step(&self, action: &str, path: &Path, step: impl FnOnce() -> io::Result<()>) -> Result<()> {
        (self.before_step)().and_then(|()| step()).or_cannot(action, path)
    }
}

/// Writes a new file, with the mode and owner of `like` if that exists.
fn write_synced(path: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    if let Some(old) = like.map_or(Ok(None), |like| if_present(fs::metadata(like)))? {
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            // Only root may give a file away, and only root would otherwise take one over.
            let _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let folder = to.parent().unwrap_or(to);
    fs::create_dir_all(folder)?;
    match retrying(|| fs::rename(from, to)) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            // It is removed again if the copy fails. `make_in` does not mark it as temporary on Windows.
            let copy = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            fs::copy(from, copy.path())?;
            copy.as_file().sync_all()?;
            retrying(|| fs::rename(copy.path(), to))?;
            retrying(|| fs::remove_file(from))
        }
        other => other,
    }
}

fn sync_folders(layout: &Layout, journal: &Journal) -> Result<()> {
    let mut folders = BTreeSet::new();
    for entry in &journal.entries {
        folders.extend(layout.place(&entry.path)?.parent().map(Path::to_owned));
    }
    for folder in folders {
        sync_folder(&folder);
    }
    Ok(())
}

/// Makes a rename survive a power cut. Some systems cannot, and the write is no less done there.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = open_folder(folder).and_then(|folder| folder.sync_all());
}

#[cfg(not(windows))]
fn open_folder(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows opens a folder only with this flag, and flushes only what is open for writing.
#[cfg(windows)]
fn open_folder(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    File::options().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(folder)
}

#[cfg(unix)]
pub(crate) fn check_writable(folder: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(folder, rustix::fs::Access::WRITE_OK)?)
}

#[cfg(not(unix))]
pub(crate) fn check_writable(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder).map(drop)
}
