//! The table of the seven built-in types.

use super::FieldKind::{Date, Id, Ids, List, PullRequests, Text, Version};
use super::SectionRole::*;
use super::{
    Conventions, EntityType, Field, FieldOrigin, Initial, PRIORITIES, Relation, Stage, Status,
    TypeSchema,
};

/// The severities, with the worst first. Each stands in for the priority at the same index.
pub(crate) const SEVERITIES: &[&str] = &["critical", "major", "minor", "cosmetic"];

/// The complexities, with the simplest first.
pub(crate) const COMPLEXITIES: &[&str] = &["trivial", "simple", "moderate", "complex", "unknown"];

/// A new file shows such a field with no value, so that people see it and fill it in.
const EMPTY: Initial = Initial::Value("");

const HOW_TO_COVER: &str =
    "name it as in SPEC-001#R1, where an item or a heading of that spec starts with `**R1:**`";

pub(super) fn of(kind: EntityType) -> TypeSchema {
    let mut schema = match kind {
        EntityType::Spec => spec(),
        EntityType::Work => work(),
        EntityType::Bug => bug(),
        EntityType::Decision => decision(),
        EntityType::Milestone => milestone(),
        EntityType::Plan => plan(),
        EntityType::Research => research(),
    };
    let status = |&name: &&str| Status { name: name.to_owned(), stage: Stage::of(name) };
    schema.statuses = kind.statuses().iter().map(status).collect();
    if kind != EntityType::Research {
        add_shared_fields(&mut schema);
    }
    if schema.field_for(Relation::Covers).is_some() {
        schema.context =
            &[Relation::Source, Relation::Parent, Relation::BlockedBy, Relation::Covers];
        schema.missing_requirement_hint = Some(HOW_TO_COVER);
    }
    schema
}

fn tag(kind: EntityType, prefix: Option<&str>) -> TypeSchema {
    TypeSchema {
        prefix: prefix.map(str::to_owned),
        digits: 3,
        sections: &[AcceptanceCriteria, Notes],
        conventions: Conventions::Required,
        ..TypeSchema::new(kind.as_str(), kind, "markdoc")
    }
}

fn spec() -> TypeSchema {
    let fields = vec![
        Field::new("version", Text),
        Field::new("supersedes", Ids(Relation::Supersedes)),
        Field::new("released-in", Version),
        Field::new("source", Ids(Relation::Source)),
        Field::new("tags", List).initially(EMPTY),
    ];
    TypeSchema { fields, ..tag(EntityType::Spec, Some("SPEC")) }
}

fn work() -> TypeSchema {
    TypeSchema {
        fields: vec![
            Field::choice("priority", PRIORITIES).initially(Initial::Value("medium")),
            Field::choice("complexity", COMPLEXITIES).initially(Initial::Value("unknown")),
            Field::new("assignee", Text),
            Field::new("milestone", Id(Relation::Milestone)),
            Field::new("source", Ids(Relation::Source)).initially(EMPTY),
            Field::new("covers", Ids(Relation::Covers)),
            Field::new("supersedes", Ids(Relation::Supersedes)),
            Field::new("pr", PullRequests),
            Field::new("tags", List).initially(EMPTY),
            Field::choice("no-milestone-ok", &["true", "false"]),
            Field::choice("protocol", &["research", "none"]),
        ],
        sections: &[AcceptanceCriteria, BlockedBy, Blocks, Notes, Resolution],
        required_sections: &[AcceptanceCriteria],
        ..tag(EntityType::Work, Some("WORK"))
    }
}

fn bug() -> TypeSchema {
    TypeSchema {
        fields: vec![
            Field::choice("severity", SEVERITIES).initially(Initial::Value("major")),
            Field::new("assignee", Text),
            Field::new("milestone", Id(Relation::Milestone)),
            Field::new("source", Ids(Relation::Source)).initially(EMPTY),
            Field::new("covers", Ids(Relation::Covers)),
            Field::new("pr", PullRequests),
            Field::new("tags", List).initially(EMPTY),
            Field::choice("no-milestone-ok", &["true", "false"]),
        ],
        sections: &[
            AcceptanceCriteria,
            BlockedBy,
            Blocks,
            StepsToReproduce,
            Expected,
            Actual,
            Notes,
            Resolution,
        ],
        required_sections: &[StepsToReproduce, Expected, Actual],
        ..tag(EntityType::Bug, Some("BUG"))
    }
}

fn decision() -> TypeSchema {
    TypeSchema {
        fields: vec![
            Field::new("date", Date).initially(Initial::Today),
            Field::new("supersedes", Ids(Relation::Supersedes)),
            Field::new("source", Ids(Relation::Source)).initially(EMPTY),
            Field::new("tags", List).initially(EMPTY),
        ],
        sections: &[AcceptanceCriteria, Context, Decision, Notes],
        required_sections: &[Context, Decision],
        ..tag(EntityType::Decision, Some("ADR"))
    }
}

fn milestone() -> TypeSchema {
    TypeSchema { fields: vec![Field::new("target", Date)], ..tag(EntityType::Milestone, None) }
}

fn plan() -> TypeSchema {
    TypeSchema {
        title_label: "Plan:",
        // Only `supersede` sets it, which also says by what.
        unlisted_statuses: vec![Status { name: "superseded".to_owned(), stage: Stage::Retired }],
        fields: vec![
            Field::choice("type", &["feature", "fix", "refactor", "docs", "chore"]),
            Field::new("created", Date).initially(Initial::Today),
            Field::new("source", Ids(Relation::Source)),
            Field::new("covers", Ids(Relation::Covers)),
            Field::new("research", Ids(Relation::Research)),
        ],
        sections: &[
            Objective,
            Context,
            Files,
            Steps,
            Tests,
            AcceptanceCriteria,
            Verification,
            NextSteps,
            Questions,
            Notes,
        ],
        required_sections: &[Objective, Steps, AcceptanceCriteria],
        conventions: Conventions::Advised,
        ..TypeSchema::new("plan", EntityType::Plan, "plans")
    }
}

fn research() -> TypeSchema {
    TypeSchema {
        sections: &[AcceptanceCriteria, Notes],
        ..TypeSchema::new("research", EntityType::Research, "research")
    }
}

/// Adds `parent`, and the fields that mean the same in a file of any type.
fn add_shared_fields(schema: &mut TypeSchema) {
    schema.fields.push(Field::new("parent", Id(Relation::Parent)));
    let mut tolerated = vec![
        Field::new("source", Ids(Relation::Source)),
        Field::new("supersedes", Ids(Relation::Supersedes)),
        Field::new("pr", PullRequests),
        Field::new("released-in", Version),
        Field::new("tags", List),
        Field::new("date", Date),
        Field::new("created", Date),
        Field::new("modified", Date),
    ];
    if schema.like != EntityType::Plan {
        tolerated.push(Field::new("milestone", Id(Relation::Milestone)));
    }
    for field in tolerated {
        if schema.field(&field.name).is_none() {
            schema.fields.push(Field { origin: FieldOrigin::Tolerated, ..field });
        }
    }
}
