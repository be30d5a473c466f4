//! The order in which open work can be done.

use std::collections::HashMap;

use super::{EdgeKind, Graph, NodeId};

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    /// Each wave waits only for earlier ones. Items in or behind a cycle are in none.
    pub waves: Vec<Vec<NodeId>>,
    /// The longest chain, first item first.
    pub critical_path: Vec<NodeId>,
    /// The items in or behind a cycle.
    pub unscheduled: Vec<NodeId>,
}

impl Graph {
    /// Schedules `nodes`, counting only the dependencies among them.
    pub(crate) fn schedule(&self, nodes: &[NodeId]) -> Schedule {
        let mut waits: HashMap<NodeId, usize> = nodes.iter().map(|&node| (node, 0)).collect();
        for &node in nodes {
            let among =
                self.targets(node, EdgeKind::BlockedBy).filter(|other| waits.contains_key(other));
            waits.insert(node, among.count());
        }
        let mut schedule = Schedule::default();
        // The blocker that finishes last lies on the longest chain to an item.
        let mut last_blocker = HashMap::new();
        let mut wave: Vec<_> = nodes.iter().copied().filter(|node| waits[node] == 0).collect();
        while !wave.is_empty() {
            wave.sort_by_cached_key(|&node| (self[node].urgency(), node));
            let mut next = Vec::new();
            for &node in wave.iter().rev() {
                for waiter in self.referrers(node, EdgeKind::BlockedBy) {
                    let Some(left) = waits.get_mut(&waiter) else { continue };
                    *left -= 1;
                    if *left == 0 {
                        last_blocker.insert(waiter, node);
                        next.push(waiter);
                    }
                }
            }
            schedule.waves.push(std::mem::replace(&mut wave, next));
        }
        schedule.unscheduled = nodes.iter().copied().filter(|node| waits[node] > 0).collect();
        let end = schedule.waves.last().map(|wave| wave[0]);
        schedule.critical_path =
            std::iter::successors(end, |n| last_blocker.get(n).copied()).collect();
        schedule.critical_path.reverse();
        schedule
    }
}
