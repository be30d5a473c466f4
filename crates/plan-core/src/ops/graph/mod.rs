//! `graph`.

mod diagram;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::graph::{
    Edge, EdgeKind, Graph, Location, Need, Node, NodeId, Readiness, Target, Workspace,
};
use crate::ops::table::Query;
use crate::ops::{Classification, UnreadableFile};
use crate::schema::{EntityType, Relation};
use crate::text::sorted_set;
use crate::{Error, Result};

/// Asks for the graph, or for a part of it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct GraphInput {
    /// Only this entity, its neighbours, and the whole chain of dependencies in both directions.
    pub id: Option<String>,
    /// Only the items of this milestone, and what they wait for.
    pub milestone: Option<String>,
    /// Only work and bugs that are not finished or retired.
    #[serde(default)]
    pub open: bool,
    /// Add a node for each criterion, and each step of a plan.
    #[serde(default)]
    pub criteria: bool,
    /// Add the requirements that the entities hold or cite. Those next to `id` are always there.
    #[serde(default)]
    pub requirements: bool,
}

/// Entities and their references, with the order in which the open work among them can be done.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GraphOutput {
    /// Entities in the order of their files, each followed by its parts; then missing ids.
    pub nodes: Vec<GraphNode>,
    /// The edges among those nodes.
    pub edges: Vec<GraphEdge>,
    /// The longest chain of open items that wait for each other, first item first.
    pub critical_path: Vec<String>,
    /// Open items in groups that wait only for earlier groups. Items in or behind a cycle are in none.
    pub waves: Vec<Vec<String>>,
    /// Each group of nodes that wait for each other.
    pub cycles: Vec<Vec<String>>,
    /// Open items in or behind a cycle. The waves and the critical path leave them out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unscheduled: Vec<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An entity, a part of one, or an id that something refers to in vain.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GraphNode {
    /// An entity's id, or one such as `WORK-001#c2` for its second criterion.
    pub id: String,
    /// The entity's type, or `requirement`, `criterion`, `step` or `missing`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The entity's title, or the part's text.
    pub title: String,
    /// The entity's status; `done` or `open` for a part; `missing`.
    pub status: String,
    /// Whether `next` would offer it.
    pub ready: bool,
    /// An entity's own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Option<Classification>,
}

/// A reference.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GraphEdge {
    /// The node that refers, waits or owns.
    pub from: String,
    /// The other.
    pub to: String,
    /// What it says.
    pub kind: EdgeKind,
    /// Where it is written.
    #[serde(flatten)]
    pub location: Location,
}

