//! Completion.

use plan_core::Result;
use plan_core::ops::{CompleteInput, CompletionKind, TextPosition};
use serde_json::{Value, json};

use crate::protocol::{self, AtPosition};
use crate::server::Server;

// The protocol's kinds of item, which choose an icon.
const FIELD: u8 = 5;
const REFERENCE: u8 = 18;
const ENUM_MEMBER: u8 = 20;

// Its formats of text.
const PLAIN_TEXT: u8 = 1;
const SNIPPET: u8 = 2;

const DETAIL_CHARACTERS: usize = 100;

impl Server {
    pub(crate) fn completion(&self, request: AtPosition) -> Result<Value> {
        let Some(file) = self.plan_file(&request.text_document.uri)? else {
            return Ok(Value::Null);
        };
        let TextPosition { line, column, .. } = request.position.into();
        let mut input = CompleteInput::new(file.path, line, column);
        input.column_unit = self.client.column_unit();
        let found = file.home.project.complete(&input)?;

        let has_snippets = self.client.can("textDocument/completion/completionItem/snippetSupport");
        let mut items = Vec::new();
        for (index, item) in found.items.iter().enumerate() {
            let (text, format) = if has_snippets && !item.suffix.is_empty() {
                (format!("{}$1{}", in_snippet(&item.text), in_snippet(&item.suffix)), SNIPPET)
            } else {
                (format!("{}{}", item.text, item.suffix), PLAIN_TEXT)
            };
            let detail = protocol::label(&item.detail, DETAIL_CHARACTERS);
            let (kind, found_by) = match item.kind {
                CompletionKind::Id => (REFERENCE, format!("{} {detail}", item.label)),
                CompletionKind::Field => (FIELD, item.label.clone()),
                _ => (ENUM_MEMBER, item.label.clone()),
            };
            items.push(json!({
                "label": item.label,
                "labelDetails": { "description": detail },
                "detail": detail,
                "kind": kind,
                "filterText": found_by,
                "sortText": format!("{index:03}"),
                "insertTextFormat": format,
                "textEdit": { "range": protocol::range(found.range), "newText": text },
            }));
        }
        Ok(json!({ "isIncomplete": found.total > items.len(), "items": items }))
    }
}

fn in_snippet(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$")
}
