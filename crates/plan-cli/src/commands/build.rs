use std::path::PathBuf;

use plan_core::{Error, ErrorCode, Result};
use tempfile::TempDir;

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
        let scratch = self.dry_run.then(tempfile::tempdir).transpose().map_err(|error| {
            Error::new(ErrorCode::Io, format!("cannot make a temporary folder: {error}"))
        })?;
        let place = scratch.as_ref().map_or(&*out, TempDir::path);
        host.print(&plan_viewer::build(project, place, &theme)?, |site| {
            let (count, start) = (site.files.len(), out.join("index.html"));
            match self.dry_run {
                true => format!("Would write {count} files to {}", out.display()),
                false => format!("Wrote {count} files. Start at {}", start.display()),
            }
        })?;
        Ok(0)
    }
}
