//! What the worktrees of one clone share: folders in git's common directory, each with a lock.
//!
//! Most plans have one such folder; see [`homes`] for those that have more. A writer takes its own
//! plan's lock first and these second. Readers take none, since each file here is replaced whole.

mod blobs;
mod homes;
mod worktree;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use plan_core::{Error, ErrorCode, Result, Workspace};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use self::blobs::Blobs;
use self::homes::{Home, Label};
pub(crate) use self::worktree::{Repository, Worktree};
use crate::error::{Describe, if_present};
use crate::git::KeptAnswers;
use crate::git::places::Places;
use crate::layout::{Layout, relative};
use crate::lock::Lock;
use crate::portable::{retrying, shown_path};
use crate::remote::Moment;
use crate::walk::walk;

/// The folder beside the homes that has what is known of remotes.
pub(crate) const REMOTES: &str = "remotes";

/// A JSON file in the shared folder.
pub(crate) trait Stored: Default + Serialize + DeserializeOwned {
    const NAME: &str;
    const VERSION: u32;
    /// What is lost if it is deleted.
    const LOSS: &str;

    /// Adds what another home of the same plan has stored.
    fn absorb(&mut self, _other: Self) {}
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
    /// `None` without git.
    pub repository: Option<Repository>,
    homes: Vec<Home>,
    /// What a write goes by in place of the clock, if other clones are told of it beforehand.
    pub moment: Option<Moment>,
    /// What git has told earlier queries. A write always asks anew.
    pub kept_answers: Option<&'a KeptAnswers>,
}

/// The locks of all homes.
pub(crate) struct SharedLock {
    _held: Vec<Lock>,
}

impl<'a> Shared<'a> {
    /// For a command that only reads.
    pub(crate) fn of(layout: &'a Layout, plan: &Workspace) -> Self {
        Self::find(layout, plan, false)
    }

    /// For a command that will take the lock. This itself writes nothing.
    pub(crate) fn for_writing(layout: &'a Layout, plan: &Workspace) -> Self {
        Self::find(layout, plan, true)
    }

    fn find(layout: &'a Layout, plan: &Workspace, will_write: bool) -> Self {
        let repository = Repository::around(&layout.root, layout.config.dir());
        let homes = homes::find(layout, repository.as_ref(), plan, will_write);
        Self { layout, repository, homes, moment: None, kept_answers: None }
    }

    /// The folders that hold what is shared. They need not exist yet.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.homes.iter().map(|home| home.folder.as_path())
    }

    /// The worktree that is asking.
    pub(crate) fn here(&self) -> Worktree {
        let name = self.repository.as_ref().map_or("", Repository::name);
        Worktree { name: name.to_owned(), root: shown_path(&self.layout.root) }
    }

    /// The tree paths at which some worktree of `repository` has, or had, the folders with items.
    pub(crate) fn places(&self, repository: &Repository) -> Places<'a> {
        let mut places = BTreeSet::from([repository.tree_dir()]);
        if !repository.is_nested() {
            let labels = self.homes.iter().filter_map(|home| home.label.as_ref());
            places.extend(labels.flat_map(|label| label.places.iter().cloned()));
        }
        Places::new(&repository.git, &self.layout.config, places)
    }

    /// The files with items in another worktree. What cannot be read there is left out.
    pub(crate) fn files_in(&self, other: &Repository) -> Vec<FoundFile> {
        files_at(&other.git.checkout.top, &self.places(other))
    }

    pub(crate) fn lock(&self) -> Result<SharedLock> {
        let mut held = Vec::new();
        for Home { folder, label } in &self.homes {
            held.push(Lock::take(folder)?);
            // A folder can be read-only while the lock's file in it is not.
            crate::commit::check_writable(folder).or_cannot("write in", folder)?;
            if let Some(label) = label
                && read_file::<Label>(folder).ok().flatten().as_ref() != Some(label)
            {
                write_file(folder, label)?;
            }
        }
        Ok(SharedLock { _held: held })
    }

    /// What all homes have stored, together.
    pub(crate) fn read<T: Stored>(&self) -> Result<T> {
        let mut all: Option<T> = None;
        for home in &self.homes {
            let Some(stored) = read_file(&home.folder)? else { continue };
            match &mut all {
                Some(all) => all.absorb(stored),
                None => all = Some(stored),
            }
        }
        Ok(all.unwrap_or_default())
    }

    pub(crate) fn write<T: Stored>(&self, _held: &SharedLock, content: &T) -> Result<()> {
        self.homes.iter().try_for_each(|home| write_file(&home.folder, content))
    }
}

/// The path that a file would have in this project, and its real place.
pub(crate) type FoundFile = (String, PathBuf);

/// The files that the project would read, if it had its folders at `places` in the tree at `top`.
fn files_at(top: &Path, places: &Places) -> Vec<FoundFile> {
    let mut files = Vec::new();
    for dir in places.tree_paths() {
        let entries = Layout::read(top, Some(dir)).and_then(|layout| walk(&layout));
        for (tree_path, place) in entries.unwrap_or_default() {
            if relative(&tree_path, dir).is_some() {
                files.extend(places.present_path(&tree_path).zip(place.ok()));
            }
        }
    }
    files
}

pub(crate) fn read_file<T: Stored>(folder: &Path) -> Result<Option<T>> {
    let path = folder.join(T::NAME);
    if !path.is_file() {
        return Ok(None);
    }
    let bytes = if_present(retrying(|| fs::read(&path))).or_cannot("read", &path)?;
    bytes.map(|bytes| parse(&bytes, &path)).transpose()
}

pub(crate) fn write_file<T: Stored>(folder: &Path, content: &T) -> Result<()> {
    let path = folder.join(T::NAME);
    let draft = folder.join("draft");
    let write = || {
        let bytes = serde_json::to_vec(&Versioned { version: T::VERSION, content })?;
        if_present(retrying(|| fs::remove_file(&draft)))?;
        let mut file = File::create_new(&draft)?;
        file.write_all(&bytes)?;
        file.sync_all()?;
        retrying(|| fs::rename(&draft, &path))
    };
    write().or_cannot("write", &path)?;
    crate::commit::sync_folder(folder);
    Ok(())
}

pub(crate) fn parse<T: Stored>(bytes: &[u8], path: &Path) -> Result<T> {
    let stored = serde_json::from_slice::<Versioned<T>>(bytes).ok();
    stored.filter(|stored| stored.version == T::VERSION).map(|stored| stored.content).ok_or_else(
        || {
            let message = format!("{} is damaged, or from a newer plangraph", shown_path(path));
            Error::new(ErrorCode::Io, message)
                .with_hint(format!("use that version, or delete the file and lose {}", T::LOSS))
        },
    )
}
