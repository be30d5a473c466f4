//! Edits of a document, which name items by their identity.

use proptest::prelude::*;
use proptest::sample::Index;

use super::document::{Document, Item, TWINS, item, note};

#[derive(Debug, Clone)]
pub(super) enum Action {
    Tick,
    /// Adds a word, so that the item can still be recognised.
    Extend,
    /// Changes every word.
    Rewrite,
    Remove,
    /// Moves it to this place among its siblings.
    Move(Index),
    /// Adds this item at this place among its children.
    Add(Index, Item),
    Note(String),
}

#[derive(Debug, Clone)]
pub(super) struct Edit {
    /// The ids from a section down to the item that is edited.
    pub path: Vec<usize>,
    pub action: Action,
}

pub(super) fn action() -> impl Strategy<Value = (Index, Action)> {
    let action = prop_oneof![
        3 => Just(Action::Tick),
        1 => Just(Action::Extend),
        1 => Just(Action::Rewrite),
        2 => Just(Action::Remove),
        1 => any::<Index>().prop_map(Action::Move),
        4 => (any::<Index>(), item()).prop_map(|(place, item)| Action::Add(place, item)),
        2 => note().prop_map(Action::Note),
    ];
    (any::<Index>(), action)
}

/// The paths of `items` and of all that they hold.
fn paths(items: &[Item], above: &[usize]) -> Vec<Vec<usize>> {
    let mut found = Vec::new();
    for item in items {
        let path = [above, &[item.id]].concat();
        found.extend(paths(&item.children, &path));
        found.push(path);
    }
    found
}

/// Aims each action at an item of the base. What is added gets ids and words from `next_id` on.
pub(super) fn aim(base: &Document, actions: Vec<(Index, Action)>, mut next_id: usize) -> Vec<Edit> {
    let paths = paths(&base.lists, &[]);
    let mut edits: Vec<Edit> = Vec::new();
    for (target, mut action) in actions {
        let mut path = target.get(&paths).clone();
        match &mut action {
            Action::Add(_, item) => {
                // Half of what is added goes straight under a heading.
                path.truncate(if next_id.is_multiple_of(2) { 1 } else { path.len() });
                item.number(&mut next_id);
            }
            Action::Note(text) => {
                *text = text.replace("{}", &next_id.to_string());
                next_id += 1;
                path.clear();
            }
            _ if path.len() == 1 => continue,
            _ => {}
        }
        edits.push(Edit { path, action });
    }
    edits
}

impl Edit {
    /// The item, among its siblings, unless it has been removed.
    fn find<'a>(&self, document: &'a mut Document) -> Option<(&'a mut Vec<Item>, usize)> {
        let (id, above) = self.path.split_last()?;
        let mut siblings = &mut document.lists;
        for id in above {
            siblings = &mut siblings.iter_mut().find(|item| item.id == *id)?.children;
        }
        let index = siblings.iter().position(|item| item.id == *id)?;
        Some((siblings, index))
    }

    /// Applies it, and says whether its item was there.
    pub(super) fn apply(&self, document: &mut Document) -> bool {
        if let Action::Note(text) = &self.action {
            document.notes.push(text.clone());
            return true;
        }
        let Some((siblings, index)) = self.find(document) else { return false };
        let item = &mut siblings[index];
        match &self.action {
            Action::Tick => item.is_ticked = true,
            Action::Extend if item.text.ends_with(" again") => {}
            Action::Extend => item.text += " again",
            Action::Rewrite => item.text = format!("Redo{}", item.id),
            Action::Add(place, new) => {
                item.children.insert(place.index(item.children.len() + 1), new.clone());
            }
            Action::Remove => drop(siblings.remove(index)),
            Action::Move(place) => {
                let item = siblings.remove(index);
                siblings.insert(place.index(siblings.len() + 1), item);
            }
            Action::Note(_) => unreachable!(),
        }
        true
    }

    /// The parent among whose children this edit makes a twin come, go or change its place.
    pub(super) fn shuffles_twins_of(&self, base: &Document) -> Option<usize> {
        let mut base = base.clone();
        let (siblings, index) = self.find(&mut base)?;
        match &self.action {
            Action::Tick => None,
            Action::Add(_, new) => TWINS.contains(&&*new.text).then_some(siblings[index].id),
            _ => TWINS.contains(&&*siblings[index].text).then(|| self.path[self.path.len() - 2]),
        }
    }

    /// Whether its item, or one that holds it, could be taken for a sibling.
    pub(super) fn is_within_a_twin(&self, base: &Document) -> bool {
        (1..=self.path.len()).any(|length| {
            let upper = Edit { path: self.path[..length].to_vec(), action: Action::Tick };
            upper.find(&mut base.clone()).is_some_and(|(siblings, index)| {
                siblings.iter().filter(|item| item.text == siblings[index].text).count() > 1
            })
        })
    }
}
