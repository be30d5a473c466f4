//! Items that wait for each other.

use std::collections::{HashMap, HashSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::EdgeRef;

use super::{EdgeKind, Graph, Node};
use crate::sort;

impl Graph {
    /// Each group of entities that all wait for each other, sorted.
    pub(crate) fn cycles(&self) -> Vec<Vec<Node>> {
        let waits =
            self.links.edge_references().filter(|edge| *edge.weight() == EdgeKind::BlockedBy);
        let waits = DiGraph::<(), ()>::from_edges(waits.map(|edge| (edge.source(), edge.target())));
        // Unlike Tarjan's in petgraph, this one does not recurse, so a long chain cannot overflow.
        let mut groups = kosaraju_scc(&waits);
        groups.retain(|group| group.len() > 1 || waits.contains_edge(group[0], group[0]));
        groups.iter_mut().for_each(|group| sort::ascending(group));
        sort::ascending(&mut groups);
        groups
    }

    /// The shortest way round `group` that starts with `from` waiting for `to`. It ends with `from`.
    pub(crate) fn way_round(&self, group: &[Node], from: Node, to: Node) -> Vec<Node> {
        let members: HashSet<_> = group.iter().collect();
        let mut came_from = HashMap::from([(to, to)]);
        let mut queue = VecDeque::from([to]);
        while let Some(node) = queue.pop_front().filter(|&node| node != from) {
            for next in self.targets(node, EdgeKind::BlockedBy) {
                if members.contains(&next) && !came_from.contains_key(&next) {
                    came_from.insert(next, node);
                    queue.push_back(next);
                }
            }
        }
        let back = |&node: &Node| came_from.get(&node).copied().filter(|_| node != to);
        let mut way: Vec<_> = std::iter::successors(Some(from), back).chain([from]).collect();
        way.reverse();
        way
    }

    /// "A → B → A", with the middle of a long one left out.
    pub(crate) fn describe_way(&self, way: &[Node]) -> String {
        const SHOWN: usize = 12;
        let mut ids: Vec<_> = way.iter().map(|&node| self[node].id.as_str()).collect();
        let gap = format!("({} more)", way.len().saturating_sub(SHOWN));
        if way.len() > SHOWN + 1 {
            ids.splice(SHOWN - 1..way.len() - 1, [gap.as_str()]);
        }
        ids.join(" → ")
    }
}
