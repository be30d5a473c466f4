use plan_core::Result;
use plan_core::ops::{ReviewStatsInput, ReviewStatsOutput, ReviewTally, SeverityCounts};

use crate::host::Host;
use crate::style::{self, paint};
use crate::table::table;

/// With fewer plans on a side than this, a difference is as likely to be chance.
const FEW_PLANS: usize = 10;

/// Compare what reviews found in plans with a research brief and in plans without one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan review stats
  plan review stats --format json     with the ids of the plans")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        host.print(&host.project()?.review_stats(&ReviewStatsInput::default())?, text)?;
        Ok(0)
    }
}

fn text(stats: &ReviewStatsOutput) -> String {
    let sides = [&stats.with_brief, &stats.without_brief];
    let unreviewed = format!("Plans without a review: {}.", stats.unreviewed.len());
    if sides.iter().all(|side| side.plans.is_empty()) {
        return format!("No plan has been reviewed. {unreviewed}");
    }
    let row = |label: &str, cell: &dyn Fn(&ReviewTally) -> String| {
        [label.to_owned(), cell(sides[0]), cell(sides[1])]
    };
    let mut rows = vec![
        ["", "With a brief", "Without"].map(|title| paint(style::HEADING, title)),
        row("Plans", &|side| side.plans.len().to_string()),
        row("Findings", &|side| per_plan(side.counts.total(), side.plans.len())),
    ];
    for (index, label) in ["  critical", "  high", "  medium", "  low"].into_iter().enumerate() {
        let count = |SeverityCounts { critical, high, medium, low, .. }| {
            [critical, high, medium, low][index]
        };
        rows.push(row(label, &|side| per_plan(count(side.counts), side.plans.len())));
    }
    rows.push(row("Refuted, and not counted", &|side| side.refuted.to_string()));
    for (index, reviewer) in stats.with_brief.roles.iter().enumerate() {
        if sides.iter().any(|side| !side.roles[index].plans.is_empty()) {
            let cell = |side: &ReviewTally| {
                per_plan(side.roles[index].counts.total(), side.roles[index].plans.len())
            };
            rows.push(row(reviewer.role.as_str(), &cell));
        }
    }
    let caveat = if sides.iter().any(|side| side.plans.len() < FEW_PLANS) {
        "These are too few plans to tell whether research helps."
    } else {
        "Research goes to the harder plans, so this is no controlled comparison."
    };
    format!("{}\n{unreviewed} {caveat}", table("", rows))
}

/// "6 in 4 (1.5 each)".
fn per_plan(findings: usize, plans: usize) -> String {
    if plans == 0 {
        return "-".to_owned();
    }
    format!("{findings} in {plans} ({:.1} each)", findings as f64 / plans as f64)
}
