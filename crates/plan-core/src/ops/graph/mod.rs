//! `graph`.

mod diagram;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::graph::{EdgeKind, Graph, Node, Part, Readiness, Target};
use crate::model::{Entity, EntityType, Relation};
use crate::ops::UnreadableFile;
use crate::{Error, Need, Query, Result, Workspace, sort};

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
    /// The entity's type, or `criterion`, `step` or `missing`.
    #[serde(rename = "type")]
    pub kind: String,
    /// The entity's title, or the part's text.
    pub title: String,
    /// The entity's status; `done` or `open` for a part; `missing`.
    pub status: String,
    /// Whether `next` would offer it.
    pub ready: bool,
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
}

impl Query for GraphInput {
    type Output = GraphOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::Claims]
    }

    fn run(&self, plan: &Workspace) -> Result<GraphOutput> {
        let (graph, chosen) = (plan.linked(), self.choose(plan)?);
        let ids =
            |nodes: &[Node]| nodes.iter().map(|&node| graph[node].id.clone()).collect::<Vec<_>>();
        let (mut nodes, mut edges, mut missing) = (Vec::new(), Vec::new(), Vec::new());
        let is_chosen = |node: &Node| chosen.binary_search(node).is_ok();
        for &node in &chosen {
            let entity = &graph[node];
            let edge =
                |kind, to: &str| GraphEdge { from: entity.id.clone(), to: to.to_owned(), kind };
            let ready = plan.readiness(node) == Readiness::Ready;
            nodes.push(GraphNode {
                ready,
                ..GraphNode::new(&entity.id, entity.kind.as_str(), entity.label(), entity.status())
            });
            let among = graph.outgoing(node).into_iter().filter(|(_, to)| is_chosen(to));
            edges.extend(among.map(|(kind, to)| edge(kind, &graph[to].id)));

            let mut seen = HashSet::new();
            let broken =
                entity.references.iter().filter(|r| graph.lookup(&r.target) == Target::Missing);
            for reference in broken.filter(|r| seen.insert((r.relation, &r.target))) {
                let mut edge = edge(EdgeKind::of(reference.relation), &reference.target);
                if reference.relation == Relation::Blocks {
                    std::mem::swap(&mut edge.from, &mut edge.to);
                }
                edges.push(edge);
                missing.push(&reference.target);
            }
            if self.criteria {
                for (kind, part) in
                    graph.parts(node).into_iter().filter_map(|part| part_node(entity, part))
                {
                    edges.push(edge(kind, &part.id));
                    nodes.push(part);
                }
            }
        }
        nodes.extend(
            sort::distinct(missing)
                .into_iter()
                .map(|id| GraphNode::new(id, "missing", id, "missing")),
        );

        let open: Vec<_> =
            chosen.iter().copied().filter(|&node| graph[node].is_open_task()).collect();
        let schedule = graph.schedule(&open);
        let cycles = graph.cycles().into_iter().filter(|group| group.iter().any(is_chosen));
        Ok(GraphOutput {
            nodes,
            edges,
            critical_path: ids(&schedule.critical_path),
            waves: schedule.waves.iter().map(|wave| ids(wave)).collect(),
            cycles: cycles.map(|group| ids(&group)).collect(),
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
    fn choose(&self, plan: &Workspace) -> Result<Vec<Node>> {
        let graph = plan.linked();
        let mut chosen: Vec<_> = graph.entities().map(|(node, _)| node).collect();
        if let Some(id) = &self.id {
            chosen = around(graph, plan.find(id)?);
        }
        if let Some(name) = &self.milestone {
            let milestone = plan.find(name)?;
            if graph[milestone].kind != EntityType::Milestone {
                return Err(Error::invalid(format!("{name} is not a milestone")));
            }
            let with_blockers = |item| graph.targets(item, EdgeKind::BlockedBy).chain([item]);
            let within: HashSet<_> =
                graph.referrers(milestone, EdgeKind::Milestone).flat_map(with_blockers).collect();
            chosen.retain(|node| within.contains(node));
        }
        chosen.retain(|&node| !self.open || graph[node].is_open_task());
        Ok(chosen)
    }
}

fn around(graph: &Graph, centre: Node) -> Vec<Node> {
    let chain = |step: &dyn Fn(Node) -> Vec<Node>| {
        let (mut reached, mut todo) = (HashSet::from([centre]), vec![centre]);
        while let Some(node) = todo.pop() {
            todo.extend(step(node).into_iter().filter(|&next| reached.insert(next)));
        }
        reached
    };
    let mut chosen = chain(&|node| graph.targets(node, EdgeKind::BlockedBy).collect());
    chosen.extend(chain(&|node| graph.referrers(node, EdgeKind::BlockedBy).collect()));
    chosen.extend(
        graph.outgoing(centre).into_iter().chain(graph.incoming(centre)).map(|(_, node)| node),
    );
    sort::distinct(chosen)
}

fn part_node(entity: &Entity, part: Part) -> Option<(EdgeKind, GraphNode)> {
    let (kind, index, text, done) = match part {
        Part::Entity => return None,
        Part::Criterion(index) => {
            let criterion = &entity.criteria[index];
            (EdgeKind::Criterion, index, criterion.text.clone(), criterion.checked)
        }
        Part::Step(index) => {
            let step = &entity.steps[index];
            (EdgeKind::Step, index, entity.item_part(step.action.clone()), step.done)
        }
    };
    let id = format!("{}#{}{}", entity.id, &kind.as_str()[..1], index + 1);
    Some((kind, GraphNode::new(&id, kind.as_str(), &text, if done { "done" } else { "open" })))
}

impl GraphNode {
    fn new(id: &str, kind: &str, title: &str, status: &str) -> Self {
        Self {
            id: id.into(),
            kind: kind.into(),
            title: title.into(),
            status: status.into(),
            ready: false,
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
        ]);
        let graph = call(&mut plan, "graph", json!({}));
        assert_eq!(graph["waves"], json!([["WORK-002", "WORK-003"], ["WORK-004"], ["WORK-005"]]));
        assert_eq!(graph["criticalPath"], json!(["WORK-002", "WORK-004", "WORK-005"]));
        assert_eq!(graph["cycles"], json!([["WORK-006"]]));
        assert_eq!(
            column(&graph["edges"], "to"),
            "WORK-001 SPEC-404 WORK-002 WORK-004 WORK-003 WORK-006"
        );
        let near = call(&mut plan, "graph", json!({ "id": "WORK-003", "criteria": true }));
        assert_eq!(column(&near["nodes"], "id"), "WORK-003 WORK-003#c1 WORK-005 SPEC-404");
    }
}
