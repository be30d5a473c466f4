use std::fs;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::Command;

use plan_core::internal::merge_file_in;
use plan_core::ops::MergeOutput;
use plan_core::{Error, ErrorCode, Result};
use plan_store::internal::{retrying, settings_for_file, shield_git, shown_path};

use crate::host::Host;

const USUAL_MARKER_SIZE: usize = 7;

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
    /// The file's own path, which says what project and format it belongs to [default: OURS]
    path: Option<PathBuf>,
    /// Print the result, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let cannot = |action: &str, path: &Path, cause: std::io::Error| {
            Error::new(ErrorCode::Io, format!("cannot {action} {}: {cause}", shown_path(path)))
        };
        let read = |path: &Path| fs::read(path).map_err(|cause| cannot("read", path, cause));
        let path = self.path.as_ref().unwrap_or(&self.ours);
        let (config, path_in_project) = settings_for_file(path);
        let base = read(&self.base)?;
        let ours = read(&self.ours)?;
        let theirs = read(&self.theirs)?;
        let merge = |size| merge_file_in(&config, &path_in_project, [&base, &ours, &theirs], size);
        let mut merged = merge(USUAL_MARKER_SIZE);
        if merged.conflicts > 0
            && let Some(size) = marker_size(path)
        {
            merged = merge(size.get().into());
        }
        if !self.dry_run {
            retrying(|| fs::write(&self.ours, &merged.bytes))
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

/// The file's `conflict-marker-size`, if it has one.
///
/// Git could pass it as `%L`, but a clone that was set up without that would then never obey it.
fn marker_size(path: &Path) -> Option<NonZeroU16> {
    let mut git = Command::new("git");
    shield_git(&mut git);
    git.args(["check-attr", "-z", "conflict-marker-size", "--"]).arg(path);
    let answer = git.output().ok()?.stdout;
    // The answer is the path, the attribute's name and its value.
    String::from_utf8_lossy(&answer).split('\0').nth(2)?.parse().ok()
}
