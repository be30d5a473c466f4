use plan_core::Result;
use plan_core::ops::{SearchHit, SearchInput, SearchOutput};

use super::readiness;
use crate::flags::{FilterFlags, PageFlags, SortFlags};
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::rest;

/// Find entities by their words, best match first
#[derive(clap::Args)]
#[command(mut_arg("limit", |limit| limit.help("At most this many [default: 20]")))]
#[command(after_help = "\
Examples:
  plan search offline sync
  plan search '\"last write wins\"' --type decision")]
pub(crate) struct Args {
    /// Words that must all appear; double quotes keep a phrase whole
    #[arg(required = true)]
    text: Vec<String>,
    #[command(flatten)]
    filter: FilterFlags,
    #[command(flatten)]
    order: SortFlags,
    #[command(flatten)]
    page: PageFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = SearchInput::new(self.text.join(" "));
        input.filter = self.filter.into();
        input.sort = self.order.sort;
        input.descending = self.order.descending;
        input.page = self.page.into();
        host.print(&host.project()?.search(&input)?, text)?;
        Ok(0)
    }
}

fn text(found: &SearchOutput) -> String {
    let hit = |SearchHit { summary, snippet, line, snippet_path, .. }: &SearchHit| {
        let id = paint(style::ID, &summary.id);
        let status = readiness::status(summary);
        let own_type = style::own_type(summary.kind, &summary.classification);
        let head = format!("{id}  {}  {status}  {own_type}", paint(style::HEADING, &summary.title));
        let path = snippet_path.as_ref().unwrap_or(&summary.path);
        let place = paint(style::DIM, format!("{path}:{line}"));
        format!("{}\n  {snippet}\n  {place}\n\n", head.trim_end())
    };
    found.items.iter().map(hit).collect::<String>()
        + &rest(found.items.len(), found.total, found.next_offset)
}
