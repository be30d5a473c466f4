//! The changes to what an entity says, as opposed to its state.

use crate::model::Section;
use crate::text::Span;

/// Every text is the caller's, and is escaped by the format. Parts are given by their index.
#[derive(Debug)]
pub(crate) enum Content<'a> {
    /// Plain text on one line.
    Title(&'a str),
    /// Puts text in the place of other text. It is never escaped, since it may stand in code.
    Replace {
        span: Span,
        text: &'a str,
    },
    /// The same, but the new text may bring sections, open steps and open criteria, and take them away.
    Rewrite {
        span: Span,
        text: &'a str,
    },
    /// Replaces what stands under the heading `old`, or else starts a section called `name`.
    SetSection {
        old: Option<&'a Section>,
        name: &'a str,
        text: &'a str,
        keeps_boxes: bool,
    },
    RemoveSection(&'a Section),
    AddCriterion(&'a str),
    RewordCriterion {
        index: usize,
        text: &'a str,
    },
    RemoveCriterion(usize),
    AddStep(&'a str),
    RewordStep {
        index: usize,
        text: &'a str,
    },
    RemoveStep(usize),
    /// Afterwards the step has the index `to`.
    MoveStep {
        from: usize,
        to: usize,
    },
    /// A path, which may go on with a badge and a note.
    AddFile(&'a str),
    RewordFile {
        index: usize,
        text: &'a str,
    },
    RemoveFile(usize),
}

/// The files that an entity's content is written in, by their paths. Some may not be there yet.
#[derive(Debug)]
pub(crate) struct ContentFiles {
    /// The one with its title and its sections.
    pub prose: String,
    /// Whether the title that counts is the one in that file.
    pub has_title: bool,
    /// The one with its criteria, unless they are in no single file that can be edited.
    pub criteria: Option<String>,
    /// Those in which only words can be replaced.
    pub others: Vec<String>,
}

impl ContentFiles {
    pub(crate) fn only(path: &str) -> Self {
        Self {
            prose: path.to_owned(),
            has_title: true,
            criteria: Some(path.to_owned()),
            others: Vec::new(),
        }
    }
}
