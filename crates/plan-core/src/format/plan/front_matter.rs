//! YAML front matter. Each key is parsed on its own, so that one bad line hides no other.

use std::collections::HashSet;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::format::body;
use crate::limits;
use crate::model::{Attribute, EntityType, Problem, ProblemKind};
use crate::text::{Span, lines};

pub(super) struct FrontMatter {
    /// From the start of the file to the end of the closing line.
    pub span: Span,
    /// The whole lines between the two fences.
    pub inside: Span,
}

/// A value as an attribute holds it, and how it was written.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Value {
    Scalar(String, ScalarStyle),
    /// A list of scalars, joined by commas.
    List(String),
    /// Anything deeper, which is kept as written.
    Nested,
}

/// The opening `---`.
fn opening(text: &str) -> Option<Span> {
    let start = text.len() - text.trim_start().len();
    (text[start..].starts_with("---") && lines::is_last(text, start + 3)).then(|| start..start + 3)
}

impl FrontMatter {
    pub(super) fn find(text: &str) -> Option<Self> {
        let from = lines::next(text, opening(text)?.end);
        let close = lines::spans(text, from..text.len())
            .find(|line| matches!(text[line.clone()].trim_end(), "---" | "..."))?;
        // Where the closing line was forgotten, a later rule must not swallow the title.
        let is_title =
            |line: &str| line.strip_prefix("# ").is_some_and(|l| l.starts_with(super::PREFIX));
        let swallows = lines::split(&text[from..close.start]).any(is_title)
            && !lines::split(&text[close.end..]).any(is_title);
        (!swallows).then_some(Self { span: 0..close.end, inside: from..close.start })
    }

    pub(super) fn attributes(&self, text: &str, problems: &mut Vec<Problem>) -> Vec<Attribute> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for entry in self.entries(text) {
            let margin = lines::start(text, entry.start);
            let parsed = parse(&text[margin..entry.end]);
            if let Err(cause) = &parsed
                && problems.len() < limits::ATTRIBUTES
            {
                problems.push(ProblemKind::MalformedFrontMatter.at(
                    entry.start..lines::end(text, entry.start).min(entry.end),
                    format!("this front matter is not YAML: {cause}"),
                    "write `key: value`, with the value in double quotes",
                ));
            }
            let Some(attribute) = attribute(text, entry, parsed.ok()) else { continue };
            if !seen.insert(attribute.name.clone()) {
                problems.push(ProblemKind::RepeatedAttribute.at(
                    attribute.span.clone(),
                    format!("`{}` is given more than once", attribute.name),
                    "keep only the right one",
                ));
            }
            found.push(attribute);
            if found.len() > limits::ATTRIBUTES {
                break;
            }
        }
        found
    }

    /// Each key with the lines of its value.
    fn entries(&self, text: &str) -> Vec<Span> {
        let (mut entries, mut margin) = (Vec::<Span>::new(), None);
        let mut in_block = false;
        for line in lines::spans(text, self.inside.clone()) {
            let words = lines::trim(text, line.clone());
            let (indent, content) = (words.start - line.start, &text[words.clone()]);
            let deeper = margin.is_some_and(|margin| indent > margin);
            if content.is_empty() || content.starts_with('#') && !(deeper && in_block) {
                continue;
            }
            match entries.last_mut() {
                Some(last) if deeper || content.starts_with(['-', ']', '}']) => {
                    last.end = words.end
                }
                _ => {
                    margin = Some(indent);
                    in_block = content.ends_with(['|', '>', '-', '+']);
                    entries.push(words);
                }
            }
        }
        entries
    }
}

/// The problem with a file that opens front matter and reaches its title without closing it.
pub(super) fn unclosed(text: &str, title_at: usize) -> Option<Problem> {
    let opening = opening(text).filter(|opening| text[opening.end..title_at].contains(':'))?;
    let message = "the front matter is never closed, so it is read as prose";
    Some(ProblemKind::MalformedFrontMatter.at(opening, message, "end it with a line `---`"))
}

/// The value of one `key: value` entry.
pub(super) fn parse(entry: &str) -> Result<Value, String> {
    let mut events = Vec::new();
    for event in Parser::new_from_str(entry) {
        events.push(event.map_err(|error| error.info().to_owned())?.0);
    }
    let [_, _, Event::MappingStart(..), Event::Scalar(..), value @ .., Event::MappingEnd, _, _] =
        &events[..]
    else {
        return Err("it is not `key: value`".to_owned());
    };
    let scalar = |event: &Event| match event {
        Event::Scalar(value, ScalarStyle::Plain, ..) if matches!(&**value, "~" | "null") => {
            Some(String::new())
        }
        Event::Scalar(value, ..) => Some(value.to_string()),
        _ => None,
    };
    Ok(match value {
        [event @ Event::Scalar(_, style, ..)] => {
            Value::Scalar(scalar(event).unwrap_or_default(), *style)
        }
        [Event::SequenceStart(..), entries @ .., Event::SequenceEnd] => {
            let entries: Option<Vec<_>> = entries.iter().map(scalar).collect();
            entries.map_or(Value::Nested, |entries| Value::List(entries.join(", ")))
        }
        _ => Value::Nested,
    })
}

/// Just past the colon that ends the key of the entry at `start`.
pub(super) fn after_key(text: &str, start: usize) -> Option<usize> {
    let line = &text[start..lines::end(text, start)];
    let mut colons = line.match_indices(':').map(|(at, _)| at + 1);
    let spaced =
        colons.clone().find(|&at| line[at..].chars().next().is_none_or(char::is_whitespace));
    Some(start + spaced.or_else(|| colons.next())?)
}

/// An entry that is not YAML is read as its writer surely meant it: all after the colon is the value.
fn attribute(text: &str, entry: Span, value: Option<Value>) -> Option<Attribute> {
    let colon = after_key(text, entry.start)?;
    let name = text[entry.start..colon - 1].trim_end().trim_matches(['"', '\'']);
    let rest = lines::trim(text, colon..entry.end);
    let written = &text[rest.clone()];
    let quoted = closing_quote(written).map(|at| rest.start + 1..rest.start + at);
    let (value, value_span, end) = match (value, quoted) {
        (Some(Value::Scalar(value, _)), Some(inside)) => (value, inside.clone(), inside.end + 1),
        (Some(Value::Scalar(value, ScalarStyle::Plain)), _)
            if written.starts_with('#') && value.is_empty() =>
        {
            (value, colon..colon, colon)
        }
        // What follows a plain value on its line is a comment.
        (Some(Value::Scalar(value, ScalarStyle::Plain)), _)
            if !value.is_empty() && written.starts_with(&value) =>
        {
            let end = rest.start + value.len();
            (value, rest.start..end, end)
        }
        (Some(Value::List(value)), _) if written.starts_with('[') => {
            let end = rest.start + written.rfind(']')? + 1;
            (value, rest.start..end, end)
        }
        (Some(Value::Scalar(value, _) | Value::List(value)), _) => (value, rest, entry.end),
        _ => (written.to_owned(), rest, entry.end),
    };
    let name = known_name(name);
    Some(body::attribute(EntityType::Plan, name, value, entry.start..end, value_span))
}

/// `Status` is read as `status`.
fn known_name(name: &str) -> &str {
    let mut known = EntityType::Plan.attributes().iter().chain(&["id"]);
    known.find(|known| known.eq_ignore_ascii_case(name)).map_or(name, |known| known)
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
