//! The life of each file: its versions, its moves and its end.
//!
//! A point in time is the index of a [`Landing`].

use std::collections::{HashMap, HashSet};

use super::facts::{Content, FileChange, GitFacts, Landing};
use crate::format::Config;
use crate::text::path;

/// A file that keeps neither its name nor this much of its content may be another that looks like it.
const SURE_SIMILARITY: u8 = 80;

pub(super) struct History<'a> {
    pub facts: &'a GitFacts,
    /// For each path, what happened there, oldest first. A path that only a merged branch had has nothing.
    events: HashMap<&'a str, Vec<Event<'a>>>,
    /// Every path that there ever was, by the name of its file.
    by_name: HashMap<&'a str, Vec<&'a str>>,
    /// For each landing, whether it is a commit that changes more than documents.
    brings_code: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Event<'a> {
    time: usize,
    /// It is `None` if the file left this path.
    content: Option<&'a Content>,
    /// Where the file came from or went, if it moved.
    other_end: Option<Move<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Move<'a> {
    pub path: &'a str,
    pub is_sure: bool,
}

/// One version of a file.
#[derive(Clone, Copy)]
pub(super) struct Version<'a> {
    /// When it came to be.
    pub time: usize,
    pub path: &'a str,
    pub content: &'a Content,
}

/// How a file left its path.
#[derive(Clone, Copy)]
pub(super) struct Departure<'a> {
    /// Where it is today, unless it is gone.
    pub to: Option<Move<'a>>,
    /// When it last moved, or was deleted.
    pub last_time: usize,
}

impl<'a> History<'a> {
    pub(super) fn new(facts: &'a GitFacts, config: &Config) -> Self {
        let is_work = |change: &FileChange| shows_work(&change.path, config);
        let brings_code =
            |landing: &Landing| landing.commit.is_some() && landing.changes.iter().any(is_work);
        let brings_code = facts.landings.iter().map(brings_code).collect();
        let mut history =
            Self { facts, events: HashMap::new(), by_name: HashMap::new(), brings_code };
        for (time, landing) in facts.landings.iter().enumerate() {
            let moves = history.moves(landing, config);
            let mut origins = HashMap::new();
            for (from, to) in &moves {
                origins.insert(to.path, Move { path: from, ..*to });
            }
            for change in &landing.changes {
                if let Some(from) = change.moved_from.as_deref() {
                    let other_end = moves.get(from).copied();
                    history.events_at(from).push(Event { time, content: None, other_end });
                }
            }
            for FileChange { path, content, .. } in &landing.changes {
                let ends = if content.is_some() { &origins } else { &moves };
                let other_end = ends.get(path.as_str()).copied();
                history.events_at(path).push(Event { time, content: content.as_ref(), other_end });
            }
            for change in &landing.merged {
                history.events_at(&change.path);
            }
        }
        history
    }

    fn events_at(&mut self, path: &'a str) -> &mut Vec<Event<'a>> {
        self.events.entry(path).or_insert_with(|| {
            self.by_name.entry(path::file_name(path)).or_default().push(path);
            Vec::new()
        })
    }

    /// Where each file that `landing` moved has gone, by its old path.
    fn moves(&self, landing: &'a Landing, config: &Config) -> HashMap<&'a str, Move<'a>> {
        let mut moves = renames(&landing.changes);
        let deleted = landing.changes.iter().filter(|change| change.content.is_none());
        let deleted: Vec<_> = deleted.map(|change| change.path.as_str()).collect();
        if deleted.is_empty() {
            return moves;
        }
        let is_added = |change: &&FileChange| {
            change.content.is_some() && change.moved_from.is_none() && !self.has(&change.path)
        };
        let mut added: HashSet<_> =
            landing.changes.iter().filter(is_added).map(|change| change.path.as_str()).collect();

        // A branch may have moved a file, and then changed it too much for its merge to show that.
        let on_branch = renames(&landing.merged);
        for &from in &deleted {
            let mut end = Move { path: from, is_sure: true };
            let mut seen = HashSet::new();
            while let Some(next) = on_branch.get(end.path).filter(|_| seen.insert(end.path)) {
                end = Move { path: next.path, is_sure: end.is_sure && next.is_sure };
            }
            if added.remove(end.path) {
                moves.insert(from, end);
            }
        }

        // A file that turns up elsewhere with the same name or id is likely to be the same.
        let mut namesakes: HashMap<String, (Vec<&str>, Vec<&str>)> = HashMap::new();
        let name = |path: &str| {
            let id = config.reads(path).then(|| config.id_in_name(path)).flatten();
            id.unwrap_or_else(|| path::file_name(path).to_owned())
        };
        for &from in deleted.iter().filter(|from| !moves.contains_key(*from)) {
            namesakes.entry(name(from)).or_default().0.push(from);
        }
        for to in added {
            namesakes.entry(name(to)).or_default().1.push(to);
        }
        for (from, to) in namesakes.into_values() {
            if let ([from], [to]) = (&from[..], &to[..])
                && self.called(path::file_name(from)).len() == 1
            {
                moves.insert(from, Move { path: to, is_sure: false });
            }
        }
        moves
    }

    /// Whether the working tree has a file at `path` that git tracks, or would.
    pub(super) fn has(&self, path: &str) -> bool {
        self.last_event(path).is_some_and(|event| event.content.is_some())
    }

    /// Whether there was a file at `path` at `time`.
    pub(super) fn had_at(&self, path: &str, time: usize) -> bool {
        let mut events = self.events.get(path).into_iter().flatten();
        events.rfind(|event| event.time <= time).is_some_and(|event| event.content.is_some())
    }

    pub(super) fn ever_had(&self, path: &str) -> bool {
        self.events.contains_key(path)
    }

    fn last_event(&self, path: &str) -> Option<&Event<'a>> {
        self.events.get(path)?.last()
    }

