//! A project on disk, and how queries and edits run on it.

use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plan_core::graph::CustomRule;
use plan_core::internal::{Edit, Need, Query};
use plan_core::ops::UnreadableFile;
use plan_core::{Change, Edited, Error, ErrorCode, Result, Workspace};

use crate::cancel::Cancel;
use crate::git::KeptAnswers;
use crate::layout::Layout;
use crate::locate::{self, Location};
use crate::overlay::Overlays;
use crate::portable::shown_path;
use crate::presence::Presence;
use crate::scan::Scan;
use crate::shared::Shared;
use crate::watch::Watchers;
use crate::write::{ClaimEffect, Effects};
use crate::{env, folders, paths};

/// A plan on disk.
///
/// It can be shared between threads and kept for long: each call notices what has changed, parses only
/// that again, and holds no lock once it returns. Reading writes nothing.
#[derive(Debug)]
pub struct Project {
    location: Location,
    scan: Arc<Mutex<Scan>>,
    git_answers: Arc<KeptAnswers>,
    presence: Arc<Presence>,
    pub(crate) overlays: Arc<Mutex<Overlays>>,
    pub(crate) watchers: Arc<Watchers>,
    /// Where a dry run leaves its changes, if anyone wants them.
    pub(crate) dry_changes: Option<Arc<Mutex<Vec<Change>>>>,
    pub(crate) cancel: Cancel,
    /// A rule only reads the plan, so a panic in one leaves nothing of ours half changed.
    rules: AssertUnwindSafe<Vec<CustomRule>>,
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
                format!("there is no folder {}", shown_path(dir)),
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

    /// Opens the nearest project at or above `start`, which is any file or folder in it. The search
    /// goes no further than its git working tree.
    pub fn discover(start: impl AsRef<Path>) -> Result<Self> {
        Self::new(locate::upward(start.as_ref())?)
    }

