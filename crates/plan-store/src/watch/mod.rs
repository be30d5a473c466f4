//! Follows a project as it changes.
//!
//! What the operating system reports only says when to look. An event is the difference between two
//! looks, so one that is reported twice, late or in part changes no answer.

mod places;
mod signal;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use notify::RecommendedWatcher;
use plan_core::internal::{ClaimState, Sighting};
use plan_core::ops::PlanEvent;
use plan_core::{Error, Result, Workspace};

use self::places::Places;
use self::signal::Signal;
pub(crate) use self::signal::Watchers;
use crate::Project;
use crate::handle::guard;
use crate::shared::Shared;

/// How often a plan is looked at while it cannot be read or watched, since its repair may not be reported.
const RETRY: Duration = Duration::from_secs(1);

const DAY_SECONDS: i64 = 24 * 60 * 60;

/// The changes to a project, as an iterator that waits for each. [`Project::watch`] makes one.
///
/// Changes that come before an event is asked for are joined into that one. Trouble, such as wrong
/// settings or a folder that is gone, is an event too: only a [`Stopper`] ends the iterator.
pub struct Watcher {
    project: Project,
    signal: Arc<Signal>,
    /// The operating system reports changes for as long as this is kept.
    reports: Option<RecommendedWatcher>,
    /// The last look that succeeded.
    last: Option<Sighting>,
    /// The trouble that was reported last, if it has not passed.
    trouble: Option<Error>,
}

/// Ends a [`Watcher`] from another thread.
#[derive(Debug, Clone)]
pub struct Stopper(Arc<Signal>);

impl Stopper {
    /// The watcher gives no more events, and stops waiting if it does.
    pub fn stop(&self) {
        self.0.stop();
    }
}

impl Project {
    /// Reads the plan, and gives its changes from then on: on disk, in overlays and in claims.
    pub fn watch(&self) -> Watcher {
        let signal = self.watchers.add();
        let mut watcher =
            Watcher { project: self.shared(), signal, reports: None, last: None, trouble: None };
        watcher.last = guard(|| watcher.read()).ok();
        // Only now are the places known. The next look watches them, and finds what has changed meanwhile.
        watcher.signal.look_within(Duration::ZERO);
        watcher
    }
}

impl Watcher {
    /// The next event, unless none comes within `timeout` or the watcher is stopped.
    pub fn next_within(&mut self, timeout: Duration) -> Option<PlanEvent> {
        self.next_until(Instant::now().checked_add(timeout))
    }

    /// Gives a way to end this from another thread.
    pub fn stopper(&self) -> Stopper {
        Stopper(self.signal.clone())
    }

    fn next_until(&mut self, deadline: Option<Instant>) -> Option<PlanEvent> {
        while self.signal.wait(deadline) {
            if let Some(event) = self.look() {
                return Some(event);
            }
        }
        None
    }

    /// Gives an event if anything is different.
    fn look(&mut self) -> Option<PlanEvent> {
        // A folder that was deleted and made again is no longer watched, so all are watched afresh.
        // That comes before the reading, so that no change falls between the two.
        let watching = places::watch(&self.signal).map(|reports| self.reports = Some(reports));
        let mut event = guard(|| self.compare()).unwrap_or_else(PlanEvent::of_error);
        let has_changes = event.error.is_none() && event != PlanEvent::default();
        event.error = event.error.or(watching.err());
        if event.error.is_some() {
            self.signal.look_within(RETRY);
        }
        let has_other_trouble = self.trouble != event.error;
        self.trouble.clone_from(&event.error);
        (has_changes || has_other_trouble).then_some(event)
    }

    fn compare(&mut self) -> Result<PlanEvent> {
        let now = self.read()?;
        let before = match self.last.take() {
            Some(last) => last,
            None => Sighting::of(Workspace::default())?,
        };
        let event = now.since(&before);
        self.last = Some(now);
        Ok(event)
    }

    /// Reads the plan, and notes what that depended on.
    fn read(&self) -> Result<Sighting> {
        let layout = self.project.layout()?;
        let plan = self.project.load_for(&layout, Sighting::needs)?;
        let scanned = self.project.cache().places.clone();
        let places = Places::of(&Shared::of(&layout, &plan), scanned);
        if places != *self.signal.places() {
            self.signal.set_places(places);
            self.signal.look_within(Duration::ZERO);
        }
        self.signal.look_within(until_time_matters(&plan));
        Sighting::of(plan)
    }
}

/// How long until a claim runs out, or a new day may make a milestone overdue.
fn until_time_matters(plan: &Workspace) -> Duration {
    let now = Timestamp::now().as_second();
    let mut soonest = now - now % DAY_SECONDS + DAY_SECONDS;
    for state in plan.env().claims.values() {
        if let ClaimState::Held(claim) = state
            && let Ok(end) = claim.expires.parse::<Timestamp>()
        {
            soonest = soonest.min(end.as_second());
        }
    }
    // Both times are cut to seconds, so one more is sure to be past the moment.
    Duration::from_secs(u64::try_from(soonest - now).unwrap_or_default() + 1)
}

impl Iterator for Watcher {
    type Item = PlanEvent;

    fn next(&mut self) -> Option<PlanEvent> {
        self.next_until(None)
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("root", &self.project.root()).finish_non_exhaustive()
    }
}
