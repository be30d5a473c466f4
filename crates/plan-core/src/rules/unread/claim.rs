//! Finds the ids that a text presents as dependencies, whether or not they are read as such.
//!
//! An id is one if it stands under a label such as "Blocked by", or in a sentence with a word of waiting.

use super::line::{Line, Scope, is_among, paragraphs, words};
use super::mention::{Mention, mentions, name_at_start};
use super::phrase::{self, Phrase};
use crate::graph::Graph;
use crate::model::Entity;
use crate::schema::Relation;
use crate::text::words::excerpt;

/// How many bytes on either side of an id are searched for a word of waiting.
const REACH: usize = 120;

/// An id that the text presents as a dependency.
pub(super) struct Claim {
    pub mention: Mention,
    pub relation: Relation,
    pub label: String,
}

/// A heading, a line or a table's cell that announces dependencies.
struct Label<'a> {
    relation: Relation,
    title: &'a str,
    scope: Scope,
    /// For a cell, the column that it heads.
    column: Option<usize>,
}

/// The claims in the lines from `start` on, and where the search ended. Only ids that `matter` are looked at.
///
/// In an entity that is no task, it ends with the first line that is under no label.
pub(super) fn claims_from(
    graph: &Graph,
    entity: &Entity,
    start: usize,
    matters: impl Fn(&Mention) -> bool,
) -> (Vec<Claim>, usize) {
    let mut claims = Vec::new();
    // A label may stand inside a section, as `**Blocks:**` does under Dependencies.
    let mut open: Vec<Label> = Vec::new();
    for line in paragraphs(entity, start..entity.source.text.len()) {
        open.retain_mut(|label| label.scope.holds(&line));
        let is_title = line.span.start == entity.title_span.start && line.text.starts_with('#');
        if is_title {
            continue;
        }
        let mut mentions = mentions(graph.schema(), entity, &line);
        if mentions.is_empty() && !open.is_empty() {
            mentions.extend(name_at_start(graph, &line));
        }
        let has_no_id = mentions.is_empty();
        for mention in mentions.into_iter().filter(&matters) {
            let found = in_sentence(graph, entity, &line, &mention)
                .or_else(|| under(open.last()?, &line, &mention));
            if let Some((relation, label)) = found {
                claims.push(Claim { mention, relation, label: excerpt(label) });
            }
        }
        if has_no_id && let Some(label) = label(entity, &line) {
            open.retain(|outer| outer.scope.is_heading());
            open.push(label);
        }
        if !entity.kind.is_task() && open.is_empty() {
            return (claims, line.span.end);
        }
    }
    (claims, entity.source.text.len())
}

fn label<'a>(entity: &Entity, line: &Line<'a>) -> Option<Label<'a>> {
    let scope = Scope::under(line);
    if line.text.starts_with('|') {
        return line.text.split('|').enumerate().find_map(|(column, cell)| {
            Some(Label {
                relation: phrase::named(cell)?,
                title: cell.trim(),
                scope: Scope::under(line),
                column: Some(column),
            })
        });
    }
    if !line.may_be_label() {
        return None;
    }
    let content = line.content();
    // A remark may follow the name, as in "Blocked by (hard)".
    let name = content.split(['(', ':', '<', '{', '—', '–']).next()?;
    // "After" heads the second half of many a comparison.
    if words(name).next().is_some_and(|word| word.eq_ignore_ascii_case("after")) {
        return None;
    }
    let is_marked = scope.is_heading()
        || name.len() == content.len()
        || !content.ends_with(char::is_alphanumeric);
    let relation = if let Some(relation) = phrase::named(name).filter(|_| is_marked) {
        relation
    } else if !entity.kind.is_task() {
        return None;
    } else if scope.is_heading() {
        phrase::in_heading(content)?
    } else if line.text.trim_end_matches(['*', '_']).ends_with(':') {
        phrase::all(content).last()?.relation
    } else {
        return None;
    };
    Some(Label { relation, title: line.text, scope, column: None })
}

fn under<'a>(label: &Label<'a>, line: &Line, mention: &Mention) -> Option<(Relation, &'a str)> {
    let before = &line.text[..mention.span.start - line.span.start];
    let is_in_column = |column| before.split('|').take(column + 2).count() == column + 1;
    label.column.is_none_or(is_in_column).then_some((label.relation, label.title))
}

/// The word of waiting that speaks of `mention` in its own sentence, and what it says.
fn in_sentence<'a>(
    graph: &Graph,
    entity: &Entity,
    line: &Line<'a>,
    mention: &Mention,
) -> Option<(Relation, &'a str)> {
    let (before, after) = sentence_around(line, mention);
    let Some(found) = phrase::all(before).last() else {
        return if entity.kind.is_task() { said_afterwards(after) } else { None };
    };
    let Phrase { relation, text, preceding, following } = found;
    let is_next = words(following).all(|word| is_among(word, &["ref", "b", "strong"]));
    // These words have too many other uses, and a spec speaks of many blocks.
    let must_be_next = is_among(text, &["after", "once"]) || !entity.kind.is_task();
    let is_denied = words(following).last() == Some("not");
    // "WORK-003 depends on WORK-002" is about those two.
    let subject = preceding.split_whitespace().rfind(|word| !["is", "/%}"].contains(word));
    let subject = subject.and_then(|word| graph.schema().leading_id(word.trim_matches(['"', '*'])));
    let is_about_others = subject.is_some_and(|id| id != entity.id)
        && !preceding.trim_end().ends_with([',', ':', '(']);
    ((is_next || !must_be_next) && !is_denied && !is_about_others).then_some((relation, text))
}

/// What the words `after` an id say of it, as in "blocks this" or "is a prerequisite".
fn said_afterwards(after: &str) -> Option<(Relation, &str)> {
    let said =
        phrase::all(after).find_map(|Phrase { relation, text, following, .. }| {
            match words(following).next() {
                Some("this" | "it") if relation == Relation::Blocks => {
                    Some((Relation::BlockedBy, text))
                }
                Some("this") => Some((Relation::Blocks, text)),
                _ if is_among(text, &["blocker", "prerequisite"]) => {
                    Some((Relation::BlockedBy, text))
                }
                None if is_among(text, &["blocking", "dependency"]) => {
                    Some((Relation::BlockedBy, text))
                }
                _ => None,
            }
        });
    said.or_else(|| phrase::ends_with_first(after).then_some((Relation::BlockedBy, "first")))
}

/// The parts of the sentence of `mention` before it and after it.
fn sentence_around<'a>(line: &Line<'a>, mention: &Mention) -> (&'a str, &'a str) {
    let text = line.text;
    let start = mention.span.start - line.span.start;
    let end = text.len().min(mention.span.end - line.span.start);
    let mut before = &text[text.ceil_char_boundary(start.saturating_sub(REACH))..start];
    let mut after = &text[end..text.floor_char_boundary(end + REACH)];
    // A table's row is one sentence. Elsewhere a bar parts fields.
    let bar = (!text.starts_with('|')).then_some("|");
    for stop in [". ", ".\n", ".\r", ".*", ";", "·"].into_iter().chain(bar) {
        before = before.rsplit_once(stop).map_or(before, |(_, rest)| rest);
        after = after.split_once(stop).map_or(after, |(rest, _)| rest);
    }
    (before, after)
}
