//! `merge`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{MergedFile, Query, Result, Workspace, merge_file};

/// Asks for a three-way merge of one file. The workspace's own files play no part.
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
    /// The file's name. One that ends in `.jsonl` is merged by entry.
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

    fn run(&self, _plan: &Workspace) -> Result<MergeOutput> {
        let [base, ours, theirs] = [&self.base, &self.ours, &self.theirs].map(String::as_bytes);
        Ok(merge_file(self.path.as_deref().unwrap_or_default(), base, ours, theirs).into())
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
