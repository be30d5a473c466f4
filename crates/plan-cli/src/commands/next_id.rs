use plan_core::Result;
use plan_core::ops::NextIdInput;

use super::afterword;
use crate::host::Host;
use crate::output;

/// Say which id the next entity of a type would get
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  plan next-id work

Nothing is reserved. `plan create` picks its id itself, safely beside other writers.")]
pub(crate) struct Args {
    /// spec, work, bug, decision, or one of the project's own types
    #[arg(value_name = "TYPE")]
    kind: String,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let found = host.project_or_new()?.next_id(&NextIdInput::of_type(self.kind.trim()))?;
        host.print(&found, |found| {
            // Scripts take all of stdout for the id.
            output::note(&afterword(&found.warnings, false));
            found.next_id.clone()
        })?;
        Ok(0)
    }
}
