//! The operating system's refusals, in the shared error shape.

use std::io;
use std::path::Path;

use plan_core::{Error, ErrorCode, Result};

use crate::portable::shown_path;

pub(crate) trait Describe<T> {
    /// Turns a failure into "cannot `action` `path`: cause".
    fn or_cannot(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> Describe<T> for io::Result<T> {
    fn or_cannot(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            Error::new(ErrorCode::Io, format!("cannot {action} {}: {cause}", shown_path(path)))
        })
    }
}

/// `None` when there is no such file.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}
