//! Finds the entities that a context brings, and those that it leaves out.

use std::collections::HashSet;

use super::{AvailableEntity, Include, MissingReference, Related};
use crate::graph::{EdgeKind, Graph, Location, NodeId, Target};
use crate::limits;
use crate::schema::{EntityType, Relation};

/// What a context names if it does not bring it.
pub(super) const OFFERED: [Include; 4] =
    [Include::Decisions, Include::Plans, Include::Research, Include::Parent];

pub(super) struct Walk<'a> {
    graph: &'a Graph,
    root: NodeId,
    /// Each entity with its depth, the one asked for first and then those of `related`.
    pub found: Vec<(NodeId, usize)>,
    pub related: Vec<Related>,
    pub missing: Vec<MissingReference>,
    seen: HashSet<NodeId>,
}

impl<'a> Walk<'a> {
    /// With nothing `asked`, it follows what suits the type of `root`.
    pub(super) fn from(graph: &'a Graph, root: NodeId, asked: &[Include], reach: usize) -> Self {
        let is_all = asked.contains(&Include::All);
        let usual = graph[root].schema.context;
        let is_wanted = |include: &Include| {
            if asked.is_empty() {
                return usual.iter().any(|&relation| Include::of(relation) == Some(*include));
            }
            is_all || asked.contains(include)
        };
        let includes = Include::NAMED.map(|(include, _)| include);
        // Unless they are asked for, the other items of a milestone would bury the rest.
        let wants_items = asked.contains(&Include::Milestone)
            || is_all && graph[root].kind == EntityType::Milestone;

        let mut walk = Self {
            graph,
            root,
            found: vec![(root, 0)],
            related: Vec::new(),
            missing: Vec::new(),
            seen: HashSet::from([root]),
        };
        let mut with_decisions = HashSet::new();
        let mut index = 0;
        while let Some(&(from, depth)) = walk.found.get(index).filter(|(_, depth)| *depth < reach) {
            for include in includes.into_iter().filter(is_wanted) {
                if !walk.goes_on(index, include) {
                    continue;
                }
                walk.missing.extend(unfollowed(graph, from, include));
                let nodes = if include == Include::Milestone && !wants_items {
                    graph.targets(from, EdgeKind::Milestone).collect()
                } else {
                    neighbours(graph, from, include, &mut with_decisions)
                };
                walk.bring(nodes, include, depth + 1);
            }
            index += 1;
        }
        if is_all {
            // The entities at the edge were not followed, but what is in force belongs with them.
            let at_edge = walk.found[index.max(1)..].to_vec();
            for (node, depth) in at_edge {
                walk.bring(graph.replacements(node), Include::Successors, depth + 1);
            }
        }
        walk
    }

    /// Whether `include` is followed from the entity at `index` of `found`.
    fn goes_on(&self, index: usize, include: Include) -> bool {
        if index == 0 {
            return true;
        }
        match include {
            // Following every neighbour's milestone or plans would soon bring in everything.
            Include::Milestone | Include::Plans => false,
            // Children are followed downwards only, or a parent would bring in all its other children.
            Include::Children => self.related[index - 1].relation == Include::Children,
            _ => true,
        }
    }

    fn bring(&mut self, nodes: Vec<NodeId>, include: Include, depth: usize) {
        for node in nodes {
            if self.seen.insert(node) {
                self.related.push(Related::of(self.graph, node, include, depth));
                self.found.push((node, depth));
            }
        }
    }

    pub(super) fn available(&self) -> Vec<AvailableEntity> {
        let graph = self.graph;
        let mut named = HashSet::new();
        let mut available = Vec::new();
        for include in OFFERED {
            for node in neighbours(graph, self.root, include, &mut HashSet::new()) {
                if !self.seen.contains(&node) && named.insert(node) {
                    available.push(AvailableEntity {
                        id: graph[node].id.clone(),
                        title: graph[node].label().to_owned(),
                        include,
                        superseded_by: graph.replacement_ids(node),
                    });
                }
            }
        }
        available
    }
}

