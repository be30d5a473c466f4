//! Entities, boxes and references, each with where it stands.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::naming;
use crate::graph::{EdgeKind, Graph};
use crate::model::{Entity, Reference};
use crate::schema::{Relation, Stage};
use crate::text::{ColumnUnit, Source, Span, TextRange, lines};

/// An entity or a requirement, and where it is declared.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LocatedEntity {
    /// Its id.
    pub id: String,
    /// The name of its own type.
    pub type_name: String,
    /// Its title as plain text, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// What that status means.
    pub stage: Stage,
    /// The file that declares it, from the project root.
    pub path: String,
    /// All of it in that file.
    pub range: TextRange,
    /// Its id there, or where that is not written, the line of its title.
    pub name_range: TextRange,
}

/// A criterion or a step.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LocatedCheckbox {
    /// The id of the entity that has it.
    pub owner: String,
    /// Its place in that entity from 1, as `update` takes it in `checkAt` or `step`.
    pub number: usize,
    /// What it says, as Markdown.
    pub text: String,
    /// Whether it is ticked.
    pub checked: bool,
    /// Its lines.
    pub range: TextRange,
}

/// A place that names an id.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LocatedReference {
    /// The id that it means.
    pub id: String,
    /// The kind of edge that it makes. An id in plain text or in code makes none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<EdgeKind>,
    /// The id of the entity that makes it, if it makes an edge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// The file that it is written in, from the project root.
    pub path: String,
    /// All of it, such as a whole tag or link.
    pub range: TextRange,
    /// Just the id, or all of it where no id is written.
    pub name_range: TextRange,
    /// What it leads to. It is absent if the reference is broken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<LocatedEntity>,
}

/// A criterion or a step, by its index in its entity.
#[derive(Clone, Copy)]
pub(super) enum BoxOf {
    Criterion(usize),
    Step(usize),
}

impl LocatedEntity {
    pub(super) fn of(entity: &Entity, unit: ColumnUnit) -> Self {
        Self {
            id: entity.id.clone(),
            type_name: entity.schema.name.clone(),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            stage: entity.stage(),
            path: entity.path().to_owned(),
            range: entity.source.range(&entity.extent(), unit),
            name_range: entity.source.range(&name_span(entity), unit),
        }
    }
}

fn name_span(entity: &Entity) -> Span {
    let id = entity.attribute(entity.kind.id_attribute()).or_else(|| entity.attribute("id"));
    let title = &entity.title_span;
    let text = &entity.source.text;
    let first_line = lines::trim(text, title.start..lines::end(&text[..title.end], title.start));
    let whole = entity.extent();
    let label = || {
        let head = entity.head.start..lines::end(text, entity.head.start).min(whole.end);
        let found = naming::find(text, &head, &entity.id).filter(|_| entity.is_part_of_file());
        found.map_or(first_line, |(span, _)| span)
    };
    let name = id.map_or_else(label, |id| id.value_span.clone());
    // A field may stand in another file, as in the manifest of a brief.
    if whole.start <= name.start && name.end <= whole.end { name } else { whole.start..whole.start }
}

impl BoxOf {
    /// Each criterion and step of `entity` that is written in the file at `path`, with its lines.
    pub(super) fn all_in(entity: &Entity, path: &str) -> Vec<(Self, Span)> {
        let mut found = Vec::new();
        for (index, criterion) in entity.criteria.iter().enumerate() {
            let text = &criterion.source.text;
            let mark = &criterion.mark;
            let span = if criterion.source.path != path {
                continue;
            } else if Arc::ptr_eq(&criterion.source, &entity.source) {
                entity.criterion_block(index)
            } else {
                lines::start(text, mark.start)..lines::end(text, mark.end)
            };
            found.push((Self::Criterion(index), span));
        }
        for (index, step) in entity.steps.iter().enumerate() {
            if step.source.path == path {
                let text = &step.source.text;
                let words = lines::trim(text, step.span.clone());
                let span = lines::start(text, words.start)..lines::end(text, words.end);
                found.push((Self::Step(index), span));
            }
        }
        found
    }

    pub(super) fn located(self, entity: &Entity, span: &Span, unit: ColumnUnit) -> LocatedCheckbox {
        let (index, source, text, checked) = match self {
            Self::Criterion(index) => {
                let criterion = &entity.criteria[index];
                (index, &criterion.source, criterion.text.clone(), criterion.checked)
            }
            Self::Step(index) => {
                let step = &entity.steps[index];
                (index, &step.source, step.text(), step.done)
            }
        };
        let range = source.range(span, unit);
        LocatedCheckbox { owner: entity.id.clone(), number: index + 1, text, checked, range }
    }
}

impl LocatedReference {
    pub(super) fn of(graph: &Graph, owner: &Entity, written: &Reference, unit: ColumnUnit) -> Self {
        let source = &written.source;
        let name = id_span(written).map_or(written.span.clone(), |(span, _)| span);
        Self {
            id: written.target.clone(),
            kind: Some(EdgeKind::of(written.relation)),
            owner: Some(owner.id.clone()),
            path: source.path.clone(),
            range: source.range(&written.span, unit),
            name_range: source.range(&name, unit),
            target: graph
                .resolve(written)
                .first()
                .map(|node| LocatedEntity::of(&graph[node], unit)),
        }
    }

    /// For the id of `target`, where that is only text.
    pub(super) fn plain(target: &Entity, source: &Source, span: &Span, unit: ColumnUnit) -> Self {
        let range = source.range(span, unit);
        Self {
            id: target.id.clone(),
            kind: None,
            owner: None,
            path: source.path.clone(),
            range,
            name_range: range,
            target: Some(LocatedEntity::of(target, unit)),
        }
    }
}

/// Where a reference has the id of its target, and which of the [`naming::spellings`] it has.
pub(super) fn id_span(reference: &Reference) -> Option<(Span, usize)> {
    naming::find(&reference.source.text, &reference.span, reference.as_written())
}

/// The references that someone wrote. Others follow from where the entity stands.
pub(super) fn written_references(entity: &Entity) -> impl Iterator<Item = &Reference> {
    entity.references.iter().filter(|reference| {
        let is_implied = reference.relation == Relation::PartOf
            || reference.relation == Relation::Parent && reference.span == entity.head;
        !is_implied && !reference.span.is_empty()
    })
}

/// The entities and requirements that have anything written in the file at `path`.
pub(super) fn written_in<'a>(graph: &'a Graph, path: &str) -> Vec<&'a Entity> {
    let all = graph.entities().chain(graph.requirements()).map(|(_, entity)| entity);
    all.filter(|entity| entity.is_written_in(path)).collect()
}

/// The innermost entity that `at` is in, or else the one that the whole file belongs to.
pub(super) fn entity_at<'a>(graph: &'a Graph, path: &str, at: usize) -> Option<&'a Entity> {
    let mut around = written_in(graph, path);
    around.retain(|entity| entity.path() == path && touches(&entity.extent(), at));
    let innermost = around.into_iter().rev().min_by_key(|entity| entity.extent().len());
    innermost.or_else(|| graph.entity_in(path))
}

/// A cursor just past the last character still belongs to a span.
pub(super) fn touches(span: &Span, at: usize) -> bool {
    span.start <= at && at <= span.end
}
