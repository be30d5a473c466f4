//! Finds where a record names another, and what it says about that one.

use super::fields::Place;
use super::names;
use crate::model::Entity;
use crate::schema::{Relation, value};
use crate::syntax::Outline;
use crate::text::{Span, covers, lines, path};

/// How far before a name the words are looked for that say what it is to the record.
const CLAUSE_BYTES: usize = 120;

/// The words that may stand with the verb. With any other, the sentence is about something else.
const FILLERS: &str = "this the adr decision record document is was has been now and also on \
    effectively fully entirely completely hereby status accepted proposed note update in by";

/// The words that make a supersession an amendment.
const IN_PART: &str = "part parts partly partially of";

/// The words that do so when they follow the name.
const LIMITS: &str = "only, in part, partly, partial, partially, §, section, decision #";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Named {
    /// By a link, as a path from the project root.
    Path(String),
    /// By its number, as an id.
    Id(String),
}

#[derive(Debug, Clone)]
pub(super) struct Tie {
    pub relation: Relation,
    pub target: Named,
    pub span: Span,
    /// Whether a sentence such as "This decision supersedes" says it, and no status, label or field.
    pub is_prose: bool,
}

/// All the ties of a record, in order. `statuses` are the places of its status.
pub(super) fn find(entity: &Entity, outline: &Outline, statuses: &[Place]) -> Vec<Tie> {
    let text = &entity.source.text;
    let status_spans: Vec<_> = statuses.iter().map(|place| place.value.clone()).collect();
    let mut ties = in_fields(entity);
    let mut last: Option<(Relation, bool)> = None;
    let mut done = 0;
    let mut list_start = ties.len();
    for (span, target) in names_in(entity, outline, &status_spans) {
        let is_in_status = covers(&status_spans, span.start);
        let gap = done.max(text.ceil_char_boundary(span.start.saturating_sub(CLAUSE_BYTES)));
        let gap = gap.min(span.start)..span.start;
        let continues = gap.start == done && joins_a_list(&text[gap.clone()], text, done);
        if !continues {
            last = said_before(text, gap, is_in_status);
            list_start = ties.len();
        }
        done = span.end;
        // A link that leaves the project ends a clause like any other, but is no tie.
        let Some(target) = target else { continue };
        let (mut relation, is_prose) = last.unwrap_or((Relation::Mention, true));
        if text[span.end..].starts_with("'s") || text[span.end..].starts_with("’s") {
            relation = in_part(relation);
        }
        // What limits the last name of a list limits them all.
        if relation == Relation::Supersedes && is_limited(text, &span) {
            for tie in &mut ties[list_start..] {
                tie.relation = in_part(tie.relation);
            }
            list_start = ties.len();
            relation = Relation::Amends;
        }
        let is_bare_number = text[span.clone()].starts_with('0');
        if relation != Relation::Mention || !is_bare_number {
            ties.push(Tie { relation, target, span, is_prose });
        }
    }
    ties
}

/// Whether the words after a name say that only a part of that record is superseded.
fn is_limited(text: &str, name: &Span) -> bool {
    let rest = &text[name.end..text.floor_char_boundary(name.end + CLAUSE_BYTES)];
    let rest = rest.trim_start_matches([' ', ',', '(', '*', '_', '-', '–', '—']);
    let clause = rest.split(['\n', '\r', '.', ',', ';', '(', ')', '*', '|', '·']).next();
    let clause = clause.unwrap_or_default().trim_end();
    let is_limit = |limit: &str| {
        clause.strip_prefix(limit).is_some_and(|after| !after.starts_with(char::is_alphabetic))
    };
    // In "the ADR-4 timeouts", the name only says whose they are.
    let is_attribute = text[..name.start].ends_with(" the ")
        && !text[name.start..].starts_with('[')
        && clause.starts_with(char::is_lowercase);
    LIMITS.split(", ").any(is_limit) || clause.ends_with(" only") || is_attribute
}

/// The ties that keys of the front matter make, as `supersedes: ["0004"]` does.
fn in_fields(entity: &Entity) -> Vec<Tie> {
    let mut ties = Vec::new();
    for field in entity.attributes.iter().filter(|field| field.span.start < entity.body.start) {
        let name = field.name.to_ascii_lowercase().replace("by", " by");
        let Some(relation) = relation_of(&name) else { continue };
        for entry in value::entries(&field.value).take(crate::limits::ATTRIBUTES) {
            let Some(id) = names::numbered_id(entry.trim_start_matches(['[', '"', '\''])) else {
                continue;
            };
            let span = field.value_span.clone();
            ties.push(Tie { relation, target: Named::Id(id), span, is_prose: false });
        }
    }
    ties
}

