//! A file as a tree of the things that merge as wholes.

use std::collections::HashSet;

use crate::schema::{Field, SectionRole};
use crate::text::lines;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    /// The whole file, or an entity's body. It has no text of its own.
    Container,
    /// An opening tag or front matter, which holds the attributes.
    Head,
    Attribute,
    /// What closes a head, an enclosure or an entity, or the white space that ends the file.
    End,
    Title,
    /// A heading, with all that stands under it.
    Section,
    /// The text of a section between two marker lines. The closing one is its only subsection.
    Enclosure,
    /// A list item, with all that is nested in it.
    Item,
    /// Any other run of lines with no blank one among them, such as a table.
    Paragraph,
    /// A code block, or the research brief that a plan quotes.
    Fence,
    /// A line of the manifest.
    Entry,
}

/// A node's `gap` and `text`, joined with those of its siblings, give the source back.
#[derive(Debug)]
pub(super) struct Node<'a> {
    pub kind: Kind,
    /// What tells it from the siblings of its kind.
    pub name: &'a str,
    /// The white space before it, from the end of the line before.
    pub gap: &'a str,
    /// All of it, with what it holds.
    pub text: &'a str,
    /// The start of `text`, up to what it holds.
    pub own: Parts<'a>,
    /// The known section that it is, or stands in.
    pub section: Option<SectionRole>,
    /// Whether it is an item in a list of things, such as criteria or steps. Other items are prose.
    pub is_listed: bool,
    /// Whether it comes first in an enclosure, where it needs no blank line to start a text of its own.
    pub is_first_enclosed: bool,
    /// The field that an attribute is, if its type has it.
    pub field: Option<&'a Field>,
    pub children: Vec<Node<'a>>,
    /// The sections under it, which come after its children.
    pub subsections: Vec<Node<'a>>,
}

/// A node's own text, in the parts that two sides can change independently.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Parts<'a> {
    /// An item's indentation and bullet or number, or an attribute's name and opening quote.
    pub prefix: &'a str,
    /// An item's box, or an attribute's value.
    pub value: &'a str,
    pub rest: &'a str,
}

/// What makes two nodes under one parent the same.
pub(super) type Key<'a> = (Kind, &'a str);

impl<'a> Parts<'a> {
    pub(super) fn text(self) -> String {
        [self.prefix, self.value, self.rest].concat()
    }

    fn len(self) -> usize {
        self.prefix.len() + self.value.len() + self.rest.len()
    }
}

impl<'a> Node<'a> {
    pub(super) fn key(&self) -> Key<'a> {
        (self.kind, self.name)
    }

    /// The text of all that it holds.
    pub(super) fn content(&self) -> &'a str {
        &self.text[self.own.len()..]
    }

    /// Its text without an item's bullet or number.
    pub(super) fn without_prefix(&self) -> &'a str {
        &self.text[self.own.prefix.len()..]
    }

    pub(super) fn is_ticked(&self) -> bool {
        self.kind == Kind::Item && self.own.value.contains(['x', 'X'])
    }

    pub(super) fn follows_blank_line(&self) -> bool {
        lines::split(self.gap).count() > 1
    }

    /// Whether it is a paragraph or a fence, either of which may be the label of a list after it.
    pub(super) fn is_block(&self) -> bool {
        matches!(self.kind, Kind::Paragraph | Kind::Fence)
    }

    pub(super) fn is_step(&self) -> bool {
        self.kind == Kind::Item && self.section == Some(SectionRole::Steps)
    }

    /// Whether its children are the notes. Where a section has an enclosure, they are that one's.
    pub(super) fn is_notes(&self) -> bool {
        let is_plain_section = self.kind == Kind::Section
            && self.children.iter().all(|child| child.kind != Kind::Enclosure);
        self.section == Some(SectionRole::Notes)
            && (is_plain_section || self.kind == Kind::Enclosure)
    }

    /// Whether it is free text, whose sense may depend on what stands beside it.
    pub(super) fn is_prose(&self) -> bool {
        self.is_block() || self.kind == Kind::Item && !self.is_listed
    }
}

/// The source of a run of siblings.
pub(super) fn source(nodes: &[Node]) -> String {
    let mut text = String::new();
    for node in nodes {
        text += node.gap;
        text += node.text;
    }
    text
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Two texts are alike if over this many of a thousand of their words are in both.
pub(super) const ALIKE: usize = 500;

/// How many of a thousand words of the two sets are in both.
pub(super) fn likeness(old: &HashSet<&str>, new: &HashSet<&str>) -> usize {
    let shared = old.intersection(new).count() as u64;
    (2000 * shared / (old.len() + new.len()).max(1) as u64) as usize
}
