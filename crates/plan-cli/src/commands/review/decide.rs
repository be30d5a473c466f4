use plan_core::Result;
use plan_core::ops::ReviewDecideInput;

use super::Assignment;
use crate::host::Host;
use crate::team::lineup;

/// Say who would review a plan or a spec
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan review decide expire-idle-logins
  plan review decide SPEC-001 --format json     with each role's prompt")]
pub(crate) struct Args {
    #[command(flatten)]
    assignment: Assignment,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ReviewDecideInput::new(self.assignment.id);
        input.roles = self.assignment.roles;
        let decision = host.project()?.review_decide(&input)?;
        host.print(&decision, |decision| lineup(&decision.roles, &decision.reasons))?;
        Ok(0)
    }
}
