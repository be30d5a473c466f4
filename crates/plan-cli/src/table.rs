//! Aligned columns and progress bars.

use unicode_width::UnicodeWidthStr;

use crate::style::{self, paint};

pub(crate) const ALL_IN_JSON: &str = "--format json gives them all";

/// Rows as lines, each after `indent`. A column that is empty in every row takes no room.
pub(crate) fn table<const N: usize>(
    indent: &str,
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let width = |cell: &str| style::finish(cell, false).width();
    let rows: Vec<_> = rows.into_iter().collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| width(&row[at])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).filter(|(_, wide)| *wide > 0);
        let padded: String = cells
            .map(|(cell, wide)| format!("{cell}{}", " ".repeat(wide - width(cell) + 2)))
            .collect();
        format!("{indent}{}\n", padded.trim_end())
    };
    rows.iter().map(line).collect()
}

/// An indented table of the first rows, and a line that counts the rest and says `where_else` they are.
pub(crate) fn first_rows<const N: usize>(
    rows: impl IntoIterator<Item = [String; N]>,
    where_else: &str,
) -> String {
    const SHOWN: usize = 15;
    let rows: Vec<_> = rows.into_iter().collect();
    if rows.len() <= SHOWN + 1 {
        return table("  ", rows);
    }
    let rest = paint(style::DIM, format!("and {} more; {where_else}", rows.len() - SHOWN));
    format!("{}  {rest}\n", table("  ", rows.into_iter().take(SHOWN)))
}

/// A path, with the line for what is only a part of that file.
pub(crate) fn place(path: &str, line: Option<usize>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

/// `body` under a heading, followed by a blank line; or nothing, if it is empty.
pub(crate) fn section(heading: &str, body: &str) -> String {
    if body.is_empty() {
        String::new()
    } else {
        format!("{}\n{body}\n", paint(style::HEADING, heading))
    }
}

/// It is only full when all is done.
pub(crate) fn bar(done: usize, total: usize) -> String {
    const WIDTH: usize = 20;
    let filled = (done * WIDTH).checked_div(total).unwrap_or(0);
    paint(style::GOOD, "█".repeat(filled)) + &paint(style::DIM, "░".repeat(WIDTH - filled))
}

/// "3/5", or nothing when there is nothing to count.
pub(crate) fn fraction(progress: plan_core::ops::Progress) -> String {
    if progress.total == 0 {
        String::new()
    } else {
        format!("{}/{}", progress.done, progress.total)
    }
}

/// Says how to get the rest of a list, if there is more.
pub(crate) fn rest(shown: usize, total: usize, next_offset: Option<usize>) -> String {
    let text = match next_offset {
        Some(offset) => format!("{shown} of {total} shown; --offset {offset} continues"),
        None if shown < total => format!("{shown} of {total} shown"),
        None => format!("{total} in all"),
    };
    paint(style::DIM, text)
}
