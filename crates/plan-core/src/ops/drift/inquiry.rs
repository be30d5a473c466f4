//! All that a kind of drift may ask about: the plan, its files as they were, and the repository.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::accepted::Accepted;
use super::blocks::Form;
use super::facts::{Content, Repository};
use super::history::{History, Version, current_at};
use super::{DriftGap, DriftKind};
use crate::format::{Document, Linked};
use crate::graph::Workspace;
use crate::model::Entity;
use crate::text::Source;
use crate::text::words::several;

/// A version of a file, by its path and its content.
type Key<'a> = (&'a str, &'a Content);

pub(super) struct Inquiry<'a> {
    pub plan: &'a Workspace,
    pub history: History<'a>,
    pub repository: &'a dyn Repository,
    pub accepted: &'a Accepted,
    /// Whether the less sure signs are asked for too.
    pub wants_all: bool,
    /// What the ids and the labels of requirements start with, such as `WORK` and `FR`.
    pub prefixes: HashSet<&'a str>,
    /// The gist of each passage that has been seen.
    pub gists: RefCell<HashMap<(Form, String), String>>,
    texts: RefCell<HashMap<Key<'a>, Option<Rc<Source>>>>,
    parsed: RefCell<HashMap<Key<'a>, Option<Rc<Linked>>>>,
    /// The files of which a version was needed, and could not be had.
    lacking: RefCell<Vec<&'a str>>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(
        plan: &'a Workspace,
        history: History<'a>,
        repository: &'a dyn Repository,
        accepted: &'a Accepted,
        wants_all: bool,
    ) -> Self {
        let graph = plan.entity_graph();
        let labels = graph.requirements().filter_map(|(_, one)| prefix_of(label_of(one)));
        let prefixes = labels.chain(plan.config().id_prefixes());
        Self {
            prefixes: prefixes.collect(),
            plan,
            history,
            repository,
            accepted,
            wants_all,
            gists: RefCell::default(),
            texts: RefCell::default(),
            parsed: RefCell::default(),
            lacking: RefCell::default(),
        }
    }

    fn bytes(&self, version: &Version<'a>) -> Option<Vec<u8>> {
        let bytes = self.repository.read(version.path, version.content);
        if bytes.is_none() {
            self.lacking.borrow_mut().push(version.path);
        }
        bytes
    }

    /// The text of a version of any file.
    pub(super) fn text(&self, version: &Version<'a>) -> Option<Rc<Source>> {
        let read = || Some(Rc::new(Source::decode(version.path.to_owned(), self.bytes(version)?)));
        let mut texts = self.texts.borrow_mut();
        texts.entry((version.path, version.content)).or_insert_with(read).clone()
    }

    /// The text that the file which is at `path` today had at `time`, if it was there.
    pub(super) fn text_at(&self, path: &str, time: usize) -> Option<Rc<Source>> {
        let versions = self.history.versions(path);
        self.text(&versions[current_at(&versions, time)?])
    }

    /// The entities and the requirements in a version of the plan's file that is at `path` today.
    pub(super) fn parsed(&self, path: &str, version: &Version<'a>) -> Option<Rc<Linked>> {
        let config = self.plan.config();
        // Its folder may say how far along it was. A folder that is no longer read says nothing.
        let is_same_source = config.source_index(version.path) == config.source_index(path);
        let path = if is_same_source { version.path } else { path };
        let read = || {
            let document = Document::parse(path, self.bytes(version)?, config);
            Some(Rc::new(Linked::of(config, [&document].into_iter())))
        };
        let mut parsed = self.parsed.borrow_mut();
        parsed.entry((version.path, version.content)).or_insert_with(read).clone()
    }

    /// What must be said about the versions that were asked for in vain, and about the plan's files
    /// that git knows nothing of.
    pub(super) fn not_checked(&self) -> Vec<DriftGap> {
        let mut gaps = Vec::new();
        let mut lacking = self.lacking.borrow().clone();
        lacking.sort_unstable();
        lacking.dedup();
        if !lacking.is_empty() {
            let reason = format!("this clone lacks earlier versions of {}", several(&lacking));
            let hint = "if it is a partial clone, run `git fetch --refetch --no-filter`";
            gaps.push(DriftGap::new(DriftKind::ALL, reason, hint));
        }
        let entities = self.plan.entity_graph().entities();
        let mut unknown: Vec<_> = entities.map(|(_, entity)| entity.path()).collect();
        unknown.dedup();
        unknown.retain(|path| !self.history.has(path));
        if !unknown.is_empty() {
            let reason = format!("the project's repository does not have {}", several(&unknown));
            let hint =
                "a file that is ignored, linked in or in another repository has no past here";
            let kinds = [DriftKind::SourceChanged, DriftKind::CitationChanged];
            gaps.push(DriftGap::new(&kinds, reason, hint));
        }
        gaps
    }
}

/// The id of a requirement, without that of its spec.
pub(super) fn label_of(requirement: &Entity) -> &str {
    requirement.id.rsplit(['/', '#']).next().unwrap_or_default()
}

/// What stands before the number in an id or a label such as `WORK-012` or `R3`.
pub(super) fn prefix_of(word: &str) -> Option<&str> {
    let (prefix, _) = word.split_once(|c: char| c.is_ascii_digit())?;
    Some(prefix.trim_end_matches('-')).filter(|prefix| prefix.starts_with(char::is_uppercase))
}
