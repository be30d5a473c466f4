//! Carries an update out in a batch.

use super::matching::{self, Found};
use super::{UpdateInput, steps};
use crate::edit::{Batch, Editor};
use crate::format::{Boxes, Intent};
use crate::ops::consequences::Staged;
use crate::ops::dependencies::{block, unblock};
use crate::ops::{FieldChange, attributes};
use crate::schema::{Relation, SectionRole};
use crate::{Error, Result};

pub(in crate::ops) struct Updated {
    pub staged: Staged,
    pub found: Found,
    /// Which of `status` and `resolve` were not applied, since a text named no single criterion.
    pub withheld: Vec<String>,
}

impl UpdateInput {
    pub(in crate::ops) fn stage(&self, batch: &mut Batch) -> Result<Updated> {
        let plan = batch.plan();
        let node = plan.find(&self.id)?;
        let entity = &plan.entity_graph()[node];
        batch.check_revision(entity, self.if_revision.as_deref())?;
        self.check(entity)?;
        batch.check_editable(entity)?;
        let latest = batch.latest(entity)?;
        let mut settings = self.set.settings(plan, &self.unset, &entity.schema, Some(latest))?;
        let mut resolution = self.resolution(plan)?;
        let mut found = matching::find(latest, self)?;
        let ticks: Vec<_> = found.changes(latest).collect();

        // An item must not be finished on the strength of a tick that did not happen.
        let mut withheld = Vec::new();
        if !found.unmatched.is_empty() {
            withheld.extend(
                settings.extract_if(.., |(name, _)| name == "status").map(|(name, _)| name),
            );
            withheld.extend(resolution.take().map(|_| "resolve".to_owned()));
        }

        let mut staged = Staged::new(entity);
        staged.sets_status = attributes::sets_status(&settings);
        let Staged { changes, warnings, .. } = &mut staged;
        batch.edit(entity, |editor| {
            changes.extend(attributes::apply(editor, &settings)?);
            if !found.marks.is_empty() {
                editor.apply(&Intent::Tick { boxes: Boxes::Criteria, marks: &found.marks })?;
                changes.extend(ticks);
            }
            changes.extend(steps::mark(editor, &self.step, &self.undo_step)?);
            warnings.extend(attributes::warnings(plan, editor.entity(), &settings));
            Ok(())
        })?;
        warnings.append(&mut found.warnings);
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
        let full_id = |id| plan.entity_graph().full_id(id, Some(Relation::BlockedBy));
        for id in self.unblock.iter().map(|id| full_id(id)) {
            if unblock(batch, node, id)? {
                changes.push(FieldChange::new("blocked-by", id, FieldChange::REMOVED));
            } else {
                warnings.push(format!("{} does not wait for {id}", entity.id));
            }
        }
        for id in self.blocked_by.iter().map(|id| full_id(id)) {
            if block(batch, entity, id)? {
                changes.push(FieldChange::new("blocked-by", "", id));
            }
        }
        batch.edit(entity, |editor| {
            if let Some(text) = &self.note {
                changes.push(note(editor, text)?);
            }
            if let Some(text) = &resolution {
                changes.push(resolve(editor, text, plan.env().today.as_deref())?);
            }
            Ok(())
        })?;
        Ok(Updated { staged, found, withheld })
    }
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
