//! Markdown links as references. A file names only a path; which id is there takes all files to know.

use std::collections::HashMap;
use std::sync::Arc;

use super::NodeId;
use crate::model::{Entity, Reference};
use crate::schema::Relation;

pub(super) fn first_in_each_file(entities: &[Arc<Entity>]) -> HashMap<String, NodeId> {
    let last_first = entities.iter().enumerate().rev();
    last_first.map(|(index, entity)| (entity.path().to_owned(), NodeId::new(index))).collect()
}

/// Gives each entity a reference for every link of its that leads to another entity's file.
pub(super) fn resolve(entities: &mut [Arc<Entity>]) {
    if entities.iter().all(|entity| entity.links.is_empty()) {
        return;
    }
    let by_path = first_in_each_file(entities);
    for index in 0..entities.len() {
        let entity = &entities[index];
        let mut found = Vec::new();
        for link in entity.links.iter().filter(|link| link.path != entity.path()) {
            if let Some(target) = by_path.get(&link.path) {
                let id = &entities[target.index()].id;
                found.push(Reference::new(
                    Relation::Mention,
                    id,
                    &entity.source,
                    link.span.clone(),
                ));
            }
        }
        if !found.is_empty() {
            let references = &mut Arc::make_mut(&mut entities[index]).references;
            references.extend(found);
            references.sort_by_key(|reference| reference.span.start);
        }
    }
}