impl Query for GraphInput {
    type Output = GraphOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::Claims]
    }

    fn run(&self, plan: &Workspace) -> Result<GraphOutput> {
        let graph = plan.entity_graph();
        let chosen = self.choose(plan)?;
        let ids =
            |nodes: &[NodeId]| nodes.iter().map(|&node| graph[node].id.clone()).collect::<Vec<_>>();
        let mut nodes = Vec::new();
        let mut edges = Vec::new();
        let mut missing = Vec::new();
        let is_chosen = |node: &NodeId| chosen.binary_search(node).is_ok();
        for &node in &chosen {
            let entity = &graph[node];
            let edge = |kind, to: &str, location| GraphEdge {
                from: entity.id.clone(),
                to: to.to_owned(),
                kind,
                location,
            };
            let kind =
                if graph.is_requirement(node) { "requirement" } else { entity.kind.as_str() };
            nodes.push(GraphNode {
                ready: plan.readiness(node) == Readiness::Ready,
                classification: Some(Classification::of(entity)),
                ..GraphNode::new(&entity.id, kind, entity.label(), entity.status())
            });
            let among = graph.outgoing(node).into_iter().filter(|to| is_chosen(&to.node));
            edges.extend(
                among.map(|to| edge(to.kind, &graph[to.node].id, Location::of(to.reference))),
            );

            let mut seen = HashSet::new();
            let broken =
                entity.references.iter().filter(|r| graph.lookup(&r.target) == Target::Missing);
            for reference in broken.filter(|r| seen.insert((r.relation, &r.target))) {
                let mut edge = edge(
                    EdgeKind::of(reference.relation),
                    &reference.target,
                    Location::of(reference),
                );
                if reference.relation.is_reversed() {
                    std::mem::swap(&mut edge.from, &mut edge.to);
                }
                edges.push(edge);
                missing.push(reference.target.as_str());
            }
            if self.criteria {
                let is_part =
                    |tie: &Edge| matches!(tie.kind(), EdgeKind::Criterion | EdgeKind::Step);
                for tie in Node::new(graph, node).outgoing().filter(is_part) {
                    let part = tie.to();
                    let status = if part.is_done() { "done" } else { "open" };
                    edges.push(edge(tie.kind(), &part.id(), tie.location()));
                    nodes.push(GraphNode::new(
                        &part.id(),
                        tie.kind().as_str(),
                        &part.text(),
                        status,
                    ));
                }
            }
        }
        let missing = sorted_set(missing);
        nodes.extend(missing.into_iter().map(|id| GraphNode::new(id, "missing", id, "missing")));

        let open: Vec<_> =
            chosen.iter().copied().filter(|&node| graph[node].is_open_task()).collect();
        let schedule = graph.schedule(&open);
        let cycles = graph
            .cycles(EdgeKind::BlockedBy)
            .into_iter()
            .filter(|group| group.iter().any(is_chosen));
        Ok(GraphOutput {
            nodes,
            edges,
            critical_path: ids(&schedule.critical_path),
            waves: schedule.waves.iter().map(|wave| ids(wave)).collect(),
            cycles: cycles.map(|group| ids(&group)).collect(),
            unscheduled: ids(&schedule.unscheduled),
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// The graph, with the order in which open work can be done.
    pub fn graph(&self, input: &GraphInput) -> Result<GraphOutput> {
        input.run(self)
    }
}

impl GraphInput {
    /// In the order of their files.
    fn choose(&self, plan: &Workspace) -> Result<Vec<NodeId>> {
        let graph = plan.entity_graph();
        let mut chosen: Vec<_> = graph.entities().map(|(node, _)| node).collect();
        if let Some(id) = &self.id {
            chosen = around(graph, plan.find(id)?);
        }
        if let Some(name) = &self.milestone {
            let milestone = plan.find(graph.full_id(name, Some(Relation::Milestone)))?;
            if graph[milestone].kind != EntityType::Milestone {
                return Err(Error::invalid(format!("{name} is not a milestone")));
            }
            let mut within = HashSet::new();
            for item in graph.referrers(milestone, EdgeKind::Milestone) {
                within.insert(item);
                within.extend(graph.targets(item, EdgeKind::BlockedBy));
            }
            chosen.retain(|node| within.contains(node));
        }
        chosen.retain(|&node| !self.open || graph[node].is_open_task());
        if self.requirements {
            chosen = with_requirements(graph, chosen);
        }
        Ok(chosen)
    }
}

fn with_requirements(graph: &Graph, mut todo: Vec<NodeId>) -> Vec<NodeId> {
    let mut chosen = HashSet::new();
    while let Some(node) = todo.pop() {
        if chosen.insert(node) {
            let targets = graph.outgoing(node).into_iter().map(|other| other.node);
            todo.extend(targets.filter(|&target| graph.is_requirement(target)));
        }
    }
    sorted_set(chosen)
}

fn around(graph: &Graph, centre: NodeId) -> Vec<NodeId> {
    let mut neighbours = graph.outgoing(centre);
    neighbours.append(&mut graph.incoming(centre));
    let mut chosen = graph.chain_through(centre);
    chosen.extend(neighbours.iter().map(|other| other.node));
    sorted_set(chosen)
}

impl GraphNode {
    fn new(id: &str, kind: &str, title: &str, status: &str) -> Self {
        Self {
            id: id.into(),
            kind: kind.into(),
            title: title.into(),
            status: status.into(),
            ready: false,
            classification: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn schedules_open_work_and_marks_what_is_broken() {
        let mut plan = workspace(&[
            item("WORK-001", "status='done'", ""),
            item(
                "WORK-002",
                "status='ready'",
                &(needs(&["WORK-001"]) + "\n## Blocks\n- {% ref 'WORK-004' /%}"),
            ),
            item("WORK-003", "source='SPEC-404'", "- [x] a"),
            item("WORK-004", "", &needs(&["WORK-002"])),
            item("WORK-005", "", &needs(&["WORK-004", "WORK-003"])),
            item("WORK-006", "", &needs(&["WORK-006"])),
            item("WORK-007", "", &needs(&["WORK-006"])),
        ]);
        let graph = call(&mut plan, "graph", json!({}));
        assert_eq!(graph["waves"], json!([["WORK-002", "WORK-003"], ["WORK-004"], ["WORK-005"]]));
        assert_eq!(graph["criticalPath"], json!(["WORK-002", "WORK-004", "WORK-005"]));
        assert_eq!(graph["cycles"], json!([["WORK-006"]]));
        assert_eq!(graph["unscheduled"], json!(["WORK-006", "WORK-007"]));
        assert_eq!(
            column(&graph["edges"], "to"),
            "WORK-001 SPEC-404 WORK-002 WORK-004 WORK-003 WORK-006 WORK-006"
        );
        let near = call(&mut plan, "graph", json!({ "id": "WORK-003", "criteria": true }));
        assert_eq!(column(&near["nodes"], "id"), "WORK-003 WORK-003#c1 WORK-005 SPEC-404");
    }
}
