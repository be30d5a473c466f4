//! What a text says, apart from its layout and its bookkeeping, and how two such texts differ.

use std::collections::HashSet;

use super::blocks::{Form, blocks, label};
use super::gist::{essence, gist, unquoted};
use super::inquiry::Inquiry;
use super::restated::only_gains_shall;
use crate::model::Entity;
use crate::text::words::squeeze;
use crate::text::{Span, diff};

/// The labels of lines that say how far along a text is, and not what it asks for.
const BOOKKEEPING: &[&str] = &[
    "status",
    "state",
    "progress",
    "updated",
    "last updated",
    "modified",
    "last modified",
    "date",
    "created",
    "completed",
    "version",
    "branch",
    "feature branch",
    "owner",
    "author",
    "assignee",
    "related",
    "input",
];

/// How the titles of the sections start that ask for nothing, without their spaces.
const ASIDES: &[&str] = &[
    "outofscope",
    "nongoals",
    "future",
    "references",
    "related",
    "seealso",
    "openquestions",
    "changelog",
    "revisionhistory",
    "resolution",
    "teamreview",
];

/// Among how many of the next new passages an old one is looked for in other words.
const NEAR_PASSAGES: usize = 8;

pub(super) struct Wording {
    passages: Vec<Passage>,
    /// All its words without the ids and the paths, which change when things are renumbered or moved.
    pub gist: String,
}

struct Passage {
    span: Span,
    written: String,
    gist: String,
    has_box: bool,
    is_heading: bool,
    /// Whether it only names a section of a whole spec, and so asks for nothing.
    is_title: bool,
    is_quoted: bool,
}

/// A run of passages that another has replaced.
pub(super) struct Difference {
    pub before: String,
    pub after: String,
    /// Where it starts in the newer text.
    pub span: Option<Span>,
    /// The gist of each passage on either side, apart from the titles of sections.
    pub gists: Vec<String>,
    /// Whether all that was said is still said, with more after it.
    pub only_adds: bool,
    pub adds_box: bool,
    /// Whether the new text starts a section, or is all set off as a quotation, as notes are.
    pub stands_apart: bool,
}

impl Difference {
    /// `near` is the passage that stands where the removed ones did.
    fn new(removed: &[&Passage], added: &[&Passage], near: Option<&Passage>) -> Self {
        let shown = |all: &[&Passage]| {
            Vec::from_iter(all.iter().map(|one| squeeze(&unquoted(&one.written)))).join("\n")
        };
        let boxes = |all: &[&Passage]| all.iter().filter(|one| one.has_box).count();
        let said = removed.iter().chain(added).filter(|one| !one.is_title);
        let mut earlier = removed.iter().filter(|one| !one.is_title);
        let mut later = added.iter();
        Self {
            before: shown(removed),
            after: shown(added),
            span: added.first().copied().or(near).map(|passage| passage.span.clone()),
            gists: said.map(|passage| passage.gist.clone()).collect(),
            only_adds: earlier.all(|old| later.any(|new| new.gist.starts_with(&old.gist))),
            adds_box: boxes(added) > boxes(removed),
            stands_apart: added.iter().any(|one| one.is_heading)
                || added.iter().all(|one| one.is_quoted),
        }
    }
}

impl Wording {
    pub(super) fn of(inquiry: &Inquiry, entity: &Entity, within: Span) -> Self {
        let source = &entity.source;
        let text = &source.text;
        let mut wording = Self { passages: Vec::new(), gist: String::new() };
        // The level of the heading of the aside that the block is in.
        let mut aside = None;
        for block in blocks(text, within) {
            let written = &text[block.span.clone()];
            if let Form::Heading(level) = block.form
                && aside.is_none_or(|outer| level <= outer)
            {
                aside = (level > 1 && is_aside(written)).then_some(level);
            }
            if aside.is_some() {
                continue;
            }
            let is_known =
                |label: &str| BOOKKEEPING.iter().any(|one| one.eq_ignore_ascii_case(label));
            if block.form != Form::Code && label(written).is_some_and(is_known) {
                continue;
            }
            // The versions of a text have most of their passages in common.
            let mut known = inquiry.gists.borrow_mut();
            let key = (block.form, written.to_owned());
            let gist = known.entry(key).or_insert_with(|| gist(inquiry, source, &block)).clone();
            wording.gist += &gist;
            if !gist.is_empty() {
                let is_heading = matches!(block.form, Form::Heading(_));
                wording.passages.push(Passage {
                    written: written.to_owned(),
                    gist,
                    has_box: block.is_ticked.is_some(),
                    is_heading,
                    is_title: is_heading && entity.owner().is_none(),
                    is_quoted: text[..block.span.start].trim_end_matches(' ').ends_with('>'),
                    span: block.span,
                });
            }
        }
        wording
    }

    /// What `newer` says otherwise. A passage that has only moved, or been split or joined, is the same.
    pub(super) fn differences(&self, newer: &Self) -> Vec<Difference> {
        if self.gist == newer.gist {
            return Vec::new();
        }
        let [old, new] = [self, newer]
            .map(|text| Vec::from_iter(text.passages.iter().map(|passage| passage.gist.as_str())));
        let [in_old, in_new] =
            [&old, &new].map(|all| HashSet::<&str>::from_iter(all.iter().copied()));
        let mut differences = Vec::new();
        for change in diff::changes(&old, &new) {
            if old[change.old.clone()].concat() == new[change.new.clone()].concat() {
                continue;
            }
            let mut removed = Vec::from_iter(&self.passages[change.old]);
            removed.retain(|passage| !in_new.contains(&*passage.gist));
            let mut added = Vec::from_iter(&newer.passages[change.new.clone()]);
            added.retain(|passage| !in_old.contains(&*passage.gist));
            drop_restated(&mut removed, &mut added);
            if !removed.is_empty() || !added.is_empty() {
                let near = newer.passages.get(change.new.start).or(newer.passages.last());
                differences.push(Difference::new(&removed, &added, near));
            }
        }
        differences
    }

    /// All its words. This does not depend on the repository, so it can be recorded.
    pub(super) fn state(&self) -> String {
        self.passages.iter().map(|passage| essence(&unquoted(&passage.written))).collect()
    }

    /// The share of their words that two texts have in common, from 0 to 1.
    pub(super) fn likeness(&self, other: &Self) -> f64 {
        let [own, others] = [self, other].map(|text| {
            HashSet::<&str>::from_iter(
                text.passages.iter().flat_map(|one| one.written.split_whitespace()),
            )
        });
        own.intersection(&others).count() as f64 / own.union(&others).count().max(1) as f64
    }
}

/// Takes from both sides each passage that has only gained a "SHALL".
fn drop_restated(removed: &mut Vec<&Passage>, added: &mut Vec<&Passage>) {
    let mut next = 0;
    let mut restated = HashSet::new();
    removed.retain(|old| {
        let mut near = added.iter().skip(next).take(NEAR_PASSAGES);
        let Some(offset) = near.position(|new| only_gains_shall(&old.written, &new.written)) else {
            return true;
        };
        restated.insert(added[next + offset].span.start);
        next += offset + 1;
        false
    });
    added.retain(|new| !restated.contains(&new.span.start));
}

fn is_aside(title: &str) -> bool {
    let letters = title.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    // A longer title is about the product, as "Related books are shown" is.
    ASIDES.iter().any(|start| letters.starts_with(start) && title.split_whitespace().count() <= 3)
}
