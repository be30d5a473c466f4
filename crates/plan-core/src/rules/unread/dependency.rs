//! Ids that a text presents as dependencies, but that make none.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::claim::{Claim, claims_from};
use super::line::Search;
use super::mention::Mention;
use super::{MOST_FINDINGS, is_unfinished};
use crate::graph::{EdgeKind, Graph, NodeId, Target, Workspace};
use crate::model::{Entity, Finding, ProblemKind, Severity};
use crate::rules::Rule;
use crate::schema::{Relation, SectionRole};
use crate::text::lines;
use crate::text::words::excerpt;

pub(in crate::rules) const RULE: Rule = Rule::new(
    "unread-dependency",
    Severity::Warning,
    "An unfinished entity seems to state a dependency, in a form that blocks nothing.",
    |plan| {
        let unfinished = plan.entities_to_check().filter(|(_, entity)| is_unfinished(entity));
        let mut findings = Vec::new();
        for (node, entity) in unfinished {
            findings.extend(check(plan, node, entity));
        }
        findings
    },
);

fn check(plan: &Workspace, node: NodeId, entity: &Entity) -> Vec<Finding> {
    let graph = plan.entity_graph();
    let mut claims = claims(graph, entity);
    if claims.is_empty() {
        return Vec::new();
    }
    let blockers = graph.targets(node, EdgeKind::BlockedBy);
    let joined = blockers.chain(graph.referrers(node, EdgeKind::BlockedBy));
    let mut settled: HashSet<_> = joined.map(|other| graph[other].id.clone()).collect();
    // A dependency on nothing has no edge, and is reported as a broken reference.
    settled.extend(entity.dependencies().map(|r| r.target.clone()));
    let reported = reported_places(plan, entity);
    claims.retain(|claim| {
        let is_new = settled.insert(claim.mention.id.clone());
        (is_new || is_read_backwards(entity, claim))
            && !reported.contains(&tag_start(entity, &claim.mention))
    });
    claims.iter().take(MOST_FINDINGS).map(|claim| finding(entity, claim)).collect()
}

fn claims(graph: &Graph, entity: &Entity) -> Vec<Claim> {
    static BLOCK: LazyLock<Search> = LazyLock::new(|| Search::new(&["lock", "LOCK"]));
    // What is achieved holds nothing up, and waits for nothing.
    let matters = |mention: &Mention| match graph.lookup(&mention.id) {
        Target::Resolved(other) => mention.id != entity.id && !graph[other].is_achieved(),
        _ => mention.id != entity.id,
    };
    if entity.kind.is_task() {
        return claims_from(graph, entity, 0, matters).0;
    }
    // Only tasks wait. A spec's "Dependencies" are prose, but what it says that it blocks is not held up.
    let text = &entity.source.text;
    let mut claims = Vec::new();
    let mut done = 0;
    for at in BLOCK.places(text) {
        // "A block" is no word of waiting, as "blocks", "blocked" and "blocking" are.
        let has_ending = text[at + "lock".len()..].starts_with(char::is_alphabetic);
        if has_ending && at >= done && !entity.is_hidden(at) {
            let (found, end) = claims_from(graph, entity, lines::start(text, at), matters);
            claims.extend(found.into_iter().filter(|c| c.label.to_lowercase().contains("block")));
            done = end;
        }
    }
    claims
}

/// Whether it is a tag that does make a dependency, but the other way round, as "Blocks: …" under Dependencies is.
fn is_read_backwards(entity: &Entity, Claim { mention, relation, label }: &Claim) -> bool {
    let index = entity.references.binary_search_by_key(&mention.span.start, |r| r.span.start);
    let read = index.map(|index| entity.references[index].relation);
    // In the remark on a true dependency, as in "the bell needs …", the subject may be either item.
    let is_label = !label.starts_with(char::is_lowercase);
    is_label && read.is_ok_and(|read| read.is_dependency() && read != *relation)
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
    use crate::testing::{item, needs, plan_file, workspace};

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
        assert_eq!(targets("Needs REF and WORK-003, but not WORK-004"), "WORK-002 WORK-003");
    }

    #[test]
    fn a_sentence_with_a_word_of_waiting() {
        for text in [
            "Depends on the outbox (WORK-002).",
            "Blocked by the outbox work in REF.",
            "Hard dependency on REF.",
            "Must wait for REF.",
            "Do not start until REF is done.",
            "Start after REF.",
            "Not ready, blocked by REF.",
            "It depends on the\noutbox of REF.",
            "REF must be done first.",
            "REF is a prerequisite.",
            "## Related\n- REF (blocker)",
            "## Related\n- REF blocks this",
            "## Must be done first\n- REF",
            "| Task | Depends on | See |\n|-|-|-|\n| This | REF | WORK-003 |",
        ] {
            assert_eq!(targets(text), "WORK-002", "{text}");
        }
        let found = in_file(item("WORK-001", "", "WORK-002 depends on this."));
        assert!(found[0].message.starts_with("WORK-001 seems to block WORK-002"));
    }

    #[test]
    fn an_achieved_item_or_one_that_waits_for_this_is_left_alone() {
        let own = item("WORK-001", "", "## Blocked by\nNone. WORK-002 builds on this.");
        let with = |other| RULE.findings(&workspace(&[own.clone(), other])).len();
        assert_eq!(with(item("WORK-002", "", "")), 1);
        assert_eq!(with(item("WORK-002", "status=\"done\"", "")), 0);
        assert_eq!(with(item("WORK-002", "", &needs(&["WORK-001"]))), 0);
    }

    #[test]
    fn a_projects_own_prefix_makes_an_id() {
        let config = ("plan.toml".into(), "[types.spike]\nlike = 'work'\nprefix = 'SPK'".into());
        let plan = workspace(&[config, item("WORK-001", "", "Waits for SPK-004.")]);
        assert_eq!(RULE.findings(&plan)[0].target.as_deref(), Some("SPK-004"));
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
            "- Outbox table, not yet merged: WORK-002",
            "- None except WORK-002",
            "- {% ref \"WORK-003\" /%} has the table; WORK-002 has the API",
            "- {% ref \"WORK-003\" \"WORK-002\" /%}",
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
            "## Not blocked by\n- REF",
            "It doesn't depend on REF, and is not a blocker for WORK-003.",
            "It needs a bell. See REF.",
            "Depends on: nothing\nRelated: REF",
            "REF did this first.",
            "REF has the `prerequisite` rune.",
            "This is not blocked by REF.",
            "WORK-003 depends on REF.",
            "After the bell of REF, it hums.",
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
