mod text;

use plan_core::Result;
use plan_core::ops::{FixInput, ValidateInput};

use crate::host::Host;

/// Check every file and reference
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan validate
  plan validate --fix --dry-run

Exits with 1 if there is an error. plan.toml can set each rule to error, warning, info or off.")]
pub(crate) struct Args {
    /// Count warnings as errors
    #[arg(long)]
    strict: bool,
    /// Make the repairs that guess nothing, and report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix: report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// List every remark too, not only how many there are
    #[arg(long)]
    all: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let report = if self.fix {
            let mut input = FixInput::default();
            input.strict = self.strict;
            input.dry_run = self.dry_run;
            project.fix(&input)?
        } else {
            let mut input = ValidateInput::default();
            input.strict = self.strict;
            project.validate(&input)?
        };
        let afterword = super::afterword(&[], self.fix && self.dry_run);
        host.print(&report, |report| text::report(report, project.root(), self.all) + &afterword)?;
        Ok(report.exit_code)
    }
}
