//! The answer of `context`.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::Include;
use crate::graph::{EdgeKind, Graph, Location, NodeId};
use crate::ops::{Classification, Entity, Excerpt, UnreadableFile};
use crate::schema::EntityType;

/// An entity and its surroundings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ContextOutput {
    /// The entity asked for.
    pub entity: Entity,
    /// Nearest first. Each entity appears once.
    pub related: Vec<Related>,
    /// What else its format says is needed to start, such as a design or the introduction of a phase.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<Excerpt>,
    /// References that would have been followed, but lead to no single entity.
    pub missing: Vec<MissingReference>,
    /// What the entity or a related one refers to that has been replaced, be it brought or not.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<ReplacedEntity>,
    /// The decisions, plans, briefs and parent of the entity that were not asked for.
    pub available: Vec<AvailableEntity>,
    /// What `maxBytes` cut.
    pub omitted: Vec<Omitted>,
    /// The rules to keep to, if the entity is a research task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Vec<String>>,
    /// It all as one document, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
    /// Warns of the files that it names and that have moved or gone. Only a project on disk can tell.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An entity that bears on the one asked for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Related {
    /// How it was reached.
    pub relation: Include,
    /// Its id.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its title, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// What stands in its place now, if it has been replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on, if it is only a part of that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<usize>,
    /// How many steps away it is.
    pub depth: usize,
    /// The source text of its prose.
    pub body: String,
}

/// A reference that could not be followed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MissingReference {
    /// The id that it names.
    pub id: String,
    /// What it would have been.
    pub relation: Include,
    /// The entity that holds it.
    pub from: String,
    /// Where it is written.
    #[serde(flatten)]
    pub location: Location,
}

/// One cut.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Omitted {
    /// The entity that lost something, or the path of an excerpt.
    pub id: String,
    /// The heading of the section, or `null` for the text above the first section.
    pub section: Option<String>,
    /// Its size.
    pub bytes: usize,
}

/// Something that is referred to, and has been replaced.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReplacedEntity {
    /// Its id.
    pub id: String,
    /// What stands in its place now. A successor that was replaced in turn is passed over.
    pub superseded_by: Vec<String>,
}

/// An entity that a context could have brought.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AvailableEntity {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// What to ask for to get it.
    pub include: Include,
    /// What stands in its place now, if it has been replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
}

impl Related {
    pub(super) fn of(graph: &Graph, node: NodeId, relation: Include, depth: usize) -> Self {
        let entity = &graph[node];
        Self {
            relation,
            id: entity.id.clone(),
            kind: entity.kind,
            classification: Classification::of(entity),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            superseded_by: graph.replacement_ids(node),
            path: entity.path().to_owned(),
            start_line: entity.line_in_file(),
            depth,
            body: super::prose(entity, entity.body.end),
        }
    }
}

impl ReplacedEntity {
    /// All that these entities refer to and that has been replaced, each once. That a successor
    /// names what it replaces is no news.
    pub(in crate::ops) fn named_by(graph: &Graph, nodes: &[NodeId]) -> Vec<Self> {
        let mut seen = HashSet::new();
        let mut replaced = Vec::new();
        for &node in nodes {
            for link in graph.outgoing(node) {
                if link.kind == EdgeKind::Supersedes || seen.contains(&link.node) {
                    continue;
                }
                let successors = graph.replacements(link.node);
                if !successors.is_empty() && !successors.contains(&node) {
                    seen.insert(link.node);
                    let id = graph[link.node].id.clone();
                    let ids = successors.into_iter().map(|other| graph[other].id.clone());
                    replaced.push(Self { id, superseded_by: ids.collect() });
                }
            }
        }
        replaced
    }
}
