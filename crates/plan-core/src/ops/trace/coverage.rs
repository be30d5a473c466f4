//! Which work covers a requirement, and how far along that is.

use schemars::JsonSchema;
use serde::Serialize;

use crate::graph::{EdgeKind, Evidence, Graph, NodeId, Workspace};
use crate::schema::Stage;
use crate::text::sorted_set;

/// A requirement, with its work.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TracedRequirement {
    /// Its id.
    pub id: String,
    /// The words after its label, or else its id.
    pub title: String,
    /// Its source text, with all that is nested in it.
    pub text: String,
    /// The ids of the work that covers it, a requirement that holds it, or one within it. Retired
    /// work is left out.
    pub covered_by: Vec<String>,
    /// How far along that work is.
    pub state: RequirementState,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on.
    pub line: usize,
    /// What names the requirement itself.
    #[serde(flatten)]
    pub evidence: Evidence,
}

/// How far along the work on a requirement is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RequirementState {
    /// No work covers it.
    Uncovered,
    /// None of its work has begun.
    Planned,
    /// Some of its work has begun, or is finished.
    InProgress,
    /// All its work is finished. So is a requirement without work in a format whose specs only say
    /// what is built.
    Done,
}

impl RequirementState {
    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Uncovered => "uncovered",
            Self::Planned => "planned",
            Self::InProgress => "in-progress",
            Self::Done => "done",
        }
    }
}

impl TracedRequirement {
    pub(super) fn of(plan: &Workspace, node: NodeId) -> Self {
        let graph = plan.entity_graph();
        let requirement = &graph[node];
        let work = work_on(graph, node);
        let mut covered_by = Vec::new();
        for &item in &work {
            covered_by.push(graph[item].id.clone());
        }
        Self {
            id: requirement.id.clone(),
            title: requirement.label().to_owned(),
            text: requirement.body_text().to_owned(),
            covered_by,
            state: state_of(graph, node, &work),
            path: requirement.path().to_owned(),
            line: requirement.source.position(requirement.head.start).line,
            evidence: plan.mentions_of(node),
        }
    }
}

/// The work that names a requirement itself, unless it is retired.
fn own_work(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    graph.referrers(node, EdgeKind::Covers).filter(|&item| !graph[item].is_retired())
}

/// The work on a requirement, on the one that holds it, and on those within it.
pub(super) fn work_on(graph: &Graph, node: NodeId) -> Vec<NodeId> {
    let mut requirements = vec![node];
    // No work covers a spec, and asking would pass all that refers to it.
    let holders = graph.referrers(node, EdgeKind::Requirement);
    requirements.extend(holders.filter(|&holder| graph.is_requirement(holder)));
    requirements.extend(graph.targets(node, EdgeKind::Requirement));
    let mut work = Vec::new();
    for requirement in requirements {
        work.extend(own_work(graph, requirement));
    }
    sorted_set(work)
}

fn state_of(graph: &Graph, node: NodeId, work: &[NodeId]) -> RequirementState {
    if work.is_empty() {
        let is_built = graph[node].schema.says_what_is_built;
        return if is_built { RequirementState::Done } else { RequirementState::Uncovered };
    }
    let has_begun = |&item: &NodeId| matches!(graph[item].stage(), Stage::Active | Stage::Achieved);
    if !work.iter().any(has_begun) {
        return RequirementState::Planned;
    }
    let is_settled =
        |&item: &NodeId| graph[item].is_achieved() || graph[item].is_optional && !has_begun(&item);
    let has_work = |node| own_work(graph, node).next().is_some();
    let is_all_covered = has_work(node) || graph.targets(node, EdgeKind::Requirement).all(has_work);
    if is_all_covered && work.iter().all(is_settled) {
        return RequirementState::Done;
    }
    RequirementState::InProgress
}
