use std::collections::BTreeMap;

use plan_core::ops::{
    MilestoneProgress, Progress, StatusInput, StatusOutput, StatusWarning, TypeCount,
};
use plan_core::{EntityType, Result};

use super::{claim, sync, unread};
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::{ALL_IN_JSON, bar, first_rows, fraction, section, table};

const DONE_SHOWN: usize = 3;
const IDS_SHOWN: usize = 3;

/// Show progress, and what is ready, in progress and blocked
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan status
  plan status --milestone v1.0")]
pub(crate) struct Args {
    /// Show the progress of this milestone, active or not
    #[arg(long, value_name = "NAME")]
    milestone: Option<String>,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = StatusInput::default();
        input.milestone = self.milestone;
        let status = host.project()?.status(&input)?;
        host.print(&status, |status| {
            sync::with_age(text(status, input.milestone.as_deref()), status.shared.as_ref())
        })?;
        Ok(0)
    }
}

fn text(status: &StatusOutput, chosen: Option<&str>) -> String {
    let id = |id: &str| paint(style::ID, id);
    let milestones = match (chosen, &status.milestone) {
        (Some(name), None) => format!("  There is no milestone {name}.\n"),
        (Some(_), Some(one)) => table("  ", [milestone(one)]),
        (None, _) => table("  ", status.milestones.iter().map(milestone)),
    };
    let in_progress = status.in_progress.iter().map(|item| {
        [
            id(&item.id),
            style::own_type(item.kind, &item.classification),
            fraction(item.progress),
            item.holder.clone().or(item.assignee.clone()).unwrap_or_default(),
            item.title.clone(),
        ]
    });
    let ready = status.ready.iter().map(|item| {
        [
            id(&item.id),
            style::own_type(item.kind, &item.classification),
            style::priority(&item.priority),
            item.title.clone(),
        ]
    });
    let ready_heading = if status.ready_total > status.ready.len() {
        format!(
            "Ready ({} of {1}; `plan next --count {1}` lists all)",
            status.ready.len(),
            status.ready_total
        )
    } else {
        "Ready".to_owned()
    };
    let blocked = status.blocked.iter().map(|item| {
        let why = if item.blocked_by.is_empty() {
            "marked blocked".into()
        } else {
            format!("waits for {}", few(&item.blocked_by))
        };
        [id(&item.id), paint(style::WARNING, why), item.title.clone()]
    });
    let done = status.done.iter().take(DONE_SHOWN).map(|item| {
        [
            id(&item.id),
            paint(style::DIM, item.date.as_deref().unwrap_or_default()),
            item.title.clone(),
        ]
    });
    let plans = status
        .plans
        .iter()
        .map(|plan| [id(&plan.id), plan.status.clone(), fraction(plan.steps), plan.title.clone()]);
    let parents = status.parents.iter().map(|parent| {
        let Progress { done, total, .. } = parent.child_progress;
        [id(&parent.id), bar(done, total), format!("{done}/{total}"), parent.title.clone()]
    });
    let text = [
        section("Milestones", &milestones),
        section("Parents", &first_rows(parents, ALL_IN_JSON)),
        section("In progress", &first_rows(in_progress, ALL_IN_JSON)),
        section("Claims", &claim::claims(&status.claims)),
        section("Finished, not merged here", &claim::finished(&status.finished)),
        section(&ready_heading, &table("  ", ready)),
        section("Blocked", &first_rows(blocked, ALL_IN_JSON)),
        section("Plans", &first_rows(plans, ALL_IN_JSON)),
        section("Recently finished", &table("  ", done)),
        section("Totals", &totals(status)),
        section("Needs attention", &attention(status)),
    ]
    .concat();
    if text.is_empty() {
        "Nothing is planned. Start with: plan create work --title '…'".into()
    } else {
        text.trim_end().into()
    }
}

fn milestone(milestone: &MilestoneProgress) -> [String; 4] {
    let MilestoneProgress { name, done, total, target, .. } = milestone;
    let target = target.as_ref().map(|date| paint(style::DIM, format!("target {date}")));
    [
        paint(style::ID, name),
        bar(*done, *total),
        format!("{done}/{total}"),
        target.unwrap_or_default(),
    ]
}

/// The built-in statuses are counted by their words. With other types the stages count, because one
/// word can then mean several things, as when a draft or an archived task says "To Do".
fn totals(status: &StatusOutput) -> String {
    if status.stages.keys().all(|name| name.parse::<EntityType>().is_ok()) {
        let counts = &status.counts;
        let named = [
            ("specs", &counts.specs),
            ("work", &counts.work),
            ("bugs", &counts.bugs),
            ("decisions", &counts.decisions),
        ];
        let in_use = named.into_iter().filter(|(_, count)| count.total > 0);
        return table("  ", in_use.map(|(name, count)| by_status(name, count)));
    }
    let rows = status.stages.iter().map(|(name, stages)| {
        let parts: Vec<_> =
            stages.iter().map(|(stage, number)| format!("{number} {}", stage.as_str())).collect();
        let total: usize = stages.values().sum();
        [name.clone(), total.to_string(), paint(style::DIM, parts.join(", "))]
    });
    table("  ", rows)
}

fn by_status(name: &str, count: &TypeCount) -> [String; 3] {
    let parts: Vec<_> =
        count.by_status.iter().map(|(status, number)| format!("{number} {status}")).collect();
    [name.to_owned(), count.total.to_string(), paint(style::DIM, parts.join(", "))]
}

/// One line for each kind of warning, however many there are.
fn attention(status: &StatusOutput) -> String {
    let mut by_rule: BTreeMap<_, Vec<&StatusWarning>> = BTreeMap::new();
    status
        .warnings
        .iter()
        .for_each(|warning| by_rule.entry(&warning.rule).or_default().push(warning));
    let mut lines: Vec<_> = by_rule
        .into_iter()
        .map(|(rule, warnings)| match warnings[..] {
            [one] => [paint(style::WARNING, rule), one.message.clone()],
            _ => {
                let mut ids: Vec<_> =
                    warnings.iter().map(|warning| warning.source.clone()).collect();
                ids.dedup();
                [
                    paint(style::WARNING, rule),
                    format!("{} times: {}; see `plan validate`", warnings.len(), few(&ids)),
                ]
            }
        })
        .collect();
    let finished: Vec<_> = status
        .spec_rollups
        .iter()
        .filter(|spec| spec.suggest_implemented)
        .map(|spec| spec.id.clone())
        .collect();
    if !finished.is_empty() {
        lines.push([
            paint(style::GOOD, "implemented?"),
            format!("all work is finished for {}", few(&finished)),
        ]);
    }
    if let Some(files) = unread::unrecognised(status.unrecognised_count) {
        let advice = format!("{files}; `plan validate --all` says which");
        lines.push([paint(style::WARNING, "unrecognised"), advice]);
    }
    for source in &status.other_sources {
        lines.push([paint(style::WARNING, "other source"), unread::other_source(source)]);
    }
    table("  ", lines)
}

fn few(ids: &[String]) -> String {
    match ids.split_at_checked(IDS_SHOWN) {
        Some((shown, rest)) if rest.len() > 1 => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => ids.join(", "),
    }
}
