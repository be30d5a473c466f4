//! The `markdown` crate, fenced in. It panics on some underlined headings and is quadratic in the size
//! of its input, so it gets neither those nor much text at a time.

use markdown::{CompileOptions, Constructs, LineEnding, Options, ParseOptions};
use pulldown_cmark::{Event, Parser, Tag};

use crate::limits::RENDERED_BLOCK_BYTES as LIMIT;

/// HTML in which `<`, `>` and `"` are only ever parts of the renderer's own tags.
pub(super) fn to_html(text: &str) -> String {
    let options = options();
    let render = |piece: &str| {
        let html = (piece.len() <= LIMIT).then(|| markdown::to_html_with_options(piece, &options));
        html.and_then(Result::ok).unwrap_or_else(|| preformatted(piece)) + "\n"
    };
    pieces(text).into_iter().map(render).collect()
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
    let (mut depth, mut cuts) = (0, Vec::new());
    for (event, range) in Parser::new(text).into_offset_iter() {
        match event {
            Event::Start(tag) => {
                if depth == 0 || depth == 1 && tag == Tag::Item {
                    cuts.push(crate::text::lines::start(text, range.start));
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    let (mut pieces, mut start, mut end) = (Vec::new(), 0, 0);
    for cut in cuts.into_iter().chain([text.len()]) {
        if cut - start > LIMIT && end > start {
            pieces.push(&text[start..end]);
            start = end;
        }
        end = cut.max(end);
    }
    pieces.push(&text[start..]);
    pieces
}
