//! Markdown links as references. A file names only a path; which id is there takes all files to know.

use std::collections::HashMap;
use std::sync::Arc;

use crate::model::{Entity, Reference, Relation};
use crate::sort;

/// Gives each entity a reference for every link of its that leads to another entity's file.
pub(super) fn resolve(entities: &mut [Arc<Entity>]) {
    if entities.iter().all(|entity| entity.links.is_empty()) {
        return;
    }
    let ids: HashMap<_, _> = entities.iter().map(|e| (e.path().to_owned(), e.id.clone())).collect();
    for entity in entities {
        let outward = entity.links.iter().filter(|link| link.path != entity.path());
        let found: Vec<_> = outward
            .filter_map(|link| {
                let target = ids.get(&link.path)?.clone();
                Some(Reference { relation: Relation::Mention, target, span: link.span.clone() })
            })
            .collect();
        if !found.is_empty() {
            let references = &mut Arc::make_mut(entity).references;
            references.extend(found);
            sort::by_key(references, |reference| reference.span.start);
        }
    }
}
