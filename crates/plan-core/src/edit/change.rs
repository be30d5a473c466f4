//! What an edit hands to the host.

use crate::format::{Config, Document};
use crate::graph::Workspace;
use crate::text::{Encoding, revision};

/// The result of an edit, with the files that it changes. They are to be saved all or not at all.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edited<T> {
    /// What the operation reports.
    pub output: T,
    /// One entry per file. A file whose bytes stay the same has none.
    pub changes: Vec<Change>,
}

impl<T> Edited<T> {
    /// Pairs a result with its changes.
    #[doc(hidden)]
    pub fn new(output: T, changes: Vec<Change>) -> Self {
        Self { output, changes }
    }
}

/// One file to write or remove.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    path: String,
    expected: Option<String>,
    content: Content,
    pub(super) moved_from: Option<String>,
    pub(super) deleted: Vec<DeletedEntity>,
}

/// An entity that a change deletes.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeletedEntity {
    /// Its id, under which any claim on it is kept.
    pub id: String,
    /// The ids that stay used, as its own source writes them.
    pub used_ids: Vec<String>,
    /// Its own folder, which is to go if no file is left in it.
    pub folder: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Content {
    Removed,
    /// The edit has parsed it already, so that nobody need do so again.
    Parsed(Document),
    Text(String),
}

impl Change {
    /// A change of the host's own making: `text` is the new content, or `None` to remove the file.
    #[doc(hidden)]
    pub fn new(path: String, expected_revision: Option<String>, text: Option<String>) -> Self {
        let content = text.map_or(Content::Removed, Content::Text);
        Self { path, expected: expected_revision, content, moved_from: None, deleted: Vec::new() }
    }

    /// The file as it will be, unless it is removed.
    #[doc(hidden)]
    pub fn document(&self, config: &Config) -> Option<Document> {
        match &self.content {
            Content::Removed => None,
            Content::Parsed(document) => Some(document.clone()),
            Content::Text(text) => Some(Document::parse(&self.path, text.as_str(), config)),
        }
    }

    fn text_and_encoding(&self) -> Option<(&str, Encoding)> {
        match &self.content {
            Content::Removed => None,
            Content::Parsed(document) => Some((document.text(), document.source.encoding)),
            Content::Text(text) => Some((text, Encoding::Utf8)),
        }
    }

    pub(crate) fn between(
        path: &str,
        old: Option<&Document>,
        new: Option<&Document>,
    ) -> Option<Self> {
        let expected = old.map(Document::revision);
        (expected != new.map(Document::revision)).then(|| Self {
            path: path.to_owned(),
            expected: expected.map(str::to_owned),
            content: new.cloned().map_or(Content::Removed, Content::Parsed),
            moved_from: None,
            deleted: Vec::new(),
        })
    }

    /// What makes `old` into `new`, which may have another path.
    pub(crate) fn replacing(old: &Document, new: &Document) -> Vec<Self> {
        if old.path() == new.path() {
            return Vec::from_iter(Self::between(old.path(), Some(old), Some(new)));
        }
        let moved_from = Some(old.path().to_owned());
        let added = Self::between(new.path(), None, Some(new)).map(|it| Self { moved_from, ..it });
        added.into_iter().chain(Self::between(old.path(), Some(old), None)).collect()
    }

    /// What takes `changes` back, which were computed from `before`. It is empty if the bytes of
    /// some old file cannot be written again just as they were.
    #[doc(hidden)]
    pub fn reversed(changes: &[Self], before: &Workspace) -> Vec<Self> {
        let mut reversed = Vec::new();
        for change in changes {
            let old = before.document(&change.path).cloned();
            let heir = changes.iter().find(|other| other.moved_from() == Some(&change.path));
            let back = Self {
                path: change.path.clone(),
                expected: change.bytes().map(|bytes| revision(&bytes)),
                content: old.map_or(Content::Removed, Content::Parsed),
                moved_from: heir.map(|heir| heir.path.clone()),
                deleted: Vec::new(),
            };
            if back.bytes().map(|bytes| revision(&bytes)) != change.expected {
                return Vec::new();
            }
            reversed.push(back);
        }
        reversed
    }

    /// The path from the project root.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The [`revision`](crate::revision) that the file must still have, or `None` if it must not exist.
    pub fn expected_revision(&self) -> Option<&str> {
        self.expected.as_deref()
    }

    /// For a file that is renamed, its old path, which another change removes. Keep its permissions.
    pub fn moved_from(&self) -> Option<&str> {
        self.moved_from.as_deref()
    }

    /// The entities that this change deletes.
    #[doc(hidden)]
    pub fn deleted(&self) -> &[DeletedEntity] {
        &self.deleted
    }

    /// The bytes to write, in the file's own encoding, or `None` to remove it.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.text_and_encoding().map(|(text, encoding)| encoding.encode(text))
    }

    /// The content to write as text. It starts with U+FEFF if the file has a byte order mark.
    pub fn text(&self) -> Option<String> {
        let (text, encoding) = self.text_and_encoding()?;
        let mark = if encoding == Encoding::Utf8 { "" } else { "\u{FEFF}" };
        Some([mark, text].concat())
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use crate::ops::UpdateInput;
    use crate::testing::*;

    #[test]
    fn a_change_can_cross_threads_and_catch_unwind() {
        fn path_of(
            change: impl Send + Sync + UnwindSafe + RefUnwindSafe + Into<super::Change>,
        ) -> String {
            change.into().path().to_owned()
        }
        let mut update = UpdateInput::new("WORK-001");
        update.note = Some("a".into());
        let mut edited = workspace(&[item("WORK-001", "", "")]).update(&update).unwrap();
        assert_eq!(path_of(edited.changes.remove(0)), "plan/WORK-001-a.md");
    }
}
