//! Finds the folders in which a plan's claims and ids are kept.
//!
//! A *home* is named after the place of the plan folder, since one repository can hold several
//! plans. So a plan has more than one home if its folder has moved, is a repository of its own, or
//! was in use before `git init`. Each worktree, and an older plangraph, knows at least one of them.
//! Each further source has a home too, since it is the plan folder of a worktree that has no other.
//!
//! Only git can tell that a folder has moved: a copy looks the same. Its answer is kept in a label.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use plan_core::internal::Document;
use plan_core::{Result, Workspace, revision};
use serde::{Deserialize, Serialize};

use super::{FoundFile, REMOTES, Repository, Stored, files_at};
use crate::git::places::Places;
use crate::git::{Git, moves};
use crate::layout::{self, Layout, relative};

/// How many items a label names.
const SAMPLE: usize = 32;

#[derive(Debug)]
pub(super) struct Home {
    pub folder: PathBuf,
    /// What its label is to say. A plan labels only the home of its present place.
    pub label: Option<Label>,
}

/// What is known of the plan in one place. All paths are tree paths.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Label {
    /// The places that the plan folder has had, in any worktree.
    pub places: BTreeSet<String>,
    /// The project root, if the root's configuration named the folder.
    root: Option<String>,
    /// The places of the plan that had this place before, and has moved away.
    predecessor: BTreeSet<String>,
    /// The other homes that there were when git was last asked. A new one is a reason to ask again.
    seen: BTreeSet<String>,
    /// A hash of some of its items. If none of them is left, git is asked again too.
    items: BTreeSet<String>,
}

impl Stored for Label {
    const NAME: &str = "plan.json";
    const VERSION: u32 = 1;
    const LOSS: &str = "nothing";
}

/// All homes of the plan, in the order in which they are to be locked.
pub(super) fn find(
    layout: &Layout,
    repository: Option<&Repository>,
    plan: &Workspace,
    will_write: bool,
) -> Vec<Home> {
    let mut homes = Vec::new();
    let config = &layout.config;
    let is_configured = configured_dir(&layout.root).as_deref() == Some(config.dir());
    // A plan folder that only `--dir` names must not join the root's own plan by way of a source.
    let sources = config.item_folders().filter(|folder| is_configured && *folder != config.dir());
    let sources: Vec<_> = sources.collect();
    let outer = repository.and_then(|repository| repository.outer.as_ref());
    if let Some((repository, outer)) = repository.zip(outer) {
        // If the plan folder is a link, its real place counts, and so does the name of the link.
        let git = if repository.is_nested() { outer } else { &repository.git };
        let [dir, named] =
            [git, outer].map(|git| git.tree_path(layout.config.dir()).unwrap_or_default());
        let root = outer.tree_path("").filter(|_| is_configured);
        let sources: Vec<_> = sources.iter().filter_map(|source| outer.tree_path(source)).collect();
        homes = Place { git, plan, dir: &dir, root, sources: &sources }.homes(will_write);
        homes
            .extend(sources.iter().map(|place| Home { folder: folder(outer, place), label: None }));
        if named != dir {
            homes.push(Home { folder: folder(outer, &named), label: None });
        }
    }
    if let Some(repository) = repository.filter(|repository| repository.is_nested()) {
        homes.push(Home { folder: folder(&repository.git, &repository.tree_dir()), label: None });
    }
    let without_git = layout.state().join("shared");
    if outer.is_none() || without_git.is_dir() {
        homes.push(Home { folder: without_git, label: None });
    }
    // Without a plan folder it is in the root, and a source that `--dir` names can have its own.
    let root = Some("").filter(|_| is_configured);
    let holders = sources.iter().copied().chain([config.dir()]).chain(root);
    for holder in holders.filter_map(|holder| layout.place(holder).ok()) {
        let without_git = holder.join(layout::STATE).join("shared");
        if without_git.is_dir() {
            homes.push(Home { folder: without_git, label: None });
        }
    }
    // The sort is stable, so the home with the label is the one that stays.
    homes.sort_by(|a, b| a.folder.cmp(&b.folder));
    homes.dedup_by(|a, b| a.folder == b.folder);
    homes
}

/// A plan at its place in this worktree.
struct Place<'a> {
    git: &'a Git,
    plan: &'a Workspace,
    dir: &'a str,
    root: Option<String>,
    /// The places of its other sources.
    sources: &'a [String],
}

/// What git's history says of a place.
enum Answer {
    /// The plan has had these places.
    Places(BTreeSet<String>),
    /// Another plan was here first, and has had these other places.
    Predecessor(BTreeSet<String>),
}

