//! What a succession leaves to the caller. It is judged after the last step, which may have seen to it.

use crate::graph::{EdgeKind, Graph, NodeId, Target, Workspace};
use crate::ops::consequences::{Ending, Staged};
use crate::schema::{EntityType, Stage};
use crate::text::words::several;
use crate::{Error, ErrorCode, Result};

/// Refuses a succession that does not read back, and gives its step the warnings. Any other step passes.
pub(in crate::ops) fn review(after: &Workspace, staged: &mut Staged) -> Result<()> {
    let graph = after.entity_graph();
    let Some(Ending::Superseded { by: ids, stage }) = &staged.ending else { return Ok(()) };
    // A later step may have deleted or reopened it, or deleted a successor.
    let Target::Resolved(old) = graph.lookup(&staged.id) else { return Ok(()) };
    if !graph[old].is_retired() {
        return Ok(());
    }
    let id = &staged.id;
    let successors: Vec<_> = graph.referrers(old, EdgeKind::Supersedes).collect();
    for successor in ids {
        if matches!(graph.lookup(successor), Target::Resolved(node) if !successors.contains(&node))
        {
            let message = format!("{id} would not read back as superseded by {successor}");
            let hint = format!("edit {} by hand", staged.path);
            return Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint(hint));
        }
    }

    for successor in graph.replacements(old).into_iter().map(|node| &graph[node]) {
        let is_so = format!("{} is {}", successor.id, successor.status());
        let was_in_force = graph[old].kind == EntityType::Decision && *stage == Stage::Achieved;
        let could_start = matches!(stage, Stage::Ready | Stage::Active);
        if was_in_force && !successor.is_achieved() {
            staged.warnings.push(format!("{id} is no longer in force, but {is_so}"));
        } else if could_start && successor.kind.is_task() && successor.stage() == Stage::Upcoming {
            staged.warnings.push(format!("{is_so}, so `next` will not offer it in place of {id}"));
        }
    }

    let open = |kind: EdgeKind| -> Vec<_> {
        let others = graph.referrers(old, kind).filter(|node| !successors.contains(node));
        let open = others.map(|node| &graph[node]).filter(|entity| entity.is_open_task());
        open.map(|entity| entity.id.as_str()).collect()
    };
    let mut warn = |ids: Vec<&str>, says: &str, advice: &str| {
        if !ids.is_empty() {
            staged.warnings.push(format!("{id} {says} {}; {advice}", several(&ids)));
        }
    };
    warn(
        open(EdgeKind::Parent),
        "is still the parent of",
        "give each another parent, or retire it",
    );
    if !graph[old].kind.is_task() {
        let advice = "see whether that work still holds, and set its source";
        warn(open(EdgeKind::Source), "is still the source of", advice);
    }
    let advice = "have a successor cover that, if it is still wanted";
    warn(uncovered(graph, old), "was the only work that covers", advice);
    // A list ticks a parent with its last subtask, wherever the work of that one has gone.
    let mut ticked = Vec::new();
    if graph[old].is_part_of_file() && successors.iter().any(|&node| graph[node].is_open_task()) {
        let parents = graph.targets(old, EdgeKind::Parent).map(|node| &graph[node]);
        ticked.extend(parents.filter(|parent| parent.is_achieved()).map(|parent| &*parent.id));
    }
    warn(ticked, "was the last open part of", "that counts as done now, though its work is not");
    let advice = "move their lines up if they should have its turn";
    warn(overtaken(after, old, &successors), "stood earlier in its list than", advice);
    Ok(())
}

/// The requirements in force that the old one covers, and that only retired work covers now.
fn uncovered(graph: &Graph, old: NodeId) -> Vec<&str> {
    let mut ids = Vec::new();
    for node in graph.targets(old, EdgeKind::Covers) {
        let is_in_force = graph.spec_of(node).is_some_and(|spec| !graph[spec].is_retired());
        let mut work = graph.referrers(node, EdgeKind::Covers);
        if is_in_force && work.all(|item| graph[item].is_retired()) {
            ids.push(graph[node].id.as_str());
        }
    }
    ids
}

/// The open successors of a listed task that stand below another open task which stood below it.
fn overtaken<'a>(after: &'a Workspace, old: NodeId, successors: &[NodeId]) -> Vec<&'a str> {
    let graph: &Graph = after.entity_graph();
    let old = &graph[old];
    let Some(list) = after.document(old.path()).filter(|_| old.is_part_of_file()) else {
        return Vec::new();
    };
    let successors = || successors.iter().map(|&node| &graph[node]);
    let mut below = list.entities().iter().filter(|task| task.head.start > old.head.start);
    let other = below.find(|task| {
        task.is_open_task() && !task.is_optional && successors().all(|one| one.head != task.head)
    });
    let Some(other) = other else { return Vec::new() };
    let later = successors().filter(|one| one.is_open_task() && one.head.start > other.head.start);
    later.map(|successor| successor.id.as_str()).collect()
}
