//! Hover: an entity's status, progress and blockers.

use plan_core::ops::{Entity, Progress, ShowInput, StatusInput};
use plan_core::{EntityType, Result, Workspace};
use serde_json::{Value, json};

use crate::navigation::Named;
use crate::protocol::{self, AtPosition, name_of};
use crate::server::Server;

const LINE_CHARACTERS: usize = 300;
const SHOWN_BLOCKERS: usize = 10;

impl Server {
    pub(crate) fn hover(&self, request: AtPosition) -> Result<Value> {
        let named = self.named_at(&request)?.filter(|named| named.entity.is_some());
        let Some(Named { file, id, range, .. }) = named else { return Ok(Value::Null) };
        let plan = file.home.project.load()?;
        let entity = plan.show(&ShowInput::new(id))?;
        let is_markdown = self.client.lists("textDocument/hover/contentFormat", "markdown");
        // Whatever a file says stays text.
        let words = |text: &str| {
            let line = protocol::label(text, LINE_CHARACTERS);
            if is_markdown { plan_core::internal::escape(&line) } else { line }
        };
        let bold = if is_markdown { "**" } else { "" };
        let mut text = format!("{bold}{}{bold}", words(&entity.id));
        if !entity.id.ends_with(&entity.title) {
            text += &format!(" {}", words(&entity.title));
        }
        text += &format!("\n\n{}", words(&facts(&plan, &entity)?.join(" · ")));
        if !entity.blockers.is_empty() {
            text += "\n\nWaits for:";
            text.extend(blockers(&plan, &entity).iter().map(|line| format!("\n- {}", words(line))));
        }
        let kind = if is_markdown { "markdown" } else { "plaintext" };
        Ok(json!({ "contents": { "kind": kind, "value": text }, "range": protocol::range(range) }))
    }
}

fn facts(plan: &Workspace, entity: &Entity) -> Result<Vec<String>> {
    let mut facts = vec![entity.classification.type_name.clone(), entity.status.clone()];
    let counts = [Some(entity.progress), entity.step_progress, entity.child_progress];
    for Progress { done, total, unit, .. } in counts.into_iter().flatten() {
        facts.extend((total > 0).then(|| format!("{done} of {total} {}", unit.as_str())));
    }
    if entity.kind == EntityType::Milestone {
        let mut input = StatusInput::default();
        input.milestone = Some(entity.id.clone());
        let progress = plan.status(&input)?.milestone;
        facts.extend(progress.map(|it| format!("{} of {} items", it.done, it.total)));
    }
    facts.extend(entity.holder.as_ref().map(|holder| format!("claimed by {holder}")));
    if !entity.superseded_by.is_empty() {
        facts.push(format!("superseded by {}", entity.superseded_by.join(", ")));
    }
    Ok(facts)
}

fn blockers(plan: &Workspace, entity: &Entity) -> Vec<String> {
    let mut lines = Vec::new();
    for blocker in entity.blockers.iter().take(SHOWN_BLOCKERS) {
        let title = plan.graph_view().entity(&blocker.id).map_or("", |found| found.title());
        let status = blocker.status.as_deref().unwrap_or("missing");
        lines.push(format!("{} ({status})", name_of(&blocker.id, title)));
    }
    if entity.blockers.len() > SHOWN_BLOCKERS {
        lines.push(format!("and {} more", entity.blockers.len() - SHOWN_BLOCKERS));
    }
    lines
}
