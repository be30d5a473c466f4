//! Tells which entity of an earlier plan each one of today's was.

use std::collections::HashMap;

use crate::graph::{Graph, Target};
use crate::model::Entity;
use crate::ops::EntityChange;
use crate::text::path;

pub(super) struct Pairs<'a> {
    /// For each of today's entities, in their order, what it was.
    pub earlier: Vec<Option<&'a Entity>>,
    /// Those that are there no longer.
    pub gone: Vec<&'a Entity>,
}

/// The title comes before the id, since an id passes to another item when two branches have made the
/// same one, or when a list is numbered again.
pub(super) fn find<'a>(before: &'a Graph, now: &Graph, changes: &[EntityChange]) -> Pairs<'a> {
    let mut pairs = Pairs {
        earlier: vec![None; now.entities().len()],
        gone: before.entities().map(|(_, entity)| entity).collect(),
    };
    let renamed = renamed_lists(before, now);
    let present_id = |old: &Entity| {
        let list = list_of(old).unwrap_or(&old.id);
        let rest = &old.id[list.len()..];
        format!("{}{rest}", renamed.get(list).unwrap_or(&list))
    };
    pairs.join(now, |old| id_and_title(old, &present_id(old)), |new| id_and_title(new, &new.id));

    let mut new_ids = HashMap::new();
    for change in changes {
        if let Some(old_id) = &change.previous_id {
            let old_path = change.previous_path.as_ref().unwrap_or(&change.path);
            new_ids.insert([old_id.as_str(), path::file_name(old_path)], &change.id);
        }
    }
    // A commit tells nothing more about a task in a list than its title does.
    let renumbered = |old: &Entity| {
        let id = new_ids.get(&[old.own_id(), path::file_name(old.path())])?;
        (!old.is_part_of_file()).then(|| (*id).clone())
    };
    pairs.join(now, renumbered, |new| Some(new.own_id().to_owned()));

    pairs.join(now, |old| title(old, &present_id(old)), |new| title(new, &new.id));
    pairs.join(now, |old| Some(present_id(old)), |new| Some(new.id.clone()));
    pairs.join(now, first_alias, first_alias);
    pairs.join(now, file, file);
    pairs
}

/// The id of the feature whose list holds `entity`, if it is such a task.
pub(super) fn list_of(entity: &Entity) -> Option<&str> {
    entity.is_part_of_file().then(|| path::parent(&entity.id))
}

/// The new id of each feature whose folder was renamed or archived. Most of its tasks are found there.
fn renamed_lists<'a>(before: &'a Graph, now: &'a Graph) -> HashMap<&'a str, &'a str> {
    let new_lists: HashMap<_, _> = tasks_apart(now, before).collect();
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    let mut shared: HashMap<[&str; 2], usize> = HashMap::new();
    for (task, old) in tasks_apart(before, now) {
        *sizes.entry(old).or_default() += 1;
        if let Some(new) = new_lists.get(&task) {
            *shared.entry([old, new]).or_default() += 1;
        }
    }
    shared.retain(|[old, _], number| *number * 2 > sizes[old]);
    shared.into_keys().map(|[old, new]| (old, new)).collect()
}

/// The number and the title of each task whose feature `other` lacks, with that feature.
fn tasks_apart<'a>(
    graph: &'a Graph,
    other: &'a Graph,
) -> impl Iterator<Item = ([&'a str; 2], &'a str)> {
    graph.entities().filter_map(|(_, task)| {
        let list = list_of(task).filter(|list| other.lookup(list) == Target::Missing)?;
        Some(([path::file_name(&task.id), task.label()], list))
    })
}

impl Pairs<'_> {
    /// Pairs those that are left and have the same key, in their order.
    fn join(
        &mut self,
        now: &Graph,
        old_key: impl Fn(&Entity) -> Option<String>,
        new_key: impl Fn(&Entity) -> Option<String>,
    ) {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, old) in self.gone.iter().enumerate().rev() {
            if let Some(key) = old_key(old) {
                by_key.entry(key).or_default().push(index);
            }
        }
        let mut left: Vec<_> = self.gone.iter().copied().map(Some).collect();
        for ((_, new), earlier) in now.entities().zip(&mut self.earlier) {
            if earlier.is_none() {
                let index = new_key(new).and_then(|key| by_key.get_mut(&key)?.pop());
                *earlier = index.and_then(|index| left[index].take());
            }
        }
        self.gone = left.into_iter().flatten().collect();
    }
}

fn id_and_title(entity: &Entity, id: &str) -> Option<String> {
    Some(format!("{id}\n{}", entity.title.as_deref().unwrap_or_default()))
}

/// Tasks of different lists often have the same words, and so have a spec and its work.
fn title(entity: &Entity, id: &str) -> Option<String> {
    let scope = if entity.is_part_of_file() { path::parent(id) } else { entity.kind.as_str() };
    Some(format!("{scope}\n{}", entity.title.as_ref()?))
}

/// An archive may give an entity a longer id, and keep the old one as an alias.
fn first_alias(entity: &Entity) -> Option<String> {
    Some(path::file_name(entity.aliases.first().unwrap_or(&entity.id)).to_owned())
        .filter(|_| !entity.is_part_of_file())
}

fn file(entity: &Entity) -> Option<String> {
    (!entity.is_part_of_file()).then(|| entity.path().to_owned())
}
