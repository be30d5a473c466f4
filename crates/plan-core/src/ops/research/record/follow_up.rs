//! The draft that a brief's handoff calls for.

use super::ResearchRecordInput;
use super::joined::Joined;
use crate::edit::Batch;
use crate::format::Standing;
use crate::graph::Workspace;
use crate::ops::create;
use crate::ops::{CreatedItem, NewItem};
use crate::research::Handoff;
use crate::schema::EntityType;
use crate::team::escape;
use crate::{Error, Result};

const WAYS_OUT: &str = "nothing was recorded; give another handoff, or a task in the feature that it belongs to, \
    or run `plan init` for a plan folder of your own";

/// Adds the draft to `batch`, and gives it with its warnings. `path` is that of the brief.
pub(super) fn stage(
    batch: &mut Batch,
    input: &ResearchRecordInput,
    title: &str,
    path: &str,
    found: &Joined,
) -> Result<(CreatedItem, Vec<String>)> {
    let plan = batch.plan();
    let handoff = input.handoff(found);
    let (kind, verb) = match handoff {
        Handoff::Implementation => (EntityType::Work, "Implement"),
        Handoff::Specification => (EntityType::Spec, "Specify"),
        Handoff::Consensus => (EntityType::Decision, "Decide"),
    };
    let mut item = NewItem::new(kind, format!("{verb}: {title}"));
    item.body = Some(body(path, found));
    if handoff == Handoff::Implementation {
        item.set.parent = input.task.as_deref().and_then(|task| list_holder(plan, task));
    }
    let items = [item];
    let refusal = |error: Error| error.within("the follow-up").with_hint(WAYS_OUT);
    let created = create::stage(batch, &items, &|_, error| refusal(error))?;
    if plan.config().standing_of(created[0].entity.path()) == Standing::Reserve {
        let message = format!(
            "no source of this project holds the type {kind}, and a new plan folder would hide the others"
        );
        return Err(refusal(Error::invalid(message)));
    }
    let staged = created[0].staged(&batch.preview());
    Ok((created[0].describe(&items[0]), staged.warnings))
}

/// Where tasks are items of a feature's list, the feature or the parent of `task`.
fn list_holder(plan: &Workspace, task: &str) -> Option<String> {
    let task = &plan.entity_graph()[plan.find(task).ok()?];
    plan.config().format_of(task.path())?.lists()?;
    Some(task.parent().unwrap_or(&task.id).to_owned())
}

/// Without a lead the researchers' advice may contradict itself, so it stays in the brief.
fn body(path: &str, found: &Joined) -> String {
    let mut text = format!("This follows from the research in {}.", escape::code(path));
    if let Some(advice) = &found.lead.recommendation {
        text += &format!("\n\nIt recommends: {}", escape::text(&advice.text));
    }
    let questions = found.open_questions();
    if !questions.is_empty() {
        text += "\n\nIt leaves open:\n";
    }
    for question in questions {
        text += &format!("\n- Question: {}", escape::text(question));
    }
    text
}
