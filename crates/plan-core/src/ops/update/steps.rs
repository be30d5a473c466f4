//! Ticks a plan's steps by number.

use std::collections::BTreeMap;

use crate::edit::Editor;
use crate::format::{Boxes, Intent};
use crate::ops::FieldChange;
use crate::text::words::count;
use crate::{Error, Result};

/// A step that is already as asked is left alone.
pub(super) fn mark(
    editor: &mut Editor,
    done: &[usize],
    open: &[usize],
) -> Result<Vec<FieldChange>> {
    let entity = editor.entity();
    let mut asked = BTreeMap::new();
    for (numbers, done) in [(done, true), (open, false)] {
        for &number in numbers {
            if !(1..=entity.steps.len()).contains(&number) {
                let steps = count(entity.steps.len(), "step", "steps");
                return Err(Error::invalid(format!("{} has no step {number}", entity.id))
                    .with_hint(format!("it has {steps}; `show` gives their numbers")));
            }
            if asked.insert(number - 1, done) == Some(!done) {
                return Err(Error::invalid(format!(
                    "step {number} is given both to tick and to clear"
                )));
            }
        }
    }
    let mut marks = BTreeMap::new();
    marks.extend(asked.into_iter().filter(|&(index, done)| entity.steps[index].done != done));
    let change = |(&index, &done): (&usize, &bool)| {
        let text = entity.steps[index].text();
        let line = |done| format!("[{}] {}. {text}", if done { 'x' } else { ' ' }, index + 1);
        FieldChange::new("step", line(!done), line(done))
    };
    let changes = marks.iter().map(change).collect();
    if !marks.is_empty() {
        editor.apply(&Intent::Tick { boxes: Boxes::Steps, marks: &marks })?;
    }
    Ok(changes)
}
