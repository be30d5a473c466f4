use plan_core::Result;
use plan_store::ops::{ReleaseInput, ReleaseOutput};

use super::afterword;
use crate::host::Host;
use crate::style::{self, paint};

/// Give a claimed item back, so that it is ready again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan release WORK-012
  plan release WORK-012 --force

Finishing an item needs no release.")]
pub(crate) struct Args {
    /// The exact id
    id: String,
    /// Refuse if it is held under another name, even in this worktree
    #[arg(long = "as", value_name = "NAME")]
    holder: Option<String>,
    /// Release it although another holds it, or has finished it on another branch
    #[arg(long)]
    force: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ReleaseInput::new(self.id);
        input.holder = self.holder;
        input.force = self.force;
        input.dry_run = self.dry_run;
        host.print(&host.project()?.release(&input)?, text)?;
        Ok(0)
    }
}

fn text(output: &ReleaseOutput) -> String {
    let what = match (&output.claim, output.released) {
        (Some(claim), _) => format!("is no longer held by {}", claim.holder),
        (None, true) => "is released".to_owned(),
        (None, false) => "was not claimed".to_owned(),
    };
    let id = paint(style::ID, &output.id);
    let status = &output.status;
    format!("{id} {what}; its status is {status}\n{}", afterword(&output.warnings, output.dry_run))
}
