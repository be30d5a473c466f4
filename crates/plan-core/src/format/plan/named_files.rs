//! The files that other dialects name: under a label such as `**Files:**` in each step, or under a
//! heading such as Critical Files. They may be items, the rows of a table, or a run on one line.

use std::collections::HashSet;

use super::after_box;
use super::files::{MAX_PATH_BYTES, badge, note, verb, without_lines};
use super::landmarks::Landmark;
use super::spelling::{Topic, Unit};
use crate::limits;
use crate::model::{Badge, Entity, PlannedFile};
use crate::text::{Span, lines};

/// Each path once, as it is first named.
pub(super) fn read(entity: &Entity, landmarks: &[Landmark]) -> Vec<PlannedFile> {
    let text = &entity.source.text;
    let mut files = Vec::new();
    // The level of the heading for files that the landmark stands under, and its badge.
    let mut section: Option<(usize, Option<Badge>)> = None;
    let mut file_item_end = 0;
    for (index, landmark) in landmarks.iter().enumerate() {
        if let Some(level) = landmark.level() {
            section = match (landmark.topic, section) {
                (Some(Topic::Files(badge)), _) => Some((level, badge)),
                (None, Some((outer, _))) if level > outer && !is_task(landmark) => {
                    Some((outer, None))
                }
                _ => None,
            };
        }
        let next = landmarks.get(index + 1).map_or(entity.body.end, |next| next.line.start);
        let listed = match landmark.under {
            Some(Topic::Files(badge)) => Some(badge),
            _ => section.map(|(_, badge)| badge),
        };
        if let (Some(Topic::Files(badge)), Some(value)) = (landmark.topic, &landmark.value) {
            let own = value.start.min(next)..value.end.min(next);
            run_of_paths(text, own.clone(), badge, &mut files);
            table(entity, own, badge, &mut files);
        } else if let (Some(badge), Some(item)) = (listed, landmark.item()) {
            // What is listed under a file says what changes in it.
            if item.span.start >= file_item_end {
                let before = files.len();
                run_of_paths(text, after_box(text, item), badge, &mut files);
                if files[before..].iter().any(|file| !file.path.ends_with('/')) {
                    file_item_end = item.span.end;
                }
            }
        } else if let Some((_, badge)) = section {
            table(entity, landmark.line.end..next.max(landmark.line.end), badge, &mut files);
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.path.clone()));
    files.truncate(limits::PARTS);
    files
}

fn is_task(heading: &Landmark) -> bool {
    heading.unit().is_some_and(|unit| unit != Unit::Bare)
}

/// Adds the paths that `within` starts with, as in "Modify: `a.rs` (the timer), `b.rs` — why".
fn run_of_paths(text: &str, within: Span, usual: Option<Badge>, files: &mut Vec<PlannedFile>) {
    let mut rest = within;
    let mut said = usual;
    while files.len() < limits::PARTS {
        let announced = verb(&text[rest.clone()]);
        if let Some((badge, length)) = announced {
            said = badge;
            rest.start += length;
        }
        let Some((name, after)) = path(text, rest.clone(), announced.is_some()) else { return };
        let tail = &text[after..rest.end];
        let (own_badge, after_badge) = badge(tail);
        // A remark in brackets may stand between two paths.
        let remark = tail.trim_start().strip_prefix('(').and_then(|inside| inside.split_once(')'));
        let following = remark.map_or(tail, |(_, following)| following);
        let next = following.trim_start_matches([',', ';', ' ', '\n', '\r', '→', '+']);
        let next = next.strip_prefix("and ").unwrap_or(next);
        let has_more = next.starts_with('`') || verb(next).is_some();
        let end = if has_more { rest.end - following.len() } else { rest.end };
        let start =
            (rest.end - note(after_badge).trim_start_matches(['.', ';', ',']).len()).min(end);
        files.push(PlannedFile {
            path: text[name.clone()].to_owned(),
            badge: own_badge.or(said),
            note: lines::trim(text, start..end),
            span: name.start..end,
            name,
            is_group: false,
            is_listed: false,
        });
        if !has_more {
            return;
        }
        rest.start = rest.end - next.len();
    }
}

/// The path that `within` starts with, and where its markup ends.
fn path(text: &str, within: Span, is_announced: bool) -> Option<(Span, usize)> {
    let written = text[within.clone()].trim_start();
    let start = written.trim_start_matches(['*', '[', '`']);
    let is_code = written[..written.len() - start.len()].ends_with('`');
    let ends_path = |c: char| c == '`' || !is_code && (c.is_whitespace() || "*],".contains(c));
    let length = start.find(ends_path).unwrap_or(start.len());
    let name = without_lines(start[..length].trim_end_matches([':', ';']));
    let mut after = start[length..].trim_start_matches(['`', '*']);
    if let Some(destination) = after.strip_prefix("](") {
        let end = destination.find(char::is_whitespace).unwrap_or(destination.len());
        after = destination[destination[..end].rfind(')')? + 1..].trim_start_matches(['`', '*']);
    }

    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let has_extension = extension.starts_with(|c: char| c.is_ascii_lowercase())
        && extension.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    // Outside code, "and/or" is no path.
    let has_path_form = has_extension || is_code && (is_announced || name.contains('/'));
    let is_other =
        name.contains(char::is_whitespace) || name.contains("::") || name.contains("://");
    if !has_path_form || is_other || name.is_empty() || name.ends_with(')') {
        return None;
    }
    let at = within.end - start.len();
    (name.len() <= MAX_PATH_BYTES).then(|| (at..at + name.len(), within.end - after.len()))
}

/// Adds the file of each row that has a path in one of its first two cells.
fn table(entity: &Entity, within: Span, usual: Option<Badge>, files: &mut Vec<PlannedFile>) {
    let text = &entity.source.text;
    for row in lines::spans(text, within).map(|line| lines::trim(text, line)) {
        if !text[row.clone()].starts_with('|') || entity.is_hidden(row.start) {
            continue;
        }
        let mut cells = Vec::new();
        let mut start = row.start;
        for cell in text[row].split('|') {
            cells.push(lines::trim(text, start..start + cell.len()));
            start += cell.len() + 1;
        }
        cells.retain(|cell| !cell.is_empty());
        let badge_of = |cell: &Span| {
            let word = text[cell.clone()].trim_matches(['*', '`']);
            Badge::named(word).or_else(|| verb(word).filter(|(_, length)| *length == word.len())?.0)
        };
        let said = cells.iter().find_map(badge_of).or(usual);
        let before = files.len();
        for (index, cell) in cells.iter().enumerate().take(2) {
            run_of_paths(text, cell.clone(), said, files);
            if let Some(file) = files.get_mut(before) {
                let remark = cells[index + 1..].iter().rfind(|cell| badge_of(cell).is_none());
                file.note = remark.unwrap_or(&file.note).clone();
                break;
            }
        }
    }
}
