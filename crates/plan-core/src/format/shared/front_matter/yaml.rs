//! One YAML mapping, with the place of each key and value. Values are read by the core schema of YAML 1.2.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::limits;
use crate::text::{Span, lines};

#[derive(Debug, Default)]
pub(in crate::format) struct Mapping {
    pub entries: Vec<Entry>,
    /// From `{` to `}`, if it is written in flow style, as JSON is.
    pub braces: Option<Span>,
}

#[derive(Debug)]
pub(in crate::format) struct Entry {
    pub key: String,
    pub value: Value,
    /// From the key to the end of the value.
    pub span: Span,
    /// Just past the colon.
    pub colon: usize,
    /// The value with any quotes. It is empty where the key has none.
    pub written: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(in crate::format) enum Value {
    /// A null is the empty text.
    Scalar(String, ScalarStyle),
    /// A list of scalars, without those that are empty.
    List(Vec<String>),
    /// Anything deeper, which is kept as written.
    Nested,
}

/// Reads `within` as one mapping, or says why it is none. No text at all is an empty mapping.
pub(in crate::format) fn mapping(text: &str, within: Span) -> Result<Mapping, String> {
    let events = events(text, within)?;
    let (open, mut rest, close) = match &events[..] {
        [_, _] => return Ok(Mapping::default()),
        [_, _, (Event::MappingStart(..), open), inside @ .., (Event::MappingEnd, close), _, _] => {
            (open, inside, close)
        }
        _ => return Err(NO_MAPPING.to_owned()),
    };
    let is_flow = !open.is_empty() && text[open.start..].starts_with('{');
    let mut mapping =
        Mapping { entries: Vec::new(), braces: is_flow.then_some(open.start..close.end) };
    let mut anchors = Anchors::new();
    // One entry past the limit is enough to have the file refused.
    while !rest.is_empty() && mapping.entries.len() <= limits::ATTRIBUTES {
        let [(Event::Scalar(key, ..), key_span), after_key @ ..] = rest else {
            return Err(NO_MAPPING.to_owned());
        };
        let node;
        (node, rest) = after_key.split_at(node_length(after_key));
        let gap = text[key_span.end..].trim_start();
        let colon = gap.strip_prefix(':').map_or(key_span.end, |rest| text.len() - rest.len());
        let written = written(text, colon, node);
        mapping.entries.push(Entry {
            key: key.to_string(),
            value: value(node, &mut anchors),
            span: key_span.start..written.end,
            colon,
            written,
        });
    }
    Ok(mapping)
}

const NO_MAPPING: &str = "it is not `key: value`";

/// No single value within the limit has more events than this. A text that has more is not parsed to its
/// end, since an event takes fifty times the memory of its two bytes.
const MOST_EVENTS: usize = 4 * limits::VALUE_BYTES;

type Placed<'a> = (Event<'a>, Span);

/// The values that an alias can stand for, by the number of their anchor.
type Anchors = HashMap<usize, Value>;

/// The parser's events, each with the bytes of `text` that it stands for.
fn events(text: &str, within: Span) -> Result<Vec<Placed<'_>>, String> {
    let yaml = &text[within.clone()];
    // The parser counts characters, which in ASCII are bytes.
    let offsets: Option<Vec<_>> =
        (!yaml.is_ascii()).then(|| yaml.char_indices().map(|(at, _)| at).collect());
    let offset = |index: usize| match &offsets {
        Some(offsets) => within.start + offsets.get(index).copied().unwrap_or(yaml.len()),
        None => within.start + index.min(yaml.len()),
    };
    let mut events = Vec::new();
    for event in Parser::new_from_iter(yaml.chars()) {
        let (event, span) = event.map_err(|error| error.info().to_owned())?;
        if events.len() == MOST_EVENTS {
            return Err("it has too many values".to_owned());
        }
        let start = offset(span.start.index());
        let end = offset(span.end.index()).max(start);
        // The parser's span for a quote or a bracket runs on over a comment.
        let end = match &event {
            Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) => {
                closing_quote(&text[start..end]).map_or(end, |quote| start + quote + 1)
            }
            Event::SequenceEnd | Event::MappingEnd => {
                start + usize::from(text[start..end].starts_with([']', '}']))
            }
            // A value that is left out has the span of whatever follows it.
            Event::Scalar(value, ScalarStyle::Plain, ..)
                if value.is_empty() || value == "~" && !text[start..].starts_with('~') =>
            {
                start
            }
            _ => start + text[start..end].trim_end_matches([' ', '\t', '\n', '\r']).len(),
        };
        events.push((event, start..end));
    }
    Ok(events)
}

