//! Tells a watcher when to look again. It holds no queue, so any number of changes take no memory.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::places::Places;

/// How long the disk must be quiet before a look, so that a save or a switch of branch is seen whole.
const AFTER_A_WRITE: Duration = Duration::from_millis(40);

/// The same for unsaved text, which changes with every key.
const AFTER_A_KEY: Duration = Duration::from_millis(200);

/// How long changes that never pause can put a look off.
const LONGEST_DELAY: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub(super) struct Signal {
    state: Mutex<State>,
    has_changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    /// When the first change since the last look came.
    first_change: Option<Instant>,
    next_look: Option<Instant>,
    is_stopped: bool,
    /// What the last look depended on.
    places: Arc<Places>,
}

impl Signal {
    /// Waits until it is time to look, and says so. It gives up at `deadline`, or when it is stopped.
    pub(super) fn wait(&self, deadline: Option<Instant>) -> bool {
        let mut state = self.state();
        while !state.is_stopped {
            let now = Instant::now();
            if state.next_look.is_some_and(|at| at <= now) {
                state.next_look = None;
                state.first_change = None;
                return true;
            }
            state = match state.next_look.into_iter().chain(deadline).min() {
                Some(until) if until <= now => return false,
                Some(until) => {
                    let woken = self.has_changed.wait_timeout(state, until - now);
                    woken.unwrap_or_else(PoisonError::into_inner).0
                }
                None => self.has_changed.wait(state).unwrap_or_else(PoisonError::into_inner),
            };
        }
        false
    }

    pub(super) fn places(&self) -> Arc<Places> {
        self.state().places.clone()
    }

    pub(super) fn set_places(&self, places: Places) {
        self.state().places = Arc::new(places);
    }

    /// Asks for a look within `time`, whether or not anything changes.
    pub(super) fn look_within(&self, time: Duration) {
        let at = Instant::now() + time;
        let mut state = self.state();
        state.next_look = Some(state.next_look.map_or(at, |planned| planned.min(at)));
    }

    pub(super) fn disk_changed(&self) {
        self.look_when_quiet(AFTER_A_WRITE);
    }

    pub(super) fn stop(&self) {
        self.state().is_stopped = true;
        self.has_changed.notify_all();
    }

    fn look_when_quiet(&self, pause: Duration) {
        let now = Instant::now();
        let mut state = self.state();
        let first = *state.first_change.get_or_insert(now);
        state.next_look = Some((now + pause).min(first + LONGEST_DELAY));
        self.has_changed.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The watchers of one project. It keeps none of them alive.
#[derive(Debug, Default)]
pub(crate) struct Watchers(Mutex<Vec<Weak<Signal>>>);

impl Watchers {
    pub(super) fn add(&self) -> Arc<Signal> {
        let signal = Arc::default();
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|known| known.strong_count() > 0);
        all.push(Arc::downgrade(&signal));
        signal
    }

    pub(crate) fn overlay_changed(&self, place: &Path) {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for signal in all.iter().filter_map(Weak::upgrade) {
            if signal.places().could_read(place) {
                signal.look_when_quiet(AFTER_A_KEY);
            }
        }
    }
}
