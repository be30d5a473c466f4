use plan_core::Result;
use plan_research::{Options, ReviewInput, ReviewOutput};

use super::Assignment;
use crate::host::Host;
use crate::output;
use crate::style::{self, paint};
use crate::team::{self, Preview, TeamFlags, Terminal};

/// Have a team of read-only agents review a plan or a spec, and record their Team Review in it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan review run expire-idle-logins --budget-usd 3
  plan review run SPEC-001 --roles risk-reviewer,testability-reviewer
  plan review run SPEC-001 --dry-run     the team and its prompts, for nothing

Exits 1 if no reviewer reported, and 60 if the codebase changed during the run. The review is then kept.")]
pub(crate) struct Args {
    #[command(flatten)]
    assignment: Assignment,
    #[command(flatten)]
    team: TeamFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ReviewInput::new(self.assignment.id);
        input.roles = self.assignment.roles;
        input.dry_run = self.team.dry_run;
        let mut options = self.team.options();
        options.runner = self.team.runner()?;
        let done = plan_research::review(host.project()?, &input, &options, &Terminal::new()?)?;

        let mut code = team::judge(&done.violations);
        if done.recorded.is_none() && !done.dry_run && !done.interrupted {
            let label = paint(style::ERROR, "error:");
            output::note(&format!("{label} no reviewer reported, so nothing was recorded"));
            code = code.max(1);
        }
        host.print(&done, |done| text(done, &options))?;
        Ok(team::finish(&done.members, done.interrupted, code))
    }
}

fn text(done: &ReviewOutput, options: &Options) -> String {
    let ReviewOutput { roles, reasons, share_usd, prompts, .. } = done;
    if done.dry_run {
        return Preview { roles, reasons, share_usd: *share_usd, plan: None, prompts }
            .text(options);
    }
    done.recorded.as_ref().map(|review| review.message.clone()).unwrap_or_default()
}