impl Place<'_> {
    fn homes(&self, will_write: bool) -> Vec<Home> {
        let git = self.git;
        let dir = self.dir;
        if let Some(label) = read_label(&second_folder(git, dir))
            && label.predecessor.iter().any(|place| self.has_other_plan_at(place))
        {
            return self.second_home(label.predecessor);
        }
        let mut others = labels(git);
        let stored = others.remove(&key(dir)).flatten();
        for source in self.sources {
            others.remove(&key(source));
        }
        // The first writer must tell the worktrees that still have the folder in an older place.
        let lacks_folder = |top: &PathBuf| !top.join(dir).is_dir();
        let is_first_write =
            will_write && stored.is_none() && git.checkout.other_tops().iter().any(lacks_folder);
        let mut label = stored.unwrap_or_default();
        label.places.insert(dir.to_owned());
        for other in others.values().flatten().filter(|other| other.places.contains(dir)) {
            label.places.extend(other.places.iter().cloned());
        }

        let has_new_neighbour = others.keys().any(|name| !label.seen.contains(name));
        let has_new_items = !label.items.is_empty()
            && !fingerprints(self.plan).any(|item| label.items.contains(&item));
        let is_contested = (label.places.iter())
            .any(|place| self.has_other_plan_at(place) && !second_folder(git, place).exists());
        if (is_first_write || has_new_neighbour || has_new_items || is_contested)
            && let Ok(answer) = self.ask_git()
        {
            let places = match answer {
                Answer::Places(places) => places,
                Answer::Predecessor(places) => return self.second_home(places),
            };
            if is_contested {
                label.places.clear();
            }
            label.places.extend(places);
            label.seen = others.keys().cloned().collect();
        }
        // A project that is pointed at a folder within or around its plan folder has the same files.
        let of_project = others.values().flatten().filter(|other| other.root == self.root);
        let places = of_project.flat_map(|other| &other.places);
        let overlapping = places.filter(|place| self.root.is_some() && overlap(place, dir));
        label.places.extend(overlapping.cloned());

        label.root.clone_from(&self.root);
        label.items = fingerprints(self.plan).take(SAMPLE).collect();
        let home = |place: &String| Home {
            folder: folder(git, place),
            label: (place == dir).then(|| label.clone()),
        };
        label.places.iter().map(home).collect()
    }

    fn ask_git(&self) -> Result<Answer> {
        let mut known = moves::uncommitted(self.git, self.plan)?;
        known.insert(self.dir.to_owned());
        let places =
            moves::committed(self.git, self.plan.config(), known.clone(), &BTreeSet::new())?;
        if !places.iter().any(|place| self.has_other_plan_at(place)) {
            return Ok(Answer::Places(places));
        }
        // Two of those places hold a plan here, so a move on another branch says nothing of them.
        let moves = moves::in_head(self.git, self.plan.config(), known.clone())?;
        let has_moved_away = moves.first().is_some_and(|last| last.from == self.dir);
        known.extend(moves.into_iter().flat_map(|one| [one.from, one.to]));
        if !has_moved_away {
            let all = known.clone();
            known.retain(|place| !self.has_other_plan_at(place) || self.was_left_by(place, &all));
            return Ok(Answer::Places(known));
        }
        known.remove(self.dir);
        if self.was_left_by(self.dir, &known) {
            return Ok(Answer::Predecessor(known));
        }
        Ok(Answer::Places(BTreeSet::from([self.dir.to_owned()])))
    }

    /// Whether the first home of `place` is that of the plan that has moved on to one of `places`.
    /// In a clone that was made after the move, it is that of the plan which is there now.
    fn was_left_by(&self, place: &str, places: &BTreeSet<String>) -> bool {
        let mut labels = labels(self.git);
        let sample = labels.remove(&key(place)).flatten().unwrap_or_default().items;
        let has_some = |place: &str| {
            self.files_within(place).into_iter().any(|(path, file)| {
                let bytes = layout::read(&file).unwrap_or_default();
                let document = Document::parse(path, bytes, self.plan.config());
                fingerprints_in(&document).any(|item| sample.contains(&item))
            })
        };
        labels.values().flatten().any(|label| label.places.contains(place))
            || !has_some(place) && places.iter().any(|place| has_some(place))
    }

    /// The first home of this place stays with the plan that has moved away.
    fn second_home(&self, predecessor: BTreeSet<String>) -> Vec<Home> {
        let label = Label { predecessor, ..Label::default() };
        vec![Home { folder: second_folder(self.git, self.dir), label: Some(label) }]
    }

    /// Whether this worktree has items at `place` that are not ours, not even through a link.
    fn has_other_plan_at(&self, place: &str) -> bool {
        let top = &self.git.checkout.top;
        let real = |place| layout::resolve(&top.join(place));
        if overlap(place, self.dir) || real(place) == real(self.dir) {
            return false;
        }
        let has_id = |(path, _): &FoundFile| self.plan.config().id_in_name(path).is_some();
        self.files_within(place).iter().any(has_id)
    }

    /// The files that the plan would have if its folder were at `place` in this worktree.
    fn files_within(&self, place: &str) -> Vec<FoundFile> {
        files_at(&self.git.checkout.top, &Places::only(self.plan.config(), place))
    }
}

fn overlap(first: &str, second: &str) -> bool {
    relative(first, second).is_some() || relative(second, first).is_some()
}

/// All homes in the repository by name, each with its label. The first release wrote none.
fn labels(git: &Git) -> BTreeMap<String, Option<Label>> {
    let entries = fs::read_dir(git.checkout.common.join("plangraph")).into_iter().flatten();
    let folders =
        entries.flatten().filter(|entry| entry.path().is_dir() && entry.file_name() != REMOTES);
    folders
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), read_label(&entry.path())))
        .collect()
}

fn fingerprints(plan: &Workspace) -> impl Iterator<Item = String> {
    plan.documents().flat_map(fingerprints_in)
}

fn fingerprints_in(document: &Document) -> impl Iterator<Item = String> {
    document.tasks().map(|task| revision(format!("{} {}", task.id, task.title).as_bytes()))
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

/// The home of a plan that lies where another has moved away from.
fn second_folder(git: &Git, dir: &str) -> PathBuf {
    folder(git, dir).with_extension("2")
}

fn key(dir: &str) -> String {
    revision(dir.as_bytes())
}
