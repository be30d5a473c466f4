//! One version of a file, as the rest of the core reads it.

use std::sync::Arc;

use crate::format::{Config, read_loose};
use crate::limits;
use crate::model::{Entity, ProblemKind};
use crate::text::{Source, Span};

pub(super) struct Version {
    pub entity: Arc<Entity>,
    /// Its numbers that only count the items of a list, each with the value that its place gives it.
    pub counters: Vec<(Span, usize)>,
    /// The problems of the file, none of which leaves it in doubt.
    pub problems: Vec<ProblemKind>,
}

impl Version {
    /// Gives `None` unless the text holds an entity that can be read with confidence.
    pub(super) fn read(config: &Config, path: &str, text: &str) -> Option<Self> {
        if text.len() > limits::FILE_BYTES {
            return None;
        }
        let path = if path.is_empty() { "merged.md" } else { path };
        let source = Arc::new(Source::decode(path.to_owned(), text.into()));
        let format = config.format_of(path);
        let parsed =
            format.map_or_else(|| read_loose(&source, config), |format| format.read(&source));
        // The tree is of one entity. A file with several, or with one that no edit may change, has none.
        let [entity] = &parsed.entities[..] else { return None };
        if format.is_some_and(|format| format.check_editable(entity).is_err()) {
            return None;
        }
        let mut problems = Vec::new();
        for problem in &parsed.problems {
            if problem.kind.blocks_writes() {
                return None;
            }
            if !problems.contains(&problem.kind) {
                problems.push(problem.kind);
            }
        }
        let counters = format.map(|format| format.counters(entity)).unwrap_or_default();
        Some(Self { entity: entity.clone(), counters, problems })
    }
}
