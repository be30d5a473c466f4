//! `plan review`: the commands around a Team Review.

mod apply;
mod decide;
mod record;
mod run;
mod show;
mod stats;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use plan_core::Result;
use plan_core::review::Reviewer;

use crate::host::Host;

/// Have a plan or a spec reviewed, make the edits that were proposed, and compare the findings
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
    Show(show::Args),
    Apply(apply::Args),
    Stats(stats::Args),
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        match self.command {
            Command::Decide(args) => args.run(host),
            Command::Run(args) => args.run(host),
            Command::Record(args) => args.run(host),
            Command::Show(args) => args.run(host),
            Command::Apply(args) => args.run(host),
            Command::Stats(args) => args.run(host),
        }
    }
}

/// What is to be reviewed, and by whom.
#[derive(clap::Args)]
struct Assignment {
    /// The plan or the spec
    id: String,
    /// Just these reviewers, separated by commas [default: those that its text calls for]
    #[arg(long, value_name = "ROLES", value_delimiter = ',', value_parser = reviewer())]
    roles: Vec<Reviewer>,
}

fn reviewer() -> impl TypedValueParser<Value = Reviewer> {
    let names = PossibleValuesParser::new(Reviewer::ALL.iter().map(|role| role.as_str()));
    names.try_map(|name| serde_json::from_value(name.into()))
}
