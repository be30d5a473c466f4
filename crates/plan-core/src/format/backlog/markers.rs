//! The comments such as `<!-- AC:BEGIN -->` and `<!-- AC:END -->` that enclose a section's text.

use std::collections::HashMap;

use crate::schema::SectionRole;
use crate::text::{Span, lines};

const OPENING: &str = "<!-- ";

/// A section of a task that Backlog.md knows.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub title: &'static str,
    /// What its markers have before `:BEGIN` and `:END`.
    pub marker: &'static str,
    pub role: Option<SectionRole>,
}

pub(super) const DESCRIPTION: Part =
    Part { title: "Description", marker: "SECTION:DESCRIPTION", role: None };
pub(super) const CRITERIA: Part = Part {
    title: "Acceptance Criteria",
    marker: "AC",
    role: Some(SectionRole::AcceptanceCriteria),
};
pub(super) const DEFINITION_OF_DONE: Part = Part {
    title: "Definition of Done",
    marker: "DOD",
    role: Some(SectionRole::AcceptanceCriteria),
};

/// In the order in which Backlog.md writes them.
pub(super) const PARTS: [Part; 7] = [
    DESCRIPTION,
    CRITERIA,
    DEFINITION_OF_DONE,
    Part { title: "Implementation Plan", marker: "SECTION:PLAN", role: None },
    Part { title: "Implementation Notes", marker: "SECTION:NOTES", role: Some(SectionRole::Notes) },
    Part { title: "Comments", marker: "COMMENTS", role: None },
    Part {
        title: "Final Summary",
        marker: "SECTION:FINAL_SUMMARY",
        role: Some(SectionRole::Resolution),
    },
];

impl Part {
    /// The part that has this heading, whatever its case and with or without a closing colon.
    pub(super) fn called(title: &str) -> Option<&'static Self> {
        let title = title.trim_end_matches([':', ' ']);
        PARTS.iter().find(|part| part.title.eq_ignore_ascii_case(title))
    }

    pub(super) fn is_checklist(&self) -> bool {
        self.role == Some(SectionRole::AcceptanceCriteria)
    }

    /// The whole section with `content` in it, as Backlog.md writes it.
    pub(super) fn with(&self, content: &str) -> String {
        let Self { title, marker, .. } = self;
        let gap = if self.is_checklist() { "\n" } else { "\n\n" };
        let content = if content.is_empty() { String::new() } else { format!("{content}\n") };
        format!("## {title}{gap}<!-- {marker}:BEGIN -->\n{content}<!-- {marker}:END -->")
    }
}

#[derive(Debug)]
pub(super) struct Marker {
    pub part: &'static Part,
    pub is_begin: bool,
    pub span: Span,
}

/// A pair of markers.
#[derive(Debug, Clone)]
pub(super) struct Block {
    pub part: &'static Part,
    /// From the start of the first marker to the end of the second.
    pub span: Span,
    /// What stands between them.
    pub inside: Span,
}

#[derive(Debug, Default)]
pub(super) struct Blocks {
    /// In the order in which they start. One may lie inside another.
    pub pairs: Vec<Block>,
    /// The markers that lack their other half.
    pub unpaired: Vec<Marker>,
}

/// Every marker in `within`. Backlog.md finds them in the middle of a line and in code too.
pub(super) fn all(text: &str, within: Span) -> impl Iterator<Item = Marker> {
    let offset = within.start;
    let openings = memchr::memmem::find_iter(text[within].as_bytes(), OPENING);
    openings.filter_map(move |at| marker_at(text, offset + at))
}

fn marker_at(text: &str, start: usize) -> Option<Marker> {
    let rest = &text[start + OPENING.len()..];
    PARTS.iter().find_map(|part| {
        let rest = rest.strip_prefix(part.marker)?;
        let after_begin = rest.strip_prefix(":BEGIN -->");
        let after = after_begin.or_else(|| rest.strip_prefix(":END -->"))?;
        Some(Marker {
            part,
            is_begin: after_begin.is_some(),
            span: start..text.len() - after.len(),
        })
    })
}

/// Pairs the markers in `within`. One in the middle of a line is prose about a marker.
pub(super) fn blocks(text: &str, within: Span) -> Blocks {
    let is_at_an_edge = |marker: &Marker| {
        lines::is_first(text, marker.span.start) || lines::is_last(text, marker.span.end)
    };
    let mut blocks = Blocks::default();
    let mut open: HashMap<&str, Vec<Marker>> = HashMap::new();
    for marker in all(text, within).filter(is_at_an_edge) {
        let begins = open.entry(marker.part.marker).or_default();
        if marker.is_begin {
            begins.push(marker);
        } else if let Some(begin) = begins.pop() {
            blocks.pairs.push(Block {
                part: marker.part,
                span: begin.span.start..marker.span.end,
                inside: begin.span.end..marker.span.start,
            });
        } else {
            blocks.unpaired.push(marker);
        }
    }
    blocks.pairs.sort_by_cached_key(|block| block.span.start);
    blocks.unpaired.extend(open.into_values().flatten());
    blocks.unpaired.sort_by_cached_key(|marker| marker.span.start);
    blocks
}

impl Blocks {
    /// The blocks that lie in no other.
    pub(super) fn outermost(&self) -> impl Iterator<Item = &Block> {
        let mut end = 0;
        self.pairs.iter().filter(move |block| {
            let is_outermost = block.span.start >= end;
            end = end.max(block.span.end);
            is_outermost
        })
    }
}
