//! One version of a file, as the rest of the core reads it.

use std::sync::Arc;

use crate::model::{Entity, ProblemKind};
use crate::text::Source;
use crate::{format, limits};

pub(super) struct Version {
    pub entity: Arc<Entity>,
    /// The problems of the file, none of which leaves it in doubt.
    pub problems: Vec<ProblemKind>,
}

impl Version {
    /// Gives `None` unless the text holds an entity that can be read with confidence.
    pub(super) fn read(path: &str, text: &str) -> Option<Self> {
        if text.len() > limits::FILE_BYTES {
            return None;
        }
        let path = if path.is_empty() { "merged.md" } else { path };
        let reading = format::read(&Arc::new(Source::decode(path.to_owned(), text.into())));
        let mut problems = Vec::new();
        for problem in &reading.problems {
            if problem.kind.blocks_writes() {
                return None;
            }
            if !problems.contains(&problem.kind) {
                problems.push(problem.kind);
            }
        }
        Some(Self { entity: reading.entities.into_iter().next()?, problems })
    }
}
