//! Says what one change did, by comparing the entity before and after it. So no tick, dependency or
//! requirement goes unsaid, whichever change took it away.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::edit::Editor;
use crate::format::{Boxes, Content, Intent};
use crate::model::Entity;
use crate::ops::FieldChange;
use crate::ops::consequences::Staged;
use crate::schema::Relation;
use crate::text::words::excerpt;
use crate::{Error, ErrorCode, Result};

/// The text of a criterion or a step, and whether it is ticked.
type Part = (String, bool);

/// Gives the ticks back that a new section took, and reports the change. `said` comes first.
pub(super) fn settle(
    before: &Editor,
    content: &Content,
    after: &mut Editor,
    said: Option<FieldChange>,
    staged: &mut Staged,
) -> Result<()> {
    if matches!(content, Content::SetSection { .. }) {
        for boxes in [Boxes::Criteria, Boxes::Steps] {
            keep_ticks(before.entity(), after, boxes)?;
        }
    }
    if before.entity().source.revision() == after.entity().source.revision() {
        return Ok(());
    }
    if let Some(id) = after.shifted_requirement(before) {
        let message =
            format!("the words of {id} get another number, and what cites it would not follow");
        if matches!(content, Content::Rewrite { .. }) {
            return Err(Error::new(ErrorCode::UnsafeEdit, message));
        }
        staged.warnings.push(message);
    }
    staged.changes.extend(said);
    report_title(before.entity(), content, after.entity(), staged);
    report_boxes(before.entity(), content, after.entity(), staged);
    // A step or a section may name files of its own.
    if matches!(
        content,
        Content::RemoveStep(_) | Content::SetSection { .. } | Content::RemoveSection(_)
    ) {
        report_names("file", &paths(before.entity()), &paths(after.entity()), staged);
    }
    report_references(before.entity(), after.entity(), staged);
    report_names("requirement", &before.requirement_ids(), &after.requirement_ids(), staged);
    Ok(())
}

fn report_title(old: &Entity, content: &Content, new: &Entity, staged: &mut Staged) {
    // A listed task has no title but its words, and a change to those is reported as such.
    let is_listed = old.is_part_of_file();
    if matches!(content, Content::Title(_)) || old.title != new.title && !is_listed {
        let [old, new] = [old, new].map(|entity| entity.title.clone().unwrap_or_default());
        staged.changes.push(FieldChange::new("title", old, new));
    }
    if is_listed && old.title != new.title && new.is_achieved() {
        let id = &staged.id;
        staged.warnings.push(format!(
            "{id} was reworded, and is still done; reopen it if that no longer holds"
        ));
    }
}

fn report_boxes(old: &Entity, content: &Content, new: &Entity, staged: &mut Staged) {
    let [old_criteria, new_criteria] = [old, new].map(|entity| parts(entity, Boxes::Criteria));
    let [old_steps, new_steps] = [old, new].map(|entity| parts(entity, Boxes::Steps));
    let has_same_parts =
        (old_criteria.len(), old_steps.len()) == (new_criteria.len(), new_steps.len());
    match *content {
        Content::Rewrite { .. } if !has_same_parts => {
            report_parts("step", &old_steps, &new_steps, staged);
            report_parts("criterion", &old_criteria, &new_criteria, staged);
        }
        Content::Replace { .. } | Content::Rewrite { .. } | Content::RewordStep { .. } => {
            report_reworded("criterion", &old_criteria, &new_criteria, staged);
            report_reworded("step", &old_steps, &new_steps, staged);
        }
        Content::RewordCriterion { .. } => {
            report_reworded("criterion", &old_criteria, &new_criteria, staged)
        }
        // The later steps may have been numbered anew, which is no change to them.
        Content::RemoveStep(index) => {
            report_parts("step", &old_steps[index..=index], &[], staged);
            report_parts("criterion", &old_criteria, &new_criteria, staged);
        }
        Content::AddStep(_) | Content::SetSection { .. } | Content::RemoveSection(_) => {
            report_parts("step", &old_steps, &new_steps, staged);
            report_parts("criterion", &old_criteria, &new_criteria, staged);
        }
        _ => report_parts("criterion", &old_criteria, &new_criteria, staged),
    }
}

fn report_references(old: &Entity, new: &Entity, staged: &mut Staged) {
    let kinds = [
        (Relation::BlockedBy, "blocked-by", "waits for"),
        (Relation::Blocks, "blocks", "blocks"),
        (Relation::Covers, "covers", "covers"),
    ];
    for (relation, field, verb) in kinds {
        let [old, new] = [old, new].map(|entity| entity.targets(relation).collect::<Vec<_>>());
        for id in report_names(field, &old, &new, staged) {
            staged.warnings.push(format!("{} no longer says that it {verb} {id}", staged.id));
        }
    }
}

