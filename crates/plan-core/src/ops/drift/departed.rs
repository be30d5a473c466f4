//! The places where a text that is still meant to be true names a file that has left its path.
//!
//! `path-moved` and `path-gone` both start from these.

use std::collections::HashSet;
use std::sync::Arc;

use super::blocks::{Block, Form, block_at, blocks};
use super::history::{Departure, History};
use super::inquiry::Inquiry;
use super::named_files::{NamedFile, named_files};
use crate::graph::Workspace;
use crate::model::Entity;
use crate::schema::{EntityType, SectionRole, Stage};
use crate::text::{Source, Span, path};

/// The starts of the words with which a text says that a file is to leave its path, or has.
const LEAVING: &[&str] = &[
    "delet", "remov", "renam", "move", "moving", "relocat", "replac", "drop", "retir", "deprecat",
    "former", "legacy", "supersed",
];

pub(super) struct Mention<'a> {
    pub entity: &'a Entity,
    pub source: &'a Arc<Source>,
    pub named: NamedFile,
    /// The whole path that the file had.
    pub path: &'a str,
    pub departure: Departure<'a>,
}

pub(super) fn mentions<'a>(inquiry: &Inquiry<'a>) -> Vec<Mention<'a>> {
    let entities = inquiry.plan.entity_graph().entities().map(|(_, entity)| entity);
    let mut mentions = Vec::new();
    for entity in entities.filter(|entity| is_live(entity)) {
        for (source, span) in texts(inquiry.plan, entity) {
            mentions.extend(in_text(inquiry, entity, source, span));
        }
    }
    let mut seen = HashSet::new();
    mentions.retain(|mention| seen.insert((&mention.source.path, mention.named.span.start)));
    mentions.retain(|mention| is_news(inquiry, mention));
    let paths: Vec<_> = mentions.iter().map(|mention| mention.path).collect();
    let missing = inquiry.repository.missing(&paths);
    mentions.retain(|mention| missing.contains(mention.path));
    mentions
}

/// Whether people still go by it. A finished item tells of the code as it was, and may stay so.
fn is_live(entity: &Entity) -> bool {
    if entity.is_shelved || entity.is_retired() {
        return false;
    }
    match entity.kind {
        EntityType::Decision | EntityType::Research => true,
        EntityType::Spec => entity.stage() != Stage::Achieved || entity.status() == "accepted",
        _ => entity.stage() != Stage::Achieved,
    }
}

/// Its fields, its prose, and the further files that it is written in.
fn texts<'a>(plan: &Workspace, entity: &'a Entity) -> Vec<(&'a Arc<Source>, Span)> {
    let mut texts = vec![(&entity.source, entity.body.clone())];
    let fields = entity.attributes.iter().filter(|field| field.span.end <= entity.body.start);
    texts.extend(fields.map(|field| (&entity.source, field.span.clone())));
    for attachment in &entity.attachments {
        // The items that a file lists speak for themselves.
        let file = plan.document(&attachment.source.path);
        if file.is_some_and(|file| file.entities().is_empty()) {
            texts.push((&attachment.source, attachment.span.clone()));
        }
    }
    texts
}

fn in_text<'a>(
    inquiry: &Inquiry<'a>,
    entity: &'a Entity,
    source: &'a Arc<Source>,
    span: Span,
) -> Vec<Mention<'a>> {
    let history = &inquiry.history;
    let named = named_files(source, span.clone());
    let mut mentions = Vec::new();
    let mut present = HashSet::new();
    for named in named {
        match meant(history, &source.path, &named) {
            Some(path) if history.has(path) => drop(present.insert(path)),
            Some(path) => mentions.extend(history.departure(path).map(|departure| Mention {
                entity,
                source,
                named,
                path,
                departure,
            })),
            None => {}
        }
    }
    if mentions.is_empty() {
        return mentions;
    }
    let blocks = blocks(&source.text, span);
    mentions.retain(|mention| {
        let knows_new_place = mention.departure.to.is_some_and(|to| present.contains(to.path));
        let block = block_at(&blocks, mention.named.span.start);
        !knows_new_place && block.is_some_and(|block| counts_on_file(mention, block))
    });
    mentions
}

/// The path that a name in the file `from` means, if only one that git has had fits.
pub(super) fn meant<'a>(history: &History<'a>, from: &str, named: &NamedFile) -> Option<&'a str> {
    let fitting: Vec<_> = history.ending_with(&named.path).collect();
    let whole = fitting.iter().copied().find(|path| *path == named.path);
    if named.is_link || whole.is_some_and(|path| history.has(path)) {
        return whole;
    }
    let beside = path::join(path::parent(from), &named.path);
    let present: Vec<_> = fitting.iter().copied().filter(|path| history.has(path)).collect();
    // A file that has moved into a folder still ends with its old path.
    let moved_to = whole.and_then(|path| history.departure(path)?.to).map(|to| to.path);
    let is_bare = !named.path.contains('/');
    match (&present[..], &fitting[..]) {
        _ if history.has(&beside) => present.iter().copied().find(|path| *path == beside),
        ([only], _) if !is_bare && moved_to == Some(only) => whole,
        ([only], _) => Some(only),
        ([], _) if whole.is_some() => whole,
        ([], [only]) if !is_bare => Some(only),
        _ => None,
    }
}

/// Whether the passage needs the file to be there. An example, a record of what was done and a
/// plan to remove the file do not.
fn counts_on_file(mention: &Mention, block: &Block) -> bool {
    let Mention { entity, source, named, .. } = mention;
    if block.form == Form::Code || block.is_ticked == Some(true) {
        return false;
    }
    if Arc::ptr_eq(source, &entity.source) {
        let at = named.span.start;
        let role = entity.section_at(at).and_then(|section| section.role);
        let is_done = entity.steps.iter().any(|step| step.done && step.span.contains(&at));
        if is_done || role == Some(SectionRole::Resolution) {
            return false;
        }
    }
    let passage = source.text[block.span.clone()].to_lowercase();
    let mut words =
        passage.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
    !words.any(|word| {
        word.chars().all(char::is_alphabetic) && LEAVING.iter().any(|start| word.starts_with(start))
    })
}

/// Whether it came about after the base: the file left its path, or the text came to name it.
fn is_news(inquiry: &Inquiry, mention: &Mention) -> bool {
    let Some(base) = inquiry.history.facts.base else { return true };
    let written = &mention.source.text[mention.named.span.clone()];
    mention.departure.last_time > base
        || inquiry
            .text_at(&mention.source.path, base)
            .is_none_or(|then| !then.text.contains(written))
}