    /// The same, but wrong settings fail each call and not this one, so that a host can wait for their repair.
    #[doc(hidden)]
    pub fn discover_unchecked(start: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::unchecked(locate::upward(start.as_ref())?))
    }

    fn new(location: Location) -> Result<Self> {
        let project = Self::unchecked(location);
        project.presence.check(&project.layout()?)?;
        Ok(project)
    }

    fn unchecked(location: Location) -> Self {
        Self {
            location,
            scan: Arc::default(),
            git_answers: Arc::default(),
            cancel: Cancel::default(),
            presence: Arc::default(),
            overlays: Arc::default(),
            watchers: Arc::default(),
            dry_changes: None,
            rules: AssertUnwindSafe(Vec::new()),
        }
    }

    /// Another handle on the same parsed files and overlays.
    pub(crate) fn shared(&self) -> Self {
        Self {
            location: self.location.clone(),
            scan: self.scan.clone(),
            git_answers: self.git_answers.clone(),
            cancel: self.cancel.clone(),
            presence: self.presence.clone(),
            overlays: self.overlays.clone(),
            watchers: self.watchers.clone(),
            dry_changes: self.dry_changes.clone(),
            rules: AssertUnwindSafe(self.rules.clone()),
        }
    }

    /// The same project, whose edits fail and write nothing once `is_cancelled` says so.
    /// An edit that has begun to write is finished.
    #[doc(hidden)]
    pub fn cancellable(
        &self,
        is_cancelled: impl Fn() -> bool + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    ) -> Self {
        Self { cancel: Cancel::when(is_cancelled), ..self.shared() }
    }

    /// The project at the same root as if it had just been opened, with `dir` as its plan folder.
    pub(crate) fn reopened(&self, dir: Option<&str>) -> Result<Self> {
        let mut location = self.location.clone();
        if let Some(dir) = dir {
            location.dir = Some(dir.to_owned());
        }
        let Self { location, scan, presence, .. } = Self::new(location)?;
        Ok(Self { location, scan, presence, ..self.shared() })
    }

    /// Adds a rule to those that [`validate`](Self::validate) and [`fix`](Self::fix) run, and to the
    /// workspaces that [`load`](Self::load) gives. It takes the place of one with the same name.
    pub fn add_rule(&mut self, rule: CustomRule) {
        self.rules.retain(|earlier| earlier.name() != rule.name());
        self.rules.push(rule);
    }

    /// The folder that every `path` is relative to.
    pub fn root(&self) -> &Path {
        &self.location.root
    }

    /// The path from the root that answers have for a file. `place` is absolute, or already from the root.
    pub fn path_of(&self, place: impl AsRef<Path>) -> Result<String> {
        paths::from_root(&self.location, place.as_ref())
    }

    /// The folders whose files are read, from the root. The plan folder is first.
    pub fn folders(&self) -> Result<Vec<String>> {
        Ok(self.layout()?.config.folders().map(str::to_owned).collect())
    }

    /// The plan as it is now, with its claims. Edits to the result stay in memory.
    pub fn load(&self) -> Result<Workspace> {
        self.load_for(&self.layout()?, |_| vec![Need::Claims])
    }

    /// The files that the last call could not read. This does not look at the disk again.
    #[doc(hidden)]
    pub fn last_unreadable_files(&self) -> Vec<UnreadableFile> {
        self.cache().plan().unreadable_files()
    }

    /// Runs any query on the plan as it is now.
    pub(crate) fn query<Q: Query + ?Sized>(&self, query: &Q) -> Result<Q::Output> {
        query.run(&self.load_for(&self.layout()?, |plan| query.needs(plan))?)
    }

    /// Runs any edit, and saves its changes unless it is a dry run.
    #[doc(hidden)]
    pub fn run_edit<E: Edit + ?Sized>(&self, edit: &E) -> Result<Edited<E::Output>> {
        self.write(edit.is_dry_run(), |shared, plan| {
            let needs = edit.needs(plan);
            let searched = env::supply(shared, &needs, plan)?;
            let edited = edit.run(plan)?;
            folders::refuse_links(shared.layout, &edited.changes)?;
            let named = needs.into_iter().filter_map(|need| match need {
                Need::Holder(id) => Some(plan.full_id(&id).to_owned()),
                _ => None,
            });
            let effects = Effects {
                changes: edited.changes.clone(),
                folders: Vec::new(),
                searched,
                claims: ClaimEffect::Follow { named: named.collect() },
            };
            Ok((edited, effects))
        })
    }

    /// Read on every call, since `plan.toml` can change too.
    pub(crate) fn layout(&self) -> Result<Layout> {
        self.layout_with(self.overlays())
    }

    pub(crate) fn layout_with(&self, overlays: Overlays) -> Result<Layout> {
        let mut layout = Layout::read_with(self.root(), self.location.dir.as_deref(), overlays)?;
        layout.is_inside = self.location.is_inside;
        Ok(layout)
    }

    pub(crate) fn load_for(
        &self,
        layout: &Layout,
        needs: impl FnOnce(&Workspace) -> Vec<Need>,
    ) -> Result<Workspace> {
        let mut plan = self.scan(layout)?;
        let needs = needs(&plan);
        if !needs.is_empty() {
            env::supply(&self.shared_for_reading(layout, &plan), &needs, &mut plan)?;
        }
        Ok(plan)
    }

    /// What the worktrees share, for a query or a dry run, which may use what git has said before.
    pub(crate) fn shared_for_reading<'a>(
        &'a self,
        layout: &'a Layout,
        plan: &Workspace,
    ) -> Shared<'a> {
        let mut shared = Shared::of(layout, plan);
        shared.kept_answers = Some(&self.git_answers);
        shared
    }

    /// The files as they are now, with the clock and the added rules.
    pub(crate) fn scan(&self, layout: &Layout) -> Result<Workspace> {
        self.presence.check(layout)?;
        let mut plan = self.cache().refresh(layout)?;
        env::set_clock(&mut plan);
        for rule in self.rules.iter() {
            plan.add_rule(rule.clone());
        }
        Ok(plan)
    }

    pub(crate) fn cache(&self) -> MutexGuard<'_, Scan> {
        self.scan.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
