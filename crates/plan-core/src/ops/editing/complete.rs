//! `complete`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::choices::Choices;
use super::cursor::Cursor;
use super::{expected, located};
use crate::Result;
use crate::graph::{Need, Workspace};
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::text::{ColumnUnit, TextPosition, TextRange};

/// How many completions one answer has.
const MOST: usize = 100;

/// Asks what could be typed at a position.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct CompleteInput {
    /// The file, from the project root. One that is no part of the plan gets nothing.
    pub path: String,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
    /// What columns count, here and in the output.
    #[serde(default)]
    pub column_unit: ColumnUnit,
}

/// What could be typed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CompleteOutput {
    /// The word at the position, which a completion replaces.
    pub range: TextRange,
    /// The first 100 that fit what is typed, likeliest first.
    pub items: Vec<Completion>,
    /// How many fit.
    pub total: usize,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// One thing that could be typed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Completion {
    /// What it is.
    pub kind: CompletionKind,
    /// The id, the value or the name of the field.
    pub label: String,
    /// The title and the status that go with an id, or the stage of a status.
    pub detail: String,
    /// What to write, such as a whole tag for an id in prose.
    pub text: String,
    /// What to write after that, with the cursor left between the two.
    pub suffix: String,
}

/// The kind of a [`Completion`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CompletionKind {
    /// The id of an entity or a requirement.
    Id,
    /// The name of a field.
    Field,
    /// A status, or another value of a field.
    Value,
}

impl CompleteInput {
    /// Asks about this line and column, both from 1.
    pub fn new(path: impl Into<String>, line: usize, column: usize) -> Self {
        Self { path: path.into(), line, column, column_unit: ColumnUnit::default() }
    }
}

impl Query for CompleteInput {
    type Output = CompleteOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        Cursor::needs(plan, &self.path)
    }

    fn run(&self, plan: &Workspace) -> Result<CompleteOutput> {
        let position = TextPosition { line: self.line, column: self.column };
        let Cursor { source, at } = Cursor::new(plan, &self.path, position, self.column_unit)?;
        let (path, text) = (source.path.as_str(), source.text.as_str());
        let entity = located::entity_at(plan.entity_graph(), path, at);
        let typing = expected::at(text, at, entity.filter(|entity| entity.path() == path));
        let mut word = at..at;
        let mut items = Vec::new();
        if let Some(typing) = typing.filter(|_| plan.config().reads(path)) {
            word = at - typing.typed.len()..at + typing.rest.len();
            items = Choices { plan, path, entity, typing }.all();
        }
        let total = items.len();
        items.truncate(MOST);
        let range = source.range(&word, self.column_unit);
        Ok(CompleteOutput { range, items, total, unreadable: plan.unreadable_files() })
    }
}

impl Workspace {
    /// The ids, values and fields that could be typed at a position.
    pub fn complete(&self, input: &CompleteInput) -> Result<CompleteOutput> {
        input.run(self)
    }
}
