//! Merges three trees, node by node from the top.

use std::collections::HashMap;

use super::gaps::Gaps;
use super::markers::Chunk;
use super::matching::Matching;
use super::siblings::{Places, Ranges, Siblings, Slot};
use super::tree::{self, Kind, Node};
use super::{BASE, OURS, THEIRS, by_lines, other, pick, values};

#[derive(Default)]
pub(super) struct Merged {
    pub chunks: Vec<Chunk>,
    /// For each reworded item or heading whose content was merged, its name in the base.
    pub old_names: HashMap<String, String>,
}

pub(super) fn merge([base, ours, theirs]: &[Node; 3]) -> Merged {
    let mut merged = Merged::default();
    merged.content(Some(base), ours, theirs);
    merged
}

impl Merged {
    fn keep(&mut self, gap: &str, text: &str) {
        self.chunks.push(Chunk::Clean([gap, text].concat()));
    }

    fn conflict(&mut self, gap: &str, ours: &str, theirs: &str) {
        self.chunks.push(Chunk::Conflict([gap, ours].concat(), [gap, theirs].concat()));
    }

    /// Merges what a node holds. There is no `base` for a node that both sides added.
    fn content(&mut self, base: Option<&Node>, ours: &Node, theirs: &Node) {
        let old_children = base.map_or(&[][..], |base| &base.children);
        let are_notes = ours.is_notes() && theirs.is_notes();
        self.siblings([old_children, &ours.children, &theirs.children], are_notes);
        let old_subsections = base.map_or(&[][..], |base| &base.subsections);
        self.siblings([old_subsections, &ours.subsections, &theirs.subsections], false);
    }

    fn siblings(&mut self, versions: [&[Node]; 3], are_notes: bool) {
        let siblings = Siblings::new(versions, are_notes);
        let Some(slots) = siblings.merge() else {
            let [ours, theirs] = [OURS, THEIRS].map(|side| tree::source(versions[side]));
            self.chunks.extend(by_lines::all_differences(&ours, &theirs));
            return;
        };
        let gaps = Gaps::new(&siblings);
        let mut previous = None;
        for slot in slots {
            match slot {
                Slot::Node(places) => {
                    self.node(&siblings, places, &gaps.before(places, previous));
                    previous = Some(siblings.node(places).kind);
                }
                Slot::Conflict(ranges) => {
                    self.clashing_runs(&siblings, &ranges);
                    let last = [OURS, THEIRS]
                        .into_iter()
                        .find_map(|side| versions[side][ranges[side].clone()].last());
                    previous = last.map(|node| node.kind).or(previous);
                }
            }
        }
    }

    /// Paragraphs that were split or joined may still merge by lines. Any other runs conflict.
    fn clashing_runs(&mut self, siblings: &Siblings, ranges: &Ranges) {
        let runs = [BASE, OURS, THEIRS].map(|at| &siblings.versions[at][ranges[at].clone()]);
        let [base, ours, theirs] = runs.map(tree::source);
        let mut nodes = runs.into_iter().flatten();
        if !siblings.are_notes && nodes.all(|node| node.kind == Kind::Paragraph) {
            self.chunks.extend(by_lines::merge([&base, &ours, &theirs]));
        } else {
            self.chunks.push(Chunk::Conflict(ours, theirs));
        }
    }

    fn node(&mut self, siblings: &Siblings, places: Places, gap: &str) {
        let version = |at: usize| places[at].map(|index| &siblings.versions[at][index]);
        let (base, Some(ours), Some(theirs)) = (version(BASE), version(OURS), version(THEIRS))
        else {
            return self.keep(gap, siblings.node(places).text);
        };
        if is_in_doubt(siblings, places) {
            return self.conflict(gap, ours.text, theirs.text);
        }
        let texts = [base.map_or("", |base| base.text), ours.text, theirs.text];
        if let Some(text) = pick(texts) {
            return self.keep(gap, text);
        }
        match ours.kind {
            Kind::Paragraph if !siblings.are_notes => {
                let [base, ours, theirs] = texts.map(|text| [gap, text].concat());
                self.chunks.extend(by_lines::merge([&base, &ours, &theirs]));
            }
            Kind::Paragraph | Kind::Fence => self.conflict(gap, ours.text, theirs.text),
            Kind::Item if base.is_none() => self.conflict(gap, ours.text, theirs.text),
            _ => self.parent(base, ours, theirs, gap),
        }
    }

    /// Merges a node's own text, and then what it holds.
    fn parent(&mut self, base: Option<&Node>, ours: &Node, theirs: &Node, gap: &str) {
        match values::merge(base, ours, theirs) {
            Some(text) => self.keep(gap, &text),
            None => self.conflict(gap, &ours.own.text(), &theirs.own.text()),
        }
        if let Some(base) = base {
            for side in [ours, theirs].into_iter().filter(|side| side.name != base.name) {
                self.old_names.insert(side.name.to_owned(), base.name.to_owned());
            }
        }
        self.content(base, ours, theirs);
    }
}

/// Whether one side edited an item or section that the other may have replaced by another.
fn is_in_doubt(siblings: &Siblings, places: Places) -> bool {
    let [Some(in_base), Some(our), Some(their)] = places else { return false };
    let nodes = [(BASE, in_base), (OURS, our), (THEIRS, their)]
        .map(|(version, index)| &siblings.versions[version][index]);
    let base = nodes[BASE];
    let are_reworded_alike =
        nodes[OURS].name == nodes[THEIRS].name && nodes[OURS].name != base.name;
    if base.kind == Kind::Paragraph || are_reworded_alike || nodes[OURS].text == nodes[THEIRS].text
    {
        return false;
    }
    [OURS, THEIRS].into_iter().any(|side| {
        let edited = nodes[other(side)];
        if edited.without_prefix() == base.without_prefix() {
            return false;
        }
        let is_doubtful = siblings.found(side, in_base).is_some_and(|found| found.is_doubtful);
        // A new child was written for the item's old words.
        let is_reworded_item = base.kind == Kind::Item && nodes[side].name != base.name;
        is_doubtful || is_reworded_item && has_new_child(base, edited)
    })
}

fn has_new_child(base: &Node, side: &Node) -> bool {
    Matching::new(&base.children, &side.children).of_side.contains(&None)
}
