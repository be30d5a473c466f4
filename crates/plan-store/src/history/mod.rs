//! `history`: what each commit did to each entity.

mod log;
mod merges;
pub(crate) mod pull_requests;
pub(crate) mod report;
mod since;

use std::collections::{BTreeSet, HashMap};

use plan_core::internal::{Config, FileSummary, OneOrMany, OrTypeName, one_or_many};
use plan_core::ops::{ChangeKind, EntityChange, Page, ShowInput, UnreadableFile};
use plan_core::{EntityType, Result};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Project;
use crate::env::today;
use crate::git::Git;
use crate::git::raw::File;
use crate::shared::Blobs;
use log::Commit;

const DEFAULT_LIMIT: usize = 20;

/// Asks what has happened, to one entity or to all.
#[derive(Debug, Clone, Default, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct HistoryInput {
    /// Only this entity, which may have been deleted.
    pub id: Option<String>,
    /// Only since then: `7d`, `2w`, `3m`, `1y` or a date.
    pub since: Option<String>,
    /// Only entities of these types. A built-in one brings the types that are like it.
    #[schemars(rename = "type", with = "OneOrMany<OrTypeName<EntityType>>")]
    pub types: Vec<EntityType>,
    /// Further types to take, by their own names. In JSON they are among `type`.
    #[schemars(skip)]
    pub type_names: Vec<String>,
    /// Only commits whose author has this in their name or address.
    pub author: Option<String>,
    /// Only events that gave an entity this status.
    pub status: Option<String>,
    /// Include edits of prose alone. With an id they always are.
    pub all: bool,
    /// Which of them to give.
    #[schemars(flatten)]
    pub page: Page,
}

/// The input as JSON has it, where one key holds both kinds of type.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct HistoryJson {
    id: Option<String>,
    since: Option<String>,
    #[serde(rename = "type", deserialize_with = "one_or_many")]
    types: Vec<String>,
    author: Option<String>,
    status: Option<String>,
    all: bool,
    #[serde(flatten)]
    page: Page,
}

impl<'de> Deserialize<'de> for HistoryInput {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let HistoryJson { id, since, types, author, status, all, page } =
            HistoryJson::deserialize(deserializer)?;
        let mut input = Self { id, since, author, status, all, page, ..Self::default() };
        // refrakt separates them by commas.
        for name in types.iter().flat_map(|list| list.split(',')) {
            input.add_type(name.trim());
        }
        Ok(input)
    }
}

impl HistoryInput {
    /// Takes this type too, given by any name: a built-in one, or one of the project's or a format's own.
    #[doc(hidden)]
    pub fn add_type(&mut self, name: &str) {
        match name.parse() {
            Ok(built_in) => self.types.push(built_in),
            Err(_) => self.type_names.push(name.to_owned()),
        }
    }

    fn takes_type_of(&self, change: &EntityChange) -> bool {
        let takes_any = self.types.is_empty() && self.type_names.is_empty();
        takes_any
            || self.types.contains(&change.entity_type)
            || self.type_names.iter().any(|name| name.eq_ignore_ascii_case(&change.type_name))
    }
}

/// What has happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HistoryOutput {
    /// The id that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Newest first.
    pub events: Vec<HistoryEvent>,
    /// How many there are on all pages.
    pub total: usize,
    /// The `offset` that gives the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// Whether the clone is shallow, so that its oldest commit seems to create everything.
    pub shallow: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// What one commit did to one entity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HistoryEvent {
    /// What it did.
    #[serde(flatten)]
    pub change: EntityChange,
    /// The commit.
    pub hash: String,
    /// Its first seven digits.
    pub short_hash: String,
    /// When it was written, in ISO 8601.
    pub date: String,
    /// Who wrote it.
    pub author: String,
    /// Its subject.
    pub message: String,
}

impl Project {
    /// What the commits of this branch did, to one entity or to all.
    pub fn history(&self, input: &HistoryInput) -> Result<HistoryOutput> {
        let since = input.since.as_deref().map(|text| since::parse(text, &today())).transpose()?;
        let author = input.author.as_deref().unwrap_or_default().to_lowercase();

        let layout = self.layout()?;
        let plan = self.scan(&layout)?;
        input.type_names.iter().try_for_each(|name| plan.check_type_name(name))?;
        let id = input.id.as_deref().map(|id| plan.full_id(id));
        let repositories = Git::required(&layout)?;
        let logs = repositories.iter().map(|git| log::commits(git, &plan));
        let logs = logs.collect::<Result<Vec<_>>>()?;
        let mut changes = Vec::new();
        for (git, commits) in repositories.iter().zip(&logs) {
            changes = interleave(changes, self::changes(git, &layout.config, commits)?);
        }
        for (_, change) in &mut changes {
            // Another source may have the same id. An alias is not followed, since it may be another's by now.
            let meant = plan.id_meant_at(&change.path, &change.id);
            if meant.strip_suffix(&change.id).is_some_and(|start| start.ends_with(':')) {
                change.id = meant.to_owned();
            }
        }
        if let Some(id) = id {
            changes.retain(|(_, change)| change.id == id);
            if changes.is_empty() {
                // It is either not committed yet, or unknown.
                self.show(&ShowInput::new(id))?;
            }
        }
        changes.retain(|(commit, change)| {
            since.is_none_or(|since| commit.time >= since)
                && input.takes_type_of(change)
                && [&commit.author, &commit.email]
                    .iter()
                    .any(|name| name.to_lowercase().contains(&author))
                && input.status.as_ref().is_none_or(|status| {
                    sets_status(change) && change.status.eq_ignore_ascii_case(status)
                })
                && (input.all || input.id.is_some() || !is_only_prose(change))
        });

        let default_limit = if input.id.is_some() { usize::MAX } else { DEFAULT_LIMIT };
        let (page, next_offset) = input.page.cut(&changes, default_limit);
        Ok(HistoryOutput {
            id: id.map(str::to_owned),
            events: page
                .iter()
                .map(|(commit, change)| HistoryEvent::new(commit, change.clone()))
                .collect(),
            total: changes.len(),
            next_offset,
            unreadable: plan.unreadable_files(),
            shallow: repositories.iter().any(|git| git.checkout.is_shallow()),
        })
    }
}

