//! Markdown links as references. A file names only a path; which id is there takes all files to know.

use std::collections::HashMap;
use std::sync::Arc;

use super::NodeId;
use crate::model::{Entity, Reference};
use crate::schema::Relation;

pub(super) fn first_in_each_file(entities: &[Arc<Entity>]) -> HashMap<String, NodeId> {
    let mut by_path = HashMap::new();
    for (index, entity) in entities.iter().enumerate().rev() {
        by_path.insert(entity.path().to_owned(), NodeId::new(index));
    }
    // A file that belongs to an entity as a whole stands for that, and not for the first task in it.
    for (index, entity) in entities.iter().enumerate() {
        for attachment in &entity.attachments {
            by_path.insert(attachment.source.path.clone(), NodeId::new(index));
        }
    }
    by_path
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
            if let Some(target) = by_path.get(&link.path).filter(|target| target.index() != index) {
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
