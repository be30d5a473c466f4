//! `edit`.

mod effects;
mod input;
mod parts;
mod replace;
mod sections;
mod stage;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::input::edit_field_for;
pub(super) use self::input::point_here;
pub use self::input::{EditInput, Replacement, SectionText, StepMove, StepText};
use super::consequences::Consequences;
use super::{FieldChange, UnreadableFile};
use crate::Result;
use crate::edit::{Batch, Edited, unified_diff};
use crate::graph::{Need, Workspace};
use crate::ops::table::Edit;

/// What changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EditOutput {
    /// Its id.
    pub id: String,
    /// Its file, from the project root.
    pub path: String,
    /// The files that changed. An entity that is a folder may have others than its own.
    pub changed_paths: Vec<String>,
    /// One entry per thing changed, also where that only followed from another.
    pub changes: Vec<FieldChange>,
    /// The open items that waited for something before, and now wait for nothing.
    pub unblocked: Vec<String>,
    /// What was done, but may be a mistake, such as rewording a criterion that is ticked.
    pub warnings: Vec<String>,
    /// The revision of its file after the change.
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

impl Edit for EditInput {
    type Output = EditOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let mut needs = vec![Need::Holder(plan.full_id(&self.id).to_owned())];
        if !self.remove_step.is_empty() || !self.remove_criterion.is_empty() {
            needs.extend(super::finishing::need_of_removal(plan, &self.id));
        }
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<EditOutput>> {
        let mut batch = Batch::new(plan);
        let mut staged = self.stage(&mut batch)?;
        // An entity that is a folder may go by another of its files, now that it has a new one.
        if batch.has_new_file() {
            let preview = batch.preview();
            if let Ok(node) = preview.find(&staged.id) {
                preview.entity_graph()[node].path().clone_into(&mut staged.path);
            }
        }
        let revision = batch.current(&staged.path).map(|document| document.revision().to_owned());
        let (changes, consequences) = Consequences::finish(batch, std::slice::from_ref(&staged))?;
        let output = EditOutput {
            id: staged.id,
            path: staged.path,
            changed_paths: changes.iter().map(|change| change.path().to_owned()).collect(),
            changes: staged.changes,
            unblocked: consequences.unblocked,
            warnings: consequences.warnings,
            revision: revision.unwrap_or_default(),
            dry_run: self.dry_run,
            diff: self.dry_run.then(|| unified_diff(plan, &changes)),
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Changes what one entity says: its title, its prose, its criteria, and a plan's steps and files.
    pub fn edit(&mut self, input: &EditInput) -> Result<Edited<EditOutput>> {
        self.run_edit(input)
    }
}
