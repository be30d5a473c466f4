//! Decides which entities each commit and each line of code is about.

use std::collections::HashMap;

use super::names::{self, Named, Names, Place};
use super::{CodeLine, Mentions, TracedCommit, files};
use crate::graph::{Graph, NodeId, Workspace};
use crate::text::sorted_set;
use crate::text::words::clip;

/// A longer line was written by a tool.
pub(super) const LONGEST_LINE: usize = 1000;

/// How much of a line or a subject is quoted.
const QUOTE_BYTES: usize = 200;

/// How much of a commit's body is read.
const BODY_BYTES: usize = 64 << 10;

/// In how many of the specs that one text names a label is looked for. With more, it cannot be told.
const MOST_HOLDERS: usize = 20;

/// What the host has found in git. All paths start at the project root.
#[derive(Debug, Default)]
pub struct Repository {
    /// Newest first, and never a commit after its parent.
    pub commits: Vec<LoggedCommit>,
    /// The lines that fit [`Mentions::pattern`].
    pub lines: Vec<CodeLine>,
    /// Where pull requests are made, as `org/repo`.
    pub name: Option<String>,
    /// The names that the path which was asked about has had before.
    pub former_paths: Vec<String>,
    /// What could not be seen, as sentences.
    pub gaps: Vec<String>,
}

/// One commit of a [`Repository`].
#[derive(Debug, Default)]
pub struct LoggedCommit {
    /// Its full hash.
    pub hash: String,
    /// When it was written, in ISO 8601.
    pub date: String,
    /// The first line of its message.
    pub subject: String,
    /// The rest of its message.
    pub body: String,
    /// The files that it changed. A merge has none.
    pub files: Vec<String>,
    /// The index of the innermost merge that brought it in.
    pub merged_by: Option<usize>,
    /// The innermost pull request that it is a part of.
    pub pull_request: Option<u64>,
    /// Whether it changed the path that was asked about.
    pub touches_path: bool,
}

impl Mentions {
    /// An extended regular expression for the lines that may name something, whatever their case.
    /// It is `None` if the plan has nothing to name.
    pub fn pattern(plan: &Workspace) -> Option<String> {
        Names::of(plan.entity_graph()).pattern()
    }

    /// The answer to `Need::Evidence`.
    pub fn of_project(plan: &Workspace, mut repository: Repository) -> Self {
        let config = plan.config();
        let is_outside = |file: &str| file.starts_with("../");
        let mut limits = Vec::new();
        // A project with code of its own is one of several in its repository, whose ids may be alike.
        let all_files = || repository.commits.iter().flat_map(|commit| &commit.files);
        let is_self_contained = all_files()
            .any(|file| !is_outside(file) && files::is_code(file) && !files::is_plan(config, file));
        if is_self_contained && all_files().any(|file| is_outside(file)) {
            limits.push("commits and code outside the project's folder were left out".to_owned());
        }
        let counts =
            |file: &str| !(files::is_plan(config, file) || is_self_contained && is_outside(file));

        // A merge has done whatever the commits that it brought have done.
        let mut is_work = vec![false; repository.commits.len()];
        for (index, commit) in repository.commits.iter().enumerate().rev() {
            is_work[index] |= commit.files.iter().any(|file| counts(file));
            if let Some(merge) = commit.merged_by.filter(|&merge| merge < index) {
                is_work[merge] |= is_work[index];
            }
        }
        repository.lines.retain(|line| files::is_code(&line.path) && counts(&line.path));

        let mut judge = Judge::new(plan);
        let named = judge.named_by_each(&repository.commits);
        for (index, commit) in repository.commits.iter().enumerate() {
            if is_work[index] {
                judge.add_commit(commit, &named[index]);
            }
        }
        Self { limits, ..judge.finish(repository) }
    }

    /// The answer to `Need::Origins`. A commit that names nothing goes by the merge that brought it.
    pub fn of_path(plan: &Workspace, mut repository: Repository) -> Self {
        let mut judge = Judge::new(plan);
        let named = judge.named_by_each(&repository.commits);
        for (commit, own) in repository.commits.iter().zip(&named) {
            if commit.touches_path {
                let by_merge = commit.merged_by.and_then(|merge| named.get(merge));
                judge.add_commit(commit, by_merge.filter(|_| own.is_empty()).unwrap_or(own));
            }
        }
        repository.lines.retain(|line| !files::is_plan(plan.config(), &line.path));
        judge.finish(repository)
    }
}

struct Judge<'a> {
    graph: &'a Graph,
    names: Names<'a>,
    /// The feature that has a list of tasks, if only one has.
    only_feature: Option<NodeId>,
    mentions: Mentions,
}

