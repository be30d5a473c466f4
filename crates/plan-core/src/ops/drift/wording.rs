//! What a text says, apart from its layout and its bookkeeping, and how two such texts differ.

use std::collections::HashSet;

use super::blocks::{Form, blocks, label};
use super::inquiry::Inquiry;
use super::named_files::named_files;
use crate::merge::diff;
use crate::schema::id;
use crate::text::words::squeeze;
use crate::text::{Source, Span};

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
];

/// The words that only say how far along something is, where they stand alone in a cell or in brackets.
const PROGRESS: &[&str] = &[
    "todo",
    "open",
    "planned",
    "pending",
    "draft",
    "ready",
    "inprogress",
    "done",
    "complete",
    "completed",
    "implemented",
    "shipped",
];

pub(super) struct Wording {
    passages: Vec<Passage>,
    /// All its words. It does not depend on the repository, so that it can be recorded.
    pub state: String,
    /// The same without the ids and the paths, which change when things are renumbered or moved.
    pub gist: String,
}

struct Passage {
    span: Span,
    shown: String,
    gist: String,
}

/// A run of passages that another has replaced.
pub(super) struct Difference {
    pub before: String,
    pub after: String,
    /// Where it starts in the newer text.
    pub span: Option<Span>,
}

impl Wording {
    pub(super) fn of(inquiry: &Inquiry, source: &Source, within: Span) -> Self {
        let text = &source.text;
        let mut wording = Self { passages: Vec::new(), state: String::new(), gist: String::new() };
        for block in blocks(text, within) {
            let written = &text[block.span.clone()];
            let is_known =
                |label: &str| BOOKKEEPING.iter().any(|one| one.eq_ignore_ascii_case(label));
            if block.form != Form::Code && label(written).is_some_and(is_known) {
                continue;
            }
            let mut gist = String::new();
            let mut start = block.span.start;
            for file in named_files(source, block.span.clone()) {
                if file.is_link || inquiry.history.ending_with(&file.path).next().is_some() {
                    gist += &text[start.min(file.span.start)..file.span.start];
                    start = file.lines.end.min(block.span.end);
                }
            }
            gist += &text[start..block.span.end];
            let gist = essence(&without_ids(&gist, inquiry));
            wording.state += &essence(written);
            wording.gist += &gist;
            if !gist.is_empty() {
                wording.passages.push(Passage { span: block.span, shown: squeeze(written), gist });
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
            let removed =
                self.passages[change.old].iter().filter(|one| !in_new.contains(&*one.gist));
            let added = newer.passages[change.new.clone()].iter();
            let added = added.filter(|one| !in_old.contains(&*one.gist));
            let near = newer.passages.get(change.new.start).or(newer.passages.last());
            let difference = Difference {
                span: added.clone().next().or(near).map(|passage| passage.span.clone()),
                before: Vec::from_iter(removed.map(|one| one.shown.as_str())).join("\n"),
                after: Vec::from_iter(added.map(|one| one.shown.as_str())).join("\n"),
            };
            if !difference.before.is_empty() || !difference.after.is_empty() {
                differences.push(difference);
            }
        }
        differences
    }

    /// The share of their words that two texts have in common, from 0 to 1.
    pub(super) fn likeness(&self, other: &Self) -> f64 {
        let [own, others] = [self, other].map(|text| {
            HashSet::<&str>::from_iter(text.passages.iter().flat_map(|one| one.shown.split(' ')))
        });
        own.intersection(&others).count() as f64 / own.union(&others).count().max(1) as f64
    }
}

/// `text` without its ids and labels, such as `WORK-012` and `FR-003`, or the tags that hold them.
fn without_ids(text: &str, inquiry: &Inquiry) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '-';
    let mut kept = String::new();
    for piece in text.replace("{% ref ", "").split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        let is_id = id::split(word).is_some_and(|(prefix, _)| inquiry.prefixes.contains(prefix));
        kept += if is_id { &piece[word.len()..] } else { piece };
    }
    kept.replace("/%}", "")
}

/// The letters, digits and operators of `text`, in lower case.
fn essence(text: &str) -> String {
    let mut all = String::new();
    for part in text.split(['|', '(', ')', '[', ']']) {
        let mut own = String::new();
        for word in part.split_whitespace().filter(|word| *word != ">" || !part.contains('\n')) {
            // A point or a minus sign counts within a number, and nowhere else.
            let mut chars = word.chars().peekable();
            while let Some(c) = chars.next() {
                let is_in_number =
                    ".-".contains(c) && chars.peek().is_some_and(char::is_ascii_digit);
                if c.is_alphanumeric() || "<>=≤≥≠%$€£+".contains(c) || is_in_number {
                    own.extend(c.to_lowercase());
                }
            }
        }
        if !PROGRESS.contains(&own.as_str()) {
            all += &own;
        }
    }
    all
}
