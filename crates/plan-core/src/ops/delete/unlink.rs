//! Removes the references to what a call deletes.

use std::collections::{HashMap, HashSet};

use super::doomed::Doomed;
use super::referrers::{self, Referrer};
use crate::edit::Batch;
use crate::model::{Entity, Reference};
use crate::ops::FieldChange;
use crate::ops::consequences::Staged;
use crate::schema::Field;
use crate::{Error, Result};

/// Why an edit was refused, by the path of its file.
pub(super) type Failures = HashMap<String, Error>;

/// Removes each that it can, and tells its step. The caller looks again for what is left.
pub(super) fn all(batch: &mut Batch, found: &[Referrer], steps: &mut [Staged]) -> Failures {
    let mut in_words: HashMap<&str, Vec<&Reference>> = HashMap::new();
    let mut in_structure = Vec::new();
    let mut reported = HashSet::new();
    for referrer in found {
        let reference = &referrer.reference;
        let field = referrer.owner.and_then(|owner| field_of(owner, reference));
        let name = field.map_or(referrer.kind(), |field| &field.name);
        if reported.insert(format!("{name} {} {}", reference.target, referrer.name())) {
            let change = FieldChange::new(name, &reference.target, FieldChange::REMOVED);
            steps[referrer.step].changes.push(change.of(referrer.name()));
        }
        match referrer.owner {
            _ if referrer.goes_with_target => {}
            Some(owner) if field.is_some() || reference.relation.is_dependency() => {
                in_structure.push((owner, field, reference));
            }
            _ => in_words.entry(&reference.source.path).or_default().push(reference),
        }
    }

    // The words go first, while their places still hold. The other edits find their own.
    let mut failures = Failures::new();
    let plan = batch.plan();
    for (path, references) in in_words {
        let (Some(format), Some(file)) = (plan.config().format_of(path), plan.document(path))
        else {
            continue;
        };
        if let Err(error) = batch.reword_file(path, format.unlinking(file, &references)) {
            failures.insert(path.to_owned(), error);
        }
    }
    for (owner, field, reference) in in_structure {
        if let Err(error) = remove(batch, owner, field, reference) {
            failures.insert(owner.path().to_owned(), error);
        }
    }
    failures
}

/// The field of ids that a reference stands in.
fn field_of<'a>(owner: &'a Entity, reference: &Reference) -> Option<&'a Field> {
    let mut attributes = owner.attributes.iter().filter(|_| reference.source.path == owner.path());
    let attribute = attributes.find(|one| one.value_span.contains(&reference.span.start))?;
    owner.schema.field(&attribute.name).filter(|field| field.relation().is_some())
}

fn remove(
    batch: &mut Batch,
    owner: &Entity,
    field: Option<&Field>,
    reference: &Reference,
) -> Result<()> {
    batch.edit(owner, |editor| {
        let Some(field) = field else {
            return editor.remove_dependency(reference.relation, reference.as_written());
        };
        // A field may name its target by a path, which is then not what the reference has.
        let spellings = [reference.as_written(), owner.text(reference.span.clone())];
        let entries = editor.entity().entries(&field.name);
        let others: Vec<_> =
            entries.filter(|id| field.is_list() && !spellings.contains(id)).collect();
        let value = (!others.is_empty()).then(|| others.join(", "));
        editor.set(&field.name, value.as_deref())
    })
}

/// The refusal of a step whose target still has references that are `left`.
pub(super) fn refusal(
    doomed: &Doomed,
    left: &[Referrer],
    step: usize,
    failures: &Failures,
) -> Error {
    let mut own = left.iter().filter(|referrer| referrer.step == step);
    let cause = own.find_map(|referrer| failures.get(&referrer.reference.source.path));
    let advice = "change that by hand, or delete what refers in the same batch";
    let hint = cause.map_or(advice.to_owned(), |cause| format!("{cause}; {advice}"));
    referrers::naming(doomed, left, step, " that cannot be unlinked").with_hint(hint)
}
