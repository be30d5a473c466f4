//! `update`.

pub(super) mod matching;
pub(super) mod stage;
mod steps;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use matching::{Unmatched, UnmatchedReason};

use self::stage::Updated;
use super::consequences::Consequences;
use super::{Attributes, FieldChange, UnreadableFile, finishing};
use crate::edit::{Batch, Edited};
use crate::graph::{Need, Workspace};
use crate::model::Entity;
use crate::ops::Classification;
use crate::ops::table::Edit;
use crate::schema::{EntityType, Relation};
use crate::text::input::{OneOrMany, one_or_many};
use crate::{Error, Result, limits};

/// Asks for changes to one entity. They are written together, once.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct UpdateInput {
    /// Its id.
    pub id: String,
    /// The attributes to set.
    #[serde(flatten)]
    pub set: Attributes,
    /// The attributes to remove.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub unset: Vec<String>,
    /// The criteria to tick, each by its whole text or by a part that only one open criterion has.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub check: Vec<String>,
    /// The criteria to clear, named in the same way.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub uncheck: Vec<String>,
    /// The criteria to tick, by their place from 1. Use it with `ifRevision`, since places shift.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<usize>")]
    pub check_at: Vec<usize>,
    /// The criteria to clear, by their place.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<usize>")]
    pub uncheck_at: Vec<usize>,
    /// Plans: the steps to tick, counted from 1 through the whole plan.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<usize>")]
    pub step: Vec<usize>,
    /// Plans: the steps to clear.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<usize>")]
    pub undo_step: Vec<usize>,
    /// Markdown to add to its Notes.
    pub note: Option<String>,
    /// Markdown to add to its Resolution, under today's date. The status stays as it is.
    pub resolve: Option<String>,
    /// A file that holds the resolution, by its path from the project root. It wins over `resolve`.
    pub resolve_file: Option<String>,
    /// The ids that it is to wait for.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub blocked_by: Vec<String>,
    /// The ids that it is to wait for no longer.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub unblock: Vec<String>,
    /// Refuse unless its file still has this revision.
    pub if_revision: Option<String>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UpdateOutput {
    /// Its id.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its file, from the project root.
    pub path: String,
    /// One entry per attribute, criterion or other thing changed.
    pub changes: Vec<FieldChange>,
    /// The whole text of each criterion that was found, changed or already as asked.
    pub matched: Vec<String>,
    /// The texts that name no single criterion. If there are any, the call did not fully succeed.
    pub unmatched: Vec<Unmatched>,
    /// Which of `status` and `resolve` were not applied because of them.
    pub withheld: Vec<String>,
    /// The open items that waited for something before, and now wait for nothing.
    pub unblocked: Vec<String>,
    /// What was done, but may be a mistake.
    pub warnings: Vec<String>,
    /// The file's revision after the change.
    pub revision: String,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl UpdateInput {
    /// An update of this id that changes nothing yet.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    fn check(&self, entity: &Entity) -> Result<()> {
        // Each of these costs one more pass over the file.
        limits::check(self.check.len() + self.uncheck.len(), "criteria", limits::REQUEST_CRITERIA)?;
        let dependencies = self.blocked_by.len() + self.unblock.len();
        limits::check(dependencies, "dependencies", limits::REQUEST_NAMES)?;
        let id = &entity.id;
        if *self
            == (Self {
                dry_run: self.dry_run,
                if_revision: self.if_revision.clone(),
                ..Self::new(&self.id)
            })
        {
            return Err(Error::invalid("nothing to change was given"));
        }
        let resolves = self.resolve.is_some() || self.resolve_file.is_some();
        if !entity.kind.is_task() && (resolves || !self.blocked_by.is_empty()) {
            let what = if resolves { "be resolved" } else { "be blocked" };
            return Err(Error::invalid(format!(
                "only work and bugs can {what}, and {id} is a {}",
                entity.schema.name
            )));
        }
        match self.blocked_by.iter().find(|id| self.unblock.contains(id)) {
            Some(both) => {
                Err(Error::invalid(format!("{both} is given both to block and to unblock")))
            }
            None => Ok(()),
        }
    }

    fn resolution(&self, plan: &Workspace) -> Result<Option<String>> {
        match &self.resolve_file {
            Some(path) => plan.read_text(path).map(Some),
            None => Ok(self.resolve.clone()),
        }
    }
}

impl Edit for UpdateInput {
    type Output = UpdateOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let files = self.resolve_file.iter().filter_map(|path| Need::content(path));
        let holder = Need::Holder(plan.full_id(&self.id).to_owned());
        files.chain([holder]).chain(finishing::need_of_update(plan, self)).collect()
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<UpdateOutput>> {
        let mut batch = Batch::new(plan);
        let Updated { staged, found, withheld } = self.stage(&mut batch)?;
        let entity = &plan.entity_graph()[plan.find(&self.id)?];
        let latest = batch.latest(entity)?;
        let revision = latest.source.revision().to_owned();
        let full_id = |id| plan.entity_graph().full_id(id, Some(Relation::Parent)).to_owned();
        let classification =
            Classification { parent: latest.parent().map(full_id), ..Classification::of(latest) };
        let (changes, consequences) = Consequences::finish(batch, std::slice::from_ref(&staged))?;
        let output = UpdateOutput {
            id: staged.id,
            kind: entity.kind,
            classification,
            file: plan.file(entity.path()),
            path: entity.path().to_owned(),
            changes: staged.changes,
            matched: found.matched,
            unmatched: found.unmatched,
            withheld,
            unblocked: consequences.unblocked,
            warnings: consequences.warnings,
            revision,
            dry_run: self.dry_run,
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Changes one entity. Look at `unmatched` in the output: criteria that were not found are no error.
    pub fn update(&mut self, input: &UpdateInput) -> Result<Edited<UpdateOutput>> {
        self.run_edit(input)
    }
}
