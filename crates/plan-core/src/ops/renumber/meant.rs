//! Tells from history which of several entities with one id each reference meant.
//!
//! A reference that stood in a commit where only one of them existed meant that one.

use std::collections::HashMap;

use super::UndecidedReason;
use crate::format::Document;
use crate::graph::{Graph, NodeId, Workspace};
use crate::model::{Entity, Reference};
use crate::schema::{Relation, id};
use crate::text::{lines, words};

/// How much of its line, on either side, tells one reference from another.
const REACH: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    This,
    Other,
    Undecided(UndecidedReason),
}

/// What a reference is known by from one version of its file to the next.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Key {
    /// Where its file is now.
    path: String,
    relation: Relation,
    /// Its line, cut at the reference and without what ticks and renumbering change.
    wording: [String; 2],
}

pub(super) struct Evidence<'a> {
    graph: &'a Graph,
    id: &'a str,
    /// For each entity meant, the most references of this kind that one commit had.
    votes: HashMap<Key, HashMap<NodeId, usize>>,
}

pub(super) fn references<'a>(entity: &'a Entity, id: &str) -> impl Iterator<Item = &'a Reference> {
    entity.references.iter().filter(move |reference| id::is_within(&reference.target, id))
}

impl<'a> Evidence<'a> {
    pub(super) fn gather(plan: &'a Workspace, twins: &[NodeId]) -> Self {
        let graph = plan.entity_graph();
        let mut evidence = Self { graph, id: &graph[twins[0]].id, votes: HashMap::new() };
        let involved = |entity: &Entity| {
            entity.id == evidence.id || references(entity, evidence.id).next().is_some()
        };
        let involved: Vec<_> =
            graph.entities().filter(|(_, e)| involved(e)).map(|(node, _)| node).collect();
        let present = Present::new(graph, &involved);
        for commit in &plan.env().past {
            let [before, after] =
                [&commit.before, &commit.after].map(|files| evidence.read(&present, files));
            match (&before.twins[..], &after.twins[..]) {
                (_, &[Some(only)]) => evidence.vote(only, after.counts),
                // As in a squashed branch: what came with the second entity was written for it.
                (&[Some(first)], &[Some(a), Some(b)]) if a != b && (first == a || first == b) => {
                    let added = after.counts.into_iter().map(|(key, count)| {
                        let earlier = before.counts.get(&key).copied().unwrap_or(0);
                        (key, count.saturating_sub(earlier))
                    });
                    evidence.vote(if first == a { b } else { a }, added.collect());
                    evidence.vote(first, before.counts);
                }
                _ => {}
            }
        }
        evidence
    }

    /// Each reference that `referrer` makes to the id, with whether it meant `this`.
    pub(super) fn verdicts<'e>(
        &self,
        referrer: &'e Entity,
        this: NodeId,
    ) -> Vec<(&'e Reference, Verdict)> {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for reference in references(referrer, self.id) {
            groups
                .entry(Key::of(referrer.path(), referrer, reference))
                .or_default()
                .push(reference);
        }
        let mut verdicts = Vec::new();
        for (key, group) in groups {
            let votes = self.votes.get(&key).cloned().unwrap_or_default();
            let for_this = votes.get(&this).copied().unwrap_or(0);
            let total = votes.values().sum::<usize>();
            // Where both sides' lines are still there and say the same, either can stand for either.
            let are_alike =
                || group.iter().all(|r| around(referrer, r) == around(referrer, group[0]));
            let is_shared_out =
                0 < for_this && for_this < total && group.len() == total && are_alike();
            let verdict = |index| match () {
                () if group.len() > total => Verdict::Undecided(UndecidedReason::NoHistory),
                () if for_this == total => Verdict::This,
                () if for_this == 0 => Verdict::Other,
                () if !is_shared_out => Verdict::Undecided(UndecidedReason::BothSides),
                () if index >= total - for_this => Verdict::This,
                () => Verdict::Other,
            };
            verdicts.extend(group.iter().enumerate().map(|(index, r)| (*r, verdict(index))));
        }
        verdicts.sort_by_cached_key(|(reference, _)| reference.span.start);
        verdicts
    }

    fn read(&self, present: &Present, files: &[Document]) -> Snapshot {
        let mut snapshot = Snapshot { twins: Vec::new(), counts: HashMap::new() };
        for entity in files.iter().flat_map(Document::entities) {
            let now = present.find(entity);
            if entity.id == self.id {
                snapshot.twins.push(now.filter(|&node| self.graph[node].id == self.id));
            }
            let Some(now) = now else { continue };
            for reference in references(entity, self.id) {
                *snapshot
                    .counts
                    .entry(Key::of(self.graph[now].path(), entity, reference))
                    .or_default() += 1;
            }
        }
        snapshot
    }

    fn vote(&mut self, meant: NodeId, counts: HashMap<Key, usize>) {
        for (key, count) in counts {
            let most = self.votes.entry(key).or_default().entry(meant).or_default();
            *most = count.max(*most);
        }
    }
}

/// One side of a commit.
struct Snapshot {
    /// The entities that had the id. `None` is one that is not among today's.
    twins: Vec<Option<NodeId>>,
    counts: HashMap<Key, usize>,
}

/// Finds today's entity from an old version of it. A key that several have leads to `None`.
struct Present<'a>([HashMap<&'a str, Option<NodeId>>; 3]);

impl<'a> Present<'a> {
    fn keys(entity: &Entity) -> [&str; 3] {
        [entity.path(), entity.label(), &entity.id]
    }

    fn new(graph: &'a Graph, nodes: &[NodeId]) -> Self {
        let mut indexes = <[HashMap<_, _>; 3]>::default();
        for &node in nodes {
            for (index, key) in indexes.iter_mut().zip(Self::keys(&graph[node])) {
                index.entry(key).and_modify(|found| *found = None).or_insert(Some(node));
            }
        }
        Self(indexes)
    }

    fn find(&self, old: &Entity) -> Option<NodeId> {
        self.0.iter().zip(Self::keys(old)).find_map(|(index, key)| *index.get(key)?)
    }
}

impl Key {
    fn of(path: &str, entity: &Entity, reference: &Reference) -> Self {
        Self {
            path: path.to_owned(),
            relation: reference.relation,
            wording: around(entity, reference).map(steady),
        }
    }
}

/// The rest of its line. That of an attribute says nothing, since it changes with every status.
fn around<'a>(entity: &'a Entity, reference: &Reference) -> [&'a str; 2] {
    if !reference.relation.fits_prose() {
        return ["", ""];
    }
    let text = &entity.source.text;
    let span = &reference.span;
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(REACH))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
    [before.rsplit(lines::BREAK).next(), after.split(lines::BREAK).next()]
        .map(Option::unwrap_or_default)
}

/// The first word in `text` that has the form of a numbered id, whatever its prefix.
fn any_id(text: &str) -> Option<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.into_iter().find_map(|word| {
        let prefix =
            word.split('-').next().filter(|prefix| prefix.starts_with(char::is_uppercase))?;
        id::leading(word, prefix)
    })
}

fn steady(text: &str) -> String {
    let mut text = words::squeeze(text).replace("[x]", "[ ]").replace("[X]", "[ ]");
    while let Some(id) = any_id(&text).map(str::to_owned) {
        text = text.replacen(&id, "#", 1);
    }
    text
}
