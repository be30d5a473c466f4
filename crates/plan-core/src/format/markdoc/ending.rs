//! How an entity that refers by tags records a succession, and when its file may be removed.

use crate::format::shared::succession;
use crate::format::{Record, plan};
use crate::model::Entity;
use crate::schema::{EntityType, FieldOrigin, Relation, SectionRole};
use crate::syntax::tag::{self, Tag};
use crate::text::lines;
use crate::{Error, ErrorCode, Result};

const FIELD: &str = "supersedes";

/// refrakt reads only one id in `supersedes`, so the field is written only while it is empty. On
/// superseded work it wants the successor there.
pub(in crate::format) fn succession(
    entity: &Entity,
    relation: Relation,
    others: &[&Entity],
) -> Vec<Record> {
    let is_offered = entity.schema.field(FIELD).is_some_and(|field| {
        field.origin != FieldOrigin::Tolerated || entity.kind == EntityType::Plan
    });
    let is_successor = relation == Relation::Supersedes;
    let takes_field = is_offered
        && entity.get(FIELD).is_none()
        && (is_successor || entity.kind == EntityType::Work);
    let mut records = Vec::new();
    if !(is_successor && takes_field) {
        let tags: Vec<_> = others.iter().map(|other| tag::reference(&other.id)).collect();
        let sentence = succession::new_sentence(entity, relation, &tags);
        records.extend(sentence.map(|text| Record::Paragraph { role: SectionRole::Notes, text }));
    }
    if let Some(first) = others.first().filter(|_| takes_field) {
        records.push(Record::Field { name: FIELD, value: first.id.clone() });
    }
    records
}

/// Makes each tag after `Superseded by` name a successor, and so too its id in `supersedes`. Once the
/// entity is reopened the line is only history, but the field must not turn the succession round.
pub(in crate::format) fn read_successors(entity: &mut Entity) {
    let is_retired = entity.is_retired();
    if !is_retired && entity.get(FIELD).is_none() {
        return;
    }
    let names = succession::successors(entity);
    let mut successors = std::collections::HashSet::new();
    for reference in entity.references.iter_mut().filter(|r| r.relation == Relation::Mention) {
        let index = names.partition_point(|name| name.start < reference.span.start);
        if names.get(index) == Some(&reference.span) {
            successors.insert(reference.target.clone());
            if is_retired {
                reference.relation = Relation::SupersededBy;
            }
        }
    }
    for reference in &mut entity.references {
        if reference.relation == Relation::Supersedes && successors.contains(&reference.target) {
            reference.relation = Relation::SupersededBy;
        }
    }
}

/// Refuses a file that has more than the entity and its front matter.
pub(in crate::format) fn check_alone(entity: &Entity) -> Result<()> {
    let text = &entity.source.text;
    let mut end = entity.body.end;
    if !entity.body.is_empty() && text[end..].starts_with("{%") {
        end = Tag::read(text, end).span.end;
    }
    let above = plan::front_matter_end(&text[..entity.head.start])..entity.head.start;
    let mut outside = [above, end..text.len()].into_iter().map(|span| lines::trim(text, span));
    let Some(other) = outside.find(|span| !span.is_empty()) else { return Ok(()) };
    let message = format!(
        "{} was not deleted: the text at {} stands outside its tags, and would be lost",
        entity.id,
        entity.source.place(other.start)
    );
    Err(Error::new(ErrorCode::UnsafeEdit, message)
        .with_hint("move that text to another file, or remove it"))
}
