//! References that lead nowhere. Which rule reports one depends on where it is written.

use super::{Finding, Rule, Severity};
use crate::Workspace;
use crate::graph::Graph;
use crate::model::Relation;
use crate::text::words;

const PLAIN_HINT: &str = "correct the id, or create it first";

/// For how many references the nearest ids are looked for, which costs far more than the check.
const ADVISED: usize = 500;

pub(super) const CODE: Option<&str> = Some("BROKEN_REFERENCE");

pub(super) const REF: Rule = Rule {
    code: CODE,
    ..Rule::new(
        "broken-ref",
        Severity::Error,
        "A `ref` tag or a dependency names no entity.",
        |plan| check(plan, &REF, "refers to"),
    )
};

pub(super) const SOURCE: Rule = Rule {
    code: CODE,
    ..Rule::new("broken-source", Severity::Error, "`source` names no entity.", |plan| {
        check(plan, &SOURCE, "has the source")
    })
};

pub(super) const RESEARCH: Rule = Rule {
    code: CODE,
    ..Rule::new(
        "broken-research",
        Severity::Error,
        "A plan's `research` names no entity.",
        |plan| check(plan, &RESEARCH, "rests on the research"),
    )
};

pub(super) const SUPERSEDES: Rule =
    Rule::new("broken-supersedes", Severity::Warning, "`supersedes` names no entity.", |plan| {
        check(plan, &SUPERSEDES, "supersedes")
    });

pub(super) const MILESTONE: Rule =
    Rule::new("unknown-milestone", Severity::Warning, "`milestone` names no milestone.", |plan| {
        check(plan, &MILESTONE, "is in the milestone")
    });

fn rule_for(relation: Relation) -> Rule {
    match relation {
        Relation::Mention | Relation::BlockedBy | Relation::Blocks => REF,
        Relation::Source => SOURCE,
        Relation::Research => RESEARCH,
        Relation::Cites => super::research::BROKEN_CITATION,
        Relation::Supersedes => SUPERSEDES,
        Relation::Milestone => MILESTONE,
    }
}

fn check(plan: &Workspace, rule: &Rule, verb: &str) -> Vec<Finding> {
    let graph = plan.linked();
    let ours =
        graph.missing().filter(|(_, reference)| rule_for(reference.relation).name == rule.name);
    ours.enumerate()
        .map(|(index, (entity, reference))| {
            let target = &reference.target;
            let says = format!("{verb} {target}, which does not exist");
            let hint = nth_hint(graph, reference.relation, target, index);
            Finding::new(entity, reference.span.clone(), &says, hint).target(target)
        })
        .collect()
}

pub(super) fn nth_hint(graph: &Graph, relation: Relation, target: &str, index: usize) -> String {
    if index < ADVISED { missing_hint(graph, relation, target) } else { PLAIN_HINT.to_owned() }
}

/// What to do about a reference to `target`, which is missing.
pub(crate) fn missing_hint(graph: &Graph, relation: Relation, target: &str) -> String {
    if let Some(document) = graph.unread(target) {
        return format!("{} seems to hold it, but cannot be read; mend that file", document.path());
    }
    match graph.nearest_target(relation, target).as_slice() {
        [] => PLAIN_HINT.to_owned(),
        near => format!("did you mean {}?", words::either(near)),
    }
}

/// Whether an edit is refused for adding such a reference to nothing. People name a milestone before
/// they write its file, so that only warns, unless the project has made it an error.
pub(crate) fn refuses_missing(plan: &Workspace, relation: Relation) -> bool {
    match rule_for(relation).severity(plan) {
        Some(Severity::Error) => true,
        Some(_) => relation != Relation::Milestone,
        None => false,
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
        assert!(found(MILESTONE, &files[1..])[0].contains(PLAIN_HINT));
    }

    #[test]
    fn each_place_has_its_rule() {
        let body = "{% xref 'A' /%} `{% ref 'B' /%}`\n## Blocks\n- {% ref 'C' /%}";
        let files = [item("WORK-001", "supersedes='D' milestone='WORK-001'", body)];
        let counts = [REF, SOURCE, SUPERSEDES, MILESTONE].map(|rule| found(rule, &files).len());
        assert_eq!(counts, [2, 0, 1, 1]);
    }
}
