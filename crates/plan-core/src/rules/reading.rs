//! The problems that parsing met, as rules. Their messages come from the reader of each format.

use super::Severity::{Error, Warning};
use super::{Finding, Rule};
use crate::graph::Workspace;
use crate::model::ProblemKind as Kind;

pub(super) const UNDECODABLE_FILE: Rule = Rule::new(
    "undecodable-file",
    Error,
    "A file is neither UTF-8 nor UTF-16 with a byte order mark.",
    |plan| met(plan, Kind::UndecodableFile),
);

pub(super) const LIMIT_EXCEEDED: Rule =
    Rule::new("limit-exceeded", Error, "A file is past one of the limits.", |plan| {
        met(plan, Kind::LimitExceeded)
    });

pub(super) const CONFLICT_MARKERS: Rule =
    Rule::new("conflict-markers", Error, "A file has an unresolved merge conflict.", |plan| {
        met(plan, Kind::ConflictMarkers)
    });

pub(super) const MALFORMED_ENTITY_TAG: Rule =
    Rule::new("malformed-entity-tag", Error, "An entity's opening tag cannot be read.", |plan| {
        met(plan, Kind::MalformedEntityTag)
    });

pub(super) const MISSING_ID: Rule = Rule::new(
    "missing-id",
    Error,
    "An opening tag has no `id`, or a milestone no `name`.",
    |plan| met(plan, Kind::MissingId),
);

pub(super) const REPEATED_ATTRIBUTE: Rule =
    Rule::new("repeated-attribute", Error, "An attribute is given twice.", |plan| {
        met(plan, Kind::RepeatedAttribute)
    });

pub(super) const SKIPPED_FILE: Rule = Rule::new(
    "skipped-file",
    Warning,
    "A path was not read: a link that loops or leaves the project, a pipe, a file without permission.",
    |plan| met(plan, Kind::SkippedFile),
);

pub(super) const CONFLICT_MARKERS_IN_CODE: Rule = Rule::new(
    "conflict-markers-in-code",
    Warning,
    "A code block holds conflict markers, which may be an example or a real conflict.",
    |plan| met(plan, Kind::ConflictMarkersInCode),
);

pub(super) const EXTRA_ENTITY: Rule =
    Rule::new("extra-entity", Warning, "A second entity follows the first in one file.", |plan| {
        met(plan, Kind::ExtraEntity)
    });

pub(super) const OUTSIDE_ENTITY: Rule = Rule::new(
    "outside-entity",
    Warning,
    "A section, a criterion or a reference stands outside the entity's tags, and does not count.",
    |plan| met(plan, Kind::OutsideEntity),
);

pub(super) const NO_ENTITY: Rule = Rule::new(
    "no-entity",
    Warning,
    "A file is named for an id or has part of an entity's tag, but holds no entity.",
    |plan| met(plan, Kind::NoEntity),
);

pub(super) const UNKNOWN_TYPE: Rule = Rule::new(
    "unknown-type",
    Warning,
    "A file opens with a tag of a type that is neither built in nor declared.",
    |plan| met(plan, Kind::UnknownType),
);

pub(super) const BAD_MANIFEST_LINE: Rule = Rule {
    code: Some("RSCH-004"),
    ..Rule::new(
        "research-bad-line",
        Warning,
        "A line of the manifest is not a JSON object.",
        |plan| met(plan, Kind::BadManifestLine),
    )
};

pub(super) const MISSING_CLOSING_TAG: Rule = Rule {
    fix: Some(|editor| editor.repair(Kind::MissingClosingTag)),
    ..Rule::new("missing-closing-tag", Warning, "An entity's tag is never closed.", |plan| {
        met(plan, Kind::MissingClosingTag)
    })
};

pub(super) const MALFORMED_TAG: Rule = Rule::new(
    "malformed-tag",
    Warning,
    "A tag in the prose cannot be read, and is text.",
    |plan| met(plan, Kind::MalformedTag),
);

pub(super) const MALFORMED_PLAN_HEADING: Rule = Rule::new(
    "malformed-plan-heading",
    Warning,
    "A file is not read as a plan, because no plain space follows the `#` of its title.",
    |plan| met(plan, Kind::MalformedPlanHeading),
);

pub(super) const MALFORMED_FRONT_MATTER: Rule = Rule::new(
    "malformed-front-matter",
    Warning,
    "A plan's front matter has a line that is not YAML, or is never closed.",
    |plan| met(plan, Kind::MalformedFrontMatter),
);

pub(super) const UNCLOSED_FENCE: Rule =
    Rule::new("unclosed-fence", Warning, "A code fence never closes.", |plan| {
        met(plan, Kind::UnclosedFence)
    });

pub(super) const ODD_CHECKBOX: Rule = Rule::new(
    "odd-checkbox",
    Warning,
    "A box has a mark such as `[~]`, which counts as open, or is padded as in `[ x]`.",
    |plan| met(plan, Kind::OddCheckbox),
);

