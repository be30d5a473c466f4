use plan_core::Result;
use plan_core::ops::SharedStatus;
use plan_store::ops::{SyncInput, SyncOutput};

use super::afterword;
use crate::host::Host;
use crate::style::{self, paint};

/// Fetch the claims and ids of other clones, and push those that they do not know yet
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan sync && plan status
  plan sync --dry-run

It needs `[shared]` in plan.toml, which `plan init --shared` writes. It fetches and pushes no branch of yours. \
Exits with 1 if the remote cannot be reached, or if two clones have clashed.")]
pub(crate) struct Args {
    /// Show what waits to be pushed, and make no contact
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = SyncInput::default();
        input.dry_run = self.dry_run;
        let synced = host.project()?.sync(&input)?;
        host.print(&synced, text)?;
        Ok(u8::from(!synced.clashes.is_empty()))
    }
}

fn text(synced: &SyncOutput) -> String {
    let remote = &synced.remote;
    let ids = synced.pushed.join(", ");
    let mut text = match (synced.dry_run, ids.is_empty()) {
        (true, true) => format!("Nothing waits to be pushed to {remote}.\n"),
        (true, false) => format!("Waiting to be pushed to {remote}: {ids}\n"),
        (false, true) => format!("Fetched the claims and ids from {remote}.\n"),
        (false, false) => format!("Fetched the claims and ids from {remote}, and pushed {ids}.\n"),
    };
    for clash in &synced.clashes {
        text += &format!("{} {}\n", paint(style::WARNING, "clash:"), clash.message);
    }
    text + &afterword(&[], synced.dry_run)
}

/// `text`, and under it how old the claims of other clones are, if the project shares them.
pub(super) fn with_age(text: String, shared: Option<&SharedStatus>) -> String {
    let Some(SharedStatus { remote, age_minutes, warnings, .. }) = shared else { return text };
    let when = match *age_minutes {
        None => "never".to_owned(),
        Some(0) => "less than a minute ago".to_owned(),
        Some(1) => "a minute ago".to_owned(),
        Some(minutes @ ..120) => format!("{minutes} minutes ago"),
        Some(minutes @ ..2880) => format!("{} hours ago", minutes / 60),
        Some(minutes) => format!("{} days ago", minutes / 1440),
    };
    let line = format!("Claims last fetched from {remote}: {when}. `plan sync` fetches them.");
    format!("{}\n\n{}\n{}", text.trim_end(), paint(style::DIM, line), afterword(warnings, false))
}
