//! Compares a clean merge, read back from its text, with what each side changed.
//!
//! Every version is reduced to facts, such as "this line stands under that parent". The count of
//! each fact in the result must follow from its counts in the base and on the two sides.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::tree::{Kind, Node};
use super::version::Version;
use super::{BASE, OURS, THEIRS, cut};
use crate::model::Entity;
use crate::schema::{FieldKind, Relation, value};
use crate::text::lines;

/// The place of the result, after those of the three versions.
const RESULT: usize = 3;

/// A hash of the names of a node and of all that hold it.
type Parent = u64;

#[derive(PartialEq, Eq, Hash)]
enum Fact<'a> {
    /// A line of a node's own text stands under this parent.
    Line {
        parent: Parent,
        kind: Kind,
        text: &'a str,
        is_ticked: bool,
    },
    /// A line stands anywhere. This shows what one side moved and the other removed.
    Anywhere(&'a str),
    /// A paragraph or a fence is whole.
    Block {
        parent: Parent,
        text: &'a str,
    },
    Attribute {
        name: &'a str,
        value: &'a str,
    },
    Section(&'a str),
    Criterion(&'a str),
    /// A step has this first line.
    Step(&'a str),
    Dependency(Relation, &'a str),
}

/// Whether `result` holds every change of both sides, each under its own parent, and nothing else.
pub(super) fn holds_both(
    versions: &[Version; 3],
    trees: &[Node; 3],
    result: &Version,
    old_names: &HashMap<String, String>,
) -> bool {
    let result_tree = cut::entity(&result.entity);
    let mut tally = Tally { counts: HashMap::new(), old_names };
    for version in [BASE, OURS, THEIRS] {
        tally.add_entity(version, &versions[version].entity);
        tally.add_content(version, 0, &trees[version]);
    }
    tally.add_entity(RESULT, &result.entity);
    tally.add_content(RESULT, 0, &result_tree);

    let was_there =
        |problem| [OURS, THEIRS].iter().any(|&side| versions[side].problems.contains(problem));
    let keeps_notes = |side: usize| keeps_new_notes(&trees[BASE], &trees[side], &result_tree);
    tally.adds_up()
        && result.problems.iter().all(was_there)
        && keeps_notes(OURS)
        && keeps_notes(THEIRS)
}

/// Whether what `side` appended to its last Notes stands in the result's in one piece.
fn keeps_new_notes(base: &Node, side: &Node, result: &Node) -> bool {
    let [base, side] = [base, side].map(notes);
    let old = base.last().copied().unwrap_or_default();
    let Some(added) = side.last().and_then(|all| all.strip_prefix(old)) else { return true };
    // Text that continues a line or a block is an edit of an old note, which the facts cover.
    let starts_a_note = lines::split(added).take(2).all(|line| line.trim().is_empty());
    let is_kept = || notes(result).iter().any(|all| all.contains(added.trim()));
    !starts_a_note || added.trim().is_empty() || is_kept()
}

/// The content of each Notes section.
fn notes<'a>(root: &Node<'a>) -> Vec<&'a str> {
    let mut holders = Vec::new();
    for body in &root.children {
        for section in &body.subsections {
            holders.push(section);
            holders.extend(&section.children);
        }
    }
    let without_closing_marker = |holder: &Node<'a>| {
        let marker = holder.subsections.iter().filter(|last| last.kind == Kind::End);
        let length: usize = marker.map(|marker| marker.gap.len() + marker.text.len()).sum();
        &holder.content()[..holder.content().len() - length]
    };
    holders.into_iter().filter(|holder| holder.is_notes()).map(without_closing_marker).collect()
}

struct Tally<'a> {
    counts: HashMap<Fact<'a>, [isize; 4]>,
    old_names: &'a HashMap<String, String>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, version: usize, fact: Fact<'a>) {
        self.counts.entry(fact).or_default()[version] += 1;
    }

    /// Adds what the entity means, which can change while every line stays.
    fn add_entity(&mut self, version: usize, entity: &'a Entity) {
        for attribute in &entity.attributes {
            let name = attribute.name.as_str();
            // Of two times of the last change, the earlier is dropped.
            if entity.schema.field(name).is_some_and(|field| field.kind == FieldKind::LastChange) {
                continue;
            }
            // Any other value of several lines merges by lines, into one that neither side has.
            let is_one_line = !entity.text(attribute.span.clone()).contains(lines::BREAK);
            if entity.schema.is_list(name) {
                for value in HashSet::<_>::from_iter(value::entries(&attribute.value)) {
                    self.add(version, Fact::Attribute { name, value });
                }
            } else if is_one_line {
                self.add(version, Fact::Attribute { name, value: &attribute.value });
            }
        }
        for section in &entity.sections {
            self.add(version, Fact::Section(&section.title));
        }
        for criterion in &entity.criteria {
            self.add(version, Fact::Criterion(&criterion.text));
        }
        for step in &entity.steps {
            let first_line =
                lines::split(entity.text(step.action.clone())).next().unwrap_or_default();
            self.add(version, Fact::Step(first_line));
        }
        for dependency in entity.dependencies() {
            self.add(version, Fact::Dependency(dependency.relation, &dependency.target));
        }
    }

    /// Adds the lines of all that `node` holds.
    fn add_content(&mut self, version: usize, parent: Parent, node: &Node<'a>) {
        for child in node.children.iter().chain(&node.subsections) {
            if child.kind == Kind::Head {
                continue;
            }
            let kind = child.kind;
            let is_ticked = child.is_ticked();
            for text in lines::split(child.own.rest).map(str::trim).filter(|text| !text.is_empty())
            {
                self.add(version, Fact::Line { parent, kind, text, is_ticked });
                self.add(version, Fact::Anywhere(text));
            }
            if child.is_block() {
                self.add(version, Fact::Block { parent, text: child.name });
            }
            let name = self.old_names.get(child.name).map_or(child.name, String::as_str);
            self.add_content(version, xxh3_64_with_seed(name.as_bytes(), parent), child);
        }
    }

    fn adds_up(&self) -> bool {
        // Where both sides rewrote a paragraph, its lines are checked and not the whole of it.
        let mut rewritten = HashSet::new();
        for (fact, counts) in &self.counts {
            if let Fact::Block { parent, .. } = fact
                && counts[OURS].max(counts[THEIRS]) < counts[BASE]
            {
                rewritten.insert(parent);
            }
        }
        self.counts.iter().all(|(fact, counts)| match fact {
            Fact::Block { parent, .. } if rewritten.contains(parent) => true,
            // Twins under different parents are different items, and are checked by their lines.
            Fact::Anywhere(_) | Fact::Criterion(_) | Fact::Step(_) => {
                counts[..RESULT].iter().any(|&count| count > 1) || follows(*counts)
            }
            _ => follows(*counts),
        })
    }
}

/// Whether the result's count has the changes of both sides. What both did may count once.
fn follows(counts: [isize; 4]) -> bool {
    let [ours, theirs, result] = [OURS, THEIRS, RESULT].map(|at| counts[at] - counts[BASE]);
    if ours > 0 && theirs > 0 {
        (ours.max(theirs)..=ours + theirs).contains(&result)
    } else if ours < 0 && theirs < 0 {
        (ours + theirs..=ours.min(theirs)).contains(&result)
    } else {
        result == ours + theirs
    }
}
