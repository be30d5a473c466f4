//! Says which of the base's siblings are which of one side's.
//!
//! Siblings are known by their names. One whose name is gone was reworded if a like one has taken
//! its place. Where that is a guess, or where twins leave a choice, the match is marked as doubtful.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::diff::{self, Change};
use super::tree::{self, ALIKE, Key, Kind, Node, likeness};

/// How many pairs of nodes are compared in one change, in the search for rewordings.
const MOST_COMPARISONS: usize = 2500;

/// Where a node of the base is found on a side.
#[derive(Debug, Clone, Copy)]
pub(super) struct Match {
    pub index: usize,
    pub is_moved: bool,
    /// Whether it may really be another node, so that the other side's edits must not be carried over.
    pub is_doubtful: bool,
}

/// Siblings that share a name, in the base or on the side.
struct Twins {
    /// Their indexes in the base.
    in_base: Vec<usize>,
    /// How many the side has.
    on_side: usize,
}

pub(super) struct Matching {
    /// For each node of the base, what the side has of it.
    pub of_base: Vec<Option<Match>>,
    /// For each node of the side, its index in the base.
    pub of_side: Vec<Option<usize>>,
    /// What was added, removed or moved. A node that was edited in its place is no change.
    pub changes: Vec<Change>,
}

impl Matching {
    pub(super) fn new(base: &[Node], side: &[Node]) -> Self {
        let mut matching = Self {
            of_base: vec![None; base.len()],
            of_side: vec![None; side.len()],
            changes: Vec::new(),
        };
        let [old_keys, new_keys] =
            [base, side].map(|nodes| Vec::from_iter(nodes.iter().map(Node::key)));
        for (old, new) in kept(&old_keys, &new_keys) {
            matching.pair(old, Match { index: new, is_moved: false, is_doubtful: false });
        }
        let [old_places, new_places] =
            [&old_keys, &new_keys].map(|keys| places(keys.iter().copied()));
        let mut twins = Vec::new();
        for (key, old) in old_places {
            let new = new_places.get(&key).map_or(&[][..], Vec::as_slice);
            match (&old[..], new) {
                // A name that both have once, but at another place, was moved.
                (&[old], &[index]) if matching.of_base[old].is_none() => {
                    matching.pair(old, Match { index, is_moved: true, is_doubtful: false });
                }
                (&[_], &[] | &[_]) => {}
                _ => twins.push(Twins { in_base: old, on_side: new.len() }),
            }
        }
        matching.doubt_ambiguous_twins(&old_keys, &new_keys, &twins);
        matching.doubt_shifted_headings(base, side);
        let suspects = matching.suspect_twins(base, side, &twins);
        suspects.iter().for_each(|&old| matching.unpair(old));

        for change in matching.unmatched_places() {
            matching.pair_alike(&change, base, side);
        }
        suspects.iter().for_each(|&old| matching.doubt(old));
        for change in matching.unmatched_places() {
            matching.pair_by_place(&change, base, side);
        }
        matching.doubt_relabelled_twins(base, side, &twins);
        for change in matching.unmatched_places() {
            matching.add_change(change, base, side);
        }
        matching
    }

    fn pair(&mut self, old: usize, found: Match) {
        self.of_base[old] = Some(found);
        self.of_side[found.index] = Some(old);
    }

    fn unpair(&mut self, old: usize) {
        if let Some(found) = self.of_base[old].take() {
            self.of_side[found.index] = None;
        }
    }

    /// A twin is known by its place only if reading from the end finds it there too.
    fn doubt_ambiguous_twins(&mut self, old_keys: &[Key], new_keys: &[Key], twins: &[Twins]) {
        if twins.is_empty() {
            return;
        }
        let [old_reversed, new_reversed] =
            [old_keys, new_keys].map(|keys| Vec::from_iter(keys.iter().rev().copied()));
        let from_the_end: HashSet<_> = kept(&old_reversed, &new_reversed)
            .into_iter()
            .map(|(old, new)| (old_keys.len() - 1 - old, new_keys.len() - 1 - new))
            .collect();
        for &old in twins.iter().flat_map(|twins| &twins.in_base) {
            if self.of_base[old].is_some_and(|found| !from_the_end.contains(&(old, found.index))) {
                self.doubt(old);
            }
        }
    }

