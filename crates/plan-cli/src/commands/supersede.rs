use plan_core::Result;
use plan_core::ops::{SupersedeInput, SupersedeOutput};

use super::update::change;
use super::{afterword, diff, unblocked};
use crate::host::Host;
use crate::style::{self, paint};

/// Retire an item, a spec, a decision or a plan, and move what waited for it to its successors
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan supersede ADR-002 --by ADR-007
  plan supersede WORK-004 --by WORK-021 WORK-022 --dry-run

With several successors, it is a split: what waited for the old one waits for them all. To create the \
successors in the same write, use `plan batch`.")]
pub(crate) struct Args {
    /// The id of the old one
    id: String,
    /// Its successors
    #[arg(long, value_name = "ID", required = true, num_args = 1.., value_delimiter = ',')]
    by: Vec<String>,
    /// Refuse unless the old one's file still has this revision, as `show` gave it
    #[arg(long, value_name = "REVISION")]
    if_revision: Option<String>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = SupersedeInput::new(self.id, self.by);
        input.if_revision = self.if_revision;
        input.dry_run = self.dry_run;
        host.print(&host.project()?.supersede(&input)?, text)?;
        Ok(0)
    }
}

fn text(output: &SupersedeOutput) -> String {
    let mut text =
        format!("{}  {}\n", paint(style::ID, &output.id), paint(style::DIM, &output.path));
    text.extend(output.changes.iter().map(|one| format!("  {}\n", change(one))));
    if output.changes.is_empty() {
        text += "  no change\n";
    }
    text += &diff(output.diff.as_deref());
    text + &unblocked(&output.unblocked) + &afterword(&output.warnings, output.dry_run)
}