impl HistoryEvent {
    fn new(commit: &Commit, change: EntityChange) -> Self {
        Self {
            change,
            hash: commit.hash.clone(),
            short_hash: commit.hash.chars().take(7).collect(),
            date: commit.date.clone(),
            author: commit.author.clone(),
            message: commit.subject.clone(),
        }
    }
}

fn is_only_prose(change: &EntityChange) -> bool {
    change.kind == ChangeKind::Content && change.previous_title.is_none()
}

fn sets_status(change: &EntityChange) -> bool {
    change.kind == ChangeKind::Created
        || change.attribute_changes.iter().any(|changed| changed.field == "status")
}

/// A change, with the commit that made it.
type Event<'a> = (&'a Commit, EntityChange);

/// Joins the events of two repositories, newest first, and keeps the order within each.
fn interleave<'a>(first: Vec<Event<'a>>, second: Vec<Event<'a>>) -> Vec<Event<'a>> {
    let mut second = second.into_iter().peekable();
    let mut joined = Vec::new();
    for event in first {
        while let Some(newer) = second.next_if(|other| other.0.time > event.0.time) {
            joined.push(newer);
        }
        joined.push(event);
    }
    joined.extend(second);
    joined
}

/// Every change in the order of `commits`, under the latest id of its entity.
fn changes<'a>(git: &Git, config: &Config, commits: &'a [Commit]) -> Result<Vec<Event<'a>>> {
    let snapshots = snapshots(git, config, commits)?;
    let merges = merges::changes(git, config, commits)?;
    let compare = |commit: &'a Commit| {
        let [before, after] = [&commit.before, &commit.after]
            .map(|files| files.iter().filter_map(|file| snapshots.get(file)).collect::<Vec<_>>());
        let merged = merges.get(&*commit.hash).cloned();
        let changes = merged.unwrap_or_else(|| FileSummary::compare(config, &before, &after));
        changes.into_iter().map(move |change| (commit, change))
    };
    let mut changes: Vec<_> = commits.par_iter().flat_map_iter(compare).collect();

    // An id and a path together tell one entity from another that had the same id. All moves are
    // noted first, since another branch may go on using the old name after one.
    let mut latest: HashMap<(String, String), String> = HashMap::new();
    let name = |change: &EntityChange| (change.id.clone(), change.path.clone());
    for (_, change) in &changes {
        let id = latest.entry(name(change)).or_insert_with(|| change.id.clone()).clone();
        if change.previous_id.is_some() || change.previous_path.is_some() {
            let old_id = change.previous_id.as_ref().unwrap_or(&change.id);
            let old_path = change.previous_path.as_ref().unwrap_or(&change.path);
            latest.insert((old_id.clone(), old_path.clone()), id);
        }
    }
    for (_, change) in &mut changes {
        change.id.clone_from(&latest[&name(change)]);
    }
    Ok(changes)
}

/// Each version of each file is read once, and only its summary is kept.
fn snapshots<'a>(
    git: &Git,
    config: &Config,
    commits: &'a [Commit],
) -> Result<HashMap<&'a File, FileSummary>> {
    // Below this, one more git process costs more than it saves.
    const LEAST_PER_THREAD: usize = 200;
    let files: BTreeSet<_> =
        commits.iter().flat_map(|commit| commit.before.iter().chain(&commit.after)).collect();
    let files = Vec::from_iter(files);
    // The plan folder may have been anywhere.
    let anywhere = config.anywhere();
    let read = |files: &[&'a File]| {
        let mut here = Blobs::new(git, config);
        let mut elsewhere = Blobs::new(git, &anywhere);
        let snapshot = |&file: &&'a File| {
            let blobs = if config.reads(&file.path) { &mut here } else { &mut elsewhere };
            let document =
                blobs.named(&file.blob, &file.path)?.ok_or_else(|| Git::lacks(&file.path))?;
            Ok((file, FileSummary::of(&document)))
        };
        files.iter().map(snapshot).collect::<Result<Vec<_>>>()
    };
    let share = files.len().div_ceil(rayon::current_num_threads()).max(LEAST_PER_THREAD);
    let parts: Vec<_> = files.par_chunks(share).map(read).collect::<Result<_>>()?;
    Ok(parts.into_iter().flatten().collect())
}
