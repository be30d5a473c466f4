//! The part of `verify` that needs no process: what to tick, and the edit for a command that passed.
//!
//! It is in no table of operations, so that nothing but a host that ran the command can ask for it.

mod boxes;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

use self::boxes::NamedBox;
use super::consequences::{Consequences, Staged};
use super::update::matching;
use super::{FieldChange, UnreadableFile, UpdateInput};
use crate::edit::{Batch, Edited};
use crate::graph::{Need, Workspace};
use crate::model::{Entity, Meaning, RecordedRun};
use crate::ops::table::Edit;
use crate::schema::Stage;
use crate::text::words::excerpt;
use crate::{Error, ErrorCode, Result, limits};

/// Says what a command is to prove. It has no form in JSON, since no call by name runs a command.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VerifyInput {
    /// The id. Without `check` or `step`, a task that is itself a box in a list is ticked.
    pub id: String,
    /// The criteria to tick, each by its whole text or by a part that only one open criterion has.
    pub check: Vec<String>,
    /// Plans: the steps to tick, counted from 1 through the whole plan.
    pub step: Vec<usize>,
    /// Report what would change if the command passed, and neither run it nor change anything.
    pub dry_run: bool,
}

/// What was recorded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct VerifyOutput {
    /// Its id.
    pub id: String,
    /// Its file, from the project root.
    pub path: String,
    /// The run.
    pub run: RecordedRun,
    /// One entry per tick, and one with the field `run` unless that was noted already.
    pub changes: Vec<FieldChange>,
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

/// The edit to make once a command has passed. It holds texts and no places, since the file may
/// change while the command runs.
#[derive(Debug, Clone)]
pub struct Verification {
    id: String,
    criteria: Vec<NamedBox>,
    steps: Vec<NamedBox>,
    /// The title of a task in a list, whose id may be another's by then.
    listed_title: Option<String>,
    run: RecordedRun,
    /// Whether the edit is only tried.
    pub is_dry_run: bool,
}

impl VerifyInput {
    /// Names an item, and nothing in it yet.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }
}

impl Verification {
    /// Finds what `input` names in the plan as it is before the command runs. The edit is a dry run.
    pub fn new(plan: &Workspace, input: &VerifyInput, run: RecordedRun) -> Result<Self> {
        limits::check(run.command.len(), "bytes of the command", limits::VALUE_BYTES)?;
        limits::check(input.check.len() + input.step.len(), "boxes", limits::REQUEST_CRITERIA)?;
        let entity = &plan.entity_graph()[plan.find(&input.id)?];
        Batch::new(plan).check_editable(entity)?;
        let is_listed = entity.schema.has_only_marks;
        let names_nothing = input.check.is_empty() && input.step.is_empty();
        if names_nothing
            && !is_listed
            && let Some(open) = entity.still_open()
        {
            return Err(Error::invalid(format!("{} has {open}, and none was named", entity.id))
                .with_hint("say what the command proves, with `check` or `step`"));
        }
        let ticks = UpdateInput { check: input.check.clone(), ..UpdateInput::default() };
        let found = matching::find(entity, &ticks)?;
        let meaning = Meaning::of(entity);
        Ok(Self {
            id: entity.id.clone(),
            criteria: boxes::criteria(&entity.id, &meaning.criteria, &found)?,
            steps: boxes::steps(&entity.id, &meaning.steps, &input.step)?,
            listed_title: is_listed.then(|| title_of(entity)),
            run,
            is_dry_run: true,
        })
    }

    /// The update that ticks the same boxes in `entity` as it is now, unless there is none to tick.
    fn ticks(&self, entity: &Entity) -> Result<Option<UpdateInput>> {
        let meaning = Meaning::of(entity);
        let mut update = UpdateInput::new(&self.id);
        update.check_at = boxes::places(&self.id, &self.criteria, &meaning.criteria)?;
        update.step = boxes::places(&self.id, &self.steps, &meaning.steps)?;
        let has_boxes = !update.check_at.is_empty() || !update.step.is_empty();
        let Some(title) = &self.listed_title else { return Ok(has_boxes.then_some(update)) };
        if *title != title_of(entity) {
            let message = format!("{} is no longer \"{}\"", self.id, excerpt(title));
            return Err(Error::new(ErrorCode::StaleRevision, message));
        }
        if !has_boxes {
            update.set.status = entity.schema.first_status_in(Stage::Achieved).map(str::to_owned);
        }
        Ok(Some(update))
    }

    /// Whether `earlier` says all that a note of this run would. A run may leave files behind, so
    /// that alone is no news, unless this one ticks something on the strength of it.
    fn repeats(&self, earlier: &RecordedRun, has_ticked: bool) -> bool {
        let run = &self.run;
        earlier.command == run.command
            && earlier.commit == run.commit
            && (run.commit.is_some() || earlier.date == run.date)
            && (earlier.uncommitted == run.uncommitted || !has_ticked)
    }
}

fn title_of(task: &Entity) -> String {
    task.title.clone().unwrap_or_default()
}

impl Edit for Verification {
    type Output = VerifyOutput;

    fn is_dry_run(&self) -> bool {
        self.is_dry_run
    }

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::Holder(self.id.clone())]
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<VerifyOutput>> {
        let entity = &plan.entity_graph()[plan.find(&self.id)?];
        let mut batch = Batch::new(plan);
        let mut staged = match self.ticks(entity)? {
            Some(update) => update.stage(&mut batch)?.staged,
            None => Staged::new(entity),
        };
        let has_ticked = batch.latest(entity)?.source.revision() != entity.source.revision();
        if !entity.runs().iter().any(|earlier| self.repeats(earlier, has_ticked)) {
            batch.edit(entity, |editor| editor.record_run(&self.run))?;
            staged.changes.push(FieldChange::new("run", "", self.run.line()));
        }
        let revision = batch.latest(entity)?.source.revision().to_owned();
        let (changes, consequences) = Consequences::finish(batch, std::slice::from_ref(&staged))?;
        let output = VerifyOutput {
            id: staged.id,
            path: staged.path,
            run: self.run.clone(),
            changes: staged.changes,
            unblocked: consequences.unblocked,
            warnings: consequences.warnings,
            revision,
            dry_run: self.is_dry_run,
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}
