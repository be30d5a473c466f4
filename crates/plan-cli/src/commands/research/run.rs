use plan_core::Result;
use plan_research::{Output, RunInput};

use crate::host::Host;
use crate::team::{self, Preview, TeamFlags, Terminal};

/// Have a team of read-only agents research an objective, and record their brief
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan research run 'Migrate sessions to Redis' --task WORK-012 --budget-usd 3
  plan research run 'Migrate sessions to Redis' --dry-run     the team and its prompts, for nothing

Exits 60 if the codebase changed during the run or the brief breaks the protocol. The brief is kept.")]
pub(crate) struct Args {
    /// What to research
    objective: String,
    /// Put the brief into this plan's Context
    #[arg(long, value_name = "ID")]
    plan: Option<String>,
    /// It is implied
    #[arg(long, hide = true)]
    research: bool,
    /// The task that this serves; the agents are given its context
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    #[command(flatten)]
    team: TeamFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = RunInput::new(self.objective);
        input.task = self.task;
        input.plan = self.plan;
        input.dry_run = self.team.dry_run;
        let mut options = self.team.options();
        options.runner = self.team.runner()?;
        let done = plan_research::run(host.project_or_new()?, &input, &options, &Terminal::new()?)?;

        let brief = done.research.as_ref().filter(|_| !done.interrupted);
        let code = brief.map_or(0, |brief| team::judge(&brief.violations));
        host.print(&done, |done| {
            if done.dry_run { Preview::from(done).text(&options) } else { text(done) }
        })?;
        Ok(team::finish(&done.members, done.interrupted, code))
    }
}

fn text(done: &Output) -> String {
    done.research.as_ref().map(|brief| brief.message.clone()).unwrap_or_default()
}
