//! A file's decoded text, and how to get back to its bytes.

use std::sync::OnceLock;

use super::position::{ColumnUnit, Landmark, STRIDE, TextPosition, TextRange};
use super::{Span, lines};

/// The revision of a file with these bytes, as `show` reports it and an edit expects it.
///
/// It detects change; it is not a cryptographic hash.
pub fn revision(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

/// The text of a file that is UTF-8, or UTF-16 with a byte order mark. The mark is dropped.
pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let source = Source::decode(String::new(), bytes);
    source.undecodable_at.is_none().then_some(source.text)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8WithBom => ["\u{FEFF}", text].concat().into_bytes(),
            Self::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    /// From the project root.
    pub path: String,
    /// Without any byte order mark.
    pub text: String,
    pub encoding: Encoding,
    /// Found on first use, since most queries name none.
    revision: OnceLock<String>,
    /// Where the first byte that could not be decoded stood.
    pub undecodable_at: Option<usize>,
    /// The bytes as they came, if the text cannot give them back.
    undecodable: Option<Vec<u8>>,
    landmarks: OnceLock<Vec<Landmark>>,
}

impl Source {
    pub(crate) fn decode(path: String, bytes: Vec<u8>) -> Self {
        let (encoding, decoded) = match bytes[..] {
            [0xFF, 0xFE, ..] => (Encoding::Utf16Le, utf16(bytes, u16::from_le_bytes)),
            [0xFE, 0xFF, ..] => (Encoding::Utf16Be, utf16(bytes, u16::from_be_bytes)),
            [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8WithBom, utf8(bytes, 3)),
            _ => (Encoding::Utf8, utf8(bytes, 0)),
        };
        let (text, undecodable_at, undecodable) = match decoded {
            Ok(text) => (text, None, None),
            Err(Undecodable { mut text, at, bytes }) => {
                // Without the NULs of a wider encoding, the file's id can still be seen.
                let at = at - text[..at].matches('\0').count();
                text.retain(|c| c != '\0');
                (text, Some(at), Some(bytes))
            }
        };
        let revision = OnceLock::new();
        let landmarks = OnceLock::new();
        Self { path, text, encoding, revision, undecodable_at, undecodable, landmarks }
    }

    /// The [`revision`] of the bytes that it was decoded from.
    pub(crate) fn revision(&self) -> &str {
        self.revision.get_or_init(|| match (self.encoding, &self.undecodable) {
            (Encoding::Utf8, None) => revision(self.text.as_bytes()),
            _ => revision(&self.bytes()),
        })
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.undecodable.clone().unwrap_or_else(|| self.encoding.encode(&self.text))
    }

    /// The position to show in a message. A line ending, and the end of the text, count as the end
    /// of their line.
    pub(crate) fn position(&self, at: usize) -> TextPosition {
        self.position_in(self.within_last_line(at), ColumnUnit::Scalars)
    }

    /// `at`, unless that is after the final line ending, where nothing could be pointed at.
    pub(crate) fn within_last_line(&self, at: usize) -> usize {
        let text = &self.text;
        if at >= text.len() && text.ends_with(lines::BREAK) { text.len() - 1 } else { at }
    }

    pub(crate) fn position_in(&self, at: usize, unit: ColumnUnit) -> TextPosition {
        let text = &self.text;
        let mut at = text.floor_char_boundary(at);
        if text[..at].ends_with('\r') && text[at..].starts_with('\n') {
            at -= 1;
        }
        let known = match at / STRIDE {
            0 => Landmark::default(),
            stride => self.landmarks.get_or_init(|| Landmark::all(text))[stride],
        };
        known.moved_to(text, at).position(unit)
    }

    pub(crate) fn range(&self, span: &Span, unit: ColumnUnit) -> TextRange {
        TextRange {
            start: self.position_in(span.start, unit),
            end: self.position_in(span.end, unit),
        }
    }

    /// `path:line:column`, for messages.
    pub(crate) fn place(&self, at: usize) -> String {
        let TextPosition { line, column } = self.position(at);
        format!("{}:{line}:{column}", self.path)
    }
}

/// What could be made of bytes that are not text, and where in that the trouble starts.
struct Undecodable {
    text: String,
    at: usize,
    bytes: Vec<u8>,
}

/// A wide encoding passes for a narrower one with NULs beside each letter.
fn is_too_narrow(text: &str) -> bool {
    text.bytes().take(4).any(|byte| byte == 0)
}

/// The text after a mark of `skip` bytes.
fn utf8(bytes: Vec<u8>, skip: usize) -> Result<String, Undecodable> {
    let (bytes, at) = match String::from_utf8(bytes) {
        Ok(text) if is_too_narrow(&text[skip..]) => (text.into_bytes(), 0),
        Ok(mut text) => {
            text.drain(..skip);
            return Ok(text);
        }
        Err(error) => {
            let at = error.utf8_error().valid_up_to() - skip;
            (error.into_bytes(), at)
        }
    };
    Err(Undecodable { text: String::from_utf8_lossy(&bytes[skip..]).into_owned(), at, bytes })
}

fn utf16(bytes: Vec<u8>, unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    let (pairs, odd) = bytes[2..].as_chunks();
    let mut text = String::new();
    let mut bad = None;
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        bad = bad.or(decoded.is_err().then_some(text.len()));
        text.push(decoded.unwrap_or(char::REPLACEMENT_CHARACTER));
    }
    match is_too_narrow(&text).then_some(0).or(bad).or((!odd.is_empty()).then_some(text.len())) {
        Some(at) => Err(Undecodable { text, at, bytes }),
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(bytes: impl Into<Vec<u8>>) -> Source {
        Source::decode("a.md".into(), bytes.into())
    }

    #[test]
    fn every_encoding_round_trips() {
        use Encoding::*;
        for encoding in [Utf8, Utf8WithBom, Utf16Le, Utf16Be] {
            let bytes = encoding.encode("né 😀\r\n");
            let read = source(bytes.clone());
            assert_eq!((read.text.as_str(), read.undecodable_at), ("né 😀\r\n", None));
            assert_eq!(read.bytes(), bytes);
        }
    }

    #[test]
    fn undecodable_bytes_are_located() {
        assert_eq!(source(*b"ok\ncaf\xE9").undecodable_at, Some(6));
        assert_eq!(source(*b"\xFF\xFEa\0\0\xD8").undecodable_at, Some(1));
        assert_eq!(source(*b"a\0b\0").undecodable_at, Some(0));
        assert_eq!(source(*b"\xFF\xFE\0\0a\0\0\0").undecodable_at, Some(0), "UTF-32");
        assert_eq!(source(*b"\xEF\xBB\xBFabcd\0\0\xE9z").undecodable_at, Some(4));
        assert_eq!(source(*b"caf\xE9").bytes(), b"caf\xE9");
    }

    #[test]
    fn columns_count_characters_after_any_line_ending() {
        let text = format!("a\r\nb\rc\n{}x", "é".repeat(3000));
        assert_eq!(source(text.clone()).place(text.len() - 1), "a.md:4:3001");
        let split_ending = source(format!("{}\r\nb", "a".repeat(STRIDE - 1)));
        assert_eq!(
            [STRIDE, STRIDE + 1].map(|at| split_ending.place(at)),
            ["a.md:1:1024", "a.md:2:1"]
        );
        assert_eq!(source("").place(0), "a.md:1:1");
        assert_eq!([3, 4].map(|at| source("ab\r\n").place(at)), ["a.md:1:3", "a.md:1:3"]);
    }
}
