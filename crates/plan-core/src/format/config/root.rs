//! What the settings ask about a project, and the answers that they got.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound;

use crate::format::Document;
use crate::text::sorted_set;
use crate::text::{Source, path, revision};
use crate::{Error, ErrorCode, Result, limits};

/// A project as its host sees it. Paths are from its root.
pub trait Root {
    /// The bytes of a file, if it is there.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>>;

    /// Whether there is a folder at `path`.
    fn has_folder(&self, path: &str) -> bool;

    /// The paths of the files that lie directly in a folder, in order.
    fn files_in(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}

impl dyn Root + '_ {
    /// The text of a configuration file, if it is there.
    pub(in crate::format) fn read_text(&self, path: &str) -> Result<Option<Source>> {
        let Some(bytes) = self.read(path)? else { return Ok(None) };
        if bytes.len() > limits::FILE_BYTES {
            let message =
                format!("{path}: the file is over the limit of {} MiB", limits::FILE_BYTES >> 20);
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
        Ok(Some(Source::decode(path.to_owned(), bytes)))
    }
}

impl Root for BTreeMap<String, Vec<u8>> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.get(path).cloned())
    }

    fn has_folder(&self, path: &str) -> bool {
        has_file_in(self, path)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        directly_in(folder, &mut self.keys())
    }
}

impl Root for BTreeMap<String, Document> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.get(path).map(|document| document.source.bytes()))
    }

    fn has_folder(&self, path: &str) -> bool {
        has_file_in(self, path)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        directly_in(folder, &mut self.keys())
    }
}

fn directly_in(folder: &str, files: &mut dyn Iterator<Item = &String>) -> Vec<String> {
    let is_in = |file: &&String| path::relative(file, folder).is_some_and(|n| !n.contains('/'));
    files.filter(is_in).cloned().collect()
}

fn has_file_in<T>(files: &BTreeMap<String, T>, folder: &str) -> bool {
    let start = path::join(folder, "");
    let mut later = files.range::<str, _>((Bound::Included(&*start), Bound::Unbounded));
    later.next().is_some_and(|(path, _)| path.starts_with(&start))
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Answers {
    /// The revision of each file, or `None` if it was not there.
    files: HashMap<String, Option<String>>,
    folders: HashMap<String, bool>,
    /// Each folder that was listed, with its files.
    listings: Vec<(String, Vec<String>)>,
}

impl Answers {
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        sorted_set(self.files.keys().map(String::as_str)).into_iter()
    }

    pub(super) fn revision(&self, path: &str) -> Option<&str> {
        self.files.get(path)?.as_deref()
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &str> {
        sorted_set(self.folders.keys().map(String::as_str)).into_iter()
    }

    pub(super) fn are_outdated_by(&self, changed: &str, root: &dyn Root) -> bool {
        let has_come_or_gone = |(folder, was_there): (&String, &bool)| {
            path::relative(changed, folder).is_some() && root.has_folder(folder) != *was_there
        };
        let has_other_files = |(folder, files): &(String, Vec<String>)| {
            path::relative(changed, folder).is_some() && root.files_in(folder) != *files
        };
        self.files.contains_key(changed)
            || self.folders.iter().any(has_come_or_gone)
            || self.listings.iter().any(has_other_files)
    }
}

/// Passes each question on, and notes its answer.
pub(super) struct Recorder<'a> {
    root: &'a dyn Root,
    answers: RefCell<Answers>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(root: &'a dyn Root) -> Self {
        Self { root, answers: RefCell::default() }
    }

    pub(super) fn into_answers(self) -> Answers {
        self.answers.into_inner()
    }
}

impl Root for Recorder<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let bytes = self.root.read(path)?;
        self.answers.borrow_mut().files.insert(path.to_owned(), bytes.as_deref().map(revision));
        Ok(bytes)
    }

    fn has_folder(&self, path: &str) -> bool {
        let is_there = self.root.has_folder(path);
        self.answers.borrow_mut().folders.insert(path.to_owned(), is_there);
        is_there
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let files = self.root.files_in(folder);
        self.answers.borrow_mut().listings.push((folder.to_owned(), files.clone()));
        files
    }
}
