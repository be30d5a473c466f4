//! Markdoc tags: `{% name "primary" key="value" /%}`.

use super::grammar;
use crate::text::{Span, lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Open,
    Close,
    SelfClosing,
}

#[derive(Debug, Clone)]
pub(crate) struct Tag<'a> {
    /// Empty for a variable or an annotation.
    pub name: &'a str,
    pub form: Form,
    /// The whole tag; for a malformed one, as far as it could be read.
    pub span: Span,
    pub fault: Option<Fault>,
    /// What stands between the name and the closing delimiter.
    arguments: Span,
}

/// Where and why a tag cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fault {
    pub at: usize,
    pub cause: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Argument<'a> {
    /// None for the primary value, as in `{% ref "WORK-001" /%}`.
    pub name: Option<&'a str>,
    pub value: String,
    /// From the name to the closing quote.
    pub span: Span,
    /// Inside the quotes, if there are any.
    pub value_span: Span,
}

/// Where tags may start. `\{%` is text.
pub(crate) fn starts(text: &str) -> impl Iterator<Item = usize> {
    // `%` is the rarer of the two.
    memchr::memchr_iter(b'%', text.as_bytes())
        .filter_map(|at| text[..at].strip_suffix('{').map(str::len))
        .filter(|&at| text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 0)
}

/// Every tag that starts where `is_inert` does not hold.
pub(crate) fn scan(text: &str, is_inert: impl Fn(usize) -> bool) -> Vec<Tag<'_>> {
    let mut tags: Vec<Tag> = Vec::with_capacity(16);
    for at in starts(text) {
        let inside = tags.last().is_some_and(|last| last.fault.is_none() && at < last.span.end);
        if !inside && !is_inert(at) {
            tags.push(Tag::read(text, at));
        }
    }
    tags
}

impl<'a> Tag<'a> {
    /// Reads the tag whose `{%` is at `start`.
    pub(crate) fn read(text: &'a str, start: usize) -> Self {
        let mut at = skip(text, start + 2, char::is_whitespace);
        let closes = text[at..].starts_with('/');
        if closes {
            at = skip(text, at + 1, |c| lines::BLANK.contains(&c));
        }
        let name_end = skip(text, at, is_name_char);
        let (inner_end, end, fault) = match delimiter(text, name_end) {
            Ok(at) => (at, at + 2, None),
            // Only a tag that starts a line and is flawless to Markdoc may hold a blank line.
            Err(fault) => match lines::is_first(text, start).then(|| grammar::tag_end(text, start))
            {
                Some(Ok(end)) => (end - 2, end, None),
                _ => (fault.at, fault.at, Some(fault)),
            },
        };
        let self_closing = text[name_end..inner_end].trim_end().strip_suffix('/');
        let form = match self_closing {
            _ if closes => Form::Close,
            Some(_) => Form::SelfClosing,
            None => Form::Open,
        };
        let arguments = name_end..self_closing.map_or(inner_end, |rest| name_end + rest.len());
        Self { name: &text[at..name_end], form, span: start..end, fault, arguments }
    }

    pub(crate) fn arguments(&self, text: &'a str) -> Result<Vec<Argument<'a>>, Fault> {
        self.fault.map_or(Ok(()), Err)?;
        let whole = text;
        let text = &text[..self.arguments.end];
        let mut found = Vec::new();
        let mut start = skip(text, self.arguments.start, char::is_whitespace);
        while start < text.len() {
            let primary = if found.is_empty() { self.bare_primary(whole, start) } else { None };
            let argument = primary.map_or_else(|| argument(text, start), Ok)?;
            let end = argument.span.end;
            start = skip(text, end, char::is_whitespace);
            // Markdoc needs no space after the primary value.
            let is_primary = found.is_empty() && argument.name.is_none();
            if start == end && end < text.len() && !(is_primary && self.is_flawless(whole)) {
                return Err(Fault { at: end, cause: "a space or a quote is missing before this" });
            }
            found.push(argument);
        }
        Ok(found)
    }

    /// A primary value such as an array, whose end only the grammar can tell.
    fn bare_primary(&self, text: &str, start: usize) -> Option<Argument<'a>> {
        let is_named = text[skip(text, start, is_name_char)..].starts_with('=');
        if is_named || text[start..].starts_with('"') || !self.is_flawless(text) {
            return None;
        }
        let span = start..grammar::value_end(text, start)?;
        let value = text[span.clone()].to_owned();
        Some(Argument { name: None, value, span: span.clone(), value_span: span })
    }

