//! `show`, and the two views of an entity that other operations share.

mod parts;
mod summary;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::parts::checks;
pub use self::parts::{Criterion, Excerpt, PlannedFile, Step};
pub use self::summary::{Progress, ProgressUnit, Summary};
use crate::graph::{EdgeKind, Location, Need, Neighbour, NodeId, Target, Workspace};
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::schema::{EntityType, Relation, SectionRole, Stage};
use crate::{Result, model};

/// Asks for one entity.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ShowInput {
    /// Its id, or that of a requirement.
    pub id: String,
}

/// An entity in full. It has the fields of its [`Summary`] too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Entity {
    /// Its id, type, title and so on.
    #[serde(flatten)]
    pub summary: Summary,
    /// Its task items, from any section.
    pub criteria: Vec<Criterion>,
    /// A plan's steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step>>,
    /// The files that a plan touches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<PlannedFile>>,
    /// How to check a plan as a whole: each item of its Verification, or else all of that, as Markdown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verification: Vec<String>,
    /// The ids that its prose refers to.
    pub refs: Vec<String>,
    /// The dependencies that it declares itself.
    pub dependencies: Vec<Dependency>,
    /// Every reference that it makes, with its place. Broken ones are among them.
    pub references: Vec<Reference>,
    /// The entities that it refers to, in any way, or waits for.
    pub links: Vec<Link>,
    /// The entities that refer to it, in any way, or wait for it.
    pub backlinks: Vec<Link>,
    /// The source text of its prose.
    pub body: String,
    /// What its Resolution says, as Markdown. It is a part of `body` too, so a context leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolution: Option<String>,
    /// The further files that it is written in, such as the design of an OpenSpec change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Excerpt>,
    /// Changes whenever its file does. Pass it as `ifRevision` to refuse a stale edit.
    pub revision: String,
    /// From `show`: the files that could not be read, whose links to it are missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A reference, as it is written in an attribute or in prose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reference {
    /// The id that it names.
    pub id: String,
    /// The kind of edge that it makes. For `blocked-by`, `dependencies` says which of the two waits.
    pub kind: EdgeKind,
    /// Whether it leads nowhere.
    pub broken: bool,
    /// Where it is written.
    #[serde(flatten)]
    pub location: Location,
}

/// A dependency, from either side.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Dependency {
    /// The other entity.
    pub id: String,
    /// Which of the two waits.
    pub direction: Direction,
}

/// Which side of a dependency waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Direction {
    /// This entity waits for the other.
    BlockedBy,
    /// The other waits for this one.
    Blocks,
}

/// The entity at the other end of an edge.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Link {
    /// Its id.
    pub id: String,
    /// The kind of edge.
    pub kind: EdgeKind,
    /// Its title, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// What that status means.
    pub stage: Stage,
    /// Where the reference is written, which may be in either entity.
    pub location: Location,
}

impl ShowInput {
    /// Asks for the entity with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into() }
    }
}

impl Query for ShowInput {
    type Output = Entity;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::ClaimsIfReadable]
    }

    fn run(&self, plan: &Workspace) -> Result<Entity> {
        let node = plan.find(&self.id)?;
        let mut entity = Entity::of(plan, node);
        entity.summary.add_readiness(plan, node);
        Ok(Entity { unreadable: plan.unreadable_files(), ..entity })
    }
}

impl Workspace {
    /// One entity in full.
    pub fn show(&self, input: &ShowInput) -> Result<Entity> {
        input.run(self)
    }
}