    /// When a file was first made at `path`, unless it came there by a move.
    pub(super) fn made_at(&self, path: &str) -> Option<usize> {
        let first = self.events.get(path)?.first()?;
        first.other_end.is_none().then_some(first.time)
    }

    /// The time of each commit that changed a file which was already at `path`.
    pub(super) fn changes_of(&self, path: &str) -> Vec<usize> {
        let later = self.events.get(path).into_iter().flatten().skip(1);
        let commits = later.filter(|event| matches!(event.content, Some(Content::Blob(_))));
        commits.map(|event| event.time).collect()
    }

    /// Every path that ever had a file of this name.
    pub(super) fn called(&self, name: &str) -> &[&'a str] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Every path that ever had a file, in no order.
    pub(super) fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.events.keys().copied()
    }

    /// Every path that ever had a file, and that is `end` or ends with it.
    pub(super) fn ending_with(&self, end: &str) -> impl Iterator<Item = &'a str> {
        let fits = move |path: &&str| {
            path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        self.called(path::file_name(end)).iter().copied().filter(fits)
    }

    /// How the file that was last at `path` left it, unless it is still there.
    pub(super) fn departure(&self, path: &str) -> Option<Departure<'a>> {
        let left = self.last_event(path).filter(|event| event.content.is_none())?;
        let mut departure = Departure { to: left.other_end, last_time: left.time };
        while let Some(place) = departure.to {
            let events = &self.events[place.path];
            let later = &events[events.partition_point(|e| e.time <= departure.last_time)..];
            let Some(next) = later.iter().find(|event| event.content.is_none()) else { break };
            if next.other_end.is_none() && self.has(place.path) {
                // It was deleted and brought back, or another file has taken its place.
                departure.to = Some(Move { is_sure: false, ..place });
                break;
            }
            departure.last_time = next.time;
            departure.to =
                next.other_end.map(|to| Move { is_sure: place.is_sure && to.is_sure, ..to });
        }
        Some(departure)
    }

    /// The versions of the file that is at `path` today, under each path that it has had. Oldest first.
    pub(super) fn versions(&self, path: &str) -> Vec<Version<'a>> {
        let mut versions = Vec::new();
        let mut place = self.events.get_key_value(path).filter(|_| self.has(path));
        let mut before = usize::MAX;
        while let Some((&path, events)) = place.take() {
            let earlier = &events[..events.partition_point(|event| event.time < before)];
            // A file that was deleted and brought back, as by a revert, is still the same file.
            for event in earlier.iter().rev() {
                let Some(content) = event.content else { continue };
                versions.push(Version { time: event.time, path, content });
                if let Some(origin) = event.other_end {
                    before = event.time;
                    place = self.events.get_key_value(origin.path);
                    break;
                }
            }
        }
        versions.reverse();
        versions
    }

    pub(super) fn brings_code(&self, time: usize) -> bool {
        self.brings_code[time]
    }

    /// Whether something that happened at `time` is among what was asked about.
    pub(super) fn is_after_base(&self, time: usize) -> bool {
        self.facts.base.is_none_or(|base| time > base)
    }

    pub(super) fn commit(&self, time: usize) -> Option<String> {
        self.facts.landings[time].commit.clone()
    }

    /// "in 1a2b3c4 on 2026-01-31", or "in the working tree".
    pub(super) fn when(&self, time: usize) -> String {
        let Landing { commit, date, .. } = &self.facts.landings[time];
        match commit {
            Some(commit) => format!("in {commit:.7} on {date}"),
            None => "in the working tree".to_owned(),
        }
    }
}

/// The index of the one of `versions` that was current at `time`, unless the file came later.
pub(super) fn current_at(versions: &[Version], time: usize) -> Option<usize> {
    versions.partition_point(|version| version.time <= time).checked_sub(1)
}

/// Whether the file at `path` is neither a document, nor hidden, nor a part of the plan. A fixture or
/// a lock file counts, although `trace` reads neither as code.
fn shows_work(path: &str, config: &Config) -> bool {
    const DOCUMENTS: &[&str] = &["md", "mdx", "txt", "rst", "adoc", "png", "jpg", "svg", "pdf"];
    let extension = path.rsplit('.').next().unwrap_or_default();
    let is_hidden = path.starts_with('.') && !path.starts_with("../");
    let holds = |folder: &str| !folder.is_empty() && path::relative(path, folder).is_some();
    !DOCUMENTS.iter().any(|known| known.eq_ignore_ascii_case(extension))
        && !is_hidden
        && path != Config::FILE
        && !config.folders().any(holds)
}

/// The renames that git found, by the old path.
fn renames(changes: &[FileChange]) -> HashMap<&str, Move<'_>> {
    let renamed =
        || changes.iter().filter_map(|change| Some((change.moved_from.as_deref()?, change)));
    let mut moves = HashMap::new();
    if renamed().next().is_none() {
        return moves;
    }
    // Git pairs files with the same content at random.
    let mut copies: HashMap<_, usize> = HashMap::new();
    for change in changes {
        *copies.entry(&change.content).or_default() += 1;
    }
    for (from, change) in renamed() {
        let keeps_name = path::file_name(from) == path::file_name(&change.path);
        let is_unique = change.content == Some(Content::OnDisk) || copies[&change.content] == 1;
        let is_sure = is_unique && (keeps_name || change.similarity >= SURE_SIMILARITY);
        moves.insert(from, Move { path: &change.path, is_sure });
    }
    moves
}