    /// Whether Markdoc's grammar allows it.
    fn is_flawless(&self, text: &str) -> bool {
        grammar::tag_end(text, self.span.start).is_ok()
    }
}

impl Argument<'_> {
    pub(crate) fn is_quoted(&self) -> bool {
        self.value_span.end < self.span.end
    }

    /// The value as an attribute holds it: `null` is empty, and an array of plain values is a list
    /// with commas. Anything else that has no quotes stays as it is written.
    pub(crate) fn into_text(self) -> String {
        if self.is_quoted() {
            self.value
        } else if self.value == "null" {
            String::new()
        } else {
            array_entries(&self.value).map_or(self.value, |entries| entries.join(", "))
        }
    }
}

/// The entries of an array that holds no array, hash or call.
pub(crate) fn array_entries(written: &str) -> Option<Vec<String>> {
    let inside = written.strip_prefix('[')?.strip_suffix(']')?;
    let is_gap = |c: char| c == ',' || c.is_whitespace();
    let mut entries = Vec::new();
    let mut at = skip(inside, 0, is_gap);
    while at < inside.len() {
        let end;
        if inside[at..].starts_with(['"', '\'']) {
            end = string_end(inside, at).ok()?;
            entries.push(unescape(&inside[at + 1..end - 1]));
        } else {
            end = skip(inside, at, |c| !is_gap(c));
            match &inside[at..end] {
                "null" => {}
                word if word.contains(['[', '{', '(']) => return None,
                word => entries.push(word.to_owned()),
            }
        }
        at = skip(inside, end, is_gap);
    }
    Some(entries)
}

/// `heading` without an annotation at its end, such as `{% #anchor .wide %}`.
pub(crate) fn without_annotation(heading: &str) -> &str {
    let annotation = || {
        let start = starts(heading.strip_suffix("%}")?).last()?;
        let inside = heading[start + 2..].trim_start();
        let names_attribute = inside.trim_start_matches(is_name_char).starts_with('=');
        let is_annotation = inside.starts_with(['#', '.']) || names_attribute;
        (is_annotation && grammar::tag_end(heading, start) == Ok(heading.len())).then_some(start)
    };
    annotation().map_or(heading, |start| heading[..start].trim_end())
}

/// The tag with which prose refers to `id`.
pub(crate) fn reference(id: &str) -> String {
    format!("{{% ref \"{}\" /%}}", escape(id, '"'))
}

/// The id in a tag that is just as [`reference`] writes it. Nearly all are, and need no parser.
pub(crate) fn usual_reference(tag: &str) -> Option<&str> {
    let id = tag.strip_prefix("{% ref \"")?.strip_suffix("\" /%}")?;
    let is_plain = |byte: u8| byte.is_ascii_graphic() && byte != b'"' && byte != b'\\';
    (!id.is_empty() && id.bytes().all(is_plain)).then_some(id)
}

