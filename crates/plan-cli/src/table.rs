//! Aligned columns and progress bars.

use unicode_width::UnicodeWidthStr;

use crate::style::{self, paint};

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
