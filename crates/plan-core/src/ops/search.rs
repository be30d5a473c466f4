//! `search`.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Filter, Page, Sort, Summary, UnreadableFile};
use crate::graph::{Need, Workspace};
use crate::ops::table::Query;
use crate::text::{Caseless, Haystack, Source, Span, lines, words};
use crate::{Error, Result, model};

const DEFAULT_LIMIT: usize = 20;
const MAX_TERMS: usize = 32;
const SNIPPET_BYTES: usize = 160;

/// Asks for the entities that hold some words.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct SearchInput {
    /// Words that must all appear in the id, title, tags, body or attachments, in any case. "Quotes" keep a phrase whole.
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

/// An entity or a requirement that matches.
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
    /// The file that has that line, if it is one of the entity's attachments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet_path: Option<String>,
}

impl SearchInput {
    /// Searches for these words.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Query for SearchInput {
    type Output = SearchOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        self.filter.needs()
    }

    fn run(&self, plan: &Workspace) -> Result<SearchOutput> {
        let filter = self.filter.checked(plan)?;
        let text = words::squeeze(&self.text.to_lowercase());
        let terms = terms(&text);
        if !(1..=MAX_TERMS).contains(&terms.len()) {
            return Err(Error::invalid(format!("a search needs from 1 to {MAX_TERMS} words")));
        }
        let graph = plan.entity_graph();
        // A requirement has no status and none of the types, so a filter on those leaves it out.
        let is_unfiltered = filter == Filter::default();
        let requirements = graph.requirements().filter(|_| is_unfiltered);
        let kept =
            graph.entities().filter(|&(node, _)| filter.keeps(plan, node)).chain(requirements);
        let scored =
            kept.filter_map(|(node, entity)| Some(((score(entity, &text, &terms)?, node), entity)));
        let mut all: Vec<_> = scored.collect();
        all.sort_by_cached_key(|&((score, _), _)| Reverse(score));
        if let Some(sort) = self.sort {
            sort.apply(&mut all, self.descending);
        }
        let (page, next_offset) = self.page.cut(&all, DEFAULT_LIMIT);
        let items = page.iter().map(|&((score, node), entity)| {
            let (source, best) = best_line(entity, &terms);
            let mut summary = Summary::of(plan, node);
            summary.add_readiness(plan, node);
            SearchHit {
                summary,
                score,
                snippet: snippet(source.text[best.clone()].trim(), &terms),
                line: source.position(best.start).line,
                snippet_path: (source.path != entity.path()).then(|| source.path.clone()),
            }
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
    let mut terms = Vec::new();
    for (index, part) in text.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        for term in part.split(|c| c == ' ' && !is_quoted).map(str::trim) {
            if !term.is_empty() {
                terms.push(Caseless::new(term));
            }
        }
    }
    terms
}

/// Scores an entity, or gives `None` unless every term appears in it.
fn score(entity: &model::Entity, whole: &str, terms: &[Caseless]) -> Option<usize> {
    let [id, title, tags] =
        [&entity.id, entity.label(), entity.get("tags").unwrap_or_default()].map(str::to_lowercase);
    let bodies: Vec<_> =
        texts(entity).map(|(source, span)| Haystack::new(&source.text[span])).collect();
    // The name of a spec must not find all that it holds.
    let name = match id.find('#').or_else(|| id.rfind('/')) {
        Some(at) if entity.is_part_of_file() && !whole.contains(['/', '#']) => &id[at + 1..],
        _ => &id,
    };
    let worth = |found: bool, points: usize| if found { points } else { 0 };
    let mut total = worth(id == whole, 1000) + worth(terms.len() > 1 && title.contains(whole), 50);
    for term in terms {
        // Mentions count for little and are capped, so that long specs do not bury everything else.
        let mentions = bodies.iter().map(|body| term.count(body, 10)).sum::<usize>().min(10);
        let term = term.as_str();
        let in_title = title.contains(term);
        let is_title_word =
            in_title && title.split(|c: char| !c.is_alphanumeric()).any(|word| word == term);
        let points = worth(name.contains(term), 40)
            + worth(in_title, 20)
            + worth(is_title_word, 20)
            + worth(tags.contains(term), 15)
            + mentions;
        total += Some(points).filter(|&points| points > 0)?;
    }
    Some(total)
}

/// Its prose, and the further files that it is written in.
fn texts(entity: &model::Entity) -> impl Iterator<Item = (&Source, Span)> {
    let attached = entity.attachments.iter().map(|file| (&*file.source, file.span.clone()));
    [(&*entity.source, entity.body.clone())].into_iter().chain(attached)
}

/// The first line below the title that has the most terms.
fn best_line<'a>(entity: &'a model::Entity, terms: &[Caseless]) -> (&'a Source, Span) {
    let mut best = (&*entity.source, entity.body.start..entity.body.start);
    let mut most = None;
    for (source, whole) in texts(entity) {
        for span in lines::spans(&source.text, whole) {
            let line = &source.text[span.clone()];
            if line.trim().is_empty() || line.starts_with("# ") {
                continue;
            }
            let line = Haystack::new(line);
            let found: usize = terms.iter().map(|term| term.count(&line, 1)).sum();
            if found == terms.len() {
                return (source, span);
            }
            if Some(found) > most {
                most = Some(found);
                best = (source, span);
            }
        }
    }
    best
}

/// The part of a line around its first term.
fn snippet(line: &str, terms: &[Caseless]) -> String {
    let lower = line.to_lowercase();
    let hit = terms.iter().filter_map(|term| lower.find(term.as_str())).min().unwrap_or(0);
    let start = line.floor_char_boundary(hit.saturating_sub(SNIPPET_BYTES / 4));
    let end = line.floor_char_boundary(start + SNIPPET_BYTES);
    let dots = |cut| if cut { "…" } else { "" };
    [dots(start > 0), &line[start..end], dots(end < line.len())].concat()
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
