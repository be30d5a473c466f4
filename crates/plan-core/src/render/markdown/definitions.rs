//! The definitions of reference links, such as `[guide]: https://example.com`.
//!
//! One may stand anywhere in a file, but the parser sees one part of the file at a time. So each
//! part is given the definitions that it names.

use std::collections::{HashMap, HashSet};

use pulldown_cmark::Parser;

use super::as_commonmark;
use super::guard::GUARD;
use crate::render::html::printable;
use crate::render::slots::OPEN;
use crate::text::words::squeeze;

/// Every link repeats its definition, so a long one that is used often could fill the memory.
const EXPANDED_BYTES: usize = 4 << 20;

pub(in crate::render) struct Definitions {
    /// By label, the destination and title as Markdown on one line.
    targets: HashMap<String, String>,
    bytes_left: usize,
}

impl Definitions {
    pub(in crate::render) fn of(markdown: &str) -> Self {
        let mut targets = HashMap::new();
        if markdown.contains("]:") {
            let markdown = as_commonmark(markdown);
            for (label, definition) in Parser::new(&markdown).reference_definitions().iter() {
                let mut target = format!("<{}>", literal(&definition.dest));
                // A title with a tag in it holds a marker, which must not be escaped into text.
                let title = definition.title.as_ref().filter(|title| !title.contains(OPEN));
                if let Some(title) = title {
                    target += &format!(" \"{}\"", literal(title));
                }
                targets.insert(key(label), target);
            }
        }
        Self { targets, bytes_left: EXPANDED_BYTES }
    }

    /// `markdown`, after the definitions of the labels in it.
    pub(super) fn prepend_to(&mut self, markdown: &str) -> String {
        let mut lines = String::new();
        let mut added = HashSet::new();
        for label in bracketed(markdown) {
            let Some((key, target)) = self.targets.get_key_value(&key(label)) else { continue };
            if target.len() <= self.bytes_left && added.insert(key) {
                self.bytes_left -= target.len();
                lines += &format!("[{}]: {target}\n\n", squeeze(label));
            }
        }
        lines + markdown
    }

    /// Whether a link may repeat so many bytes of its definition.
    pub(super) fn spend(&mut self, bytes: usize) -> bool {
        let left = self.bytes_left.checked_sub(bytes);
        self.bytes_left = left.unwrap_or(self.bytes_left);
        left.is_some()
    }
}

/// Labels match whatever their case and spacing.
fn key(label: &str) -> String {
    squeeze(label).to_lowercase().to_uppercase()
}

/// Each text between brackets that holds no other bracket, unless that is escaped.
fn bracketed(markdown: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = None;
    let mut characters = markdown.char_indices();
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => {
                characters.next();
            }
            '[' => start = Some(at + 1),
            ']' => found.extend(start.take().map(|start| &markdown[start..at])),
            _ => {}
        }
    }
    found
}

/// Markdown that reads back as `text` in a destination or a title.
fn literal(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars().filter(|&c| c != GUARD).map(printable) {
        match c {
            '\n' | '\r' => escaped.push(' '),
            '\\' | '<' | '>' | '"' | '&' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