impl Entity {
    pub(crate) fn of(plan: &Workspace, node: NodeId) -> Self {
        let graph = plan.entity_graph();
        let entity = &plan.entity_graph()[node];
        let link = |Neighbour { kind, node, reference }| {
            let other = &graph[node];
            Link {
                id: other.id.clone(),
                kind,
                title: other.label().into(),
                status: other.status().into(),
                stage: other.stage(),
                location: Location::of(reference),
            }
        };
        let dependency = |reference: &model::Reference| Dependency {
            id: reference.target.clone(),
            direction: match reference.relation {
                Relation::Blocks => Direction::Blocks,
                _ => Direction::BlockedBy,
            },
        };
        let reference = |reference: &model::Reference| Reference {
            id: reference.target.clone(),
            kind: EdgeKind::of(reference.relation),
            broken: graph.resolve(reference) == Target::Missing,
            location: Location::of(reference),
        };
        let written = entity.references.iter().filter(|r| r.relation != Relation::PartOf);
        Self {
            summary: Summary::of(plan, node),
            references: written.map(reference).collect(),
            criteria: Criterion::all(entity),
            steps: (entity.kind == EntityType::Plan).then(|| Step::all(entity)),
            files: (entity.kind == EntityType::Plan).then(|| PlannedFile::all(entity)),
            verification: checks(entity),
            refs: entity.refs(),
            dependencies: entity.dependencies().map(dependency).collect(),
            links: graph.outgoing(node).into_iter().map(link).collect(),
            backlinks: graph.incoming(node).into_iter().map(link).collect(),
            body: entity.body_text().to_owned(),
            resolution: resolution(entity),
            attachments: entity.attachments.iter().map(Excerpt::of).collect(),
            revision: entity.source.revision().to_owned(),
            unreadable: Vec::new(),
        }
    }
}

fn resolution(entity: &model::Entity) -> Option<String> {
    let sections = entity.sections_of(SectionRole::Resolution);
    let mut texts: Vec<_> = sections.map(|section| entity.section_text(section)).collect();
    texts.retain(|text| !text.is_empty());
    (!texts.is_empty()).then(|| texts.join("\n\n"))
}

impl std::ops::Deref for Entity {
    type Target = Summary;

    fn deref(&self) -> &Summary {
        &self.summary
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn the_resolution_is_given_without_its_heading() {
        let mut plan = workspace(&[item("WORK-001", "", "## Resolution\n\n## Notes\n\nLoud.")]);
        let id = json!({ "id": "WORK-001" });
        assert_eq!(call(&mut plan, "show", id.clone()).get("resolution"), None);
        call(&mut plan, "update", json!({ "id": "WORK-001", "resolve": "It rings." }));
        let resolution = call(&mut plan, "show", id)["resolution"].to_string();
        assert!(resolution.ends_with(r#"Completed: 2026-03-02\n\nIt rings.""#), "{resolution}");
    }

    #[test]
    fn a_plan_counts_its_steps_and_its_criteria_apart() {
        let body = "## Steps\n1. [x] A\n2. [ ] B\n## Acceptance Criteria\n- [ ] C";
        let mut plan = workspace(&[plan_file("a", "status: todo", body)]);
        let shown = call(&mut plan, "show", json!({ "id": "a" }));
        assert_eq!(shown["progress"], json!({ "done": 0, "total": 1, "unit": "criteria" }));
        assert_eq!(shown["stepProgress"], json!({ "done": 1, "total": 2, "unit": "steps" }));
    }

    #[test]
    fn refs_are_tags_only_but_backlinks_are_all() {
        let mut plan = workspace(&[
            item("SPEC-001", "", ""),
            item(
                "WORK-001",
                "source='SPEC-001'",
                "## AC\n- [x] one\n  wrapped\n\n{% ref 'WORK-002' /%}",
            ),
            item("WORK-002", "", &needs(&["SPEC-001"])),
        ]);
        let work = call(&mut plan, "show", json!({ "id": "WORK-001" }));
        assert_eq!(work["refs"], json!(["WORK-002"]));
        assert_eq!(
            work["criteria"],
            json!([{ "text": "one wrapped", "checked": true, "section": "AC", "line": 6 }])
        );
        let spec = call(&mut plan, "show", json!({ "id": "SPEC-001" }));
        assert_eq!(column(&spec["backlinks"], "kind"), "source blocked-by");
    }
}
