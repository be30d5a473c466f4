//! Reads the tasks of a change, and counts them just as OpenSpec does.

use std::collections::HashSet;
use std::sync::Arc;

use super::checks::{Faults, Kind, and_more};
use super::scan::{Line, Lines};
use crate::model::Criterion;
use crate::text::words::{excerpt, leading_number};
use crate::text::{Source, Span, lines};

/// The boxes of a file under any list marker and at any depth, even in code and in comments.
pub(super) fn read(source: &Arc<Source>) -> Vec<Criterion> {
    let mut tasks: Vec<Criterion> = Vec::new();
    let mut may_go_on = false;
    for line in Lines::of(&source.text) {
        if let Some(mark) = mark(&line) {
            tasks.push(Criterion {
                source: source.clone(),
                text: source.text[mark.end + 1..line.span.end].trim().to_owned(),
                checked: source.text[mark.clone()].trim().eq_ignore_ascii_case("x"),
                mark,
                boxed: true,
            });
            may_go_on = !line.is_code;
        } else if let Some(task) = tasks.last_mut().filter(|_| may_go_on && is_wrapped(&line)) {
            task.text.extend([" ", line.text.trim()]);
        } else {
            may_go_on = false;
        }
    }
    tasks
}

/// What follows the marker of a list item.
fn after_marker(line: &str) -> Option<&str> {
    let words = line.trim_start();
    let after_digits = words.trim_start_matches(|c: char| c.is_ascii_digit());
    match words.len() - after_digits.len() {
        0 => words.strip_prefix(['-', '*', '+']),
        1..=9 => after_digits.strip_prefix(['.', ')']),
        _ => None,
    }
}

fn is_list_item(line: &Line) -> bool {
    !line.is_code && after_marker(line.text).is_some_and(|rest| rest.starts_with(lines::BLANK))
}

/// Whether a line goes on with the sentence of the task above it.
fn is_wrapped(line: &Line) -> bool {
    line.text.starts_with(lines::BLANK)
        && !line.is_code
        && !line.is_blank()
        && !is_list_item(line)
        && !line.text.trim_start().starts_with(['>', '|', '#', '<'])
}

/// What stands between the brackets, if the line is a task.
fn mark(line: &Line) -> Option<Span> {
    let opened = after_marker(line.text)?.trim_start().strip_prefix('[')?;
    let (inside, rest) = opened.split_once(']')?;
    let sign = inside.trim();
    let is_link = rest.starts_with(['(', '[']) && (inside.is_empty() || !sign.is_empty());
    // The tool allows one sign, and counts in units of UTF-16.
    if sign.encode_utf16().nth(1).is_some() || is_link {
        return None;
    }
    let start = line.span.end - opened.len();
    Some(start..start + inside.len())
}

/// Notes where the tasks of a file are not what its writer is likely to think.
pub(super) fn check(source: &Arc<Source>, faults: &mut Faults) {
    let text = &source.text;
    let mut has_task = false;
    let mut first_item = None;
    let mut hidden = Vec::new();
    let mut is_in_comment = false;
    let mut group = None;
    let mut numbers = HashSet::new();
    let mut misnumbered = Vec::new();
    for line in Lines::of(text) {
        if let Some((2, title)) = line.heading() {
            group = title.split_once(". ").and_then(|(number, _)| number.parse::<u64>().ok());
        }
        let is_hidden = line.is_code || is_in_comment;
        is_in_comment |= !line.is_code && line.text.trim_start().starts_with("<!--");
        is_in_comment &= !line.text.contains("-->");
        let Some(mark) = mark(&line) else {
            if first_item.is_none() && !is_hidden && is_list_item(&line) {
                first_item = Some(line.span);
            }
            continue;
        };
        has_task = true;
        if is_hidden {
            hidden.push(line.span);
            continue;
        }
        let number = leading_number(text[mark.end + 1..line.span.end].trim_start());
        let (Some(group), Some(number)) = (group, number) else { continue };
        let Some((own_group, _)) = number.split_once('.') else { continue };
        let number = excerpt(number);
        if own_group.parse() != Ok(group) {
            misnumbered.push((line.span, format!("has task {number} in group {group}")));
        } else if !numbers.insert(number.clone()) {
            misnumbered.push((line.span, format!("has a second task {number}")));
        }
    }
    if let Some((span, says)) = misnumbered.first() {
        let says = format!("{says}{}", and_more(misnumbered.len() - 1));
        faults.add(Kind::Task, source, span, &says, "give it a free number in its group");
    }
    if let Some(first) = hidden.first() {
        let says = format!(
            "has a box in code or a comment, which OpenSpec counts as a task{}",
            and_more(hidden.len() - 1)
        );
        faults.add(Kind::Task, source, first, &says, "if it is no task, take its list marker away");
    }
    if let Some(item) = first_item.filter(|_| !has_task) {
        let says = "has a list without boxes, and so has no tasks";
        faults.add(Kind::Unseen, source, &item, says, "write each task as `- [ ] 1.1 Text`");
    }
}
