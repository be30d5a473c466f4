//! Text as HTML, and the little that must be read back from HTML.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Safe between tags and inside a quoted attribute, and on a terminal.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        push_escaped(&mut escaped, printable(c));
    }
    escaped
}

pub(super) fn push_escaped(html: &mut String, c: char) {
    match c {
        '&' => html.push_str("&amp;"),
        '<' => html.push_str("&lt;"),
        '>' => html.push_str("&gt;"),
        '"' => html.push_str("&quot;"),
        _ => html.push(c),
    }
}

pub(super) fn printable(c: char) -> char {
    if c.is_control() && !matches!(c, '\n' | '\r' | '\t') { char::REPLACEMENT_CHARACTER } else { c }
}

/// A button that a script may wake to copy the text of the element `id`. Only a screen reader says `what`.
pub(super) fn copy_button(id: &str, what: &str) -> String {
    format!(
        "<button type=\"button\" data-copy=\"{id}\" aria-live=\"polite\" hidden>\
         Copy<span class=\"pg-unseen\"> {}</span></button>",
        escape(what)
    )
}

/// `text` as one part of a URL.
pub(super) fn percent_encoded(text: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// The value of an attribute, still escaped, in a tag that the Markdown renderer wrote.
pub(super) fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    let rest = tag.split_once(&format!(" {name}=\"")).map_or("", |(_, rest)| rest);
    rest.split('"').next().unwrap_or_default()
}

/// The text of such HTML, still escaped.
pub(super) fn without_tags(html: &str) -> String {
    html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}
