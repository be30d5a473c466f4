use std::path::PathBuf;

use plan_core::Result;
use plan_store::internal::shown_path;

use crate::host::Host;
use crate::viewer::ViewerFlags;

/// Write the plan as linked static pages
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan build --out site
  plan build docs/plan --out public/plan --css brand.css")]
pub(crate) struct Args {
    /// Where to write them, from the project root
    #[arg(long, value_name = "FOLDER", default_value = ".plan-build")]
    out: PathBuf,
    /// Not needed: links are relative, so the pages work under any URL and from disk
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Make the pages, but keep none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    viewer: ViewerFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let (project, theme) = self.viewer.open(host)?;
        let out = project.root().join(&self.out);
        let build =
            if self.dry_run { plan_viewer::internal::build_dry_run } else { plan_viewer::build };
        host.print(&build(project, &out, &theme)?, |site| {
            let count = site.files.len();
            if self.dry_run {
                format!("Would write {count} files to {}", shown_path(&out))
            } else {
                format!("Wrote {count} files. Start at {}", shown_path(out.join("index.html")))
            }
        })?;
        Ok(0)
    }
}
