use std::path::PathBuf;

use plan_core::Result;

use crate::host::Host;
use crate::viewer::ViewerFlags;

/// Write the plan as linked static pages
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan build --out site
  plan build docs/plan --out public/plan --css brand.css")]
pub(crate) struct Args {
    /// Where to write them, from the working directory
    #[arg(long, value_name = "FOLDER", default_value = ".plan-build")]
    out: PathBuf,
    /// Not needed: links are relative, so the pages work under any URL and from disk
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    #[command(flatten)]
    viewer: ViewerFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let (project, theme) = self.viewer.open(host)?;
        host.print(&plan_viewer::build(project, &self.out, &theme)?, |site| {
            let start = self.out.join("index.html");
            format!("Wrote {} files. Start at {}", site.files.len(), start.display())
        })?;
        Ok(0)
    }
}