pub(super) const BARE_DEPENDENCY: Rule = Rule::new(
    "bare-dependency",
    Warning,
    "An item under Blocked by or Blocks starts with a plain id, which blocks nothing.",
    |plan| met(plan, Kind::BareDependency),
);

pub(super) const REPEATED_REQUIREMENT: Rule = Rule::new(
    "repeated-requirement",
    Warning,
    "A spec gives two requirements the same label.",
    |plan| met(plan, Kind::RepeatedRequirement),
);

fn met(plan: &Workspace, kind: Kind) -> Vec<Finding> {
    let mut findings = Vec::new();
    for document in plan.documents_to_check() {
        for problem in document.problems().iter().filter(|problem| problem.kind == kind) {
            let entity = document.entity_at(problem.span.start);
            findings.push(Finding {
                source: document.source.clone(),
                span: problem.span.clone(),
                entity: entity.map(|entity| entity.id.clone()),
                target: None,
                message: problem.message.clone(),
                hint: problem.hint.clone(),
                is_lenient: entity.is_some_and(|entity| entity.is_lenient(problem.span.start)),
                is_shelved: entity.is_some_and(|entity| entity.is_shelved),
            });
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::*;

    fn in_text(rule: Rule, text: &str) -> String {
        found(rule, &[("plan/WORK-001-a.md".into(), text.into())]).join("\n")
    }

    fn in_body(rule: Rule, body: &str) -> String {
        found(rule, &[item("WORK-001", "", body)]).join("\n")
    }

    #[test]
    fn the_opening_tag() {
        let curly = in_text(MALFORMED_ENTITY_TAG, "{% work id=“WORK-001” %}");
        assert!(
            curly.starts_with("1:12 the opening `work` tag cannot be read: it has a curly quote")
        );
        assert_eq!(
            in_text(MISSING_ID, "{% work %}"),
            "1:1 the `work` tag has no `id` (add id=\"WORK-001\")"
        );
        assert!(
            in_text(REPEATED_ATTRIBUTE, "{% work id='A' a=1 a=2 %}")
                .starts_with("1:20 `a` is given")
        );
        assert!(in_text(MISSING_CLOSING_TAG, "{% work id='A' %}").contains("never closed"));
        let two = "{% work id='A' %}\n{% /work %}\n{% work id='WORK-002' %}\n{% /work %}";
        assert!(in_text(EXTRA_ENTITY, two).starts_with("3:1 a file holds one entity, so WORK-002"));
    }

    #[test]
    fn a_file_that_lost_its_tag() {
        for text in ["", "{ % work id='WORK-001' %}", "```md\n{% work id='WORK-001' %}\n```"] {
            assert!(in_text(NO_ENTITY, text).starts_with("1:1 the file is named for WORK-001"));
        }
        assert_eq!(in_text(NO_ENTITY, "{% work %}"), "");
        assert!(found(NO_ENTITY, &[("plan/README.md".into(), String::new())]).is_empty());
    }

    #[test]
    fn a_no_break_space_after_a_marker_is_a_space() {
        let body = "##\u{A0}*Needs*\n-\u{A0}WORK-002\n1.\u{A0}[~]\u{A0}a";
        assert!(in_body(BARE_DEPENDENCY, body).starts_with("6:3 WORK-002 under \"Needs\""));
        assert!(in_body(ODD_CHECKBOX, body).starts_with("7:4"));
    }

    #[test]
    fn the_body() {
        assert!(
            in_body(MALFORMED_TAG, "see {% ref WORK-002 /%}").contains("names no id in quotes")
        );
        assert!(in_body(UNCLOSED_FENCE, "````\n```").ends_with("(close it with ````)"));
        assert!(in_body(ODD_CHECKBOX, "- [~] half\n- [1] a note").starts_with("5:3 `[~]`"));
        assert!(
            in_body(BARE_DEPENDENCY, "## Needs\n- **WORK-002**: why").starts_with("6:5 WORK-002")
        );
        assert_eq!(in_body(BARE_DEPENDENCY, "## Notes\n- WORK-002"), "");
        assert!(in_body(LIMIT_EXCEEDED, &"> ".repeat(101)).contains("limit of 100"));
    }

    #[test]
    fn conflicts() {
        let conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other";
        let fenced = format!("```\n{conflict}\n```");
        assert!(in_body(CONFLICT_MARKERS, conflict).starts_with("5:1"));
        assert_eq!(in_body(CONFLICT_MARKERS, "Title\n======="), "");
        assert_eq!(in_body(CONFLICT_MARKERS, &fenced), "");
        assert!(in_body(CONFLICT_MARKERS_IN_CODE, &fenced).starts_with("6:1"));
    }
}
