//! What one line starts. Every `None` means that only the full parser can tell.

use crate::syntax::mask::{self, NO_BREAK_SPACE};
use crate::syntax::tag::Tag;
use crate::text::lines;

pub(super) struct Line<'a> {
    text: &'a str,
    /// How far it has been read.
    pub at: usize,
    /// Before the line ending.
    pub end: usize,
    /// Where the next line starts.
    pub next: usize,
}

pub(super) enum Start {
    /// A blank line, a rule or an underline.
    Nothing,
    Text,
    Quote,
    Item {
        marker: usize,
        indent: usize,
    },
    Heading(usize),
    /// With the length of its marker.
    Fence(usize),
    /// A tag that is a block of its own, and where it ends.
    Tag(usize),
    /// A comment that starts at the margin.
    Comment,
}

impl<'a> Line<'a> {
    /// The rest of a line that ends in LF or CRLF.
    pub(super) fn at(text: &'a str, at: usize) -> Self {
        let bytes = text.as_bytes();
        let (end, next) = match memchr::memchr(b'\n', &bytes[at..]).map(|length| at + length) {
            Some(end) if end > at && bytes[end - 1] == b'\r' => (end - 1, end + 1),
            Some(end) => (end, end + 1),
            None => (text.len(), text.len()),
        };
        Self { text, at, end, next }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..self.end]
    }

    /// The spaces that come next. A tab has no fixed width.
    fn indent(&self) -> Option<usize> {
        let spaces = run(self.rest(), b' ');
        (self.rest().get(spaces) != Some(&b'\t')).then_some(spaces)
    }

    pub(super) fn enter_quote(&mut self) -> Option<bool> {
        let indent = self.indent()?;
        let inside = indent < 4 && self.rest().get(indent) == Some(&b'>');
        if inside {
            self.at += indent + 1;
            self.at += self.indent()?.min(1);
        }
        Some(inside)
    }

    pub(super) fn enter_item(&mut self, indent: usize) -> Option<bool> {
        let spaces = run(self.rest(), b' ');
        if spaces >= indent || spaces == self.rest().len() {
            self.at += spaces.min(indent);
            return Some(true);
        }
        self.indent().map(|_| false)
    }

    /// Whether it closes the fence that `marker` opened.
    pub(super) fn closes(&self, marker: &str) -> Option<bool> {
        let text = self.rest().trim_ascii_start();
        let length = run(text, marker.as_bytes()[0]);
        if length < marker.len() || !text[length..].trim_ascii_end().is_empty() {
            return Some(false);
        }
        (!text.contains(&b'\t')).then_some(self.indent()? < 4)
    }

    pub(super) fn opens_long_tag(&self) -> bool {
        let text = self.rest().trim_ascii_start();
        text.starts_with(b"{%") && Tag::read(self.text, self.end - text.len()).span.end > self.end
    }

    /// Steps to the next block's first character, or into the next container.
    ///
    /// Some blocks cannot start where the line `continues` a paragraph, and more cannot when it is
    /// also `beside` it, in the same container.
    pub(super) fn start(&mut self, continues: bool, beside: bool) -> Option<Start> {
        let indent = self.indent()?;
        self.at += indent;
        let rest = self.rest();
        let Some(&first) = rest.first() else { return Some(Start::Nothing) };
        if first == b'{'
            && rest.starts_with(b"{%")
            && lines::is_first(self.text, self.at)
            && let Some(tag) = mask::block_tag(self.text, self.at)
        {
            return (indent < 4).then_some(Start::Tag(tag.end));
        }
        if indent >= 4 {
            return continues.then_some(Start::Text);
        }
        if first.is_ascii_alphabetic() || matches!(first, b'[' | b'|') {
            return Some(Start::Text);
        }
        if rest.starts_with(b"<!--") {
            let is_at_margin = self.at == 0 || self.text.as_bytes()[self.at - 1] == b'\n';
            return is_at_margin.then_some(Start::Comment);
        }
        let signs = rest.iter().take_while(|byte| is_marker_sign(**byte)).count();
        // The first is a space to us, and others that Unicode has are trimmed from an item's text.
        if rest[signs..].starts_with(NO_BREAK_SPACE.as_bytes())
            || self.text[self.at..].starts_with(char::is_whitespace)
        {
            return None;
        }
        let length = run(rest, first);
        let is_only_that = || rest[length..].iter().all(|&byte| byte == b' ');
        let ends_marker = |at: usize| matches!(rest.get(at), None | Some(b' ' | b'\t'));
        match first {
            b'>' => self.enter_quote().map(|_| Start::Quote),
            b'#' if length <= 6 && ends_marker(length) => Some(Start::Heading(length)),
            b'~' if length >= 3 => Some(Start::Fence(length)),
            b'`' if length >= 3 && !rest[length..].contains(&b'`') => Some(Start::Fence(length)),
            b'-' | b'=' if beside && is_only_that() => Some(Start::Nothing),
            b'-' | b'*' | b'_' if length >= 3 && is_only_that() => Some(Start::Nothing),
            // Perhaps a rule with gaps, or an empty item.
            b'-' | b'*' | b'_' | b'='
                if rest.iter().all(|&byte| byte == first || byte == b' ' || byte == b'\t') =>
            {
                None
            }
            b'-' | b'*' | b'+' if ends_marker(1) => self.item(indent, 1),
            b'0'..=b'9' => {
                let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
                if !matches!(rest.get(digits), Some(b'.' | b')')) || !ends_marker(digits + 1) {
                    Some(Start::Text)
                } else if digits > 8 || first == b'0' && digits > 1 {
                    None
                } else if beside && rest[..digits] != *b"1" {
                    Some(Start::Text)
                } else {
                    self.item(indent, digits + 1)
                }
            }
            _ => Some(Start::Text),
        }
    }

    fn item(&mut self, indent: usize, marker_length: usize) -> Option<Start> {
        let marker = self.at;
        self.at += marker_length;
        let gap = self.indent()?;
        self.at += gap;
        let indent = indent + marker_length + gap;
        (gap <= 4 && self.at < self.end).then_some(Start::Item { marker, indent })
    }
}

fn run(bytes: &[u8], of: u8) -> usize {
    bytes.iter().take_while(|&&byte| byte == of).count()
}

fn is_marker_sign(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'#' | b'-' | b'*' | b'+' | b'.' | b')')
}
