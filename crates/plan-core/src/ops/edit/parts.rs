//! The changes to criteria, steps and files.

use super::EditInput;
use super::stage::{PROSE, Work};
use crate::format::Content;
use crate::model::{Entity, PlannedFile};
use crate::ops::FieldChange;
use crate::ops::update::matching;
use crate::text::words::{count, excerpt, similar, squeeze};
use crate::{Error, Result, limits};

/// The criteria that a call names, by their index.
pub(super) struct Named {
    reworded: Vec<usize>,
    removed: Vec<usize>,
}

pub(super) fn find(work: &mut Work, input: &EditInput) -> Result<Named> {
    let reworded =
        find_criteria(work, input.reword_criterion.iter().map(|reword| &reword.old).collect())?;
    let removed = find_criteria(work, input.remove_criterion.iter().collect())?;
    let entity = work.entity(work.criteria);
    for &index in &removed {
        let block = entity.criterion_block(index);
        let mut nested = (index + 1..entity.criteria.len())
            .take_while(|&other| entity.criteria[other].mark.start < block.end);
        if let Some(other) = nested.find(|other| !removed.contains(other)) {
            let [outer, inner] = [index, other].map(|index| excerpt(&entity.criteria[index].text));
            let message =
                format!("the criterion \"{outer}\" holds \"{inner}\", which would go with it");
            return Err(
                Error::invalid(message).with_hint("remove that too, or reword the outer one")
            );
        }
    }
    find_steps(work, input)?;
    for path in input.reword_file.iter().map(|reword| &reword.old).chain(&input.remove_file) {
        let plan = work.entity(PROSE);
        let name = plan.files[file_index(plan, path)?].name.clone();
        work.reserve(PROSE, name, format!("the file {path}"))?;
    }
    Ok(Named { reworded, removed })
}

fn find_criteria(work: &mut Work, texts: Vec<&String>) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for text in texts {
        let entity = work.entity(work.criteria);
        let index = matching::only(entity, &work.staged.id, text)?;
        let what = format!("the criterion \"{}\"", excerpt(&entity.criteria[index].text));
        let span = entity.criteria[index].mark.start..entity.criterion_wording(index).end;
        work.reserve(work.criteria, span, what)?;
        found.push(index);
    }
    Ok(found)
}

fn find_steps(work: &mut Work, input: &EditInput) -> Result<()> {
    let had = work.entity(PROSE).steps.len();
    let id = work.staged.id.clone();
    let check = |number: usize, last: usize| {
        if (1..=last).contains(&number) {
            return Ok(number - 1);
        }
        let hint = format!("it has {}; `show` gives their numbers", count(had, "step", "steps"));
        Err(Error::invalid(format!("{id} has no step {number}")).with_hint(hint))
    };
    for reword in &input.reword_step {
        let action = work.entity(PROSE).steps[check(reword.step, had)?].action.clone();
        work.reserve(
            PROSE,
            action.start..action.end.max(action.start + 1),
            format!("step {}", reword.step),
        )?;
    }
    for &number in &input.remove_step {
        let block = work.entity(PROSE).step_block(check(number, had)?);
        work.reserve(PROSE, block, format!("step {number}"))?;
    }
    for number in input.move_step.iter().flat_map(|one| [one.from, one.to]) {
        check(number, had + input.add_step.len())?;
    }
    Ok(())
}

fn position(plan: &Entity, path: &str) -> Option<usize> {
    plan.files.iter().position(|file| file.path == path.trim().trim_matches('`'))
}

fn file_index(plan: &Entity, path: &str) -> Result<usize> {
    position(plan, path).ok_or_else(|| {
        let paths = || plan.files.iter().map(|file| file.path.as_str());
        let near =
            paths().find(|other| other.ends_with(path)).or(similar(path, paths()).first().copied());
        let hint = near
            .map_or("`show` gives its files".to_owned(), |near| format!("did you mean `{near}`?"));
        Error::invalid(format!("{} lists no file {}", plan.id, excerpt(path))).with_hint(hint)
    })
}

/// Makes the changes to parts that were there before the call.
pub(super) fn change(work: &mut Work, input: &EditInput, mut named: Named) -> Result<()> {
    for (&index, reword) in named.reworded.iter().zip(&input.reword_criterion) {
        work.apply(work.criteria, Content::RewordCriterion { index, text: &reword.new }, None)?;
    }
    // From the last one up, so that the others keep their index.
    while let Some(index) = named.removed.iter().copied().max() {
        named.removed.retain(|&other| other != index);
        work.apply(work.criteria, Content::RemoveCriterion(index), None)?;
    }
    for path in &input.remove_file {
        change_file(work, path, None)?;
    }
    for reword in &input.reword_file {
        // Two files with one path would both be changed by whatever names it next.
        check_is_unlisted(work, &reword.new, position(work.entity(PROSE), &reword.old))?;
        change_file(work, &reword.old, Some(&reword.new))?;
    }
    change_steps(work, input)
}

