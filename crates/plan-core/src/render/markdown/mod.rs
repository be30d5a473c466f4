//! Markdown as HTML, read as Markdoc does: with no indented code, underlined headings or HTML.
//!
//! pulldown-cmark cannot turn those off, so it gets a copy of the text that has none (`blocks`, `guard`).
//! Its events are then written as HTML (`writer`). Boxes stay text: which of them are criteria is ours to say.

mod addresses;
mod blocks;
mod definitions;
mod guard;
#[cfg(test)]
mod tests;
mod writer;

use pulldown_cmark::{Options, Parser};

pub(super) use self::definitions::Definitions;
use self::writer::Writer;
use crate::limits;
use crate::text::lines;

/// HTML in which `<`, `>` and `"` are only ever parts of the renderer's own tags.
///
/// The lines of `text` end in `\n`, and its only other control characters are tabs and those of markers.
pub(super) fn to_html(text: &str, definitions: &mut Definitions) -> String {
    // The parser fills up short rows, so a wide table could have far more cells than the text has bytes.
    if cells(text) > text.len().min(limits::RENDERED_CELLS) {
        return format!("<pre><code>{}</code></pre>\n", writer::escape(text));
    }
    let source = definitions.prepend_to(&as_commonmark(text));
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut writer = Writer::new(definitions);
    for (event, range) in Parser::new_ext(&source, options).into_offset_iter() {
        writer.event(event, &source[range]);
    }
    writer.into_html()
}

/// A text that means in CommonMark what `text` means to Markdoc.
fn as_commonmark(text: &str) -> String {
    blocks::restate(&guard::against_html(text))
}

/// How many cells the tables in `text` have, or somewhat more.
fn cells(text: &str) -> usize {
    const MARGIN: [char; 4] = ['|', ' ', '\t', '>'];
    let mut columns = 0;
    let mut cells: usize = 0;
    for line in lines::split(text) {
        let is_rule = line.contains('-')
            && line.contains('|')
            && line.chars().all(|c| c == '-' || c == ':' || MARGIN.contains(&c));
        if is_rule {
            columns = line.split('|').filter(|cell| cell.contains('-')).count().max(columns);
        } else if line.trim_matches(lines::BLANK).is_empty() {
            columns = 0;
        }
        cells = cells.saturating_add(columns);
    }
    cells
}
