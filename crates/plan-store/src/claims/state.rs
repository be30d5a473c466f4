//! How each item stands, going by the ledger, the other worktrees and git.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use plan_core::internal::ClaimState;
use plan_core::{Result, Workspace};

use super::ledger::{Caller, Finished, Ledger};
use super::mark::{Item, Items, Mark};
use super::neighbours::Neighbours;
use super::unmerged::{Lead, Outcome, Search, Sighting};
use crate::git::Git;
use crate::layout::{file_name, relative};
use crate::portable::shown_path;
use crate::remote;
use crate::shared::{Shared, Worktree};

#[derive(Default)]
struct States {
    by_id: BTreeMap<String, ClaimState>,
    /// The paths of the items that only share their id with the one that a record is about.
    twins: BTreeSet<String>,
    /// The ids whose record is from another clone, where the item has another title and file.
    unlike: BTreeSet<String>,
}

/// Tells `plan` how its open items stand. Git runs only for one that may be finished.
pub(crate) fn supply(shared: &Shared, plan: &mut Workspace) -> Result<()> {
    let ledger = Ledger::read(shared, plan)?;
    let States { by_id, twins, unlike } = states(shared, plan, &ledger, ledger.ids())?;
    plan.env_mut().claims = by_id;
    plan.env_mut().unclaimed_twins = twins;
    plan.env_mut().claims_on_namesakes = unlike;
    plan.env_mut().shared = remote::status(shared.layout);
    Ok(())
}

/// Frees each item that another clone has finished, and that has come here and been reopened by hand.
/// It takes the history to see that, which a shallow clone lacks.
pub(crate) fn release_reopened(
    shared: &Shared,
    plan: &Workspace,
    ledger: &mut Ledger,
) -> Result<()> {
    let items = Items::of(plan);
    let is_open = |id: &str| matches!(items.with_id(id)[..], [item] if !item.task.is_finished);
    let theirs = ledger.finished.iter().filter(|(_, finished)| finished.worktree.is_other_clone());
    let ids: Vec<_> = theirs.map(|(id, _)| id.clone()).filter(|id| is_open(id)).collect();
    let states = states(shared, plan, ledger, ids.iter().map(String::as_str).collect())?;
    for id in &ids {
        match states.by_id.get(id) {
            Some(ClaimState::Finished(_)) => {}
            Some(ClaimState::Released) => ledger.release(id, Caller::of(shared).now),
            _ => drop(ledger.finished.remove(id)),
        }
    }
    Ok(())
}

/// The claim on one item. A ledger that cannot be read stops no edit.
pub(crate) fn holder(shared: &Shared, plan: &Workspace, id: &str) -> Option<ClaimState> {
    let ledger = Ledger::read(shared, plan).ok()?;
    // That it is finished is only worth a process when this edit may be doing the work again.
    if !ledger.finished.contains_key(id) {
        return Some(ledger.holds.get(id)?.state(&Caller::of(shared)));
    }
    states(shared, plan, &ledger, BTreeSet::from([id])).ok()?.by_id.remove(id)
}

fn states(
    shared: &Shared,
    plan: &Workspace,
    ledger: &Ledger,
    ids: BTreeSet<&str>,
) -> Result<States> {
    let mut states = States::default();
    let items = Items::of(plan);
    let is_open = |id: &&str| items.with_id(id).iter().any(|item| !item.task.is_finished);
    let ids: Vec<_> = ids.into_iter().filter(is_open).collect();
    if ids.is_empty() {
        return Ok(states);
    }
    let qualified = plan.tasks().filter(|task| task.id != task.own_id);
    let mut survey = Survey {
        shared,
        ledger,
        caller: Caller::of(shared),
        neighbours: Neighbours::new(shared),
        rival_ids: qualified.map(|task| task.own_id).collect(),
    };
    let mut leads = Vec::new();
    for id in ids {
        let all = &items.with_id(id);
        let mark = survey.mark(id, all);
        if ledger.marks.contains_key(id)
            && !items.has(id, &mark)
            && ledger.record(id).is_of_other_clone()
        {
            states.unlike.insert(id.to_owned());
        }
        let mut meant = all.to_vec();
        mark.keep_likeliest(&mut meant, |item| [item.task.title, item.path]);
        let others = all.iter().filter(|item| meant.iter().all(|it| it.path != item.path));
        states.twins.extend(others.map(|item| item.path.to_owned()));
        let Some(item) = meant.into_iter().find(|item| !item.task.is_finished) else { continue };
        match survey.lead(item, mark) {
            Some(lead) => leads.push(lead),
            None => states.by_id.extend(survey.unfinished(id).map(|state| (id.to_owned(), state))),
        }
    }
    for (lead, outcome) in leads.iter().zip(search(shared, &leads)) {
        let state = survey.state(lead, outcome);
        states.by_id.extend(state.map(|state| (lead.item.task.id.to_owned(), state)));
    }
    Ok(states)
}

fn search(shared: &Shared, leads: &[Lead]) -> Vec<Outcome> {
    let Some(repository) = &shared.repository else { return Vec::new() };
    if leads.is_empty() {
        return Vec::new();
    }
    let own_git = match shared.kept_answers {
        Some(kept) => repository.git.remembering(kept),
        None => repository.git.clone(),
    };
    let anywhere = shared.layout.config.anywhere();
    let mut by_clone = HashMap::new();
    let mut find = |git, lead| {
        let Git { checkout, .. }: &Git = git;
        let start = || Search::new(shared.places(repository), git, &anywhere, leads).ok();
        by_clone.entry(&checkout.common).or_insert_with(start).as_mut()?.find(lead).ok()
    };
    let mut outcomes = Vec::new();
    for lead in leads {
        let mut outcome = find(&own_git, lead);
        // A worktree with its own clone of a submodule has branches that ours lacks.
        if let (Some(Outcome::NotFound), Some(git)) = (&outcome, &lead.worktree.git)
            && git.checkout.common != repository.git.checkout.common
        {
            outcome = find(git, lead);
        }
        outcomes.push(match outcome {
            Some(outcome) => outcome,
            // If git cannot tell, the record stands: waiting costs less than doing the work twice.
            None if lead.is_recorded => Outcome::Finished(lead.record.finish(true)),
            None => Outcome::NotFound,
        });
    }
    outcomes
}