fn paths(plan: &Entity) -> Vec<&str> {
    plan.files.iter().map(|file| file.path.as_str()).collect()
}

fn parts(entity: &Entity, boxes: Boxes) -> Vec<Part> {
    match boxes {
        Boxes::Criteria => {
            entity.criteria.iter().map(|one| (one.text.clone(), one.checked)).collect()
        }
        Boxes::Steps => entity.steps.iter().map(|one| (one.text(), one.done)).collect(),
    }
}

/// Ticks each part again whose wording was ticked before.
fn keep_ticks(before: &Entity, editor: &mut Editor, boxes: Boxes) -> Result<()> {
    let old = parts(before, boxes);
    let new = parts(editor.entity(), boxes);
    let mut lost: HashMap<String, usize> = HashMap::new();
    for index in only_in(&old, &new).into_iter().filter(|&index| old[index].1) {
        *lost.entry(old[index].0.clone()).or_default() += 1;
    }
    let mut marks = BTreeMap::new();
    for index in only_in(&new, &old).into_iter().filter(|&index| !new[index].1) {
        if let Some(count) = lost.get_mut(&new[index].0).filter(|count| **count > 0) {
            *count -= 1;
            marks.insert(index, true);
        }
    }
    if marks.is_empty() {
        return Ok(());
    }
    editor.apply(&Intent::Tick { boxes, marks: &marks })
}

/// The indices of the `parts` that `others` lacks, wherever it has the rest.
fn only_in(parts: &[Part], others: &[Part]) -> Vec<usize> {
    // What both end with is no candidate, even if an earlier part has the same text.
    let same_end = parts.iter().rev().zip(others.iter().rev()).take_while(|(a, b)| a == b).count();
    let mut unmatched: HashMap<String, usize> = HashMap::new();
    for other in &others[..others.len() - same_end] {
        *unmatched.entry(line(other)).or_default() += 1;
    }
    let mut found = Vec::new();
    for (index, part) in parts[..parts.len() - same_end].iter().enumerate() {
        match unmatched.get_mut(&line(part)).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None => found.push(index),
        }
    }
    found
}

fn line((text, is_ticked): &Part) -> String {
    format!("[{}] {text}", if *is_ticked { 'x' } else { ' ' })
}

/// The two lists have the same parts in the same order.
fn report_reworded(field: &str, old: &[Part], new: &[Part], staged: &mut Staged) {
    let Staged { id, changes, warnings, .. } = staged;
    for (old, new) in old.iter().zip(new).filter(|(old, new)| old != new) {
        changes.push(FieldChange::new(field, line(old), line(new)));
        if old.1 {
            warnings.push(format!(
                "the {field} \"{}\" of {id} was reworded, and is still ticked; clear it if it no longer holds",
                excerpt(&new.0)
            ));
        }
    }
}

fn report_parts(field: &str, old: &[Part], new: &[Part], staged: &mut Staged) {
    let Staged { id, changes, warnings, .. } = staged;
    let removed = only_in(old, new);
    let added = only_in(new, old);
    for part in removed.into_iter().map(|index| &old[index]) {
        changes.push(FieldChange::new(field, line(part), FieldChange::REMOVED));
        if part.1 {
            warnings.push(format!(
                "the {field} \"{}\" of {id} was ticked, and is gone",
                excerpt(&part.0)
            ));
        }
    }
    changes.extend(added.into_iter().map(|index| FieldChange::new(field, "", line(&new[index]))));
}

/// Reports the names that came and those that went, and returns the latter.
fn report_names<'a>(
    field: &str,
    old: &[&'a str],
    new: &[&'a str],
    staged: &mut Staged,
) -> Vec<&'a str> {
    let only_in = |names: &[&'a str], others: &[&'a str]| {
        let mut seen: HashSet<_> = others.iter().copied().collect();
        names.iter().copied().filter(|name| seen.insert(name)).collect::<Vec<_>>()
    };
    let gone = only_in(old, new);
    let come = only_in(new, old);
    staged
        .changes
        .extend(gone.iter().map(|name| FieldChange::new(field, *name, FieldChange::REMOVED)));
    staged.changes.extend(come.iter().map(|name| FieldChange::new(field, "", *name)));
    gone
}
