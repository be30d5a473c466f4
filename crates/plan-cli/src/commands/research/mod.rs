//! `plan research`: the commands around a research brief.

mod decide;
mod list;
mod plumbing;
mod record;
mod run;
mod show;
mod validate;

use plan_core::Result;

use crate::host::Host;

/// Run research, record it, read it, and check it against the protocol
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Decide(decide::Args),
    Run(Box<run::Args>),
    Record(record::Args),
    Validate(validate::Args),
    List(list::Args),
    Show(show::Args),
    Mailbox(plumbing::Mailbox),
    Guard(plumbing::Guard),
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        match self.command {
            Command::Decide(args) => args.run(host),
            Command::Run(args) => args.run(host),
            Command::Record(args) => args.run(host),
            Command::Validate(args) => args.run(host),
            Command::List(args) => args.run(host),
            Command::Show(args) => args.run(host),
            Command::Mailbox(args) => args.run(),
            Command::Guard(args) => args.run(),
        }
    }
}
