//! Reads a project on all cores, and parses again only what has changed since the last time.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

use plan_core::internal::Document;
use plan_core::{Result, Workspace, revision};
use rayon::prelude::*;

use crate::journal::Journal;
use crate::layout::{self, Layout};
use crate::walk::{Entry, walk};

/// Whether a file that looks unchanged is believed to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trust {
    Stamps,
    /// For a write: a cache is never the source of one.
    BytesOnly,
}

/// The last scan.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    plan: Workspace,
    stamps: HashMap<String, Stamp>,
}

impl Scan {
    pub(crate) fn refresh(&mut self, layout: &Layout, trust: Trust) -> Result<Workspace> {
        if *self.plan.config() != layout.config {
            *self =
                Self { plan: Workspace::new(layout.config.clone(), []), stamps: HashMap::new() };
        }
        Journal::look(layout, || self.read(layout, trust).map(|()| self.plan.clone()))
    }

    fn read(&mut self, layout: &Layout, trust: Trust) -> Result<()> {
        let now = SystemTime::now();
        let load = |(path, place): Entry| {
            let loaded = place
                .and_then(|real| self.load(&path, &real, trust, now).map_err(|e| e.to_string()));
            loaded.unwrap_or_else(|reason| (Document::skipped(path, &reason), None))
        };
        let loaded: Vec<_> = walk(layout)?.into_par_iter().map(load).collect();

        // Keeping the workspace keeps its graph. A document that was reused shares its very path.
        let is_same = |new: &Document| {
            self.plan.document(new.path()).is_some_and(|old| std::ptr::eq(old.path(), new.path()))
        };
        let unchanged = loaded.len() == self.plan.documents().count()
            && loaded.iter().all(|(new, _)| is_same(new));
        self.stamps = loaded
            .iter()
            .filter_map(|(document, stamp)| Some((document.path().to_owned(), (*stamp)?)))
            .collect();
        if !unchanged {
            self.plan = Workspace::new(
                layout.config.clone(),
                loaded.into_iter().map(|(document, _)| document),
            );
        }
        Ok(())
    }

    fn load(
        &self,
        path: &str,
        real: &Path,
        trust: Trust,
        now: SystemTime,
    ) -> std::io::Result<(Document, Option<Stamp>)> {
        let metadata = fs::metadata(real)?;
        let stamp = Stamp::of(&metadata, now);
        let known = self.plan.document(path);
        if let Some(known) = known
            && trust == Trust::Stamps
            && stamp.is_some_and(|stamp| self.stamps.get(path) == Some(&stamp))
        {
            return Ok((known.clone(), stamp));
        }
        let bytes = layout::read_known(real, &metadata)?;
        // An empty text may stand for a file that was skipped, so it proves nothing.
        let same = known.filter(|known| !bytes.is_empty() && known.revision() == revision(&bytes));
        Ok((
            same.cloned().unwrap_or_else(|| Document::parse(path, bytes, self.plan.config())),
            stamp,
        ))
    }
}

/// What changes whenever a file does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stamp {
    size: u64,
    inode: u64,
    /// When its content or its metadata last changed. On Unix no program can set this back.
    changed: SystemTime,
}

impl Stamp {
    /// `None` while the file is so fresh that a second change could fall in the same tick of the clock.
    fn of(metadata: &Metadata, now: SystemTime) -> Option<Self> {
        let (inode, changed) = identity(metadata)?;
        let is_coarse = changed.duration_since(SystemTime::UNIX_EPOCH).ok()?.subsec_nanos() == 0;
        let tick = Duration::from_millis(if is_coarse { 2500 } else { 100 });
        (now.duration_since(changed).ok()? > tick).then_some(Self {
            size: metadata.len(),
            inode,
            changed,
        })
    }
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> Option<(u64, SystemTime)> {
    use std::os::unix::fs::MetadataExt;
    let since =
        Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    Some((metadata.ino(), SystemTime::UNIX_EPOCH.checked_add(since)?))
}

/// Elsewhere a program can keep a file's time while it changes it, so the bytes are always read.
#[cfg(not(unix))]
fn identity(_: &Metadata) -> Option<(u64, SystemTime)> {
    None
}
