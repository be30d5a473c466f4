//! The title, the id, the file's name and the topics of a new brief.

use std::collections::HashSet;

use super::ResearchRecordInput;
use crate::format::research::manifest;
use crate::graph::{Target, Workspace};
use crate::team::escape;
use crate::text::path;

impl ResearchRecordInput {
    pub(super) fn title(&self) -> String {
        const MAX_BYTES: usize = 100;
        let given = self.title.as_deref().map(escape::one_line).filter(|title| !title.is_empty());
        given.unwrap_or_else(|| {
            let whole = escape::one_line(&self.objective);
            let start = whole_words(&whole, ' ', MAX_BYTES);
            if start.len() < whole.len() { format!("{start}…") } else { whole }
        })
    }

    /// An id and a file name that nothing has yet.
    pub(super) fn names(&self, plan: &Workspace, title: &str) -> (String, String) {
        const MAX_BYTES: usize = 50;
        let slug = path::slug(title);
        let today = plan.env().today.as_deref();
        let slug = whole_words(&slug, '-', MAX_BYTES);
        let manifest = plan.document(&manifest::path_in(plan.config()));
        let mut listed = HashSet::new();
        for entry in manifest.iter().flat_map(|file| manifest::entries(file)) {
            listed.extend(entry.paths.iter().map(String::as_str));
            listed.extend(entry.text("id"));
        }
        let mut topic = slug.to_owned();
        for attempt in 2.. {
            let id = self.task.as_deref().or(today).unwrap_or(manifest::RESEARCH).to_owned()
                + "-"
                + &topic;
            let file = today.map_or(format!("{topic}.md"), |day| format!("{day}_{topic}.md"));
            let path = path::join(&plan.config().research_dir, &file);
            let in_use = plan.entity_graph().lookup(&id) != Target::Missing
                || plan.env().reserved_ids.contains(&id)
                || plan.document(&path).is_some();
            if !in_use && !listed.contains(&*id) && !listed.contains(&*path) {
                return (id, file);
            }
            topic = format!("{slug}-{attempt}");
        }
        unreachable!("only so many names are in use")
    }

    pub(super) fn topics(&self, title: &str) -> Vec<String> {
        const FILLERS: &[&str] = &[
            "about", "across", "add", "and", "are", "for", "from", "how", "into", "our",
            "research", "should", "that", "the", "what", "when", "which", "why", "with",
        ];
        if !self.topics.is_empty() {
            return self.topics.iter().map(|topic| escape::one_line(topic)).collect();
        }
        let title = title.to_lowercase();
        let mut seen = HashSet::new();
        let words = title.split(|c: char| !c.is_alphanumeric());
        let main =
            words.filter(|word| word.len() > 2 && !FILLERS.contains(word) && seen.insert(*word));
        main.take(5).map(str::to_owned).collect()
    }
}

/// The start of `text`, cut at a `gap` if there is one within reach.
fn whole_words(text: &str, gap: char, max_bytes: usize) -> &str {
    if text.len() <= max_bytes {
        return text;
    }
    let start = &text[..text.floor_char_boundary(max_bytes + 1)];
    start.rsplit_once(gap).map_or(start, |(words, _)| words)
}
