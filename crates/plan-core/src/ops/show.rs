//! `show`, and the two views of an entity that other operations share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::graph::{EdgeKind, Location, Neighbour, NodeId, Target, Workspace};
use crate::model::{self, Badge};
use crate::ops::table::Query;
use crate::ops::{Profile, UnreadableFile};
use crate::schema::{EntityType, Relation, SectionRole, Stage};
use crate::syntax::Outline;
use crate::text::lines;

/// Asks for one entity.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ShowInput {
    /// Its id, or that of a requirement.
    pub id: String,
}

/// An entity in brief.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// Its id.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub profile: Profile,
    /// Its title as plain text, or else its id.
    pub title: String,
    /// Its status, or the default of its type.
    pub status: String,
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on, if it is only a part of that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<usize>,
    /// All of its attributes, unknown ones too.
    pub attributes: BTreeMap<String, String>,
    /// How many of its criteria are ticked.
    pub progress: Progress,
    /// If it has children: how many of the entities under it, at any depth, are achieved. Retired ones do not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub child_progress: Option<Progress>,
}

/// How much of something is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Progress {
    /// How many are done.
    pub done: usize,
    /// How many there are.
    pub total: usize,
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
    pub checks: Vec<String>,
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
    /// The further files that it is written in, such as the design of an OpenSpec change.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Excerpt>,
    /// Changes whenever its file does. Pass it as `ifRevision` to refuse a stale edit.
    pub revision: String,
    /// From `show`: the files that could not be read, whose links to it are missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A file, or part of one, that belongs to an entity or explains it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Excerpt {
    /// What it is, such as "Design".
    pub title: String,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on.
    pub line: usize,
    /// Its source text. It is empty where the file is only pointed to.
    pub body: String,
}

/// A task item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Criterion {
    /// Its Markdown source, with wrapped lines joined by one space.
    pub text: String,
    /// Whether it is ticked.
    pub checked: bool,
    /// The heading of the section that it is in.
    pub section: Option<String>,
    /// Its line in the file.
    pub line: usize,
}

/// A step of a plan. Its texts are Markdown, with wrapped lines joined by one space.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// Its place in the whole plan, from 1, which `update` takes as `step`.
    pub number: usize,
    /// What to do.
    pub text: String,
    /// The headings that it stands under, such as its phase and its task, with the outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    /// Its own status, where the plan has one for each step: pending, in_progress, completed or cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// Why.
    pub why: Option<String>,
    /// How to tell that it worked.
    pub verify: Option<String>,
    /// Whether it is ticked.
    pub done: bool,
    /// Its line in the file.
    pub line: usize,
}

/// A file that a plan touches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlannedFile {
    /// From the project root, as the plan gives it.
    pub path: String,
    /// What happens to it.
    pub badge: Option<Badge>,
    /// What for, as Markdown.
    pub note: Option<String>,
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
    #[serde(flatten)]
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

    fn run(&self, plan: &Workspace) -> Result<Entity> {
        let entity = Entity::of(plan, plan.find(&self.id)?);
        Ok(Entity { unreadable: plan.unreadable_files(), ..entity })
    }
}

impl Workspace {
    /// One entity in full.
    pub fn show(&self, input: &ShowInput) -> Result<Entity> {
        input.run(self)
    }
}

impl Summary {
    pub(crate) fn of(plan: &Workspace, node: NodeId) -> Self {
        let graph = plan.entity_graph();
        let entity = &graph[node];
        Self {
            id: entity.id.clone(),
            kind: entity.kind,
            profile: Profile::of(entity),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            file: plan.file(entity.path()),
            path: entity.path().to_owned(),
            start_line: entity.line_in_file(),
            attributes: entity.attribute_map(),
            progress: Progress::of(entity),
            child_progress: graph.rollup(node).map(|(done, total)| Progress { done, total }),
        }
    }
}

impl Progress {
    pub(crate) fn of(entity: &model::Entity) -> Self {
        let total = entity.criteria.len();
        Self { done: total - entity.open_criteria(), total }
    }
}

impl Excerpt {
    pub(crate) fn of(excerpt: &model::Excerpt) -> Self {
        Self {
            title: excerpt.title.clone(),
            path: excerpt.source.path.clone(),
            line: excerpt.source.position(excerpt.span.start).line,
            body: excerpt.text().to_owned(),
        }
    }
}

impl Criterion {
    pub(crate) fn all(entity: &model::Entity) -> Vec<Self> {
        let view = |criterion: &model::Criterion| Self {
            text: criterion.text.clone(),
            checked: criterion.checked,
            section: entity.section_at(criterion.mark.start).map(|section| section.title.clone()),
            line: criterion.source.position(criterion.mark.start).line,
        };
        entity.criteria.iter().map(view).collect()
    }
}

impl Step {
    fn all(entity: &model::Entity) -> Vec<Self> {
        let view = |(step, number): (&model::Step, usize)| Self {
            number,
            text: step.text(),
            groups: step.groups.clone(),
            status: step.status().map(str::to_owned),
            why: step.why.clone().map(|span| entity.item_part(span)),
            verify: step.verify.clone().map(|span| entity.item_part(span)),
            done: step.done,
            line: step.source.position(step.span.start).line,
        };
        entity.steps.iter().zip(1..).map(view).collect()
    }
}

fn checks(entity: &model::Entity) -> Vec<String> {
    let mut checks = Vec::new();
    for section in entity.sections_of(SectionRole::Verification) {
        let text = entity.section_text(section);
        let mut end = 0;
        for item in Outline::of(text).items {
            if item.span.start >= end {
                end = item.span.end;
                let content = lines::trim(text, item.lead.start..end);
                checks.push(lines::unwrap(&lines::dedent(text, content)));
            }
        }
        if end == 0 && !text.is_empty() {
            checks.push(text.to_owned());
        }
    }
    checks
}

impl PlannedFile {
    fn all(entity: &model::Entity) -> Vec<Self> {
        let view = |file: &model::PlannedFile| Self {
            path: file.path.clone(),
            badge: file.badge,
            note: Some(entity.item_part(file.note.clone())).filter(|note| !note.is_empty()),
        };
        entity
            .files
            .iter()
            .filter(|file| !file.is_group || file.badge.is_some())
            .map(view)
            .collect()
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
            checks: checks(entity),
            refs: entity.refs(),
            dependencies: entity.dependencies().map(dependency).collect(),
            links: graph.outgoing(node).into_iter().map(link).collect(),
            backlinks: graph.incoming(node).into_iter().map(link).collect(),
            body: entity.body_text().to_owned(),
            attachments: entity.attachments.iter().map(Excerpt::of).collect(),
            revision: entity.source.revision.clone(),
            unreadable: Vec::new(),
        }
    }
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
