//! Makes a review's edits. Each is looked for in the text as it was, so none lands in what another wrote.

use std::collections::HashSet;

use super::apply::FailedEdit;
use super::stored::{RecordedEdit, RecordedEditState, StoredReview};
use super::subject::Subject;
use crate::edit::{Batch, Change};
use crate::format::Intent;
use crate::graph::Workspace;
use crate::model::Entity;
use crate::ops::consequences::{Consequences, Staged};
use crate::ops::{EditInput, Replacement};
use crate::text::{Span, Splice, lines};
use crate::{Error, ErrorCode, Result};

#[derive(Default)]
pub(super) struct Rewritten {
    pub applied: Vec<usize>,
    pub failed: Vec<FailedEdit>,
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
}

/// Makes the edits with these numbers, apart from each that does not fit beside the earlier ones.
pub(super) fn all_that_fit(
    plan: &Workspace,
    subject: &Subject,
    review: &StoredReview,
    numbers: &[usize],
) -> Result<Rewritten> {
    let find = |&number: &usize| review.edits.iter().find(|edit| edit.number == number);
    // Most often all of them fit, and that takes one try.
    if let Some(all) = numbers.iter().map(find).collect::<Option<Vec<_>>>()
        && let Ok(done) = together(plan, subject, &all)
    {
        return Ok(done);
    }
    let mut done = Rewritten::default();
    let mut fitting = Vec::new();
    let mut failed = Vec::new();
    for &number in numbers {
        let edit =
            find(&number).ok_or_else(|| Error::invalid("it has lost its line `Old:` or `New:`"));
        match edit.and_then(|edit| {
            Ok((edit, together(plan, subject, &[&fitting[..], &[edit]].concat())?))
        }) {
            Ok((edit, more)) => {
                fitting.push(edit);
                done = more;
            }
            Err(error) => failed.push(FailedEdit { number, reason: error.message }),
        }
    }
    Ok(Rewritten { failed, ..done })
}

pub(super) fn stage(batch: &mut Batch, id: &str, replace: Vec<Replacement>) -> Result<Staged> {
    EditInput { replace, ..EditInput::new(id) }.stage_rewrite(batch)
}

/// Makes all the edits and marks them as applied, or fails.
fn together(plan: &Workspace, subject: &Subject, edits: &[&RecordedEdit]) -> Result<Rewritten> {
    let id = &subject.entity.id;
    let mut batch = Batch::new(plan);
    let mut staged = stage(
        &mut batch,
        id,
        edits.iter().map(|edit| Replacement::new(&edit.old, &edit.new)).collect(),
    )?;
    let mut editor = batch.content_editor(subject.entity, subject.prose().path())?;
    if editor.renumber_steps(subject.prose())? {
        staged
            .warnings
            .push("the steps have new numbers, so check any text that names one".to_owned());
    }

    let old = subject.review()?;
    let text = subject.prose().text(old.clone());
    let Some(now) =
        editor.entity().review().filter(|now| editor.entity().text(now.clone()) == text)
    else {
        return Err(Error::new(ErrorCode::UnsafeEdit, "it would change the review itself"));
    };
    let mark = |edit: &&RecordedEdit| {
        let Span { start, end } = edit.state_span;
        Splice::replace(start - old.start..end - old.start, RecordedEditState::Applied.in_words())
    };
    let marked = lines::normalise(&Splice::apply(text, edits.iter().map(mark).collect()));
    editor.apply(&Intent::Reword(Splice::replace(now, marked)))?;
    batch.keep_content(id, editor)?;

    let after = batch.preview();
    if repeated_numbers(&after.entity_graph()[after.find(id)?]) > repeated_numbers(subject.entity) {
        staged
            .warnings
            .push(format!("two steps or tasks of {id} now have the same number; give one another"));
    }
    let (changes, Consequences { warnings, .. }) =
        Consequences::finish(batch.continued_in(&after), &[staged])?;
    let applied = edits.iter().map(|edit| edit.number).collect();
    Ok(Rewritten { applied, failed: Vec::new(), changes, warnings })
}

/// How many of its steps and criteria start with the label of an earlier one in their group. A label
/// such as `U3` or `1.2` is a name that others cite, so it is not counted on for them.
fn repeated_numbers(entity: &Entity) -> usize {
    /// As in "Phase 1".
    const LONGEST_WORD: usize = 6;
    let label = |line: &str| {
        let words = line.trim_start_matches(|c: char| !c.is_alphanumeric());
        let digits = words.find(|c: char| c.is_ascii_digit()).filter(|&at| at <= LONGEST_WORD)?;
        let rest = words[digits..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        Some(words[..words.len() - rest.len()].trim_end_matches('.').to_owned())
    };
    let mut labels = Vec::new();
    for step in &entity.steps {
        labels.extend(label(&step.text()).map(|label| step.groups.concat() + &label));
    }
    if entity.schema.is_checklist {
        labels.extend(entity.criteria.iter().filter_map(|task| label(&task.text)));
    }
    let mut seen = HashSet::new();
    labels.into_iter().filter(|label| !seen.insert(label.clone())).count()
}
