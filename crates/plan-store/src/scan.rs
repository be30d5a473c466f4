//! Reads a project on all cores, and parses again only what has changed since the last time.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use plan_core::internal::{Config, Document};
use plan_core::{Change, Result, Workspace, revision};
use rayon::prelude::*;

use crate::git::absent;
use crate::journal::Journal;
use crate::layout::{self, Layout};
use crate::overlay::Overlaid;
use crate::walk::{Entry, walk_with_places};

/// The last scan.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    plan: Workspace,
    /// In the order of the walk.
    files: Vec<Loaded>,
    /// The files that were written since, by path. The edits have parsed them already.
    written: HashMap<String, Document>,
    overlaid: Overlaid,
    /// The real folders that were listed, and the files that links led to.
    pub places: BTreeSet<PathBuf>,
}

#[derive(Debug)]
struct Loaded {
    document: Document,
    stamp: Option<Stamp>,
}

impl Loaded {
    /// Whether the stamp shows that the file at `real` has not changed since.
    fn is_current(&self, real: &Path, now: SystemTime) -> bool {
        let stamp = || Stamp::of(&fs::metadata(real).ok()?, now);
        self.stamp.is_some() && self.stamp == stamp()
    }
}

impl Scan {
    pub(crate) fn refresh(&mut self, layout: &Layout) -> Result<Workspace> {
        if *self.plan.config() != layout.config {
            *self = Self { plan: Workspace::new(layout.config.clone(), []), ..Self::default() };
        }
        let saved = Journal::look(layout, || self.read(layout).map(|()| self.plan.clone()))?;
        Ok(self.overlaid.over(saved, layout))
    }

    /// The plan as it was last read.
    pub(crate) fn plan(&self) -> &Workspace {
        &self.plan
    }

    /// Makes the next scan read the bytes of every file.
    pub(crate) fn forget_stamps(&mut self) {
        for file in &mut self.files {
            file.stamp = None;
        }
    }

    /// Keeps the documents of a write that was computed with `config`, for the next scan to find.
    pub(crate) fn keep_written(&mut self, config: &Config, changes: &[Change]) {
        if self.plan.config() == config {
            let documents = changes.iter().filter_map(|change| change.document(config));
            self.written.extend(documents.map(|document| (document.path().to_owned(), document)));
        }
    }

    fn read(&mut self, layout: &Layout) -> Result<()> {
        let now = SystemTime::now();
        let (mut entries, places) = walk_with_places(layout)?;
        self.places = places;
        entries.extend(absent::entries(layout));
        let is_same_list = entries.len() == self.files.len()
            && entries
                .par_iter()
                .zip(&self.files)
                .all(|((path, _), it)| it.document.path() == path);
        if is_same_list {
            self.read_changed(entries, layout, now);
        } else {
            self.read_all(entries, layout, now);
        }
        self.written.clear();
        Ok(())
    }

    /// Most calls find the same files in the same order, and need neither a lookup nor a copy.
    fn read_changed(&mut self, entries: Vec<Entry>, layout: &Layout, now: SystemTime) {
        let written = &self.written;
        let reload = |(entry, known): (Entry, &mut Loaded)| {
            if entry.1.as_ref().is_ok_and(|real| known.is_current(real, now)) {
                return None;
            }
            let loaded = load_entry(entry, Some(known), written, layout, now);
            let old = std::mem::replace(known, loaded);
            (!old.document.is_same_parse(&known.document)).then(|| known.document.clone())
        };
        let changed: Vec<_> =
            entries.into_par_iter().zip(&mut self.files).filter_map(reload).collect();
        for document in changed {
            self.plan.put(document.path(), Some(document.clone()));
        }
    }

    fn read_all(&mut self, entries: Vec<Entry>, layout: &Layout, now: SystemTime) {
        let known: HashMap<_, _> =
            self.files.iter().map(|file| (file.document.path(), file)).collect();
        let load = |entry: Entry| {
            let known = known.get(entry.0.as_str()).copied();
            load_entry(entry, known, &self.written, layout, now)
        };
        self.files = entries.into_par_iter().map(load).collect();
        let documents = self.files.iter().map(|file| file.document.clone());
        self.plan = Workspace::new(layout.config.clone(), documents);
        self.plan
            .lend_threads(|count, job| (0..count).into_par_iter().with_max_len(1).for_each(job));
    }
}

fn load_entry(
    (path, place): Entry,
    known: Option<&Loaded>,
    written: &HashMap<String, Document>,
    layout: &Layout,
    now: SystemTime,
) -> Loaded {
    let load = |real: PathBuf| load(&path, &real, known, written.get(&path), layout, now);
    let loaded = place.and_then(|real| load(real).map_err(|error| error.to_string()));
    loaded.unwrap_or_else(|reason| Loaded {
        document: Document::skipped(path, &reason, &layout.config),
        stamp: None,
    })
}

fn load(
    path: &str,
    real: &Path,
    known: Option<&Loaded>,
    written: Option<&Document>,
    layout: &Layout,
    now: SystemTime,
) -> std::io::Result<Loaded> {
    if let Some(known) = known.filter(|known| known.is_current(real, now)) {
        return Ok(Loaded { document: known.document.clone(), stamp: known.stamp });
    }
    // The walk has seen that it is a regular file, and asking the open file spares a search for its path.
    let file = File::open(real)?;
    let metadata = file.metadata()?;
    let stamp = Stamp::of(&metadata, now);
    let bytes = layout::read_open(file, metadata.len())?;
    // An empty text may stand for a file that was skipped, so it proves nothing.
    let is_same = |parsed: &&Document| !bytes.is_empty() && parsed.revision() == revision(&bytes);
    let document = match known.map(|known| &known.document).into_iter().chain(written).find(is_same)
    {
        Some(parsed) => parsed.clone(),
        None => Document::parse(path, bytes, &layout.config),
    };
    Ok(Loaded { document, stamp })
}

/// What changes whenever a file does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    size: u64,
    inode: u64,
    /// When its content or its metadata last changed. On Unix no program can set this back.
    changed: SystemTime,
}

impl Stamp {
    /// `None` while the file is so fresh that a second change could fall in the same tick of the clock.
    pub(crate) fn of(metadata: &Metadata, now: SystemTime) -> Option<Self> {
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
