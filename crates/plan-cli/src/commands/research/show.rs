use plan_core::Result;
use plan_core::ops::{ResearchShowInput, ResearchShowOutput};

use crate::commands::show;
use crate::host::Host;
use crate::table::section;

/// Show one brief, with the key findings of its manifest entry
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan research show WORK-012-token-refresh
  plan research show WORK-012-token-refresh --format json")]
pub(crate) struct Args {
    /// The exact id
    id: String,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        host.print(&host.project()?.research_show(&ResearchShowInput::new(self.id))?, text)?;
        Ok(0)
    }
}

fn text(research: &ResearchShowOutput) -> String {
    let findings = research.manifest.key_findings.iter().map(|finding| format!("  - {finding}\n"));
    let findings = section("Key findings", &findings.collect::<String>());
    show::head(&research.entity) + &findings + &research.entity.body
}
