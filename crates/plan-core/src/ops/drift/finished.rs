//! When an item was last finished.

use std::sync::Arc;

use super::inquiry::Inquiry;
use crate::model::Entity;

/// The time since which `item` has been finished without a break, unless git cannot tell.
pub(super) fn finished_at(inquiry: &Inquiry, item: &Entity) -> Option<usize> {
    let versions = inquiry.history.versions(item.path());
    let (last, earlier) = versions.split_last()?;
    let mut time = last.time;
    for version in earlier.iter().rev() {
        let file = inquiry.parsed(item.path(), version)?;
        // A version that cannot be read, as with conflict markers, says nothing about the item.
        if file.entities.is_empty() {
            continue;
        }
        if !counterpart(item, &file.entities).is_some_and(Entity::is_achieved) {
            break;
        }
        time = version.time;
    }
    Some(time)
}

/// The one of the entities in another version of its file that `item` is. Its id may have changed.
fn counterpart<'a>(item: &Entity, entities: &'a [Arc<Entity>]) -> Option<&'a Entity> {
    if !item.is_part_of_file() {
        return entities.first().map(|first| &**first);
    }
    let own_name = item.id.rsplit('/').next();
    let has_id = |other: &&Arc<Entity>| other.id.rsplit('/').next() == own_name;
    let has_title = |other: &&Arc<Entity>| other.title == item.title;
    let same = entities.iter().filter(has_id).find(has_title);
    let found = same.or_else(|| entities.iter().find(has_title));
    found.or_else(|| entities.iter().find(has_id)).map(|entity| &**entity)
}
