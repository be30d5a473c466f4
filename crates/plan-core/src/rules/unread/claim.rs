//! Finds the ids that a text presents as dependencies, whether or not they are read as such.

use super::line::{Line, Scope, is_among, places_of, prose, words};
use super::mention::{Mention, may_hold_id, mentions, name_at_start, series};
use super::phrase;
use crate::graph::Graph;
use crate::model::Entity;
use crate::schema::Relation;
use crate::text::words::excerpt;
use crate::text::{Span, lines};

/// Words that say that the ids after them are not waited for.
const DENIALS: &[&str] = &[
    "none",
    "no",
    "not",
    "nothing",
    "never",
    "n",
    "t",
    "independent",
    "parallel",
    "pairs",
    "paired",
    "alongside",
    "related",
    "was",
    "formerly",
];

/// An id that the text presents as a dependency.
pub(super) struct Claim {
    pub mention: Mention,
    pub relation: Relation,
    pub label: String,
}

/// A heading or a label that announces dependencies.
struct Label {
    relation: Relation,
    title: String,
    scope: Scope,
    /// Whether it says nothing else. Under one such as "Risks and blockers", only a tag in a list
    /// or an id that starts a line is taken for a dependency.
    is_plain: bool,
}

pub(super) fn claims(graph: &Graph, entity: &Entity) -> Vec<Claim> {
    let text = &entity.source.text;
    let is_task = entity.kind.is_task();
    let title =
        prose(entity, entity.body.clone()).take(3).find(|line| line.heading_level() == Some(1));
    let mut claims = Vec::new();
    // Other entities are long, and only their lines that speak of blocking can start a claim.
    let starts = if is_task { vec![0] } else { places_of(text, "lock") };
    let mut done = 0;
    for start in starts {
        if start < done || !is_task && entity.is_hidden(start) {
            continue;
        }
        // A label may stand inside a section, as `**Blocks:**` does under Dependencies.
        let mut open: Vec<Label> = Vec::new();
        for line in prose(entity, lines::start(text, start)..text.len()) {
            done = line.span.end;
            open.retain_mut(|label| label.scope.holds(&line));
            if title.as_ref().is_none_or(|title| title.span != line.span) {
                claims.extend(in_line(graph, entity, &line, &mut open));
            }
            if !is_task && open.is_empty() {
                break;
            }
        }
        done = done.max(lines::end(text, start));
    }
    claims
}

/// The claims of one line. If it is a label, it joins those that are `open`.
fn in_line(graph: &Graph, entity: &Entity, line: &Line, open: &mut Vec<Label>) -> Vec<Claim> {
    let claims = in_sentences(entity, line);
    if !claims.is_empty() {
        return claims;
    }
    if let Some(label) = label(line) {
        open.retain(|outer| outer.scope.is_heading());
        open.push(label);
        return Vec::new();
    }
    open.last().map(|label| under(graph, entity, label, line)).unwrap_or_default()
}

fn label(line: &Line) -> Option<Label> {
    if !line.may_be_label() {
        return None;
    }
    let is_heading = line.heading_level().is_some();
    let content = line.content();
    // A remark may follow the name, as in "Blocked by (hard)".
    let name = content.split(['(', ':', '<', '{', '|', '—', '–']).next()?;
    let is_marked =
        is_heading || name.len() == content.len() || !content.ends_with(char::is_alphanumeric);
    let led = phrase::leading(name).filter(|(_, rest)| words(rest).next().is_none());
    let plain =
        led.map(|(relation, _)| relation).or_else(|| phrase::named(name)).filter(|_| is_marked);
    let loose = || {
        let announces = is_heading || line.text.trim_end_matches(['*', '_']).ends_with(':');
        let led = phrase::leading(content).map(|(relation, _)| relation);
        led.or_else(|| phrase::within(content)).filter(|_| announces)
    };
    // "After" heads the second half of many a comparison.
    if words(name).next().is_some_and(|word| word.eq_ignore_ascii_case("after")) {
        return None;
    }
    Some(Label {
        relation: plain.or_else(loose)?,
        title: excerpt(line.text),
        scope: Scope::under(line),
        // A cell of a table may head a column, or only its own row.
        is_plain: plain.is_some() && !line.text.starts_with('|'),
    })
}

