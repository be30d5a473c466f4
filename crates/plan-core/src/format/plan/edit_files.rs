//! Adds, rewords and removes the files that a plan names, in lists, in tables and in runs on one line.

use super::{files, read};
use crate::format::Document;
use crate::format::shared::content::items::{self, Marker};
use crate::format::shared::content::sections;
use crate::format::shared::prose;
use crate::model::{Entity, PlannedFile};
use crate::schema::{Schema, SectionRole};
use crate::text::{Span, Splice, lines};
use crate::{Error, Result};

pub(super) fn add(
    document: &Document,
    plan: &Entity,
    given: &str,
    schema: &Schema,
) -> Result<Splice> {
    let text = &plan.source.text;
    let line = line(given, schema);
    // In a plan of our own, a new list under Files would hide the files that are named elsewhere.
    let is_in_reach = |file: &&PlannedFile| {
        let section = plan.section_at(file.name.start);
        !read::is_undeclared(plan)
            || section.is_some_and(|section| section.role == Some(SectionRole::Files))
    };
    let mut last: Option<Span> = None;
    for file in plan.files.iter().filter(is_in_reach) {
        let is_nested = last.as_ref().is_some_and(|last| file.name.start < last.end);
        if !is_nested && Marker::at(text, file.name.start).is_some() {
            last = Some(plan.item_block(file.name.start..file.span.end));
        }
    }
    match last {
        Some(block) => Ok(items::add_after(plan, block, &line)),
        None => sections::append(document, plan, SectionRole::Files, &format!("- {line}")),
    }
}

/// A path alone keeps the badge and the note. A whole line replaces them.
pub(super) fn reword(plan: &Entity, index: usize, given: &str, schema: &Schema) -> Result<Splice> {
    let text = &plan.source.text;
    let file = &plan.files[index];
    let (path, rest) = split_path(given);
    let folder = file.path.strip_suffix(plan.text(file.name.clone())).unwrap_or_default();
    let Some(name) = path.strip_prefix(folder) else {
        let message = format!("{} is listed under {folder}, and {path} is not in there", file.path);
        return Err(Error::invalid(message).with_hint("remove the one, and add the other"));
    };
    if rest.is_empty() {
        return Ok(Splice::replace(file.name.clone(), name));
    }
    if is_in_table(text, file) {
        let message = format!("{} is in a table, where only its path can be reworded", file.path);
        return Err(
            Error::invalid(message).with_hint("give the path alone, and `replace` the other cells")
        );
    }
    let mut entry = entry(text, file);
    if !text[entry.end..lines::end(text, entry.end)].trim_matches([' ', '.']).is_empty() {
        let message =
            format!("other files follow {} on its line, so it can have no note", file.path);
        return Err(Error::invalid(message).with_hint("give the path alone"));
    }
    // A word such as "Modify:" would contradict a new badge.
    if files::badge(rest).0.is_some() {
        entry.start = with_verb(text, entry.start);
    }
    Ok(Splice::replace(entry, line(&format!("`{name}`{rest}"), schema)))
}

pub(super) fn remove(plan: &Entity, index: usize) -> Vec<Splice> {
    let text = &plan.source.text;
    let file = &plan.files[index];
    let entry = entry(text, file);
    let line = lines::start(text, entry.start)..lines::end(text, entry.end);
    let before = text[line.start..entry.start].trim_end();
    let after = text[entry.end..line.end].trim_start_matches([',', ';', ' ', '+', '→']);
    let after = after.strip_prefix("and ").unwrap_or(after);
    if after.starts_with('`') {
        return vec![Splice::delete(entry.start..line.end - after.len())];
    }
    if !after.is_empty() && files::verb(after).is_some() {
        return vec![Splice::delete(with_verb(text, entry.start)..line.end - after.len())];
    }
    if let Some(other) = before.rfind('`').filter(|_| !is_in_table(text, file)) {
        let remark = before[other..].rfind(')').unwrap_or(0);
        return vec![Splice::delete(line.start + other + remark + 1..entry.end)];
    }
    if Marker::at(text, line.start).is_some() {
        return items::remove(plan, plan.item_block(entry));
    }
    vec![items::delete_lines(text, line)]
}

/// From the markup before the path to the end of the note.
fn entry(text: &str, file: &PlannedFile) -> Span {
    text[..file.name.start].trim_end_matches(['`', '*', '[']).len()..file.span.end
}

/// Where a word such as "Modify:" starts that stands just before `at`, or else `at`.
fn with_verb(text: &str, at: usize) -> usize {
    let before = text[lines::start(text, at)..at].trim_end();
    let word = before.rsplit(' ').next().unwrap_or_default();
    let start = lines::start(text, at) + before.len() - word.len();
    let is_verb =
        files::verb(word).is_some_and(|(badge, length)| badge.is_some() && length == word.len());
    if is_verb { start } else { at }
}

fn is_in_table(text: &str, file: &PlannedFile) -> bool {
    text[lines::start(text, file.name.start)..].trim_start().starts_with('|')
}

/// The path that a caller's line starts with, and its badge and note.
fn split_path(given: &str) -> (&str, &str) {
    let given = given.trim();
    if let Some(parts) = given.strip_prefix('`').and_then(|rest| rest.split_once('`')) {
        return parts;
    }
    let ends = [" (", " — ", " – ", " - ", ": "].into_iter().filter_map(|sign| given.find(sign));
    let first_word = given.find(' ').filter(|&at| given[..at].contains('.'));
    given.split_at(ends.chain(first_word).min().unwrap_or(given.len()))
}

fn line(given: &str, schema: &Schema) -> String {
    let (path, rest) = split_path(given);
    prose::line(&format!("`{path}`{rest}"), schema)
}
