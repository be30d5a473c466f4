//! Places a directed graph in layers, from left to right, for plangraph's viewer.
//!
//! It is geometry alone, and a crate of its own so that it can be a second, small wasm module: the
//! viewer fetches it when a graph is first shown, and a browser host when it imports `@plangraph/web/layout`.
//!
//! It is a part of `plan-viewer`, and not for use elsewhere: any release may change it.

#![doc(hidden)]

mod pack;

use std::collections::BTreeMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, RankDir};
use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};

// Layered layout is worse than linear and recurses, and nobody could read a larger drawing.
const MAX_NODES: usize = 1000;
const MAX_CONNECTED_EDGES: usize = 400;

/// Why there is no layout.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The JSON has the wrong shape.
    #[error("the graph cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    /// An edge names a node that is not there.
    #[error("an edge leads to node {0}, which is not there")]
    NoSuchNode(usize),
    /// It is past a limit.
    #[error("a graph can have {MAX_NODES} items, and {MAX_CONNECTED_EDGES} links in one group")]
    TooLarge,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    nodes: usize,
    size: [u16; 2],
    edges: Vec<[usize; 2]>,
}

type Point = [f64; 2];

#[derive(Debug, Default, Serialize)]
struct Drawing {
    size: Point,
    nodes: Vec<Point>,
    edges: Vec<Vec<Point>>,
}

/// Nodes that edges connect, and those edges, each by its index in the input.
#[derive(Default)]
struct Group {
    nodes: Vec<usize>,
    edges: Vec<usize>,
}

/// Lays out a graph, with JSON in and out.
///
/// In go the number of `nodes`, the `size` of each, and `edges` as pairs of indexes. Out come the
/// `size` of the drawing, the centre of each of the `nodes`, and for each of the `edges` the points
/// that it passes between its ends.
///
/// ```
/// let json = plan_layout::layout(r#"{"nodes": 2, "size": [100, 40], "edges": [[0, 1]]}"#)?;
/// assert!(json.contains(r#""nodes":[[50.0,20.0],[214.0,20.0]]"#));
/// # Ok::<(), plan_layout::Error>(())
/// ```
pub fn layout(json: &str) -> Result<String, Error> {
    Ok(serde_json::to_string(&draw(&serde_json::from_str(json)?)?)?)
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen(js_name = layout)]
#[doc(hidden)]
pub fn layout_for_js(json: &str) -> Result<String, wasm_bindgen::JsError> {
    Ok(layout(json)?)
}

/// Drawn as one, unconnected groups would make a single tall column. So each is drawn alone.
fn draw(input: &Input) -> Result<Drawing, Error> {
    let groups = groups(input)?;
    let parts: Vec<_> = groups.iter().map(|group| draw_group(input, group)).collect();
    let sizes: Vec<_> = parts.iter().map(|part| part.size).collect();
    let (size, corners) = pack::shelves(&sizes, input.size.map(f64::from));
    let mut whole = Drawing {
        size,
        nodes: vec![Point::default(); input.nodes],
        edges: vec![Vec::new(); input.edges.len()],
    };
    for ((group, part), [left, top]) in groups.iter().zip(parts).zip(corners) {
        let shift = |[x, y]: Point| [x + left, y + top];
        for (&index, centre) in group.nodes.iter().zip(part.nodes) {
            whole.nodes[index] = shift(centre);
        }
        for (&index, route) in group.edges.iter().zip(part.edges) {
            whole.edges[index] = route.into_iter().map(shift).collect();
        }
    }
    Ok(whole)
}

/// Splits the graph into connected groups, the largest first. An edge from a node to itself is in
/// no group, and so passes no points.
fn groups(input: &Input) -> Result<Vec<Group>, Error> {
    if input.nodes > MAX_NODES {
        return Err(Error::TooLarge);
    }
    if let Some(&stray) = input.edges.as_flattened().iter().find(|&&node| node >= input.nodes) {
        return Err(Error::NoSuchNode(stray));
    }
    let mut sets = UnionFind::new(input.nodes);
    for &[from, to] in &input.edges {
        sets.union(from, to);
    }
    let mut groups = BTreeMap::<_, Group>::new();
    for node in 0..input.nodes {
        groups.entry(sets.find(node)).or_default().nodes.push(node);
    }
    for (index, &[from, _]) in input.edges.iter().enumerate().filter(|(_, [a, b])| a != b) {
        groups.entry(sets.find(from)).or_default().edges.push(index);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.nodes.len()));
    if groups.iter().any(|group| group.edges.len() > MAX_CONNECTED_EDGES) {
        return Err(Error::TooLarge);
    }
    Ok(groups)
}

