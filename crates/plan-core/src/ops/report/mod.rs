//! Composes `report` from the plan as it is and as it was. The host brings what git knows.

mod links;
mod markdown;
mod output;
mod pairs;
mod parts;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub use self::links::Remote;
pub use self::output::{ReportItem, ReportOutput, ReportPullRequest};
use self::parts::{Part, Phase};
use super::{Classification, EntityChange, UnreadableFile};
use crate::format::Document;
use crate::graph::{NodeId, Workspace};
use crate::model::Entity;
use crate::schema::{EntityType, Relation, Stage};
use crate::text::date::starts_with_date;
use crate::text::path;
use crate::text::words::{several, similar};
use crate::{Error, ErrorCode, Result};

/// What a report is about, with all that only the host can know.
#[derive(Debug, Default)]
pub struct ReportFacts {
    /// The milestone to keep to, as it was typed.
    pub milestone: Option<String>,
    /// The period. Without one, the report is of how things stand.
    pub period: Option<Period>,
    /// By id, the pull requests that brought a commit which finished the item.
    pub pull_requests: BTreeMap<String, BTreeSet<u64>>,
    /// Where pull requests are made.
    pub remote: Option<Remote>,
    /// What the host could not see.
    pub warnings: Vec<String>,
}

/// A time that ends now.
#[derive(Debug, Default)]
pub struct Period {
    /// As `YYYY-MM-DD`.
    pub first_day: String,
    /// The plan's files when it began, at the paths that their folders have now.
    pub files: Vec<Document>,
    /// The paths of those that are from a later time, since no earlier version is known.
    pub too_late: HashSet<String>,
    /// What its commits did, newest first.
    pub changes: Vec<EntityChange>,
}

/// One entity in the part that it belongs to.
struct Entry<'a> {
    part: Part,
    entity: &'a Entity,
    item: ReportItem,
}

struct Composer<'a> {
    plan: &'a Workspace,
    facts: &'a ReportFacts,
    milestone: Option<&'a str>,
}

impl ReportFacts {
    /// The report on `plan`, which is as the files are now.
    pub fn compose(&self, plan: &Workspace) -> Result<ReportOutput> {
        let milestone = self.milestone.as_deref().map(|name| find_milestone(plan, name));
        let composer = Composer { plan, facts: self, milestone: milestone.transpose()? };
        let files = self.period.iter().flat_map(|period| period.files.iter().cloned());
        let before = Workspace::new(plan.config().clone(), files);
        let entries = match &self.period {
            Some(period) => composer.changes(period, &before),
            None => composer.standing(),
        };
        let mut report = ReportOutput {
            since: self.period.as_ref().map(|period| period.first_day.clone()),
            milestone: composer.milestone.map(str::to_owned),
            warnings: self.warnings.clone(),
            unreadable: plan.unreadable_files(),
            ..ReportOutput::default()
        };
        let mut unread_then = before.unreadable_files();
        unread_then.retain(|file| !is_listed(&report.unreadable, &file.path));
        report.warnings.extend(warning_of(&report.unreadable, "could not be read"));
        report
            .warnings
            .extend(warning_of(&unread_then, "could not be read as of the period's start"));
        report.markdown = markdown::of(plan, &report, &entries);
        for Entry { part, item, .. } in entries {
            part.list_in(&mut report).push(item);
        }
        Ok(report)
    }
}

/// A milestone that items name counts even if it has no file.
fn find_milestone<'a>(plan: &'a Workspace, typed: &'a str) -> Result<&'a str> {
    let graph = plan.entity_graph();
    let id = graph.full_id(typed, Some(Relation::Milestone));
    let mut known = BTreeSet::new();
    for (_, entity) in graph.entities() {
        known.extend((entity.kind == EntityType::Milestone).then_some(entity.id.as_str()));
        known.extend(entity.milestone());
    }
    if known.contains(id) {
        return Ok(id);
    }
    let hint = match similar(typed, known).first() {
        Some(near) => format!("did you mean {near}?"),
        None => "`list` with the type `milestone` shows them".to_owned(),
    };
    Err(Error::new(ErrorCode::NotFound, format!("there is no milestone {typed}")).with_hint(hint))
}

impl<'a> Composer<'a> {
    /// Whether the report is about `entity`, which may be an earlier version.
    fn covers(&self, entity: &Entity) -> bool {
        let Some(milestone) = self.milestone else { return true };
        let full_id = |name| self.plan.entity_graph().full_id(name, Some(Relation::Milestone));
        entity.milestone().map(full_id) == Some(milestone)
    }

