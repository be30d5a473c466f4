//! `search`.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Filter, Page, Sort, Summary, UnreadableFile};
use crate::graph::Workspace;
use crate::ops::table::Query;
use crate::text::{Caseless, Haystack, Span, lines, words};
use crate::{Error, Result, model};

const DEFAULT_LIMIT: usize = 20;
const MAX_TERMS: usize = 32;
const SNIPPET_BYTES: usize = 160;

/// Asks for the entities that hold some words.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchInput {
    /// Words that must all appear in the id, title, tags or body, in any case. "Quotes" keep a phrase whole.
    pub text: String,
    /// Which entities to look in.
    #[serde(flatten)]
    pub filter: Filter,
    /// What to order them by. The default is best match first.
    pub sort: Option<Sort>,
    /// With `sort`: turn that order round.
    #[serde(default)]
    pub descending: bool,
    /// Which of them to give.
    #[serde(flatten)]
    pub page: Page,
}

/// One page of matches, best first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchOutput {
    /// This page.
    pub items: Vec<SearchHit>,
    /// How many match in all.
    pub total: usize,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An entity that matches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SearchHit {
    /// The entity.
    #[serde(flatten)]
    pub summary: Summary,
    /// Higher is better. Scores compare only within one search.
    pub score: usize,
    /// Part of the line that matches best.
    pub snippet: String,
    /// That line's number.
    pub line: usize,
}

impl SearchInput {
    /// Searches for these words.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Query for SearchInput {
    type Output = SearchOutput;

    fn run(&self, plan: &Workspace) -> Result<SearchOutput> {
        let filter = self.filter.checked(plan)?;
        let text = words::squeeze(&self.text.to_lowercase());
        let terms = terms(&text);
        if !(1..=MAX_TERMS).contains(&terms.len()) {
            return Err(Error::invalid(format!("a search needs from 1 to {MAX_TERMS} words")));
        }
        let kept = plan.entity_graph().entities().filter(|(_, entity)| filter.keeps(entity));
        let scored =
            kept.filter_map(|(node, entity)| Some(((score(entity, &text, &terms)?, node), entity)));
        let mut all: Vec<_> = scored.collect();
        all.sort_by_key(|&((score, _), _)| Reverse(score));
        if let Some(sort) = self.sort {
            sort.apply(&mut all, self.descending);
        }
        let (page, next_offset) = self.page.cut(&all, DEFAULT_LIMIT);
        let items = page.iter().map(|&((score, node), entity)| {
            let (snippet, line) = snippet(entity, &terms);
            SearchHit { summary: Summary::of(plan, node), score, snippet, line }
        });
        Ok(SearchOutput {
            items: items.collect(),
            total: all.len(),
            next_offset,
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// The entities that hold some words, best match first.
    pub fn search(&self, input: &SearchInput) -> Result<SearchOutput> {
        input.run(self)
    }
}

fn terms(text: &str) -> Vec<Caseless<'_>> {
    let parts = text.split('"').enumerate();
    let terms = parts.flat_map(|(index, part)| part.split(move |c| c == ' ' && index % 2 == 0));
    terms.map(str::trim).filter(|term| !term.is_empty()).map(Caseless::new).collect()
}

/// Scores an entity, or gives `None` unless every term appears in it.
fn score(entity: &model::Entity, whole: &str, terms: &[Caseless]) -> Option<usize> {
    let [id, title, tags] =
        [&entity.id, entity.label(), entity.get("tags").unwrap_or_default()].map(str::to_lowercase);
    let body = Haystack::new(entity.body_text());
    let worth = |found: bool, points: usize| if found { points } else { 0 };
    let mut total = worth(id == whole, 1000) + worth(terms.len() > 1 && title.contains(whole), 50);
    for term in terms {
        // Mentions count for little and are capped, so that long specs do not bury everything else.
        let mentions = term.count(&body, 10);
        let term = term.as_str();
        let in_title = title.contains(term);
        let is_title_word =
            in_title && title.split(|c: char| !c.is_alphanumeric()).any(|word| word == term);
        let points = worth(id.contains(term), 40)
            + worth(in_title, 20)
            + worth(is_title_word, 20)
            + worth(tags.contains(term), 15)
            + mentions;
        total += Some(points).filter(|&points| points > 0)?;
    }
    Some(total)
}

/// The first line below the title that has the most terms.
fn best_line(entity: &model::Entity, terms: &[Caseless]) -> Option<Span> {
    let mut best = None;
    for span in lines::spans(&entity.source.text, entity.body.clone()) {
        let line = entity.text(span.clone());
        if line.trim().is_empty() || line.starts_with("# ") {
            continue;
        }
        let line = Haystack::new(line);
        let found: usize = terms.iter().map(|term| term.count(&line, 1)).sum();
        if found == terms.len() {
            return Some(span);
        }
        if best.as_ref().is_none_or(|(most, _)| found > *most) {
            best = Some((found, span));
        }
    }
    best.map(|(_, span)| span)
}

/// Part of the best line, and its number.
fn snippet(entity: &model::Entity, terms: &[Caseless]) -> (String, usize) {
    let text = &entity.source.text;
    let best = best_line(entity, terms).unwrap_or(entity.body.start..entity.body.start);
    let line = text[best.clone()].trim();
    let lower = line.to_lowercase();
    let hit = terms.iter().filter_map(|term| lower.find(term.as_str())).min().unwrap_or(0);
    let start = line.floor_char_boundary(hit.saturating_sub(SNIPPET_BYTES / 4));
    let end = line.floor_char_boundary(start + SNIPPET_BYTES);
    let dots = |cut| if cut { "…" } else { "" };
    let snippet = [dots(start > 0), &line[start..end], dots(end < line.len())].concat();
    (snippet, entity.source.position(best.start).line)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn ids_and_tags_outrank_mentions() {
        let mut plan = workspace(&[
            item("WORK-001", "", "Intro\n\nThe idle Timer follows WORK-003."),
            item("WORK-002", "tags='timer'", "Idle."),
            item("WORK-003", "", "A timer."),
        ]);
        let mut search = |text| call(&mut plan, "search", json!({ "text": text }))["items"].clone();
        assert_eq!(column(&search("TIMER idle"), "id"), "WORK-002 WORK-001");
        assert_eq!(column(&search("work-003"), "id"), "WORK-003 WORK-001");
        let phrase = search("\"idle timer\"");
        assert_eq!(column(&phrase, "snippet"), "The idle Timer follows WORK-003.");
        assert_eq!(column(&phrase, "line"), "7");
    }
}
