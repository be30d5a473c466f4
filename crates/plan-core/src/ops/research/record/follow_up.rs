//! The draft that a brief's handoff calls for.

use super::joined::Joined;
use crate::Result;
use crate::edit::Batch;
use crate::ops::create;
use crate::ops::{CreatedItem, NewItem};
use crate::research::Handoff;
use crate::schema::EntityType;
use crate::team::escape;

/// Adds the draft to `batch`, and gives it with its warnings. `path` is that of the brief.
pub(super) fn stage(
    batch: &mut Batch,
    handoff: Handoff,
    title: &str,
    path: &str,
    found: &Joined,
) -> Result<(CreatedItem, Vec<String>)> {
    let (kind, verb) = match handoff {
        Handoff::Implementation => (EntityType::Work, "Implement"),
        Handoff::Specification => (EntityType::Spec, "Specify"),
        Handoff::Consensus => (EntityType::Decision, "Decide"),
    };
    let mut item = NewItem::new(kind, format!("{verb}: {title}"));
    item.body = Some(body(path, found));
    let items = [item];
    let created = create::stage(batch, &items, &|_, error| error.within("the follow-up"))?;
    let staged = created[0].staged(&batch.preview());
    Ok((created[0].describe(&items[0]), staged.warnings))
}

/// Without a lead the researchers' advice may contradict itself, so it stays in the brief.
fn body(path: &str, found: &Joined) -> String {
    let mut text = format!("This follows from the research in {}.", escape::code(path));
    if let Some(advice) = &found.lead.recommendation {
        text += &format!("\n\nIt recommends: {}", escape::text(&advice.text));
    }
    if !found.questions.is_empty() {
        text += "\n\nIt leaves open:\n";
    }
    for question in found.open_questions() {
        text += &format!("\n- Question: {}", escape::text(question));
    }
    text
}
