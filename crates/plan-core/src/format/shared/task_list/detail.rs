//! Adds a line below a task, where its tool keeps the details.

use super::line::Line;
use crate::model::Entity;
use crate::text::{Splice, lines};

/// Puts `words` last among the task's own lines, and so before its subtasks.
pub(super) fn addition(task: &Entity, words: &str) -> Splice {
    let text = &task.source.text;
    let start = lines::start(text, task.body.start);
    let first = Line::read(text, start..lines::end(text, start));
    let end = lines::end(text, task.body.end);
    let below = lines::spans(text, start..end).skip(1).map(|span| Line::read(text, span));
    let mut details = below.filter(|line| line.is_item() && !task.is_hidden(line.span.start));

    let is_heading = first.level > 0;
    let margin = match details.find(|line| is_heading || line.indent > first.indent) {
        Some(detail) => format!("{}{}", indentation(text, &detail), bullet(text, &detail)),
        None if is_heading => "\n-".to_owned(),
        None => {
            let width = first.marker.len().max(1) + 1;
            format!("{}{}{}", indentation(text, &first), " ".repeat(width), bullet(text, &first))
        }
    };
    Splice::insert(end, format!("\n{margin} {words}"))
}

fn indentation<'t>(text: &'t str, line: &Line) -> &'t str {
    &text[lines::start(text, line.span.start)..line.span.start]
}

fn bullet<'t>(text: &'t str, line: &Line) -> &'t str {
    match &text[line.marker.clone()] {
        sign @ ("*" | "+") => sign,
        _ => "-",
    }
}
