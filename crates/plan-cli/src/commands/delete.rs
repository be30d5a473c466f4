use plan_core::Result;
use plan_core::ops::{DeleteInput, DeleteOutput};

use super::update::change;
use super::{afterword, diff, unblocked};
use crate::host::Host;
use crate::style::{self, paint};

/// Delete an entity that nothing refers to; its id stays used
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan delete WORK-012
  plan delete WORK-012 --unlink --dry-run

While anything refers to it, the call is refused with exit code 1, and each reference is named. \
If something takes its place, use `plan supersede`, so that what waited for it keeps waiting.")]
pub(crate) struct Args {
    /// The id
    id: String,
    /// Remove the references to it too; in a sentence, the id or the link's text stays
    #[arg(long)]
    unlink: bool,
    /// Refuse unless the file still has this revision, as `show` gave it
    #[arg(long, value_name = "REVISION")]
    if_revision: Option<String>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = DeleteInput::new(self.id);
        input.unlink = self.unlink;
        input.if_revision = self.if_revision;
        input.dry_run = self.dry_run;
        host.print(&host.project()?.delete(&input)?, text)?;
        Ok(0)
    }
}

fn text(output: &DeleteOutput) -> String {
    let mut text =
        format!("{}  {}\n", paint(style::ID, &output.id), paint(style::DIM, &output.path));
    text.extend(output.changes.iter().map(|one| format!("  {}\n", change(one))));
    text += &diff(output.diff.as_deref());
    text + &unblocked(&output.unblocked) + &afterword(&output.warnings, output.dry_run)
}
