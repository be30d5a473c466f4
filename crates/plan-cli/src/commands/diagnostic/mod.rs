//! How `validate` and `drift` show something that is wrong at a place in a file.

pub(crate) mod ci;

use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use plan_core::Severity;
use plan_core::ops::Issue;

use crate::style;

#[derive(Clone, Copy)]
pub(crate) struct Diagnostic<'a> {
    pub severity: Severity,
    pub rule: &'a str,
    pub path: &'a str,
    pub line: usize,
    pub column: usize,
    pub end_column: usize,
    pub message: &'a str,
    pub hint: &'a str,
}

impl<'a> From<&'a Issue> for Diagnostic<'a> {
    fn from(issue: &'a Issue) -> Self {
        Self {
            severity: issue.severity,
            rule: &issue.rule,
            path: &issue.path,
            line: issue.line,
            column: issue.column,
            end_column: issue.end_column,
            message: &issue.message,
            hint: &issue.hint,
        }
    }
}

/// The diagnostic as a compiler shows it, with its line of source.
pub(crate) fn in_place(issue: &Diagnostic, root: &Path) -> String {
    let level = match issue.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        _ => Level::INFO,
    };
    let [message, hint, path] =
        [issue.message, issue.hint, issue.path].map(|text| style::finish(text, false));
    let group = Group::with_title(level.primary_title(&message).id(issue.rule));
    let line = source_line(issue, root);
    let group = match &line {
        Some(line) => {
            let at = |column: usize| {
                line.char_indices().nth(column - 1).map_or(line.len(), |(at, _)| at)
            };
            let mark = AnnotationKind::Primary.span(at(issue.column)..at(issue.end_column));
            group.element(Snippet::source(line).path(&path).line_start(issue.line).annotation(mark))
        }
        None => group.element(Origin::path(&path).line(issue.line).char_column(issue.column)),
    };
    let group = if hint.is_empty() { group } else { group.element(Level::HELP.message(&hint)) };
    let renderer = if style::may_show_color() { Renderer::styled() } else { Renderer::plain() };
    style::trust(&renderer.render(&[group]))
}

/// `None` for a file that was not read, which may be a pipe or lie outside the project.
fn source_line(issue: &Diagnostic, root: &Path) -> Option<String> {
    let path = root.join(issue.path);
    let was_read = issue.end_column > issue.column && path.is_file();
    let text = plan_core::internal::decode(was_read.then(|| std::fs::read(path))?.ok()?)?;
    let mut lines = text.lines().flat_map(|line| line.split('\r'));
    Some(style::finish(lines.nth(issue.line - 1)?, false))
}