/// All that can be learnt without running git.
struct Survey<'a> {
    shared: &'a Shared<'a>,
    ledger: &'a Ledger,
    caller: Caller,
    neighbours: Neighbours<'a>,
    /// The ids that items of several sources have.
    rival_ids: BTreeSet<&'a str>,
}

impl Survey<'_> {
    /// The first release stored no marks. Its records are told by their file, or by their worktree.
    fn mark(&mut self, id: &str, twins: &[Item]) -> Mark {
        if let Some(mark) = self.ledger.marks.get(id) {
            return mark.clone();
        }
        let mut mark = Mark { id: id.to_owned(), ..Mark::default() };
        if let Some(finished) = self.ledger.finished.get(id) {
            file_name(&finished.path).clone_into(&mut mark.file);
        } else if let Some(hold) = self.ledger.holds.get(id).filter(|_| twins.len() > 1) {
            let mut there = self.neighbours.versions(&hold.worktree, id, &[]);
            if there.len() > 1 {
                there.retain(|version| version.is_in_progress);
            }
            if let [only] = &there[..] {
                mark = only.mark();
            }
        }
        mark
    }

    /// Where the item may be finished, if there is reason to look.
    fn lead<'i>(&mut self, item: Item<'i>, mark: Mark) -> Option<Lead<'i>> {
        self.shared.repository.as_ref()?;
        let id = item.task.id;
        let hold = self.ledger.holds.get(id);
        let finished = self.ledger.finished.get(id);
        let mut record = match (finished, hold) {
            (Some(finished), _) => finished.clone(),
            (None, Some(hold)) => Finished {
                status: String::new(),
                worktree: hold.worktree.clone(),
                branch: hold.branch.clone().unwrap_or_default(),
                path: item.path.to_owned(),
                at: hold.renewed,
            },
            (None, None) => return None,
        };
        let mut worktree = self.sight(&mut record.worktree);
        if record.worktree.is_other_clone() {
            worktree.head = Some(record.branch.clone());
        }
        let versions =
            self.neighbours.versions(&record.worktree, mark.own_id(), &[&record.path, item.path]);
        let is_resumed = hold.is_some_and(|hold| hold.renewed > record.at);
        let is_recorded = finished.is_some();
        let since = hold.map_or(record.at, |hold| hold.since);
        // A claim sets the item in progress. Where it is ready again, git has taken the work away.
        // Some files have no such status, and then only a switch to another branch hides a finish.
        let shows_start = item.task.started_status != item.task.ready_status;
        let has_switched = worktree.head.as_ref() != Some(&record.branch);
        let has_left =
            (shows_start || has_switched) && versions.iter().any(|version| version.is_ready);
        let source = self.source_of(item);
        let mut lead =
            Lead { item, source, mark, record, is_recorded, since, is_resumed, worktree };
        lead.worktree.finished = lead.finished(versions);
        let is_live = hold.is_some_and(|hold| hold.is_live(self.caller.now));
        (is_recorded || !is_live || has_left || lead.worktree.finished.is_some()).then_some(lead)
    }

    /// The folder of the item's source, if another source has an item with its id.
    fn source_of(&self, item: Item) -> Option<String> {
        if !self.rival_ids.contains(item.task.own_id) {
            return None;
        }
        let folders = self.shared.layout.config.folders();
        let holding = folders.filter(|folder| relative(item.path, folder).is_some());
        holding.max_by_key(|folder| folder.len()).map(str::to_owned)
    }

    /// Looks at a worktree, and corrects its root if it has been moved.
    fn sight(&mut self, worktree: &mut Worktree) -> Sighting {
        if let Some(there) = self.neighbours.locate(worktree) {
            worktree.root = shown_path(&there.root);
            return Sighting { git: Some(there.git.clone()), head: there.branch(), finished: None };
        }
        if worktree.is_other_clone() {
            return Sighting::default();
        }
        let here = self.shared.repository.as_ref().filter(|here| !here.is_nested());
        let head = here.and_then(|here| here.git.branch_in(&worktree.name));
        Sighting { head, ..Sighting::default() }
    }

    fn state(&mut self, lead: &Lead, outcome: Outcome) -> Option<ClaimState> {
        let id = lead.item.task.id;
        let is_over = match outcome {
            Outcome::Finished(finish) => return Some(ClaimState::Finished(finish)),
            Outcome::Reopened => true,
            // A holder whose worktree is still there may be about to bring the work back.
            Outcome::NotFound => lead.worktree.head.is_none(),
        };
        let by_holder = (self.ledger.holds.get(id))
            .is_some_and(|hold| hold.worktree.name == lead.record.worktree.name);
        if is_over && by_holder && lead.is_recorded && !lead.is_resumed {
            return Some(ClaimState::Released);
        }
        self.unfinished(id)
    }

    /// The state of an item that is finished nowhere.
    fn unfinished(&mut self, id: &str) -> Option<ClaimState> {
        let Some(mut hold) = self.ledger.holds.get(id).cloned() else {
            return self.ledger.released.contains_key(id).then_some(ClaimState::Released);
        };
        self.sight(&mut hold.worktree);
        Some(hold.state(&self.caller))
    }
}
