//! `update`.

mod matching;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use matching::{Unmatched, UnmatchedReason};

use super::{Attributes, FieldChange, UnreadableFile, attributes};
use crate::edit::{Batch, Edited, Editor};
use crate::format::{Boxes, Intent};
use crate::graph::{Need, NodeId, Target, Workspace};
use crate::model::{Entity, Reference};
use crate::ops::Profile;
use crate::ops::table::Edit;
use crate::schema::{EntityType, Relation, SectionRole};
use crate::text::input::{OneOrMany, one_or_many};
use crate::{Error, ErrorCode, Result, limits};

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
    pub profile: Profile,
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
        let revision = &entity.source.revision;
        if *self
            == (Self {
                dry_run: self.dry_run,
                if_revision: self.if_revision.clone(),
                ..Self::new(&self.id)
            })
        {
            return Err(Error::invalid("nothing to change was given"));
        }
        if let Some(stale) = self.if_revision.as_ref().filter(|&expected| expected != revision) {
            return Err(Error::new(
                ErrorCode::StaleRevision,
                format!("{id} has changed since revision {stale}"),
            )
            .with_hint("read it again, then repeat the change")
            .with_details(json!({ "revision": revision })));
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
        files.chain([Need::Holder(plan.full_id(&self.id).to_owned())]).collect()
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<UpdateOutput>> {
        let node = plan.find(&self.id)?;
        let entity = &plan.entity_graph()[node];
        self.check(entity)?;
        let mut batch = Batch::new(plan);
        batch.check_editable(entity)?;
        let mut settings = self.set.settings(plan, &self.unset, &entity.schema, Some(entity))?;
        let mut resolution = self.resolution(plan)?;
        let found = matching::find(entity, self)?;

        // An item must not be finished on the strength of a tick that did not happen.
        let mut withheld = Vec::new();
        if !found.unmatched.is_empty() {
            withheld.extend(
                settings.extract_if(.., |(name, _)| name == "status").map(|(name, _)| name),
            );
            withheld.extend(resolution.take().map(|_| "resolve".to_owned()));
        }

        let mut warnings = Vec::new();
        let mut changes = batch.edit(entity, |editor| {
            let mut changes = attributes::apply(editor, &settings)?;
            if !found.marks.is_empty() {
                editor.apply(&Intent::Tick { boxes: Boxes::Criteria, marks: &found.marks })?;
                changes.extend(found.changes(entity));
            }
            changes.extend(steps::mark(editor, &self.step, &self.undo_step)?);
            warnings = attributes::warnings(plan, editor.entity(), &settings);
            Ok(changes)
        })?;
        warnings.extend(found.warnings);
        // Agents finish every item with the same call, so it must work where only a mark can be stored.
        let does_more = !settings.is_empty() || !found.matched.is_empty();
        if entity.schema.has_only_marks && does_more && resolution.take().is_some() {
            warnings.push(format!(
                "the resolution was not saved, since {} has no place for one; put it in the commit message",
                entity.path()
            ));
        }
        if self.resolve.is_some() && self.resolve_file.is_some() {
            warnings.push("`resolve` was left out, because `resolveFile` is given too".to_owned());
        }
        warnings.extend(plan.claim_warning(node));
        warnings.extend_from_slice(&plan.env().warnings);
        let full_id = |id| plan.entity_graph().full_id(id, Some(Relation::BlockedBy));
        for id in self.unblock.iter().map(|id| full_id(id)) {
            if unblock(&mut batch, plan, node, id)? {
                changes.push(FieldChange::new("blocked-by", id, FieldChange::REMOVED));
            } else {
                warnings.push(format!("{} does not wait for {id}", entity.id));
            }
        }
        let (revision, profile) = batch.edit(entity, |editor| {
            for id in &self.blocked_by {
                changes.extend(block(editor, entity, full_id(id))?);
            }
            changes.extend(self.note.as_deref().map(|text| note(editor, text)).transpose()?);
            changes.extend(
                resolution
                    .map(|text| resolve(editor, &text, plan.env().today.as_deref()))
                    .transpose()?,
            );
            let after = editor.entity();
            let parent = after
                .parent()
                .map(|id| plan.entity_graph().full_id(id, Some(Relation::Parent)).to_owned());
            Ok((after.source.revision.clone(), Profile { parent, ..Profile::of(after) }))
        })?;

        let output = UpdateOutput {
            id: entity.id.clone(),
            kind: entity.kind,
            profile,
            file: plan.file(entity.path()),
            path: entity.path().to_owned(),
            changes,
            matched: found.matched,
            unmatched: found.unmatched,
            withheld,
            warnings,
            revision,
            dry_run: self.dry_run,
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, batch.finish()?.changes))
    }
}

impl Workspace {
    /// Changes one entity. Look at `unmatched` in the output: criteria that were not found are no error.
    pub fn update(&mut self, input: &UpdateInput) -> Result<Edited<UpdateOutput>> {
        self.edit(input)
    }
}

/// The ways in which `entity` writes its dependencies on `id` that have this relation.
fn spellings<'a>(entity: &'a Entity, relation: Relation, id: &str) -> BTreeSet<&'a str> {
    let references = entity.references.iter().filter(|r| r.relation == relation && r.target == id);
    references.map(Reference::as_written).collect()
}

/// `linked` is the entity as the graph had it, which alone knows what its aliases stand for.
fn block(editor: &mut Editor, linked: &Entity, id: &str) -> Result<Option<FieldChange>> {
    if [linked, editor.entity()]
        .iter()
        .any(|entity| !spellings(entity, Relation::BlockedBy, id).is_empty())
    {
        return Ok(None);
    }
    editor.add_blocker(id)?;
    Ok(Some(FieldChange::new("blocked-by", "", id)))
}

/// Removes the dependency from whichever of the two files declares it, and returns whether either did.
fn unblock(batch: &mut Batch, plan: &Workspace, waiter: NodeId, id: &str) -> Result<bool> {
    let graph = plan.entity_graph();
    let mut found = false;
    let mut sides = vec![(&graph[waiter], Relation::BlockedBy, id)];
    if let Target::Resolved(blocker) = graph.lookup(id) {
        sides.push((&graph[blocker], Relation::Blocks, &graph[waiter].id));
    }
    for (entity, relation, other) in sides {
        for written in spellings(entity, relation, other) {
            batch.edit(entity, |editor| editor.remove_dependency(relation, written))?;
            found = true;
        }
    }
    Ok(found)
}

fn note(editor: &mut Editor, text: &str) -> Result<FieldChange> {
    if text.trim().is_empty() {
        return Err(Error::invalid("the note is empty"));
    }
    editor.apply(&Intent::Append { role: SectionRole::Notes, text: &editor.escape_note(text) })?;
    Ok(FieldChange::new("note", "", "added"))
}

fn resolve(editor: &mut Editor, text: &str, today: Option<&str>) -> Result<FieldChange> {
    let again = editor.entity().has_section(SectionRole::Resolution);
    let blocks = [
        again.then(|| "---".to_owned()),
        today.map(|day| format!("Completed: {day}")),
        Some(editor.escape_note(text)),
    ];
    let blocks: Vec<_> = blocks.into_iter().flatten().filter(|block| !block.is_empty()).collect();
    editor.apply(&Intent::Append { role: SectionRole::Resolution, text: &blocks.join("\n\n") })?;
    Ok(if again {
        FieldChange::new("resolution", "(appended)", "updated")
    } else {
        FieldChange::new("resolution", "", "added")
    })
}