impl<'a> Judge<'a> {
    fn new(plan: &'a Workspace) -> Self {
        let graph = plan.entity_graph();
        let listed = graph.entities().filter(|(_, entity)| entity.is_part_of_file());
        let only_feature = names::only(listed.filter_map(|(task, _)| graph.spec_of(task)));
        Self { graph, names: Names::of(graph), only_feature, mentions: Mentions::default() }
    }

    fn named_by_each(&self, commits: &[LoggedCommit]) -> Vec<Vec<NodeId>> {
        let mut all: Vec<Vec<NodeId>> = Vec::new();
        for commit in commits {
            let named = self.names.find(&message(commit), Place::Message);
            let by_merge = commit.merged_by.and_then(|merge| all.get(merge));
            let circumstances = || {
                let files = commit.files.iter().filter_map(|file| self.graph.node_in(file));
                let touched = self.holders(files);
                let merged = self.holders(by_merge.into_iter().flatten().copied());
                // Where the two disagree, neither tells.
                [merged, touched].concat()
            };
            let nodes = self.with_labels(named, circumstances);
            all.push(nodes);
        }
        all
    }

    /// The nodes that a text names, with those that its labels mean. A label belongs to a spec that the
    /// text names. Failing that, it belongs to the one spec among the `circumstances`, or the only feature.
    fn with_labels(&self, named: Named, circumstances: impl Fn() -> Vec<NodeId>) -> Vec<NodeId> {
        let Named { mut nodes, mut labels } = named;
        if labels.is_empty() {
            return nodes;
        }
        let mut holders = self.holders(nodes.iter().copied());
        if holders.is_empty() {
            labels.retain(|label| names::is_telling(label));
            let around = circumstances();
            let told =
                if around.is_empty() { self.only_feature } else { names::only(around.into_iter()) };
            holders.extend(told);
        }
        if holders.len() > MOST_HOLDERS {
            return nodes;
        }
        for label in &labels {
            let part_in = |&holder: &NodeId| self.graph.part_of(&self.graph[holder].id, label);
            nodes.extend(names::only(holders.iter().filter_map(part_in)));
        }
        nodes
    }

    /// The distinct specs and features that these nodes are, or are parts of.
    fn holders(&self, nodes: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        sorted_set(nodes.filter_map(|node| self.graph.spec_of(node)))
    }

    fn add_commit(&mut self, commit: &LoggedCommit, nodes: &[NodeId]) {
        if nodes.is_empty() {
            return;
        }
        let Mentions { commits, commits_by_id, .. } = &mut self.mentions;
        index_under(commits_by_id, self.graph, nodes, commits.len());
        commits.push(TracedCommit {
            hash: commit.hash.clone(),
            date: commit.date.clone(),
            subject: clip(commit.subject.clone(), QUOTE_BYTES),
            pull_request: commit.pull_request,
        });
    }

    /// Adds the lines of code, and gives all that was found.
    fn finish(mut self, repository: Repository) -> Mentions {
        for line in repository.lines.into_iter().filter(|line| line.text.len() <= LONGEST_LINE) {
            let place = if files::is_code(&line.path) { Place::Code } else { Place::Message };
            let nodes = self.with_labels(self.names.find(&line.text, place), Vec::new);
            if !nodes.is_empty() {
                let Mentions { lines, lines_by_id, .. } = &mut self.mentions;
                index_under(lines_by_id, self.graph, &nodes, lines.len());
                lines.push(CodeLine {
                    text: clip(line.text.trim().to_owned(), QUOTE_BYTES),
                    ..line
                });
            }
        }
        let Repository { name, former_paths, gaps, .. } = repository;
        Mentions { repository: name, former_paths, gaps, ..self.mentions }
    }
}

fn index_under(
    by_id: &mut HashMap<String, Vec<usize>>,
    graph: &Graph,
    nodes: &[NodeId],
    index: usize,
) {
    for &node in nodes {
        let indices = by_id.entry(graph[node].id.clone()).or_default();
        if indices.last() != Some(&index) {
            indices.push(index);
        }
    }
}

/// A commit's message, without what git adds to that of a merge: the branch that was merged into,
/// and the files that had conflicts.
fn message(commit: &LoggedCommit) -> String {
    let mut subject = commit.subject.as_str();
    let mut body = &commit.body[..commit.body.floor_char_boundary(BODY_BYTES)];
    if subject.starts_with("Merge ") && commit.files.is_empty() {
        subject = subject.split(" into ").next().unwrap_or(subject);
        body = body.split("Conflicts:").next().unwrap_or(body);
    }
    format!("{subject}\n{body}")
}