/// `asked` holds the entities whose decisions are known already, since many items share one spec.
fn neighbours(
    graph: &Graph,
    from: NodeId,
    include: Include,
    asked: &mut HashSet<NodeId>,
) -> Vec<NodeId> {
    let named = || graph.outgoing(from).into_iter().map(|other| other.node);
    let is = |kind: EntityType| move |node: &NodeId| graph[*node].kind == kind;
    match include {
        Include::Source => graph.targets(from, EdgeKind::Source).collect(),
        Include::Plans => {
            let mut found = Vec::new();
            for node in with_predecessors(graph, from) {
                found.extend(graph.referrers(node, EdgeKind::Source).filter(is(EntityType::Plan)));
            }
            found
        }
        Include::Parent => graph.targets(from, EdgeKind::Parent).collect(),
        Include::Children => graph.referrers(from, EdgeKind::Parent).collect(),
        Include::Requirements => {
            let mut cited = Vec::new();
            for node in graph.targets(from, EdgeKind::Covers) {
                let owners = graph.referrers(node, EdgeKind::Requirement);
                cited.extend(owners.filter(|&owner| graph.is_requirement(owner)));
                cited.push(node);
            }
            // A story and its criteria explain each other.
            if graph.is_requirement(from) {
                let owners = graph.referrers(from, EdgeKind::Requirement);
                cited.extend(owners.filter(|&owner| graph.is_requirement(owner)));
                cited.extend(graph.targets(from, EdgeKind::Requirement));
            }
            cited
        }
        Include::Successors => successors(graph, from),
        Include::All => Vec::new(),
        Include::Amendments => graph.referrers(from, EdgeKind::Amends).collect(),
        Include::Deps => graph.targets(from, EdgeKind::BlockedBy).collect(),
        Include::Decisions => {
            let specs = graph.targets(from, EdgeKind::Source).filter(is(EntityType::Spec));
            let mut about = vec![from];
            about.extend(specs);
            let mut found = Vec::from_iter(named());
            for node in about {
                if asked.insert(node) {
                    found.extend(graph.referrers(node, EdgeKind::Source));
                }
            }
            found.retain(is(EntityType::Decision));
            found
        }
        Include::Research => {
            let mut found = Vec::new();
            for node in with_predecessors(graph, from) {
                found.extend(graph.outgoing(node).iter().map(|other| other.node));
                found.extend(graph.incoming(node).iter().map(|other| other.node));
            }
            found.retain(is(EntityType::Research));
            found
        }
        Include::Milestone => {
            let mut milestones = vec![from];
            milestones.retain(is(EntityType::Milestone));
            milestones.extend(graph.targets(from, EdgeKind::Milestone));
            let mut found = Vec::new();
            for node in milestones {
                found.push(node);
                found.extend(graph.referrers(node, EdgeKind::Milestone));
            }
            found
        }
    }
}

/// `from` and the items that it has taken over from, since their plans and briefs still name those.
fn with_predecessors(graph: &Graph, from: NodeId) -> Vec<NodeId> {
    let mut line = vec![from];
    let mut done = 0;
    while let Some(&node) = line.get(done) {
        for old in graph.targets(node, EdgeKind::Supersedes) {
            let has_handed_over = graph[old].kind.is_task() && graph[old].is_retired();
            if has_handed_over && line.len() < limits::SUCCESSORS && !line.contains(&old) {
                line.push(old);
            }
        }
        done += 1;
    }
    line
}

/// The whole line of successors, nearest first, since only the last of them is in force.
fn successors(graph: &Graph, from: NodeId) -> Vec<NodeId> {
    let mut seen = HashSet::from([from]);
    let mut line = vec![from];
    let mut done = 0;
    while let Some(&node) = line.get(done) {
        // One that is only proposed is worth reading too. Superseded work may name its successor.
        let is_earlier = |other: &NodeId| graph.direct_successors(*other).contains(&node);
        let proposed =
            graph.referrers(node, EdgeKind::Supersedes).filter(|other| !is_earlier(other));
        let later = proposed.chain(graph.direct_successors(node).iter().copied());
        line.extend(later.filter(|&next| seen.insert(next)));
        done += 1;
    }
    line.split_off(1)
}

fn unfollowed(graph: &Graph, from: NodeId, include: Include) -> Vec<MissingReference> {
    let entity = &graph[from];
    let mut seen = HashSet::new();
    let decision_prefix = graph.schema().of(EntityType::Decision).prefix.as_deref();
    let wanted = entity.references.iter().filter(|reference| match (include, reference.relation) {
        (Include::Decisions, Relation::Mention) => {
            reference.target.split_once('-').map(|(prefix, _)| prefix) == decision_prefix
        }
        (_, relation) => Include::of(relation) == Some(include),
    });
    wanted
        .filter(|r| !matches!(graph.resolve(r), Target::Resolved(_)) && seen.insert(&r.target))
        .map(|r| MissingReference {
            id: r.target.clone(),
            relation: include,
            from: entity.id.clone(),
            location: Location::of(r),
        })
        .collect()
}
