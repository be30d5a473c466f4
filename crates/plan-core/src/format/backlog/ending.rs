//! How a task or a decision is superseded. Backlog.md has no field for that, and keeps a sentence.

use super::Folder;
use crate::Result;
use crate::format::shared::{edits, succession};
use crate::format::{Document, Record, Retirement};
use crate::model::{Entity, Reference};
use crate::schema::{Relation, SectionRole};
use crate::text::path;

/// A task goes to the archive, as with `backlog task archive`, unless it can have a retired status.
pub(super) fn retirement(dir: &str, entity: &Entity) -> Result<Retirement> {
    let by_status = Retirement::by_status(entity);
    let archive = match Folder::of(entity) {
        Some(folder) if folder.is_archive() => folder,
        Some(Folder::Drafts) => Folder::ArchivedDrafts,
        Some(Folder::Tasks) if by_status.is_err() => Folder::ArchivedTasks,
        _ => return by_status,
    };
    let folder = path::join(dir, archive.path());
    Ok(Retirement::Move(path::join(&folder, path::file_name(entity.path()))))
}

pub(super) fn succession(
    document: &Document,
    entity: &Entity,
    relation: Relation,
    others: &[&Entity],
) -> Result<Vec<Record>> {
    let ids: Vec<_> = others.iter().map(|other| other.id.clone()).collect();
    let Some(text) = succession::new_sentence(entity, relation, &ids) else {
        return Ok(Vec::new());
    };
    if entity.kind.is_task() {
        return Ok(vec![Record::Paragraph { role: SectionRole::Notes, text }]);
    }
    let decision = entity.sections_of(SectionRole::Decision).next();
    let span = decision.map_or(0..entity.body.end, |section| section.span.clone());
    Ok(vec![Record::Words(edits::after(document, entity, span, &text)?)])
}

/// Gives a retired entity a reference for each id after `Superseded by`.
pub(super) fn read_successors(entity: &mut Entity) {
    if !entity.is_retired() {
        return;
    }
    let source = entity.source.clone();
    for span in succession::successors(entity) {
        let name = &source.text[span.clone()];
        let is_id = name.contains(['-', '/'])
            && name.chars().all(|c| c.is_alphanumeric() || "-_./:".contains(c));
        if is_id {
            entity.lenient.push(span.clone());
            entity.references.push(Reference::new(Relation::SupersededBy, name, &source, span));
        }
    }
}
