//! Finds the folders in which a plan's claims and ids are kept.
//!
//! A *home* is named after the place of the plan folder, since one repository can hold several
//! plans. So a plan has more than one home if its folder has moved, is a repository of its own, or
//! was in use before `git init`. Each worktree, and an older plangraph, knows at least one of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use plan_core::internal::Document;
use plan_core::{Result, Workspace, revision};
use serde::{Deserialize, Serialize};

use super::{Repository, Stored};
use crate::git::{Git, moves, raw};
use crate::layout::{Layout, relative};
use crate::walk::walk;

/// How many items a label names.
const SAMPLE: usize = 32;

#[derive(Debug)]
pub(super) struct Home {
    pub folder: PathBuf,
    /// What its label is to say. A home that no other plan could be taken for needs none.
    pub label: Option<Label>,
}

/// Says whose home a folder is, so that the plan is recognised after a move without running git.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Label {
    /// The tree path of the plan folder.
    pub dir: String,
    /// The tree path of the project root, if the root's configuration named that folder.
    root: Option<String>,
    /// A hash of the id and the title of some of its items.
    items: BTreeSet<String>,
    /// The homes without a label that git's history has shown to be those of other plans.
    unrelated: BTreeSet<String>,
}

impl Stored for Label {
    const NAME: &str = "plan.json";
    const VERSION: u32 = 1;
    const LOSS: &str = "nothing";

    fn absorb(&mut self, _other: Self) {}
}

/// All homes of the plan, in the order in which they are to be locked.
pub(super) fn find(
    layout: &Layout,
    repository: Option<&Repository>,
    plan: &Workspace,
) -> Vec<Home> {
    let outer = repository.and_then(|repository| repository.outer.as_ref());
    let mut homes = match outer {
        Some(outer) => in_repository(layout, outer, plan),
        None => Vec::new(),
    };
    if let Some(repository) = repository.filter(|repository| repository.is_nested()) {
        homes.push(Home { folder: folder(&repository.git, &repository.tree_dir()), label: None });
    }
    let without_git = layout.state().join("shared");
    if outer.is_none() || without_git.is_dir() {
        homes.push(Home { folder: without_git, label: None });
    }
    homes.sort_by(|a, b| a.folder.cmp(&b.folder));
    homes.dedup_by(|a, b| a.folder == b.folder);
    homes
}

fn in_repository(layout: &Layout, git: &Git, plan: &Workspace) -> Vec<Home> {
    let dir = git.tree_path(layout.config.dir()).unwrap_or_default();
    let is_configured = configured_dir(&layout.root).as_deref() == Some(layout.config.dir());
    let root = git.tree_path("").filter(|_| is_configured);
    let stored = read_label(&folder(git, &dir)).unwrap_or_default();
    let items: BTreeSet<_> = fingerprints(plan).take(SAMPLE).collect();
    let mut own = Label { dir, root, items: items.clone(), unrelated: stored.unrelated };

    let (mut candidates, mut unlabelled) = (Vec::new(), BTreeSet::new());
    let entries = fs::read_dir(git.checkout.common.join("plangraph")).into_iter().flatten();
    for entry in entries.flatten().filter(|entry| entry.path().is_dir()) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name == key(&own.dir) {
            continue;
        }
        match read_label(&entry.path()) {
            Some(label) => candidates.push(label),
            None if own.unrelated.contains(&name) => {}
            None => drop(unlabelled.insert(name)),
        }
    }
    candidates.extend(in_other_worktrees(git, &own));
    candidates.retain(|label| is_same_plan(git, plan, &own, label));

    // The first release wrote no labels, so only git can tell whose those homes are.
    if !unlabelled.is_empty()
        && let Ok(dirs) = other_places(git, plan, &own.dir)
    {
        let former = dirs.into_iter().filter(|dir| unlabelled.remove(&key(dir)));
        candidates.extend(former.map(|dir| Label { dir, ..Label::default() }));
        own.unrelated.extend(unlabelled);
    }
    let home = |label: Label| Home {
        folder: folder(git, &label.dir),
        label: Some(Label { items: items.clone(), ..label }),
    };
    [own].into_iter().chain(candidates).map(home).collect()
}

/// The other plan folders that this project is configured to have in other worktrees.
fn in_other_worktrees(git: &Git, own: &Label) -> Vec<Label> {
    let Some(root) = &own.root else { return Vec::new() };
    let label = |top: PathBuf| {
        let root_there = top.join(root);
        let dir = configured_dir(&root_there).filter(|dir| root_there.join(dir).is_dir())?;
        let dir = git.tree_path(&dir).filter(|dir| *dir != own.dir)?;
        Some(Label { dir, root: own.root.clone(), ..Label::default() })
    };
    git.checkout.other_tops().into_iter().filter_map(label).collect()
}

/// Any one sign can mislead: a branch may lack another plan, a project may be pointed at another
/// folder, and a plan may be a copy. So it takes two.
fn is_same_plan(git: &Git, plan: &Workspace, own: &Label, other: &Label) -> bool {
    let has_same_root = own.root.is_some() && own.root == other.root;
    let found = fingerprints(plan).filter(|item| other.items.contains(item)).count();
    let has_same_items = found * 2 > other.items.len().min(own.items.len());
    if has_same_root == has_same_items {
        return has_same_root;
    }
    is_gone(&git.checkout.top, &other.dir)
}

/// A folder that was moved may leave hidden files and empty folders behind.
fn is_gone(top: &Path, dir: &str) -> bool {
    let Ok(files) = Layout::read(top, Some(dir)).and_then(|layout| walk(&layout)) else {
        return false;
    };
    !files.iter().any(|(path, _)| relative(path, dir).is_some() && raw::is_markdown(path))
}

fn other_places(git: &Git, plan: &Workspace, dir: &str) -> Result<BTreeSet<String>> {
    let mut known = moves::uncommitted(git, plan)?;
    known.insert(dir.to_owned());
    moves::committed(git, known, &BTreeSet::new())
}

fn fingerprints(plan: &Workspace) -> impl Iterator<Item = String> {
    let tasks = plan.documents().filter_map(Document::task);
    tasks.map(|task| revision(format!("{} {}", task.id, task.title).as_bytes()))
}

fn configured_dir(root: &Path) -> Option<String> {
    Some(Layout::read(root, None).ok()?.config.dir().to_owned())
}

fn read_label(folder: &Path) -> Option<Label> {
    super::read_file(folder).ok().flatten()
}

fn folder(git: &Git, dir: &str) -> PathBuf {
    git.checkout.common.join("plangraph").join(key(dir))
}

fn key(dir: &str) -> String {
    revision(dir.as_bytes())
}
