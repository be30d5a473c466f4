use plan_core::Result;

use crate::host::Host;

/// Serve the plan to an agent over MCP, on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  claude mcp add plan -- plan mcp")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        plan_mcp::serve(host.named_dir()).map(|()| 0)
    }
}
