//! Chooses the white space before a merged node, which may have come to follow another one.

use std::collections::HashMap;

use super::siblings::{Places, Siblings};
use super::tree::{Kind, Node};
use super::{BASE, OURS, THEIRS, pick};
use crate::text::lines;

pub(super) struct Gaps<'s, 'a> {
    siblings: &'s Siblings<'s, 'a>,
    /// What these siblings have between a node of one kind, or their start, and one of another.
    usual: HashMap<(Option<Kind>, Kind), &'a str>,
}

impl<'s, 'a> Gaps<'s, 'a> {
    pub(super) fn new(siblings: &'s Siblings<'s, 'a>) -> Self {
        let mut usual = HashMap::new();
        for nodes in [OURS, THEIRS, BASE].map(|version| siblings.versions[version]) {
            for (index, node) in nodes.iter().enumerate() {
                usual.entry((kind_before(nodes, index), node.kind)).or_insert(node.gap);
            }
        }
        Self { siblings, usual }
    }

    /// The gap for the node at `places`, when it follows a node of the kind `previous`.
    pub(super) fn before(&self, places: Places, previous: Option<Kind>) -> String {
        let node = self.siblings.node(places);
        if self.siblings.are_notes && node.is_first_enclosed && previous.is_some() {
            return lines::ending_near(node.gap, 0).repeat(2);
        }
        let depends_on_neighbour = !self.siblings.are_notes
            && matches!(node.kind, Kind::Item | Kind::Paragraph | Kind::Fence);
        let gaps = [BASE, OURS, THEIRS].map(|version| {
            let nodes = self.siblings.versions[version];
            let index = places[version]?;
            let fits = !depends_on_neighbour || kind_before(nodes, index) == previous;
            fits.then_some(nodes[index].gap)
        });
        let own = pick(gaps).flatten().or(gaps[OURS]).or(gaps[THEIRS]).or(gaps[BASE]);
        if let Some(gap) = own.or_else(|| self.usual.get(&(previous, node.kind)).copied()) {
            return gap.to_owned();
        }
        let ending = lines::ending_near(node.gap, 0);
        match (previous, node.kind) {
            (None, _) => node.gap.to_owned(),
            (Some(Kind::Item), Kind::Item) => ending.to_owned(),
            _ => ending.repeat(2),
        }
    }
}

fn kind_before(nodes: &[Node], index: usize) -> Option<Kind> {
    nodes[..index].last().map(|node| node.kind)
}
