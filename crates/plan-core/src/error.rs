//! The one error shape that every surface shares.

use schemars::JsonSchema;
use serde::Serialize;

/// The result of anything here that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. Serializes as `{error, code, hint?, details?}`.
///
/// Problems in the plan itself are not errors: they are the result of `validate`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// What went wrong, naming the place and the cause.
    #[serde(rename = "error")]
    pub message: String,
    /// The kind of failure, for programs to branch on.
    pub code: ErrorCode,
    /// What to try next.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Data that goes with the code, such as `candidates` for `NOT_FOUND`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<serde_json::Value>,
}

/// The kind of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The input has an unknown field, or a missing or wrong value.
    InvalidInput,
    /// No operation has that name.
    UnknownOperation,
    /// No entity has that id.
    NotFound,
    /// Several files have that id.
    AmbiguousId,
    /// The id asked for is in use.
    IdTaken,
    /// Someone holds the item, or has finished it on another branch.
    Claimed,
    /// The item's status or its blockers keep it from being started.
    NotReady,
    /// The file to create is already there.
    FileExists,
    /// The edit would add a reference to nothing.
    BrokenReference,
    /// The edit would make items wait for each other.
    CircularDependency,
    /// The file changed after the revision that the edit was based on.
    StaleRevision,
    /// The file cannot be read with confidence, so it is not rewritten.
    UnreadableFile,
    /// The edited file would not read back as intended.
    UnsafeEdit,
    /// The input is past one of the documented limits.
    LimitExceeded,
    /// The configuration file is wrong.
    InvalidConfig,
    /// No plan folder was found.
    NoProject,
    /// There is no agent program to run the researchers.
    NoRunner,
    /// Another writer held the lock for too long.
    LockTimeout,
    /// The operating system refused a read or a write.
    Io,
    /// A fault in plangraph itself.
    Internal,
    /// The item lacks something that the project requires of a finished one.
    Unfinished,
    /// The write would change a file that has unsaved text laid over it.
    UnsavedText,
    /// The command that was to prove something failed, or could not be started.
    CommandFailed,
    /// The remote that holds the claims of all clones could not be reached or read, or refused a push.
    RemoteUnavailable,
}

impl Error {
    /// An error with no hint and no details.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { message: message.into(), code, hint: None, details: None }
    }

    /// Says what to try next.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Adds data for programs.
    #[must_use]
    pub fn with_details(mut self, details: serde_json::Value) -> Self {
        self.details = Some(details);
        self
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, message)
    }

    /// Says which part of a larger request failed.
    pub(crate) fn within(mut self, part: &str) -> Self {
        self.message = format!("{part}: {}", self.message);
        self
    }
}
