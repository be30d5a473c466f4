//! What the worktrees of one clone share: a folder in git's common directory, with a lock of its own.
//!
//! A writer takes its own plan's lock first and this one second. Readers take neither, since each
//! file here is replaced whole.

mod blobs;
mod edit;
mod worktree;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use plan_core::{Error, ErrorCode, Result, revision};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::blobs::Blobs;
pub(crate) use self::edit::SharedEdit;
pub(crate) use self::worktree::{Repository, Worktree};
use crate::error::{Describe, if_present};
use crate::layout::{self, Layout};
use crate::lock::Lock;

/// A JSON file in the shared folder.
pub(crate) trait Stored: Default + Serialize + DeserializeOwned {
    const NAME: &str;
    const VERSION: u32;
    /// What is lost if it is deleted.
    const LOSS: &str;
}

#[derive(Serialize, serde::Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Debug)]
pub(crate) struct Shared<'a> {
    pub layout: &'a Layout,
    /// `None` without git. The folder is then the plan's own.
    pub repository: Option<Repository>,
    folder: PathBuf,
}

impl<'a> Shared<'a> {
    /// Starts no process and writes nothing.
    pub(crate) fn of(layout: &'a Layout) -> Self {
        let repository = Repository::around(&layout.root);
        let folder = match &repository {
            // One repository can hold several plans, each with ids of its own.
            Some(repository) => {
                let dir = repository.prefix.join(layout.config.dir());
                let key = revision(layout::portable(&dir).unwrap_or_default().as_bytes());
                repository.common.join("plangraph").join(key)
            }
            None => layout.state().join("shared"),
        };
        Self { layout, repository, folder }
    }

    /// The worktree that is asking.
    pub(crate) fn here(&self) -> Worktree {
        let name = self.repository.as_ref().map(|repository| repository.name.clone());
        Worktree { name: name.unwrap_or_default(), root: self.layout.root.display().to_string() }
    }

    pub(crate) fn lock(&self) -> Result<Lock> {
        let lock = Lock::take(&self.folder)?;
        // A folder can be read-only while the lock's file in it is not.
        crate::commit::check_writable(&self.folder).or_cannot("write in", &self.folder)?;
        Ok(lock)
    }

    pub(crate) fn read<T: Stored>(&self) -> Result<T> {
        let path = self.folder.join(T::NAME);
        if !path.is_file() {
            return Ok(T::default());
        }
        let Some(bytes) = if_present(fs::read(&path)).or_cannot("read", &path)? else {
            return Ok(T::default());
        };
        parse(&bytes, &path)
    }

    pub(crate) fn write<T: Stored>(&self, _held: &Lock, content: &T) -> Result<()> {
        let (path, draft) = (self.folder.join(T::NAME), self.folder.join("draft"));
        let write = || {
            let bytes = serde_json::to_vec(&Versioned { version: T::VERSION, content })?;
            if_present(fs::remove_file(&draft))?;
            let mut file = File::create_new(&draft)?;
            file.write_all(&bytes)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        };
        write().or_cannot("write", &path)?;
        crate::commit::sync_folder(&self.folder);
        Ok(())
    }
}

pub(crate) fn parse<T: Stored>(bytes: &[u8], path: &Path) -> Result<T> {
    let stored = serde_json::from_slice::<Versioned<T>>(bytes).ok();
    stored.filter(|stored| stored.version == T::VERSION).map(|stored| stored.content).ok_or_else(
        || {
            let message = format!("{} is damaged, or from a newer plangraph", path.display());
            Error::new(ErrorCode::Io, message)
                .with_hint(format!("use that version, or delete the file and lose {}", T::LOSS))
        },
    )
}
