//! `supersede`.

mod aftermath;
mod family;
mod stage;
#[cfg(test)]
mod tests;
mod waits;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use self::aftermath::review;
use super::consequences::{Consequences, Ending};
use super::{Classification, FieldChange, UnreadableFile};
use crate::Result;
use crate::edit::{Batch, Edited, unified_diff};
use crate::graph::{Need, Workspace};
use crate::ops::table::Edit;
use crate::schema::EntityType;
use crate::text::input::{OneOrMany, one_or_many};

/// Asks to retire an item, a bug, a spec, a decision or a plan in favour of others.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SupersedeInput {
    /// The id of the old one.
    pub id: String,
    /// The ids of its successors. With several, it is split.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub by: Vec<String>,
    /// Refuse unless the old one's file still has this revision.
    pub if_revision: Option<String>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What was superseded, and what that changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SupersedeOutput {
    /// The id of the old one.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its file after the change, from the project root.
    pub path: String,
    /// The ids of its successors, in full.
    pub by: Vec<String>,
    /// One entry per thing changed, in it or in another entity.
    pub changes: Vec<FieldChange>,
    /// The open items that waited for something before, and now wait for nothing.
    pub unblocked: Vec<String>,
    /// What was done, but may be a mistake.
    pub warnings: Vec<String>,
    /// Its file's revision after the change.
    pub revision: String,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// In a dry run, the changes as a unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl SupersedeInput {
    /// Asks to supersede `id` by these successors.
    pub fn new(id: impl Into<String>, by: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { id: id.into(), by: by.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

impl Edit for SupersedeInput {
    type Output = SupersedeOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        vec![Need::Holder(plan.full_id(&self.id).to_owned())]
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<SupersedeOutput>> {
        let mut batch = Batch::new(plan);
        let mut staged = self.stage(&mut batch)?;
        let after = batch.preview();
        review(&after, &mut staged)?;
        let (changes, consequences) =
            Consequences::finish(batch.continued_in(&after), std::slice::from_ref(&staged))?;
        let entity = &after.entity_graph()[after.find(&staged.id)?];
        let output = SupersedeOutput {
            id: staged.id,
            kind: entity.kind,
            classification: Classification::of(entity),
            path: staged.path,
            by: match staged.ending {
                Some(Ending::Superseded { by, .. }) => by,
                _ => Vec::new(),
            },
            changes: staged.changes,
            unblocked: consequences.unblocked,
            warnings: consequences.warnings,
            revision: entity.source.revision().to_owned(),
            dry_run: self.dry_run,
            diff: self.dry_run.then(|| unified_diff(plan, &changes)),
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Retires an entity in favour of others, and moves what waited for it to them.
    pub fn supersede(&mut self, input: &SupersedeInput) -> Result<Edited<SupersedeOutput>> {
        self.run_edit(input)
    }
}
