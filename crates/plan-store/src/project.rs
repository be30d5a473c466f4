//! A project on disk, and the one way to read it and the one way to write it.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use plan_core::internal::{Edit, Need, Query};
use plan_core::ops::UnreadableFile;
use plan_core::{Edited, Error, ErrorCode, Result, Workspace};

use crate::cancel::Cancel;
use crate::commit::Writer;
use crate::env;
use crate::layout::Layout;
use crate::locate::{self, Location};
use crate::presence::Presence;
use crate::scan::{Scan, Trust};
use crate::shared::{Shared, SharedEdit};

/// A plan on disk.
///
/// It can be shared between threads and kept for long: each call notices what has changed, parses only
/// that again, and holds no lock once it returns. Reading writes nothing.
#[derive(Debug)]
pub struct Project {
    location: Location,
    scan: Arc<Mutex<Scan>>,
    presence: Arc<Presence>,
    pub(crate) cancel: Cancel,
}

/// Two are equal when they read the same folders.
impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        self.location == other.location
    }
}

impl Project {
    /// Opens the plan folder `dir`, or the project whose root it is.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self> {
        let dir = dir.as_ref();
        if !dir.is_dir() {
            return Err(Error::new(
                ErrorCode::NoProject,
                format!("there is no folder {}", dir.display()),
            ));
        }
        Self::open_or_start(dir)
    }

    /// The same, but `dir` need not exist: the plan is then empty, and the first write makes the folder.
    pub fn open_or_start(dir: impl AsRef<Path>) -> Result<Self> {
        Self::new(locate::at(dir.as_ref())?)
    }

    /// Opens the project whose root is `root`, whatever is there so far.
    pub fn at_root(root: impl AsRef<Path>) -> Result<Self> {
        Self::new(Location { root: locate::absolute(root.as_ref())?, dir: None, is_inside: false })
    }

    /// Opens the nearest project at or above `start`, looking no further than its git working tree.
    pub fn discover(start: impl AsRef<Path>) -> Result<Self> {
        Self::new(locate::upward(start.as_ref())?)
    }

    fn new(location: Location) -> Result<Self> {
        let project = Self {
            location,
            scan: Arc::default(),
            cancel: Cancel::default(),
            presence: Arc::default(),
        };
        project.presence.check(&project.layout()?)?;
        Ok(project)
    }

    /// The same project, whose edits fail and write nothing once `is_cancelled` says so.
    /// An edit that has begun to write is finished.
    #[doc(hidden)]
    pub fn cancellable(
        &self,
        is_cancelled: impl Fn() -> bool + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    ) -> Self {
        let cancel = Cancel::when(is_cancelled);
        Self {
            location: self.location.clone(),
            scan: self.scan.clone(),
            presence: self.presence.clone(),
            cancel,
        }
    }

    /// The folder that every `path` is relative to.
    pub fn root(&self) -> &Path {
        &self.location.root
    }

    /// The plan as it is now, with its claims. Edits to the result stay in memory.
    pub fn load(&self) -> Result<Workspace> {
        self.load_for(&self.layout()?, |_| vec![Need::Claims])
    }

    /// The files that the last call could not read. This does not look at the disk again.
    #[doc(hidden)]
    pub fn last_unreadable_files(&self) -> Vec<UnreadableFile> {
        self.scan.lock().unwrap_or_else(PoisonError::into_inner).plan().unreadable_files()
    }

    /// Runs any query on the plan as it is now.
    pub(crate) fn query<Q: Query + ?Sized>(&self, query: &Q) -> Result<Q::Output> {
        query.run(&self.load_for(&self.layout()?, |plan| query.needs(plan))?)
    }

    /// Runs any edit: lock, recover, reread, compute, recheck, commit. A dry run only computes.
    #[doc(hidden)]
    pub fn edit<E: Edit + ?Sized>(&self, edit: &E) -> Result<Edited<E::Output>> {
        let layout = self.layout()?;
        let compute = || edit.run(&self.load_for(&layout, |plan| edit.needs(plan))?);
        if edit.is_dry_run() {
            return compute();
        }
        // A call that is refused should not leave a new plan folder behind for the sake of a lock.
        if !layout.dir().exists() {
            compute()?;
        }
        let writer = Writer::begin(&layout, &self.cancel)?;
        let mut plan = self.scan(&layout, Trust::BytesOnly)?;
        let (shared, needs) = (Shared::for_writing(&layout, &plan), edit.needs(&plan));
        let held = SharedEdit::begin(&shared)?;
        let searched = env::supply(&shared, &needs, &mut plan)?;
        plan.env_mut().warnings.extend(held.warnings());
        let edited = edit.run(&plan)?;
        held.commit(&writer, &plan, &needs, searched, &edited.changes)?;
        Ok(edited)
    }

    /// Read on every call, since `plan.toml` can change too.
    pub(crate) fn layout(&self) -> Result<Layout> {
        let mut layout = Layout::read(&self.location.root, self.location.dir.as_deref())?;
        layout.is_inside = self.location.is_inside;
        Ok(layout)
    }

    fn load_for(
        &self,
        layout: &Layout,
        needs: impl FnOnce(&Workspace) -> Vec<Need>,
    ) -> Result<Workspace> {
        let mut plan = self.scan(layout, Trust::Stamps)?;
        env::supply(&Shared::of(layout, &plan), &needs(&plan), &mut plan)?;
        Ok(plan)
    }

    pub(crate) fn scan(&self, layout: &Layout, trust: Trust) -> Result<Workspace> {
        self.presence.check(layout)?;
        let mut plan =
            self.scan.lock().unwrap_or_else(PoisonError::into_inner).refresh(layout, trust)?;
        env::set_clock(&mut plan);
        Ok(plan)
    }
}
