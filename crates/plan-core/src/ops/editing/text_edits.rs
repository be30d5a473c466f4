//! `text_edits`: what a dry run would change, in the form that an editor applies to its buffers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::edit::Change;
use crate::graph::{Need, Workspace};
use crate::ops::UnreadableFile;
use crate::ops::table::{Edit, Query, Request};
use crate::text::{ColumnUnit, Source, Span, TextRange, diff, lines};
use crate::{Error, ErrorCode, Result};

/// Asks for the changes of an operation as text edits. Nothing is written.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct TextEditsInput {
    /// The name of an operation that has `dryRun`, such as `update` or `renumber`.
    pub op: String,
    /// That operation's input.
    pub input: Value,
    /// What the columns of the edits count.
    #[serde(default)]
    pub column_unit: ColumnUnit,
}

/// What an operation would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TextEditsOutput {
    /// The output of its dry run.
    pub output: Value,
    /// The files that it would change. They are to be changed all or not at all.
    pub files: Vec<FileEdit>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// What happens to one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FileEdit {
    /// Whether it is changed, created or deleted.
    pub action: FileAction,
    /// The file, from the project root.
    pub path: String,
    /// The path that it gets after its edits, if it is renamed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_path: Option<String>,
    /// In order, and apart from each other. All ranges are in the text as it is now.
    pub edits: Vec<TextEdit>,
}

/// The kind of a [`FileEdit`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FileAction {
    /// It is there, and stays.
    Change,
    /// It is made empty, and then gets its edits.
    Create,
    /// It is removed, and has no edits.
    Delete,
}

/// A replacement in a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TextEdit {
    /// What goes.
    pub range: TextRange,
    /// What comes in its place, with the file's own line endings.
    pub text: String,
}

impl TextEditsInput {
    /// Asks for the changes of the operation named `op`, whose input is a JSON object.
    pub fn new(op: impl Into<String>, input: Value) -> Self {
        Self { op: op.into(), input, column_unit: ColumnUnit::default() }
    }

    /// The operation's input as JSON text, made a dry run.
    #[doc(hidden)]
    pub fn dry_run_input(&self) -> Result<String> {
        let mut fields: Map<String, Value> = match &self.input {
            Value::Object(fields) => fields.clone(),
            _ => return Err(Error::invalid("`input` must be an object")),
        };
        fields.insert("dryRun".into(), true.into());
        Ok(Value::Object(fields).to_string())
    }

    /// The answer, given the JSON text that the dry run gave and the changes that it computed on `plan`.
    #[doc(hidden)]
    pub fn answer(
        &self,
        plan: &Workspace,
        output: &str,
        changes: &[Change],
    ) -> Result<TextEditsOutput> {
        let unreadable =
            |error: serde_json::Error| Error::new(ErrorCode::Internal, error.to_string());
        let output = serde_json::from_str(output).map_err(unreadable)?;
        let moved: Vec<_> = crate::text::sorted_set(changes.iter().filter_map(Change::moved_from));
        let mut files = Vec::new();
        for change in changes {
            if moved.binary_search(&change.path()).is_err() || change.text().is_some() {
                files.push(FileEdit::of(plan, change, self.column_unit)?);
            }
        }
        Ok(TextEditsOutput { output, files, unreadable: plan.unreadable_files() })
    }

    /// The refusal of an operation that only reads.
    #[doc(hidden)]
    pub fn has_no_edits(&self) -> Error {
        Error::invalid(format!("`{}` changes nothing, so it has no edits", self.op))
    }

    fn request(&self) -> Result<Request> {
        if Request::is_query(&self.op) {
            return Err(self.has_no_edits());
        }
        Request::parse(&self.op, &self.dry_run_input()?)
    }
}

impl Query for TextEditsInput {
    type Output = TextEditsOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        self.request().map(|request| request.needs(plan)).unwrap_or_default()
    }

    fn run(&self, plan: &Workspace) -> Result<TextEditsOutput> {
        let edited = self.request()?.run(plan)?;
        self.answer(plan, &edited.output, &edited.changes)
    }
}

impl FileEdit {
    fn of(plan: &Workspace, change: &Change, unit: ColumnUnit) -> Result<Self> {
        let path = change.moved_from().unwrap_or(change.path()).to_owned();
        let new_path = change.moved_from().map(|_| change.path().to_owned());
        let Some(text) = change.text() else {
            return Ok(Self { action: FileAction::Delete, path, new_path, edits: Vec::new() });
        };
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
        let (action, old) = if change.expected_revision().is_some() || new_path.is_some() {
            (FileAction::Change, plan.source(&path)?)
        } else {
            (FileAction::Create, Source::decode(path.clone(), Vec::new()).into())
        };
        Ok(Self { action, path, new_path, edits: TextEdit::between(&old, text, unit) })
    }
}

impl TextEdit {
    pub(super) fn new(source: &Source, span: &Span, text: &str, unit: ColumnUnit) -> Self {
        Self { range: source.range(span, unit), text: text.to_owned() }
    }

    /// The edits that make `old` into `new`. They are small, so that cursors and marks stay in place.
    pub(super) fn between(old: &Source, new: &str, unit: ColumnUnit) -> Vec<Self> {
        let (old_lines, old_starts) = whole_lines(&old.text);
        let (new_lines, new_starts) = whole_lines(new);
        let mut edits = Vec::new();
        for change in diff::changes(&old_lines, &new_lines) {
            let span = old_starts[change.old.start]..old_starts[change.old.end];
            let text = &new[new_starts[change.new.start]..new_starts[change.new.end]];
            let (start, end) = shared_ends(&old.text[span.clone()], text);
            let narrowed = span.start + start..span.end - end;
            edits.push(Self::new(old, &narrowed, &text[start..text.len() - end], unit));
        }
        edits
    }
}

/// The lines of `text` with their endings, and where each starts. The end of the text is the last start.
fn whole_lines(text: &str) -> (Vec<&str>, Vec<usize>) {
    let mut starts: Vec<_> = lines::spans(text, 0..text.len()).map(|line| line.start).collect();
    starts.push(text.len());
    (starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect(), starts)
}

/// How many bytes both texts start with and end with. Neither cuts a character or a CRLF in two.
fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    let can_cut = |text: &str, at: usize| {
        text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
    };
    let mut start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    while !can_cut(old, start) || !can_cut(new, start) {
        start -= 1;
    }
    let from_the_end = old[start..].bytes().rev().zip(new[start..].bytes().rev());
    let mut end = from_the_end.take_while(|(a, b)| a == b).count();
    while !can_cut(old, old.len() - end) || !can_cut(new, new.len() - end) {
        end -= 1;
    }
    (start, end)
}

impl Workspace {
    /// What an operation would change, as text edits. Nothing is changed here.
    pub fn text_edits(&self, input: &TextEditsInput) -> Result<TextEditsOutput> {
        input.run(self)
    }
}
