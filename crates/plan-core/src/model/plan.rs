//! The parts that only an implementation plan has.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Source, Span, lines};

#[derive(Debug, Clone)]
pub(crate) struct Step {
    /// The file that it is written in.
    pub source: Arc<Source>,
    /// The whole item or todo, or the line of its title.
    pub span: Span,
    pub form: StepForm,
    pub done: bool,
    /// What stands between the brackets, or where a box would go. It is the status of a todo, and
    /// the sign of a title that has one instead of a box.
    pub mark: Span,
    pub boxed: bool,
    /// What to do.
    pub action: Span,
    /// What to do, if that is not just the text of `action`.
    pub text: Option<String>,
    pub why: Option<Span>,
    pub verify: Option<Span>,
    /// The headings that it stands under, as plain text and with the outermost first.
    pub groups: Vec<String>,
}

/// How a step is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StepForm {
    Item,
    /// A numbered heading, or a bold line.
    Title,
    /// An entry in the front matter.
    Todo,
}

impl Step {
    /// An open step of which nothing but its place has been read yet.
    pub(crate) fn new(source: &Arc<Source>, span: Span, form: StepForm) -> Self {
        Self {
            source: source.clone(),
            form,
            done: false,
            mark: span.start..span.start,
            boxed: false,
            action: span.clone(),
            span,
            text: None,
            why: None,
            verify: None,
            groups: Vec::new(),
        }
    }

    /// What to do, as Markdown that stands alone.
    pub(crate) fn text(&self) -> String {
        let written = || lines::unwrap(&lines::dedent(&self.source.text, self.action.clone()));
        self.text.clone().unwrap_or_else(written)
    }

    /// The word that a todo has for its status.
    pub(crate) fn status(&self) -> Option<&str> {
        (self.form == StepForm::Todo && self.boxed).then(|| &self.source.text[self.mark.clone()])
    }
}

#[derive(Debug, Clone)]
pub(crate) struct PlannedFile {
    /// As written, after the folders that it is listed under.
    pub path: String,
    pub badge: Option<Badge>,
    /// Where the path is written.
    pub name: Span,
    /// May be empty.
    pub note: Span,
    /// The whole item, without the files listed under it.
    pub span: Span,
    /// A folder that has files listed under it.
    pub is_group: bool,
    /// Whether it is an item of the Files section in our own form. Only such a file is drawn in a
    /// tree and compared with the disk.
    pub is_listed: bool,
}

/// A relative Markdown link. It is a reference if an entity turns out to be at its path.
#[derive(Debug, Clone)]
pub(crate) struct FileLink {
    /// From the project root.
    pub path: String,
    pub span: Span,
}

/// What a plan does to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Badge {
    /// It is written from scratch.
    New,
    /// It is changed.
    Modified,
    /// It is removed.
    Deleted,
    /// A tool writes it.
    Generated,
}

impl Badge {
    /// The name used in files and JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
            Self::Generated => "generated",
        }
    }

    /// The badge that a word stands for, in any case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        match word.to_ascii_lowercase().as_str() {
            "new" | "create" | "created" | "added" => Some(Self::New),
            "modified" | "modify" | "changed" | "updated" => Some(Self::Modified),
            "deleted" | "delete" | "removed" => Some(Self::Deleted),
            "generated" => Some(Self::Generated),
            _ => None,
        }
    }
}
