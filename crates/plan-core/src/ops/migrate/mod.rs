//! `migrate`: brings an older plan up to today's conventions.

mod dependencies;
mod filenames;
mod pr_attrs;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use dependencies::{MigratedDependencies, Retitled, ReverseFlag};
pub use filenames::{FileRename, FilenamesSkipped, MigratedFilenames};
pub use pr_attrs::{FoundPr, MigratedPrAttrs};

use crate::Result;
use crate::edit::Edited;
use crate::graph::{Need, Workspace};
use crate::ops::UnreadableFile;
use crate::ops::table::Edit;

/// Asks for a migration. Without `apply` it is only shown.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct MigrateInput {
    /// Which one.
    pub subcommand: Migration,
    /// Make the changes, all or none.
    #[serde(default)]
    pub apply: bool,
}

/// What can be migrated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Migration {
    /// Makes each file's name start with its id.
    Filenames,
    /// Retitles `## Dependencies` as `## Blocked by`.
    Dependencies,
    /// Fills in `pr` on finished items from git's history. It needs a repository.
    PrAttrs,
}

/// What was migrated, or would be.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MigrateOutput {
    /// `apply` or `dry-run`.
    pub mode: String,
    /// How many entities were read.
    pub scanned: usize,
    /// What is particular to the migration.
    #[serde(flatten)]
    pub migrated: Migrated,
    /// The files that it could not handle.
    pub errors: Vec<PassedOver>,
    /// Why the result may be incomplete, if it may.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// 1 if there are any errors, and otherwise 0.
    pub exit_code: u8,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// The part of a [`MigrateOutput`] that depends on the migration.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Migrated {
    /// For `filenames`.
    Filenames(MigratedFilenames),
    /// For `dependencies`.
    Dependencies(MigratedDependencies),
    /// For `pr-attrs`.
    PrAttrs(MigratedPrAttrs),
}

/// A file that a migration left as it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PassedOver {
    /// The id of its entity, if that could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The file, from the folder that it was found in.
    pub file: String,
    /// Why.
    pub reason: String,
}

impl MigrateInput {
    /// This migration, only to be shown.
    pub fn new(subcommand: Migration) -> Self {
        Self { subcommand, apply: false }
    }
}

impl PassedOver {
    fn new(plan: &Workspace, entity: &crate::model::Entity, reason: impl Into<String>) -> Self {
        Self { id: Some(entity.id.clone()), file: plan.file(entity.path()), reason: reason.into() }
    }
}

impl Edit for MigrateInput {
    type Output = MigrateOutput;

    fn is_dry_run(&self) -> bool {
        !self.apply
    }

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        Vec::from_iter((self.subcommand == Migration::PrAttrs).then_some(Need::PullRequests))
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<MigrateOutput>> {
        let mut errors = Vec::new();
        let Edited { output: migrated, changes } = match self.subcommand {
            Migration::Filenames => filenames::migrate(plan, self.apply, &mut errors)?,
            Migration::Dependencies => dependencies::migrate(plan, &mut errors)?,
            Migration::PrAttrs => pr_attrs::migrate(plan, self.apply)?,
        };
        let output = MigrateOutput {
            mode: if self.apply { "apply" } else { "dry-run" }.to_owned(),
            scanned: plan.entity_graph().entities().len(),
            migrated,
            exit_code: u8::from(!errors.is_empty()),
            errors,
            unreadable: plan.unreadable_files(),
            warnings: plan.env().warnings.clone(),
        };
        // Nobody asked for a dry run by name, so a host may well save whatever it is handed.
        Ok(Edited::new(output, if self.apply { changes } else { Vec::new() }))
    }
}

impl Workspace {
    /// Brings an older plan up to today's conventions. Look at `errors` in the output.
    pub fn migrate(&mut self, input: &MigrateInput) -> Result<Edited<MigrateOutput>> {
        self.run_edit(input)
    }
}
