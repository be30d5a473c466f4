//! Finds the status and the date where a record writes them as prose: under a heading, after a label,
//! or in a table.

use super::status::starts_with_known;
use crate::model::Entity;
use crate::syntax::Outline;
use crate::text::{Span, lines};

/// A status under a label that is not known here would be taken for none, and so for "accepted".
pub(super) const STATUS: &[&str] = &[
    "status",
    "state",
    "decision status",
    "current status",
    "adr status",
    "statut",
    "estado",
    "stato",
    "situação",
    "durum",
    "trạng thái",
    "статус",
    "状态",
    "狀態",
    "状態",
    "ステータス",
    "상태",
];

/// A record that has no other status may keep one under this label.
pub(super) const HISTORY: &[&str] = &["status history"];

pub(super) const DATE: &[&str] = &["date"];

/// Labels count above the first section, and in a first section with one of these names.
const HEADERS: &[&str] = &["metadata", "meta", "header", "details", "document control"];

/// No label is longer than this, with all its markup.
const LABEL_BYTES: usize = 48;

/// A line with more colons than this is prose.
const FIELDS_IN_A_LINE: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    FrontMatter,
    /// The value is on the lines under a heading, or under the head of a table.
    Section,
    /// The value follows its label on one line.
    Label,
    /// The label follows another field on its line, or is a key in TOML.
    Inline,
    Table,
}

#[derive(Debug, Clone)]
pub(super) struct Place {
    pub shape: Shape,
    /// The line with the label or the heading.
    pub line: Span,
    /// All that the field says.
    pub value: Span,
}

impl Place {
    pub(super) fn has_open_box(&self, text: &str) -> bool {
        ["[ ]", "☐"].iter().any(|sign| text[self.value.clone()].contains(sign))
    }
}

/// The places of the field that has one of these `labels`, in order.
pub(super) fn find(entity: &Entity, outline: &Outline, labels: &[&str]) -> Vec<Place> {
    let text = &entity.source.text;
    let top_end = top_end(entity);
    let mut places: Vec<Place> = Vec::new();
    for line in lines::spans(text, entity.body.clone()) {
        let is_taken = places.last().is_some_and(|last| line.start < last.value.end);
        let line = lines::trim(text, line);
        // A record may be about state, and have the title "4. State" or "Status: one word for all".
        // A bare "# Status" is a section only if a status follows it.
        let is_title = line.start == entity.title_span.start
            && (text[line.clone()].contains(|c: char| c.is_ascii_digit() || c == ':')
                || text[line.clone()].starts_with('#') && !starts_with_known(&text[line.end..]));
        if is_taken || is_title || line.is_empty() || entity.is_hidden(line.start) {
            continue;
        }
        let is_at_top = line.start < top_end;
        if text[line.clone()].starts_with('|') {
            places.extend(is_at_top.then(|| in_table(text, line, labels)).flatten());
            continue;
        }
        // Further down, only a section counts. A third-level heading there is about some option.
        if !is_at_top && !text[line.clone()].starts_with("## ") {
            continue;
        }
        let Some(value) = after_label(text, line.clone(), labels) else {
            places.extend(is_at_top.then(|| inline(text, line, labels)).flatten());
            continue;
        };
        let is_heading = text[line.clone()].starts_with('#');
        if !value.is_empty() && !is_heading {
            places.push(Place { shape: Shape::Label, line, value });
        } else {
            let end = block_end(entity, outline, &line);
            let shape = if is_heading { Shape::Section } else { Shape::Label };
            places.push(Place { shape, line, value: value.start..end.max(value.end) });
        }
    }
    places
}

/// Where the lines end that stand at the top of a record and say what it is.
fn top_end(entity: &Entity) -> usize {
    let is_about_itself = |title: &str| {
        let label = title.split(':').next().unwrap_or_default();
        [HEADERS, STATUS, DATE].iter().any(|labels| is_label(label, labels))
    };
    let first = entity.sections.iter().find(|section| !is_about_itself(&section.title));
    first.map_or(entity.body.end, |section| section.span.start)
}

/// Whether a heading is that of the status.
pub(super) fn names_status(heading: &str) -> bool {
    after_label(heading, 0..heading.len(), STATUS).is_some()
}

fn is_label(written: &str, labels: &[&str]) -> bool {
    let words = written.trim_matches(|c: char| !c.is_alphabetic());
    written.len() <= LABEL_BYTES && labels.contains(&words.to_lowercase().as_str())
}

