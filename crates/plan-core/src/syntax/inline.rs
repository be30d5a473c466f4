//! One line of Markdown as plain text, and back.

use pulldown_cmark::{Event, Options, Parser};

use super::mask::NO_BREAK_SPACE;
use crate::text::words::squeeze;

/// The text of a heading such as ``## The `ref` tag``, without its markup.
pub(crate) fn heading_text(heading: &str) -> String {
    let is_markup = |byte| matches!(byte, b'`' | b'*' | b'_' | b'[' | b'<' | b'&' | b'\\' | b'~');
    if !heading.bytes().any(is_markup) && !heading.ends_with('#') {
        return squeeze(heading.trim_start_matches('#'));
    }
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
    fn any_title_reads_back() {
        assert_eq!(escape_heading("Fix snake_case & [x]"), "Fix snake_case & [x]");
        for title in ["__init__", "a `b` #", "{% /work %}", "<!-- c -->", "a\\*", "&amp;", "# a"] {
            assert_eq!(heading_text(&format!("# {}", escape_heading(title))), title);
        }
    }
}
