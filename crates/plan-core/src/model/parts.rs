//! The parts of an entity, each with its place.

use std::sync::Arc;

use crate::schema::{Relation, SectionRole};
use crate::text::{Source, Span};

/// What a second-level heading starts.
#[derive(Debug, Clone)]
pub(crate) struct Section {
    /// The heading as plain text; a known name gets its usual spelling.
    pub title: String,
    pub role: Option<SectionRole>,
    pub heading: Span,
    /// From the heading to the next one of the same or a higher level.
    pub span: Span,
}

impl Section {
    pub(crate) fn content(&self) -> Span {
        self.heading.end..self.span.end
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Attribute {
    pub name: String,
    /// As meant: `Ready` reads as `ready`.
    pub value: String,
    pub span: Span,
    /// Inside any quotes.
    pub value_span: Span,
}

#[derive(Debug, Clone)]
pub(crate) struct Criterion {
    /// The file that it is written in.
    pub source: Arc<Source>,
    /// The Markdown source, with wrapped lines joined by one space.
    pub text: String,
    pub checked: bool,
    /// What stands between the brackets, or where a box would go.
    pub mark: Span,
    /// A plan's criterion may be a plain bullet.
    pub boxed: bool,
}

/// A stretch of some file that belongs to an entity, or that explains it.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    /// What it is, such as "Design".
    pub title: String,
    pub source: Arc<Source>,
    /// It is empty where only the file's path is to be given.
    pub span: Span,
}

impl Excerpt {
    pub(crate) fn whole(title: &str, source: &Arc<Source>) -> Self {
        Self { title: title.to_owned(), source: source.clone(), span: 0..source.text.len() }
    }

    pub(crate) fn text(&self) -> &str {
        self.source.text[self.span.clone()].trim()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Reference {
    pub relation: Relation,
    pub target: String,
    /// What the file calls the target, if that is not its id. Only the graph can tell.
    pub alias: Option<String>,
    /// The file that it is written in, which need not be the entity's own.
    pub source: Arc<Source>,
    /// The whole tag or link, or the id within an attribute.
    pub span: Span,
}

impl Reference {
    pub(crate) fn new(relation: Relation, target: &str, source: &Arc<Source>, span: Span) -> Self {
        Self { relation, target: target.to_owned(), alias: None, source: source.clone(), span }
    }

    /// The target as the file has it.
    pub(crate) fn as_written(&self) -> &str {
        self.alias.as_ref().unwrap_or(&self.target)
    }
}