    fn standing(&self) -> Vec<Entry<'a>> {
        let covered = self.plan.entity_graph().entities().filter(|(_, entity)| self.covers(entity));
        let entry = |(node, entity)| {
            self.entry(node, Part::of_standing(Phase::of(entity), self.is_blocked(node)))
        };
        covered.map(entry).collect()
    }

    fn changes(&self, period: &Period, before: &'a Workspace) -> Vec<Entry<'a>> {
        let graph = self.plan.entity_graph();
        let pairs = pairs::find(before.entity_graph(), graph, &period.changes);
        let unreadable = before.unreadable_files();
        let is_all_new = before.entity_graph().entities().len() == 0;
        let mut entries = Vec::new();
        for ((node, entity), earlier) in graph.entities().zip(pairs.earlier) {
            let now = Phase::of(entity);
            let was_covered = earlier.is_some_and(|earlier| self.covers(earlier));
            if earlier.is_none() && may_be_unread(before, &unreadable, entity) {
                continue;
            }
            let mut then = earlier.map(Phase::of);
            if is_all_new || earlier.is_some_and(|old| period.too_late.contains(old.path())) {
                then = by_dates(entity, then, &period.first_day);
            }
            if self.covers(entity) {
                // Work that joins a milestone is new to it. Work that was finished long ago is not.
                let then = then.filter(|then| was_covered || *then != Phase::Waiting);
                let part = Part::of_change(entity, then, self.is_blocked(node));
                entries.extend(part.map(|part| self.entry(node, part)));
            } else if was_covered && then.is_some_and(Phase::is_open) {
                let mut entry = self.entry(node, Part::Dropped);
                if now != Phase::Retired {
                    entry.item.reason = Some("moved".to_owned());
                }
                entries.push(entry);
            }
        }
        entries.extend(self.deletions(period, pairs.gone));
        entries
    }

    /// To delete what is finished is only to tidy up.
    fn deletions(&self, period: &Period, gone: Vec<&'a Entity>) -> Vec<Entry<'a>> {
        let unreadable = self.plan.unreadable_files();
        let last_stages: HashMap<_, _> =
            period.changes.iter().rev().map(|change| (&change.id, change.stage)).collect();
        let mut entries = Vec::new();
        for entity in gone {
            let then = Phase::of(entity);
            let was_over = matches!(then, Phase::Finished | Phase::Retired);
            if was_over || !self.covers(entity) || may_be_unread(self.plan, &unreadable, entity) {
                continue;
            }
            let mut entry = Entry { part: Part::Dropped, entity, item: bare_item(entity) };
            if then.is_open() && last_stages.get(&entity.id) == Some(&Stage::Achieved) {
                entry.part = Part::Finished;
                entry.item.classification.stage = Stage::Achieved;
                let status = entity.schema.first_status_in(Stage::Achieved);
                entry.item.status = status.unwrap_or_default().to_owned();
                entry.item.pull_requests = links::of(entity, self.facts, true);
            } else {
                entry.item.reason = Some("deleted".to_owned());
            }
            entries.push(entry);
        }
        entries
    }

    /// Work that is not meant to start yet is not held up by anything.
    fn is_blocked(&self, node: NodeId) -> bool {
        let graph = self.plan.entity_graph();
        match graph[node].stage() {
            Stage::Blocked => true,
            Stage::Ready | Stage::Active => !graph.blockers(node).is_empty(),
            _ => false,
        }
    }

    fn entry(&self, node: NodeId, part: Part) -> Entry<'a> {
        let graph = self.plan.entity_graph();
        let entity = &graph[node];
        let mut item = bare_item(entity);
        if Phase::of(entity).is_open() {
            item.blockers = graph.blockers(node);
        } else {
            item.summary = summary::of(entity);
        }
        item.pull_requests = links::of(entity, self.facts, part == Part::Finished);
        if part == Part::Dropped {
            let is_by_status = entity.schema.stage_of(entity.status()) == Stage::Retired;
            item.reason = Some(if is_by_status { entity.status() } else { "archived" }.to_owned());
            let successors = graph.direct_successors(node).iter();
            item.superseded_by = successors.map(|&other| graph[other].id.clone()).collect();
        }
        Entry { part, entity, item }
    }
}

fn bare_item(entity: &Entity) -> ReportItem {
    ReportItem {
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        kind: entity.kind,
        classification: Classification::of(entity),
        status: entity.status().to_owned(),
        summary: None,
        pull_requests: Vec::new(),
        blockers: Vec::new(),
        reason: None,
        superseded_by: Vec::new(),
    }
}

/// Whether `plan` may hold `entity` in a file that it could not read. It is then neither new nor gone.
fn may_be_unread(plan: &Workspace, unreadable: &[UnreadableFile], entity: &Entity) -> bool {
    plan.entity_graph().unread(&entity.id).is_some() || is_listed(unreadable, entity.path())
}

/// Whether `path` is one of `files`, or is in a folder among them.
fn is_listed(files: &[UnreadableFile], path: &str) -> bool {
    files.iter().any(|file| file.path == path || path::relative(path, &file.path).is_some())
}

fn warning_of(files: &[UnreadableFile], fault: &str) -> Option<String> {
    let paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
    (!paths.is_empty()).then(|| format!("{} {fault}, so items may be missing", several(&paths)))
}

/// Where an entity stood on `day`, going by the dates that it states. `seen` is the best other guess.
fn by_dates(entity: &Entity, seen: Option<Phase>, day: &str) -> Option<Phase> {
    let is_later = |date: &str| starts_with_date(date).then(|| date >= day);
    let completed = entity.resolution_field("Completed:").map(|span| entity.text(span));
    let now = Phase::of(entity);
    match completed.and_then(is_later).filter(|_| !now.is_open()) {
        Some(true) => return Some(Phase::Waiting),
        Some(false) => return seen.or(Some(now)),
        None => {}
    }
    match entity.get("created").and_then(is_later) {
        Some(true) => None,
        Some(false) => seen.or(Some(now)),
        None => seen,
    }
}
