//! Whether three files are versions of one item at all.
//!
//! Git takes a deleted file and a new one for a rename when they look alike, as short plan files do.

use std::collections::HashSet;

use super::version::Version;
use super::{BASE, OURS, THEIRS, tree};
use crate::model::{Entity, EntityType};

/// An item may get another id or another title, but a file in which both differ is another item.
pub(super) fn is_one_item(versions: &[Version; 3]) -> bool {
    let base = &versions[BASE].entity;
    [OURS, THEIRS].into_iter().all(|side| {
        let changed = &versions[side].entity;
        let has_same_title = base.title.is_some() && base.title == changed.title;
        has_same_title || has_same_id(base, changed)
    })
}

fn has_same_id(base: &Entity, changed: &Entity) -> bool {
    let is_named_by_file = base.kind == EntityType::Plan && base.get("id").is_none();
    if !is_named_by_file {
        return base.id == changed.id;
    }
    // Git tells a driver only the file's last name. If that name was made from the new title and
    // not from the old, the base had another.
    !is_named_for_title(changed) || is_named_for_title(base)
}

fn is_named_for_title(plan: &Entity) -> bool {
    let title = plan.title.as_deref().unwrap_or_default().to_lowercase();
    let title: HashSet<_> = tree::words(&title).collect();
    let name = plan.id.to_lowercase();
    // A name may start with a date or a number.
    tree::words(&name).all(|word| title.contains(word) || word.chars().all(|c| c.is_ascii_digit()))
}
