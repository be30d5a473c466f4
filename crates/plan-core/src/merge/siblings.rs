//! Decides which nodes one parent holds after the merge, and in what order.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::diff::{self, Change, ChangedBy};
use super::matching::{self, Match, Matching};
use super::tree::{Kind, Node};
use super::{BASE, OURS, THEIRS, notes, other};
use crate::schema::SectionRole;

/// Where one node stands among its siblings, in each version that has it.
pub(super) type Places = [Option<usize>; 3];

/// A run of siblings in each version.
pub(super) type Ranges = [Range<usize>; 3];

pub(super) enum Slot {
    Node(Places),
    Conflict(Ranges),
}

/// What gives an item its sense besides its parent: the label over its list, or the step before it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Context<'a> {
    /// The index in the base of that label or step, or of the node before a label that is new.
    after: Option<usize>,
    new_label: &'a str,
}

/// The children of one parent in each version.
pub(super) struct Siblings<'t, 'a> {
    pub versions: [&'t [Node<'a>]; 3],
    /// Whether they are the blocks of the Notes, where nothing tells where one note ends.
    pub are_notes: bool,
    ours: Matching,
    theirs: Matching,
    /// For a side and an index there, the places of a node that both sides added.
    added_by_both: HashMap<(usize, usize), Places>,
}

