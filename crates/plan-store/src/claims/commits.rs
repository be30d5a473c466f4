//! Finds the versions of an item in commits, wherever its file lies there.
//!
//! Git is asked once for each commit, not for each item, so the work grows with their sum.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use plan_core::Result;
use plan_core::internal::Config;

use super::mark::Version;
use crate::git::Git;
use crate::git::places::Places;
use crate::git::raw::{self, File};
use crate::layout::file_name;
use crate::shared::Blobs;

/// Files by the id in their name or else in their text, each with the time of its commit.
pub(super) type Files = HashMap<String, Vec<(File, i64)>>;

/// What a commit has changed in the plan since it parted from `HEAD`.
#[derive(Default)]
pub(super) struct Branch {
    /// Where the two parted, if they have a commit in common.
    pub base: Option<String>,
    pub before: Files,
    pub after: Files,
}

pub(super) struct Commits<'a> {
    git: &'a Git,
    places: Places<'a>,
    anywhere: &'a Config,
    /// `None` before the first commit.
    pub head: Option<String>,
    blobs: Blobs<'a>,
    versions: HashMap<File, Vec<Version>>,
    branches: HashMap<String, Rc<Branch>>,
    trees: HashMap<String, Rc<Files>>,
    arrivals: HashMap<String, Rc<Files>>,
}

impl<'a> Commits<'a> {
    /// `anywhere` also reads a file that has left the places.
    pub(super) fn new(git: &'a Git, anywhere: &'a Config, places: Places<'a>) -> Self {
        Self {
            git,
            head: git.object("HEAD"),
            blobs: Blobs::new(git, anywhere),
            places,
            anywhere,
            versions: HashMap::new(),
            branches: HashMap::new(),
            trees: HashMap::new(),
            arrivals: HashMap::new(),
        }
    }

    /// Compares many commits with `HEAD` at once, so that [`Commits::branch`] need not ask git.
    pub(super) fn prepare(&mut self, tips: &[&str]) -> Result<()> {
        const DIFF: &str = "diff-tree --stdin --always --format=%x01";
        let Some(head) = self.head.clone() else { return Ok(()) };
        let new: BTreeSet<_> =
            tips.iter().filter(|tip| !self.branches.contains_key(**tip)).collect();
        let pairs: Vec<_> = new.into_iter().map(|tip| [*tip, &head]).collect();
        let mut parted = Vec::new();
        for ([tip, _], base) in pairs.iter().zip(self.git.merge_bases(&pairs)?) {
            if let Some(base) = base {
                parted.push((*tip, base));
            } else {
                let branch = self.unrelated(tip)?;
                self.branches.insert((*tip).to_owned(), branch);
            }
        }
        if parted.is_empty() {
            return Ok(());
        }
        let input: String = parted.iter().map(|(tip, base)| format!("{tip} {base}\n")).collect();
        let output = self.git.text_with(DIFF.split(' ').chain(raw::OPTIONS), &input)?;
        for ((tip, base), diff) in parted.into_iter().zip(raw::commits(&output, 1)) {
            let branch = self.compare(base, diff);
            self.branches.insert(tip.to_owned(), Rc::new(branch));
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, tip: &str) -> Result<Rc<Branch>> {
        self.prepare(&[tip])?;
        if let Some(branch) = self.branches.get(tip) {
            return Ok(Rc::clone(branch));
        }
        let branch = self.unrelated(tip)?;
        self.branches.insert(tip.to_owned(), Rc::clone(&branch));
        Ok(branch)
    }

    /// All of the plan's files in one commit.
    pub(super) fn tree(&mut self, commit: &str) -> Result<Rc<Files>> {
        if let Some(files) = self.trees.get(commit) {
            return Ok(Rc::clone(files));
        }
        let args = ["ls-tree", "-r", "-z", commit].into_iter().chain(self.places.pathspecs());
        let files = raw::tree(&self.git.text(args)?);
        let files = Rc::new(self.index(files.into_iter().map(|file| (file, 0))));
        self.trees.insert(commit.to_owned(), Rc::clone(&files));
        Ok(files)
    }

    /// The versions that the commits of `HEAD` have written, within a limit that `git log` takes.
    pub(super) fn arrivals(&mut self, limit: &str) -> Result<Rc<Files>> {
        let Some(head) = &self.head else { return Ok(Rc::default()) };
        if let Some(files) = self.arrivals.get(limit) {
            return Ok(Rc::clone(files));
        }
        let log = ["log", "--full-history", "--format=%x01%ct", head, limit];
        let output =
            self.git.text(log.into_iter().chain(raw::OPTIONS).chain(self.places.pathspecs()))?;
        let dated = raw::commits(&output, 1).into_iter().flat_map(|commit| {
            let time = commit.fields.concat().parse().unwrap_or_default();
            commit.after.into_iter().map(move |file| (file, time))
        });
        let files = Rc::new(self.index(dated));
        self.arrivals.insert(limit.to_owned(), Rc::clone(&files));
        Ok(files)
    }

    /// The items in those of `files` that are listed under `keys` and no older than `since`.
    pub(super) fn versions(
        &mut self,
        files: &Files,
        keys: &BTreeSet<String>,
        since: i64,
    ) -> Result<Vec<Version>> {
        let mut found = Vec::new();
        for (file, time) in keys.iter().filter_map(|key| files.get(key)).flatten() {
            if *time >= since {
                found.extend(self.versions_in(file)?);
            }
        }
        Ok(found)
    }

    fn unrelated(&mut self, tip: &str) -> Result<Rc<Branch>> {
        let after = Files::clone(&*self.tree(tip)?);
        Ok(Rc::new(Branch { after, ..Branch::default() }))
    }

    fn compare(&mut self, base: String, diff: raw::Commit) -> Branch {
        let raw::Commit { mut before, mut after, .. } = diff;
        let is_in_plan = |file: &File| self.places.holds(&file.path);
        before.retain(is_in_plan);
        // A file that has left the known places went with the plan folder, if its name turns up.
        let mut left: HashSet<_> = before.iter().map(|file| file_name(&file.path)).collect();
        for file in after.iter().filter(|file| is_in_plan(file)) {
            left.remove(file_name(&file.path));
        }
        after.retain(|file| is_in_plan(file) || left.contains(file_name(&file.path)));
        let mut index = |files: Vec<File>| self.index(files.into_iter().map(|file| (file, 0)));
        Branch { base: Some(base), before: index(before), after: index(after) }
    }

    fn index(&mut self, files: impl Iterator<Item = (File, i64)>) -> Files {
        let mut index = Files::new();
        for (file, time) in files {
            let Some(path) = self.places.present_path(&file.path) else { continue };
            let ids = match self.places.config.id_in_name(&path) {
                Some(id) => vec![id],
                // A partial clone lacks only files that were never checked out or written here.
                None => {
                    let versions = self.versions_in(&file).unwrap_or_default();
                    versions.into_iter().map(|version| version.id).collect()
                }
            };
            for id in ids {
                index.entry(id).or_default().push((file.clone(), time));
            }
        }
        index
    }

    fn versions_in(&mut self, file: &File) -> Result<Vec<Version>> {
        if let Some(versions) = self.versions.get(file) {
            return Ok(versions.clone());
        }
        let Some(path) = self.places.present_path(&file.path) else { return Ok(Vec::new()) };
        let document = self.blobs.named(&file.blob, &path)?;
        let versions =
            Version::all_in(document.ok_or_else(|| Git::lacks(&file.path))?, self.anywhere);
        self.versions.insert(file.clone(), versions.clone());
        Ok(versions)
    }
}
