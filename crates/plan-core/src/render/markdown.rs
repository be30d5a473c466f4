//! The `markdown` crate, fenced in. It panics on some underlined headings and is quadratic in the size
//! of its input, so it gets neither those nor much text at a time.

use markdown::{CompileOptions, Constructs, LineEnding, Options, ParseOptions};
use pulldown_cmark::{Event, Parser, Tag};

use super::definitions::Definitions;
use crate::limits::RENDERED_BLOCK_BYTES as LIMIT;
use crate::text::lines;

/// Where a long text can be cut between blocks, its pieces are this small. A list is cut only at the limit.
const PIECE_BYTES: usize = 2 << 10;

/// HTML in which `<`, `>` and `"` are only ever parts of the renderer's own tags.
///
/// Tables cost the most by far, so each uses up its cells from `cells_left`.
pub(super) fn to_html(text: &str, definitions: &mut Definitions, cells_left: &mut usize) -> String {
    let options = options();
    let render = |piece: &str| {
        let left = cells_left.checked_sub(cells(piece)).filter(|_| piece.len() <= LIMIT);
        *cells_left = left.unwrap_or(*cells_left);
        let html = left.and_then(|_| {
            markdown::to_html_with_options(&definitions.prepend_to(piece), &options).ok()
        });
        html.unwrap_or_else(|| preformatted(piece)) + "\n"
    };
    pieces(text).into_iter().map(render).collect()
}

/// How many cells the tables in `text` have, or somewhat more. A short row is filled up.
fn cells(text: &str) -> usize {
    const MARGIN: [char; 4] = ['|', ' ', '\t', '>'];
    let mut columns = 0;
    let mut cells = 0;
    for line in lines::split(text) {
        let is_rule = line.contains('-')
            && line.contains(['|', ':'])
            && line.chars().all(|c| c == '-' || c == ':' || MARGIN.contains(&c));
        if is_rule {
            columns = line.trim_matches(MARGIN).split('|').count().max(columns);
        } else if line.trim_matches([' ', '\t']).is_empty() {
            columns = 0;
        }
        if columns > 0 {
            cells += line.matches('|').skip(1).count().max(columns);
        }
    }
    cells
}

/// Markdown as Markdoc reads it. Boxes stay off: which of them are criteria is ours to say.
fn options() -> Options {
    let constructs = Constructs {
        code_indented: false,
        heading_setext: false,
        html_flow: false,
        html_text: false,
        gfm_autolink_literal: true,
        gfm_strikethrough: true,
        gfm_table: true,
        ..Constructs::default()
    };
    Options {
        parse: ParseOptions {
            constructs,
            gfm_strikethrough_single_tilde: false,
            ..Default::default()
        },
        compile: CompileOptions { default_line_ending: LineEnding::LineFeed, ..Default::default() },
    }
}

fn preformatted(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<pre><code>{}</code></pre>", text.replace('"', "&quot;"))
}

/// `text` cut between blocks, or between the items of a list. Only a single block is over the limit.
fn pieces(text: &str) -> Vec<&str> {
    if text.len() <= LIMIT {
        return vec![text];
    }
    let mut depth = 0;
    let mut cuts = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if depth == 0 || depth == 1 && tag == Tag::Item {
                    let size = if depth == 0 { PIECE_BYTES } else { LIMIT };
                    cuts.push((lines::start(text, range.start), size));
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut end = 0;
    let mut size = LIMIT;
    for (cut, next_size) in cuts.into_iter().chain([(text.len(), LIMIT)]) {
        if cut - start > size && end > start {
            pieces.push(&text[start..end]);
            start = end;
        }
        if cut > end {
            (end, size) = (cut, next_size);
        }
    }
    pieces.push(&text[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_plain_text_once_the_cells_are_used_up() {
        let table = "| a | b |\n|---|:-:|\n| c | d |\nshort\n\nA | in prose\n";
        let mut left = 13;
        let mut is_formatted =
            |text| !to_html(text, &mut Definitions::of(""), &mut left).contains("<pre>");
        let texts = [table, table, table, "*Prose* still is."];
        assert_eq!(texts.map(&mut is_formatted), [true, true, false, true]);
        assert_eq!(left, 1);
    }
}
