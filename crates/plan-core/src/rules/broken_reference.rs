//! References that lead nowhere. Which rule reports one depends on where it is written.

use std::collections::HashMap;

use super::{Finding, Rule, Severity};
use crate::graph::{Graph, Workspace};
use crate::model::{Entity, Reference};
use crate::schema::Relation;

/// For how many references the nearest ids are looked for, which costs far more than the check.
const ADVISED: usize = 500;

const CITED_AGAIN: &str = " (this file cites it again further on)";

const CODE: Option<&str> = Some("BROKEN_REFERENCE");

pub(super) const REF: Rule = Rule {
    code: CODE,
    ..Rule::new(
        Relation::Mention.rule_name(),
        Severity::Error,
        "A `ref` tag, a dependency or a field of ids names no entity.",
        |plan| check(plan, &REF),
    )
};

pub(super) const SOURCE: Rule = Rule {
    code: CODE,
    ..Rule::new(
        Relation::Source.rule_name(),
        Severity::Error,
        "`source` names no entity.",
        |plan| check(plan, &SOURCE),
    )
};

pub(super) const RESEARCH: Rule = Rule {
    code: CODE,
    ..Rule::new(
        Relation::Research.rule_name(),
        Severity::Error,
        "A plan's `research` names no entity.",
        |plan| check(plan, &RESEARCH),
    )
};

/// An attribute of this name used to mean nothing, so a plan that has one must not come to fail.
pub(super) const PARENT: Rule = Rule {
    code: CODE,
    ..Rule::new(
        Relation::Parent.rule_name(),
        Severity::Warning,
        "`parent` names no entity.",
        |plan| check(plan, &PARENT),
    )
};

pub(super) const CITATION: Rule = Rule {
    code: CODE,
    ..Rule::new(
        Relation::Cites.rule_name(),
        Severity::Warning,
        "Research links a task, or cites an entity, that does not exist.",
        |plan| check(plan, &CITATION),
    )
};

pub(super) const SUPERSEDES: Rule = Rule::new(
    Relation::Supersedes.rule_name(),
    Severity::Warning,
    "`supersedes` names no entity.",
    |plan| check(plan, &SUPERSEDES),
);

pub(super) const MILESTONE: Rule = Rule::new(
    Relation::Milestone.rule_name(),
    Severity::Warning,
    "`milestone` names no milestone.",
    |plan| check(plan, &MILESTONE),
);

fn check(plan: &Workspace, rule: &Rule) -> Vec<Finding> {
    let graph = plan.entity_graph();
    let ours = graph.missing().filter(|(_, reference)| reference.relation.rule_name() == rule.name);
    let mut findings: Vec<Finding> = Vec::new();
    // The index of the finding for each file and requirement. One mend serves all that file's citations.
    let mut first_citation: HashMap<String, usize> = HashMap::new();
    for (entity, reference) in ours {
        let target = &reference.target;
        if reference.relation == Relation::Covers {
            let key = format!("{} {target}", reference.source.path);
            let index = *first_citation.entry(key).or_insert(findings.len());
            if let Some(first) = findings.get_mut(index) {
                if !first.hint.ends_with(CITED_AGAIN) {
                    first.hint += CITED_AGAIN;
                }
                continue;
            }
        }
        let says = format!("{} {target}, which does not exist", verb(entity, reference));
        let hint = if findings.len() < ADVISED {
            graph.broken_hint(entity, reference)
        } else {
            Graph::PLAIN_HINT.to_owned()
        };
        let mut finding = Finding::at_reference(entity, reference, &says, hint);
        // A field of this name used to mean nothing, so a plan that has one must not come to fail.
        finding.is_lenient |= reference.relation == Relation::Covers
            && entity.schema.field_for(Relation::Covers).is_some();
        findings.push(finding);
    }
    findings
}

fn verb(entity: &Entity, reference: &Reference) -> &'static str {
    let is_in_own_prose = reference.source.path == entity.path() && entity.body != entity.head;
    match reference.relation {
        Relation::Mention | Relation::BlockedBy | Relation::Blocks | Relation::Related => {
            "refers to"
        }
        Relation::Covers => "cites the requirement",
        Relation::PartOf => "is part of",
        Relation::Source => "has the source",
        Relation::Research => "rests on the research",
        Relation::Parent => "has the parent",
        Relation::Cites if is_in_own_prose => "cites",
        Relation::Cites => "links",
        Relation::Supersedes => "supersedes",
        Relation::SupersededBy => "is superseded by",
        Relation::Amends => "amends",
        Relation::AmendedBy => "is amended by",
        Relation::Milestone => "is in the milestone",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn points_at_the_id_and_suggests_the_likely_one() {
        let files = [item("SPEC-013", "", ""), item("WORK-001", "source='SPEC-013, SPEC-031'", "")];
        assert_eq!(
            found(SOURCE, &files),
            [
                "1:41 WORK-001 has the source SPEC-031, which does not exist (did you mean SPEC-013?)"
            ]
        );
    }

    #[test]
    fn only_a_milestone_is_suggested_for_a_milestone() {
        let files = [item("v1", "", ""), item("WORK-002", "milestone='v2'", "")];
        assert!(found(MILESTONE, &files)[0].ends_with("(did you mean v1?)"));
        assert!(found(MILESTONE, &files[1..])[0].contains(Graph::PLAIN_HINT));
    }

    #[test]
    fn each_place_has_its_rule() {
        let body = "{% xref 'A' /%} `{% ref 'B' /%}`\n## Blocks\n- {% ref 'C' /%}";
        let files = [item("WORK-001", "supersedes='D' milestone='WORK-001'", body)];
        let counts = [REF, SOURCE, SUPERSEDES, MILESTONE].map(|rule| found(rule, &files).len());
        assert_eq!(counts, [2, 0, 1, 1]);
    }
}
