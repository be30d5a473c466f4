//! Refuses a page before it is parsed, if the parser would be slow on it.
//!
//! The parser takes time by the square of the tags that are open at once, and by the square of one
//! tag's attributes. Both are estimated from the text, so a tag in a script or a comment counts too.

use plan_core::{Error, ErrorCode, Result};

const MOST_OPEN_TAGS: usize = 10_000;
const MOST_ATTRIBUTES: usize = 1000;

pub(crate) fn check(html: &str) -> Result<()> {
    let mut open: Vec<&str> = Vec::new();
    let mut rest = html;
    while let Some((_, after)) = rest.split_once('<') {
        rest = after;
        let tag = after.strip_prefix('/').unwrap_or(after);
        if !tag.starts_with(|c: char| c.is_ascii_alphabetic()) {
            continue;
        }
        let name = tag.split(ends_name).next().unwrap_or_default();
        rest = after_attributes(&tag[name.len()..])?;
        if after.starts_with('/') {
            // The parser may ignore an end tag that is not that of the innermost element.
            open.pop_if(|innermost| innermost.eq_ignore_ascii_case(name));
        } else {
            open.push(name);
        }
        if open.len() > MOST_OPEN_TAGS {
            let message = format!("it leaves more tags open than the limit of {MOST_OPEN_TAGS}");
            return Err(Error::new(ErrorCode::LimitExceeded, message).with_hint("close them"));
        }
    }
    Ok(())
}

fn ends_name(c: char) -> bool {
    c.is_ascii_whitespace() || c == '/' || c == '>'
}

/// Passes the attributes of one tag, and gives the text from its `>` on.
fn after_attributes(mut rest: &str) -> Result<&str> {
    for _ in 0..=MOST_ATTRIBUTES {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '/');
        if rest.is_empty() || rest.starts_with('>') {
            return Ok(rest);
        }
        rest = rest.trim_start_matches(|c| !ends_name(c) && c != '=').trim_ascii_start();
        if let Some(value) = rest.strip_prefix('=') {
            rest = after_value(value.trim_ascii_start());
        }
    }
    let message = format!("a tag has more attributes than the limit of {MOST_ATTRIBUTES}");
    Err(Error::new(ErrorCode::LimitExceeded, message))
}

fn after_value(value: &str) -> &str {
    match value.chars().next() {
        Some(quote @ ('"' | '\'')) => value[1..].split_once(quote).map_or("", |(_, rest)| rest),
        _ => value.trim_start_matches(|c: char| !c.is_ascii_whitespace() && c != '>'),
    }
}
