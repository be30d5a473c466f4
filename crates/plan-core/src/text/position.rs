//! Lines and columns, in the unit that an editor counts in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lines;

/// The bytes between two landmarks.
pub(super) const STRIDE: usize = 1024;

/// What a column counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ColumnUnit {
    /// Unicode scalar values, as everywhere else.
    #[default]
    Scalars,
    /// UTF-16 code units, as in JavaScript's strings.
    #[serde(rename = "utf-16")]
    Utf16,
    /// Bytes of UTF-8.
    #[serde(rename = "utf-8")]
    Utf8,
}

/// A place between two characters of a file. A byte order mark takes no column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TextPosition {
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
}

/// A stretch of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TextRange {
    /// Where it starts.
    pub start: TextPosition,
    /// The place just past it.
    pub end: TextPosition,
}

impl TextPosition {
    /// The place at this line and column, both from 1.
    pub fn new(line: usize, column: usize) -> Self {
        Self { line, column }
    }
}

impl TextRange {
    /// The stretch from `start` up to `end`.
    pub fn new(start: TextPosition, end: TextPosition) -> Self {
        Self { start, end }
    }
}

impl ColumnUnit {
    fn width(self, c: char) -> usize {
        match self {
            Self::Scalars => 1,
            Self::Utf16 => c.len_utf16(),
            Self::Utf8 => c.len_utf8(),
        }
    }
}

/// A place whose position is known, so that finding another takes a bounded walk even on one huge line.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Landmark {
    at: usize,
    lines_before: usize,
    /// What stands before it on its line, in each unit.
    scalars: usize,
    utf16: usize,
    utf8: usize,
}

impl Landmark {
    /// One for each [`STRIDE`] of `text`.
    pub(super) fn all(text: &str) -> Vec<Self> {
        let mut found = vec![Self::default()];
        for stride in 1..=text.len() / STRIDE {
            found.push(found[stride - 1].moved_to(text, text.floor_char_boundary(stride * STRIDE)));
        }
        found
    }

    pub(super) fn moved_to(self, text: &str, at: usize) -> Self {
        let passed = &text[self.at..at];
        let is_lone = |&cr: &usize| !text[self.at + cr..].starts_with("\r\n");
        let breaks = memchr::memchr_iter(b'\n', passed.as_bytes()).count()
            + memchr::memchr_iter(b'\r', passed.as_bytes()).filter(is_lone).count();
        let line_start = lines::start(passed, passed.len());
        let before = if line_start == 0 { self } else { Self::default() };
        let on_line = &passed[line_start..];
        Self {
            at,
            lines_before: self.lines_before + breaks,
            scalars: before.scalars + on_line.chars().count(),
            utf16: before.utf16 + on_line.chars().map(char::len_utf16).sum::<usize>(),
            utf8: before.utf8 + on_line.len(),
        }
    }

    pub(super) fn position(self, unit: ColumnUnit) -> TextPosition {
        let before = match unit {
            ColumnUnit::Scalars => self.scalars,
            ColumnUnit::Utf16 => self.utf16,
            ColumnUnit::Utf8 => self.utf8,
        };
        TextPosition { line: self.lines_before + 1, column: before + 1 }
    }
}

/// Where `position` is in `text`, if that has such a line. A column past the end of its line is that
/// end, and one within a character is that character's start.
pub(crate) fn offset(text: &str, position: TextPosition, unit: ColumnUnit) -> Option<usize> {
    let mut start = 0;
    for _ in 1..position.line {
        if lines::end(text, start) == text.len() {
            return None;
        }
        start = lines::next(text, start);
    }
    let end = lines::end(text, start);
    let mut column = 1;
    for (at, c) in text[start..end].char_indices() {
        column += unit.width(c);
        if column > position.column {
            return Some(start + at);
        }
    }
    Some(end)
}

#[cfg(test)]
mod tests {
    use super::ColumnUnit::*;
    use super::*;
    use crate::text::Source;

    #[test]
    fn every_place_goes_there_and_back_in_every_unit() {
        let text = format!("a😀é\r\nb\rc\n{}x\r\n", "😀é".repeat(500));
        let source = Source::decode("a.md".into(), text.clone().into_bytes());
        let is_place = |&at: &usize| text.is_char_boundary(at) && !text[..at].ends_with("\r");
        for at in (0..=text.len()).filter(is_place) {
            for unit in [Scalars, Utf16, Utf8] {
                assert_eq!(offset(&text, source.position_in(at, unit), unit), Some(at));
            }
        }
        let after_accent = [Scalars, Utf16, Utf8].map(|unit| source.position_in(7, unit).column);
        assert_eq!(after_accent, [4, 5, 8]);
        assert_eq!(source.position_in(text.len(), Utf8), TextPosition { line: 5, column: 1 });
    }

    #[test]
    fn a_column_that_is_no_place_gives_the_one_before() {
        let at = |line, column| offset("a😀\r\nb", TextPosition { line, column }, Utf16);
        assert_eq!([at(1, 3), at(1, 99), at(2, 99), at(3, 1)], [Some(1), Some(5), Some(8), None]);
    }
}
