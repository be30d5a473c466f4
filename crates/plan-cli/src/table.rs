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
    // Nothing follows the last column, so it needs no width.
    let cell_widths: Vec<Vec<usize>> =
        rows.iter().map(|row| row[..N - 1].iter().map(|cell| width(cell)).collect()).collect();
    let column_widths: Vec<_> =
        (0..N - 1).map(|at| cell_widths.iter().map(|row| row[at]).max().unwrap_or(0)).collect();
    let mut text = String::new();
    for (row, widths) in rows.iter().zip(&cell_widths) {
        let mut line = String::new();
        for (at, &column) in column_widths.iter().enumerate().filter(|(_, column)| **column > 0) {
            line += &row[at];
            line += &" ".repeat(column - widths[at] + 2);
        }
        line += &row[N - 1];
        text.extend([indent, line.trim_end(), "\n"]);
    }
    text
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

/// "3/5 steps", or nothing when there is nothing to count.
pub(crate) fn fraction(progress: plan_core::ops::Progress) -> String {
    if progress.total == 0 {
        String::new()
    } else {
        format!("{}/{} {}", progress.done, progress.total, progress.unit.as_str())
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
