//! Markdown links as references. A file names only a path; which id is there takes all files to know.

use std::collections::HashMap;
use std::sync::Arc;

use super::NodeId;
use crate::format::Config;
use crate::model::{Entity, FileLink, Reference};
use crate::schema::{Conventions, Relation};
use crate::syntax::Outline;
use crate::text::path;

pub(super) fn first_in_each_file(entities: &[Arc<Entity>]) -> HashMap<String, NodeId> {
    let mut by_path = HashMap::new();
    for (index, entity) in entities.iter().enumerate().rev() {
        by_path.insert(entity.path().to_owned(), NodeId::new(index));
    }
    // A file that belongs to an entity as a whole stands for that, and not for the first task in it.
    for (index, entity) in entities.iter().enumerate() {
        for attachment in &entity.attachments {
            by_path.insert(attachment.source.path.clone(), NodeId::new(index));
        }
        // An entity that is written in several files is a folder.
        if let Some((folder, _)) = entity.path().rsplit_once('/')
            && !entity.attachments.is_empty()
        {
            by_path.insert(folder.to_owned(), NodeId::new(index));
        }
    }
    by_path
}

/// Gives each entity a reference for every link of its that leads to another entity's file.
pub(super) fn resolve(config: &Config, entities: &mut [Arc<Entity>]) {
    let folders = other_folders(config, entities);
    if folders.is_empty() && entities.iter().all(|entity| entity.links.is_empty()) {
        return;
    }
    let by_path = first_in_each_file(entities);
    for index in 0..entities.len() {
        let entity = &entities[index];
        let outward = links_to_other_formats(entity, &folders);
        let mut found = Vec::new();
        for link in entity.links.iter().chain(&outward).filter(|link| link.path != entity.path()) {
            let Some(node) = by_path.get(&link.path).filter(|node| node.index() != index) else {
                continue;
            };
            let target = &entities[node.index()];
            if !(refers_by_tags(entity) && refers_by_tags(target)) {
                let span = link.span.clone();
                found.push(Reference::new(Relation::Mention, &target.id, &entity.source, span));
            }
        }
        if !found.is_empty() {
            let references = &mut Arc::make_mut(&mut entities[index]).references;
            references.extend(found);
            references.sort_by_key(|reference| reference.span.start);
        }
    }
}

/// Whether it is in our own format. Among such entities only a tag is a reference.
fn refers_by_tags(entity: &Entity) -> bool {
    entity.schema.conventions == Conventions::Required
}

/// For each source that has an entity of another format, the last name of its folder and a slash.
fn other_folders(config: &Config, entities: &[Arc<Entity>]) -> Vec<String> {
    let mut names = Vec::new();
    for folder in config.folders() {
        let mut others = entities.iter().filter(|entity| !refers_by_tags(entity));
        if others.any(|entity| path::relative(entity.path(), folder).is_some()) {
            names.push(format!("{}/", path::file_name(folder)));
        }
    }
    names
}

/// The links of an entity of our own format, if its text names one of `folders`. Loading looks for no
/// links there, since few such files have any that count.
fn links_to_other_formats(entity: &Entity, folders: &[String]) -> Vec<FileLink> {
    let text = &entity.source.text;
    if !refers_by_tags(entity) || !folders.iter().any(|folder| text.contains(folder.as_str())) {
        return Vec::new();
    }
    let mut links = Vec::new();
    for link in Outline::of(text).links {
        if entity.body.contains(&link.span.start)
            && let Some(path) = path::of_link(entity.path(), &link.destination)
        {
            links.push(FileLink { path, span: link.span });
        }
    }
    links
}
