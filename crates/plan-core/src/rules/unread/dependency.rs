//! Ids under a heading or after a label such as "Blocked by", which make no dependency there.

use std::collections::HashSet;

use super::claim::{Claim, claims};
use super::mention::Mention;
use super::{MOST_FINDINGS, is_unfinished};
use crate::graph::{EdgeKind, NodeId, Workspace};
use crate::model::{Entity, Finding, ProblemKind, Severity};
use crate::rules::Rule;
use crate::schema::{Relation, SectionRole};
use crate::text::words::excerpt;

pub(in crate::rules) const RULE: Rule = Rule::new(
    "unread-dependency",
    Severity::Warning,
    "An unfinished entity seems to state a dependency, in a form that blocks nothing.",
    |plan| {
        let unfinished = plan.entity_graph().entities().filter(|(_, entity)| is_unfinished(entity));
        unfinished.flat_map(|(node, entity)| check(plan, node, entity)).collect()
    },
);

fn check(plan: &Workspace, node: NodeId, entity: &Entity) -> Vec<Finding> {
    let graph = plan.entity_graph();
    let mut claims = claims(graph, entity);
    // Only tasks wait. A spec's "Dependencies" are prose, but what it says that it blocks is not held up.
    claims.retain(|claim| entity.kind.is_task() || claim.label.to_lowercase().contains("block"));
    if claims.is_empty() {
        return Vec::new();
    }
    let blockers = graph.targets(node, EdgeKind::BlockedBy).map(|to| (Relation::BlockedBy, to));
    let waiters = graph.referrers(node, EdgeKind::BlockedBy).map(|from| (Relation::Blocks, from));
    let mut settled: HashSet<_> = blockers
        .chain(waiters)
        .map(|(relation, other)| (relation, graph[other].id.clone()))
        .collect();
    // A dependency on nothing has no edge, and is reported as a broken reference.
    settled.extend(entity.dependencies().map(|r| (r.relation, r.target.clone())));
    let reported = reported_places(plan, entity);
    claims.retain(|Claim { mention, relation, .. }| {
        mention.id != entity.id
            && settled.insert((*relation, mention.id.clone()))
            && !reported.contains(&tag_start(entity, mention))
    });
    claims.iter().take(MOST_FINDINGS).map(|claim| finding(entity, claim)).collect()
}

/// Where the `ref` tag starts that a plain id stands in, or else where the id does.
fn tag_start(entity: &Entity, mention: &Mention) -> usize {
    entity
        .text(0..mention.span.start)
        .strip_suffix("{% ref \"")
        .map_or(mention.span.start, str::len)
}

/// Where the reader has already said that an id does not count.
fn reported_places(plan: &Workspace, entity: &Entity) -> HashSet<usize> {
    let problems = plan.document(entity.path()).map(|d| d.problems()).unwrap_or_default();
    let kinds = [ProblemKind::BareDependency, ProblemKind::OutsideEntity];
    let about_ids = problems.iter().filter(|problem| kinds.contains(&problem.kind));
    about_ids.map(|problem| problem.span.start).collect()
}

