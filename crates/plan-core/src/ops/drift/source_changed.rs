//! `source-changed`: what an item was to meet says something else than when it was finished.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::finished::finished_at;
use super::history::{Version, current_at};
use super::inquiry::{Inquiry, label_of};
use super::sign::Sign;
use super::wording::{Difference, Wording};
use super::{ChangedPassage, DriftKind, DriftPlace};
use crate::graph::{EdgeKind, Graph, NodeId};
use crate::model::Entity;
use crate::schema::EntityType;

const KIND: DriftKind = DriftKind::SourceChanged;
const HINT: &str = "see whether the work still meets it; then reopen the work, or `--accept` this";

/// Two requirements with different labels are one if they share this much of their words.
const SAME_REQUIREMENT: f64 = 0.5;

pub(super) fn find(inquiry: &Inquiry) -> Vec<Sign> {
    let graph = inquiry.plan.entity_graph();
    // For each file, the specs and the requirements in it, each with its finished items.
    let mut files: BTreeMap<&str, BTreeMap<NodeId, Vec<NodeId>>> = BTreeMap::new();
    for (node, item) in graph.entities() {
        if item.is_achieved() && (item.kind.is_task() || item.kind == EntityType::Plan) {
            for source in sources(graph, node) {
                files
                    .entry(graph[source].path())
                    .or_default()
                    .entry(source)
                    .or_default()
                    .push(node);
            }
        }
    }
    let mut finishes = HashMap::new();
    let mut signs = Vec::new();
    for (path, sources) in files {
        let file = SpecFile::new(inquiry, path);
        if file.versions.len() < 2 {
            continue;
        }
        for (source, items) in sources {
            let mut finished = Vec::new();
            for item in items {
                let time =
                    finishes.entry(item).or_insert_with(|| finished_at(inquiry, &graph[item]));
                finished.extend(time.map(|time| (&graph[item], time)));
            }
            signs.extend(file.signs(&graph[source], &finished));
        }
    }
    signs
}

/// The requirements that an item covers, or else its specs.
fn sources(graph: &Graph, item: NodeId) -> Vec<NodeId> {
    let covered: Vec<_> = graph.targets(item, EdgeKind::Covers).collect();
    if !covered.is_empty() {
        return covered;
    }
    let named = graph.targets(item, EdgeKind::Source).chain(graph.targets(item, EdgeKind::Parent));
    named.filter(|&node| graph[node].kind == EntityType::Spec).collect()
}

/// The versions of a file that holds a spec. The last is today's, and each is read when it is first needed.
struct SpecFile<'i, 'a> {
    inquiry: &'i Inquiry<'a>,
    path: &'a str,
    versions: Vec<Version<'a>>,
    prose: Vec<OnceCell<Option<Wording>>>,
    requirements: Vec<OnceCell<Requirements>>,
}

/// The requirements in one version of a file.
#[derive(Default)]
struct Requirements {
    /// Each with its label.
    all: Vec<(String, Wording)>,
    /// The index of each by its gist.
    by_gist: HashMap<String, usize>,
}

impl<'i, 'a> SpecFile<'i, 'a> {
    fn new(inquiry: &'i Inquiry<'a>, path: &'a str) -> Self {
        let versions = inquiry.history.versions(path);
        let prose = versions.iter().map(|_| OnceCell::new()).collect();
        let requirements = versions.iter().map(|_| OnceCell::new()).collect();
        Self { inquiry, path, versions, prose, requirements }
    }

