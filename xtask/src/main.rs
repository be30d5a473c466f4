//! The repository's own tasks. Run `cargo xtask --help` for the list.

mod setup;
mod shell;
mod test;

use clap::Parser;

/// The repository's own tasks
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every check, or only the named steps
    #[command(after_help = test::help())]
    Test {
        /// The steps to run
        #[arg(value_name = "STEP")]
        steps: Vec<String>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Test { steps } => test::run(&steps),
    }
}
