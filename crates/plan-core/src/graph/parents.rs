//! Progress that rolls up from children to their parents.

use super::{EdgeKind, Graph, NodeId};

impl Graph {
    /// How many of the entities under `node`, at any depth, are achieved, and how many there are.
    /// Retired ones do not count. It is `None` if there is no child at all.
    pub(crate) fn rollup(&self, node: NodeId) -> Option<(usize, usize)> {
        self.referrers(node, EdgeKind::Parent).next()?;
        Some(self.rollups.get_or_init(|| self.all_rollups())[node.index()])
    }

    /// Each entity is added to its parent once all its own children are added to it. So this takes
    /// linear time, and ends although parents may form a cycle.
    fn all_rollups(&self) -> Vec<(usize, usize)> {
        let parents: Vec<_> =
            self.entities().map(|(node, _)| self.targets(node, EdgeKind::Parent).next()).collect();
        let mut children_left = vec![0; parents.len()];
        for parent in parents.iter().flatten() {
            children_left[parent.index()] += 1;
        }
        let mut rollups = vec![(0, 0); parents.len()];
        let mut complete: Vec<_> =
            (0..parents.len()).filter(|&index| children_left[index] == 0).collect();
        while let Some(child) = complete.pop() {
            let Some(parent) = parents[child].map(NodeId::index) else { continue };
            let (done, total) = rollups[child];
            rollups[parent].0 += done + usize::from(self.entities[child].is_achieved());
            rollups[parent].1 += total + usize::from(!self.entities[child].is_retired());
            children_left[parent] -= 1;
            if children_left[parent] == 0 {
                complete.push(parent);
            }
        }
        rollups
    }
}
