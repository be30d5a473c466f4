//! The committed record of the findings that someone has looked at.
//!
//! Each line stands alone and has its own version, so that git's union merge is always right.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::DriftKind;
use super::sign::Sign;
use crate::edit::Change;
use crate::text::{Source, lines, revision};
use crate::{Error, ErrorCode, Result};

/// The record, from the project root. No other tool looks into a hidden folder there.
pub const ACCEPTED_FILE: &str = ".plan-drift/accepted.jsonl";

/// The file that tells git how to merge the record.
pub const ACCEPTED_ATTRIBUTES: &str = ".plan-drift/.gitattributes";

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    /// It comes first, so that the lines are sorted by it and two branches seldom write side by side.
    id: String,
    kind: DriftKind,
    target: String,
    /// A hash of what was seen.
    seen: String,
    version: u32,
}

/// The record as it is on disk.
#[derive(Debug, Default)]
pub struct Accepted {
    source: Option<Source>,
    has_attributes: bool,
    /// For each kind and id, the hashes of what was seen.
    seen: HashMap<(DriftKind, String), HashSet<String>>,
    /// Each id with each of its targets.
    targets: HashSet<(String, String)>,
}

impl Accepted {
    /// Reads the record, if there is one. A line that is not understood accepts nothing, and is kept.
    pub fn new(bytes: Option<Vec<u8>>, has_attributes: bool) -> Self {
        let source = bytes.map(|bytes| Source::decode(ACCEPTED_FILE.to_owned(), bytes));
        let text = source.as_ref().map_or("", |source| &source.text);
        let read = lines::split(text).filter_map(|line| serde_json::from_str::<Line>(line).ok());
        let mut seen: HashMap<_, HashSet<_>> = HashMap::new();
        let mut targets = HashSet::new();
        for line in read.filter(|line| line.version == VERSION) {
            targets.insert((line.id.clone(), line.target));
            seen.entry((line.kind, line.id)).or_default().insert(line.seen);
        }
        Self { source, has_attributes, seen, targets }
    }

    pub(super) fn has(&self, kind: DriftKind, id: &str, state: &str) -> bool {
        let seen = self.seen.get(&(kind, id.to_owned()));
        seen.is_some_and(|seen| seen.contains(&revision(state.as_bytes())))
    }

    pub(super) fn has_any(&self, kind: DriftKind, id: &str) -> bool {
        self.seen.contains_key(&(kind, id.to_owned()))
    }

    pub(super) fn has_target(&self, id: &str, target: &str) -> bool {
        self.targets.contains(&(id.to_owned(), target.to_owned()))
    }

    /// What adds `signs` to the record.
    pub(super) fn add(&self, signs: &[Sign]) -> Result<Vec<Change>> {
        if self.source.as_ref().is_some_and(|source| source.undecodable_at.is_some()) {
            let message = format!("{ACCEPTED_FILE} is not UTF-8");
            return Err(
                Error::new(ErrorCode::UnreadableFile, message).with_hint("save it as UTF-8")
            );
        }
        let old = self.source.as_ref().map_or("", |source| &source.text);
        // Where a host merges without the attributes, both sides of a conflict are right.
        let is_marker = |line: &str| line.starts_with(['<', '=', '|', '>']);
        let kept = lines::split(old).filter(|line| !line.trim().is_empty() && !is_marker(line));
        let mut all: Vec<_> = kept.map(str::to_owned).collect();
        for sign in signs {
            let line = Line {
                id: sign.holder().to_owned(),
                kind: sign.kind,
                target: sign.place.target.clone(),
                seen: revision(sign.state.as_bytes()),
                version: VERSION,
            };
            let json = serde_json::to_string(&line);
            all.push(json.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?);
        }
        all.sort();
        all.dedup();
        let ending = lines::ending_near(old, 0);
        let expected = self.source.as_ref().map(|source| source.revision().to_owned());
        let mut changes =
            vec![Change::new(ACCEPTED_FILE.to_owned(), expected, Some(all.join(ending) + ending))];
        if !self.has_attributes {
            let text = "accepted.jsonl merge=union\n".to_owned();
            changes.push(Change::new(ACCEPTED_ATTRIBUTES.to_owned(), None, Some(text)));
        }
        Ok(changes)
    }
}
