use plan_core::Result;
use plan_store::ops::ReportInput;

use crate::host::Host;

/// Write a weekly update or release notes, as Markdown to paste
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan report --since 7d
  plan report --milestone v1.2 > notes.md
  plan report --milestone v1.2 --since 2w

It compares the files as they are now with this branch as it was then, so each item appears once.")]
pub(crate) struct Args {
    /// What has changed since then: 7d, 2w, 3m, 1y or a date [default: 7d, without --milestone]
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only the items of this milestone
    #[arg(long)]
    milestone: Option<String>,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ReportInput::default();
        input.since = self.since;
        input.milestone = self.milestone;
        host.print(&host.project()?.report(&input)?, |report| report.markdown.clone())?;
        Ok(0)
    }
}
