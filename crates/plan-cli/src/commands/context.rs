use plan_core::Result;
use plan_core::ops::{ContextInput, ContextOutput};

use crate::flags::ContextFlags;
use crate::host::Host;

/// Print an item with all that is needed to start on it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan context WORK-012
  plan context WORK-012 --include all
  plan context WORK-012 --include source,deps,decisions --max-bytes 30000
  plan context WORK-012 --include parent,children

The text is one Markdown document, to hand to an agent. Its last line names the decisions, plans, \
briefs and parent that it left out.")]
pub(crate) struct Args {
    /// The id
    id: String,
    #[command(flatten)]
    context: ContextFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ContextInput::new(self.id);
        input.include = self.context.include;
        input.depth = self.context.depth;
        input.max_bytes = self.context.max_bytes;
        input.markdown = self.context.markdown;
        host.print(&host.project()?.context(&input)?, ContextOutput::to_markdown)?;
        Ok(0)
    }
}