    /// Twins are told apart by the labels over their lists, so one under another label may be another.
    fn doubt_relabelled_twins(&mut self, base: &[Node], side: &[Node], twins: &[Twins]) {
        let old_labels = labels(base);
        let new_labels = labels(side);
        for &old in twins.iter().flat_map(|twins| &twins.in_base) {
            if self.of_base[old].is_some_and(|found| old_labels[old] != new_labels[found.index]) {
                self.doubt(old);
            }
        }
    }

    /// The twins that may only look edited, because they have changed places. One edit alone is never that.
    fn suspect_twins(&self, base: &[Node], side: &[Node], twins: &[Twins]) -> Vec<usize> {
        let mut suspects = Vec::new();
        for Twins { in_base, on_side } in twins {
            let is_edited = |&&old: &&usize| {
                self.of_base[old].is_some_and(|found| {
                    base[old].without_prefix() != side[found.index].without_prefix()
                })
            };
            let edited: Vec<_> = in_base.iter().filter(is_edited).collect();
            let all_stayed =
                in_base.len() == *on_side && in_base.iter().all(|&old| self.of_base[old].is_some());
            if edited.len() > 1 || !all_stayed {
                suspects.extend(edited);
            }
        }
        suspects
    }

    /// A heading proves nothing if what it held stands under another, as when "Step 1" is
    /// renumbered and a new one takes its name.
    fn doubt_shifted_headings(&mut self, base: &[Node], side: &[Node]) {
        let before = only_holders(base);
        let after = only_holders(side);
        // For each section of the base, whether a block of its own has stayed, and whether one has left.
        let mut fates = vec![(false, false); base.len()];
        for (key, &old) in &before {
            if let (Some(&new), Some(found)) = (after.get(key), self.of_base[old]) {
                fates[old].0 |= new == found.index;
                fates[old].1 |= new != found.index;
            }
        }
        for (old, (has_stayed, has_left)) in fates.into_iter().enumerate() {
            if has_left && !has_stayed {
                self.doubt(old);
            }
        }
    }

    fn doubt(&mut self, old: usize) {
        if let Some(found) = &mut self.of_base[old] {
            found.is_doubtful = true;
        }
    }

    /// The places between the nodes that have stayed in place, where either version has others.
    fn unmatched_places(&self) -> Vec<Change> {
        let in_place = self.of_base.iter().enumerate().filter_map(|(old, found)| {
            found.filter(|found| !found.is_moved).map(|found| (old, found.index))
        });
        let mut places = Vec::new();
        let mut old_start = 0;
        let mut new_start = 0;
        for (old, new) in in_place.chain([(self.of_base.len(), self.of_side.len())]) {
            if old_start < old || new_start < new {
                places.push(Change { old: old_start..old, new: new_start..new });
            }
            (old_start, new_start) = (old + 1, new + 1);
        }
        places
    }

    fn can_pair(&self, old: usize, new: usize, base: &[Node], side: &[Node]) -> bool {
        let can_be_reworded =
            matches!(base[old].kind, Kind::Section | Kind::Item | Kind::Paragraph | Kind::Fence);
        let are_free = self.of_base[old].is_none() && self.of_side[new].is_none();
        can_be_reworded && are_free && base[old].kind == side[new].kind
    }

