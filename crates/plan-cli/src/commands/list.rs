use plan_core::Result;
use plan_core::ops::{ListInput, ListItem, ListOutput, Summary};

use super::{readiness, show};
use crate::flags::{FilterFlags, PageFlags, SortFlags};
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::{fraction, rest, table};

/// List entities
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan list --type work,bug --status ready,in-progress
  plan list --ready
  plan list --blocked --milestone v1.0
  plan list --parent WORK-012
  plan list --milestone v1.0 --full --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    order: SortFlags,
    #[command(flatten)]
    page: PageFlags,
    /// Give each in full, as `show` does
    #[arg(long)]
    full: bool,
    /// With `--format json`: add the types, statuses, milestones, assignees and tags there are
    #[arg(long)]
    facets: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ListInput::default();
        input.filter = self.filter.into();
        input.sort = self.order.sort;
        input.descending = self.order.descending;
        input.page = self.page.into();
        input.full = self.full;
        input.facets = self.facets;
        let list = host.project()?.list(&input)?;
        host.print(&list, |list| super::sync::with_age(text(list), list.shared.as_ref()))?;
        Ok(0)
    }
}

fn text(list: &ListOutput) -> String {
    let mut full = String::new();
    let mut rows = Vec::new();
    for item in &list.items {
        match item {
            ListItem::Full(entity) => full += &(show::text(entity) + "\n\n"),
            brief => rows.push(row(brief)),
        }
    }
    full + &table("", rows) + &rest(list.items.len(), list.total, list.next_offset)
}

fn row(item: &Summary) -> [String; 5] {
    [
        paint(style::ID, &item.id),
        style::own_type(item.kind, &item.classification),
        readiness::status(item),
        fraction(item.step_progress.unwrap_or(item.progress)),
        title_with_notes(item),
    ]
}

/// The title, followed by what holds it back, by the parent and by how far along the children are.
fn title_with_notes(item: &Summary) -> String {
    let mut notes = readiness::notes(item);
    if let Some(parent) = &item.classification.parent {
        notes.push(format!("part of {parent}"));
    }
    if let Some(progress) = item.child_progress.filter(|progress| progress.total > 0) {
        notes.push(format!("{}/{} under it finished", progress.done, progress.total));
    }
    if notes.is_empty() {
        return item.title.clone();
    }
    format!("{}  {}", item.title, paint(style::DIM, format!("({})", notes.join("; "))))
}
