use clap::CommandFactory;
use plan_core::Result;

use crate::cli::Cli;
use crate::output;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan completions bash > ~/.local/share/bash-completion/completions/plan
  plan completions fish > ~/.config/fish/completions/plan.fish")]
pub(crate) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub(crate) fn run(self) -> Result<u8> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "plan", &mut script);
        output::text(&String::from_utf8_lossy(&script))?;
        Ok(0)
    }
}
