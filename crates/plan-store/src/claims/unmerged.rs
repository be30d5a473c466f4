//! Finds out whether an item is finished somewhere that is not merged here.
//!
//! The ledger only says where to look. Branches are deleted, reset and merged without our knowing,
//! so the files decide.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use plan_core::Result;
use plan_core::internal::Config;
use plan_core::ops::Finish;

use super::commits::{Commits, Files};
use super::ledger::Finished;
use super::mark::{Item, Mark, Version};
use super::refs::{self, Branches, Tip};
use crate::git::Git;
use crate::git::places::Places;
use crate::layout::{file_name, relative};

/// An item that is open here, and what is known of where it may be finished.
pub(super) struct Lead<'a> {
    pub item: Item<'a>,
    /// The folder that its versions must be in, if another source has an item with its id.
    pub source: Option<String>,
    pub mark: Mark,
    pub record: Finished,
    /// Whether a finish was recorded. Otherwise its holder may have made one by editing the file.
    pub is_recorded: bool,
    /// When the claim on it began, or else when it was finished.
    pub since: i64,
    /// Whether its holder has worked on it again since the finish.
    pub is_resumed: bool,
    pub worktree: Sighting,
}

/// The worktree of a lead, as it was before git was asked anything.
///
/// Work travels from the files to a commit, so in this order a commit meanwhile hides nothing.
#[derive(Default)]
pub(super) struct Sighting {
    /// The repository of its plan folder, if the worktree can be seen from here.
    pub git: Option<Git>,
    /// Its branch or commit. `None` once it has been removed.
    pub head: Option<String>,
    /// The item in its files, if it is finished there.
    pub finished: Option<Version>,
}

pub(super) enum Outcome {
    Finished(Finish),
    /// It came here finished, so someone has opened it again.
    Reopened,
    NotFound,
}

impl Lead<'_> {
    /// The finished one among those of `versions` that are this item.
    pub(super) fn finished(&self, mut versions: Vec<Version>) -> Option<Version> {
        versions.retain(|version| self.is_about(version));
        self.mark.keep_likeliest(&mut versions, |version| [&version.title, &version.file]);
        versions.into_iter().find(|version| version.is_finished)
    }

    fn is_about(&self, version: &Version) -> bool {
        let is_in_source = self.source.iter().all(|dir| relative(&version.path, dir).is_some());
        let has_its_id = version.id == self.item.task.own_id && self.resembles(version);
        is_in_source && (version.id == self.mark.own_id() || has_its_id)
    }

    fn resembles(&self, version: &Version) -> bool {
        let has_its_file = !self.item.task.shares_file && version.file == file_name(self.item.path);
        version.title == self.item.task.title || has_its_file
    }

    /// The ids under which its files may be listed. A file's name can have another than its text.
    fn keys(&self, config: &Config) -> BTreeSet<String> {
        // The mark has only the name of a file, and its folder says what format it is in.
        let folder = self.item.path.strip_suffix(file_name(self.item.path)).unwrap_or_default();
        let paths = [self.item.path.to_owned(), format!("{folder}{}", self.mark.file)];
        let in_names = paths.iter().filter_map(|path| config.id_in_name(path));
        in_names.chain([self.item.task.own_id.to_owned(), self.mark.own_id().to_owned()]).collect()
    }

    fn found(&self, status: &str, branch: &str, committed: bool) -> Finish {
        let mut finish = self.record.finish(committed);
        status.clone_into(&mut finish.status);
        branch.clone_into(&mut finish.branch);
        finish
    }
}

