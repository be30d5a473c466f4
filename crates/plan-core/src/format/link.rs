//! Gathers the entities of all sources, so that the graph can be built over them.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Config, Document, qualify};
use crate::model::Entity;

#[derive(Debug, Default)]
pub(crate) struct Linked {
    pub entities: Vec<Arc<Entity>>,
    pub requirements: Vec<Arc<Entity>>,
    /// Entities that give way to all others where their ids collide. They join `entities` last.
    pub latecomers: Vec<Arc<Entity>>,
    /// The files that seem to hold an id, but could not be read.
    pub unread: HashMap<String, Document>,
}

impl Linked {
    /// Adds the entities and the requirements of `files` as they were read.
    pub(crate) fn add(&mut self, files: &[&Document]) {
        for file in files {
            self.entities.extend_from_slice(file.entities());
            self.requirements.extend_from_slice(&file.parsed.requirements);
        }
    }

    /// The entities of `documents`, in the order of their files.
    pub(crate) fn of<'a>(config: &Config, documents: impl Iterator<Item = &'a Document>) -> Self {
        let mut linked = Self::default();
        let mut by_source = vec![Vec::new(); config.sources().len()];
        for document in documents {
            if let Some(index) = config.source_index(document.path()) {
                by_source[index].push(document);
            }
            let unread = document.parsed.unread_ids.iter();
            linked.unread.extend(unread.map(|id| (id.clone(), document.clone())));
        }
        for (source, files) in config.sources().iter().zip(by_source) {
            source.format.link(&files, &mut linked);
        }
        qualify::colliding_ids(config, &mut linked);
        qualify::admit_latecomers(config, &mut linked);
        linked.entities.sort_by(|a, b| a.path().cmp(b.path()));
        linked
    }
}
