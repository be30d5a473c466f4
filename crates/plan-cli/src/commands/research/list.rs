use plan_core::Result;
use plan_core::ops::{ResearchListInput, ResearchListOutput, ResearchSummary};

use crate::flags::PageFlags;
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::{rest, table};

/// List the research, newest first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan research list --task WORK-012
  plan research list --topic auth --format json")]
pub(crate) struct Args {
    /// Only that for this task
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// Only that with this topic
    #[arg(long)]
    topic: Option<String>,
    /// Only that with this status: complete, partial, blocked
    #[arg(long)]
    status: Option<String>,
    #[command(flatten)]
    page: PageFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ResearchListInput::default();
        input.task = self.task;
        input.topic = self.topic;
        input.status = self.status;
        input.page = self.page.into();
        host.print(&host.project()?.research_list(&input)?, text)?;
        Ok(0)
    }
}

fn text(list: &ResearchListOutput) -> String {
    let row = |ResearchSummary { summary, .. }: &ResearchSummary| {
        let date = summary.attributes.get("date").map(|date| paint(style::DIM, date));
        [
            date.unwrap_or_default(),
            paint(style::ID, &summary.id),
            style::status(&summary.status, summary.classification.stage),
            summary.title.clone(),
        ]
    };
    table("", list.items.iter().map(row)) + &rest(list.items.len(), list.total, list.next_offset)
}
