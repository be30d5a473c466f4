//! One version of a file, as the rest of the core reads it.

use std::sync::Arc;

use crate::format::{Config, ParsedFile, plan, read_loose};
use crate::limits;
use crate::model::{Entity, ProblemKind};
use crate::schema::EntityType;
use crate::text::{Source, Span, path};

pub(super) struct Version {
    /// The entity that the file is. For a plain file it is one that stands for all of its text.
    pub entity: Arc<Entity>,
    /// Whether it merges as plain Markdown, as a list of tasks does.
    pub is_plain: bool,
    /// The entities and requirements within a plain file.
    pub parts: Vec<Arc<Entity>>,
    /// Its numbers that only count the items of a list, each with the value that its place gives it in
    /// either way of counting: anew in each group, or on through all of them.
    pub counters: Vec<(Span, [usize; 2])>,
    /// The problems of the file, none of which leaves it in doubt.
    pub problems: Vec<ProblemKind>,
}

impl Version {
    /// Gives `None` unless the text has a tree, and can be read with confidence.
    pub(super) fn read(config: &Config, path: &str, text: &str) -> Option<Self> {
        if text.len() > limits::FILE_BYTES {
            return None;
        }
        let path = if path.is_empty() { "merged.md" } else { path };
        let source = Arc::new(Source::decode(path.to_owned(), text.into()));
        let Some(format) = config.format_of(path) else {
            return Self::of_entity(&read_loose(&source, config));
        };
        let parsed = format.read(&source);
        let is_plan = parsed.entities.iter().any(|entity| entity.kind == EntityType::Plan);
        if !format.merges_by_entity() && !is_plan {
            return Self::plain(&source, parsed);
        }
        let mut version = Self::of_entity(&parsed)?;
        format.check_editable(&version.entity).ok()?;
        for (span, place) in format.counters(&version.entity) {
            version.counters.push((span, [place; 2]));
        }
        Some(version)
    }

    fn of_entity(parsed: &ParsedFile) -> Option<Self> {
        let [entity] = &parsed.entities[..] else { return None };
        let mut problems = Vec::new();
        for problem in &parsed.problems {
            if problem.kind.blocks_writes() {
                return None;
            }
            if !problems.contains(&problem.kind) {
                problems.push(problem.kind);
            }
        }
        Some(Self {
            entity: entity.clone(),
            is_plain: false,
            parts: Vec::new(),
            counters: plan::counters(entity),
            problems,
        })
    }

    /// `parsed` is what its own format made of the file.
    fn plain(source: &Arc<Source>, parsed: ParsedFile) -> Option<Self> {
        if !path::is_markdown(&source.path) {
            return None;
        }
        let mut whole = ParsedFile::of_plain_markdown(source);
        whole.problems.extend(parsed.problems);
        let parts = [parsed.entities, parsed.requirements].concat();
        Some(Self { is_plain: true, parts, ..Self::of_entity(&whole)? })
    }
}
