use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::Command;

use plan_core::ops::{VerifyInput, VerifyOutput};
use plan_core::{Error, ErrorCode, Result};

use super::{afterword, unblocked, update};
use crate::cli::Format;
use crate::host::Host;
use crate::style::{self, paint};

/// Run a command, and only if it passes tick what it proves and note the run
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan verify WORK-012 --check 'signed out' --check Tests -- cargo test idle
  plan verify expire-idle-logins --step 2 -- sh -c 'npm run build && npm test'
  plan verify 001-login/T004 -- pytest tests/test_login.py

A task of Spec Kit or Kiro is itself a box, so it needs neither --check nor --step.

The command runs here, as given and with no shell. It is written into the item, so keep secrets out \
of its arguments. If it fails, nothing changes and the exit code is 1. With --format json, all that it \
prints goes to stderr.")]
pub(crate) struct Args {
    /// The id
    id: String,
    /// Tick a criterion, by its whole text or a part that only one criterion has
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    check: Vec<String>,
    /// Tick a plan's step, counted from 1 through the whole plan
    #[arg(long, value_name = "N", value_delimiter = ',')]
    step: Vec<usize>,
    /// Report what would change if the command passed, and neither run it nor write
    #[arg(long)]
    dry_run: bool,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let Some((program, arguments)) = self.command.split_first() else {
            return Err(Error::new(ErrorCode::InvalidInput, "no command follows `--`"));
        };
        let mut command = Command::new(startable(program));
        command.args(arguments);
        if host.options.format == Format::Json {
            command.stdout(io::stderr());
        }
        let mut input = VerifyInput::new(self.id);
        input.check = self.check;
        input.step = self.step;
        input.dry_run = self.dry_run;
        host.print(&host.project()?.verify(&input, &mut command)?, text)?;
        Ok(0)
    }
}

/// Windows finds only an `.exe` by a bare name, and `npm` and its like are batch files there.
fn startable(program: &OsStr) -> OsString {
    let mut name = program.to_owned();
    if cfg!(windows)
        && Path::new(program).extension().is_none()
        && let Ok(found) = which::which(program)
        && let Some(extension) = found.extension().filter(|it| !it.eq_ignore_ascii_case("exe"))
    {
        name.push(".");
        name.push(extension.to_ascii_lowercase());
    }
    name
}

fn text(verified: &VerifyOutput) -> String {
    let mut text =
        format!("{}  {}\n", paint(style::ID, &verified.id), paint(style::DIM, &verified.path));
    for change in &verified.changes {
        let line = if change.field == "run" { change.new.clone() } else { update::change(change) };
        text += &format!("  {line}\n");
    }
    if verified.changes.is_empty() {
        text += "  no change, since this run is noted already\n";
    }
    text + &unblocked(&verified.unblocked) + &afterword(&verified.warnings, verified.dry_run)
}
