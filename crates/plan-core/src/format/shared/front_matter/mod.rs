//! YAML front matter. Where it is not YAML as a whole, each key is parsed on its own, so that one bad
//! line hides no other.

mod write;
pub(in crate::format) mod yaml;

use std::collections::HashSet;

use saphyr_parser::ScalarStyle;

pub(in crate::format) use self::write::{quoted, scalar, set_field, single_quoted};
use self::yaml::{Entry, Mapping, Value};
use super::body;
use crate::limits;
use crate::model::{Attribute, Entity, Problem, ProblemKind};
use crate::schema::{EntityType, Schema, TypeSchema};
use crate::text::{Span, lines};

pub(in crate::format) struct FrontMatter {
    /// From the start of the file to the end of the closing line.
    pub span: Span,
    /// The whole lines between the two fences.
    pub inside: Span,
}

/// The opening `---`.
fn opening(text: &str) -> Option<Span> {
    let start = text.len() - text.trim_start().len();
    (text[start..].starts_with("---") && lines::is_last(text, start + 3)).then(|| start..start + 3)
}

impl FrontMatter {
    pub(in crate::format) fn find(text: &str) -> Option<Self> {
        let from = lines::next(text, opening(text)?.end);
        let close = lines::spans(text, from..text.len())
            .find(|line| matches!(text[line.clone()].trim_end(), "---" | "..."))?;
        // Where the closing line was forgotten, a later rule must not swallow the title.
        let label = Schema::built_in().of(EntityType::Plan).title_label;
        let is_title = |line: &str| line.strip_prefix("# ").is_some_and(|l| l.starts_with(label));
        let swallows = lines::split(&text[from..close.start]).any(is_title)
            && !lines::split(&text[close.end..]).any(is_title);
        (!swallows).then_some(Self { span: 0..close.end, inside: from..close.start })
    }

    /// Gives the entity its attributes.
    pub(in crate::format) fn read(&self, entity: &mut Entity, problems: &mut Vec<Problem>) {
        let text = &entity.source.text;
        let mapping = self.mapping(text, problems);
        entity.lenient.extend(mapping.braces);
        let mut seen = HashSet::new();
        for entry in mapping.entries {
            let attribute = attribute(text, entry, &entity.schema);
            if !seen.insert(attribute.name.clone()) {
                problems.push(ProblemKind::RepeatedAttribute.at(
                    attribute.span.clone(),
                    format!("`{}` is given more than once", attribute.name),
                    "keep only the right one",
                ));
            }
            entity.attributes.push(attribute);
        }
    }

    /// Every entry that can be made out.
    pub(in crate::format) fn mapping(&self, text: &str, problems: &mut Vec<Problem>) -> Mapping {
        if let Ok(whole) = yaml::mapping(text, self.inside.clone()) {
            return whole;
        }
        let mut entries = Vec::new();
        for span in self.entries(text) {
            let cause = match yaml::mapping(text, lines::start(text, span.start)..span.end) {
                Ok(Mapping { braces: Some(_), .. }) => Some("more follows the braces".to_owned()),
                Ok(part) => {
                    entries.extend(part.entries);
                    None
                }
                Err(cause) => {
                    entries.extend(as_meant(text, span.clone()));
                    Some(cause)
                }
            };
            if let Some(cause) = cause.filter(|_| problems.len() < limits::ATTRIBUTES) {
                problems.push(ProblemKind::MalformedFrontMatter.at(
                    span.start..lines::end(text, span.start).min(span.end),
                    format!("this front matter is not YAML: {cause}"),
                    "write `key: value`, with the value in double quotes",
                ));
            }
            if entries.len() > limits::ATTRIBUTES {
                break;
            }
        }
        Mapping { entries, braces: None }
    }

    /// Each key with the lines of its value.
    fn entries(&self, text: &str) -> Vec<Span> {
        let mut entries = Vec::<Span>::new();
        let mut margin = None;
        let mut in_block = false;
        for line in lines::spans(text, self.inside.clone()) {
            let words = lines::trim(text, line.clone());
            let indent = words.start - line.start;
            let content = &text[words.clone()];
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
                    let value = content.split_once(": ").map(|(_, value)| value.trim_start());
                    in_block = value.is_some_and(|value| value.starts_with(['|', '>']));
                    entries.push(words);
                }
            }
        }
        entries
    }
}

/// The problem with a file that opens front matter and reaches its title without closing it.
pub(in crate::format) fn unclosed(text: &str, title_at: usize) -> Option<Problem> {
    let opening = opening(text).filter(|opening| text[opening.end..title_at].contains(':'))?;
    let message = "the front matter is never closed, so it is read as prose";
    Some(ProblemKind::MalformedFrontMatter.at(opening, message, "end it with a line `---`"))
}

/// An entry that is not YAML is read as its writer surely meant it: all after the colon is the value.
fn as_meant(text: &str, span: Span) -> Option<Entry> {
    let line = &text[span.start..lines::end(text, span.start).min(span.end)];
    let mut colons = line.match_indices(':').map(|(at, _)| at + 1);
    let spaced =
        colons.clone().find(|&at| line[at..].chars().next().is_none_or(char::is_whitespace));
    let colon = span.start + spaced.or_else(|| colons.next())?;
    let key = text[span.start..colon - 1].trim_end().trim_matches(['"', '\'']).to_owned();
    let written = lines::trim(text, colon..span.end);
    Some(Entry { key, value: Value::Nested, span, colon, written })
}

fn attribute(text: &str, entry: Entry, schema: &TypeSchema) -> Attribute {
    let Entry { key, value, span, written, .. } = entry;
    let is_quoted =
        matches!(value, Value::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted))
            && written.len() >= 2
            && text[written.clone()].starts_with(['"', '\'']);
    let value = match value {
        Value::Scalar(value, _) => value,
        Value::List(items) => items.join(", "),
        Value::Nested => text[written.clone()].to_owned(),
    };
    let value_span = if is_quoted { written.start + 1..written.end - 1 } else { written };
    body::attribute(schema, known_name(&key, schema), value, span, value_span)
}

/// `Status` is read as `status`.
fn known_name<'a>(name: &'a str, schema: &'a TypeSchema) -> &'a str {
    let mut known = schema.settable_fields().chain(["id"]);
    known.find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name)
}
