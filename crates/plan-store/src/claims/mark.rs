//! Tells which item a record is about, since an id alone does not.
//!
//! Two clones can give one id to different items, and `renumber` gives an item another. The id
//! counts first: different items often have one title, so a title never leads to another id.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};

use plan_core::Workspace;
use plan_core::internal::{Config, Document, Task};
use serde::{Deserialize, Serialize};

use crate::git::{Git, raw};
use crate::layout::file_name;

/// An item as it was when its record last changed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Mark {
    pub id: String,
    pub title: String,
    /// The name of its file.
    pub file: String,
    /// The other ids that it has had, which some worktree may still know it by.
    #[serde(default)]
    pub other_ids: BTreeSet<String>,
    pub at: i64,
}

/// A work item or a bug in some version of its file.
#[derive(Debug, Clone)]
pub(super) struct Version {
    pub id: String,
    pub title: String,
    /// Its file, from the project root.
    pub path: String,
    /// The name of that file.
    pub file: String,
    pub status: String,
    pub is_ready: bool,
    pub is_in_progress: bool,
    pub is_finished: bool,
}

impl Version {
    pub(super) fn all_in(document: Document, config: &Config) -> Vec<Self> {
        let version = |Item { task, path }| Self {
            id: task.id.to_owned(),
            title: task.title.to_owned(),
            path: path.to_owned(),
            file: file_name(path).to_owned(),
            status: task.status.to_owned(),
            is_ready: task.is_ready(),
            is_in_progress: task.is_in_progress(),
            is_finished: task.is_finished,
        };
        Item::all_in(&alone(document, config)).map(version).collect()
    }

    pub(super) fn mark(&self) -> Mark {
        let Self { id, title, file, .. } = self.clone();
        Mark { id, title, file, ..Mark::default() }
    }
}

/// A plan of just this file, since a format may settle an id or a status only when it links its files.
pub(super) fn alone(document: Document, config: &Config) -> Workspace {
    Workspace::new(config.clone(), [document])
}

impl Mark {
    /// Its id as its file has it, without what told it from an item of another source.
    pub(super) fn own_id(&self) -> &str {
        let mut unqualified = self.id.match_indices(':').map(|(at, _)| &self.id[at + 1..]);
        unqualified.find(|rest| self.other_ids.contains(*rest)).unwrap_or(&self.id)
    }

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
    pub(super) fn all_in(plan: &'a Workspace) -> impl Iterator<Item = Self> {
        Self::current(plan.tasks())
    }

    /// An archived item is left out: another may have its id, and no claim is ever about it.
    fn current(tasks: impl Iterator<Item = Task<'a>>) -> impl Iterator<Item = Self> {
        tasks.filter(|task| !task.is_archived).map(|task| Self { task, path: task.path })
    }

    pub(super) fn mark(&self, now: i64) -> Mark {
        let own_id = Some(self.task.own_id).filter(|own_id| *own_id != self.task.id);
        Mark {
            id: self.task.id.to_owned(),
            title: self.task.title.to_owned(),
            file: file_name(self.path).to_owned(),
            other_ids: own_id.into_iter().map(str::to_owned).collect(),
            at: now,
        }
    }
}

/// The work items and bugs of a plan.
pub(super) struct Items<'a> {
    plan: &'a Workspace,
    /// Built on first use, since only an item that has lost its id is looked for by its title.
    by_title: OnceCell<HashMap<&'a str, Vec<Item<'a>>>>,
}

impl<'a> Items<'a> {
    pub(super) fn of(plan: &'a Workspace) -> Self {
        Self { plan, by_title: OnceCell::new() }
    }