fn draw_group(input: &Input, group: &Group) -> Drawing {
    let [width, height] = input.size.map(|side| f64::from(side.max(1)));
    let options = GraphOptions { directed: true, multigraph: true, compound: true };
    let mut graph = Graph::with_options(options);
    for node in &group.nodes {
        graph.set_node(node.to_string(), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    let ends = |edge: usize| input.edges[edge].map(|node| node.to_string());
    for [from, to] in group.edges.iter().map(|&edge| ends(edge)) {
        graph.set_edge(from, to, Some(EdgeLabel::default()), None);
    }
    let options = LayoutOptions {
        rankdir: RankDir::LR,
        nodesep: 16.0,
        edgesep: 12.0,
        ranksep: 64.0,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));

    let centre = |node: &usize| graph.node(&node.to_string()).and_then(|n| Some([n.x?, n.y?]));
    let route = |&edge: &usize| {
        let [from, to] = ends(edge);
        match graph.edge(&from, &to, None).map(|edge| &edge.points[..]) {
            Some([_, between @ .., _]) => between.iter().map(|point| [point.x, point.y]).collect(),
            _ => Vec::new(),
        }
    };
    let mut drawing = Drawing {
        size: Point::default(),
        nodes: group.nodes.iter().map(|node| centre(node).unwrap_or_default()).collect(),
        edges: group.edges.iter().map(route).collect(),
    };
    drawing.crop([width / 2.0, height / 2.0]);
    drawing
}

impl Drawing {
    /// Moves the drawing to the origin and measures it. Edges may pass outside all the nodes.
    fn crop(&mut self, half_node: Point) {
        for (axis, half) in half_node.into_iter().enumerate() {
            let sides = self.nodes.iter().flat_map(|node| [node[axis] - half, node[axis] + half]);
            let mut low = f64::MAX;
            let mut high = f64::MIN;
            for position in sides.chain(self.edges.iter().flatten().map(|point| point[axis])) {
                low = low.min(position);
                high = high.max(position);
            }
            for point in self.nodes.iter_mut().chain(self.edges.iter_mut().flatten()) {
                point[axis] -= low;
            }
            self.size[axis] = high - low;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn drawn(nodes: usize, edges: &[[usize; 2]]) -> Result<Drawing, Error> {
        draw(&Input { nodes, size: [100, 40], edges: edges.to_vec() })
    }

    #[test]
    fn unconnected_nodes_make_a_grid() {
        let [width, height] = drawn(60, &[]).unwrap().size;
        assert!((1.0..3.0).contains(&(width / height)), "{width} by {height}");
        assert_eq!(drawn(0, &[]).unwrap().size, [0.0, 0.0]);
    }

    #[test]
    fn the_longest_chain_allowed_fits_the_stack_and_a_longer_one_is_refused() {
        let chain = |links| drawn(links + 1, &(0..links).map(|n| [n, n + 1]).collect::<Vec<_>>());
        assert_eq!(chain(MAX_CONNECTED_EDGES).unwrap().size[1], 40.0);
        assert!(matches!(chain(MAX_CONNECTED_EDGES + 1), Err(Error::TooLarge)));
        assert!(matches!(drawn(usize::MAX, &[]), Err(Error::TooLarge)));
        assert!(matches!(drawn(1, &[[0, 1]]), Err(Error::NoSuchNode(1))));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn nodes_never_overlap_and_edges_without_a_cycle_point_right(
            edges in prop::collection::vec([0..10usize, 0..10usize], 0..16),
        ) {
            let forward: Vec<_> = edges.iter().copied().filter(|[a, b]| a < b).collect();
            let layered = drawn(10, &forward).unwrap();
            for &[from, to] in &forward {
                prop_assert!(layered.nodes[from][0] + 100.0 < layered.nodes[to][0]);
            }
            let Drawing { size, nodes, .. } = drawn(10, &edges).unwrap();
            for (index, [x, y]) in nodes.iter().enumerate() {
                prop_assert!((50.0..=size[0] - 50.0).contains(x) && (20.0..=size[1] - 20.0).contains(y));
                let is_apart = |[a, b]: &Point| (a - x).abs() >= 100.0 || (b - y).abs() >= 40.0;
                prop_assert!(nodes[..index].iter().all(is_apart));
            }
        }
    }
}
