//! `delete`.
//!
//! A step only marks its entity. What refers to the marked ones is judged once, after the last step,
//! on a graph that has all the other edits and still has them.

mod aftermath;
mod doomed;
mod referrers;
#[cfg(test)]
mod tests;
mod unlink;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::doomed::{Doomed, removal};
use super::consequences::{Consequences, Ending, Staged};
use super::{Classification, FieldChange, UnreadableFile};
use crate::edit::{Batch, Edited, unified_diff};
use crate::graph::{Need, Target, Workspace};
use crate::ops::table::Edit;
use crate::schema::EntityType;
use crate::{Error, Result};

/// Asks to delete one entity. Its id stays used.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct DeleteInput {
    /// Its id.
    pub id: String,
    /// Remove the references to it too. Without this, any reference refuses the call.
    #[serde(default)]
    pub unlink: bool,
    /// Refuse unless its file still has this revision.
    pub if_revision: Option<String>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What was deleted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DeleteOutput {
    /// Its id.
    pub id: String,
    /// What it was.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// The file that held it, from the project root.
    pub path: String,
    /// One entry per reference that was removed, and one per `file` or `lines` of a file.
    pub changes: Vec<FieldChange>,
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

impl DeleteInput {
    /// Asks to delete this id, provided that nothing refers to it.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// Marks the entity. [`carry_out`] does the rest.
    pub(super) fn stage(&self, batch: &mut Batch) -> Result<Staged> {
        let plan = batch.plan();
        let node = plan.find(&self.id)?;
        let entity = &plan.entity_graph()[node];
        batch.check_revision(entity, self.if_revision.as_deref())?;
        if let Some(owner) = entity.owner() {
            let message =
                format!("{} is a requirement of {owner}, and goes only with it", entity.id);
            let hint = format!("remove its text at {}", entity.place());
            return Err(Error::invalid(message).with_hint(hint));
        }
        batch.latest(entity)?;
        batch.mark_deleted(entity, &removal(plan, entity)?.files);
        let mut staged = Staged::new(entity);
        staged.ending = Some(Ending::Deleted { unlink: self.unlink });
        staged.warnings.extend(plan.claim_warning(node));
        Ok(staged)
    }
}

/// Deletes what the `steps` have marked, and gives the batch's preview. `place_error` says which step an
/// error is about.
pub(super) fn carry_out(
    batch: &mut Batch,
    steps: &mut [Staged],
    place_error: &dyn Fn(usize, Error) -> Error,
) -> Result<Workspace> {
    let marked = batch.preview();
    let deletes = |step: &Staged| matches!(step.ending, Some(Ending::Deleted { .. }));
    let Some(first) = steps.iter().position(deletes) else { return Ok(marked) };

    let doomed = Doomed::of(&marked, steps, place_error)?;
    let found = referrers::find(&doomed);
    let unlinks =
        |step: usize| matches!(steps[step].ending, Some(Ending::Deleted { unlink: true }));
    if let Some(kept) = found.iter().find(|referrer| !unlinks(referrer.step)) {
        return Err(place_error(kept.step, referrers::refusal(&doomed, &found, kept.step)));
    }
    if found.is_empty() {
        doomed.remove(batch, steps, place_error)?;
    } else {
        let mut unlinking = Batch::new(&marked);
        let failures = unlink::all(&mut unlinking, &found, steps);
        let unlinked = unlinking.preview();
        batch.absorb(unlinking);
        let doomed = Doomed::of(&unlinked, steps, place_error)?;
        let mut left = referrers::find(&doomed);
        left.retain(|referrer| !referrer.goes_with_target);
        if let Some(kept) = left.first() {
            return Err(place_error(
                kept.step,
                unlink::refusal(&doomed, &left, kept.step, &failures),
            ));
        }
        doomed.remove(batch, steps, place_error)?;
    }
    let after = batch.preview();
    steps[first].warnings.extend(aftermath::warnings(&doomed, &after));
    Ok(after)
}

impl Edit for DeleteInput {
    type Output = DeleteOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let graph = plan.entity_graph();
        let Target::Resolved(node) = graph.lookup(plan.full_id(&self.id)) else {
            return Vec::new();
        };
        let entity = &graph[node];
        let mut needs =
            vec![Need::Holder(entity.id.clone()), Need::EveryMention(entity.own_id().to_owned())];
        needs.extend(removal(plan, entity).ok().and_then(|it| it.folder).map(Need::Listing));
        needs.extend(super::finishing::need_of_removal(plan, &self.id));
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<DeleteOutput>> {
        let mut batch = Batch::new(plan);
        let mut steps = [self.stage(&mut batch)?];
        let after = carry_out(&mut batch, &mut steps, &|_, error| error)?;
        let (changes, consequences) = Consequences::finish(batch.continued_in(&after), &steps)?;
        let entity = &plan.entity_graph()[plan.find(&self.id)?];
        let [staged] = steps;
        let output = DeleteOutput {
            id: staged.id,
            kind: entity.kind,
            classification: Classification::of(entity),
            path: staged.path,
            changes: staged.changes,
            unblocked: consequences.unblocked,
            warnings: consequences.warnings,
            dry_run: self.dry_run,
            diff: self.dry_run.then(|| unified_diff(plan, &changes)),
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Deletes an entity that nothing refers to, or with `unlink` removes those references too.
    pub fn delete(&mut self, input: &DeleteInput) -> Result<Edited<DeleteOutput>> {
        self.run_edit(input)
    }
}
