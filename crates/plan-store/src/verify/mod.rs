//! `verify`: runs the caller's command, and records it if it passes.

mod shell;

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use plan_core::internal::Verification;
use plan_core::ops::{RecordedRun, VerifyInput, VerifyOutput};
use plan_core::{Error, ErrorCode, Result};
use serde_json::json;

use crate::error::Describe;
use crate::git::Git;
use crate::layout::{self, Layout};
use crate::{Project, changed, env};

/// How many digits of a commit are noted.
const COMMIT_DIGITS: usize = 12;

impl Project {
    /// Runs `command`, and only if it succeeds ticks what `input` names and notes the run, in one write.
    ///
    /// Whatever would refuse the edit does so before the command starts. The command has the folder,
    /// the environment and the streams that you gave it, and no lock is held while it runs. If it
    /// fails, the error is [`ErrorCode::CommandFailed`]. If it passed but the plan has changed too
    /// much meanwhile, the error's details have `"passed": true`.
    pub fn verify(&self, input: &VerifyInput, command: &mut Command) -> Result<VerifyOutput> {
        let layout = self.layout()?;
        let folder = folder_of(command)?;
        let commit = head(&folder);
        let mut run = RecordedRun::default();
        run.command = shell::line(command, folder.strip_prefix(&layout.root).ok());
        run.date = env::today();
        run.uncommitted = commit.is_some() && has_uncommitted_code(&layout, &folder)?;
        run.commit.clone_from(&commit);

        let mut edit = Verification::new(&self.scan(&layout)?, input, run)?;
        let tried = self.run_edit(&edit)?.output;
        if input.dry_run {
            return Ok(tried);
        }
        execute(command)?;
        edit.is_dry_run = false;
        let mut output = self.run_edit(&edit).map_err(passed_in_vain)?.output;
        if head(&folder) != commit {
            let warning = "the commit changed while the command ran; the one at its start is noted";
            output.warnings.push(warning.to_owned());
        }
        Ok(output)
    }
}

fn folder_of(command: &Command) -> Result<PathBuf> {
    let given = command.get_current_dir().unwrap_or(Path::new("."));
    Ok(layout::resolve(&std::path::absolute(given).or_cannot("find", given)?))
}

/// The commit of the code that is tested, which may be in another repository than the plan.
fn head(folder: &Path) -> Option<String> {
    Some(Git::around(folder)?.object("HEAD")?.chars().take(COMMIT_DIGITS).collect())
}

/// The plan's own files do not count, since every tick changes one.
fn has_uncommitted_code(layout: &Layout, folder: &Path) -> Result<bool> {
    let top = Git::around(folder).map_or_else(|| folder.to_owned(), |git| git.checkout.top);
    let is_of_plan = |path: &String| {
        let place = top.join(path);
        let path = place.strip_prefix(&layout.root).ok().and_then(layout::portable);
        // A plan folder that is a submodule is listed as a whole.
        path.is_some_and(|path| layout.config.reads(&path) || path == layout.config.dir())
    };
    Ok(!changed::since(&top, None)?.unwrap_or_default().iter().all(is_of_plan))
}

fn execute(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let failed = |how: String| {
        Error::new(ErrorCode::CommandFailed, format!("`{program}` {how}, so nothing was changed"))
    };
    let status = match command.status() {
        Ok(status) if status.success() => return Ok(()),
        Ok(status) => status,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            let shell = if cfg!(windows) { "cmd /c \"…\"" } else { "sh -c '…'" };
            let hint = format!(
                "no shell is used, so give the program and each argument as a word of its own, \
                 or run `{shell}`"
            );
            return Err(failed("was not found".to_owned()).with_hint(hint));
        }
        Err(cause) => return Err(failed(format!("could not be started ({cause})"))),
    };
    let how = match status.code() {
        Some(code) => format!("exited with {code}"),
        None => format!("was ended by {status}"),
    };
    Err(failed(how).with_details(json!({ "exitCode": status.code(), "signal": signal(status) })))
}

#[cfg(unix)]
fn signal(status: ExitStatus) -> Option<i32> {
    std::os::unix::process::ExitStatusExt::signal(&status)
}

#[cfg(not(unix))]
fn signal(_status: ExitStatus) -> Option<i32> {
    None
}

fn passed_in_vain(mut error: Error) -> Error {
    error.message = format!("the command passed, but nothing was recorded: {}", error.message);
    error.hint.get_or_insert_with(|| "see what it says now with `show`, and run this again".into());
    let mut details =
        error.details.take().filter(|details| details.is_object()).unwrap_or_default();
    details["passed"] = true.into();
    error.with_details(details)
}