pub(super) struct Search<'a> {
    git: &'a Git,
    config: &'a Config,
    commits: Commits<'a>,
    branches: Branches,
    /// The time of the earliest lead, in seconds.
    earliest: i64,
    unmerged: Option<Rc<[Tip]>>,
    /// By worktree, the stashes of the clone and that worktree's autostash.
    stashes: HashMap<String, Rc<[Tip]>>,
    /// By worktree, what it has switched away from, and when.
    visits: HashMap<String, Vec<(Tip, i64)>>,
    /// By worktree, the names of the files that are not committed in its clone of a submodule.
    uncommitted: HashMap<String, HashSet<String>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        places: Places<'a>,
        git: &'a Git,
        anywhere: &'a Config,
        leads: &[Lead],
    ) -> Result<Self> {
        let mut search = Self {
            git,
            branches: Branches::of(git)?,
            config: places.config,
            commits: Commits::new(git, anywhere, places),
            earliest: leads.iter().map(|lead| lead.record.at / 1000).min().unwrap_or_default(),
            unmerged: None,
            stashes: HashMap::new(),
            visits: HashMap::new(),
            uncommitted: HashMap::new(),
        };
        let tips: Vec<_> = leads.iter().flat_map(|lead| search.likely_tips(lead)).collect();
        search.prepare(&tips)?;
        Ok(search)
    }

    pub(super) fn find(&mut self, lead: &Lead) -> Result<Outcome> {
        if let Some(finish) = self.on_any(lead, &self.likely_tips(lead))? {
            return Ok(Outcome::Finished(finish));
        }
        if let Some(outcome) = self.in_worktree(lead)? {
            return Ok(outcome);
        }
        // Its branch may have been renamed, pushed and deleted, or merged into another.
        if lead.is_recorded || self.branches.named(&lead.record.branch).is_none() {
            let tips = self.unmerged()?;
            if let Some(finish) = self.on_any(lead, &tips)? {
                return Ok(Outcome::Finished(finish));
            }
        }
        if lead.is_recorded && self.has_arrived(lead, None)? {
            return Ok(Outcome::Reopened);
        }
        let left_behind = self.left_behind(lead)?;
        if let Some(finish) = self.on_any(lead, &left_behind)? {
            return Ok(Outcome::Finished(finish));
        }
        if !lead.is_recorded {
            return Ok(Outcome::NotFound);
        }
        let Sighting { git, head, .. } = &lead.worktree;
        let stashes = if lead.is_resumed { Rc::default() } else { self.stashes(lead)? };
        if let Some(found) = self.on_any(lead, &stashes)? {
            let branch = head.as_ref().unwrap_or(&lead.record.branch);
            let mut finish = lead.found(&found.status, branch, false);
            finish.stash = Some(found.branch);
            return Ok(Outcome::Finished(finish));
        }
        // A worktree that git knows but that is out of sight may hold it uncommitted.
        Ok(match (git, head) {
            (None, Some(head)) => Outcome::Finished(lead.found(&lead.record.status, head, false)),
            _ => Outcome::NotFound,
        })
    }

    /// The branch that it was finished on, and what its worktree has checked out now.
    fn likely_tips(&self, lead: &Lead) -> Vec<Tip> {
        if self.other_clone(lead).is_some() {
            return Vec::new();
        }
        let head = lead.worktree.head.as_ref().and_then(|head| self.branches.checked_out(head));
        self.branches.named(&lead.record.branch).into_iter().chain(head).collect()
    }

    /// The lead's own clone of a submodule, whose commits we do not have.
    fn other_clone<'l>(&self, lead: &'l Lead) -> Option<&'l Git> {
        lead.worktree.git.as_ref().filter(|git| git.checkout.common != self.git.checkout.common)
    }

    fn on_any(&mut self, lead: &Lead, tips: &[Tip]) -> Result<Option<Finish>> {
        let keys = lead.keys(self.config);
        for tip in tips {
            let branch = self.commits.branch(&tip.commit)?;
            let after = self.commits.versions(&branch.after, &keys, 0)?;
            let Some(version) = lead.finished(after) else { continue };
            let before = self.commits.versions(&branch.before, &keys, 0)?;
            // An item that the branch made itself may only share its id with ours.
            let is_twin = before.is_empty() && !lead.resembles(&version);
            let was_finished = lead.finished(before).is_some();
            if !is_twin && !was_finished && !self.has_arrived(lead, branch.base.as_deref())? {
                return Ok(Some(lead.found(&version.status, &tip.name, true)));
            }
        }
        Ok(None)
    }

    /// What follows if the files of its worktree have it finished, but no unmerged commit has.
    fn in_worktree(&mut self, lead: &Lead) -> Result<Option<Outcome>> {
        let (Some(version), Some(head)) = (&lead.worktree.finished, &lead.worktree.head) else {
            return Ok(None);
        };
        let finish = |committed| Outcome::Finished(lead.found(&version.status, head, committed));
        if let Some(git) = self.other_clone(lead) {
            if self.has_arrived(lead, None)? {
                return Ok(Some(Outcome::Reopened));
            }
            return Ok(Some(finish(self.is_committed(git, lead, version)?)));
        }
        let files = match self.branches.checked_out(head) {
            Some(tip) => self.commits.tree(&tip.commit)?,
            None => Rc::<Files>::default(),
        };
        let committed = self.commits.versions(&files, &lead.keys(self.config), 0)?;
        if committed.is_empty() && !lead.resembles(version) {
            return Ok(None);
        }
        Ok(Some(if lead.finished(committed).is_some() { Outcome::Reopened } else { finish(false) }))
    }

    /// Whether a commit here, after `base`, has had it finished since the lead was recorded.
    ///
    /// A squash or a cherry-pick brings the work here while its branch still looks unmerged.
    fn has_arrived(&mut self, lead: &Lead, base: Option<&str>) -> Result<bool> {
        let limit = match base {
            Some(base) if Some(base) == self.commits.head.as_deref() => return Ok(false),
            Some(base) => format!("^{base}"),
            None => format!("--max-age={}", self.earliest),
        };
        let files = self.commits.arrivals(&limit)?;
        let versions =
            self.commits.versions(&files, &lead.keys(self.config), lead.record.at / 1000)?;
        Ok(lead.finished(versions).is_some())
    }

    fn is_committed(&mut self, git: &Git, lead: &Lead, version: &Version) -> Result<bool> {
        let name = &lead.record.worktree.name;
        if !self.uncommitted.contains_key(name) {
            let status = git.text(["status", "--porcelain", "-z", "--untracked-files=all"])?;
            // Each record starts with two letters and a space.
            let paths = status.split('\0').filter_map(|record| record.get(3..));
            self.uncommitted
                .insert(name.clone(), paths.map(file_name).map(str::to_owned).collect());
        }
        Ok(!self.uncommitted[name].contains(&version.file))
    }

    fn unmerged(&mut self) -> Result<Rc<[Tip]>> {
        if self.unmerged.is_none() {
            let tips = refs::unmerged(self.git, self.commits.head.as_deref())?;
            self.prepare(&tips)?;
            self.unmerged = Some(tips.into());
        }
        Ok(self.unmerged.clone().unwrap_or_default())
    }

    /// What the lead's worktree has switched away from since. A finish there may be on no branch,
    /// or may have been made by hand on a branch that the ledger has never heard of.
    fn left_behind(&mut self, lead: &Lead) -> Result<Vec<Tip>> {
        let Some(git) = self.own_worktree(lead) else { return Ok(Vec::new()) };
        let name = &lead.record.worktree.name;
        if !self.visits.contains_key(name) {
            let tip = |(name, time): (String, i64)| Some((self.branches.checked_out(&name)?, time));
            let mut visits: Vec<_> = refs::visits(git)?.into_iter().filter_map(tip).collect();
            visits.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.name.cmp(&b.0.name)));
            self.visits.insert(name.clone(), visits);
        }
        let recent = self.visits[name].iter().filter(|(_, time)| *time >= lead.since / 1000);
        let tips: Vec<_> = recent.map(|(tip, _)| tip.clone()).collect();
        self.prepare(&tips)?;
        Ok(tips)
    }

    fn stashes(&mut self, lead: &Lead) -> Result<Rc<[Tip]>> {
        let name = &lead.record.worktree.name;
        if !self.stashes.contains_key(name) {
            let mut tips = refs::stashes(self.git)?;
            tips.extend(self.own_worktree(lead).and_then(refs::autostash));
            self.prepare(&tips)?;
            self.stashes.insert(name.clone(), tips.into());
        }
        Ok(Rc::clone(&self.stashes[name]))
    }

    /// The lead's worktree, if it can be seen and belongs to the clone that is being searched.
    fn own_worktree<'l>(&self, lead: &'l Lead) -> Option<&'l Git> {
        lead.worktree.git.as_ref().filter(|_| self.other_clone(lead).is_none())
    }

    fn prepare(&mut self, tips: &[Tip]) -> Result<()> {
        self.commits.prepare(&Vec::from_iter(tips.iter().map(|tip| tip.commit.as_str())))
    }
}
