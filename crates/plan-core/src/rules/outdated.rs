//! What has been replaced or given up, and is still relied on.

use std::collections::HashSet;

use super::{Finding, Rule, Severity, update_command};
use crate::graph::{EdgeKind, Graph, Neighbour, NodeId};
use crate::model::Entity;
use crate::schema::{Conventions, EntityType};
use crate::text::words::{argument, several};

pub(super) const SOURCE: Rule = Rule::new(
    "retired-source",
    Severity::Warning,
    "An open item follows a retired spec or decision, or names a superseded decision and not its successor.",
    |plan| {
        let graph = plan.entity_graph();
        let open = plan.entities_to_check().filter(|(_, entity)| entity.is_open_task());
        let mut findings = Vec::new();
        for (node, _) in open {
            let sources = retired_sources(graph, node);
            if sources.is_empty() {
                findings.extend(retired_requirement(graph, node));
            }
            findings.extend(sources);
        }
        findings
    },
);

pub(super) const STILL_IN_FORCE: Rule = Rule::new(
    "replaced-not-retired",
    Severity::Warning,
    "Something that has a successor is still accepted or open.",
    |plan| {
        let graph = plan.entity_graph();
        plan.entities_to_check().filter_map(|(node, _)| still_in_force(graph, node)).collect()
    },
);

fn retired_sources(graph: &Graph, node: NodeId) -> Vec<Finding> {
    let links = graph.outgoing(node);
    let mut retired: Vec<_> = links.iter().filter(|link| graph[link.node].is_retired()).collect();
    if retired.is_empty() {
        return Vec::new();
    }
    let named: HashSet<_> = links.iter().map(|link| link.node).collect();
    // A wait for it has a rule of its own, and a source that is also mentioned is one finding.
    let mut reported: HashSet<_> = graph.targets(node, EdgeKind::BlockedBy).collect();
    retired.retain(|link| match link.kind {
        EdgeKind::Source => {
            matches!(graph[link.node].kind, EntityType::Spec | EntityType::Decision)
        }
        EdgeKind::Ref => graph[link.node].kind == EntityType::Decision,
        _ => false,
    });
    let mut findings = Vec::new();
    for link in retired {
        let successors = graph.replacements(link.node);
        let knows_successor = successors.iter().any(|new| *new == node || named.contains(new));
        // Prose may well tell of a decision that was rejected.
        let is_only_history = link.kind == EdgeKind::Ref && successors.is_empty();
        if !knows_successor && !is_only_history && reported.insert(link.node) {
            findings.push(retired_source(graph, &graph[node], link));
        }
    }
    findings
}

/// Giving an item the new spec as its source leaves its `covers` with the old one.
fn retired_requirement(graph: &Graph, node: NodeId) -> Option<Finding> {
    let item = &graph[node];
    item.get("covers")?;
    let mut specs = graph.targets(node, EdgeKind::Covers).filter_map(|one| graph.spec_of(one));
    let spec = &graph[specs.find(|&spec| graph[spec].is_retired())?];
    let says = format!("covers a requirement of {}, which is {}", spec.id, spec.status());
    let unset = update_command(item, "--unset", "covers");
    let hint = format!("set `covers` to the requirements that hold now, or run {unset}");
    Some(Finding::at(item, "covers", &says, hint))
}

fn retired_source(graph: &Graph, item: &Entity, link: &Neighbour) -> Finding {
    let old = &graph[link.node];
    let successors = graph.replacement_ids(link.node);
    let successors: Vec<_> = successors.iter().map(String::as_str).collect();
    let verb = if link.kind == EdgeKind::Source { "follows" } else { "names" };
    let mut says = format!("{verb} {}, which is ", old.id);
    if successors.is_empty() {
        says += old.status();
    } else {
        says += &format!("superseded by {}", several(&successors));
    }

    let written = link.reference.as_written();
    let mut sources: Vec<_> = item.entries("source").filter(|id| *id != written).collect();
    sources.extend(&successors);
    let hint = if item.schema.field("source").is_none() {
        format!("see that it still holds, and then change the reference in {}", item.place())
    } else if sources.is_empty() {
        let command = update_command(item, "--unset", "source");
        format!("retire it too, or run {command} if it is still wanted")
    } else {
        let command = update_command(item, "--source", &sources.join(","));
        format!("see that it still holds, and then run {command}")
    };
    Finding::at_reference(item, link.reference, &says, hint)
}

