use plan_core::Result;
use plan_core::ops::{ContextInput, ContextOutput, Include};

use crate::flags::word;
use crate::host::Host;

/// Print an item with all that is needed to start on it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan context WORK-012
  plan context WORK-012 --include source,deps,decisions --max-bytes 30000

The text is one Markdown document, to hand to an agent.")]
pub(crate) struct Args {
    /// The exact id
    id: String,
    /// Any of source, deps, decisions, research, milestone [default: source,deps]
    #[arg(long, value_name = "WHAT", value_delimiter = ',', value_parser = word::<Include>)]
    include: Vec<Include>,
    /// How many steps to follow [default: 1]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Cut whole sections, farthest first, to fit
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    /// With --format json, add the text as `markdown`
    #[arg(long)]
    markdown: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ContextInput::new(self.id);
        input.include = self.include;
        input.depth = self.depth;
        input.max_bytes = self.max_bytes;
        input.markdown = self.markdown;
        host.print(&host.project()?.context(&input)?, ContextOutput::to_markdown)?;
        Ok(0)
    }
}