/// What follows the label that the line starts with, and its colon if it has one.
fn after_label(text: &str, line: Span, labels: &[&str]) -> Option<Span> {
    let written = &text[line.clone()];
    let (label, rest) = written.split_once([':', '：']).unwrap_or((written, ""));
    if !is_label(label, labels) {
        return None;
    }
    // The emphasis of `**Status:**` closes after the colon.
    let rest = rest.trim_start_matches(['*', '_']);
    Some(lines::trim(text, line.end - rest.len()..line.end))
}

/// A known status after its label, as in `Date: … · Status: Rejected` or `status = "rejected"`.
fn inline(text: &str, line: Span, labels: &[&str]) -> Option<Place> {
    let written = &text[line.clone()];
    for (at, sign) in written.match_indices([':', '：', '=']).take(FIELDS_IN_A_LINE) {
        let before = written[..at].trim_end_matches(['*', '_']);
        let label = before.rsplit(['·', '•', '|', '.', '>', '*']).next().unwrap_or_default();
        // In `**ADR-3** status: open`, the emphasis closes around what the status is about.
        let is_anothers =
            before[..before.len() - label.len()].ends_with('*') && label.starts_with(' ');
        let value = line.start + at + sign.len()..line.end;
        if !is_anothers && is_label(label, labels) && starts_with_known(&text[value.clone()]) {
            return Some(Place { shape: Shape::Inline, line, value });
        }
    }
    None
}

/// Where the value of a heading or of a label that is alone on its line ends.
fn block_end(entity: &Entity, outline: &Outline, label: &Span) -> usize {
    let text = &entity.source.text;
    let later = outline.headings.partition_point(|heading| heading.span.start <= label.start);
    let end = outline.headings.get(later).map_or(text.len(), |heading| heading.span.start);
    let end = end.max(label.end);
    if text[label.clone()].starts_with('#') {
        return end;
    }
    // Without a heading, only the next line with words can be meant, unless that has a label too.
    let has_words = |line: &Span| text[line.clone()].contains(char::is_alphanumeric);
    let next = lines::spans(text, label.end..end).take(4).find(has_words);
    next.filter(|line| !text[line.clone()].contains(':')).map_or(label.end, |line| line.end)
}

/// The cell beside the label, or the one under it where the labels are the heads of the columns.
fn in_table(text: &str, line: Span, labels: &[&str]) -> Option<Place> {
    let row = cells(text, line.clone());
    let column = row.iter().position(|cell| is_label(&text[cell.clone()], labels))?;
    let beside = row.get(column + 1).cloned();
    let is_value = |cell: &Span| {
        let cell = &text[cell.clone()];
        cell.starts_with(|c: char| c.is_ascii_digit()) || starts_with_known(cell)
    };
    if !is_table_head(text, &line) || beside.as_ref().is_some_and(is_value) {
        return Some(Place { shape: Shape::Table, line, value: beside? });
    }
    let below = lines::spans(text, lines::next(text, line.end)..text.len()).skip(1);
    // A row with this label may start another table, which is looked at in its turn.
    let is_own_row = |row: &Span| {
        let cells = cells(text, row.clone());
        !cells.is_empty() && !cells.into_iter().any(|cell| is_label(&text[cell], labels))
    };
    let rows: Vec<_> = below.take_while(is_own_row).collect();
    let first = rows.first()?;
    let value = cells(text, first.clone()).get(column)?.clone();
    let starts_with_status = |row: &Span| starts_with_known(&text[row.clone()]);
    if rows.len() > 1 && rows.iter().all(starts_with_status) {
        // This is a history, which is read like one under a heading.
        return Some(Place { shape: Shape::Section, line, value: first.start..rows.last()?.end });
    }
    Some(Place { shape: Shape::Table, line, value })
}

/// Whether `line` is the first row of a table, which has a rule under it.
pub(super) fn is_table_head(text: &str, line: &Span) -> bool {
    let start = lines::next(text, line.end);
    let next = &text[start..lines::end(text, start)];
    text[line.clone()].contains('|') && next.contains('-') && !next.contains(char::is_alphanumeric)
}

fn cells(text: &str, line: Span) -> Vec<Span> {
    let mut cells = Vec::new();
    let mut start = line.start;
    for cell in text[line].split('|') {
        cells.push(lines::trim(text, start..start + cell.len()));
        start += cell.len() + 1;
    }
    cells.split_off(1)
}
