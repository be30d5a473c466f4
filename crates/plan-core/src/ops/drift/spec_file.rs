//! What a spec, and each of its requirements, said in each version of its file.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::history::Version;
use super::inquiry::{Inquiry, label_of};
use super::wording::Wording;
use crate::model::Entity;

/// Two requirements with different labels are one if they share this much of their words.
const SAME_REQUIREMENT: f64 = 0.5;

/// The versions of a file that holds a spec. The last is today's, and each is read when it is first needed.
pub(super) struct SpecFile<'i, 'a> {
    pub inquiry: &'i Inquiry<'a>,
    pub path: &'a str,
    pub versions: Vec<Version<'a>>,
    prose: Vec<OnceCell<Option<Wording>>>,
    requirements: Vec<OnceCell<Requirements>>,
}

/// The requirements in one version of a file.
#[derive(Default)]
struct Requirements {
    /// Each with its label.
    all: Vec<(String, Wording)>,
    /// The index of each by its gist.
    by_gist: HashMap<String, usize>,
}

impl<'i, 'a> SpecFile<'i, 'a> {
    pub(super) fn new(inquiry: &'i Inquiry<'a>, path: &'a str) -> Self {
        let versions = inquiry.history.versions(path);
        let prose = versions.iter().map(|_| OnceCell::new()).collect();
        let requirements = versions.iter().map(|_| OnceCell::new()).collect();
        Self { inquiry, path, versions, prose, requirements }
    }

    /// Whether a version differs from the one before it in more than its fields and its boxes.
    pub(super) fn changes_body(&self, index: usize) -> bool {
        let body = |index: usize| {
            let file = self.inquiry.parsed(self.path, &self.versions[index])?;
            Some(file.entities.first()?.body_text().replace("[x]", "[ ]"))
        };
        body(index).is_none_or(|after| body(index - 1) != Some(after))
    }

    /// What `source` said in an earlier version, if it was there.
    pub(super) fn then(&self, index: usize, source: &Entity, today: &Wording) -> Option<&Wording> {
        if source.owner().is_none() {
            let read = || {
                let file = self.inquiry.parsed(self.path, &self.versions[index])?;
                Some(wording_of(self.inquiry, file.entities.first()?))
            };
            return self.prose[index].get_or_init(read).as_ref();
        }
        // Requirements are renumbered, so their words say more about which is which than their labels.
        let old = self.requirements(index);
        if let Some(&same) = old.by_gist.get(&today.gist) {
            return Some(&old.all[same].1);
        }
        let present = &self.requirements(self.versions.len() - 1).by_gist;
        let changed = old.all.iter().filter(|(_, text)| !present.contains_key(&text.gist));
        let scored = changed.clone().map(|(_, text)| (text.likeness(today), text));
        let nearest = scored.filter(|(score, _)| *score >= SAME_REQUIREMENT);
        let nearest = nearest.max_by(|a, b| a.0.total_cmp(&b.0));
        let labelled = changed.clone().find(|(label, _)| label == label_of(source));
        match (labelled, nearest) {
            (Some((_, text)), Some((score, other))) if text.likeness(today) < score => Some(other),
            (Some((_, text)), _) | (None, Some((_, text))) => Some(text),
            (None, None) => None,
        }
    }

    /// What the requirement with the label of `source` said in an earlier version, if it was there.
    pub(super) fn labelled_then(&self, index: usize, source: &Entity) -> Option<&Wording> {
        let mut old = self.requirements(index).all.iter();
        old.find(|(label, _)| label == label_of(source)).map(|(_, text)| text)
    }

    fn requirements(&self, index: usize) -> &Requirements {
        self.requirements[index].get_or_init(|| {
            let mut read = Requirements::default();
            let Some(file) = self.inquiry.parsed(self.path, &self.versions[index]) else {
                return read;
            };
            for requirement in &file.requirements {
                let wording = wording_of(self.inquiry, requirement);
                read.by_gist.insert(wording.gist.clone(), read.all.len());
                read.all.push((label_of(requirement).to_owned(), wording));
            }
            read
        })
    }
}

/// What a spec says, or a requirement after its label.
pub(super) fn wording_of(inquiry: &Inquiry, entity: &Entity) -> Wording {
    let mut span = entity.body.clone();
    if entity.owner().is_some() {
        span.start = entity.head.end.clamp(span.start, span.end);
        // What closes a label such as `**R3:**` is no part of the text.
        let text = entity.text(span.clone());
        let rest = text.trim_start_matches([':', '*']);
        if rest.starts_with(' ') {
            span.start = span.end - rest.len();
        }
    }
    Wording::of(inquiry, entity, span)
}
