//! petgraph's own algorithms, run on the public view of a plan.

use plan_core::Workspace;
use plan_core::graph::petgraph::algo::{dijkstra, toposort};
use plan_core::graph::petgraph::dot::Dot;
use plan_core::graph::petgraph::visit::EdgeFiltered;
use plan_core::graph::{EdgeKind, NodeKind};

fn plan() -> Workspace {
    let item = |id: &str, body: &str| {
        (format!("plan/{id}.md"), format!("{{% work id=\"{id}\" %}}\n# A\n{body}\n{{% /work %}}\n"))
    };
    Workspace::from_files([
        item("WORK-001", "## Blocked by\n- {% ref \"WORK-003\" /%}"),
        item(
            "WORK-002",
            "See {% ref \"WORK-001\" /%}.\n\n- [ ] a\n\n## Blocks\n- {% ref \"WORK-003\" /%}",
        ),
        item("WORK-003", "## Blocked by\n- {% ref \"WORK-404\" /%}"),
    ])
    .unwrap()
}

#[test]
fn dependencies_sort_although_prose_refers_in_a_circle() {
    let plan = plan();
    let graph = plan.graph_view().petgraph();
    assert!(toposort(&graph, None).is_err());
    let waits = EdgeFiltered::from_fn(&graph, |edge| edge.weight().kind() == EdgeKind::BlockedBy);
    let sorted = toposort(&waits, None).unwrap();
    let ids: Vec<_> =
        sorted.iter().filter_map(|&index| Some(graph[index].entity()?.id())).collect();
    assert_eq!(ids, ["WORK-001", "WORK-003", "WORK-002"]);
}

#[test]
fn distances_reach_criteria_and_missing_ids() {
    let plan = plan();
    let graph = plan.graph_view().petgraph();
    let start = plan.graph_view().entity("WORK-001").unwrap().node().index();
    let distances = dijkstra(&graph, start, None, |_| 1);
    let distance_to = |kind| {
        distances.iter().find(|(index, _)| graph[**index].kind() == kind).map(|(_, steps)| *steps)
    };
    assert_eq!([NodeKind::Missing, NodeKind::Criterion].map(distance_to), [Some(2), Some(3)]);
}

#[test]
fn dot_shows_ids_and_kinds() {
    let plan = plan();
    let dot = Dot::new(&plan.graph_view().petgraph()).to_string();
    assert!(
        dot.contains("0 [ label = \"WORK-001\" ]")
            && dot.contains("0 -> 2 [ label = \"blocked-by\" ]"),
        "{dot}"
    );
}
