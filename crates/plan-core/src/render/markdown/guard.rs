//! A character that keeps the parser from seeing markup, and is left out of the HTML.
//!
//! A backslash would do that too, but in code it would show, and what is code is not known yet.

use crate::render::html::printable;

/// It is a control character, so no source has it. It is not ASCII, so it may stand in a destination.
pub(super) const GUARD: char = '\u{80}';

/// `text` with a guard inside all that could open HTML, or would be decoded to a control character.
pub(super) fn against_html(text: &str) -> String {
    let mut guarded = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        guarded.push(c);
        let rest = &text[at + c.len_utf8()..];
        if c == '<' && starts_tag(rest) || c == '&' && names_control_character(rest) {
            guarded.push(GUARD);
        }
    }
    guarded
}

/// Whether `rest`, which follows a `<`, could be a tag. An address, as in `<https://example.com>`, is none.
fn starts_tag(rest: &str) -> bool {
    if !rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return rest.starts_with(['/', '!', '?']);
    }
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    after_name.chars().next().is_none_or(|c| c.is_ascii_whitespace() || c == '/' || c == '>')
}

/// Whether `rest`, which follows an `&`, is the number of a control character, as in `&#1;`.
fn names_control_character(rest: &str) -> bool {
    let Some(number) = rest.strip_prefix('#') else { return false };
    let (number, radix) = match number.strip_prefix(['x', 'X']) {
        Some(hexadecimal) => (hexadecimal, 16),
        None => (number, 10),
    };
    let Some(end) = number.find(|c: char| !c.is_digit(radix)) else { return false };
    let named = u32::from_str_radix(&number[..end], radix).ok().and_then(char::from_u32);
    number[end..].starts_with(';') && named.is_some_and(|c| printable(c) != c)
}