    pub(super) fn with_id(&self, id: &str) -> Vec<Item<'a>> {
        Item::current(self.plan.tasks_with_id(id)).collect()
    }

    fn with_title(&self, title: &str) -> &[Item<'a>] {
        let by_title = self.by_title.get_or_init(|| {
            let mut by_title: HashMap<_, Vec<_>> = HashMap::new();
            for item in Item::all_in(self.plan) {
                by_title.entry(item.task.title).or_default().push(item);
            }
            by_title
        });
        by_title.get(title).map_or(&[], Vec::as_slice)
    }

    /// How many items share their id with another.
    pub(super) fn twin_count(&self) -> usize {
        let mut counts: HashMap<_, usize> = HashMap::new();
        Item::all_in(self.plan).for_each(|item| *counts.entry(item.task.id).or_default() += 1);
        counts.into_values().filter(|count| *count > 1).sum()
    }

    /// Whether an item with this id is anything like the marked one.
    pub(super) fn has(&self, id: &str, mark: &Mark) -> bool {
        self.with_id(id).iter().any(|item| mark.likeness(item.task.title, item.path) > 0)
    }

    /// The id that the marked item has here, if that is no longer `id`.
    pub(super) fn renumbered(&self, id: &str, mark: &Mark, git: Option<&Git>) -> Option<&'a str> {
        if self.has(id, mark) {
            return None;
        }
        // Here another source has its id too.
        let namesakes = self.with_title(&mark.title);
        let is_qualified = |item: &&Item| item.task.own_id == mark.id && item.task.id != mark.id;
        if let Some(item) = namesakes.iter().find(is_qualified) {
            return Some(item.task.id);
        }
        let mut known_ids = std::iter::once(&mark.id).chain(&mark.other_ids);
        if let Some(known) = known_ids.find(|known| self.has(known, mark)) {
            return Some(self.with_id(known).first()?.task.id);
        }
        // Another clone may have renumbered it in favour of a twin. Without a twin, that cannot
        // be told from deleting the item and writing a new one.
        let [twin] = &self.with_id(&mark.id)[..] else { return None };
        let git = git?;
        let item = namesakes.iter().find(|item| was_renamed(git, mark, item, twin))?;
        Some(item.task.id)
    }

    /// The new id of a task in a list that was numbered afresh by hand, which gave `id` to another or to none.
    pub(super) fn moved_in_list(&self, id: &str, mark: &Mark) -> Option<&'a str> {
        let holder = match self.with_id(id)[..] {
            [] => None,
            [holder] if holder.task.shares_file && holder.task.title != mark.title => Some(holder),
            _ => return None,
        };
        let is_in_list = |item: &&Item| match holder {
            Some(holder) => item.path == holder.path,
            // The id of a task is that of its list, a slash, and its number there.
            None => {
                list_of(item.task.own_id).is_some_and(|list| Some(list) == list_of(mark.own_id()))
            }
        };
        let namesakes = self.with_title(&mark.title).iter().filter(|item| item.task.shares_file);
        let mut in_list = namesakes.filter(is_in_list);
        let item = in_list.next()?;
        in_list.next().is_none().then_some(item.task.id)
    }
}

fn list_of(task_id: &str) -> Option<&str> {
    Some(task_id.rsplit_once('/')?.0)
}

/// Whether one commit replaced the marked file with that of `item`, and left `twin` alone.
fn was_renamed(git: &Git, mark: &Mark, item: &Item, twin: &Item) -> bool {
    const LOG: &str = "log --full-history --full-diff --no-merges --format=%x01%H HEAD";
    let Some(path) = git.tree_path(item.path) else { return false };
    let log = git.text(LOG.split(' ').chain(raw::OPTIONS).chain(["--", &path]));
    let has = |files: &[raw::File], path: &str| {
        files.iter().any(|file| file_name(&file.path) == file_name(path))
    };
    raw::commits(&log.unwrap_or_default(), 1).iter().any(|raw::Commit { before, after, .. }| {
        let is_added = |path| has(after, path) && !has(before, path);
        // A file that has no id in its name keeps the name.
        let is_replaced = file_name(item.path) == mark.file
            || is_added(item.path) && has(before, &mark.file) && !has(after, &mark.file);
        is_replaced && !is_added(twin.path)
    })
}
