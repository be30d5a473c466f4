use plan_core::{Result, Severity};
use plan_research::{Output, RunInput};

use crate::host::Host;
use crate::output;
use crate::style::{self, paint};
use crate::team::{self, TeamFlags, Terminal};

const PROTOCOL_BROKEN: u8 = 60;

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
    #[command(flatten)]
    team: TeamFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = RunInput::new(self.objective);
        (input.task, input.plan, input.dry_run) =
            (self.team.task.clone(), self.plan, self.team.dry_run);
        let mut options = self.team.options();
        options.runner = self.team.runner()?;
        let done = plan_research::run(host.project_or_new()?, &input, &options, &Terminal::new()?)?;

        let violations = done.research.iter().flat_map(|brief| &brief.violations);
        let errors: Vec<_> =
            violations.filter(|violation| violation.severity == Severity::Error).collect();
        for error in errors.iter().filter(|_| !done.interrupted) {
            let label = paint(style::ERROR, "error:");
            output::note(&format!("{label} {}: {}", error.requirement, error.message));
        }
        host.print(
            &done,
            |done| if done.dry_run { team::preview(done, &options) } else { text(done) },
        )?;
        Ok(team::finish(&done, if errors.is_empty() { 0 } else { PROTOCOL_BROKEN }))
    }
}

fn text(done: &Output) -> String {
    done.research.as_ref().map(|brief| brief.message.clone()).unwrap_or_default()
}
