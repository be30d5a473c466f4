use plan_core::ops::{EdgeKind, Entity, Link, Progress, ShowInput, Step};
use plan_core::{EntityType, Result};

use super::readiness;
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::{bar, place, section, table};

/// Show one entity, with what it refers to and what refers to it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan show WORK-012
  plan show WORK-012 --format json")]
pub(crate) struct Args {
    /// The id, which may be that of a requirement
    id: String,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        host.print(&host.project()?.show(&ShowInput::new(self.id))?, text)?;
        Ok(0)
    }
}

pub(super) fn text(entity: &Entity) -> String {
    head(entity) + &entity.body
}

/// Each step with the number that `update --step` takes, under the names of its groups.
fn step_list(steps: &[Step]) -> String {
    let mut list = String::new();
    for run in steps.chunk_by(|a, b| a.groups == b.groups) {
        let mut margin = "  ";
        if !run[0].groups.is_empty() {
            list += &format!("  {}\n", paint(style::DIM, run[0].groups.join(" › ")));
            margin = "    ";
        }
        let row = |step: &Step| {
            let mark = if step.done { 'x' } else { ' ' };
            let mut text = step.text.lines().next().unwrap_or_default().to_owned();
            if let Some(status) =
                step.status.as_ref().filter(|word| !step.done && *word != "pending")
            {
                text += &format!(" ({status})");
            }
            [format!("[{mark}] {}.", step.number), text]
        };
        list += &table(margin, run.iter().map(row));
    }
    list
}

/// All that stands above the body.
pub(super) fn head(entity: &Entity) -> String {
    let is_shown = |(name, value): &(&String, &String)| {
        let repeats_title = *name == "title" && **value == entity.title;
        !value.is_empty() && !repeats_title && !["id", "name", "status"].contains(&name.as_str())
    };
    let status = readiness::status(entity);
    let mut facts = vec![("type", entity.classification.type_name.clone())];
    match entity.backlinks.iter().find(|link| link.kind == EdgeKind::Requirement) {
        Some(owner) => facts.push(("part of", owner.id.clone())),
        None => facts.push(("status", status)),
    }
    if let Some(holder) = &entity.holder {
        facts.push(("held by", holder.clone()));
    }
    if !entity.blockers.is_empty() {
        facts.push(("waits for", readiness::blockers(&entity.blockers)));
    }
    if !entity.superseded_by.is_empty() {
        facts.push(("superseded by", entity.superseded_by.join(", ")));
    }
    // Once it is replaced, `supersedes` may hold its successor, which is named already.
    let is_clear =
        |(name, _): &(&String, &String)| *name != "supersedes" || entity.superseded_by.is_empty();
    facts.extend(entity.attributes.iter().filter(is_shown).filter(is_clear).map(
        |(name, value)| {
            // An attribute called `type` must not pass for the entity's own type.
            let label = match (name.as_str(), entity.kind) {
                ("type", EntityType::Plan) => "plan type",
                ("type", _) => "type field",
                (name, _) => name,
            };
            (label, value.clone())
        },
    ));
    if let Some(steps) = entity.steps.as_ref().filter(|steps| !steps.is_empty()) {
        let done = steps.iter().filter(|step| step.done).count();
        let next = steps
            .iter()
            .find(|step| !step.done && step.status.as_deref() != Some("cancelled"))
            .map(|step| format!(", next is step {}", step.number));
        facts.push((
            "steps",
            format!(
                "{} {done}/{}{}",
                bar(done, steps.len()),
                steps.len(),
                next.unwrap_or_default()
            ),
        ));
    }
    if entity.progress.total > 0 {
        let Progress { done, total, .. } = entity.progress;
        facts.push(("criteria", format!("{} {done}/{total}", bar(done, total))));
    }
    if let Some(Progress { done, total, .. }) = entity.child_progress {
        facts.push(("under it", format!("{} {done}/{total}", bar(done, total))));
    }
    facts.push(("path", place(&entity.path, entity.start_line)));
    facts.push(("revision", entity.revision.clone()));
    let links = |links: &[&Link], label: fn(EdgeKind) -> &'static str| {
        let row = |link: &Link| {
            let id = paint(style::ID, &link.id);
            [
                paint(style::DIM, label(link.kind)),
                id,
                style::status(&link.status, link.stage),
                link.title.clone(),
            ]
        };
        table("  ", links.iter().copied().map(row))
    };
    let backward = |kind: EdgeKind| match kind {
        EdgeKind::BlockedBy => "blocks",
        EdgeKind::Covers => "covered by",
        _ => kind.as_str(),
    };
    let backlinks = entity.backlinks.iter().filter(|link| link.kind != EdgeKind::Requirement);
    let (children, backlinks): (Vec<_>, Vec<_>) =
        backlinks.partition(|link| link.kind == EdgeKind::Parent);
    let (requirements, outgoing): (Vec<_>, Vec<_>) =
        entity.links.iter().partition(|link| link.kind == EdgeKind::Requirement);
    let requirements =
        requirements.iter().map(|link| [paint(style::ID, &link.id), link.title.clone()]);
    let attachments = entity.attachments.iter().map(|file| [file.title.clone(), file.path.clone()]);
    [
        format!("{}  {}\n", paint(style::ID, &entity.id), paint(style::HEADING, &entity.title)),
        table("  ", facts.into_iter().map(|(name, value)| [paint(style::DIM, name), value])) + "\n",
        section("Steps", &step_list(entity.steps.as_deref().unwrap_or_default())),
        section("Also in", &table("  ", attachments)),
        section("Requirements", &table("  ", requirements)),
        section("Links", &links(&outgoing, EdgeKind::as_str)),
        section("Children", &links(&children, |_| "")),
        section("Backlinks", &links(&backlinks, backward)),
    ]
    .concat()
}
