//! `plan research`: the commands around a research brief.

mod list;
mod record;
mod show;
mod validate;

use plan_core::Result;

use crate::host::Host;

/// Record research, read it, and check it against the protocol
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Record(record::Args),
    Validate(validate::Args),
    List(list::Args),
    Show(show::Args),
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        match self.command {
            Command::Record(args) => args.run(host),
            Command::Validate(args) => args.run(host),
            Command::List(args) => args.run(host),
            Command::Show(args) => args.run(host),
        }
    }
}
