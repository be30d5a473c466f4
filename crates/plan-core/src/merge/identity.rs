//! Whether three files are versions of one item at all.
//!
//! Git takes a deleted file and a new one for a rename when they look alike, as short plan files do.

use std::collections::HashSet;

use super::version::Version;
use super::{BASE, OURS, THEIRS, tree};
use crate::model::Entity;
use crate::schema::EntityType;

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
    // Git tells a driver only the file's last name, so the titles must show that the base had it too.
    let [old_title, new_title] =
        [base, changed].map(|plan| plan.title.as_deref().unwrap_or_default().to_lowercase());
    let [old_words, new_words] =
        [&old_title, &new_title].map(|title| HashSet::from_iter(tree::words(title)));
    let name = base.id.to_lowercase();
    let are_alike = tree::likeness(&old_words, &new_words) > tree::ALIKE;
    is_made_from(&name, &old_words) || are_alike && !is_made_from(&name, &new_words)
}

fn is_made_from(name: &str, title: &HashSet<&str>) -> bool {
    // A name may start with a date or a number.
    let is_number = |word: &str| word.chars().all(|c| c.is_ascii_digit());
    let mut words = tree::words(name).filter(|word| !is_number(word)).peekable();
    words.peek().is_some() && words.all(|word| title.contains(word))
}
