//! One line of Markdown as plain text, and back.

use pulldown_cmark::{Event, Options, Parser};

use super::mask::NO_BREAK_SPACE;
use crate::text::words::squeeze;

/// The text of a heading such as ``## The `ref` tag``, without its markup.
pub(crate) fn heading_text(heading: &str) -> String {
    simple_text(heading).unwrap_or_else(|| parsed_text(heading))
}

/// Most headings have no markup, or only code between single backticks, and need no parser.
fn simple_text(heading: &str) -> Option<String> {
    let has_markup = |prose: &str| {
        prose.bytes().any(|byte| matches!(byte, b'*' | b'_' | b'[' | b'<' | b'\\' | b'~'))
            || prose.contains('&') && prose.contains(';')
    };
    let words = heading.trim_start_matches('#');
    if !words.contains('`') {
        return (!has_markup(words) && !heading.ends_with('#')).then(|| squeeze(words));
    }
    let parts: Vec<_> = words.split('`').collect();
    let (pairs, [last]) = parts.as_chunks() else { return None };
    let is_simple = |[prose, code]: &[&str; 2]| {
        !prose.is_empty() && !has_markup(prose) && code.starts_with(|c: char| !c.is_whitespace())
    };
    (pairs.iter().all(is_simple) && !has_markup(last) && !last.ends_with('#'))
        .then(|| squeeze(&parts.concat()))
}

fn parsed_text(heading: &str) -> String {
    let mut plain = String::new();
    for event in
        Parser::new_ext(&heading.replace(NO_BREAK_SPACE, " "), Options::ENABLE_STRIKETHROUGH)
    {
        match event {
            Event::Text(text) | Event::Code(text) => plain.push_str(&text),
            // Markdoc has no inline HTML, so the `<T>` of `Vec<T>` is text.
            Event::InlineHtml(html) if !html.starts_with("<!--") => plain.push_str(&html),
            _ => {}
        }
    }
    squeeze(&plain)
}

/// Markdown for a heading that reads back as exactly `plain`, on one line.
pub(crate) fn escape_heading(plain: &str) -> String {
    let plain = squeeze(plain);
    if heading_text(&format!("# {plain}")) == plain && !plain.contains("{%") {
        return plain;
    }
    let mut escaped = String::new();
    for c in plain.chars() {
        if "\\`*_[]<&~#{".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_dropped() {
        assert_eq!(heading_text("## The `ref` **tag** of Vec<T> ##"), "The ref tag of Vec<T>");
    }

    #[test]
    fn the_shortcut_agrees_with_the_parser() {
        let pieces = ["a", " ", "`", "`", "`_*`", "&", "amp;", "#", "\u{A0}", "\\", "]"];
        let mut taken = 0;
        for number in 0..pieces.len().pow(5) {
            let piece = |place| pieces[number / pieces.len().pow(place) % pieces.len()];
            let heading = format!("## {}", String::from_iter((0..5).map(piece)));
            if let Some(text) = simple_text(heading.trim_end()) {
                assert_eq!(text, parsed_text(heading.trim_end()), "{heading:?}");
                taken += 1;
            }
        }
        assert!(taken > 10_000);
    }

    #[test]
    fn any_title_reads_back() {
        assert_eq!(escape_heading("Fix snake_case & [x]"), "Fix snake_case & [x]");
        for title in ["__init__", "a `b` #", "{% /work %}", "<!-- c -->", "a\\*", "&amp;", "# a"] {
            assert_eq!(heading_text(&format!("# {}", escape_heading(title))), title);
        }
    }
}