/// Each link and each number of a record, outside code and in order.
fn names_in(entity: &Entity, outline: &Outline, statuses: &[Span]) -> Vec<(Span, Option<Named>)> {
    let text = &entity.source.text;
    let counts = |at: usize| {
        at >= entity.body.start && !entity.title_span.contains(&at) || covers(statuses, at)
    };
    let link_spans: Vec<_> = outline.links.iter().map(|link| link.span.clone()).collect();
    let mut links = outline.links.iter().filter(|link| counts(link.span.start)).peekable();
    let mut found = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices(['A', 'a', '0']).chain([(text.len(), "")]) {
        while let Some(link) = links.next_if(|link| link.span.start <= at) {
            let target = path::of_link(entity.path(), &link.destination).map(Named::Path);
            found.push((link.span.clone(), target));
        }
        let Some((end, id)) = number_at(text, at, statuses).filter(|_| at >= done) else {
            continue;
        };
        if counts(at) && !covers(&link_spans, at) && !outline.is_inert(at) {
            found.push((at..end, Some(Named::Id(id))));
            done = end;
        }
    }
    found
}

/// The end and the id of an `ADR-0004` or `ADR 4` at `at`. In a status, `0004` will do too.
fn number_at(text: &str, at: usize, statuses: &[Span]) -> Option<(usize, String)> {
    // What is part of a word, of a path or of an address names nothing here.
    let before = &text[..at];
    let is_attached = before.ends_with(|c: char| c.is_alphanumeric() || "/-#=.:@".contains(c));
    // "Winery's ADR-9" is a record of another project.
    let is_anothers = before.ends_with("'s ") || before.ends_with("’s ");
    if is_attached || is_anothers {
        return None;
    }
    let rest = &text[at..];
    let is_padded = rest.starts_with("00") && covers(statuses, at);
    let digits = if is_padded { rest } else { names::after_prefix(rest)? };
    let number = names::leading_number(digits).filter(|_| !names::is_dated(digits))?;
    Some((text.len() - digits.len() + number.len(), names::id_of(number)))
}

/// Whether a name is the next in a list whose last one ended at `last_end`.
fn joins_a_list(gap: &str, text: &str, last_end: usize) -> bool {
    let signs = gap.replace("and", ",");
    if !signs.chars().all(|c| c.is_whitespace() || ",&-*+".contains(c)) {
        return false;
    }
    if signs.contains([',', '&']) {
        return true;
    }
    // The next bullet belongs to the list only if the last one had no verb of its own.
    let near = text.ceil_char_boundary(last_end.saturating_sub(4 * CLAUSE_BYTES));
    let line = text[near..last_end].rsplit(lines::BREAK).next().unwrap_or_default();
    let item = line.trim_start().strip_prefix(['-', '*', '+']).map(str::trim_start);
    let is_only_a_name = item.is_some_and(|item| item.starts_with('[') || item.starts_with("ADR"));
    is_only_a_name && gap.trim_end().ends_with(['-', '*', '+'])
}

/// What the clause that ends `gap` says, and whether that is a sentence of prose.
fn said_before(text: &str, gap: Span, is_in_status: bool) -> Option<(Relation, bool)> {
    let words = text[gap.clone()].trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_boundary = |c: char| "\n\r.|·•".contains(c) || is_in_status && ";,(—–".contains(c);
    let clause = match words.rsplit_once(is_boundary) {
        Some((_, clause)) => clause,
        None if is_in_status || gap.start == 0 => words,
        None => return None,
    };
    let start = clause.trim_start_matches(|c: char| !c.is_alphabetic());
    // A line that starts in lower case carries on a sentence, whose subject is not known.
    let is_item = clause.trim_start().starts_with(['-', '*', '+']);
    if !is_in_status && !is_item && !start.starts_with(char::is_uppercase) {
        return None;
    }
    let clause = start.to_ascii_lowercase();
    // "The decision" may well be another one.
    if clause.starts_with("the ") {
        return None;
    }
    let is_prose = !is_in_status && clause.contains("this ");
    Some((relation_of(&clause)?, is_prose))
}

/// The relation that a clause in lower case states, if it has a verb for one and says nothing else.
fn relation_of(clause: &str) -> Option<Relation> {
    let mut relation = None;
    let mut is_in_part = false;
    let mut has_by = false;
    for word in clause.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        has_by = word == "by" || has_by && relation.is_some();
        if let Some(verb) = verb(word) {
            relation = Some(verb);
        } else if IN_PART.split(' ').any(|other| other == word) {
            is_in_part = true;
        } else if !FILLERS.split(' ').any(|other| other == word) {
            return None;
        }
    }
    let relation = relation.filter(|relation| has_by || !relation.is_reversed())?;
    Some(if is_in_part { in_part(relation) } else { relation })
}

fn verb(word: &str) -> Option<Relation> {
    match word {
        "supersedes" | "supercedes" | "superseeds" | "replaces" | "obsoletes" | "deprecates" => {
            Some(Relation::Supersedes)
        }
        "superseded" | "superceded" | "superseeded" | "replaced" | "obsoleted" | "deprecated" => {
            Some(Relation::SupersededBy)
        }
        "amends" | "refines" | "clarifies" | "extends" | "updates" => Some(Relation::Amends),
        "amended" | "refined" | "clarified" | "extended" | "updated" => Some(Relation::AmendedBy),
        _ => None,
    }
}

/// A record that is superseded only in part stays in force, as an amended one does.
fn in_part(relation: Relation) -> Relation {
    match relation {
        Relation::Supersedes => Relation::Amends,
        Relation::SupersededBy => Relation::AmendedBy,
        other => other,
    }
}
