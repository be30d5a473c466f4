//! One handle for a folder or for files in memory, as a binding to another language needs it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Mutex;

use plan_core::{Error, ErrorCode, Workspace};

use crate::{Project, Watcher};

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

    /// Opens the nearest project at or above `start`, which is any file or folder in it.
    pub fn discover(start: impl AsRef<Path>) -> Result<Handle, Error> {
        guard(|| Ok(Handle(Storage::Disk(Box::new(Project::discover(start.as_ref())?)))))
    }

    /// Opens files in memory, given as paths from the project root with their texts.
    ///
    /// Edits record the date `today`, as in `2026-01-31`, or without it the date of each call.
    pub fn open_files(
        files: impl IntoIterator<Item = (String, String)>,
        today: Option<String>,
    ) -> Result<Handle, Error> {
        Self::open_bytes(files.into_iter().map(|(path, text)| (path, text.into_bytes())), today)
    }

    /// The same for files as they are on disk: in UTF-8, or in UTF-16 with a byte order mark.
    pub fn open_bytes(
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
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
            Storage::Memory { workspace, follows_clock } => in_memory(workspace, |workspace| {
                if *follows_clock {
                    crate::env::set_clock(workspace);
                }
                workspace.call(op, json)
            }),
        }
    }

    /// Adds or replaces one file in memory. On a folder it is an [overlay](Project::set_overlay).
    pub fn set_file(&self, path: &str, text: String) -> Result<(), Error> {
        self.set_bytes(path, text.into_bytes())
    }

    /// The same for a file as it would be on disk.
    pub fn set_bytes(&self, path: &str, bytes: Vec<u8>) -> Result<(), Error> {
        match &self.0 {
            Storage::Disk(project) => guard(|| project.set_overlay(path, bytes)),
            Storage::Memory { workspace, .. } => {
                in_memory(workspace, |it| it.set_file(path, bytes))
            }
        }
    }

    /// Removes one file from memory, and says whether it was there. On a folder, the saved file shows again.
    pub fn remove_file(&self, path: &str) -> Result<bool, Error> {
        match &self.0 {
            Storage::Disk(project) => guard(|| project.remove_overlay(path)),
            Storage::Memory { workspace, .. } => in_memory(workspace, |it| it.remove_file(path)),
        }
    }

    /// The folder that every `path` is relative to. Files in memory have none.
    pub fn root(&self) -> Option<&Path> {
        match &self.0 {
            Storage::Disk(project) => Some(project.root()),
            Storage::Memory { .. } => None,
        }
    }

    /// The folders whose files are read, from the root. The plan folder is first.
    pub fn folders(&self) -> Result<Vec<String>, Error> {
        match &self.0 {
            Storage::Disk(project) => guard(|| project.folders()),
            Storage::Memory { workspace, .. } => {
                in_memory(workspace, |it| Ok(it.config().folders().map(str::to_owned).collect()))
            }
        }
    }

    /// The changes to a folder from now on. Files in memory cannot be watched.
    pub fn watch(&self) -> Result<Watcher, Error> {
        match &self.0 {
            Storage::Disk(project) => Ok(project.watch()),
            Storage::Memory { .. } => {
                let message = "only a folder can be watched, and this workspace is files in memory";
                Err(Error::new(ErrorCode::InvalidInput, message))
            }
        }
    }
}

fn in_memory<T>(
    workspace: &Mutex<Workspace>,
    work: impl FnOnce(&mut Workspace) -> Result<T, Error>,
) -> Result<T, Error> {
    // After a panic an edit may be half applied, so the workspace is not used again.
    let broken =
        |_| Error::new(ErrorCode::Internal, "an earlier call failed; open the files again");
    guard(|| work(&mut *workspace.lock().map_err(broken)?))
}

/// Turns a panic into an error.
pub(crate) fn guard<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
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
        let Storage::Memory { workspace, .. } = &handle.0 else { unreachable!() };
        let error =
            in_memory::<()>(workspace, |_| panic!("index {} is out of range", 3)).unwrap_err();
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
