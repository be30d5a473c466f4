//! One parsed file.

use std::sync::Arc;

use crate::format::{self, Reading};
use crate::model::{Entity, Problem, ProblemKind, id};
use crate::text::{Source, path};
use crate::{Config, Error, ErrorCode, Task, limits};

/// A parsed file, for hosts that read and cache files themselves. Cloning one is cheap.
///
/// Parsing one file needs no other, so a host can spread it over threads and hand the results to
/// [`Workspace::new`](crate::Workspace::new).
#[derive(Debug, Clone)]
pub struct Document {
    pub(crate) source: Arc<Source>,
    pub(crate) reading: Arc<Reading>,
}

/// Two are equal when they were parsed from the same bytes at the same path.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        (self.path(), self.revision()) == (other.path(), other.revision())
    }
}

impl Eq for Document {}

impl Document {
    /// Reads a file. This never fails: whatever is wrong with the file shows in `validate`.
    ///
    /// `path` is `/`-separated and relative to the project root.
    pub fn parse(path: impl Into<String>, bytes: impl Into<Vec<u8>>, config: &Config) -> Self {
        let (path, bytes) = (path.into(), bytes.into());
        if !config.reads(&path) {
            return Self { source: Arc::new(Source::decode(path, bytes)), reading: Arc::default() };
        }
        if bytes.len() > limits::FILE_BYTES {
            let message = format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
            return Self::unread(path, ProblemKind::LimitExceeded.at(0..0, message, "split it"));
        }
        let source = Arc::new(Source::decode(path, bytes));
        Self { reading: Arc::new(format::read_in(config, &source)), source }
    }

    /// Stands for a file that the host would not or could not read, so that `validate` can say so.
    pub fn skipped(path: impl Into<String>, reason: &str) -> Self {
        let hint = "make it a readable file inside the project, or remove it";
        Self::unread(
            path.into(),
            ProblemKind::SkippedFile.at(0..0, format!("skipped: {reason}"), hint),
        )
    }

    fn unread(path: String, problem: Problem) -> Self {
        let unread_ids =
            id::leading(path::file_name(&path)).map(str::to_owned).into_iter().collect();
        let reading = Reading { problems: vec![problem], unread_ids, ..Reading::default() };
        Self { source: Arc::new(Source::decode(path, Vec::new())), reading: Arc::new(reading) }
    }

    /// The path from the project root.
    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// The decoded text, without any byte order mark.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The [`revision`](crate::revision) of the bytes that were parsed.
    pub fn revision(&self) -> &str {
        &self.source.revision
    }

    /// The numbered ids, such as `WORK-012`, that this file uses up: by its name or by its text,
    /// readable or not. One may come twice.
    pub fn numbered_ids(&self) -> impl Iterator<Item = &str> {
        let read = self.entities().iter().map(|entity| &entity.id).chain(&self.reading.unread_ids);
        let read = read.map(String::as_str).filter(|id| id::leading(id) == Some(id));
        read.chain(id::leading(path::file_name(self.path())))
    }

    /// The work item or bug that it holds.
    pub fn task(&self) -> Option<Task<'_>> {
        self.entities().first()?.task()
    }

    pub(crate) fn entities(&self) -> &[Arc<Entity>] {
        &self.reading.entities
    }

    pub(crate) fn problems(&self) -> &[Problem] {
        &self.reading.problems
    }

    /// The kind of error for an edit that would leave a file like this one.
    pub(crate) fn refusal_code(&self) -> ErrorCode {
        match self.problems().iter().any(|problem| problem.kind == ProblemKind::LimitExceeded) {
            true => ErrorCode::LimitExceeded,
            false => ErrorCode::UnsafeEdit,
        }
    }

    /// Why the file must not be rewritten, if it must not.
    pub(crate) fn doubt(&self) -> Option<Error> {
        let problem = self.problems().iter().find(|problem| problem.kind.blocks_writes())?;
        let message = format!("{}: {}", self.source.place(problem.span.start), problem.message);
        Some(Error::new(ErrorCode::UnreadableFile, message).with_hint(&problem.hint))
    }
}
