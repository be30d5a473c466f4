//! The parts that only an implementation plan has.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{Source, Span};

#[derive(Debug, Clone)]
pub(crate) struct Step {
    /// The file that it is written in.
    pub source: Arc<Source>,
    /// The whole item.
    pub span: Span,
    pub done: bool,
    /// What stands between the brackets, or where a box would go.
    pub mark: Span,
    pub boxed: bool,
    /// What to do.
    pub action: Span,
    pub why: Option<Span>,
    pub verify: Option<Span>,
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
