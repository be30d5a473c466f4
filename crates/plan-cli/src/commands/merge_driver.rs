use std::fs;
use std::path::{Path, PathBuf};

use plan_core::ops::MergeOutput;
use plan_core::{Error, ErrorCode, Result, merge_file};

use crate::host::Host;

/// Merge two versions of a plan file, as git's merge driver
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  plan merge-driver base.md ours.md theirs.md --dry-run

`plan init` makes git run this. It exits with 1 if there are conflicts, which it marks as git does.")]
pub(crate) struct Args {
    /// The version that both sides started from
    base: PathBuf,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// The file's own name [default: OURS]
    path: Option<PathBuf>,
    /// Print the result, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let cannot = |action: &str, path: &Path, cause: std::io::Error| {
            Error::new(ErrorCode::Io, format!("cannot {action} {}: {cause}", path.display()))
        };
        let read = |path: &Path| fs::read(path).map_err(|cause| cannot("read", path, cause));
        let name = self.path.as_ref().unwrap_or(&self.ours).file_name().unwrap_or_default();
        let merged = merge_file(
            &name.to_string_lossy(),
            &read(&self.base)?,
            &read(&self.ours)?,
            &read(&self.theirs)?,
        );
        if !self.dry_run {
            fs::write(&self.ours, &merged.bytes)
                .map_err(|cause| cannot("write", &self.ours, cause))?;
        }
        let result = MergeOutput::from(merged);
        host.print(
            &result,
            |result| if self.dry_run { result.text.clone() } else { String::new() },
        )?;
        Ok(u8::from(result.conflicts > 0))
    }
}