impl<'t, 'a> Siblings<'t, 'a> {
    pub(super) fn new(versions: [&'t [Node<'a>]; 3], are_notes: bool) -> Self {
        let [base, ours, theirs] = versions;
        let mut siblings = Self {
            versions,
            are_notes,
            ours: Matching::new(base, ours),
            theirs: Matching::new(base, theirs),
            added_by_both: HashMap::new(),
        };
        if !are_notes {
            siblings.find_added_by_both();
        }
        siblings
    }

    fn find_added_by_both(&mut self) {
        let [base, ours, theirs] =
            self.versions.map(|nodes| matching::places(nodes.iter().map(Node::key)));
        let [our_contexts, their_contexts] = [OURS, THEIRS].map(|side| self.contexts(side));
        for (key, our_places) in &ours {
            if let (&[our], Some(&[their])) = (&our_places[..], theirs.get(key).map(Vec::as_slice))
                && !base.contains_key(key)
                && !self.versions[OURS][our].is_prose()
                && self.ours.of_side[our].is_none()
                && self.theirs.of_side[their].is_none()
                && (key.0 != Kind::Item || our_contexts[our] == their_contexts[their])
            {
                let places = [None, Some(our), Some(their)];
                self.added_by_both.extend([((OURS, our), places), ((THEIRS, their), places)]);
            }
        }
    }

    /// The context of each node of `side`.
    fn contexts(&self, side: usize) -> Vec<Context<'a>> {
        let mut contexts = Vec::new();
        let mut context = Context { after: None, new_label: "" };
        let mut last_old = None;
        for (node, &in_base) in self.versions[side].iter().zip(&self.matching(side).of_side) {
            contexts.push(context);
            last_old = in_base.or(last_old);
            if in_base.is_some() && (node.is_block() || node.is_step()) {
                context = Context { after: in_base, new_label: "" };
            } else if node.is_block() {
                context = Context { after: last_old, new_label: node.name };
            }
        }
        contexts
    }

    fn matching(&self, side: usize) -> &Matching {
        if side == OURS { &self.ours } else { &self.theirs }
    }

    /// What `side` has of the base's node at `index`.
    pub(super) fn found(&self, side: usize, index: usize) -> Option<Match> {
        self.matching(side).of_base[index]
    }

    /// The places of the node that stands at `index` in `version`.
    fn places(&self, version: usize, index: usize) -> Places {
        if version == BASE {
            let place = |side| self.found(side, index).map(|found| found.index);
            return [Some(index), place(OURS), place(THEIRS)];
        }
        if let Some(in_base) = self.matching(version).of_side[index] {
            return self.places(BASE, in_base);
        }
        let mut alone = [None; 3];
        alone[version] = Some(index);
        self.added_by_both.get(&(version, index)).copied().unwrap_or(alone)
    }

    fn nodes(&self, version: usize, range: Range<usize>) -> impl Iterator<Item = Places> {
        range.map(move |index| self.places(version, index))
    }

    /// The merged order. It is `None` if the sides disagree about a move, which no conflict at one
    /// place could show.
    pub(super) fn merge(&self) -> Option<Vec<Slot>> {
        let changes = [&self.ours.changes[..], &self.theirs.changes[..]];
        let depends = |side, first: &Change, second: &Change| self.depends(side, first, second);
        let mut slots = Vec::new();
        let mut written = HashSet::new();
        for stretch in diff::stretches(self.versions[BASE].len(), changes, &depends) {
            let Some(nodes) = self.merge_stretch(&stretch.ranges, stretch.changed_by) else {
                if !self.is_self_contained(&stretch.ranges) {
                    return None;
                }
                slots.push(Slot::Conflict(stretch.ranges));
                continue;
            };
            for places in nodes.into_iter().filter(|&places| !self.is_removed_after_all(places)) {
                let is_first_time = written.insert(places);
                if let Some(in_base) = places[BASE]
                    && !(is_first_time && self.has_one_place(in_base))
                {
                    return None;
                }
                if is_first_time {
                    slots.push(Slot::Node(places));
                }
            }
        }
        Some(slots)
    }

    /// An addition may rely on the paragraph or fence before it, such as a label over a list.
    fn depends(&self, first_side: usize, first: &Change, second: &Change) -> bool {
        let removed = &self.versions[BASE][first.old.clone()];
        let added = &self.versions[first_side][first.new.clone()];
        !self.are_notes && second.old.is_empty() && removed.iter().chain(added).any(Node::is_block)
    }

    /// Whether one side did no more than move a node that the other removed.
    fn is_removed_after_all(&self, places: Places) -> bool {
        match places {
            [Some(index), Some(_), None] => !self.is_edited(OURS, index),
            [Some(index), None, Some(_)] => !self.is_edited(THEIRS, index),
            _ => false,
        }
    }

    /// Whether both sides still have this node of the base, and neither moved what the other may
    /// have replaced.
    fn has_one_place(&self, index: usize) -> bool {
        let [Some(ours), Some(theirs)] = [OURS, THEIRS].map(|side| self.found(side, index)) else {
            return false;
        };
        !(ours.is_moved && theirs.is_doubtful || theirs.is_moved && ours.is_doubtful)
    }

    /// Whether every node in these ranges has all its versions within them.
    fn is_self_contained(&self, ranges: &Ranges) -> bool {
        let is_within = |places: Places| {
            let mut pairs = places.iter().zip(ranges);
            pairs.all(|(place, range)| place.is_none_or(|index| range.contains(&index)))
        };
        [BASE, OURS, THEIRS]
            .into_iter()
            .all(|version| self.nodes(version, ranges[version].clone()).all(is_within))
    }

    /// Gives `None` for a conflict.
    fn merge_stretch(&self, ranges: &Ranges, changed_by: ChangedBy) -> Option<Vec<Places>> {
        let all_of = |version: usize| self.nodes(version, ranges[version].clone()).collect();
        let has_no_sure_place = |side: usize| {
            !ranges[side].is_empty() && self.follows_uncertain_twin(other(side), ranges[BASE].start)
        };
        match changed_by {
            ChangedBy::Neither => Some(all_of(BASE)),
            ChangedBy::One(side) if has_no_sure_place(side) => None,
            ChangedBy::One(side) => {
                let loses_an_edit = ranges[BASE].clone().any(|index| {
                    self.found(side, index).is_none() && self.is_edited(other(side), index)
                });
                (!loses_an_edit).then(|| all_of(side))
            }
            ChangedBy::Both if self.are_equal(ranges) => Some(all_of(OURS)),
            ChangedBy::Both if has_no_sure_place(OURS) || has_no_sure_place(THEIRS) => None,
            ChangedBy::Both if ranges[BASE].is_empty() => self.join(ranges),
            ChangedBy::Both => None,
        }
    }

    fn are_equal(&self, ranges: &Ranges) -> bool {
        let shared = self.count_shared_start(ranges);
        shared == ranges[OURS].len() && shared == ranges[THEIRS].len()
    }

    /// Whether the base's node before `index` could be either of two different twins on `side`.
    fn follows_uncertain_twin(&self, side: usize, index: usize) -> bool {
        let Some(before) = index.checked_sub(1) else { return false };
        self.found(side, before).is_some_and(|found| {
            let [old, new] = [&self.versions[BASE][before], &self.versions[side][found.index]];
            found.is_doubtful && old.name == new.name && old.content() != new.content()
        })
    }

    fn is_edited(&self, side: usize, index: usize) -> bool {
        self.found(side, index).is_some_and(|found| {
            let [old, new] = [&self.versions[BASE][index], &self.versions[side][found.index]];
            found.is_doubtful || old.text != new.text
        })
    }

    /// How many nodes at the start of the two sides' ranges are the same.
    fn count_shared_start(&self, ranges: &Ranges) -> usize {
        let is_same = |&(our, their): &(usize, usize)| {
            let [our_places, their_places] = [self.places(OURS, our), self.places(THEIRS, their)];
            let are_new = our_places[BASE].is_none() && their_places[BASE].is_none();
            let [our_text, their_text] =
                [self.versions[OURS][our].text, self.versions[THEIRS][their].text];
            our_places == their_places || are_new && our_text == their_text
        };
        ranges[OURS].clone().zip(ranges[THEIRS].clone()).take_while(is_same).count()
    }

    /// What both sides added at the same place, ours first. Prose conflicts, since nobody can tell
    /// whether the two texts agree.
    fn join(&self, ranges: &Ranges) -> Option<Vec<Places>> {
        let [ours, theirs] =
            [OURS, THEIRS].map(|side| Vec::from_iter(self.nodes(side, ranges[side].clone())));
        let shared = self.count_shared_start(ranges);
        if shared == theirs.len() {
            return Some(ours);
        }
        if shared == ours.len() {
            return Some([&ours, &theirs[shared..]].concat());
        }
        let added = |side: usize| &self.versions[side][ranges[side].clone()];
        let in_order = |first: usize| match first {
            OURS => [&ours[..], &theirs].concat(),
            _ => [&theirs[..], &ours].concat(),
        };
        if self.are_notes {
            return notes::first_side(added(OURS), added(THEIRS)).map(in_order);
        }
        // An item that extends a list goes before the text that the other side put after that list.
        let before = self.versions[BASE][..ranges[BASE].start].last();
        let extends_list = |&side: &usize| {
            before.is_some_and(|node| node.kind == Kind::Item)
                && added(side).iter().all(|node| node.is_listed)
                && added(other(side))[0].is_block()
        };
        if let Some(side) = [OURS, THEIRS].into_iter().find(extends_list) {
            return Some(in_order(side));
        }

        let start = &ours[..shared];
        let ours = &ours[shared..];
        let theirs = &theirs[shared..];
        let cannot_join = |&places: &Places| {
            let node = self.node(places);
            // After different steps, "Run the tests" may be one step or two.
            let is_repeated_step = node.is_step() && matches!(places, [None, Some(_), Some(_)]);
            node.is_prose() || is_repeated_step
        };
        if ours.iter().chain(theirs).any(cannot_join) {
            return None;
        }
        let ends = ours.iter().rev().zip(theirs.iter().rev());
        let shared_end = ends.take_while(|(a, b)| a == b && self.node(**a).kind != Kind::Section);
        let ours = &ours[..ours.len() - shared_end.count()];
        // A resolution stays last.
        let (resolution, rest): (Vec<_>, Vec<_>) =
            ours.iter().chain(theirs).partition(|&&places| {
                let node = self.node(places);
                node.kind == Kind::Section && node.section == Some(SectionRole::Resolution)
            });
        Some([start, &rest, &resolution].concat())
    }

    /// Our version of a node, or else theirs.
    pub(super) fn node(&self, places: Places) -> &'t Node<'a> {
        let version =
            [OURS, THEIRS].into_iter().find(|&side| places[side].is_some()).unwrap_or(BASE);
        &self.versions[version][places[version].unwrap_or_default()]
    }
}
