//! A page's writes, and taking the last one back.
//!
//! A page never says what to restore. It only names the change, whose old files are kept here.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use plan_core::internal::{Edit, Need, Request, parse_input};
use plan_core::{Change, Edited, Error, ErrorCode, Result, Workspace};
use plan_store::Project;
use serde::Deserialize;
use serde_json::{Value, json};

/// The last change that any page of this server has made.
#[derive(Default)]
pub(crate) struct LastChange(Mutex<Option<Reversal>>);

/// What takes a change back.
struct Reversal {
    /// It is random, so that no page can take back a change that it does not know of.
    name: String,
    changes: Vec<Change>,
    /// The folders that the change made, each before those around it.
    new_folders: Vec<PathBuf>,
}

impl LastChange {
    /// Runs an edit. If that changes a file, its output gains `change`, which [`Self::undo`] takes.
    pub(crate) fn write(&self, project: &Project, operation: &str, input: &str) -> Result<String> {
        let name = getrandom::u64().map_err(internal)?.to_string();
        let edit = Reversible { request: Request::parse(operation, input)?, root: project.root() };
        // The lock is held throughout, so that the change that is kept is the last one.
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (output, reversal) = project.run_edit(&edit)?.output;
        if edit.is_dry_run() || reversal.changes.is_empty() {
            return Ok(output);
        }
        let mut output: Value = serde_json::from_str(&output).map_err(internal)?;
        output["change"] = json!(name);
        *last = Some(Reversal { name, ..reversal });
        Ok(output.to_string())
    }

    /// Restores the bytes of every file of the change, or of none if any has changed since.
    pub(crate) fn undo(&self, project: &Project, input: &str) -> Result<String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Input {
            change: String,
        }
        let Input { change } = parse_input(input)?;
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(reversal) = last.as_ref().filter(|last| last.name == change) else {
            return Err(Error::new(ErrorCode::NotFound, "that is no longer the last change"));
        };
        project.run_edit(reversal)?;
        for folder in &reversal.new_folders {
            // A folder that has gained another file stays.
            let _ = fs::remove_dir(folder);
        }
        *last = None;
        Ok("{}".to_owned())
    }
}

fn internal(cause: impl ToString) -> Error {
    Error::new(ErrorCode::Internal, cause.to_string())
}

/// An edit that also gives its reversal, which is worked out under the same lock.
struct Reversible<'a> {
    request: Request,
    root: &'a Path,
}

impl Edit for Reversible<'_> {
    type Output = (String, Reversal);

    fn is_dry_run(&self) -> bool {
        self.request.is_dry_run()
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        self.request.needs(plan)
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<Self::Output>> {
        let Edited { output, changes, .. } = self.request.run(plan)?;
        let mut new_folders = Vec::new();
        for change in &changes {
            let file = self.root.join(change.path());
            let folders = file.ancestors().skip(1).take_while(|folder| !folder.exists());
            new_folders.extend(folders.map(Path::to_owned));
        }
        new_folders.sort_by(|one, other| other.cmp(one));
        let reversal = Reversal {
            name: String::new(),
            changes: Change::reversed(&changes, plan),
            new_folders,
        };
        Ok(Edited::new((output, reversal), changes))
    }
}

impl Edit for Reversal {
    type Output = ();

    fn is_dry_run(&self) -> bool {
        false
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<()>> {
        for change in &self.changes {
            let revision = plan.document(change.path()).map(|file| file.revision());
            if revision != change.expected_revision() {
                let message = format!("`{}` has changed since", change.path());
                return Err(Error::new(ErrorCode::StaleRevision, message));
            }
        }
        Ok(Edited::new((), self.changes.clone()))
    }
}
