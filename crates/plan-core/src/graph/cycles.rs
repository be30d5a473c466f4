//! Items that wait for each other, or are each other's parents.

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::DiGraph;
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::{EdgeKind, Graph, NodeId};

impl Graph {
    /// Each group of entities that all lead to each other by edges of this kind, sorted.
    pub(crate) fn cycles(&self, kind: EdgeKind) -> Vec<Vec<NodeId>> {
        // A copy without criteria and other edges is far quicker to search than a filtered view.
        let edges = self.links.edge_references().filter(|&edge| self.joins_entities(edge, kind));
        let only = DiGraph::<(), ()>::from_edges(edges.map(|edge| (edge.source(), edge.target())));
        // Unlike Tarjan's in petgraph, this one does not recurse, so a long chain cannot overflow.
        let mut groups = kosaraju_scc(&only);
        groups.retain(|group| group.len() > 1 || only.contains_edge(group[0], group[0]));
        groups.iter_mut().for_each(|group| group.sort());
        // No node is in two groups, so the first of each decides.
        groups.sort_by_cached_key(|group| group[0].index());
        groups
    }

    /// The shortest way round `group` that starts with the edge from `from` to `to`. It ends with `from`.
    pub(crate) fn way_round(
        &self,
        group: &[NodeId],
        kind: EdgeKind,
        from: NodeId,
        to: NodeId,
    ) -> Vec<NodeId> {
        let within = EdgeFiltered::from_fn(&*self.links, |edge| {
            edge.weight().kind == kind && group.binary_search(&edge.target()).is_ok()
        });
        let way_back = astar(&within, to, |node| node == from, |_| 1, |_| 0);
        let (_, mut way) = way_back.unwrap_or_default();
        way.insert(0, from);
        way
    }

    /// "A → B → A", with the middle of a long one left out.
    pub(crate) fn describe_way(&self, way: &[NodeId]) -> String {
        const SHOWN: usize = 12;
        let mut ids: Vec<_> = way.iter().map(|&node| self[node].id.as_str()).collect();
        let gap = format!("({} more)", way.len().saturating_sub(SHOWN));
        if way.len() > SHOWN + 1 {
            ids.splice(SHOWN - 1..way.len() - 1, [gap.as_str()]);
        }
        ids.join(" → ")
    }
}
