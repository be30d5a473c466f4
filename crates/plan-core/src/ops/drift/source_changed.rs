//! `source-changed`: what an item was to meet says something else than when it was finished.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::finished::{finished_at, has_kept_labels};
use super::history::current_at;
use super::inquiry::Inquiry;
use super::sign::Sign;
use super::spec_file::{SpecFile, wording_of};
use super::wording::{Difference, Wording};
use super::{ChangedPassage, DriftKind, DriftPlace};
use crate::graph::{EdgeKind, NodeId};
use crate::model::Entity;
use crate::schema::{Conventions, EntityType};

const KIND: DriftKind = DriftKind::SourceChanged;
const HINT: &str = "see whether the work still meets it; then reopen the work, or `--accept` this";

/// The words that make a new sentence in a spec's prose ask for something.
const DEMANDING: &[&str] = &["must", "shall", "should", "never", "always", "required"];

pub(super) fn find(inquiry: &Inquiry) -> Vec<Sign> {
    let graph = inquiry.plan.entity_graph();
    // For each file, the specs and the requirements in it, each with its finished items.
    let mut files: BTreeMap<&str, BTreeMap<NodeId, Vec<NodeId>>> = BTreeMap::new();
    for (node, item) in graph.entities() {
        if item.is_achieved() && (item.kind.is_task() || item.kind == EntityType::Plan) {
            for source in sources(inquiry, node) {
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
        // Most specs are never reworded on their own, and then no item's past need be read.
        let is_reworded = |&index: &usize| {
            sources.keys().any(|&source| may_drift(&file, index, &graph[source]))
                && file.changes_body(index)
        };
        let Some(reworded) = (1..file.versions.len()).rev().find(is_reworded) else { continue };
        let reworded = file.versions[reworded].time;
        for (source, items) in sources {
            let is_older = |&item: &NodeId| {
                let versions = inquiry.history.versions(graph[item].path());
                versions.first().is_some_and(|first| first.time < reworded)
            };
            if !items.iter().any(is_older) {
                continue;
            }
            let mut finished = Vec::new();
            for item in items {
                let time =
                    finishes.entry(item).or_insert_with(|| finished_at(inquiry, &graph[item]));
                finished.extend(time.map(|time| (&graph[item], time)));
            }
            for goes_by_label in [false, true] {
                let mut own = finished.clone();
                own.retain(|&(item, time)| has_kept_labels(inquiry, item, time) == goes_by_label);
                if own.iter().any(|(_, time)| *time < reworded) {
                    let subject = Subject { goes_by_label, ..Subject::new(&file, &graph[source]) };
                    signs.extend(subject.signs(&own, &finished));
                }
            }
        }
    }
    signs
}

/// The requirements that an item covers, or else its specs.
fn sources(inquiry: &Inquiry, item: NodeId) -> Vec<NodeId> {
    let graph = inquiry.plan.entity_graph();
    let mut covered: Vec<_> = graph.targets(item, EdgeKind::Covers).collect();
    if !inquiry.wants_all {
        // Other tools cite requirements as a matter of course. Our `covers` is written to be checked.
        covered.retain(|_| graph[item].schema.conventions != Conventions::Foreign);
        return covered;
    }
    if !covered.is_empty() {
        return covered;
    }
    let named = graph.targets(item, EdgeKind::Source).chain(graph.targets(item, EdgeKind::Parent));
    named.filter(|&node| graph[node].kind == EntityType::Spec).collect()
}

/// Whether a version can leave the work on `source` behind. One that came with code most likely says
/// what that code does, but whoever writes `covers` has asked to hear of each change.
fn may_drift(file: &SpecFile, index: usize, source: &Entity) -> bool {
    let spec = file.inquiry.plan.entity_graph().entity_in(file.path);
    let is_ours = spec.is_some_and(|spec| spec.schema.conventions != Conventions::Foreign);
    is_ours && source.owner().is_some()
        || !file.inquiry.history.brings_code(file.versions[index].time)
}

/// A spec or a requirement, through the versions of its file, which are given by their indices.
struct Subject<'f, 'a> {
    file: &'f SpecFile<'f, 'a>,
    source: &'f Entity,
    today: Wording,
    state: OnceCell<String>,
    last: usize,
    /// Whether it is whatever has its label, and not whatever has its words. So it is for an item whose
    /// `covers` did not follow when the requirements were numbered anew.
    goes_by_label: bool,
}

/// How the subject differs from what it was.
struct Changed {
    differences: Vec<Difference>,
    /// When the newest of them was made.
    time: usize,
}

impl<'f, 'a> Subject<'f, 'a> {
    fn new(file: &'f SpecFile<'f, 'a>, source: &'f Entity) -> Self {
        let today = wording_of(file.inquiry, source);
        Self {
            file,
            source,
            today,
            state: OnceCell::new(),
            last: file.versions.len() - 1,
            goes_by_label: false,
        }
    }

    /// A sign for each of the `items`, given with the time of its finish, that it has changed under.
    /// They are among its `finished` ones.
    fn signs(&self, items: &[(&Entity, usize)], finished: &[(&Entity, usize)]) -> Vec<Sign> {
        let versions = &self.file.versions;
        let base = self.file.inquiry.history.facts.base;
        let base = base.and_then(|base| current_at(versions, base)).unwrap_or(0);
        let reworked = self.last_reworked(finished);
        let mut changes = HashMap::new();
        let mut signs = Vec::new();
        for &(item, time) in items {
            let Some(first) = current_at(versions, time) else { continue };
            let seen = self.last_accepted(item, first.max(reworked));
            if changes.entry(seen).or_insert_with(|| self.since(seen)).is_none() {
                continue;
            }
            let from = seen.max(base);
            if let Some(changed) = changes.entry(from).or_insert_with(|| self.since(from)) {
                signs.push(self.sign(item, changed));
            }
        }
        signs
    }

    fn at(&self, index: usize) -> Option<&Wording> {
        if index == self.last {
            return Some(&self.today);
        }
        if self.goes_by_label {
            return self.file.labelled_then(index, self.source);
        }
        self.file.then(index, self.source, &self.today)
    }

    /// The last version that changed it and finished one of its items at once. Someone then held
    /// the work against the new text.
    fn last_reworked(&self, finished: &[(&Entity, usize)]) -> usize {
        let times: HashSet<_> = finished.iter().map(|(_, time)| *time).collect();
        let gist = |index| self.at(index).map(|text| &text.gist);
        let is_reworked = |&index: &usize| {
            times.contains(&self.file.versions[index].time) && gist(index) != gist(index - 1)
        };
        (1..=self.last).rev().find(is_reworked).unwrap_or(0)
    }

    /// The last version that someone has accepted for `item`, or else `first`.
    fn last_accepted(&self, item: &Entity, first: usize) -> usize {
        let accepted = self.file.inquiry.accepted;
        if !accepted.has_any(KIND, &item.id) {
            return first;
        }
        let is_accepted = |&index: &usize| {
            self.at(index).is_some_and(|text| accepted.has(KIND, &item.id, &text.state()))
        };
        (first..=self.last).rev().find(is_accepted).unwrap_or(first)
    }

    /// The differences from the version `first` that may be drift, if there are any.
    fn since(&self, first: usize) -> Option<Changed> {
        let mut later =
            (first + 1..=self.last).filter(|&at| may_drift(self.file, at, self.source)).peekable();
        later.peek()?;
        let mut differences = self.at(first)?.differences(&self.today);
        differences.retain(|difference| self.counts(difference));
        if differences.is_empty() {
            return None;
        }
        // For each passage, when it last came or went in a way that counts.
        let mut times = HashMap::new();
        for index in later {
            let (Some(before), Some(after)) = (self.at(index - 1), self.at(index)) else {
                continue;
            };
            let counted = before.differences(after).into_iter().filter(|one| self.counts(one));
            for gist in counted.flat_map(|one| one.gists) {
                times.insert(gist, self.file.versions[index].time);
            }
        }
        let time_of = |one: &Difference| one.gists.iter().filter_map(|gist| times.get(gist)).max();
        differences.retain(|difference| time_of(difference).is_some());
        let time = *differences.iter().filter_map(time_of).max()?;
        Some(Changed { differences, time })
    }

    /// Whether a difference can put finished work in doubt. Prose gains notes and sections all the
    /// time, so what is only added to it counts if it asks for more within a section that was there.
    fn counts(&self, difference: &Difference) -> bool {
        if difference.before.starts_with("TBD") || difference.before.starts_with("TODO") {
            return false;
        }
        // Only the titles of sections have changed.
        if difference.gists.is_empty() {
            return false;
        }
        if self.source.owner().is_some() || !difference.only_adds {
            return true;
        }
        let demands = |text: &str| {
            let words = text.split(|c: char| !c.is_alphabetic());
            words.filter(|word| DEMANDING.iter().any(|one| one.eq_ignore_ascii_case(word))).count()
        };
        let asks_more = demands(&difference.after) > demands(&difference.before);
        !difference.stands_apart && (difference.adds_box || asks_more)
    }

    fn sign(&self, item: &Entity, Changed { differences, time }: &Changed) -> Sign {
        let Inquiry { plan, history, .. } = self.file.inquiry;
        let source = self.source;
        let spec = plan.entity_graph().entity_in(self.file.path).unwrap_or(source);
        let span = differences.iter().find_map(|one| one.span.as_ref()).unwrap_or(&source.head);
        let place = DriftPlace::new(&spec.id, &source.source, span, &source.id);
        let passage = |one: &Difference| ChangedPassage {
            target: source.id.clone(),
            before: one.before.clone(),
            after: one.after.clone(),
        };
        let message = format!("{} changed {}", spec.id, history.when(*time));
        Sign {
            cause: format!("{time} {}", spec.id),
            state: self.state.get_or_init(|| self.today.state()).clone(),
            commit: history.commit(*time),
            item: Some(item.id.clone()),
            changes: differences.iter().map(passage).collect(),
            ..Sign::new(KIND, place, message, HINT)
        }
    }
}