    /// The signs for a spec or a requirement, given its items and when each was finished.
    fn signs(&self, source: &Entity, finished: &[(&Entity, usize)]) -> Vec<Sign> {
        let Inquiry { history, accepted, .. } = self.inquiry;
        let last = self.versions.len() - 1;
        if finished.iter().all(|(_, time)| *time >= self.versions[last].time) {
            return Vec::new();
        }
        let today = wording_of(self.inquiry, source);
        let at = |index: usize| {
            if index == last { Some(&today) } else { self.then(index, source, &today) }
        };
        let since =
            |index: usize| at(index).map(|then| counted(source, then, &today)).unwrap_or_default();

        // A change that came with the finish of one of its items was made by someone who did the work.
        let times: HashSet<_> = finished.iter().map(|(_, time)| *time).collect();
        let came_with_work = |&index: &usize| {
            times.contains(&self.versions[index].time)
                && at(index).map(|text| &text.gist) != at(index - 1).map(|text| &text.gist)
        };
        let reworked = (1..=last).rev().find(came_with_work).unwrap_or(0);
        let base = history.facts.base.and_then(|base| current_at(&self.versions, base));

        let mut differences = HashMap::new();
        let mut cause = None;
        let mut signs = Vec::new();
        for &(item, time) in finished {
            let Some(first) = current_at(&self.versions, time) else { continue };
            let first = first.max(reworked);
            let is_accepted = |&index: &usize| {
                at(index).is_some_and(|text| accepted.has(KIND, &item.id, &text.state))
            };
            let later = (first..=last).rev().take_while(|_| accepted.has_any(KIND, &item.id));
            let seen = later.into_iter().find(is_accepted).unwrap_or(first);
            if differences.entry(seen).or_insert_with(|| since(seen)).is_empty() {
                continue;
            }
            let from = seen.max(base.unwrap_or(0));
            let found = differences.entry(from).or_insert_with(|| since(from));
            if found.is_empty() {
                continue;
            }
            let last_change = || (1..=last).rev().find(|index| !since(index - 1).is_empty());
            let changed =
                self.versions[*cause.get_or_insert_with(|| last_change().unwrap_or(last))].time;
            let mut sign = self.sign(source, found, changed);
            sign.item = Some(item.id.clone());
            sign.state.clone_from(&today.state);
            signs.push(sign);
        }
        signs
    }

    fn sign(&self, source: &Entity, differences: &[Difference], time: usize) -> Sign {
        let history = &self.inquiry.history;
        let spec = self.inquiry.plan.entity_graph().entity_in(self.path).unwrap_or(source);
        let span = differences.iter().find_map(|one| one.span.as_ref()).unwrap_or(&source.head);
        let place = DriftPlace::new(&spec.id, &source.source, span, &source.id);
        let passage = |one: &Difference| ChangedPassage {
            target: source.id.clone(),
            before: one.before.clone(),
            after: one.after.clone(),
        };
        let message = format!("{} changed {}", spec.id, history.when(time));
        Sign {
            cause: format!("{time} {}", spec.id),
            commit: history.commit(time),
            changes: differences.iter().map(passage).collect(),
            ..Sign::new(KIND, place, message, HINT)
        }
    }

    /// What `source` said in an earlier version, if it was there.
    fn then(&self, index: usize, source: &Entity, today: &Wording) -> Option<&Wording> {
        if source.owner().is_none() {
            let read = || {
                let file = self.inquiry.parsed(self.path, &self.versions[index])?;
                Some(wording_of(self.inquiry, file.entities.first()?))
            };
            return self.prose[index].get_or_init(read).as_ref();
        }
        // Requirements are renumbered, so their words say more about which is which than their labels.
        let old = self.requirements(index);
        if let Some(&same) = old.by_gist.get(&today.gist) {
            return Some(&old.all[same].1);
        }
        let present = &self.requirements(self.versions.len() - 1).by_gist;
        let changed = old.all.iter().filter(|(_, text)| !present.contains_key(&text.gist));
        let scored = changed.clone().map(|(_, text)| (text.likeness(today), text));
        let nearest = scored.filter(|(score, _)| *score >= SAME_REQUIREMENT);
        let nearest = nearest.max_by(|a, b| a.0.total_cmp(&b.0));
        let labelled = changed.clone().find(|(label, _)| label == label_of(source));
        match (labelled, nearest) {
            (Some((_, text)), Some((score, other))) if text.likeness(today) < score => Some(other),
            (Some((_, text)), _) | (None, Some((_, text))) => Some(text),
            (None, None) => None,
        }
    }

    fn requirements(&self, index: usize) -> &Requirements {
        self.requirements[index].get_or_init(|| {
            let mut read = Requirements::default();
            let Some(file) = self.inquiry.parsed(self.path, &self.versions[index]) else {
                return read;
            };
            for requirement in &file.requirements {
                let wording = wording_of(self.inquiry, requirement);
                read.by_gist.insert(wording.gist.clone(), read.all.len());
                read.all.push((label_of(requirement).to_owned(), wording));
            }
            read
        })
    }
}

/// The differences that can put finished work in doubt.
fn counted(_source: &Entity, then: &Wording, today: &Wording) -> Vec<Difference> {
    then.differences(today)
}

/// What a spec says, or a requirement after its label.
fn wording_of(inquiry: &Inquiry, entity: &Entity) -> Wording {
    let mut span = entity.body.clone();
    if entity.owner().is_some() {
        span.start = entity.head.end.clamp(span.start, span.end);
    }
    Wording::of(inquiry, &entity.source, span)
}
