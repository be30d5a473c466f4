//! Markdown links as references. A file names only a path; which id is there takes all files to know.

use std::collections::HashMap;
use std::sync::Arc;

use super::NodeId;
use crate::format::Config;
use crate::model::{Entity, Excerpt, FileLink, Reference};
use crate::schema::{Conventions, Relation};
use crate::syntax::Outline;
use crate::text::path;

pub(super) fn first_in_each_file(entities: &[Arc<Entity>]) -> HashMap<String, NodeId> {
    let mut by_path = HashMap::with_capacity(entities.len());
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
    let has_no_links =
        |entity: &Arc<Entity>| entity.links.is_empty() && entity.attachments.is_empty();
    if folders.is_empty() && entities.iter().all(has_no_links) {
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
        // Putting an entity away moves it, and few mend its links then.
        for attachment in entity.attachments.iter().filter(|_| !entity.is_shelved) {
            let other_at = |path: &str| {
                let node = by_path.get(path).filter(|node| node.index() != index)?;
                Some(entities[node.index()].id.as_str())
            };
            found.extend(mentions_in(attachment, &other_at));
        }
        if !found.is_empty() {
            let references = &mut Arc::make_mut(&mut entities[index]).references;
            references.extend(found);
            references.sort_by_cached_key(|reference| reference.span.start);
        }
    }
}

/// The links of a further file that lead to another entity, whose id `other_at` gives for a path.
fn mentions_in<'a>(
    Excerpt { source, span, .. }: &Excerpt,
    other_at: &dyn Fn(&str) -> Option<&'a str>,
) -> Vec<Reference> {
    let target = |destination: &str| other_at(&path::of_link(&source.path, destination)?);
    // Few files have such a link, so one is parsed only if it seems to.
    let after_labels = source.text[span.clone()].split("](").skip(1);
    let mut destinations = after_labels.filter_map(|rest| rest.split([')', ' ']).next());
    if !destinations.any(|destination| target(destination).is_some()) {
        return Vec::new();
    }
    let mut mentions = Vec::new();
    for link in Outline::of(&source.text).links {
        if let Some(id) = target(&link.destination).filter(|_| span.contains(&link.span.start)) {
            mentions.push(Reference::new(Relation::Mention, id, source, link.span));
        }
    }
    mentions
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
    let is_named = |name: &String| memchr::memmem::find(text.as_bytes(), name.as_bytes()).is_some();
    if !refers_by_tags(entity) || !folders.iter().any(is_named) {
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
