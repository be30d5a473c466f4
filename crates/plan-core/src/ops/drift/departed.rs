//! The places where a text that is still meant to be true names a file that has left its path.
//!
//! `path-moved` and `path-gone` both start from these.

use std::collections::HashSet;
use std::sync::Arc;

use super::blocks::{Block, Form, block_at, blocks};
use super::history::{Departure, History};
use super::inquiry::Inquiry;
use super::named_files::{NamedFile, named_files};
use super::overtaken::{Work, is_dated, is_forgotten, is_plan};
use crate::graph::Workspace;
use crate::model::{Entity, Section};
use crate::schema::{EntityType, SectionRole, Stage};
use crate::syntax::review;
use crate::text::{Source, Span, path};

/// The starts of the words with which a text says that a file is to leave its path, or has.
const LEAVING: &[&str] = &[
    "delet",
    "remov",
    "renam",
    "move",
    "moving",
    "relocat",
    "replac",
    "drop",
    "retir",
    "deprecat",
    "former",
    "legacy",
    "originally",
    "previous",
    "supersed",
];

/// Just before a path, these words make the file the place of a change, whatever that change removes.
const WORKING_IN: &[&str] = &["in", "into", "to", "from", "edit", "update", "change", "modify"];

/// How many words on each side of a path may say so.
const NEAR_WORDS: usize = 12;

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
            if !inquiry.wants_all && !is_kept_up(entity, source) {
                continue;
            }
            let mut own = in_text(inquiry, entity, source, span.clone());
            if !own.is_empty() && is_plan(entity, source) {
                let work = Work::on(inquiry, entity, source, span);
                own.retain(|mention| !work.has_overtaken(mention.departure.last_time));
            }
            mentions.extend(own);
        }
    }
    if !inquiry.wants_all {
        // A text may name a deleted file as an example, to tell of its past, or to have it deleted.
        mentions.retain(|mention| mention.departure.to.is_some());
    }
    let mut seen = HashSet::new();
    mentions.retain(|mention| seen.insert((&mention.source.path, mention.named.span.start)));
    mentions.retain(|mention| is_news(inquiry, mention) && !looks_back(inquiry, mention));
    mentions.retain(|mention| !came_with_departure(inquiry, mention));
    mentions.retain(|mention| !is_spent(inquiry, mention));
    let paths: Vec<_> = mentions.iter().map(|mention| mention.path).collect();
    let missing = inquiry.repository.missing(&paths);
    mentions.retain(|mention| missing.contains(mention.path));
    mentions
}

/// Whether people still go by it. A finished item tells of the code as it was, and may stay so.
pub(super) fn is_live(entity: &Entity) -> bool {
    let has_boxes = !entity.steps.is_empty() || !entity.criteria.is_empty();
    let is_worked_off = has_boxes && entity.still_open().is_none();
    if entity.is_shelved || entity.is_retired() {
        return false;
    }
    match entity.kind {
        EntityType::Decision | EntityType::Research => true,
        EntityType::Spec => entity.stage() != Stage::Achieved || entity.status() == "accepted",
        _ => entity.stage() != Stage::Achieved && !is_worked_off,
    }
}

/// Whether a live text is of a sort that people keep true: an accepted spec, or an item whose status
/// they set. One that is open only for want of a tick has often been carried out, as has a draft or
/// a plan, and a decision or a brief is a record of its day.
fn is_kept_up(entity: &Entity, source: &Arc<Source>) -> bool {
    if entity.kind == EntityType::Spec {
        return entity.is_achieved() && !is_plan(entity, source);
    }
    entity.kind.is_task() && entity.derived_status.is_none()
}

/// Its fields, its prose, and the further files that it is written in.
pub(super) fn texts<'a>(plan: &Workspace, entity: &'a Entity) -> Vec<(&'a Arc<Source>, Span)> {
    let mut texts = around_review(&entity.source, entity.body.clone());
    let fields = entity.attributes.iter().filter(|field| field.span.end <= entity.body.start);
    texts.extend(fields.map(|field| (&entity.source, field.span.clone())));
    for attachment in &entity.attachments {
        // The items that a file lists speak for themselves.
        let file = plan.document(&attachment.source.path);
        if file.is_some_and(|file| file.entities().is_empty()) {
            texts.extend(around_review(&attachment.source, attachment.span.clone()));
        }
    }
    texts
}

/// What a review says of a file is about the day of that review.
fn around_review(source: &Arc<Source>, span: Span) -> Vec<(&Arc<Source>, Span)> {
    match review::within(&source.text, &span) {
        Some(review) => vec![(source, span.start..review.start), (source, review.end..span.end)],
        None => vec![(source, span)],
    }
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
    // An old decision is a record of its day, and only its links are still followed.
    let is_record = entity.kind == EntityType::Decision && is_forgotten(inquiry, source);
    mentions.retain(|mention| {
        let to = mention.departure.to;
        let knows_new_place =
            to.is_some_and(|to| present.contains(to.path) || to.path == source.path);
        let block = block_at(&blocks, mention.named.span.start);
        let is_background = mention.departure.to.is_none()
            && (is_record && !mention.named.is_link || leads_to_decision(mention));
        let counts =
            block.is_some_and(|block| counts_on_file(entity, source, &mention.named, block));
        counts && !knows_new_place && !is_background
    });
    mentions
}

