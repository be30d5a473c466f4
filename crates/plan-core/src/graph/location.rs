//! A place in a file, as answers give it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Reference;
use crate::text::Source;

/// Where something is written.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Location {
    /// The file in which it is written, from the project root.
    pub path: String,
    /// Its line there, from 1.
    pub line: usize,
    /// Its column, from 1, in Unicode scalar values.
    pub column: usize,
}

impl Location {
    pub(crate) fn new(source: &Source, at: usize) -> Self {
        let position = source.position(at);
        Self { path: source.path.clone(), line: position.line, column: position.column }
    }

    pub(crate) fn of(reference: &Reference) -> Self {
        Self::new(&reference.source, reference.span.start)
    }
}

/// Reads as `plan/work/a.md:3:14`.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.line, self.column)
    }
}
