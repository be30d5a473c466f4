//! `batch`.

mod step;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub use self::step::BatchStep;
use super::consequences::Consequences;
use super::create::ids::Keys;
use super::{FieldChange, UnreadableFile, create, delete, supersede};
use crate::edit::{Batch, Edited, unified_diff};
use crate::graph::{Need, Workspace};
use crate::ops::table::Edit;
use crate::{Error, Result, limits};

/// Asks for several changes, which are checked as a whole and written together or not at all.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct BatchInput {
    /// The changes. New entities are made first, so any step may name one as `@key`. The rest follow in order.
    #[serde(deserialize_with = "numbered_steps")]
    pub steps: Vec<BatchStep>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What a batch did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BatchOutput {
    /// One entry per step, in the order given.
    pub steps: Vec<BatchResult>,
    /// The open items that waited for something before, and now wait for nothing.
    pub unblocked: Vec<String>,
    /// What was done, but may be a mistake.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// In a dry run, the changes as a unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// What one step did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BatchResult {
    /// The step's operation.
    pub op: String,
    /// The key that a new entity was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The id of the entity.
    pub id: String,
    /// Its file, from the project root.
    pub path: String,
    /// One entry per thing changed. A new entity has none.
    pub changes: Vec<FieldChange>,
}

impl BatchInput {
    /// Asks for these steps.
    pub fn new(steps: impl IntoIterator<Item = BatchStep>) -> Self {
        Self { steps: steps.into_iter().collect(), ..Self::default() }
    }
}

fn numbered_steps<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<BatchStep>, D::Error> {
    let mut steps = Vec::new();
    for (index, step) in Vec::<Value>::deserialize(deserializer)?.into_iter().enumerate() {
        let step = BatchStep::from_json(step);
        steps.push(step.map_err(|error| D::Error::custom(in_step(index, error)))?);
    }
    Ok(steps)
}

fn in_step(index: usize, error: Error) -> Error {
    error.within(&format!("step {}", index + 1))
}

impl Edit for BatchInput {
    type Output = BatchOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let mut needs = Vec::new();
        for need in self.steps.iter().flat_map(|step| step.needs(plan)) {
            // The host reads all the claims as quickly as one.
            needs.push(if matches!(need, Need::Holder(_)) { Need::Claims } else { need });
        }
        let mut seen = HashSet::new();
        needs.retain(|need| seen.insert(need.clone()));
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<BatchOutput>> {
        if self.steps.is_empty() {
            return Err(Error::invalid("`steps` is empty"));
        }
        limits::check(self.steps.len(), "steps", limits::BATCH_STEPS)?;
        let mut items = Vec::new();
        let mut step_of_item = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            if let BatchStep::Create(item) = step {
                items.push((**item).clone());
                step_of_item.push(index);
            }
        }
        let mut batch = Batch::new(plan);
        let created =
            create::stage(&mut batch, &items, &|item, error| in_step(step_of_item[item], error))?;
        let preview = batch.preview();
        let mut batch = batch.continued_in(&preview);
        let created: Vec<_> = created.iter().map(|one| one.staged(&preview)).collect();
        let ids: Vec<_> = created.iter().map(|staged| staged.id.clone()).collect();
        let keys = Keys::new(&items, ids.iter().map(String::as_str))?;

        let mut created = created.into_iter();
        let mut steps = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let staged = step.stage(&mut batch, &keys).map_err(|error| in_step(index, error))?;
            steps.extend(staged.or_else(|| created.next()));
        }
        let after = delete::carry_out(&mut batch, &mut steps, &in_step)?;
        for (index, staged) in steps.iter_mut().enumerate() {
            supersede::review(&after, staged).map_err(|error| in_step(index, error))?;
        }
        let batch = batch.continued_in(&after);
        let (changes, Consequences { unblocked, warnings }) = Consequences::finish(batch, &steps)?;
        let results = self.steps.iter().zip(steps).map(|(step, staged)| BatchResult {
            op: step.op().to_owned(),
            key: step.key().map(str::to_owned),
            id: staged.id,
            path: staged.path,
            changes: staged.changes,
        });
        let output = BatchOutput {
            steps: results.collect(),
            unblocked,
            warnings,
            dry_run: self.dry_run,
            diff: self.dry_run.then(|| unified_diff(plan, &changes)),
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Creates, updates, edits, supersedes and deletes in one write, all or nothing.
    pub fn batch(&mut self, input: &BatchInput) -> Result<Edited<BatchOutput>> {
        self.run_edit(input)
    }
}
