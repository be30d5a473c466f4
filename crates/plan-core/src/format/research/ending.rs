//! Deleting research, and taking a deleted entity out of the research that names it.

use std::collections::BTreeMap;

use super::join::Recorded;
use super::manifest;
use crate::format::shared::unlink;
use crate::format::{Document, FilePart, Removal};
use crate::model::{Entity, Reference};
use crate::schema::Relation;
use crate::text::{Splice, cut, path};

/// Its line of the manifest, and its brief unless another entry has that too.
pub(super) fn removal(entity: &Entity, files: &BTreeMap<String, Document>) -> Removal {
    let Some(Recorded { entry, .. }) = Recorded::of(entity) else {
        return Removal::of_files(entity);
    };
    let list = &entry.source.path;
    let part = FilePart { path: list.clone(), lines: entry.span.clone(), entries: Vec::new() };
    let mut removal = Removal { part: Some(part), ..Removal::default() };
    let brief = entity.path();
    if brief == list {
        return removal;
    }
    let entries = files.get(list).map(manifest::entries).unwrap_or_default();
    if entries.iter().filter(|one| one.paths.iter().any(|path| path == brief)).count() > 1 {
        removal.warning = Some(format!("{brief} stays, since it had another entry in {list}"));
    } else {
        removal.files.push(brief.to_owned());
    }
    removal
}

pub(super) fn unlinking(document: &Document, references: &[&Reference]) -> Vec<Splice> {
    if !path::is_markdown(document.path()) {
        return out_of_linked_tasks(document, references);
    }
    // A brief says what was found on its day, so the id stays, behind a word that is no id.
    let splice = |reference: &&Reference| match reference.relation {
        Relation::Cites => Some(Splice::insert(reference.span.start, "deleted ")),
        _ => unlink::in_prose(reference),
    };
    references.iter().filter_map(splice).collect()
}

fn out_of_linked_tasks(document: &Document, references: &[&Reference]) -> Vec<Splice> {
    let text = document.text();
    let entries = manifest::entries(document);
    let mut splices = Vec::new();
    let mut listed = Vec::new();
    for reference in references {
        let index = entries.partition_point(|entry| entry.span.end <= reference.span.start);
        let Some(entry) = entries.get(index) else { continue };
        for id in entry.links_to(reference.as_written()) {
            let quoted = id.start - 1..id.end + 1;
            let is_in_no_list = text[..quoted.start].trim_end().ends_with(':');
            if is_in_no_list {
                splices.push(Splice::replace(quoted, "[]"));
            } else {
                listed.push(quoted);
            }
        }
    }
    splices.extend(cut::entries(text, listed));
    splices
}
