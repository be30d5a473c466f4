//! What a clone remembers of the shared ref between contacts.

use std::collections::{BTreeMap, BTreeSet};

use plan_core::internal::Config;
use plan_core::{Error, Result, Workspace};
use serde::{Deserialize, Serialize};

use super::state::{Reservation, State, highest_ids};
use super::transport::Fetched;
use super::wish::Wish;
use super::{DAY, Remote, merge, now, unreachable};
use crate::claims::{Caller, Followed, Ledger, Record};
use crate::reserved::Reserved;
use crate::shared::{self, Shared, Stored};

/// How many pushes without an answer are remembered.
const PUSHES_KEPT: usize = 8;
/// How many clashes wait to be shown.
const CLASHES_KEPT: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Memory {
    /// The ref as it was last fetched or pushed.
    pub known: State,
    /// When that was.
    pub fetched: Option<i64>,
    /// The pushes that were not confirmed, and may have arrived or may yet.
    pub sent: Vec<Push>,
    /// The ids that this clone has chosen, until they are both in the ref and in a file.
    pub own_ids: BTreeMap<String, OwnId>,
    /// What went wrong, unless a later contact has succeeded.
    pub failure: Option<Failure>,
    pub clashes: Vec<Clash>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Push {
    /// The commit of its lease. Once the ref has another, it can no longer arrive.
    expected: Option<String>,
    records: BTreeMap<String, Record>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct OwnId {
    pub reservation: Reservation,
    /// Its file, from the project root.
    path: String,
    /// If not, the write that chose it was refused or killed, and the next may have it.
    pub is_written: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Failure {
    pub message: String,
    hint: Option<String>,
    pub at: i64,
    /// How long the contact had waited by then.
    waited: i64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Clash {
    pub message: String,
    /// Whether a write has warned of it. It stays until `sync` shows it.
    pub is_told: bool,
    /// The id that two items have, if that is the clash.
    pub shared_id: Option<String>,
}

impl Stored for Memory {
    const NAME: &str = "remote.json";
    const VERSION: u32 = 1;
    const LOSS: &str = "the ids and releases that other clones have not been told of";
}

impl Memory {
    pub(super) fn read(remote: &Remote) -> Result<Self> {
        Ok(shared::read_file(&remote.folder)?.unwrap_or_default())
    }

    /// Only the holder of the contact's lock may call this.
    pub(super) fn write(&self, remote: &Remote) -> Result<()> {
        shared::write_file(&remote.folder, self)
    }

    /// The ids in the ref, without those that this clone has reserved and never used.
    fn taken_ids(&self) -> Vec<String> {
        let is_unused = |id: &String, reservation: &Reservation| {
            self.own_ids
                .get(id)
                .is_some_and(|own| own.reservation == *reservation && !own.is_written)
        };
        let taken = self.known.ids.iter().filter(|(id, reservation)| !is_unused(id, reservation));
        taken.map(|(id, _)| id.clone()).collect()
    }

    /// Takes what was fetched into the ledger and the used ids, and remembers it. `key` is that of the remote.
    pub(super) fn receive(
        &mut self,
        fetched: Fetched,
        key: &str,
        shared: &Shared,
        plan: &Workspace,
    ) -> Result<()> {
        let Fetched { commit, mut state } = fetched;
        let lock = shared.lock()?;
        let before: Ledger = shared.read()?;
        let mut ledger = before.clone();
        let mut known = self.known.ledger.clone();
        // If the ref is gone, all that this clone has is news. If the ledger is new, all that the ref has is.
        if commit.is_none() || ledger.follows.as_ref().is_none_or(|followed| followed.key != key) {
            known = Ledger::default();
        }
        let caller = Caller::of(shared);
        ledger.follows = Some(Followed { key: key.to_owned(), day: caller.now - caller.now % DAY });
        // What we sent is ours, even if no answer came. Unless the ledger has it too, the next push undoes it.
        for (id, record) in self.sent.iter().flat_map(|push| &push.records) {
            if state.ledger.record(id) == *record {
                known.put(id, record.clone());
            }
        }
        for ledger in [&mut ledger, &mut known, &mut state.ledger] {
            ledger.align(shared, plan);
        }
        let clashes = merge::incoming(&known, &state.ledger, &mut ledger, caller.now);
        ledger.follow_finishes_by_hand(&caller, plan);
        if ledger != before {
            shared.write(&lock, &ledger)?;
        }

        clashes.into_iter().for_each(|clash| self.add_clash(clash, None));
        self.settle_ids(&state);
        self.sent.retain(|push| push.expected == commit);
        self.known = state;
        self.fetched = Some(caller.now);
        self.failure = None;

        let mut reserved: Reserved = shared.read()?;
        let count = reserved.ids.len();
        reserved.ids.extend(self.taken_ids());
        if reserved.ids.len() > count {
            shared.write(&lock, &reserved)?;
        }
        Ok(())
    }

    /// Finds out which of our ids have reached the ref, and which another clone has taken first.
    fn settle_ids(&mut self, fetched: &State) {
        for id in fetched.ids_given_again_since(&self.known) {
            let message = format!(
                "{id} was given twice, since the ref was deleted; `plan renumber` mends that"
            );
            self.add_clash(message, Some(id));
        }
        for (id, own) in std::mem::take(&mut self.own_ids) {
            let is_open = match fetched.ids.get(&id) {
                None => own.is_written,
                Some(there) if *there == own.reservation => !own.is_written,
                Some(there) => {
                    if own.is_written && !there.token.is_empty() {
                        let message = format!(
                            "{id} was given to a new item both here and in another clone; \
                             `plan renumber {id} --file {}` gives this one a free id",
                            own.path
                        );
                        self.add_clash(message, Some(id.clone()));
                    }
                    false
                }
            };
            if is_open {
                self.own_ids.insert(id, own);
            }
        }
    }

    /// An id that this clone has reserved before, and never used, keeps its reservation.
    pub(super) fn choose_ids(&mut self, wish: &Wish) {
        for (id, path) in &wish.new_ids {
            let reservation = Reservation { token: wish.moment.token.clone(), at: wish.moment.now };
            let own = OwnId { reservation, path: path.clone(), is_written: false };
            self.own_ids.entry(id.clone()).or_insert(own).path.clone_from(path);
        }
    }

    /// What the ref is to hold for `wish`.
    pub(super) fn proposal(&self, wish: &Wish, config: &Config) -> State {
        let mut next = self.known.clone();
        for (id, record) in merge::outgoing(&self.known.ledger, &wish.ledger) {
            next.ledger.put(&id, record);
        }
        for (id, own) in &self.own_ids {
            if own.is_written || wish.new_ids.contains_key(id) {
                next.ids.entry(id.clone()).or_insert_with(|| own.reservation.clone());
            }
        }
        for id in highest_ids(next.ids.keys().chain(&wish.highest_ids), config) {
            next.ids.entry(id).or_insert(Reservation { token: String::new(), at: wish.moment.now });
        }
        next.trim(config, wish.moment.now);
        next
    }

    /// The items of which other clones would not know the latest after the write of `wish`.
    pub(super) fn untold(&self, wish: &Wish, config: &Config) -> BTreeSet<String> {
        let mut ids = self.proposal(wish, config).news_since(&self.known);
        ids.extend(wish.new_ids.keys().cloned());
        ids
    }

    pub(super) fn note_push(&mut self, next: &State, expected: Option<&str>) {
        let record = |id: String| (id.clone(), next.ledger.record(&id));
        let records = next.records_changed_since(&self.known).into_iter().map(record).collect();
        self.sent.push(Push { expected: expected.map(str::to_owned), records });
        self.sent.drain(..self.sent.len().saturating_sub(PUSHES_KEPT));
    }

    /// Notes the ids that the write of `wish` is about to use although the ref lacks them.
    pub(super) fn note_unreserved(&mut self, wish: &Wish) {
        self.choose_ids(wish);
        for (id, own) in &mut self.own_ids {
            own.is_written |= wish.new_ids.contains_key(id) && !self.known.ids.contains_key(id);
        }
    }

    /// Notes that the write of `wish` has happened, and has warned of the clashes.
    pub(super) fn note_written(&mut self, wish: &Wish) {
        let is_mended =
            |clash: &Clash| clash.shared_id.as_ref().is_some_and(|id| wish.old_ids.contains(id));
        self.clashes.retain(|clash| !is_mended(clash));
        self.clashes.iter_mut().for_each(|clash| clash.is_told = true);
        self.own_ids.retain(|id, own| own.is_written || !wish.new_ids.contains_key(id));
    }

    fn add_clash(&mut self, message: String, shared_id: Option<String>) {
        self.clashes.push(Clash { message, is_told: false, shared_id });
        self.clashes.drain(..self.clashes.len().saturating_sub(CLASHES_KEPT));
    }
}

impl Failure {
    /// The failure of a contact that began at `start`.
    pub(super) fn new(error: &Error, start: i64) -> Self {
        let at = now();
        Self { message: error.message.clone(), hint: error.hint.clone(), at, waited: at - start }
    }

    /// Whether it is too early to try again for a mere renewal. A remote that hangs would hold up every edit.
    pub(super) fn is_recent(&self) -> bool {
        (self.at..self.at.saturating_add(self.waited.saturating_mul(4))).contains(&now())
    }

    pub(super) fn to_error(&self) -> Error {
        let mut error = unreachable(&self.message);
        error.hint.clone_from(&self.hint);
        error
    }
}
