//! What an edit hands to the host.

use crate::Document;
use crate::text::Encoding;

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
    pub(crate) fn new(output: T, changes: Vec<Change>) -> Self {
        Self { output, changes }
    }
}

/// One file to write or remove.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    path: String,
    expected: Option<String>,
    text: Option<String>,
    encoding: Encoding,
    moved_from: Option<String>,
}

impl Change {
    /// A change of the host's own making: `text` is the new content, or `None` to remove the file.
    #[doc(hidden)]
    pub fn new(path: String, expected_revision: Option<String>, text: Option<String>) -> Self {
        Self { path, expected: expected_revision, text, encoding: Encoding::Utf8, moved_from: None }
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
            text: new.map(|document| document.text().to_owned()),
            encoding: new.map(|document| document.source.encoding).unwrap_or_default(),
            moved_from: None,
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

    /// The bytes to write, in the file's own encoding, or `None` to remove it.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        self.text.as_deref().map(|text| self.encoding.encode(text))
    }

    /// The same as text, starting with U+FEFF if the file has a byte order mark.
    pub fn text(&self) -> Option<String> {
        let mark = if self.encoding == Encoding::Utf8 { "" } else { "\u{FEFF}" };
        self.text.as_deref().map(|text| [mark, text].concat())
    }
}
