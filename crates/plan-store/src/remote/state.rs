//! What the shared ref holds, and its format. Times are milliseconds since 1970, by the writer's clock.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use plan_core::internal::Config;
use serde::{Deserialize, Serialize};

use super::merge;
use crate::claims::{Finished, Hold, Ledger, Mark, Record};
use crate::shared::Worktree;

const VERSION: u32 = 1;

/// How many records stay besides the live claims, and how many ids besides the highest of each type.
const KEPT: usize = 1000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct State {
    /// Every worktree in it is [`Worktree::other_clone`], since no path of a machine is published.
    pub ledger: Ledger,
    pub ids: BTreeMap<String, Reservation>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Reservation {
    /// That of the write which gave the id. It is empty for an id that a clone only found in use.
    pub token: String,
    pub at: i64,
}

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    items: BTreeMap<String, Entry>,
    ids: BTreeMap<String, Reservation>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    claim: Option<Claim>,
    #[serde(skip_serializing_if = "Option::is_none")]
    released: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finish: Option<Finish>,
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<Mark>,
}

#[derive(Serialize, Deserialize)]
struct Claim {
    holder: String,
    branch: Option<String>,
    since: i64,
    renewed: i64,
    ttl: i64,
    token: String,
}

#[derive(Serialize, Deserialize)]
struct Finish {
    status: String,
    branch: String,
    path: String,
    at: i64,
}

impl State {
    /// An error says what the text is instead.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let damaged = |error| format!("is damaged: {error}");
        if serde_json::from_slice::<Header>(bytes).map_err(damaged)?.version != VERSION {
            return Err("is from a newer plangraph".to_owned());
        }
        let File { items, ids, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        let mut ledger = Ledger::default();
        for (id, entry) in items {
            ledger.put(&id, entry.into());
        }
        Ok(Self { ledger, ids })
    }

    pub(super) fn to_json(&self) -> String {
        let entry = |id: &str| (id.to_owned(), self.ledger.record(id).into());
        let items = self.ledger.marked_ids().into_iter().map(entry).collect();
        let file = File { version: VERSION, items, ids: self.ids.clone() };
        serde_json::to_string(&file).unwrap_or_default() + "\n"
    }

    /// The ids whose record or reservation is new.
    pub(super) fn news_since(&self, earlier: &Self) -> BTreeSet<String> {
        let mut ids = self.records_changed_since(earlier);
        ids.extend(self.ids.keys().filter(|id| !earlier.ids.contains_key(*id)).cloned());
        ids
    }

    pub(super) fn records_changed_since(&self, earlier: &Self) -> BTreeSet<String> {
        let ids = &self.ledger.marked_ids() | &earlier.ledger.ids();
        let changed =
            ids.into_iter().filter(|id| self.ledger.record(id) != earlier.ledger.record(id));
        changed.map(str::to_owned).collect()
    }

    /// The ids that another write has given than in `earlier`. Only a ref that was deleted or set back has any.
    pub(super) fn ids_given_again_since(&self, earlier: &Self) -> Vec<String> {
        let mut ids = Vec::new();
        for (id, old) in &earlier.ids {
            let Some(new) = self.ids.get(id) else { continue };
            if old.token != new.token && !old.token.is_empty() && !new.token.is_empty() {
                ids.push(id.clone());
            }
        }
        ids
    }

    /// Drops the oldest records and ids, so that the ref stays small.
    pub(super) fn trim(&mut self, config: &Config, now: i64) {
        let ledger = &self.ledger;
        let is_held = |id: &str| {
            let hold = ledger.holds.get(id).filter(|_| !ledger.finished.contains_key(id));
            hold.is_some_and(|hold| merge::as_seen_at(hold, now).is_live(now))
        };
        let records = ledger.marked_ids().into_iter().filter(|id| !is_held(id));
        for id in all_but_newest(records.map(|id| (id, ledger.last_change(id).unwrap_or(0)))) {
            self.ledger.take(&id);
        }
        let highest = highest_ids(self.ids.keys(), config);
        let ids = self.ids.iter().filter(|(id, _)| !highest.contains(id));
        for id in all_but_newest(ids.map(|(id, reservation)| (id.as_str(), reservation.at))) {
            self.ids.remove(&id);
        }
    }
}

fn all_but_newest<'a>(dated: impl Iterator<Item = (&'a str, i64)>) -> Vec<String> {
    let mut dated: Vec<_> = dated.collect();
    dated.sort_by_key(|&(id, time)| Reverse((time, id)));
    dated.into_iter().skip(KEPT).map(|(id, _)| id.to_owned()).collect()
}

/// For each numbered type, the one of `ids` that has the highest number.
pub(super) fn highest_ids<'a>(
    ids: impl Iterator<Item = &'a String>,
    config: &Config,
) -> Vec<String> {
    let prefixes: Vec<_> = config.id_prefixes().collect();
    let mut highest = HashMap::new();
    for id in ids {
        let Some((prefix, digits)) = id.rsplit_once('-') else { continue };
        let Ok(number) = digits.parse::<u64>() else { continue };
        let Some(prefix) = prefixes.iter().find(|known| known.eq_ignore_ascii_case(prefix)) else {
            continue;
        };
        let best = highest.entry(prefix).or_insert((number, id));
        if number > best.0 {
            *best = (number, id);
        }
    }
    highest.into_values().map(|(_, id)| id.clone()).collect()
}

impl From<Entry> for Record {
    fn from(entry: Entry) -> Self {
        let hold = |Claim { holder, branch, since, renewed, ttl, token }| Hold {
            holder,
            worktree: Worktree::other_clone(),
            branch,
            since,
            renewed,
            ttl,
            token,
        };
        let finished = |Finish { status, branch, path, at }| Finished {
            status,
            worktree: Worktree::other_clone(),
            branch,
            path,
            at,
        };
        Self {
            hold: entry.claim.map(hold),
            released: entry.released,
            finished: entry.finish.map(finished),
            mark: entry.item,
        }
    }
}

impl From<Record> for Entry {
    fn from(record: Record) -> Self {
        let claim = |Hold { holder, branch, since, renewed, ttl, token, .. }| Claim {
            holder,
            branch,
            since,
            renewed,
            ttl,
            token,
        };
        let finish =
            |Finished { status, branch, path, at, .. }| Finish { status, branch, path, at };
        Self {
            claim: record.hold.map(claim),
            released: record.released,
            finish: record.finished.map(finish),
            item: record.mark,
        }
    }
}
