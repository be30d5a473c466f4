use std::fs;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::Command;

use plan_core::internal::{Config, merge_file_in};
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
        let path = self.path.as_ref().unwrap_or(&self.ours);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (base, ours, theirs) = (read(&self.base)?, read(&self.ours)?, read(&self.theirs)?);
        let mut merged = merge_file(&name, &base, &ours, &theirs);
        if merged.conflicts > 0
            && let Some(size) = marker_size(path)
        {
            merged = merge_file_in(
                &Config::default(),
                &name,
                [&base, &ours, &theirs],
                size.get().into(),
            );
        }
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

/// The file's `conflict-marker-size`, if it has one.
///
/// Git could pass it as `%L`, but a clone that was set up without that would then never obey it.
fn marker_size(path: &Path) -> Option<NonZeroU16> {
    let mut git = Command::new("git");
    plan_store::shield_git(&mut git);
    git.args(["check-attr", "-z", "conflict-marker-size", "--"]).arg(path);
    let answer = git.output().ok()?.stdout;
    // The answer is the path, the attribute's name and its value.
    String::from_utf8_lossy(&answer).split('\0').nth(2)?.parse().ok()
}
