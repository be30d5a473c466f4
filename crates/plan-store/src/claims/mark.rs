//! Tells which item a record is about, since an id alone does not.
//!
//! Two clones can give one id to different items, and `renumber` gives an item another.

use std::collections::HashMap;

use plan_core::Workspace;
use plan_core::internal::{Document, Task};
use serde::{Deserialize, Serialize};

use crate::layout::file_name;

/// An item as it was when its record last changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Mark {
    pub id: String,
    pub title: String,
    /// The name of its file.
    pub file: String,
    /// Whether no other item had that title.
    pub is_title_unique: bool,
    pub at: i64,
}

/// A work item or a bug in some version of its file.
#[derive(Debug, Clone)]
pub(super) struct Version {
    pub id: String,
    pub title: String,
    /// The name of its file.
    pub file: String,
    pub status: String,
    pub is_finished: bool,
}

impl Version {
    pub(super) fn of(document: &Document) -> Option<Self> {
        let task = document.task()?;
        Some(Self {
            id: task.id.to_owned(),
            title: task.title.to_owned(),
            file: file_name(document.path()).to_owned(),
            status: task.status.to_owned(),
            is_finished: task.is_finished,
        })
    }

    pub(super) fn mark(&self) -> Mark {
        let Self { id, title, file, .. } = self.clone();
        Mark { id, title, file, ..Mark::default() }
    }
}

impl Mark {
    /// How much an item is like the marked one. Zero says that it is not at all.
    pub(super) fn likeness(&self, title: &str, path: &str) -> u8 {
        let has_title = !title.is_empty() && title == self.title;
        u8::from(file_name(path) == self.file) * 2 + u8::from(has_title)
    }

    /// Keeps those of several items with one id that are most like the marked one.
    pub(super) fn keep_likeliest<T>(&self, all: &mut Vec<T>, name: fn(&T) -> [&str; 2]) {
        let likeness = |item: &T| {
            let [title, path] = name(item);
            self.likeness(title, path)
        };
        let most = all.iter().map(likeness).max();
        all.retain(|item| Some(likeness(item)) == most);
    }
}

/// A work item or a bug of the plan, with its path.
#[derive(Debug, Clone, Copy)]
pub(super) struct Item<'a> {
    pub task: Task<'a>,
    pub path: &'a str,
}

impl<'a> Item<'a> {
    pub(super) fn of(document: &'a Document) -> Option<Self> {
        Some(Self { task: document.task()?, path: document.path() })
    }
}

/// The work items and bugs of a plan.
pub(super) struct Items<'a> {
    by_id: HashMap<&'a str, Vec<Item<'a>>>,
    by_title: HashMap<&'a str, Vec<Item<'a>>>,
}

impl<'a> Items<'a> {
    pub(super) fn of(plan: &'a Workspace) -> Self {
        let mut items = Self { by_id: HashMap::new(), by_title: HashMap::new() };
        for item in plan.documents().filter_map(Item::of) {
            items.by_id.entry(item.task.id).or_default().push(item);
            items.by_title.entry(item.task.title).or_default().push(item);
        }
        items
    }

    pub(super) fn with_id(&self, id: &str) -> &[Item<'a>] {
        self.by_id.get(id).map_or(&[], Vec::as_slice)
    }

    /// How many items share their id with another.
    pub(super) fn twin_count(&self) -> usize {
        self.by_id.values().map(Vec::len).filter(|count| *count > 1).sum()
    }

    pub(super) fn mark(&self, item: Item, now: i64) -> Mark {
        let Task { id, title, .. } = item.task;
        let namesakes = self.by_title.get(title).map_or(0, Vec::len);
        Mark {
            id: id.to_owned(),
            title: title.to_owned(),
            file: file_name(item.path).to_owned(),
            is_title_unique: !title.is_empty() && namesakes <= 1,
            at: now,
        }
    }

    /// Whether an item with this id is anything like the marked one.
    pub(super) fn has(&self, id: &str, mark: &Mark) -> bool {
        self.with_id(id).iter().any(|item| mark.likeness(item.task.title, item.path) > 0)
    }

    /// The id that the marked item has here, if that is no longer `id`.
    pub(super) fn renumbered(&self, id: &str, mark: &Mark) -> Option<&'a str> {
        if self.has(id, mark) {
            return None;
        }
        if mark.id != id && self.has(&mark.id, mark) {
            return Some(self.with_id(&mark.id).first()?.task.id);
        }
        match self.by_title.get(&*mark.title)?[..] {
            [only] if mark.is_title_unique => Some(only.task.id),
            _ => None,
        }
    }
}
