//! Says what one change did, by comparing the entity before and after it. So no tick, dependency or
//! requirement goes unsaid, whichever change took it away.

use std::collections::BTreeMap;

use crate::Result;
use crate::edit::Editor;
use crate::format::{Boxes, Content, Intent};
use crate::model::Entity;
use crate::ops::FieldChange;
use crate::ops::consequences::Staged;
use crate::schema::Relation;
use crate::text::diff;
use crate::text::words::excerpt;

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
    let is_section = matches!(content, Content::SetSection { .. });
    if is_section {
        for boxes in [Boxes::Criteria, Boxes::Steps] {
            keep_ticks(before.entity(), after, boxes)?;
        }
    }
    let old = before.entity();
    let new = after.entity();
    if old.source.revision == new.source.revision {
        return Ok(());
    }
    staged.changes.extend(said);
    if old.title != new.title && (!old.is_part_of_file() || matches!(content, Content::Title(_))) {
        let [old, new] = [old, new].map(|entity| entity.title.clone().unwrap_or_default());
        staged.changes.push(FieldChange::new("title", old, new));
    }
    let rewords = matches!(
        content,
        Content::Replace { .. } | Content::RewordCriterion { .. } | Content::RewordStep { .. }
    );
    let is_move = matches!(content, Content::MoveStep { .. });
    if !is_move {
        report_parts(
            "criterion",
            &parts(old, Boxes::Criteria),
            &parts(new, Boxes::Criteria),
            rewords,
            staged,
        );
    }
    let mut old_steps = parts(old, Boxes::Steps);
    match *content {
        // The later steps may have been numbered anew, which is no change to them.
        Content::RemoveStep(index) => {
            report_parts("step", &[old_steps.swap_remove(index)], &[], false, staged)
        }
        Content::MoveStep { .. }
        | Content::RewordCriterion { .. }
        | Content::RemoveCriterion(_) => {}
        _ => report_parts(
            "step",
            &old_steps,
            &parts(new, Boxes::Steps),
            rewords || old_steps.len() == new.steps.len() && !is_section,
            staged,
        ),
    }
    for (field, relation) in [
        ("blocked-by", Relation::BlockedBy),
        ("blocks", Relation::Blocks),
        ("covers", Relation::Covers),
    ] {
        let [old, new] = [old, new].map(|entity| entity.targets(relation).collect::<Vec<_>>());
        for id in report_names(field, &old, &new, staged) {
            if relation != Relation::Covers {
                let verb = if relation == Relation::Blocks { "blocks" } else { "waits for" };
                staged.warnings.push(format!("{} no longer says that it {verb} {id}", staged.id));
            }
        }
    }
    let [old, new] = [before, &*after].map(|editor| editor.requirement_ids());
    report_names("requirement", &old, &new, staged);
    Ok(())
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
    let (removed, added) = differences(&old, &new);
    let mut lost: Vec<_> = removed.into_iter().filter(|&index| old[index].1).collect();
    let mut marks = BTreeMap::new();
    for index in added.into_iter().filter(|&index| !new[index].1) {
        if let Some(found) = lost.iter().position(|&other| old[other].0 == new[index].0) {
            lost.remove(found);
            marks.insert(index, true);
        }
    }
    if marks.is_empty() {
        return Ok(());
    }
    editor.apply(&Intent::Tick { boxes, marks: &marks })
}

/// The indices of the parts that only `old` has, and of those that only `new` has, in any order of the two.
fn differences(old: &[Part], new: &[Part]) -> (Vec<usize>, Vec<usize>) {
    let [old_lines, new_lines] = [old, new].map(|parts| parts.iter().map(line).collect::<Vec<_>>());
    let [old_texts, new_texts] =
        [&old_lines, &new_lines].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let changes = diff::changes(&old_texts, &new_texts);
    let mut added: Vec<_> = changes.iter().flat_map(|change| change.new.clone()).collect();
    let mut removed = Vec::new();
    for index in changes.iter().flat_map(|change| change.old.clone()) {
        match added.iter().position(|&other| new[other] == old[index]) {
            Some(moved) => drop(added.remove(moved)),
            None => removed.push(index),
        }
    }
    (removed, added)
}

fn line((text, is_ticked): &Part) -> String {
    format!("[{}] {text}", if *is_ticked { 'x' } else { ' ' })
}

/// With `rewords`, the two lists have the same parts in the same order.
fn report_parts(field: &str, old: &[Part], new: &[Part], rewords: bool, staged: &mut Staged) {
    let Staged { id, changes, warnings, .. } = staged;
    if rewords {
        for (old, new) in old.iter().zip(new).filter(|(old, new)| old != new) {
            changes.push(FieldChange::new(field, line(old), line(new)));
            if old.1 {
                warnings.push(format!(
                    "the {field} \"{}\" of {id} was reworded, and is still ticked; clear it if it no longer holds",
                    excerpt(&new.0)
                ));
            }
        }
        return;
    }
    let (removed, added) = differences(old, new);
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
    let mut gone = Vec::new();
    let mut come = Vec::new();
    for change in diff::changes(old, new) {
        for (names, others, found) in
            [(&old[change.old], new, &mut gone), (&new[change.new], old, &mut come)]
        {
            for name in names {
                if !others.contains(name) && !found.contains(name) {
                    found.push(*name);
                }
            }
        }
    }
    staged
        .changes
        .extend(gone.iter().map(|name| FieldChange::new(field, *name, FieldChange::REMOVED)));
    staged.changes.extend(come.iter().map(|name| FieldChange::new(field, "", *name)));
    gone
}