/// The ids that follow a phrase in their own sentence, as in "Depends on: A, B".
fn in_sentences(entity: &Entity, line: &Line) -> Vec<Claim> {
    let mut claims = Vec::new();
    if !may_hold_id(line.text) {
        return claims;
    }
    let mut rest = line.content();
    while !rest.is_empty() {
        let (start, length) = (line.place_of(rest), sentence_length(rest));
        claims.extend(in_sentence(entity, start..start + length).unwrap_or_default());
        rest = &rest[length..];
    }
    claims
}

fn in_sentence(entity: &Entity, span: Span) -> Option<Vec<Claim>> {
    let sentence = entity.text(span.clone());
    // In "The bell is blocked by A", the subject is the task itself unless it is another id.
    let later = || {
        let at = ["blocked by", "depends on"].iter().find_map(|words| sentence.find(words))?;
        let subject = &sentence[..at];
        (entity.kind.is_task() && !may_hold_id(subject) && !denies(subject)).then_some(at)
    };
    let from = if phrase::leading(sentence).is_some() { 0 } else { later()? };
    let (relation, after) = phrase::leading(&sentence[from..])?;
    let label = excerpt(&sentence[from..sentence.len() - after.len()]);
    let within = span.end - after.len()..span.end;
    let mentions = mentions(entity, within.clone());
    let between = entity.text(within.start..mentions.first()?.span.start);

    let has_colon = between
        .split_once(':')
        .is_some_and(|(before, _)| before.ends_with(')') || words(before).next().is_none());
    // "After A, the heater hums" only tells of an order.
    let is_order = label.to_lowercase().ends_with("after");
    let is_claim = if has_colon { !denies(between) } else { is_only_markup(between) && !is_order };
    let claim = |mention| Claim { mention, relation, label: label.clone() };
    is_claim.then(|| series(entity, mentions).into_iter().map(claim).collect())
}

/// Whether the words `before` an id say that it is not waited for. "Not before A" says that it is.
fn denies(before: &str) -> bool {
    let has = |choices| words(before).any(|word| is_among(word, choices));
    has(DENIALS) && !has(&["until", "before", "without"])
}

/// How long the first sentence of `text` is. A clause such as "(needs A)" starts a new one.
fn sentence_length(text: &str) -> usize {
    for (at, sign) in text.match_indices(['.', ';', '(', ',', '|', '·', '—']) {
        let end = at + sign.len();
        let next = text[end..].trim_start_matches([' ', '*', '_']);
        let is_full_stop = sign == "." && text[end..].starts_with(' ');
        let starts_clause =
            next.starts_with(char::is_alphabetic) && phrase::leading(next).is_some();
        if is_full_stop || starts_clause {
            return end;
        }
    }
    text.len()
}

/// Whether `text` has no words but those of a tag, as in `**: {% ref "`.
fn is_only_markup(text: &str) -> bool {
    words(text).all(|word| is_among(word, &["ref", "xref", "id", "both", "the", "b", "strong"]))
}

/// The ids that a line under a label lists.
fn under(graph: &Graph, entity: &Entity, label: &Label, line: &Line) -> Vec<Claim> {
    let start = line.place_of(line.content());
    let mut mentions = mentions(entity, start..line.span.end);
    if mentions.is_empty() {
        mentions.extend(name_at_start(graph, line));
    }
    let Some(first) = mentions.first() else { return Vec::new() };
    let before = entity.text(start..first.span.start);
    let is_wrapped = line.indent > 0 && line.item().is_none() && !line.follows_blank;
    let is_entry = if first.is_tag {
        label.is_plain || line.item().is_some()
    } else {
        label.is_plain && !is_wrapped
    };
    let is_listed = if is_entry { !denies(before) } else { is_only_markup(before) && !is_wrapped };
    if !is_listed {
        return Vec::new();
    }
    let claim = |mention| Claim { mention, relation: label.relation, label: label.title.clone() };
    series(entity, mentions).into_iter().map(claim).collect()
}
