//! What takes more than one file to know: which of them an id means, and how far a milestone is.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Folder, types};
use crate::format::Document;
use crate::model::Entity;
use crate::schema::{EntityType, Relation, id};
use crate::{Error, Result};

pub(super) fn entities(files: &[&Document]) -> Vec<Arc<Entity>> {
    let mut entities = Vec::new();
    for file in files {
        entities.extend_from_slice(file.entities());
    }
    let unread = files.iter().flat_map(|file| &file.parsed.unread_ids);
    settle_ids(&mut entities, unread);
    finish_milestones(&mut entities);
    entities
}

/// Gives live files whose ids differ only in case or zeros the same id, so that they are duplicates.
///
/// Backlog.md uses an archived number again. The archived file then goes by `archive/` and its id.
fn settle_ids<'a>(entities: &mut [Arc<Entity>], unread: impl Iterator<Item = &'a String>) {
    let mut spellings: HashMap<String, String> = HashMap::new();
    for entity in entities.iter_mut().filter(|entity| !is_archived(entity)) {
        let first = spellings.entry(id::loosely(&entity.id)).or_insert_with(|| entity.id.clone());
        if *first != entity.id {
            Arc::make_mut(entity).id.clone_from(first);
        }
    }
    let taken = spellings.into_keys().chain(unread.map(|id| id::loosely(id)));
    let mut holders: HashMap<String, usize> = taken.map(|id| (id, 1)).collect();
    for entity in entities.iter_mut().filter(|entity| is_archived(entity)) {
        let count = holders.entry(id::loosely(&entity.id)).or_default();
        *count += 1;
        let qualified = match *count {
            1 => continue,
            2 => format!("archive/{}", entity.id),
            more => format!("archive{}/{}", more - 1, entity.id),
        };
        let entity = Arc::make_mut(entity);
        entity.aliases = vec![qualified.clone()];
        entity.id = qualified;
    }
}

/// A milestone is complete once it has tasks and all of them are finished. Drafts do not count.
fn finish_milestones(entities: &mut [Arc<Entity>]) {
    let mut has_open_task: HashMap<String, bool> = HashMap::new();
    for task in entities.iter().filter(|entity| is_listed_task(entity)) {
        if let Some(name) = task.milestone() {
            *has_open_task.entry(id::loosely(name)).or_default() |= task.is_open_task();
        }
    }
    for milestone in entities.iter_mut().filter(|e| Folder::of(e) == Some(Folder::Milestones)) {
        let by_name = milestone.aliases.iter().filter_map(|n| has_open_task.get(&id::loosely(n)));
        if by_name.copied().reduce(|one, other| one || other) == Some(false) {
            Arc::make_mut(milestone).derived_status = Some(types::FINISHED_MILESTONE);
        }
    }
}

/// Refuses a new reference that Backlog.md could not follow.
pub(super) fn check_reference(entity: &Entity, relation: Relation, target: &Entity) -> Result<()> {
    // The tool follows nothing from the archive, and takes a sentence for text.
    if is_archived(entity) || relation == Relation::SupersededBy {
        return Ok(());
    }
    let (why, hint) = match Folder::of(target) {
        None => ("it is not in the backlog", "name it in `references` instead"),
        Some(folder) if folder.is_archive() => {
            ("it is archived", "move it out of archive/ first, or name it in `references`")
        }
        Some(Folder::Drafts) if relation == Relation::Parent => {
            ("it is a draft", "make it a task with `backlog draft promote` first")
        }
        Some(_) if target.kind.is_task() => return Ok(()),
        Some(_) if target.kind == EntityType::Milestone && relation == Relation::Milestone => {
            return Ok(());
        }
        Some(_) => ("it is not a task", "name it in `references` instead"),
    };
    let message =
        format!("Backlog.md could not follow a link from {} to {}: {why}", entity.id, target.id);
    Err(Error::invalid(message).with_hint(hint))
}

fn is_archived(entity: &Entity) -> bool {
    Folder::of(entity).is_some_and(Folder::is_archive)
}

fn is_listed_task(entity: &Entity) -> bool {
    matches!(Folder::of(entity), Some(Folder::Tasks | Folder::Completed))
}
