//! One handle for a folder or for files in memory, as a binding to another language needs it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Mutex;

use plan_core::{Error, ErrorCode, Workspace};

use crate::Project;

/// A [`Project`] or a [`Workspace`] behind the same calls, for bindings to other languages.
///
/// Threads may share it, and no method panics: a panic becomes an [`ErrorCode::Internal`] error.
#[derive(Debug)]
pub struct Handle(Storage);

#[derive(Debug)]
enum Storage {
    Disk(Box<Project>),
    Memory { workspace: Box<Mutex<Workspace>>, follows_clock: bool },
}

impl Handle {
    /// Opens the plan folder `dir`, or the project whose root it is.
    pub fn open_dir(dir: impl AsRef<Path>) -> Result<Handle, Error> {
        guard(|| Ok(Handle(Storage::Disk(Box::new(Project::open(dir.as_ref())?)))))
    }

    /// Opens files in memory, given as paths from the project root with their texts.
    ///
    /// Edits record the date `today`, as in `2026-01-31`, or without it the date of each call.
    pub fn open_files(
        files: impl IntoIterator<Item = (String, String)>,
        today: Option<String>,
    ) -> Result<Handle, Error> {
        let mut workspace = guard(|| Workspace::from_files(files))?;
        today.iter().try_for_each(|date| workspace.set_today(date))?;
        let workspace = Box::new(Mutex::new(workspace));
        Ok(Handle(Storage::Memory { workspace, follows_clock: today.is_none() }))
    }

    /// Runs the operation named `op` on JSON text, and returns its output as JSON text.
    pub fn call(&self, op: &str, json: &str) -> Result<String, Error> {
        match &self.0 {
            Storage::Disk(project) => guard(|| project.call(op, json)),
            Storage::Memory { follows_clock, .. } => self.in_memory(|workspace| {
                if *follows_clock {
                    crate::env::set_clock(workspace);
                }
                workspace.call(op, json)
            }),
        }
    }

    /// Adds or replaces one file in memory. On a folder it is an error.
    pub fn set_file(&self, path: &str, text: String) -> Result<(), Error> {
        self.in_memory(|workspace| workspace.set_file(path, text))
    }

    /// Removes one file from memory, and says whether it was there. On a folder it is an error.
    pub fn remove_file(&self, path: &str) -> Result<bool, Error> {
        self.in_memory(|workspace| workspace.remove_file(path))
    }

    fn in_memory<T>(
        &self,
        work: impl FnOnce(&mut Workspace) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Storage::Memory { workspace, .. } = &self.0 else {
            let message =
                "this workspace is a folder: change the file there, and the next call sees it";
            return Err(Error::new(ErrorCode::InvalidInput, message));
        };
        // After a panic an edit may be half applied, so the workspace is not used again.
        let broken =
            |_| Error::new(ErrorCode::Internal, "an earlier call failed; open the files again");
        guard(|| work(&mut *workspace.lock().map_err(broken)?))
    }
}

fn guard<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
        Err(Error::new(ErrorCode::Internal, format!("plangraph panicked: {cause}")))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_retires_the_workspace() {
        let handle = Handle::open_files([], None).unwrap();
        let error = handle.in_memory::<()>(|_| panic!("index {} is out of range", 3)).unwrap_err();
        let expected =
            json!({"code": "INTERNAL", "error": "plangraph panicked: index 3 is out of range"});
        assert_eq!(json!(error), expected);
        assert_eq!(json!(handle.call("list", "{}").unwrap_err())["code"], "INTERNAL");
    }

    #[test]
    fn today_must_be_a_plain_date() {
        assert!(Handle::open_files([], Some("2024-02-29".into())).is_ok());
        for date in [
            "",
            "today",
            "2026-02-30",
            "1900-02-29",
            "2026-13-01",
            "2026/01/31",
            "+026-01-31",
            "20260131",
            "2026-01-31T10:00",
        ] {
            assert!(Handle::open_files([], Some(date.into())).is_err(), "{date}");
        }
    }
}
