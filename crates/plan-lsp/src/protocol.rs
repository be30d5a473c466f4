//! The shapes that many messages share. The protocol counts from 0, and plangraph from 1.

use plan_core::ops::{TextEdit, TextPosition, TextRange};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Position {
    line: u32,
    character: u32,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Deserialize)]
pub(crate) struct DocumentId {
    pub uri: String,
}

/// The parameters of a request about a whole document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InDocument {
    pub text_document: DocumentId,
}

/// The parameters of a request about one place.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct AtPosition {
    pub text_document: DocumentId,
    pub position: Position,
}

/// The parameters of a request about a part of a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InRange {
    pub text_document: DocumentId,
    pub range: Range,
}

impl From<Position> for TextPosition {
    fn from(Position { line, character }: Position) -> Self {
        Self::new(line as usize + 1, character as usize + 1)
    }
}

impl Range {
    pub(crate) fn has_line(self, line: usize) -> bool {
        (TextPosition::from(self.start).line..=TextPosition::from(self.end).line).contains(&line)
    }
}

pub(crate) fn position(TextPosition { line, column, .. }: TextPosition) -> Value {
    json!({ "line": line - 1, "character": column - 1 })
}

pub(crate) fn range(range: TextRange) -> Value {
    json!({ "start": position(range.start), "end": position(range.end) })
}

pub(crate) fn text_edits(edits: &[TextEdit]) -> Value {
    edits.iter().map(|edit| json!({ "range": range(edit.range), "newText": edit.text })).collect()
}

/// Someone's words on one line, for a label.
pub(crate) fn label(text: &str, most_characters: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = line.replace(char::is_control, "");
    match line.char_indices().nth(most_characters) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}

/// An id with its title, unless it has that in it already.
pub(crate) fn name_of(id: &str, title: &str) -> String {
    if id.ends_with(title) { id.to_owned() } else { format!("{id} {title}") }
}
