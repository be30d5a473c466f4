//! The check that an edit leaves the graph no worse.

use std::cell::LazyCell;
use std::collections::HashSet;

use serde_json::json;

use crate::format::Document;
use crate::graph::{EdgeKind, Graph, NodeId, Target, Workspace};
use crate::model::Severity;
use crate::schema::Relation;
use crate::{Error, ErrorCode, Result};

/// Refuses a new broken reference or a new cycle. Those that were there before block nothing.
pub(super) fn check(before: &Workspace, after: &Workspace) -> Result<()> {
    refuse_broken_references(before.entity_graph(), after)?;
    refuse_what_formats_cannot_follow(before.entity_graph(), after)?;
    for kind in [EdgeKind::BlockedBy, EdgeKind::Parent] {
        refuse_cycles(before.entity_graph(), after.entity_graph(), kind)?;
    }
    Ok(())
}

/// Whether two versions of a file add different edges to the graph.
pub(super) fn differ(old: Option<&Document>, new: Option<&Document>) -> bool {
    links(old) != links(new)
}

/// All that a file adds to the graph's edges.
fn links(document: Option<&Document>) -> Vec<(&str, Vec<(Relation, &str)>)> {
    let entities = document.map(Document::entities).unwrap_or_default().iter();
    let requirements = document.map(Document::requirements).unwrap_or_default();
    entities
        .chain(requirements)
        .map(|e| (&*e.id, e.references.iter().map(|r| (r.relation, &*r.target)).collect()))
        .collect()
}

fn refuse_broken_references(before: &Graph, after: &Workspace) -> Result<()> {
    let known: HashSet<_> =
        before.missing().map(|(entity, r)| (&entity.id, r.relation, &r.target)).collect();
    let graph = after.entity_graph();
    for (entity, reference) in graph.missing() {
        let relation = reference.relation;
        let target = &reference.target;
        if refuses_missing(after, relation) && !known.contains(&(&entity.id, relation, target)) {
            let message = format!("{} would refer to {target}, which does not exist", entity.id);
            let candidates = graph.nearest_target(relation, target);
            return Err(Error::new(ErrorCode::BrokenReference, message)
                .with_hint(graph.broken_hint(entity, reference))
                .with_details(json!({ "target": target, "candidates": candidates })));
        }
    }
    Ok(())
}

/// Asks its format about each reference that a file did not have before.
fn refuse_what_formats_cannot_follow(before: &Graph, after: &Workspace) -> Result<()> {
    let mut known = HashSet::new();
    for (_, entity) in before.entities() {
        known.extend(entity.references.iter().map(|r| (entity.path(), r.relation, r.as_written())));
    }
    let graph = after.entity_graph();
    for (_, entity) in graph.entities() {
        for reference in &entity.references {
            if !known.contains(&(entity.path(), reference.relation, reference.as_written()))
                && let Target::Resolved(target) = graph.resolve(reference)
                && let Some(format) = after.config().format_of(entity.path())
            {
                format.check_reference(entity, reference.relation, &graph[target])?;
            }
        }
    }
    Ok(())
}

/// Whether an edit is refused for adding such a reference to nothing. People name a milestone before
/// they write its file, so that only warns, unless the project has made it an error.
fn refuses_missing(plan: &Workspace, relation: Relation) -> bool {
    match plan.config().rules.get(relation.rule_name()).map(|setting| setting.severity) {
        Some(Some(Severity::Error)) => true,
        Some(None) => false,
        _ => relation != Relation::Milestone,
    }
}

fn refuse_cycles(before: &Graph, after: &Graph, kind: EdgeKind) -> Result<()> {
    let old = LazyCell::new(|| edges(before, kind));
    for group in after.cycles(kind) {
        for &from in &group {
            let is_new = |to: &NodeId| {
                group.binary_search(to).is_ok() && !old.contains(&(&after[from].id, &after[*to].id))
            };
            if let Some(to) = after.targets(from, kind).find(is_new) {
                let way = after.way_round(&group, kind, from, to);
                let ids: Vec<_> = way.iter().map(|&node| &after[node].id).collect();
                let message = format!("that would close a cycle: {}", after.describe_way(&way));
                let hint = match kind {
                    EdgeKind::Parent => {
                        "an item cannot be under itself; change one of the other parents first"
                    }
                    _ => "remove one of the other dependencies first",
                };
                return Err(Error::new(ErrorCode::CircularDependency, message)
                    .with_hint(hint)
                    .with_details(json!({ "cycle": ids })));
            }
        }
    }
    Ok(())
}

/// The ids at the two ends of each edge of this kind.
fn edges(graph: &Graph, kind: EdgeKind) -> HashSet<(&String, &String)> {
    let mut edges = HashSet::new();
    for (from, entity) in graph.entities() {
        for to in graph.targets(from, kind) {
            edges.insert((&entity.id, &graph[to].id));
        }
    }
    edges
}
