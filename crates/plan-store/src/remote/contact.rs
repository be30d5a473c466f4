//! One contact with the remote: fetch, merge and push, again and again until no other clone was faster.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use std::{panic, thread};

use plan_core::{Error, ErrorCode, Result};

use super::memory::{Failure, Memory};
use super::state::State;
use super::wish::{self, Wish};
use super::{Remote, now};
use crate::Project;
use crate::git::network;
use crate::layout::Layout;
use crate::lock::Lock;
use crate::shared::Shared;

/// How long a contact goes on losing races.
const PATIENCE: Duration = Duration::from_secs(120);
/// How often a push may fail although the ref has not moved. A server can have it locked for a moment.
const REFUSALS: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// The worktrees of a clone make one contact at a time. Its lock holds up no edit that needs none.
pub(super) struct Contact<'a> {
    project: &'a Project,
    layout: &'a Layout,
    remote: Remote,
    pub memory: Memory,
    /// When the call began to wait for its turn.
    began: i64,
    /// The ids of the records and reservations that it has pushed.
    pub pushed: BTreeSet<String>,
    _lock: Lock,
}

impl<'a> Contact<'a> {
    pub(super) fn open(project: &'a Project, layout: &'a Layout) -> Result<Self> {
        let began = now();
        let remote = Remote::of(layout)?;
        let lock = Lock::take_unless(&remote.folder, &project.cancel).map_err(as_unreachable)?;
        let memory = Memory::read(&remote).map_err(as_unreachable)?;
        Ok(Self { project, layout, remote, memory, began, pushed: BTreeSet::new(), _lock: lock })
    }

    /// Has the remote agree to what `rehearse` wishes for, once the ledger has the other clones' news.
    ///
    /// The error is one of `rehearse`, or `LockTimeout`, or else `RemoteUnavailable`.
    pub(super) fn agree(&mut self, rehearse: impl Fn() -> Result<Wish>) -> Result<Wish> {
        // Those that have queued behind a contact which failed need not each wait for the same end.
        if let Some(failure) = &self.memory.failure
            && failure.at > self.began
            && failure.at <= now()
        {
            return Err(failure.to_error());
        }
        let start = now();
        let outcome = self.race(rehearse);
        match &outcome {
            Ok(_) => self.memory.own_ids.retain(|_, own| !own.is_written),
            Err(error) if error.code == ErrorCode::RemoteUnavailable => {
                self.memory.failure = Some(Failure::new(error, start));
            }
            Err(_) => {}
        }
        outcome
    }

    fn race(&mut self, rehearse: impl Fn() -> Result<Wish>) -> Result<Wish> {
        let start = Instant::now();
        self.remote.check_name().map_err(as_unreachable)?;
        let mut head = self.catch_up()?;
        let mut fetch_time = start.elapsed();
        let mut losses = 0;
        let mut refusals = 0;
        loop {
            let round = Instant::now();
            let wish = rehearse()?;
            self.memory.choose_ids(&wish);
            let next = self.memory.proposal(&wish, &self.layout.config);
            if head.is_some() && next == self.memory.known {
                return Ok(wish);
            }
            let commit = self.prepare(&next, head.as_deref()).map_err(as_unreachable)?;
            let Err(error) = self.remote.push(&commit, head.as_deref()) else {
                self.memory.known = next;
                self.memory.sent.clear();
                return Ok(wish);
            };
            let has_hung = round.elapsed() >= network::timeout();
            thread::sleep(pause(fetch_time + round.elapsed(), losses)?);

            let fetch = Instant::now();
            let expected = head;
            head = self.catch_up()?;
            fetch_time = fetch.elapsed();
            if head == Some(commit) || self.has_token_of(&wish) {
                return Ok(wish);
            }
            if head == expected {
                refusals += 1;
                if has_hung || refusals == REFUSALS {
                    return Err(error);
                }
            } else {
                refusals = 0;
                losses += 1;
                if start.elapsed() > PATIENCE {
                    return Err(self.too_busy(losses));
                }
            }
        }
    }

    /// Fetches the ref and takes it in. Gives its commit, if it exists.
    fn catch_up(&mut self) -> Result<Option<String>> {
        let (fetched, plan) = thread::scope(|scope| {
            let fetch = scope.spawn(|| self.remote.fetch());
            let plan = self.project.scan(self.layout);
            (fetch.join().unwrap_or_else(|cause| panic::resume_unwind(cause)), plan)
        });
        let plan = plan?;
        let fetched = fetched.map_err(as_unreachable)?;
        let head = fetched.commit.clone();
        let shared = Shared::for_writing(self.layout, &plan);
        let received = self.memory.receive(fetched, &self.remote.key, &shared, &plan);
        received.and_then(|()| self.save()).map_err(as_unreachable)?;
        Ok(head)
    }

    /// Notes what is about to be pushed, so that a later contact knows it as ours, and gives its commit.
    fn prepare(&mut self, next: &State, expected: Option<&str>) -> Result<String> {
        self.pushed = next.news_since(&self.memory.known);
        self.memory.note_push(next, expected);
        self.save()?;
        self.remote.commit(next)
    }

    /// Whether the ref has the claim or an id of this wish, even if others have pushed since.
    fn has_token_of(&self, wish: &Wish) -> bool {
        let State { ledger, ids } = &self.memory.known;
        let holds = ledger.holds.values().map(|hold| &hold.token);
        holds.chain(ids.values().map(|id| &id.token)).any(|token| *token == wish.moment.token)
    }

    fn too_busy(&self, losses: u32) -> Error {
        let message = format!("other clones pushed to {} first, {losses} times", self.remote.name);
        Error::new(ErrorCode::LockTimeout, message).with_hint("try again")
    }

    /// Takes back what was pushed for a write that was then refused, and catches up on earlier ones.
    pub(super) fn tell_the_rest(&mut self) {
        let (project, layout) = (self.project, self.layout);
        let as_it_is = || project.rehearse(layout, wish::no_effects);
        if as_it_is().is_ok_and(|wish| !self.memory.untold(&wish, &layout.config).is_empty()) {
            // The caller has an error to report already, and the next contact tries again.
            let _ = self.agree(as_it_is);
        }
    }

    pub(super) fn save(&self) -> Result<()> {
        self.memory.write(&self.remote)
    }
}

/// Whatever keeps this clone from using the remote has the same consequences.
fn as_unreachable(mut error: Error) -> Error {
    if error.code != ErrorCode::LockTimeout {
        error.code = ErrorCode::RemoteUnavailable;
    }
    error
}

/// A random time to wait after a lost race. Its range starts at one `round`, and doubles with each loss.
fn pause(round: Duration, losses: u32) -> Result<Duration> {
    let longest = round.saturating_mul(2_u32.saturating_pow(losses)).min(LONGEST_PAUSE);
    Ok(longest.mul_f64(wish::random()? as f64 / u64::MAX as f64))
}
