//! Reads a Team Review back. People may have changed an edit's words, and a formatter its bullets and
//! its wrapping.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Entity;
use crate::review::{Reviewer, Severity};
use crate::syntax::Outline;
use crate::syntax::inline::heading_text;
use crate::team::escape::from_verbatim;
use crate::team::lead::{RECOMMENDATION, REFUTED};
use crate::text::date::is_date;
use crate::text::words::squeeze;
use crate::text::{Span, lines};

pub(super) const WITH_BRIEF: &str = "with a research brief";
pub(super) const NO_REPORT: &str = "No report was received.";
pub(super) const FINDING: &str = "Finding";
pub(super) const EDIT: &str = "Edit";
pub(super) const OLD: &str = "Old:";
pub(super) const NEW: &str = "New:";

/// A finding, as a recorded review has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedFinding {
    /// Its number, which is also that of its edit.
    pub number: usize,
    /// Who found it.
    pub role: Reviewer,
    /// How much it matters.
    pub severity: Severity,
    /// Its kind.
    pub category: String,
    /// Where it is and what is wrong, as plain text.
    pub text: String,
    /// Whether the lead showed it wrong.
    pub refuted: bool,
}

/// An edit, as a recorded review has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedEdit {
    /// The number of its finding.
    pub number: usize,
    /// What has become of it.
    pub state: RecordedEditState,
    /// Why it is set aside, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The words to replace.
    pub old: String,
    /// What is to stand in their place, as Markdown.
    pub new: String,
    /// Where its state stands in the file, between the brackets.
    #[serde(skip)]
    pub(super) state_span: Span,
}

/// What has become of an edit that a reviewer proposed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RecordedEditState {
    /// It waits to be made.
    Proposed,
    /// It is made only if it is asked for by its number.
    SetAside,
    /// It has been made.
    Applied,
}

impl RecordedEditState {
    /// As a review writes it.
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Proposed => "proposed",
            Self::SetAside => "set aside",
            Self::Applied => "applied",
        }
    }
}

#[derive(Default)]
pub(super) struct StoredReview {
    pub date: Option<String>,
    /// Whether the text had research behind it when it was reviewed.
    pub had_brief: bool,
    pub recommendation: Option<String>,
    /// The roles that reported.
    pub roles: Vec<Reviewer>,
    pub findings: Vec<RecordedFinding>,
    pub edits: Vec<RecordedEdit>,
    /// The number of each edit that has lost its old or its new text.
    pub damaged_edits: Vec<usize>,
}

impl StoredReview {
    /// `span` is where the review stands in the entity's file.
    pub(super) fn read(entity: &Entity, span: Span) -> Self {
        let text = entity.text(span.clone());
        let opening = squeeze(paragraph(text, 0));
        let date = opening.split([' ', ',']).find(|word| is_date(word));
        let mut review = Self {
            date: date.map(str::to_owned),
            had_brief: opening.contains(WITH_BRIEF),
            ..Self::default()
        };
        let advice = text.match_indices(RECOMMENDATION).find(|&(at, _)| lines::is_first(text, at));
        review.recommendation = advice.map(|(at, label)| plain(paragraph(text, at + label.len())));

        let outline = Outline::of(text);
        let mut parts = Vec::new();
        for heading in &outline.headings {
            let title = heading_text(&text[heading.span.clone()]);
            let Some(&role) = Reviewer::ALL.iter().find(|role| role.as_str() == title) else {
                continue;
            };
            parts.push((heading.span.start, role));
            if !squeeze(paragraph(text[heading.span.end..].trim_start(), 0)).starts_with(NO_REPORT)
            {
                review.roles.push(role);
            }
        }
        let items: Vec<_> =
            outline.items.iter().map(|item| item.unwrapped(text, item.lead.clone())).collect();
        for (index, item) in outline.items.iter().enumerate() {
            let words = &items[index];
            let later = &items[index + 1..];
            if let Some(line) = Line::read(words, FINDING) {
                let part =
                    parts[..parts.partition_point(|&(start, _)| start < item.span.start)].last();
                let is_refuted = later.first().is_some_and(|next| next.starts_with(REFUTED));
                review.findings.extend(part.and_then(|&(_, role)| line.finding(role, is_refuted)));
            } else if let Some(line) = Line::read(words, EDIT) {
                let lead = &text[item.lead.clone()];
                let inside = lead.find('(').zip(lead.find(')')).map(|(open, close)| {
                    span.start + item.lead.start + open + 1..span.start + item.lead.start + close
                });
                match inside.and_then(|inside| line.edit(later, inside)) {
                    Some(edit) => review.edits.push(edit),
                    None => review.damaged_edits.push(line.number),
                }
            }
        }
        review
    }
}

/// An item such as `**Finding 3** (high, tests) The rest`.
struct Line<'a> {
    number: usize,
    /// What stands between the brackets.
    note: &'a str,
    rest: &'a str,
}

impl<'a> Line<'a> {
    fn read(words: &'a str, label: &str) -> Option<Self> {
        let after_label = words.trim_start_matches(['*', '_']).strip_prefix(label)?;
        let (number, after_number) = after_label.split_once('(')?;
        let (note, rest) = after_number.split_once(')')?;
        Some(Self { number: number.trim_matches([' ', '*', '_']).parse().ok()?, note, rest })
    }

    fn finding(&self, role: Reviewer, refuted: bool) -> Option<RecordedFinding> {
        let (severity, category) = self.note.split_once(',')?;
        let is_named = |known: &Severity| known.as_str().eq_ignore_ascii_case(severity.trim());
        Some(RecordedFinding {
            number: self.number,
            role,
            severity: Severity::ALL.into_iter().find(is_named)?,
            category: category.trim().to_owned(),
            text: plain(self.rest),
            refuted,
        })
    }

    /// A state in a person's own words, such as "rejected", sets the edit aside.
    fn edit(&self, later: &[String], state_span: Span) -> Option<RecordedEdit> {
        let [old, new, ..] = later else { return None };
        let source = |words: &str, label| Some(from_verbatim(words.strip_prefix(label)?.trim()));
        let note = self.note.trim();
        let mut plain_states =
            [RecordedEditState::Proposed, RecordedEditState::Applied].into_iter();
        let state = plain_states.find(|state| state.in_words().eq_ignore_ascii_case(note));
        let reason = note.split_once(':').map_or(note, |(_, reason)| reason.trim());
        Some(RecordedEdit {
            number: self.number,
            state: state.unwrap_or(RecordedEditState::SetAside),
            reason: state.is_none().then(|| reason.to_owned()),
            old: source(old, OLD)?,
            new: source(new, NEW)?,
            state_span,
        })
    }
}

/// The text from `start` to the next blank line.
fn paragraph(text: &str, start: usize) -> &str {
    let blank =
        lines::spans(text, start..text.len()).find(|line| text[line.clone()].trim().is_empty());
    &text[start..blank.map_or(text.len(), |line| line.start)]
}

fn plain(markdown: &str) -> String {
    heading_text(&format!("# {}", squeeze(markdown)))
}
