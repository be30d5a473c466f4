//! The items under Files: `path (badge) — note`, flat or nested under their folders.

use super::after_box;
use super::spelling::{FILE_VERBS, is_among};
use crate::model::{Badge, Entity, PlannedFile};
use crate::schema::SectionRole;
use crate::syntax::Outline;
use crate::text::{Span, lines};

const SEPARATORS: [char; 4] = ['—', '–', '-', ':'];

/// Longer than any path in a real project. Each file repeats the path of its folder.
pub(super) const MAX_PATH_BYTES: usize = 512;

pub(super) fn read(entity: &Entity, outline: &Outline) -> Vec<PlannedFile> {
    let text = &entity.source.text;
    let mut files: Vec<PlannedFile> = Vec::new();
    // The folder items that hold the current one: where each ends, and its path.
    let mut folders: Vec<(usize, String)> = Vec::new();
    for (index, item) in outline.items.iter().enumerate() {
        let listed =
            entity.section_at(item.span.start).is_some_and(|s| s.role == Some(SectionRole::Files));
        if !listed
            || item.quoted
            || files.last().is_some_and(|last| item.span.start < last.span.end)
        {
            continue;
        }
        folders.retain(|(end, _)| item.span.start < *end);
        let mut lead = after_box(text, item);
        let announced = verb(&text[lead.clone()]);
        lead.start += announced.map_or(0, |(_, length)| length);
        let Some((mut name, badge, note)) = entry(text, lead) else { continue };
        let is_listed = announced.is_none();
        let badge = badge.or(announced.and_then(|(badge, _)| badge));
        name.end = name.start + without_lines(&text[name.clone()]).len();
        let folder = folders.last().map_or("", |(_, path)| path);
        let written = &text[name.clone()];
        let path = [if written.starts_with(folder) { "" } else { folder }, written].concat();
        if path.len() > MAX_PATH_BYTES {
            continue;
        }
        let span = lines::trim(text, item.span.clone());
        let holds_more =
            outline.items.get(index + 1).is_some_and(|next| next.span.start < span.end);
        if path.ends_with('/') && holds_more {
            folders.push((span.end, path.clone()));
            let span = span.start..item.lead.end;
            let note = lines::trim(text, note..span.end);
            files.push(PlannedFile { path, badge, name, note, span, is_group: true, is_listed });
        } else {
            let note = lines::trim(text, note.min(span.end)..span.end);
            files.push(PlannedFile { path, badge, name, note, span, is_group: false, is_listed });
        }
    }
    files
}

/// The badge and the length of a word such as "Modify:" that `line` starts with.
pub(super) fn verb(line: &str) -> Option<(Option<Badge>, usize)> {
    let start = line.trim_start_matches(['*', ' ']);
    let after = start.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let word = &start[..start.len() - after.len()];
    let rest = after.trim_start_matches(['*', ':', ' ']);
    let gap = &after[..after.len() - rest.len()];
    let precedes_code = gap.ends_with(' ') && rest.starts_with('`');
    let is_set_off = gap.contains(':') || rest.is_empty() || precedes_code;
    if !is_set_off {
        return None;
    }
    let listed = FILE_VERBS.iter().find(|(_, spellings)| is_among(word, spellings));
    let badge = Badge::named(word).map(Some).or(listed.map(|(badge, _)| *badge))?;
    Some((badge, line.len() - rest.len()))
}

/// `path` without the numbers of lines that it may end in, as `a.rs:10-24` and `a.rs#L10` do.
pub(super) fn without_lines(path: &str) -> &str {
    let before = path.trim_end_matches(|c: char| c.is_ascii_digit() || "-–,~+L :#".contains(c));
    let tail = &path[before.len()..];
    match tail.find([':', '#']) {
        Some(at) if !before.is_empty() && tail[at..].contains(|c: char| c.is_ascii_digit()) => {
            &path[..before.len() + at]
        }
        _ => path,
    }
}

/// The path, the badge and where the note starts; `None` for an item that is a remark.
fn entry(text: &str, lead: Span) -> Option<(Span, Option<Badge>, usize)> {
    let line = &text[lead.clone()];
    let start = line.trim_start_matches(['*', '[', '`']);
    let opening = &line[..line.len() - start.len()];
    let length = match opening.chars().next_back() {
        Some('`') => start.find('`')?,
        Some('[') if start.contains("](") => start.find("](")?,
        Some('*') if opening.len() > 1 && start.contains("**") => start.find("**")?,
        _ => return entry_without_markup(text, lead),
    };
    let name = lead.end - start.len()..lead.end - start.len() + length;
    let mut rest = start[length..].trim_start_matches(['*', '`']);
    if let Some(destination) = rest.strip_prefix("](") {
        rest = destination.split_once(')')?.1.trim_start_matches('*');
    }
    // Several files in one item are left as their writer put them.
    if rest.starts_with(',') {
        return None;
    }
    let (badge, rest) = badge(rest);
    let path = &text[name.clone()];
    let is_path = opening.ends_with('`') || badge.is_some() || path.contains(['/', '.']);
    (is_path && !path.is_empty()).then(|| (name, badge, lead.end - note(rest).len()))
}

fn entry_without_markup(text: &str, lead: Span) -> Option<(Span, Option<Badge>, usize)> {
    let line = &text[lead.clone()];
    let word = line.split(char::is_whitespace).next()?.trim_end_matches(':');
    // A path with spaces in it ends at its badge.
    let spaced = line.split(['—', '–', '\n', '\r', '`']).next()?.split_once(" (");
    let spaced = spaced.map(|(path, _)| path).filter(|path| {
        !path.contains(" - ") && !path.contains(": ") && badge(&line[path.len()..]).0.is_some()
    });
    let path = spaced.unwrap_or(word).trim_end();
    let (badge, rest) = badge(&line[path.len()..]);
    let stands_alone = rest.trim().is_empty() || rest.trim_start().starts_with(SEPARATORS);
    let is_path =
        path.trim_end_matches('.').contains(['/', '.']) && (stands_alone || path.contains('/'));
    let name = lead.start..lead.start + path.len();
    (!path.is_empty() && (badge.is_some() || is_path))
        .then(|| (name, badge, lead.end - note(rest).len()))
}

/// The badge that `rest` starts with, in brackets or emphasis, and what follows it.
pub(super) fn badge(rest: &str) -> (Option<Badge>, &str) {
    let marked = note(rest);
    let word = marked.trim_start_matches(['(', '[', '*', '_', '`']);
    let after = word.trim_start_matches(char::is_alphabetic);
    let closed = after.trim_start_matches([')', ']', '*', '_', '`']);
    // With more in its brackets, as in `(modified, a little)`, all of that is the note as well.
    if marked.starts_with('(') && after.starts_with([',', ';']) {
        return (Badge::named(&word[..word.len() - after.len()]), rest);
    }
    let is_enclosed = word.len() < marked.len() && closed.len() < after.len();
    match Badge::named(&word[..word.len() - after.len()]).filter(|_| is_enclosed) {
        Some(badge) => (Some(badge), closed),
        None => (None, rest),
    }
}

/// `rest` without the dash or colon that sets it off.
pub(super) fn note(rest: &str) -> &str {
    let rest = rest.trim_start();
    let after = rest.trim_start_matches(SEPARATORS);
    // The dashes of `--flag` are the note's own.
    if rest.starts_with('-') && !after.is_empty() && !after.starts_with(char::is_whitespace) {
        return rest;
    }
    after.trim_start()
}