/// How many of `events` belong to the value that they start with.
fn node_length(events: &[Placed]) -> usize {
    let mut depth = 0;
    let last = events.iter().position(|(event, _)| {
        match event {
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    last.map_or(events.len(), |last| last + 1)
}

/// Where the value that follows `colon` stands.
fn written(text: &str, colon: usize, node: &[Placed]) -> Span {
    let spans = node.iter().map(|(_, span)| span).filter(|span| !span.is_empty());
    let end = spans.map(|span| span.end).max().unwrap_or(colon).max(colon);
    match node {
        // A block of text starts with a header such as `|`, which is in no event.
        [(Event::Scalar(value, ScalarStyle::Literal | ScalarStyle::Folded, ..), _)] => {
            let header_end = lines::end(text, colon);
            let is_blank = value.trim().is_empty();
            lines::trim(text, colon..if is_blank { header_end } else { end.max(header_end) })
        }
        [(_, span)] if !span.is_empty() && span.start >= colon => span.clone(),
        _ => lines::trim(text, colon..end),
    }
}

fn value(node: &[Placed], anchors: &mut Anchors) -> Value {
    let (value, anchor) = match node {
        [(Event::Alias(anchor), _)] => {
            return anchors.get(anchor).cloned().unwrap_or(Value::Nested);
        }
        [(Event::Scalar(text, style, anchor, tag), _)] => {
            let is_text = tag.as_ref().is_some_and(|tag| tag.suffix == "str");
            let is_null = *style == ScalarStyle::Plain
                && matches!(&**text, "~" | "null" | "Null" | "NULL")
                && !is_text;
            (Value::Scalar(if is_null { String::new() } else { text.to_string() }, *style), *anchor)
        }
        [(Event::SequenceStart(anchor, _), _), entries @ .., _] => {
            (list(entries, anchors), *anchor)
        }
        _ => return Value::Nested,
    };
    // The number of no anchor is 0.
    if anchor > 0 {
        anchors.insert(anchor, value.clone());
    }
    value
}

fn list(entries: &[Placed], anchors: &mut Anchors) -> Value {
    let mut items = Vec::new();
    let mut bytes = 0;
    for entry in entries.chunks(1) {
        let Value::Scalar(text, _) = value(entry, anchors) else { return Value::Nested };
        // A few aliases of a long text would otherwise fill the memory.
        if bytes > limits::VALUE_BYTES {
            break;
        }
        if !text.is_empty() {
            bytes += text.len();
            items.push(text);
        }
    }
    Value::List(items)
}

/// Where the quoted scalar that `written` starts with closes.
fn closing_quote(written: &str) -> Option<usize> {
    let bytes = written.as_bytes();
    let quote = *bytes.first().filter(|byte| b"\"'".contains(byte))?;
    let mut at = 1;
    loop {
        match (*bytes.get(at)?, bytes.get(at + 1)) {
            (b'\\', _) if quote == b'"' => at += 2,
            (b'\'', Some(b'\'')) if quote == b'\'' => at += 2,
            (byte, _) if byte == quote => return Some(at),
            _ => at += 1,
        }
    }
}
