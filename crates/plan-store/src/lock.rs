//! The lock that every writer takes.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use plan_core::{Error, ErrorCode, Result};

use crate::error::Describe;

const PATIENCE: Duration = Duration::from_secs(60);

/// An OS lock, so it ends with its process. Its file is never deleted: two writers could otherwise
/// each lock a file of their own.
#[derive(Debug)]
pub(crate) struct Lock(File);

impl Lock {
    /// Locks `folder`, and makes it first if need be, hidden from git.
    pub(crate) fn take(folder: &Path) -> Result<Self> {
        Self::take_within(folder, PATIENCE)
    }

    fn take_within(folder: &Path, patience: Duration) -> Result<Self> {
        fs::create_dir_all(folder).or_cannot("create", folder)?;
        let [ignore, path] = [".gitignore", "lock"].map(|name| folder.join(name));
        // A repository could hold links here, to make us write through them.
        if let Some(link) = [folder, &ignore, &path].into_iter().find(|path| path.is_symlink()) {
            return Err(Error::new(ErrorCode::Io, format!("{} is a link", link.display()))
                .with_hint("remove it"));
        }
        if !fs::metadata(&ignore).is_ok_and(|file| file.len() > 0) {
            // On a full disk the empty file would stay, and show in `git status`.
            let written = fs::write(&ignore, "*\n");
            written.inspect_err(|_| drop(fs::remove_file(&ignore))).or_cannot("write", &ignore)?;
        }
        let file =
            File::options().create(true).append(true).open(&path).or_cannot("open", &path)?;
        let (start, mut pause) = (Instant::now(), Duration::from_micros(500));
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(error)) => return Err(error).or_cannot("lock", &path),
                Err(TryLockError::WouldBlock) if start.elapsed() >= patience => {
                    let message =
                        format!("another process has held {} for {patience:?}", path.display());
                    return Err(Error::new(ErrorCode::LockTimeout, message)
                        .with_hint("try again, or end that process"));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(pause),
            }
            pause = Duration::from_millis(10).min(pause * 2);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing alone would leave it held by a child that another thread is just starting.
        let _ = self.0.unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_is_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let held = Lock::take(folder.path()).unwrap();
        let second = || Lock::take_within(folder.path(), Duration::from_millis(20));
        assert_eq!(second().unwrap_err().code, ErrorCode::LockTimeout);
        drop(held);
        second().unwrap();
    }
}