pub(super) fn still_in_force(graph: &Graph, node: NodeId) -> Option<Finding> {
    let old = &graph[node];
    // What was built stays built, whatever has come since.
    let is_built = old.is_delivered_spec()
        || old.is_achieved() && !matches!(old.kind, EntityType::Spec | EntityType::Decision);
    if old.is_retired() || is_built {
        return None;
    }
    // Another tool's format checks the records that it links itself.
    let is_checked_by_format = |new: &NodeId| {
        old.schema.conventions == Conventions::Foreign
            && old.is_achieved()
            && graph[*new].schema.is_same_as(&old.schema)
    };
    if graph.direct_successors(node).iter().any(is_checked_by_format) {
        return None;
    }
    let successors = graph.replacement_ids(node);
    let successors: Vec<_> = successors.iter().map(String::as_str).collect();
    let verb = match successors.len() {
        0 => return None,
        1 => "supersedes",
        _ => "supersede",
    };
    let says = format!("is {}, though {} {verb} it", old.status(), several(&successors));
    let hint = format!(
        "run `plan supersede {} --by {}`",
        argument(&old.id),
        argument(&successors.join(","))
    );
    Some(Finding::at(old, "status", &says, hint))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::{item, needs};

    #[test]
    fn a_retired_source_is_reported_once_with_its_successor() {
        let files = [
            item("SPEC-001", "status='superseded'", ""),
            item("SPEC-002", "status='accepted' supersedes='SPEC-001'", ""),
            item("SPEC-003", "status='deprecated'", ""),
            item("ADR-001", "status='superseded'", ""),
            item("ADR-002", "status='accepted' supersedes='ADR-001'", ""),
            item("ADR-003", "status='rejected'", ""),
            item("WORK-001", "source='ADR-002, SPEC-001'", "{% ref 'ADR-001' /%}"),
            item("WORK-002", "source='SPEC-003'", "{% ref 'ADR-003' /%}"),
            item("WORK-003", "source='ADR-001'", "{% ref 'ADR-001' /%}"),
            item("WORK-004", "", "{% ref 'ADR-001' /%}"),
            item("WORK-005", "source='SPEC-001'", &needs(&["SPEC-001"])),
            item("WORK-006", "source='SPEC-001' status='done'", ""),
        ];
        assert_eq!(
            found(SOURCE, &files),
            [
                "1:40 WORK-001 follows SPEC-001, which is superseded by SPEC-002 (see that it still \
                 holds, and then run `plan update WORK-001 --source ADR-002,SPEC-002`)",
                "1:31 WORK-002 follows SPEC-003, which is deprecated (retire it too, or run \
                 `plan update WORK-002 --unset source` if it is still wanted)",
                "1:31 WORK-003 follows ADR-001, which is superseded by ADR-002 (see that it still \
                 holds, and then run `plan update WORK-003 --source ADR-002`)",
                "5:1 WORK-004 names ADR-001, which is superseded by ADR-002 (see that it still \
                 holds, and then run `plan update WORK-004 --source ADR-002`)",
            ]
        );
    }

    #[test]
    fn a_new_source_does_not_hide_the_requirements_of_the_old_one() {
        let files = [
            item("SPEC-001", "status='superseded'", "## Requirements\n\n- R1: It rings"),
            item("SPEC-002", "status='accepted' supersedes='SPEC-001'", ""),
            item("WORK-001", "source='SPEC-002' covers='SPEC-001#R1'", ""),
        ];
        let found = found(SOURCE, &files);
        let says = "covers a requirement of SPEC-001, which is superseded";
        assert!(matches!(&found[..], [one] if one.contains(says)), "{found:?}");
    }

    #[test]
    fn what_is_replaced_is_to_be_retired_unless_it_was_built() {
        let files = [
            item("ADR-001", "status='accepted'", ""),
            item("ADR-002", "status='accepted' supersedes='ADR-001'", ""),
            item("ADR-003", "status='proposed' supersedes='ADR-002'", ""),
            item("WORK-001", "status='ready'", ""),
            item("WORK-002", "status='done'", ""),
            item("WORK-003", "status='ready' supersedes='WORK-001, WORK-002'", ""),
            item("WORK-004", "status='superseded' supersedes='WORK-003'", ""),
        ];
        assert_eq!(
            found(STILL_IN_FORCE, &files),
            [
                "1:26 ADR-001 is accepted, though ADR-002 supersedes it \
                 (run `plan supersede ADR-001 --by ADR-002`)",
                "1:23 WORK-001 is ready, though WORK-003 supersedes it \
                 (run `plan supersede WORK-001 --by WORK-003`)",
            ]
        );
    }
}
