//! What a brief offers for its claims. The protocol's checks go by this.

use std::collections::HashSet;

use crate::model::{Entity, Reference};
use crate::schema::{Relation, Schema};
use crate::syntax::Outline;
use crate::text::{Span, lines};

/// Marks a source that was looked for and not found.
pub(crate) const UNVERIFIED: &str = "unverified";
/// What a section with nothing in it says.
pub(crate) const NOTHING: &str = "None reported.";

const SOURCE_WORDS: &[&str] = &["sources", "references", "citations", "bibliography"];
const GAP_WORDS: &[&str] =
    &["open question", "unresolved", "gap", "further research", "unknowns", "limitations"];
const AGREEMENT_WORDS: &[&str] =
    &["also found by", "cross-referenc", "cross-check", "corroborat", "confirmed by"];

#[derive(Debug, Default)]
pub(super) struct Evidence {
    /// Whether it cites anything, found or not.
    pub cites: bool,
    /// The sources not marked unverified. Two places in one file or page are one source.
    pub sources: HashSet<String>,
    /// Whether some claim rests on two sources or two researchers.
    pub cross_referenced: bool,
    pub states_confidence: bool,
    pub names_gaps: bool,
}

impl Evidence {
    /// Also gives `entity` a reference for each entity among its sources.
    pub(super) fn read(entity: &mut Entity, outline: &Outline, schema: &Schema) -> Self {
        let text = &entity.source.text;
        let mut evidence = Self::default();
        evidence.sources.extend(tokens(text).filter(|token| is_url(token)).map(origin));
        evidence.cites = !evidence.sources.is_empty();
        for part in parts(text, outline, is_about_sources) {
            for (cell, remark) in listed(text, part) {
                evidence.cites = true;
                let Some(source) = tokens(&text[cell.clone()]).next() else { continue };
                if remark.contains(UNVERIFIED) {
                    continue;
                }
                let whole = text[cell.clone()].trim();
                // A row with a link was counted with the links.
                if !tokens(whole).any(is_url) {
                    let is_code = whole.starts_with('`');
                    evidence.sources.insert(origin(if is_code { source } else { whole }));
                }
                if remark.trim() == "entity" || schema.leading_id(source) == Some(source) {
                    let start = cell.start + text[cell].find(source).unwrap_or(0);
                    let span = start..start + source.len();
                    entity.references.push(Reference::new(
                        Relation::Cites,
                        source,
                        &entity.source,
                        span,
                    ));
                }
            }
        }
        let lower = text.to_lowercase();
        let has_two_sources = |line: &str| {
            let mut cited = tokens(line).map(origin).filter(|s| evidence.sources.contains(s));
            cited.next().is_some_and(|first| cited.any(|other| other != first))
        };
        evidence.cross_referenced = AGREEMENT_WORDS.iter().any(|word| lower.contains(word))
            || lines::split(text).any(has_two_sources);
        evidence.states_confidence = lower.contains("confidence");
        evidence.names_gaps =
            parts(text, outline, |title| GAP_WORDS.iter().any(|w| title.contains(w)))
                .into_iter()
                .any(|part| !["", NOTHING, "None", "None."].contains(&text[part].trim()));
        evidence
    }
}

fn is_about_sources(title: &str) -> bool {
    title.split(|c: char| !c.is_alphabetic()).any(|word| SOURCE_WORDS.contains(&word))
}

/// What stands under each heading, below the title, that is `wanted` in lower case.
fn parts(text: &str, outline: &Outline, wanted: impl Fn(&str) -> bool) -> Vec<Span> {
    let mut found = Vec::new();
    let mut open = None;
    for heading in &outline.headings {
        if let Some((_, start)) = open.take_if(|(level, _)| heading.level <= *level) {
            found.push(start..heading.span.start);
        }
        if open.is_none() && heading.level > 1 && wanted(&text[heading.span.clone()].to_lowercase())
        {
            open = Some((heading.level, heading.span.end));
        }
    }
    found.extend(open.map(|(_, start)| start..text.len()));
    found
}

/// The first cell of each table row with its second, and each list item with itself.
fn listed(text: &str, part: Span) -> Vec<(Span, &str)> {
    let mut found = Vec::new();
    for line in lines::spans(text, part).map(|line| lines::trim(text, line)) {
        let written = &text[line.clone()];
        if let Some(row) = written.strip_prefix('|') {
            if row.contains('-') && row.chars().all(|c| "|-: ".contains(c)) {
                // So the row before was the table's head.
                found.pop();
                continue;
            }
            let mut cells = row.split('|');
            let first = cells.next().unwrap_or_default().len();
            found.push((line.start + 1..line.start + 1 + first, cells.next().unwrap_or_default()));
        } else if let Some((marker, item)) = written.split_once(' ')
            && marker
                .trim_matches(|c: char| c.is_ascii_digit() || "-*+.)[]^:".contains(c))
                .is_empty()
        {
            found.push((line.end - item.len()..line.end, item));
        }
    }
    found
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "`<>()[]|\"*".contains(c))
        .map(|token| token.trim_end_matches(['.', ',', ';', ':']))
        .filter(|token| !token.is_empty())
}

fn is_url(source: &str) -> bool {
    source.starts_with("https://") || source.starts_with("http://")
}

/// A source without its lines or its fragment.
fn origin(source: &str) -> String {
    let source = source.split('#').next().unwrap_or(source);
    match source.split_once(':') {
        Some((path, lines)) if lines.starts_with(|c: char| c.is_ascii_digit()) => path.to_owned(),
        _ => source.to_owned(),
    }
}