fn change_steps(work: &mut Work, input: &EditInput) -> Result<()> {
    for reword in &input.reword_step {
        let index = reword.step - 1;
        let changes = work.staged.changes.len();
        let before = work.entity(PROSE).source.clone();
        let old = work.entity(PROSE).steps[index].text();
        work.apply(PROSE, Content::RewordStep { index, text: &reword.text }, None)?;
        // Only its Why or its Verify may be new.
        if work.staged.changes.len() == changes
            && work.entity(PROSE).source.revision() != before.revision()
        {
            work.staged.changes.push(FieldChange::new("step", old, reword.text.trim()));
        }
    }
    for text in &input.add_step {
        work.apply(PROSE, Content::AddStep(text), None)?;
    }
    // The number that each step had before the call, in the order that they have now.
    let mut numbers: Vec<_> = (1..=work.entity(PROSE).steps.len()).collect();
    let index_of = |numbers: &[usize], number: usize| {
        numbers.iter().position(|&other| other == number).unwrap_or(0)
    };
    for one in input.move_step.iter().filter(|one| one.from != one.to) {
        let from = index_of(&numbers, one.from);
        numbers.remove(from);
        let to = index_of(&numbers, one.to) + usize::from(one.to > one.from);
        numbers.insert(to, one.from);
        if from != to {
            let said = FieldChange::new("step-position", one.from.to_string(), one.to.to_string());
            work.apply(PROSE, Content::MoveStep { from, to }, Some(said))?;
        }
    }
    for &number in &input.remove_step {
        let index = index_of(&numbers, number);
        numbers.remove(index);
        work.apply(PROSE, Content::RemoveStep(index), None)?;
    }
    Ok(())
}

/// Refuses a line with the path of a listed file, other than the one at `own`.
fn check_is_unlisted(work: &Work, line: &str, own: Option<usize>) -> Result<()> {
    let path = line.split_whitespace().next().unwrap_or_default().trim_end_matches(':');
    if position(work.entity(PROSE), path).is_none_or(|index| Some(index) == own) {
        return Ok(());
    }
    let message = format!("{} lists {path} already", work.staged.id);
    Err(Error::invalid(message).with_hint("reword or remove that file first"))
}

/// Rewords a file, or removes it for `None`, wherever the plan names it.
fn change_file(work: &mut Work, path: &str, new: Option<&str>) -> Result<()> {
    let plan = work.entity(PROSE);
    let mut index = file_index(plan, path)?;
    let old = describe(plan, &plan.files[index]);
    let mut said =
        Some(FieldChange::new("file", old, new.map_or(FieldChange::REMOVED.into(), squeeze)));
    let path = plan.files[index].path.clone();
    for _ in 0..limits::REQUEST_NAMES {
        let start = work.entity(PROSE).files[index].name.start;
        let content = match new {
            Some(text) => Content::RewordFile { index, text },
            None => Content::RemoveFile(index),
        };
        work.apply(PROSE, content, said.take())?;
        let plan = work.entity(PROSE);
        let Some(next) = position(plan, &path) else { return Ok(()) };
        // A new line may keep the path. The plan may also name it again further down.
        let is_same_entry = line_of(plan, plan.files[next].name.start) <= line_of(plan, start);
        if new.is_some() && is_same_entry {
            return Ok(());
        }
        index = next;
    }
    limits::check(limits::REQUEST_NAMES + 1, "mentions of one file", limits::REQUEST_NAMES)
}

fn line_of(plan: &Entity, at: usize) -> usize {
    plan.source.position(at).line
}

fn describe(plan: &Entity, file: &PlannedFile) -> String {
    let mut line = file.path.clone();
    if let Some(badge) = file.badge {
        line += &format!(" ({})", badge.as_str());
    }
    if !file.note.is_empty() {
        line += &format!(" — {}", squeeze(plan.text(file.note.clone())));
    }
    line
}

/// Adds criteria and files. They come last, so that a section that the call sets gets them too.
pub(super) fn add(work: &mut Work, input: &EditInput) -> Result<()> {
    for text in &input.add_criterion {
        let entity = work.entity(work.criteria);
        // Two criteria with one text could never be told apart again.
        if entity.criteria.iter().any(|criterion| squeeze(&criterion.text) == squeeze(text)) {
            let warning =
                format!("{} has the criterion \"{}\" already", work.staged.id, excerpt(text));
            work.staged.warnings.push(warning);
            continue;
        }
        work.apply(work.criteria, Content::AddCriterion(text), None)?;
    }
    for text in &input.add_file {
        check_is_unlisted(work, text, None)?;
        work.apply(
            PROSE,
            Content::AddFile(text),
            Some(FieldChange::new("file", "", squeeze(text))),
        )?;
    }
    Ok(())
}
