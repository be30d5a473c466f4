//! The `todos` in the front matter of a Cursor plan.
//!
//! They are read line by line, because Cursor and its agents often leave them as invalid YAML.

use std::sync::Arc;

use super::status;
use crate::format::shared::front_matter::yaml::{self, Value};
use crate::limits;
use crate::model::{Step, StepForm};
use crate::schema::Stage;
use crate::text::words::squeeze;
use crate::text::{Source, Span, lines};

pub(super) struct Todos {
    /// From the key `todos` to the end of the last one.
    pub span: Span,
    pub steps: Vec<Step>,
    /// The start of the last todo in which no content was found.
    pub unread: Option<Span>,
}

/// A `key: value` of one todo, with the further lines of its value.
struct Entry<'a> {
    key: &'a str,
    span: Span,
    column: usize,
}

/// Gives `None` unless `front_matter` lists a todo that has a content.
pub(super) fn read(source: &Arc<Source>, front_matter: Span) -> Option<Todos> {
    let text = &source.text;
    let mut rest = lines::spans(text, front_matter);
    let mut span = rest.find(|line| text[line.clone()].trim_end() == "todos:")?;
    let mut todos: Vec<Vec<Entry>> = Vec::new();
    let mut dash_column = None;
    for line in rest {
        let words = lines::trim(text, line.clone());
        let written = &text[words.clone()];
        let indent = words.start - line.start;
        if written.is_empty() || written.starts_with('#') {
            continue;
        }
        let after_dash = written.strip_prefix("- ").or((written == "-").then_some(""));
        let after_dash = after_dash.filter(|_| *dash_column.get_or_insert(indent) >= indent);
        if after_dash.is_some() {
            todos.push(Vec::new());
        }
        let start = words.end - after_dash.map_or(written, str::trim_start).len();
        let column = start - line.start;
        let key = text[start..words.end].split_once(':').map_or("", |(key, _)| key);
        let todo = todos.last_mut()?;
        if column == 0 && !is_out_of_line(key, todo) {
            break;
        }
        match todo.last_mut() {
            Some(last) if column > last.column => last.span.end = words.end,
            _ if start == words.end => {}
            _ => todo.push(Entry { key, span: start..words.end, column }),
        }
        span.end = words.end;
    }
    let mut steps = Vec::new();
    let mut unread = None;
    for todo in todos.iter().take(limits::PARTS) {
        match step(source, todo) {
            Some(step) => steps.push(step),
            None => unread = todo.first().map(|entry| entry.span.clone()).or(unread),
        }
    }
    (!steps.is_empty()).then_some(Todos { span, steps, unread })
}

/// Whether a key at the margin belongs to `todo`, whose lines have lost their indentation.
fn is_out_of_line(key: &str, todo: &[Entry]) -> bool {
    let has = |key| todo.iter().any(|entry| entry.key == key);
    let has_lost_it = todo.iter().any(|entry| entry.column == 0);
    !has(key) && (key == "content" || has_lost_it && matches!(key, "status" | "dependencies"))
}

fn step(source: &Arc<Source>, todo: &[Entry]) -> Option<Step> {
    let text = &source.text;
    let entry = |key| todo.iter().find(|entry| entry.key == key);
    let value =
        |entry: &Entry| lines::trim(text, entry.span.start + entry.key.len() + 1..entry.span.end);
    let content = entry("content")?;
    let span = todo.first()?.span.start..todo.last()?.span.end;
    let mut step = Step::new(source, span, StepForm::Todo);
    step.action = value(content);
    step.text = Some(squeeze(&content_text(text, content.span.clone(), step.action.clone())));
    step.mark = content.span.end..content.span.end;
    if let Some(status) = entry("status") {
        let value = value(status);
        let word = text[value.clone()].trim_start_matches(['"', '\'']);
        let start = value.end - word.len();
        let length = word.find(['"', '\'', '#', '\n', '\r']).unwrap_or(word.len());
        step.mark = start..start + word[..length].trim_end().len();
        step.boxed = true;
        step.done = status::stage_at_start(&text[step.mark.clone()]) == Some(Stage::Achieved);
    }
    Some(step)
}

/// The text of the `content` in `entry`. Where that is no YAML, it is all of `value`.
fn content_text(text: &str, entry: Span, value: Span) -> String {
    let mapping = yaml::mapping(text, entry).unwrap_or_default();
    let written = &text[value];
    match mapping.entries.into_iter().next().map(|entry| entry.value) {
        // YAML would take the end of "Close issue #12" for a comment.
        Some(Value::Scalar(content, _)) if written.starts_with(['"', '\'', '>', '|']) => content,
        _ => {
            let unquoted = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            unquoted.unwrap_or(written).to_owned()
        }
    }
}
