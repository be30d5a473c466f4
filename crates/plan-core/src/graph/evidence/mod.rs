//! The evidence that an item was worked on: the commits, pull requests and lines of code that name it.
//!
//! The host gathers a [`Repository`], has it judged into [`Mentions`], and puts those in the `Env`. A
//! host without git therefore links none of the judging.

mod files;
mod judge;
mod names;
mod numbers;
#[cfg(test)]
mod tests;
mod unknown;

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

pub use self::judge::{LoggedCommit, Repository};
pub(crate) use self::unknown::{UnknownId, UnknownIds};
use super::{EdgeKind, NodeId, Target, Workspace};
use crate::model::RecordedRun;
use crate::schema::value;

/// What marks a comment about work that is still to do.
const REMINDERS: &[&str] = &["TODO", "FIXME"];

/// What names one entity outside the plan, and the runs that it records.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Evidence {
    /// The commits that name it and change more than the plan, newest first.
    pub commits: Vec<TracedCommit>,
    /// The pull requests that it records, and those of the commits. Each is `org/repo#12`, or `#12`
    /// where the repository is not known.
    pub pull_requests: Vec<String>,
    /// The lines of tracked code that name it.
    pub code: Vec<CodeLine>,
    /// The commands that passed for it, as its own text records them.
    pub runs: Vec<RecordedRun>,
}

/// A commit that names an entity in its message, or in the name of the branch that it merges.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TracedCommit {
    /// Its full hash.
    pub hash: String,
    /// When it was written, in ISO 8601.
    pub date: String,
    /// The first line of its message.
    pub subject: String,
    /// The number of the pull request that brought it, if a merge or a squash shows that.
    pub pull_request: Option<u64>,
}

/// A line of code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CodeLine {
    /// Its file, from the project root.
    pub path: String,
    /// Its number, from 1.
    pub line: usize,
    /// What it says, cut if it is long.
    pub text: String,
}

/// What git's commits and files say about the plan's ids.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mentions {
    /// The commits that name something, newest first.
    commits: Vec<TracedCommit>,
    lines: Vec<CodeLine>,
    /// For each id, the indices of the commits that name it.
    commits_by_id: HashMap<String, Vec<usize>>,
    lines_by_id: HashMap<String, Vec<usize>>,
    /// Where pull requests are made, as `org/repo`.
    repository: Option<String>,
    /// The names that the file or the folder which was asked about has had before.
    pub(crate) former_paths: Vec<String>,
    /// What was not seen, as sentences. Evidence may then exist although none was found.
    gaps: Vec<String>,
    /// Where the search was narrowed on purpose, as sentences.
    limits: Vec<String>,
}

impl CodeLine {
    /// A line as git has found it.
    #[doc(hidden)]
    pub fn new(path: String, line: usize, text: String) -> Self {
        Self { path, line, text }
    }
}

impl Evidence {
    /// Whether any of it shows that work was done. A line such as `TODO(WORK-012)` does not.
    pub(crate) fn shows_work(&self) -> bool {
        let is_reminder = |line: &CodeLine| REMINDERS.iter().any(|word| line.text.contains(word));
        !self.commits.is_empty()
            || !self.runs.is_empty()
            || !self.pull_requests.is_empty()
            || !self.code.iter().all(is_reminder)
    }
}

impl Workspace {
    /// What names an entity or a requirement. Without the answer to `Need::Evidence`, that is only the
    /// pull requests and the runs which it records itself.
    pub(crate) fn evidence(&self, node: NodeId) -> Evidence {
        let entity = &self.entity_graph()[node];
        let mut evidence = self.mentions_of(node);
        let recorded = entity.pull_requests().unwrap_or_default();
        let mut all: Vec<_> = value::entries(&recorded).map(str::to_owned).collect();
        let known: HashSet<_> = value::entries(&recorded).map(last_number).collect();
        for found in evidence.pull_requests {
            if !known.contains(&last_number(&found)) {
                all.push(found);
            }
        }
        evidence.pull_requests = all;
        evidence.runs = entity.runs();
        evidence
    }

    /// The part of [`Self::evidence`] that git gave.
    pub(crate) fn mentions_of(&self, node: NodeId) -> Evidence {
        let mut evidence = Evidence::default();
        let Some(mentions) = &self.env().mentions else { return evidence };
        let id = &self.entity_graph()[node].id;
        let repository = mentions.repository.as_deref().unwrap_or_default();
        let mut numbers = HashSet::new();
        for &index in mentions.commits_by_id.get(id).into_iter().flatten() {
            let commit = &mentions.commits[index];
            if let Some(number) = commit.pull_request.filter(|&number| numbers.insert(number)) {
                evidence.pull_requests.push(format!("{repository}#{number}"));
            }
            evidence.commits.push(commit.clone());
        }
        for &index in mentions.lines_by_id.get(id).into_iter().flatten() {
            evidence.code.push(mentions.lines[index].clone());
        }
        evidence
    }

    /// Whether anything shows that work was done on an item, or on one under it. It is `None` if
    /// nothing was found but not everything could be seen, or if its id is not its alone.
    pub(crate) fn has_evidence(&self, node: NodeId) -> Option<bool> {
        const MOST_DESCENDANTS: usize = 1000;
        let graph = self.entity_graph();
        // The bound also ends a cycle of parents.
        let mut family = vec![node];
        for index in 0..MOST_DESCENDANTS {
            let Some(&member) = family.get(index) else { break };
            if self.evidence(member).shows_work() {
                return Some(true);
            }
            family.extend(graph.referrers(member, EdgeKind::Parent));
        }
        let is_all_seen = self.env().mentions.as_ref().is_some_and(|seen| seen.gaps.is_empty())
            && family.len() <= MOST_DESCENDANTS
            && graph.lookup(&graph[node].id) == Target::Resolved(node);
        is_all_seen.then_some(false)
    }

    /// What the search for evidence did not look at, as sentences.
    pub(crate) fn evidence_not_checked(&self) -> Vec<String> {
        match &self.env().mentions {
            Some(mentions) => [&mentions.gaps[..], &mentions.limits].concat(),
            None => {
                vec!["commits and code were not searched, since there is no git here".to_owned()]
            }
        }
    }
}

fn last_number(pull_request: &str) -> Option<&str> {
    pull_request.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())
}
