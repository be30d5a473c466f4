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

/// Whether our own `covers` of `item` has the labels that it had at `time`.
pub(super) fn has_kept_labels(inquiry: &Inquiry, item: &Entity, time: usize) -> bool {
    let labels = |entity: &Entity| -> Vec<String> {
        let covered = entity.entries("covers");
        covered.filter_map(|id| Some(id.rsplit_once('#')?.1.to_owned())).collect()
    };
    let now = labels(item);
    if now.is_empty() {
        return false;
    }
    let versions = inquiry.history.versions(item.path());
    let version = versions.iter().rfind(|version| version.time <= time);
    let file = version.and_then(|version| inquiry.parsed(item.path(), version));
    file.is_some_and(|file| counterpart(item, &file.entities).is_some_and(|old| labels(old) == now))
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
