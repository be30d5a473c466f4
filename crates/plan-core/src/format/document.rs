//! One parsed file.

use std::fmt;
use std::sync::Arc;

use super::{Config, ParsedFile};
use crate::model::{Entity, Problem, ProblemKind, Task};
use crate::schema::id;
use crate::text::{Source, Splice};
use crate::{Error, ErrorCode, limits};

/// A parsed file, for hosts that read and cache files themselves. Cloning one is cheap.
///
/// Parsing one file needs no other, so a host can spread it over threads and hand the results to
/// [`Workspace::new`](crate::Workspace::new).
#[derive(Clone)]
pub struct Document {
    pub(crate) source: Arc<Source>,
    pub(crate) parsed: Arc<ParsedFile>,
}

/// Two are equal when they were parsed from the same bytes at the same path.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        (self.path(), self.revision()) == (other.path(), other.revision())
    }
}

impl Eq for Document {}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("path", &self.path())
            .field("text", &self.text())
            .finish_non_exhaustive()
    }
}

impl Document {
    /// Reads a file. This never fails: whatever is wrong with the file shows in `validate`.
    ///
    /// `path` is `/`-separated and relative to the project root.
    pub fn parse(path: impl Into<String>, bytes: impl Into<Vec<u8>>, config: &Config) -> Self {
        Self::read(path.into(), bytes.into(), config)
    }

    fn read(path: String, bytes: Vec<u8>, config: &Config) -> Self {
        let Some(format) = config.format_of(&path) else {
            return Self { source: Arc::new(Source::decode(path, bytes)), parsed: Arc::default() };
        };
        if bytes.len() > limits::FILE_BYTES {
            let message = format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
            return Self::unread(
                path,
                ProblemKind::LimitExceeded.at(0..0, message, "split it"),
                config,
            );
        }
        let source = Arc::new(Source::decode(path, bytes));
        Self { parsed: Arc::new(format.read(&source)), source }
    }

    /// Stands for a file that the host would not or could not read, so that `validate` can say so.
    pub fn skipped(path: impl Into<String>, reason: &str, config: &Config) -> Self {
        let hint = "make it a readable file inside the project, or remove it";
        let problem = ProblemKind::SkippedFile.at(0..0, format!("skipped: {reason}"), hint);
        Self::unread(path.into(), problem, config)
    }

    fn unread(path: String, problem: Problem, config: &Config) -> Self {
        let unread_ids = Vec::from_iter(config.id_in_name(&path));
        let parsed = ParsedFile { problems: vec![problem], unread_ids, ..ParsedFile::default() };
        Self { source: Arc::new(Source::decode(path, Vec::new())), parsed: Arc::new(parsed) }
    }

    /// The file with these changes, in its own encoding, and read again at `path`.
    pub(crate) fn spliced(&self, path: &str, splices: Vec<Splice>, config: &Config) -> Self {
        Self::parse(path, self.source.encoding.encode(&Splice::apply(self.text(), splices)), config)
    }

    /// Whether one is a clone of the other. This is far quicker to tell than whether they are equal.
    pub fn is_same_parse(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.parsed, &other.parsed) && Arc::ptr_eq(&self.source, &other.source)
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
        self.source.revision()
    }

    /// The numbered ids, such as `WORK-012`, that this file uses up: by its name or by its text,
    /// readable or not. One may come twice. In a list of tasks, they are those of its tasks.
    pub fn numbered_ids(&self, config: &Config) -> Vec<String> {
        let read = self.entities().iter().map(|entity| &entity.id).chain(&self.parsed.unread_ids);
        let is_list = config.format_of(self.path()).is_some_and(|format| format.lists().is_some());
        if is_list {
            return self.tasks().map(|task| task.id.to_owned()).collect();
        }
        let is_numbered = |id: &&String| {
            let prefix = id::split(id).map(|(prefix, _)| prefix);
            prefix.is_some() && config.types().any(|known| known.prefix.as_deref() == prefix)
        };
        read.filter(is_numbered).cloned().chain(config.id_in_name(self.path())).collect()
    }

    /// The work items and bugs that it holds.
    pub fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        self.entities().iter().filter_map(|entity| entity.task())
    }

    /// The entity that a place in the file belongs to: the last that starts before it, or else the first.
    pub(crate) fn entity_at(&self, at: usize) -> Option<&Entity> {
        let started = self.entities().partition_point(|entity| entity.head.start <= at);
        self.entities().get(started.saturating_sub(1)).map(|entity| &**entity)
    }

    pub(crate) fn entities(&self) -> &[Arc<Entity>] {
        &self.parsed.entities
    }

    pub(crate) fn requirements(&self) -> &[Arc<Entity>] {
        &self.parsed.requirements
    }

    pub(crate) fn problems(&self) -> &[Problem] {
        &self.parsed.problems
    }

    /// The kind of error for an edit that would leave a file like this one.
    pub(crate) fn refusal_code(&self) -> ErrorCode {
        if self.problems().iter().any(|problem| problem.kind == ProblemKind::LimitExceeded) {
            ErrorCode::LimitExceeded
        } else {
            ErrorCode::UnsafeEdit
        }
    }

    /// Why the file must not be rewritten, if it must not.
    pub(crate) fn doubt(&self) -> Option<Error> {
        let problem = self.problems().iter().find(|problem| problem.kind.blocks_writes())?;
        let message = format!("{}: {}", self.source.place(problem.span.start), problem.message);
        Some(Error::new(ErrorCode::UnreadableFile, message).with_hint(&problem.hint))
    }
}