fn finding(entity: &Entity, Claim { mention, relation, label }: &Claim) -> Finding {
    let id = excerpt(&mention.id);
    let (verb, section, waiter, blocker) = if *relation == Relation::Blocks {
        ("block", SectionRole::Blocks, &id, &entity.id)
    } else {
        ("wait for", SectionRole::BlockedBy, &entity.id, &id)
    };
    let says = format!("seems to {verb} {id} (\"{label}\"), but that is not read as a dependency");
    let hint = if entity.kind.is_task() {
        format!("if it is one, list {{% ref \"{id}\" /%}} under `## {}`", section.name())
    } else if *relation == Relation::Blocks {
        format!("if it is one, run `plan update {waiter} --blocked-by {blocker}`")
    } else {
        format!("only work and bugs can wait, so list {id} under `## Blocked by` in those")
    };
    Finding::new(entity, mention.span.clone(), &says, hint).target(&id)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{item, plan_file, workspace};

    const REF: &str = "{% ref \"WORK-002\" /%}";

    fn in_file(file: (String, String)) -> Vec<Finding> {
        let others = [item("WORK-002", "", ""), item("WORK-003", "", ""), item("v1", "", "")];
        RULE.findings(&workspace(&[&[file][..], &others].concat()))
    }

    /// The ids that are reported for a body, in which `REF` is a tag for WORK-002.
    fn targets(body: &str) -> String {
        let findings = in_file(item("WORK-001", "", &body.replace("REF", REF)));
        Vec::from_iter(findings.into_iter().filter_map(|finding| finding.target)).join(" ")
    }

    #[test]
    fn the_finding_names_the_id_the_heading_and_the_remedy() {
        let found = in_file(item("WORK-001", "", &format!("### Blocked by\n- {REF}")));
        assert_eq!(
            found[0].message,
            "WORK-001 seems to wait for WORK-002 (\"### Blocked by\"), but that is not read as a dependency"
        );
        assert_eq!(found[0].hint, format!("if it is one, list {REF} under `## Blocked by`"));
    }

    #[test]
    fn near_headings_and_labels() {
        for label in [
            "### Blocked by",
            "# Blocked by",
            "##Blocked by",
            "## Blocked-by",
            "## BlockedBy",
            "## Blocked by (hard)",
            "## Blockers",
            "## Prerequisites",
            "## Dependancies",
            "## 3. Dependencies",
            "## 🚧 Waiting on",
            "## Risks and blockers",
            "## Hard dependencies",
            "**Blocked by:**",
            "__Depends on__",
            "Blocked by\n----------",
            "<h2>Blocked by</h2>",
            "> ## Blocked by",
            "This needs the following:",
            "- Blocked by:",
            "### Unblocks",
        ] {
            for entry in ["- REF", "1. WORK-002: the heater", "REF"] {
                assert_eq!(targets(&format!("{label}\n\n{entry}")), "WORK-002", "{label} {entry}");
            }
        }
    }

    #[test]
    fn labels_and_sentences_with_the_id_in_their_line() {
        for line in [
            "**Blocked by:** REF",
            "Depends on WORK-002.",
            "- blocked-by: [WORK-002]",
            "It rings. This is blocked by REF.",
            "| Requires | `WORK-002` |",
            "## Blocked by REF",
            "- [ ] It rings (needs WORK-002)",
            "After: work-002",
            "> Spec: SPEC-001 | Needs: WORK-002",
            "Ready, but blocked by REF",
            "The bell depends on REF.",
            "**Blocked by** (hard): REF",
            "Needs: the heater (REF)",
            "| Blocked by | Why |\n|-|-|\n| REF | heat |",
            "Blocks [WORK-002](WORK-002-a.md)",
        ] {
            assert_eq!(targets(line), "WORK-002", "{line}");
        }
        assert_eq!(
            targets("Needs REF (see WORK-009), and WORK-003 but not WORK-004"),
            "WORK-002 WORK-003"
        );
    }

    #[test]
    fn plain_ids_under_the_real_heading() {
        for entry in [
            "WORK-002",
            "- [ ] WORK-002",
            "- the heater (WORK-002)",
            "- [heater](WORK-002-a.md)",
            "| WORK-002 | why |",
            "- `REF`",
            "- {{ ref \"WORK-002\" }}",
            "- work-002",
            "- WORK 002",
            "- WORK–002",
            "- Not before WORK-002",
            "- {% ref \"WORK-003\" /%} and WORK-002",
        ] {
            assert_eq!(targets(&format!("## Blocked by\n\n{entry}")), "WORK-002", "{entry}");
        }
        assert_eq!(targets("## Blocked by\n- v1"), "v1");
        // The first is a `bare-dependency`.
        assert_eq!(targets("## Blocked by\n- WORK-003, WORK-002"), "WORK-002");
    }

    #[test]
    fn a_tag_that_is_read_the_other_way_round() {
        assert_eq!(targets("## Dependencies\n### Blocks\n- REF"), "WORK-002");
        assert_eq!(targets("## Dependencies\n- Blocks: REF"), "WORK-002");
    }

    #[test]
    fn prose_and_true_dependencies_are_left_alone() {
        for body in [
            "## Blocked by\n- REF",
            "Depends on WORK-002.\n## Blocked by\n- REF",
            "## Dependencies\nNone. WORK-002 builds on this.",
            "## Dependencies\n- {% ref \"WORK-003\" /%} — WORK-002 made it,\n  as WORK-004 asks",
            "This is not blocked by REF.",
            "WORK-003 depends on REF.",
            "After REF, it hums.",
            "## Dependency injection\nAs in REF.",
            "### Blockers\nNone.\n### Related\n- REF",
            "**Blocked by:** nothing\n\n- REF",
            "**Blocked by:**\n- nothing\n\nMore is in REF.",
            "```\nBlocked by: WORK-002\n```",
            "<!--\nBlocked by: WORK-002\n-->",
            "## Blocked by\n- <!-- WORK-002 -->",
            "## Blocked by\n- network-002",
        ] {
            assert_eq!(targets(body), "", "{body}");
        }
        assert!(in_file(item("WORK-001", "status=\"done\"", "Blocked by WORK-002")).is_empty());
    }

    #[test]
    fn only_tasks_have_dependencies() {
        let found = in_file(item("ADR-001", "", &format!("## Blocks\n- {REF}")));
        assert_eq!(found[0].hint, "if it is one, run `plan update WORK-002 --blocked-by ADR-001`");
        assert_eq!(in_file(plan_file("p", "", &format!("## Blocked by\n- {REF}"))).len(), 1);
        assert!(in_file(item("SPEC-001", "", &format!("## Dependencies\n- {REF}"))).is_empty());
    }

    #[test]
    fn front_matter_above_a_tag_is_no_part_of_the_entity() {
        let (path, text) = item("WORK-001", "", "");
        assert_eq!(
            in_file((path, format!("---\ndepends_on:\n  - WORK-002\n---\n{text}"))).len(),
            1
        );
    }
}