    /// Pairs what went with what came in its place, the most alike first, and keeps their order.
    fn pair_alike(&mut self, change: &Change, base: &[Node], side: &[Node]) {
        let comparisons = change.old.len().saturating_mul(change.new.len());
        if comparisons == 0 || comparisons > MOST_COMPARISONS {
            return;
        }
        let old_words: Vec<_> = base[change.old.clone()].iter().map(telling_words).collect();
        let new_words: Vec<_> = side[change.new.clone()].iter().map(telling_words).collect();
        let mut candidates = Vec::new();
        for (old, old_words) in change.old.clone().zip(&old_words) {
            for (new, new_words) in change.new.clone().zip(&new_words) {
                let is_identical = base[old].without_prefix() == side[new].without_prefix();
                let likeness =
                    if is_identical { usize::MAX } else { likeness(old_words, new_words) };
                if likeness > ALIKE && self.can_pair(old, new, base, side) {
                    candidates.push((likeness, old, new));
                }
            }
        }
        candidates.sort_by_cached_key(|&(likeness, ..)| Reverse(likeness));

        let mut pairs: Vec<(usize, usize)> = Vec::new();
        for equals in candidates.chunk_by(|a, b| a.0 == b.0) {
            for &(_, old, new) in equals {
                let keeps_order = pairs.iter().all(|&(a, b)| (a < old) == (b < new));
                if keeps_order && self.can_pair(old, new, base, side) {
                    let rivals = equals.iter().filter(|&&(_, a, b)| a == old || b == new).count();
                    self.pair(old, Match { index: new, is_moved: false, is_doubtful: rivals > 1 });
                    pairs.push((old, new));
                }
            }
        }
    }

    /// As many nodes as came, went. Each may be reworded beyond recognition, or else replaced.
    fn pair_by_place(&mut self, change: &Change, base: &[Node], side: &[Node]) {
        let pairs = change.old.clone().zip(change.new.clone());
        if change.old.len() == change.new.len()
            && pairs.clone().all(|(old, new)| self.can_pair(old, new, base, side))
        {
            for (old, new) in pairs {
                self.pair(old, Match { index: new, is_moved: false, is_doubtful: true });
            }
        }
    }

    /// Removals count one by one, unless they are prose or something may have replaced them.
    fn add_change(&mut self, change: Change, base: &[Node], side: &[Node]) {
        let Change { old, new } = change;
        let has_fixed_name = |node: &Node| matches!(node.kind, Kind::Attribute | Kind::Entry);
        let is_replacement = !side[new.clone()].iter().all(has_fixed_name);
        if is_replacement || base[old.clone()].iter().any(Node::is_prose) {
            self.changes.push(Change { old, new });
            return;
        }
        for removed in old.clone() {
            self.changes.push(Change { old: removed..removed + 1, new: new.start..new.start });
        }
        if !new.is_empty() {
            self.changes.push(Change { old: old.end..old.end, new });
        }
    }
}

/// The indexes, before and after, of the elements that a diff leaves in place.
fn kept(before: &[Key], after: &[Key]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut old = 0;
    let mut new = 0;
    for change in diff::changes(before, after) {
        pairs.extend((old..change.old.start).zip(new..));
        (old, new) = (change.old.end, change.new.end);
    }
    pairs.extend((old..before.len()).zip(new..));
    pairs
}

/// For each item, the paragraph or fence that stands last before it.
fn labels<'a>(siblings: &[Node<'a>]) -> Vec<&'a str> {
    let mut label = "";
    let mut found = Vec::new();
    for node in siblings {
        if node.is_block() {
            label = node.name;
        }
        found.push(if node.kind == Kind::Item { label } else { "" });
    }
    found
}

/// The indexes at which each value stands.
pub(super) fn places<T: Eq + Hash>(values: impl Iterator<Item = T>) -> HashMap<T, Vec<usize>> {
    let mut found: HashMap<T, Vec<usize>> = HashMap::new();
    for (index, value) in values.enumerate() {
        found.entry(value).or_default().push(index);
    }
    found
}

/// For each block that stands just once in these sections, the index of the one that holds it.
fn only_holders<'a>(siblings: &[Node<'a>]) -> HashMap<Key<'a>, usize> {
    let mut holders: HashMap<Key, Vec<usize>> = HashMap::new();
    for (index, section) in
        siblings.iter().enumerate().filter(|(_, node)| node.kind == Kind::Section)
    {
        for block in section.children.iter().chain(&section.subsections) {
            holders.entry(block.key()).or_default().push(index);
        }
    }
    holders.into_iter().filter(|(_, all)| all.len() == 1).map(|(key, all)| (key, all[0])).collect()
}

/// A section is recognised by what it holds. An item is not, since many hold the same "Verify:".
fn telling_words<'a>(node: &Node<'a>) -> HashSet<&'a str> {
    let text = if node.kind == Kind::Section { node.content() } else { node.name };
    tree::words(text).collect()
}