/// Whether it is in the part of a decision that tells how things stood, and what else was considered.
fn leads_to_decision(Mention { entity, source, named, .. }: &Mention) -> bool {
    if entity.kind != EntityType::Decision || !Arc::ptr_eq(source, &entity.source) {
        return false;
    }
    let Some(section) = entity.section_at(named.span.start) else { return false };
    // Only some formats give their sections roles.
    let is_called = |section: &Section, start| section.title.to_lowercase().starts_with(start);
    let decides = |section: &&Section| {
        is_called(section, "decision") && !is_called(section, "decision driver")
    };
    let decision = entity.sections.iter().find(decides);
    is_called(section, "context") || decision.is_some_and(|one| section.span.start < one.span.start)
}

/// The path that a name in the file `from` means, if only one that git has had fits.
pub(super) fn meant<'a>(history: &History<'a>, from: &str, named: &NamedFile) -> Option<&'a str> {
    let fitting: Vec<_> = history.ending_with(&named.path).collect();
    let whole = fitting.iter().copied().find(|path| *path == named.path);
    if named.is_link || whole.is_some_and(|path| history.has(path)) {
        return whole;
    }
    let beside = path::join(path::parent(from), &named.path);
    let is_rival = |path: &&str| history.has(path) && (whole.is_none() || !path.starts_with("../"));
    let present: Vec<_> = fitting.iter().copied().filter(is_rival).collect();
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
pub(super) fn counts_on_file(
    entity: &Entity,
    source: &Arc<Source>,
    named: &NamedFile,
    block: &Block,
) -> bool {
    // Outside code, a name without a folder may be that of a product.
    let is_marked = source.text[..named.span.start].ends_with('`');
    let is_word = !is_marked && !named.is_link && !named.path.contains('/');
    if is_word || block.form == Form::Code || block.is_ticked == Some(true) {
        return false;
    }
    let mut done =
        entity.steps.iter().filter(|step| step.done && Arc::ptr_eq(source, &step.source));
    let is_done = done.any(|step| step.span.contains(&named.span.start));
    if is_done || role_at(entity, source, named) == Some(SectionRole::Resolution) {
        return false;
    }
    let before = source.text[block.span.start..named.span.start].split_whitespace().rev();
    let after = source.text[named.span.end.min(block.span.end)..block.span.end].split_whitespace();
    let next = after.clone().find(|word| *word != "`");
    if next.is_some_and(|word| ["→", "->"].contains(&word)) {
        return false;
    }
    entity.kind.is_task() && is_place_of_work(before.clone())
        || !before.take(NEAR_WORDS).chain(after.take(NEAR_WORDS)).any(tells_of_leaving)
}

/// Goes by the words before a path, nearest first. "Remove the flag from" needs the file, and
/// "moved from" does not.
fn is_place_of_work<'t>(before: impl Iterator<Item = &'t str>) -> bool {
    let mut words = before.filter(|word| word.contains(char::is_alphabetic));
    let leads_in = |word: &str| WORKING_IN.iter().any(|one| one.eq_ignore_ascii_case(word));
    words.next().is_some_and(leads_in) && !words.next().is_some_and(tells_of_leaving)
}

fn role_at(entity: &Entity, source: &Arc<Source>, named: &NamedFile) -> Option<SectionRole> {
    entity.section_at(named.span.start).filter(|_| Arc::ptr_eq(source, &entity.source))?.role
}

fn tells_of_leaving(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let has_start = LEAVING.iter().any(|start| word.starts_with(start));
    has_start && word.chars().all(char::is_alphabetic) || ["old", "was", "exists"].contains(&&*word)
}

/// Whether the text was written about a file that was gone by then. Only work that is still to be
/// done cannot mean to do that.
fn looks_back(inquiry: &Inquiry, mention: &Mention) -> bool {
    let is_gone = mention.departure.to.is_none();
    let before = mention.departure.last_time.saturating_sub(1);
    is_gone
        && !mention.entity.kind.is_task()
        && inquiry.history.has(&mention.source.path)
        && !was_written_by(inquiry, mention, before)
}

/// Whether the text was first committed together with the move or the deletion. It is then likely to
/// be the plan for that very change.
fn came_with_departure(inquiry: &Inquiry, mention: &Mention) -> bool {
    let time = mention.departure.last_time;
    let versions = inquiry.history.versions(&mention.source.path);
    inquiry.history.commit(time).is_some() && versions.first().is_some_and(|one| one.time == time)
}

/// Whether a brief named the file long ago, or when it was not there. It then proposed the file, and
/// did not describe it. A file that came in the same commit may have been made on its advice.
fn is_spent(inquiry: &Inquiry, mention: &Mention) -> bool {
    if mention.entity.kind != EntityType::Research {
        return false;
    }
    let history = &inquiry.history;
    let written = &mention.source.text[mention.named.span.clone()];
    let versions = history.versions(&mention.source.path);
    let first = versions
        .iter()
        .find(|version| inquiry.text(version).is_some_and(|then| then.text.contains(written)));
    first.is_some_and(|first| {
        // A file that moved there in that commit is not new, as when `--fix` follows a move.
        let is_new = history.made_at(mention.path) == Some(first.time) && first.time > 0;
        is_new
            || !history.had_at(mention.path, first.time)
            || is_dated(inquiry, mention.entity, first.time)
    })
}

fn was_written_by(inquiry: &Inquiry, mention: &Mention, time: usize) -> bool {
    let written = &mention.source.text[mention.named.span.clone()];
    inquiry.text_at(&mention.source.path, time).is_some_and(|then| then.text.contains(written))
}

/// Whether it came about after the base: the file left its path, or the text came to name it.
fn is_news(inquiry: &Inquiry, mention: &Mention) -> bool {
    let Some(base) = inquiry.history.facts.base else { return true };
    mention.departure.last_time > base || !was_written_by(inquiry, mention, base)
}