/// `value` as the inside of a string that `quote` encloses.
pub(crate) fn escape(value: &str, quote: char) -> String {
    let mut escaped = String::with_capacity(value.len());
    for c in value.chars() {
        match c {
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            _ if c == '\\' || c == quote => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn unescape(inside: &str) -> String {
    if !inside.contains('\\') {
        return inside.to_owned();
    }
    let mut value = String::with_capacity(inside.len());
    let mut chars = inside.chars();
    while let Some(c) = chars.next() {
        match if c == '\\' { chars.next() } else { None } {
            None => value.push(c),
            Some('n') => value.push('\n'),
            Some('r') => value.push('\r'),
            Some('t') => value.push('\t'),
            Some(quoted @ ('"' | '\'' | '\\')) => value.push(quoted),
            Some(other) => value.extend(['\\', other]),
        }
    }
    value
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

fn skip(text: &str, at: usize, over: impl Fn(char) -> bool) -> usize {
    text.len() - text[at..].trim_start_matches(over).len()
}

/// Finds the `%}` that ends a tag. It gives up at anything that no tag holds outside a string, so
/// that a stray `{%` swallows nothing and a text full of them is still read in linear time.
fn delimiter(text: &str, from: usize) -> Result<usize, Fault> {
    const UNCLOSED: &str = "it is not closed with `%}`";
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'=');
    let mut at = from;
    loop {
        at += text.as_bytes()[at..].iter().take_while(|byte| is_plain(byte)).count();
        let Some(c) = text[at..].chars().next() else { return Err(Fault { at, cause: UNCLOSED }) };
        let rest = &text[at + c.len_utf8()..];
        let cause = match c {
            '%' if rest.starts_with('}') => return Ok(at),
            '"' | '\'' => {
                at = string_end(text, at)?;
                continue;
            }
            '“' | '”' | '‘' | '’' | '„' => {
                "it has a curly quote where a straight one belongs"
            }
            '\\' => "it has a backslash outside quotes",
            '`' | '~' => UNCLOSED,
            '{' if rest.starts_with('%') => UNCLOSED,
            '\n' if lines::is_last(text, at + 1) => UNCLOSED,
            _ => {
                at += c.len_utf8();
                continue;
            }
        };
        return Err(Fault { at, cause });
    }
}

/// Just past the string whose opening quote is at `start`.
fn string_end(text: &str, start: usize) -> Result<usize, Fault> {
    let bytes = text.as_bytes();
    let quote = bytes[start];
    let mut at = start + 1;
    let is_stop = |byte: &u8| *byte == quote || matches!(byte, b'\\' | b'\n' | b'\r');
    while let Some(skipped) = bytes[at..].iter().position(is_stop) {
        at += skipped + 1;
        match bytes[at - 1] {
            b'\\' if !matches!(bytes.get(at), None | Some(b'\n' | b'\r')) => at += 1,
            byte if byte == quote => return Ok(at),
            _ => break,
        }
    }
    Err(Fault { at: start, cause: "a quote is not closed on its line" })
}

fn argument(text: &str, start: usize) -> Result<Argument<'_>, Fault> {
    let name_end = skip(text, start, is_name_char);
    let equals = skip(text, name_end, char::is_whitespace);
    let named = name_end > start && text[equals..].starts_with('=');
    let at = if named { skip(text, equals + 1, char::is_whitespace) } else { start };
    let name = named.then(|| &text[start..name_end]);
    if text[at..].starts_with(['"', '\'']) {
        let end = string_end(text, at)?;
        let value_span = at + 1..end - 1;
        let value = unescape(&text[value_span.clone()]);
        return Ok(Argument { name, value, span: start..end, value_span });
    }
    let end = bare_value_end(text, at)?;
    Ok(Argument { name, value: text[at..end].to_owned(), span: start..end, value_span: at..end })
}

/// Just past a number, word, variable, array or object.
fn bare_value_end(text: &str, start: usize) -> Result<usize, Fault> {
    let mut at = start;
    let mut depth = 0usize;
    while let Some(c) = text[at..].chars().next().filter(|c| depth > 0 || !c.is_whitespace()) {
        match c {
            '"' | '\'' if depth > 0 => {
                at = string_end(text, at)?;
                continue;
            }
            '"' | '\'' | '=' if depth == 0 => {
                return Err(Fault { at: start, cause: "this is not `name=\"value\"`" });
            }
            '[' | '{' | '(' => depth += 1,
            ']' | '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += c.len_utf8();
    }
    match at {
        _ if depth > 0 => Err(Fault { at: start, cause: "a bracket is not closed" }),
        _ if at == start => Err(Fault { at, cause: "a value is missing after `=`" }),
        _ => Ok(at),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<Vec<String>, &'static str> {
        let arguments = Tag::read(text, 0).arguments(text).map_err(|fault| fault.cause)?;
        Ok(arguments.into_iter().map(|argument| argument.value).collect())
    }

    #[test]
    fn reads_every_kind_of_value() {
        let tag = "{%a \"p\"\n b = 'it\\'s' c=\"%} {%\" d=true e=[1, \"] \"]/%}";
        assert_eq!(values(tag).unwrap(), ["p", "it's", "%} {%", "true", "[1, \"] \"]"]);
        assert_eq!(Tag::read(tag, 0).form, Form::SelfClosing);
    }

    #[test]
    fn names_the_cause_of_a_fault() {
        assert!(values("{% a b=“c” %}").unwrap_err().contains("curly"));
        assert!(values("{% a b=\"c %}").unwrap_err().contains("quote is not closed"));
        assert!(values("{% a b=\"c\"\n\nIt is 5 %}").unwrap_err().contains("not closed with"));
        assert!(values("{% a b= %}").unwrap_err().contains("value is missing"));
    }

    #[test]
    fn a_stray_opening_hides_no_later_tag() {
        let tags = scan("{% oops, it's {% ref \"A\" /%} \\{% no %}", |_| false);
        let read: Vec<_> = tags.iter().map(|tag| (tag.name, tag.fault.is_none())).collect();
        assert_eq!(read, [("oops", false), ("ref", true)]);
    }
}
