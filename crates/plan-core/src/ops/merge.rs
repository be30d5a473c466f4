//! `merge`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::graph::Workspace;
use crate::merge::{MergedFile, merge_file_in};
use crate::ops::table::Query;
use crate::syntax::conflict::USUAL_MARKER_SIZE;

/// Asks for a three-way merge of one file. Of the workspace, only the settings play a part.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct MergeInput {
    /// The text that both sides started from. Empty if both added the file.
    pub base: String,
    /// Our text.
    pub ours: String,
    /// Their text.
    pub theirs: String,
    /// The file's path from the project root, which says what format it is in. One that ends in `.jsonl` is merged by entry.
    pub path: Option<String>,
}

/// The merged file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MergeOutput {
    /// Its text, with both sides of each conflict between git's markers.
    pub text: String,
    /// How many conflicts it holds.
    pub conflicts: usize,
}

impl MergeInput {
    /// A merge of these three texts.
    pub fn new(
        base: impl Into<String>,
        ours: impl Into<String>,
        theirs: impl Into<String>,
    ) -> Self {
        Self { base: base.into(), ours: ours.into(), theirs: theirs.into(), path: None }
    }
}

impl Query for MergeInput {
    type Output = MergeOutput;

    fn run(&self, plan: &Workspace) -> Result<MergeOutput> {
        let files = [&self.base, &self.ours, &self.theirs].map(String::as_bytes);
        Ok(merge_file_in(
            plan.config(),
            self.path.as_deref().unwrap_or_default(),
            files,
            USUAL_MARKER_SIZE,
        )
        .into())
    }
}

impl From<MergedFile> for MergeOutput {
    fn from(merged: MergedFile) -> Self {
        Self {
            text: String::from_utf8_lossy(&merged.bytes).into_owned(),
            conflicts: merged.conflicts,
        }
    }
}

impl Workspace {
    /// Merges two versions of a file: attribute by attribute, item by item, and prose by lines.
    pub fn merge(&self, input: &MergeInput) -> Result<MergeOutput> {
        input.run(self)
    }
}
